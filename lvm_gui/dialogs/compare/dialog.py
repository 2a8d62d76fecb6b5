"""The Compare models window: the form on the left, and what was found on the right."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu, QPushButton, QWidget

from lvm_core.evaluation.comparison import Comparison, Design, compare
from lvm_core.evaluation.durations import expected_seconds, roughly
from lvm_core.models.catalogue import for_language, kind_of
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import Progress
from lvm_core.study.edits.settings import set_averaged
from lvm_gui.dialogs.compare.findings import Findings, find
from lvm_gui.dialogs.compare.fitting import SweepPage, TracePage
from lvm_gui.dialogs.compare.form import Form
from lvm_gui.dialogs.compare.scores import CategoriesPage, OverviewPage
from lvm_gui.dialogs.compare.sentences import SentencesPage
from lvm_gui.dialogs.encoder import with_encoder
from lvm_gui.tasks import Task
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import box, button, column, label, literal, row, say, scrolling
from lvm_gui.widgets.progress import TaskBar
from lvm_gui.widgets.segments import Segments
from lvm_gui.workspace import Workspace

_INTRODUCTION = (
    "Choose some models, and press Compare.\n\nAll of them learn from the same codes, choose their "
    "thresholds in the same way, and are tested on the same documents, which they never saw."
)
_OUT_OF_DATE = "The codes or settings have changed since this comparison."
_FORM_WIDTH_IN_LINES = 17.5


def show_compare(window: QWidget, workspace: Workspace) -> "CompareDialog":
    """There is one for each open study, so that closing it loses no result and stops no long run."""
    dialog = window.findChild(CompareDialog) or CompareDialog(window, workspace)
    dialog.show()
    dialog.raise_()
    return dialog


class CompareDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Compare models")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._workspace = workspace
        self.findings: Findings | None = None
        self._revision, self._left_out = workspace.project.revision, self._names_left_out()
        self.form, self.wait = Form(workspace), label(role="muted")
        self.start = button("Compare", self._start, "primary")
        self.cancel = button("Cancel", lambda: workspace.tasks.cancel("compare"))
        self.progress = TaskBar(lambda: workspace.tasks.find("compare"))
        self.averages = QPushButton("Averages…", autoDefault=False)
        self.averages.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._list_categories, menu))
        self.overview, self.categories = OverviewPage(self._follow), CategoriesPage(self._follow)
        self.sentences, self.sweep, self.trace = SentencesPage(workspace), SweepPage(), TracePage()
        self.introduction, self.warning = label(_INTRODUCTION, "muted"), label(role="warning")
        self._arrange()
        self.progress.ticked.connect(self._show_progress)
        self.form.changed.connect(self._estimate)
        workspace.changed.connect(self._follow_project)
        workspace.tasks.changed.connect(self._show_buttons)
        workspace.opened.connect(self.deleteLater)
        theme.changed.connect(self._draw)
        self._estimate()

    def _arrange(self) -> None:
        pages = {
            "Overview": self.overview,
            "By category": self.categories,
            "Text": self.sentences,
            "Sweep": self.sweep,
            "Sampler": self.trace,
        }
        self.pages = Segments(pages)
        self.introduction.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.introduction.setMargin(120)
        self.pages.hide()
        self.warning.hide()
        self.form.setContentsMargins(14, 14, 14, 0)
        buttons = row(self.averages, None, self.cancel, self.start)
        left = box(
            column(scrolling(column(self.form)), column(self.wait, self.progress, buttons, margins=14)),
            "sidebar",
        )
        left.setFixedWidth(round(_FORM_WIDTH_IN_LINES * self.fontMetrics().height()))
        right = scrolling(column(self.introduction, self.warning, self.pages, margins=14))
        self.setLayout(row(left, right, spacing=0))
        room = self.screen().availableSize()
        self.resize(min(1120, room.width() - 40), min(720, room.height() - 70))

    def _estimate(self) -> None:
        corpus, models, design = (
            self._workspace.corpus,
            self.form.settings(every_model=True),
            self.form.design(),
        )
        chosen = [model.name for model in self.form.settings()]

        def show(seconds: list[float]) -> None:
            self.form.show_waits([model.name for model in models], seconds)
            total = sum(wait for model, wait in zip(models, seconds, strict=True) if model.name in chosen)
            self.wait.setText(f"This will take {roughly(total)}." if chosen else "Choose at least one model.")

        self._workspace.tasks.cancel("compare time")
        self._show_buttons()
        if self._workspace.tasks.is_running("compare"):
            return
        if design is None:
            self.wait.setText("Choose the test corpus.")
            return
        self._workspace.tasks.start(
            lambda _: expected_seconds(corpus, models, design),
            show,
            key="compare time",
            owner=self,
            failed=lambda error: self.wait.setText(str(error)),
        )

    def _start(self) -> None:
        corpus, chosen, design = self._workspace.corpus, self.form.settings(), self.form.design()
        assert design

        def with_encoders(_: Progress) -> list[ModelSettings]:
            return [for_language(model, corpus.language, corpus.units.texts) for model in chosen]

        def begin(models: list[ModelSettings]) -> None:
            encoder = next(model.encoder for model in models if model.encoder)
            with_encoder(self, self._workspace.tasks, encoder, lambda: self._run(models, design))

        if any(kind_of(model.name).needs_encoder for model in chosen):
            self._workspace.tasks.start(with_encoders, begin, key="compare start", owner=self)
        else:
            self._run(chosen, design)

    def _run(self, models: list[ModelSettings], design: Design) -> None:
        project = self._workspace.project

        def work(progress: Progress) -> Comparison:
            return compare(
                project.corpus, models, design, progress, expected_seconds(project.corpus, models, design)
            )

        def keep(comparison: Comparison) -> None:
            self._revision = project.revision
            self._tabulate(comparison)

        self._workspace.tasks.start(work, keep, title="Comparing models", key="compare", owner=self)
        self.progress.watch()

    def _tabulate(self, comparison: Comparison) -> None:
        def keep(findings: Findings) -> None:
            self.findings = findings
            self.sentences.forget()
            self._draw()
            self._follow_project()

        left_out = self._left_out = self._names_left_out()
        self._workspace.tasks.start(
            partial(find, comparison, left_out), keep, key="compare tables", owner=self
        )

    def _draw(self) -> None:
        if not (findings := self.findings):
            return
        for page in self.overview, self.categories, self.sweep, self.trace:
            page.show_findings(findings)
        trials = findings.comparison.trials.values()
        self.pages.switch.offer(self.sweep, any(trial.sweeps for trial in trials))
        self.pages.switch.offer(self.trace, any(trial.traces for trial in trials))
        self.introduction.hide()
        self.pages.show()

    def _show_buttons(self) -> None:
        running = self._workspace.tasks.is_running("compare")
        self.cancel.setVisible(running)
        self.start.setVisible(not running)
        self.start.setEnabled(bool(self.form.settings() and self.form.design()))
        self.form.setEnabled(not running)

    def _show_progress(self, task: Task | None) -> None:
        if task:
            self.wait.setText(f"{task.message or 'Getting ready'}…")
        else:
            self._estimate()

    def _follow_project(self) -> None:
        if self._workspace.blind:
            self.hide()
        self.form.follow_project()
        if self.findings:
            stale = self._revision != self._workspace.project.revision
            say(self.warning, _OUT_OF_DATE * stale)
            if self._left_out != self._names_left_out() and not self._workspace.tasks.is_running(
                "compare tables"
            ):
                self._tabulate(self.findings.comparison)

    def _names_left_out(self) -> list[str]:
        project = self._workspace.project
        return [category.name for category in project.corpus.categories if category.id in project.unaveraged]

    def _list_categories(self, menu: QMenu) -> None:
        menu.clear()
        for category in self._workspace.corpus.categories:
            action = menu.addAction(literal(category.name))
            action.setCheckable(True)
            action.setChecked(category.id not in self._workspace.project.unaveraged)
            action.toggled.connect(partial(self._set_averaged, category.id))

    def _set_averaged(self, category_id: int, averaged: bool) -> None:
        self._workspace.apply(set_averaged(category_id, averaged))

    def _follow(self, model: str, measure: str, column: int | None) -> None:
        assert self.findings
        self.sentences.follow(self.findings, model, measure, column)
        self.pages.choose(self.sentences)

"""Keep the model in step with the project: answer first with what is quick, and improve in the background."""

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from lvm_core.arrays import Ints
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.corpus import Units
from lvm_core.models.catalogue import is_quick
from lvm_core.progress import Progress
from lvm_core.study import choosing, opening
from lvm_core.study.choosing import STAND_IN, Plan
from lvm_core.study.project import Project
from lvm_core.study.run import Run, can_train, preview_run, train_run
from lvm_core.wording import counted
from lvm_gui.dialogs.encoder import has_agreed, settle_download, start_download
from lvm_gui.preferences import preferences
from lvm_gui.workspace import Workspace

PAUSE_AFTER_CODING_MS = 2500
_PAUSE_AFTER_DEFINING_MS = 30
_LOOK_MS = 200
_REST_SECONDS = 0.05
_SCREENFUL = 25
TRAIN, PREPARE, _READ_ON = "train", "prepare encoder", "preview more"

Then = Callable[[], object]


class Training(QObject):
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._retrain)
        self._look = QTimer(self, interval=_LOOK_MS)
        self._look.timeout.connect(self._read_on)
        self._forget()
        workspace.changed.connect(self._follow)
        workspace.opened.connect(self._resume)

    @property
    def automatic(self) -> bool:
        return bool(preferences().value("retrain", True, bool))

    def set_automatic(self, automatic: bool) -> None:
        preferences().setValue("retrain", automatic)
        self._pause.start(PAUSE_AFTER_CODING_MS)

    @property
    def is_at_work(self) -> bool:
        return any(map(self._workspace.tasks.is_running, (TRAIN, PREPARE)))

    def train_once_possible(self) -> None:
        """As if Train were clicked as soon as the documents are there."""
        self._is_awaited = self._is_first = True

    def stop(self) -> None:
        self._pause.stop()
        self._look.stop()

    def train(self, compare: bool = False, ask_again: bool = False) -> None:
        """At the user's wish, so it may ask about a download. `compare` shows it beside the last model."""
        project = self._workspace.project

        def begin(missing: str | None) -> None:
            again = ask_again or choosing.is_chosen(project)
            agreed = missing is None or settle_download(self._window, missing, again)
            if agreed or not again:
                self._tried.clear()
                self._compares = compare
                self._train(then=(lambda: None) if compare else self._announce)

        self._workspace.tasks.start(
            lambda _: choosing.missing_encoder(choosing.wanted_settings(project)), begin, key=TRAIN
        )

    def _forget(self) -> None:
        self._attempted: int | None = None
        self._compares = self._is_awaited = self._is_first = False
        self._units, self._codebook = self._workspace.corpus.units, self._workspace.corpus.categories
        self._encoded: set[str] = set()
        self._tried: set[tuple[str | None, str | None]] = set()
        """Downloads and encodings that were begun. One that was cancelled starts again only on request."""

    def _resume(self) -> None:
        self._forget()
        self._pause.start(_PAUSE_AFTER_DEFINING_MS if self._is_unfinished() else PAUSE_AFTER_CODING_MS)

    def _follow(self) -> None:
        corpus = self._workspace.corpus
        if corpus.units is not self._units:
            self._units = corpus.units
            self._encoded.clear()
            self._tried.clear()
        if self._workspace.run and self._workspace.run.previewed is not None and not self._look.isActive():
            self._look.start()
        if self._is_awaited and not self._workspace.rewriting and can_train(self._workspace.project):
            self._is_awaited = False
            self.train()
        if corpus.categories != self._codebook:
            self._codebook = corpus.categories
            self._pause.start(_PAUSE_AFTER_DEFINING_MS)
        elif not (self._pause.isActive() and self._pause.interval() == _PAUSE_AFTER_DEFINING_MS):
            self._pause.start(PAUSE_AFTER_CODING_MS)

    def _is_unfinished(self) -> bool:
        """A codebook that no model has read yet, or a better model that was still on its way."""
        workspace = self._workspace
        corpus, run = workspace.corpus, workspace.run
        if run:
            return STAND_IN in run.remarks
        defined = any(category.definition or category.examples for category in corpus.categories)
        return defined and not (corpus.codings or workspace.blind)

    def _retrain(self) -> None:
        """Unasked, so only a quick fit, and only once for each state of the project."""
        workspace, project, run = self._workspace, self._workspace.project, self._workspace.run
        due = self._is_unfinished() or (run and run.revision not in (None, project.revision))
        quick = is_quick(project.settings) and can_train(project)
        if not (self.automatic and due and quick) or project.revision == self._attempted:
            return
        task = workspace.tasks.find(TRAIN)
        redefined = task and task.title == "Training" and self._pause.interval() == _PAUSE_AFTER_DEFINING_MS
        if workspace.rewriting or (task and not redefined):
            self._pause.start(PAUSE_AFTER_CODING_MS)
        else:
            self._train(failed=lambda error: workspace.noticed.emit(f"Could not train again. {error}"))

    def _train(self, failed: Callable[[Exception], object] | None = None, then: Then = lambda: None) -> None:
        """First what is on screen, then the whole corpus with what is at hand, then whatever takes long."""
        workspace, project, rows = self._workspace, self._workspace.project, screenful(self._workspace)
        if workspace.rewriting:
            self._is_awaited = True
            return
        encoded, results = frozenset(self._encoded), workspace.results
        # Where only codes have changed, the last model's answers serve better than a preview's.
        is_new = not results or results.run.previewed is not None or _is_redefined(results.run, project)
        self._attempted = project.revision

        def look(progress: Progress) -> tuple[Plan, Run | None]:
            plan = choosing.plan_training(project, encoded)
            quick = plan.now if plan.now and choosing.encoder_of(plan.now) else plan.wanted
            previews = is_new and len(rows) and not choosing.missing_encoder(quick)
            if not previews:
                return plan, None
            return plan, preview_run(
                replace(project, settings=quick), rows, progress, encoded=quick == plan.now
            )

        def go_on(plan: Plan, preview: Run | None) -> None:
            if preview:
                workspace.set_run(preview, project.corpus.units)
                self._introduce()
            waits = self._prepare(plan, failed)
            if plan.now == plan.wanted and (encoder := choosing.encoder_of(plan.wanted)):
                self._encoded.add(encoder)
            if plan.now and (choosing.encoder_of(plan.now) or not preview):
                self._train_whole(replace(project, settings=plan.now), waits, failed, then)

        workspace.tasks.start(look, lambda found: go_on(*found), title="Training", key=TRAIN, failed=failed)

    def _train_whole(
        self, project: Project, stands_in: bool, failed: Callable[[Exception], object] | None, then: Then
    ) -> None:
        def work(progress: Progress) -> Run:
            run = train_run(project, progress)
            return replace(run, remarks=(*run.remarks, STAND_IN)) if stands_in else run

        def finish() -> None:
            self._introduce()
            then()
            if self._compares and not stands_in:
                self._compares = False
                self._workspace.requested.emit("changes")

        start_run(self._workspace, "Training", work, project.corpus.units, failed, finish)

    def _prepare(self, plan: Plan, failed: Callable[[Exception], object] | None) -> bool:
        """Begin what the wanted model waits for. Returns whether it is on its way."""
        workspace, lack = self._workspace, (plan.missing, plan.unread)
        units = workspace.corpus.units

        def finish() -> None:
            if plan.unread and units is workspace.corpus.units:
                self._encoded.add(plan.unread)
            self._tried.discard(lack)
            self._compares = self._compares or _has_other_encoder(workspace.run, plan.missing or plan.unread)
            if can_train(workspace.project):
                self._train()

        if not any(lack):
            workspace.tasks.cancel(PREPARE)
        elif lack not in self._tried:
            self._tried.add(lack)
            if plan.missing and has_agreed(plan.missing):
                start_download(workspace.tasks, plan.missing, finish, key=PREPARE, failed=failed)
            elif encoder := plan.unread:
                workspace.tasks.start(
                    lambda progress: choosing.encode(encoder, units.texts, self._giving_way(progress)),
                    lambda _: finish(),
                    title="Reading your documents",
                    key=PREPARE,
                    failed=failed,
                )
        return workspace.tasks.is_running(PREPARE)

    def _giving_way(self, progress: Progress) -> Progress:
        """Encoding takes every core, so it rests while the user waits for an answer."""

        def report(share: float, message: str) -> None:
            progress(share, message)
            while any(map(self._workspace.tasks.is_running, (TRAIN, _READ_ON))):
                time.sleep(_REST_SECONDS)
                progress(share)

        return Progress(report)

    def _read_on(self) -> None:
        """While there is only a preview, it follows the reader."""
        workspace, results = self._workspace, self._workspace.results
        if not results or (previewed := results.run.previewed) is None:
            self._look.stop()
            return
        rows, run, units = screenful(workspace), results.run, results.corpus.units

        def land(longer: Run) -> None:
            if workspace.results and workspace.results.run is run:
                workspace.set_run(longer, units)

        if len(rows := rows[~previewed[rows]]) and not workspace.tasks.is_running(_READ_ON):
            workspace.tasks.start(
                lambda progress: choosing.previewing_too(run, units, rows, progress), land, key=_READ_ON
            )

    def _introduce(self) -> None:
        """Go to a new study's first highlight, since documents tend to open with greetings."""
        workspace, results = self._workspace, self._workspace.visible_results
        is_first, self._is_first = self._is_first, False
        if not (is_first and results) or workspace.listing or workspace.coder:
            return
        rows = workspace.corpus.units.rows_of(workspace.document)
        lit = rows[results.given(rows).any(axis=1)]
        if len(lit) and workspace.row == rows[0] and workspace.row in screenful(workspace):
            workspace.show_document(workspace.document, int(lit[0]))

    def _announce(self) -> None:
        corpus = self._workspace.corpus
        self._workspace.noticed.emit(
            f"The model has read {counted(len(corpus), corpus.unit_name)}. "
            "Metrics says how far to trust it. It also codes any documents that you add."
        )


def screenful(workspace: Workspace) -> Ints:
    """The rows in view or, before the reader has drawn any, those that it is about to."""
    rows, count = workspace.rows_in_view, len(workspace.corpus)
    if not count:
        return rows[:0]
    drawn = len(rows) and rows.max() < count
    return rows if drawn else workspace.corpus.units.rows_of(workspace.document)[:_SCREENFUL]


def start_run(
    workspace: Workspace,
    title: str,
    work: Callable[[Progress], Run],
    covers: Units,
    failed: Callable[[Exception], object] | None = None,
    then: Then = lambda: None,
) -> None:
    """Make a run in the background, store it and show it."""
    study = workspace.study

    def run_and_store(progress: Progress) -> Run:
        progress(0, "Getting ready")
        return opening.store_run(study, work(progress.between(0, 0.97)), progress.between(0.97, 1))

    def land(run: Run) -> None:
        workspace.set_run(run, covers)
        then()

    workspace.tasks.start(run_and_store, land, title=title, key=TRAIN, failed=failed)


def _is_redefined(run: Run, project: Project) -> bool:
    def words(categories: Codebook) -> set[tuple[object, ...]]:
        return {(category.name, category.definition, category.examples) for category in categories}

    return words(run.model.categories) != words(project.corpus.categories)


def _has_other_encoder(run: Run | None, encoder: str | None) -> bool:
    """Then the two encoders' scores should be seen side by side."""
    return bool(run and run.folds.count and choosing.encoder_of(run.model.settings) not in (None, encoder))

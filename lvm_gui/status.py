"""How far the model can be trusted, what to do next, and what is running."""

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from lvm_core.arrays import MISSING
from lvm_core.encoder.choices import LARGE
from lvm_core.study.choosing import better_encoder
from lvm_core.study.results import Results
from lvm_core.study.run import can_train
from lvm_core.study.standing import Headline, Step, headline
from lvm_gui.loaded_models import LoadedModels
from lvm_gui.steps import STEP_NAMES, take_step
from lvm_gui.tasks import Task
from lvm_gui.training import PREPARE
from lvm_gui.widgets.basics import ShortLabel, button, label, row
from lvm_gui.widgets.progress import TaskBar
from lvm_gui.workspace import SETTLE_MS, Purpose, Workspace


class ModelStatus(QWidget):
    """Beside the toolbar's buttons: one sentence, the next step, and one offer."""

    def __init__(self, workspace: Workspace, loaded: LoadedModels) -> None:
        super().__init__()
        self._workspace, self._loaded = workspace, loaded
        self._headline, self._offered = Headline("", Step.NONE), ""
        self.summary = ShortLabel()
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.step = button("", lambda: take_step(workspace, self._headline.step, self._headline.column))
        self.offer = button("", lambda: workspace.requested.emit(self._offered), "link")
        self.changes = button("What changed?", lambda: workspace.requested.emit("changes"), "link")
        layout = row(self.summary, self.step, self.changes, self.offer, margins=(6, 0, 0, 0))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._pause = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._pause.timeout.connect(self._summarise)
        workspace.changed.connect(self._refresh)
        workspace.view_changed.connect(self._refresh)
        workspace.tasks.changed.connect(self._refresh_offer)
        loaded.changed.connect(self._refresh)
        self._refresh()

    def _refresh_offer(self) -> None:
        results, sample = self._workspace.visible_results, _sample_in_view(self._workspace)
        text, self._offered = (
            (sample[1], "end_sample") if sample else self._offer(results) if results else ("", "")
        )
        self.offer.setText(text)
        self.offer.setVisible(bool(text))

    def _refresh(self) -> None:
        workspace, results = self._workspace, self._workspace.visible_results
        sample = _sample_in_view(workspace)
        self._refresh_offer()
        if results:
            self._pause.start()
        else:
            workspace.tasks.cancel(self)
            self._show(Headline(sample[0], Step.NONE) if sample else _without_model(workspace))

    def _offer(self, results: Results) -> tuple[str, str]:
        run = results.run
        if self._loaded.hides_own_model:
            return "Go back to your model", "own_model"
        if self._loaded.has_better_ready_model:
            return "A more accurate model…", "more_accurate"
        if run.revision is None:
            return "About this model", "about_model"
        if run.previewed is not None or self._workspace.tasks.is_running(PREPARE):
            return "", ""
        better = better_encoder(results.project, run)
        if better and better != LARGE:
            return "A more accurate model…", "more_accurate"
        return ("A larger encoder…", "more_accurate") if better else ("About this model", "about_model")

    def _summarise(self) -> None:
        if results := self._workspace.visible_results:
            self._workspace.tasks.start(lambda _: _summary(results), self._show, key=self, owner=self)

    def _show(self, found: Headline) -> None:
        self._headline = found
        self.summary.setText(found.text)
        self.step.setText(STEP_NAMES.get(found.step, ""))
        self.step.setVisible(found.step in STEP_NAMES)
        both = self._workspace.earlier, self._workspace.visible_results
        self.changes.setVisible(found.step == Step.NONE and all(own and own.run.folds.count for own in both))


def _without_model(workspace: Workspace) -> Headline:
    if workspace.blind:
        return Headline("Coding blind: the model and the other coders are hidden", Step.NONE)
    if workspace.reconciling:
        return Headline("Settling disputes: the model is hidden", Step.NONE)
    if can_train(workspace.project):
        return Headline("Train reads your codebook and your codes, and codes the rest.", Step.NONE)
    if len(workspace.corpus) and not workspace.corpus.categories:
        return Headline("Define your categories, and the model suggests codes.", Step.DEFINE)
    return Headline("", Step.NONE)


def _sample_in_view(workspace: Workspace) -> tuple[str, str] | None:
    """How far a blind sample has come, and the way out. An audit has its own."""
    listing, audit = workspace.listing, workspace.project.audit
    if not (listing and listing.purpose == Purpose.SAMPLE) or (
        audit and np.isin(listing.rows, audit.rows).all()
    ):
        return None
    coded = int((workspace.corpus.training_codes_of(listing.rows, None) != MISSING).all(axis=1).sum())
    way_out = "See the score" if coded == len(listing.rows) else "Stop for now"
    return f"Blind sample: {coded:,} of {len(listing.rows):,} coded", way_out


def _summary(results: Results) -> Headline:
    if results.run.previewed is not None:
        return Headline("First suggestions, for the text in view", Step.NONE)
    if not len(results.corpus):
        return Headline("The model is ready for your documents.", Step.NONE)
    found = headline(results)
    text = found.text[:1].upper() + found.text[1:]
    if not results.are_suggestions and any(category.parent is not None for category in results.categories):
        text += ", over all levels"
    return found._replace(text=f"Out of date  ·  {text}" if results.out_of_date else text)


class TaskStatus(QWidget):
    """In the status bar: the latest task that has a title."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tasks = workspace.tasks
        self._text = label(role="muted", wrap=False)
        self.bar = TaskBar(self._latest)
        self.bar.setFixedWidth(180)
        self.cancel = button("Cancel", self._cancel, "link")
        self.setLayout(row(None, self._text, self.bar, self.cancel))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.bar.ticked.connect(self._describe)
        self._tasks.changed.connect(self.bar.watch)
        self.hide()

    def _latest(self) -> Task | None:
        return next(reversed(self._tasks.titled), None)

    def _cancel(self) -> None:
        if task := self._latest():
            task.cancel()
            self._tasks.changed.emit()

    def _describe(self, task: Task | None) -> None:
        self.setVisible(task is not None)
        self._text.setText(
            " · ".join(filter(None, dict.fromkeys([task.title, task.message]))) if task else ""
        )

"""Put a model that was trained elsewhere to work, and go back to the one that was trained here."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from lvm_core.corpus.corpus import Units
from lvm_core.encoder.runtime import runtime_problem
from lvm_core.formats.model_file import read_model
from lvm_core.models.model import Model
from lvm_core.study import choosing, opening
from lvm_core.study.run import Run, apply_model
from lvm_gui.dialogs.encoder import settle_download, start_download, with_encoder
from lvm_gui.training import PREPARE, TRAIN, screenful, start_run
from lvm_gui.workspace import Workspace

_CODING = "Coding the documents"


class LoadedModels(QObject):
    changed = Signal()
    """`hides_own_model` has."""

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self.hides_own_model = False
        """Whether a model that was trained here waits behind the one in use."""
        self._run: Run | None = None
        self._loaded_over: object = None
        self._applied_to: Units | None = None
        self._ready_for: str | None = None
        """The language for which the ready model in use was picked."""
        workspace.changed.connect(self._follow)
        workspace.opened.connect(self._forget)

    @property
    def has_just_replaced(self) -> bool:
        """Whether hiding the project's own model was the last thing done."""
        return self.hides_own_model and self._loaded_over is self._workspace.corpus

    @property
    def has_better_ready_model(self) -> bool:
        """Whether the ready model in use is the one that needs no download."""
        plain = self._ready_for and self._run and not choosing.encoder_of(self._run.model.settings)
        return bool(plain and not runtime_problem())

    def use(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        workspace = self._workspace

        def read(model: Model) -> None:
            if encoder := choosing.encoder_of(model.settings):
                with_encoder(self._window, workspace.tasks, encoder, lambda: apply(model))
            else:
                apply(model)

        def apply(model: Model) -> None:
            self._loaded_over = workspace.corpus
            workspace.tasks.cancel(PREPARE)
            self._apply(model, then)

        self._ready_for = None
        workspace.tasks.start(lambda _: read_model(path), read, title="Opening the model", key=TRAIN)

    def use_ready(self, then: Callable[[], object] = lambda: None, ask_again: bool = False) -> None:
        tasks, language = self._workspace.tasks, self._workspace.corpus.language

        def found(path: Path) -> None:
            self.use(path, then)
            self._ready_for = language

        def pick() -> None:
            tasks.start(lambda _: choosing.ready_model(language), found, key=TRAIN)

        def fail(error: Exception) -> None:
            tasks.failed.emit(error)
            pick()

        def begin(encoder: str | None) -> None:
            if encoder and settle_download(self._window, encoder, ask_again):
                start_download(tasks, encoder, pick, key=TRAIN, failed=fail)
            else:
                pick()

        self._ready_for = None
        tasks.start(lambda _: choosing.missing_for_ready_model(language), begin, key=TRAIN)

    def go_back(self) -> None:
        workspace = self._workspace
        study, units = workspace.study, workspace.corpus.units
        workspace.tasks.start(
            lambda progress: opening.back_to_trained_run(study, progress),
            lambda run: workspace.set_run(run, units),
            title="Going back to your model",
            key=TRAIN,
        )

    def _apply(self, model: Model, then: Callable[[], object] = lambda: None) -> None:
        """An encoder takes its time, so the text on screen comes first."""
        workspace = self._workspace
        units, rows = workspace.corpus.units, screenful(workspace)
        self._applied_to = units

        def read_all(preview: Run | None = None) -> None:
            if preview:
                workspace.tasks.cancel("cover")  # It would encode the same texts alongside.
                workspace.set_run(preview, units)
            start_run(
                workspace, _CODING, lambda progress: apply_model(model, units, progress), units, then=then
            )

        if choosing.encoder_of(model.settings) and len(rows) < len(units):
            workspace.tasks.start(
                lambda p: apply_model(model, units, p, rows), read_all, title=_CODING, key=TRAIN
            )
        else:
            read_all()

    def _forget(self) -> None:
        self._loaded_over = self._ready_for = self._applied_to = None

    def _follow(self) -> None:
        workspace, study, run = self._workspace, self._workspace.study, self._workspace.run
        if run is not self._run:
            self._run = run
            workspace.tasks.cancel(self)
            if run and run.revision is None:
                workspace.tasks.start(lambda _: opening.has_trained_run(study), self._note, key=self)
            else:
                self._ready_for = None
                self._note(False)
        if self._ready_for not in (None, workspace.corpus.language):
            self.use_ready()
        elif run and run.revision is None and self._has_first_documents():
            self._apply(run.model)

    def _has_first_documents(self) -> bool:
        return self._applied_to is not None and not len(self._applied_to) and len(self._workspace.corpus) > 0

    def _note(self, hides: bool) -> None:
        self.hides_own_model = hides
        self.changed.emit()

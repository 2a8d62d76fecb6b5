"""Train, or apply a saved model, in the background; and train again once the codes have changed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from lvm_core.formats.model_file import read_model
from lvm_core.models.model import Model
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import Progress
from lvm_core.study.edits.settings import set_settings
from lvm_core.study.opening import store_run
from lvm_core.study.run import Run, apply_model, train_run
from lvm_core.wording import counted
from lvm_gui.dialogs.encoder import with_encoder
from lvm_gui.preferences import preferences
from lvm_gui.workspace import Workspace

CONTEXT_MODEL = "lvm-context"
PAUSE_BEFORE_RETRAINING_MS = 2500


class Training(QObject):
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self._attempted: int | None = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_BEFORE_RETRAINING_MS)
        self._pause.timeout.connect(self._retrain)
        workspace.changed.connect(self._pause.start)
        workspace.opened.connect(self._forget)

    @property
    def automatic(self) -> bool:
        return bool(preferences().value("retrain", True, bool))

    def set_automatic(self, automatic: bool) -> None:
        preferences().setValue("retrain", automatic)
        self._pause.start()

    def stop(self) -> None:
        self._pause.stop()

    def train(self, name: str | None = None) -> None:
        """With a name, switch to that model first, and afterwards show it beside the last one."""
        workspace = self._workspace

        def begin() -> None:
            if name:
                workspace.apply(set_settings(replace(workspace.project.settings, name=name)))
            self._train(then=compare if name else self._announce)

        def compare() -> None:
            workspace.requested.emit("changes")

        settings = workspace.project.settings
        self._with_what_it_needs(replace(settings, name=name or settings.name), begin)

    def use_model(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        def read(model: Model) -> None:
            self._with_what_it_needs(model.settings, lambda: use(model))

        def use(model: Model) -> None:
            sentences = self._workspace.corpus.units
            self._start("Coding the documents", lambda progress: apply_model(model, sentences, progress))
            then()

        self._workspace.tasks.start(lambda _: read_model(path), read, title="Opening the model", key="train")

    def _forget(self) -> None:
        self._attempted = None

    def _with_what_it_needs(self, settings: ModelSettings, then: Callable[[], object]) -> None:
        if settings.name == CONTEXT_MODEL:
            with_encoder(self._window, self._workspace.tasks, settings.encoder, then)
        else:
            then()

    def _announce(self) -> None:
        corpus = self._workspace.corpus
        self._workspace.noticed.emit(
            f"The model has coded {counted(len(corpus), 'sentence')}. "
            "Metrics says how well. It also codes any documents that you add, and Export writes the codes."
        )

    def _train(
        self, failed: Callable[[Exception], object] | None = None, then: Callable[[], object] = lambda: None
    ) -> None:
        project = self._workspace.project
        self._attempted = project.revision
        self._start("Training", lambda progress: train_run(project, progress), failed, then)

    def _retrain(self) -> None:
        """Unasked, so only a quick fit of the same model, and only once for each state of the codes."""
        workspace, project, results = self._workspace, self._workspace.project, self._workspace.results
        settings = project.settings
        if not (self.automatic and results and results.out_of_date) or project.revision == self._attempted:
            return
        if settings.name != results.run.model.settings.name or settings.name == "lvm-gibbs" or settings.paper:
            return
        if workspace.tasks.is_running("train"):
            self._pause.start()
        else:
            self._train(failed=lambda error: workspace.noticed.emit(f"Could not train again. {error}"))

    def _start(
        self,
        title: str,
        work: Callable[[Progress], Run],
        failed: Callable[[Exception], object] | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        workspace = self._workspace
        study, sentences = workspace.study, workspace.corpus.units

        def run_and_store(progress: Progress) -> Run:
            progress(0, "Getting ready")
            return store_run(study, work(progress.between(0, 0.97)), progress.between(0.97, 1))

        def land(run: Run) -> None:
            workspace.set_run(run, sentences)
            then()

        workspace.tasks.start(run_and_store, land, title=title, key="train", failed=failed)

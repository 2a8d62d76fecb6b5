"""The Model menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lvm_core.formats.model_file import SUFFIX, write_model
from lvm_core.study.study import Study
from lvm_gui.actions.menus import Action, Menu, has_project, has_results, open_dialog
from lvm_gui.dialogs.files import ask_for_file, ask_where_to_save
from lvm_gui.dialogs.messages import inform
from lvm_gui.training import CONTEXT_MODEL
from lvm_gui.window import Window
from lvm_resources import RESOURCES

_READY_MODEL = RESOURCES / "models" / "schwartz.lvm"
_READY_CONTEXT_MODEL = RESOURCES / "models" / "schwartz-context.lvm"
_ABOUT_THE_READY_MODEL = (
    "This model needs no download, but misses many codes. The ready context model, in the Model menu, "
    "finds more."
)


def use_model(window: Window, path: Path, then: Callable[[], object] = lambda: None) -> None:
    if not window.has_project:
        window.workspace.open(Study.new())
    window.training.use_model(path, then)


def use_ready_model(window: Window, then: Callable[[], object] = lambda: None) -> None:
    def introduce() -> None:
        window.workspace.noticed.emit(_ABOUT_THE_READY_MODEL)
        then()

    use_model(window, _READY_MODEL, introduce)


def _open_model(window: Window) -> None:
    if path := ask_for_file(window, "Open a model", f"Models (*{SUFFIX})"):
        use_model(window, path)


def _save_model(window: Window) -> None:
    workspace, results = window.workspace, window.workspace.results
    if results and (path := ask_where_to_save(window, "Save the model", "Model", {SUFFIX: "Model"})):
        workspace.tasks.start(
            lambda _: write_model(results.model_to_save(), path),
            lambda _: workspace.noticed.emit(
                f"Wrote {path.name}. It holds words from your texts, but no sentence."
            ),
        )


def _describe_model(window: Window) -> None:
    if results := window.workspace.results:
        inform(window, "\n\n".join(results.description()))


def _train_earlier(window: Window) -> None:
    if (earlier := window.workspace.earlier) and earlier.run.revision is not None:
        window.training.train(earlier.run.model.settings.name)


def _has_codes(window: Window) -> bool:
    return bool(window.workspace.corpus.truth_coders())


MENU = Menu(
    "&Model",
    [
        Action(
            "train",
            "&Train",
            lambda window: window.training.train(),
            "Ctrl+T",
            _has_codes,
            short="Train",
            tip="Learn from the hand codes, test on held-out documents, and code the rest.",
        ),
        Action(
            "train_context",
            "Train the &context model",
            lambda w: w.training.train(CONTEXT_MODEL),
            "",
            _has_codes,
        ),
        Action("train_earlier", "", _train_earlier),
        Action(
            "retrain",
            "Train again after &edits",
            lambda window: window.training.set_automatic(not window.training.automatic),
            checked=lambda window: window.training.automatic,
        ),
        Action(
            "settings", "&Settings…", partial(open_dialog, "settings:show_settings"), "Ctrl+,", has_project
        ),
        None,
        Action(
            "changes",
            "&What the last training changed…",
            partial(open_dialog, "changes:show_changes"),
            enabled=lambda window: has_results(window) and window.workspace.earlier,
        ),
        Action(
            "compare",
            "Com&pare models…",
            partial(open_dialog, "compare.dialog:show_compare"),
            enabled=lambda window: _has_codes(window) and not window.workspace.blind,
        ),
        None,
        Action("ready_model", "Use the &ready model of Schwartz’s values", use_ready_model),
        Action(
            "ready_context",
            "Use the ready conte&xt model of those values",
            lambda w: use_model(w, _READY_CONTEXT_MODEL),
        ),
        Action("open_model", "&Open a model…", _open_model),
        Action("save_model", "Sa&ve the model…", _save_model, enabled=has_results),
        Action("about_model", "&About this model", _describe_model, enabled=has_results),
    ],
)

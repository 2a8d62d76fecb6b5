"""The Model menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from lvm_core.arrays import Ints
from lvm_core.encoder.choices import LARGE
from lvm_core.encoder.files import is_present
from lvm_core.formats.model_file import SUFFIX, write_model
from lvm_core.progress import Progress
from lvm_core.study import choosing
from lvm_core.study.edits.codebook import adopt_codebook
from lvm_core.study.edits.edit import together
from lvm_core.study.edits.settings import set_model_chosen, set_settings
from lvm_core.study.run import can_train
from lvm_core.study.standing import blind_sample
from lvm_core.study.study import Study
from lvm_core.wording import counted
from lvm_gui.actions.menus import Action, Menu, has_project, has_results, has_units, open_dialog
from lvm_gui.dialogs.encoder import offer_large
from lvm_gui.dialogs.files import ask_for_file, ask_where_to_save, write_in_background
from lvm_gui.dialogs.messages import inform
from lvm_gui.window import Window
from lvm_gui.workspace import Purpose


def use_model(window: Window, path: Path, then: Callable[[], object] = lambda: None) -> None:
    _ensure_project(window)
    window.loaded.use(path, then)


def use_ready_model(window: Window, then: Callable[[], object] = lambda: None) -> None:
    _ensure_project(window)
    window.loaded.use_ready(then)


def _ensure_project(window: Window) -> None:
    if not window.has_project:
        window.workspace.open(Study.new())


def _open_model(window: Window) -> None:
    if path := ask_for_file(window, "Open a model", f"Models (*{SUFFIX})"):
        use_model(window, path)


def _save_model(window: Window) -> None:
    workspace, results = window.workspace, window.workspace.results
    if results and (path := ask_where_to_save(window, "Save the model", "Model", {SUFFIX: "Model"})):
        note = "It holds words from your texts, but no sentence."
        write_in_background(workspace, path, lambda _: write_model(results.model_to_save(), path), note)


def _describe_model(window: Window) -> None:
    if results := window.workspace.results:
        inform(window, "\n\n".join(results.description()))


def _train_earlier(window: Window) -> None:
    """From then on it is the user's choice."""
    workspace = window.workspace
    if (earlier := workspace.earlier) and earlier.run.revision is not None:
        used = earlier.run.model.settings
        settings = replace(workspace.project.settings, name=used.name, encoder=used.encoder)
        workspace.apply(together("Go back to the last model", set_settings(settings), set_model_chosen(True)))
        window.training.train()


def _better_encoder(window: Window) -> str | None:
    run = window.workspace.run
    return (
        choosing.better_encoder(window.workspace.project, run) if run and run.revision is not None else None
    )


def _train_better(window: Window) -> None:
    workspace, texts = window.workspace, window.workspace.corpus.units.texts

    def measure(_: Progress) -> tuple[bool, str]:
        from lvm_core.encoder.encoder import encoding_seconds
        from lvm_core.evaluation.durations import roughly

        return is_present(LARGE), roughly(encoding_seconds(LARGE, texts))

    def offer(found: tuple[bool, str]) -> None:
        if offer_large(window, *found):
            workspace.apply(set_settings(replace(workspace.project.settings, encoder=LARGE)))
            window.training.train(compare=True)

    if window.loaded.has_better_ready_model:
        window.loaded.use_ready(ask_again=True)
    elif _better_encoder(window) == LARGE:
        workspace.tasks.start(measure, offer, title="Timing this computer", key="offer")
    else:
        window.training.train(compare=True, ask_again=True)


def _code_sample(window: Window) -> None:
    workspace = window.workspace
    workspace.requested.emit("start_coder")
    if not workspace.coder:
        return
    if workspace.results and not workspace.corpus.categories:
        workspace.apply(adopt_codebook(workspace.results.categories))
    project, unit = workspace.project, workspace.corpus.unit_name

    def show(rows: Ints) -> None:
        if project.corpus.units is not workspace.corpus.units:
            return
        if not len(rows):
            inform(window, f"No {unit} is left that could be coded blind. Add documents to check the model.")
            return
        title = f"A random sample of {counted(len(rows), unit)}, to code blind"
        workspace.show_units(title, rows, purpose=Purpose.SAMPLE)
        workspace.noticed.emit("Press each code’s key, or 0 for none, and Space for the next.")
        window.side.show_panel("Why")  # To a blind coder it shows the codebook.
        window.reader.view.setFocus()

    workspace.tasks.start(lambda _: blind_sample(project), show, key="sample")


def _end_sample(window: Window) -> None:
    workspace = window.workspace
    workspace.show_document(workspace.document)
    workspace.set_coding(None, blind=False)
    window.side.show_panel("Metrics")
    if metrics := window.side.panels.get("Metrics"):
        metrics.show_scores()  # type: ignore[attr-defined]
    if workspace.results and workspace.results.out_of_date:
        window.training.train()


def _has_codes(window: Window) -> bool:
    return bool(window.workspace.corpus.truth_coders())


def _has_whole_model(window: Window) -> bool:
    results = window.workspace.visible_results
    return results is not None and results.run.previewed is None


MENU = Menu(
    "&Model",
    [
        Action(
            "train",
            "&Train",
            lambda window: window.training.train(),
            "Ctrl+T",
            lambda window: can_train(window.workspace.project),
            short="Train",
            tip="Learn from the codebook and the hand codes, and code the rest.",
        ),
        Action("sample", "Code a random sample &blind", _code_sample, enabled=has_units),
        Action("end_sample", "", _end_sample),
        Action(
            "more_accurate",
            "Use a &more accurate model…",
            _train_better,
            enabled=lambda window: window.loaded.has_better_ready_model or _better_encoder(window),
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
        Action("open_model", "&Open a model…", _open_model),
        Action(
            "own_model",
            "&Go back to your model",
            lambda window: window.loaded.go_back(),
            enabled=lambda window: window.loaded.hides_own_model,
        ),
        Action("save_model", "Sa&ve the model…", _save_model, enabled=_has_whole_model),
        Action("about_model", "&About this model", _describe_model, enabled=has_results),
    ],
)

"""The File menu."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from lvm_core.formats import model_file
from lvm_core.progress import Progress
from lvm_core.storage import project_file
from lvm_core.study import exporting, opening
from lvm_core.study.run import Run
from lvm_core.study.study import Study, recoverable
from lvm_gui.actions import model
from lvm_gui.actions.menus import Action, Menu, has_project, has_results, has_sentences, open_dialog
from lvm_gui.dialogs.files import ask_for_files, ask_for_folder, ask_where_to_save
from lvm_gui.dialogs.messages import confirm
from lvm_gui.preferences import recent_projects, remember_project
from lvm_gui.widgets.basics import literal
from lvm_gui.window import Window

_TABLES = {".csv": "CSV table", ".xlsx": "Excel workbook"}
_ABOUT_THE_EXAMPLE = (
    "The example is fictional, model-written and model-labelled. Its scores say nothing about real texts."
)
_Key = QKeySequence.StandardKey


def open_paths(window: Window, paths: Sequence[Path], add: bool | None = None) -> None:
    """Open a project, apply a model, or import anything else. `add` is None to let the files decide."""
    models = [path for path in paths if path.suffix.lower() == model_file.SUFFIX]
    others = [path for path in paths if path not in models]
    if models:
        model.use_model(window, models[0], lambda: open_paths(window, others, add=True))
    elif len(others) == 1 and others[0].suffix.lower() == project_file.SUFFIX and not add:
        _open_project(window, others[0])
    elif others:
        open_dialog("importing.flow:start_import", window, others, add)


def _open_project(window: Window, path: Path) -> None:
    current = window.workspace.study.path
    if not (current and path.exists() and path.samefile(current)):
        _open(window, partial(opening.open_study, path), keep=True)


def _open(
    window: Window,
    work: Callable[[Progress], tuple[Study, Run | None]],
    keep: bool,
    then: Callable[[], object] = lambda: None,
) -> None:
    def show(opened: tuple[Study, Run | None]) -> None:
        window.workspace.open(*opened, keep=keep)
        window.workspace.noticed.emit(opened[0].notice)
        then()
        if path := opened[0].path:
            remember_project(path)

    window.workspace.tasks.start(
        work, show, title="Opening", key="open", dropped=lambda opened: opened[0].close(discard=not keep)
    )


def _open_example(window: Window) -> None:
    def introduce() -> None:
        window.reader.view.step_to_code(1)
        window.workspace.noticed.emit(_ABOUT_THE_EXAMPLE)

    _open(window, opening.open_example, keep=False, then=introduce)


def _start_ready(window: Window) -> None:
    model.use_ready_model(window, partial(_add_files, window))


def _start_coding(window: Window) -> None:
    window.workspace.open(Study.new())
    window.workspace.requested.emit("codebook")


def _add_files(window: Window) -> None:
    open_paths(window, ask_for_files(window, "Add documents or codes"), add=True)


def _add_folder(window: Window) -> None:
    if folder := ask_for_folder(window, "Add a folder of documents"):
        open_paths(window, [folder], add=True)


def _list_recent(window: Window, menu: QMenu) -> None:
    unnamed = recoverable()
    entries = [(path.name, path) for path in recent_projects()]
    entries += [(f"Unnamed, {found.modified:%d %B %H:%M}: {found.summary}", found.path) for found in unnamed]
    for text, path in entries:
        menu.addAction(literal(text), partial(_open_project, window, path))
    if unnamed:
        menu.addSeparator()
        menu.addAction("Delete the unnamed projects…", partial(_delete_unnamed, window))
    if not entries:
        menu.addAction("None yet").setEnabled(False)


def _delete_unnamed(window: Window) -> None:
    unnamed = recoverable()
    listed = "\n".join(found.summary for found in unnamed[:10])
    if confirm(
        window, f"Delete {len(unnamed)} unnamed projects and their codes for good?\n\n{listed}", "Delete"
    ):
        for found in unnamed:
            found.path.unlink()


def _save(window: Window) -> None:
    if window.workspace.study.path:
        window.workspace.noticed.emit("Every change is saved as you make it.")
    else:
        _save_as(window)


def _save_as(window: Window) -> None:
    study = window.workspace.study

    def saved(path: Path) -> None:
        remember_project(path)
        window.show_title()
        window.workspace.noticed.emit(f"Saved as {path.name}. Every further change is saved as you make it.")

    if path := ask_where_to_save(window, "Save the project", _name(window), {project_file.SUFFIX: "Project"}):
        window.workspace.tasks.start(lambda _: study.save_as(path), lambda _: saved(path))


def _export_codes(window: Window) -> None:
    workspace = window.workspace
    kinds = {**_TABLES, ".qdpx": "Project for NVivo, MAXQDA or ATLAS.ti"}
    if path := ask_where_to_save(window, "Export the codes", f"{_name(window)} codes", kinds):
        _export(window, path, partial(exporting.export_codes, path, workspace.corpus, workspace.results))


def _export_triggers(window: Window) -> None:
    results = window.workspace.results
    if results and (
        path := ask_where_to_save(window, "Export the triggers", f"{_name(window)} triggers", _TABLES)
    ):
        _export(window, path, partial(exporting.export_triggers, path, results))


def _export(window: Window, path: Path, work: Callable[[Progress], None]) -> None:
    window.workspace.tasks.start(
        work, lambda _: window.workspace.noticed.emit(f"Wrote {path.name}."), title="Exporting"
    )


def _name(window: Window) -> str:
    path = window.workspace.study.path
    return path.stem if path else "Study"


MENU = Menu(
    "&File",
    [
        Action("start_coding", "&New project", _start_coding, _Key.New),
        Action("open", "&Open…", lambda window: open_paths(window, ask_for_files(window, "Open")), _Key.Open),
        Menu("Open &recent", _list_recent),
        Action("example", "Open the e&xample", _open_example),
        Action(
            "public_corpus",
            "Download a &public corpus…",
            partial(open_dialog, "importing.flow:start_public_corpus"),
        ),
        Action("start_ready", "", _start_ready),
        None,
        Action(
            "add",
            "&Add documents or codes…",
            _add_files,
            "Ctrl+I",
            short="Add documents",
            tip="Word, PDF or text files for the model to code, or a table with more codes.",
        ),
        Action("add_folder", "Add a &folder of documents…", _add_folder),
        None,
        Action("save", "&Save", _save, _Key.Save, has_project),
        Action("save_as", "Sa&ve as…", _save_as, "Ctrl+Shift+S", has_project),
        None,
        Action(
            "export",
            "&Export the codes…",
            _export_codes,
            "Ctrl+Shift+E",
            has_sentences,
            short="Export",
            tip="Write the hand codes and the model's to a table, or for NVivo, MAXQDA or ATLAS.ti.",
        ),
        Action("export_triggers", "Export the &triggers…", _export_triggers, enabled=has_results),
        Action(
            "report",
            "&Write a report…",
            partial(open_dialog, "report:show_report"),
            "Ctrl+R",
            lambda window: has_sentences(window) and not window.workspace.blind,
            short="Report",
            tip="One web page with the methods, agreement, scores and groups.",
        ),
        None,
        Action("quit", "&Quit", lambda window: window.close(), "Ctrl+Q"),
    ],
)

"""The File menu."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from lvm_core.corpus.codebook import Codebook
from lvm_core.formats import model_file
from lvm_core.formats.registry import SUFFIXES, Kind, kind_of_file
from lvm_core.progress import Progress
from lvm_core.storage import project_file
from lvm_core.study import opening
from lvm_core.study.edits.codebook import adopt_codebook
from lvm_core.study.project import Project
from lvm_core.study.run import Run
from lvm_core.study.study import Study, recoverable
from lvm_gui.actions import exports, model
from lvm_gui.actions.menus import Action, Menu, has_project, has_units, open_dialog
from lvm_gui.dialogs.files import ask_for_files, ask_for_folder, ask_where_to_save
from lvm_gui.dialogs.messages import confirm
from lvm_gui.preferences import recent_projects, remember_project
from lvm_gui.widgets.basics import literal
from lvm_gui.window import Window

_ABOUT_THE_EXAMPLE = (
    "The example is fictional, model-written and model-labelled. Its scores say nothing about real texts."
)
_Key = QKeySequence.StandardKey


def open_paths(window: Window, paths: Sequence[Path], add: bool = False) -> None:
    """Open a project, apply a model, or import anything else: with `add`, into the open project."""
    workspace = window.workspace
    models = [path for path in paths if path.suffix.lower() == model_file.SUFFIX]
    others = [path for path in paths if path not in models]
    kinds = {kind_of_file(path) for path in others}
    if models:
        if others and not add:
            workspace.open(Study.new())
        model.use_model(window, models[0], lambda: open_paths(window, others, add=True))
    elif kinds == {Kind.PROJECT} and add and len(workspace.corpus):
        _merge_copies(window, others)
    elif kinds == {Kind.PROJECT}:
        _open_project(window, others[0], lambda: _merge_copies(window, others[1:]))
    elif kinds == {Kind.CODEBOOK} and len(others) == 1:
        if add:
            open_dialog("codebook.entry:show_add", window, others[0])
        else:
            _start_from_codebook(window, others[0])
    elif others:
        open_dialog("importing.flow:start_import", window, others, add)


def open_dropped(window: Window, paths: Sequence[Path]) -> None:
    """Documents and codebooks join the open project. Anything that can stand alone is opened."""
    joins = all(path.is_dir() or kind_of_file(path) in (Kind.DOCUMENT, Kind.CODEBOOK) for path in paths)
    open_paths(window, paths, add=joins and window.has_project)


def _ask_and_open(window: Window, title: str, add: bool) -> None:
    patterns = {kind: " ".join(f"*{suffix}" for suffix in suffixes) for kind, suffixes in SUFFIXES.items()}
    kinds = ";;".join(["All files (*)", *(f"{kind} ({pattern})" for kind, pattern in patterns.items())])
    open_paths(window, ask_for_files(window, title, kinds), add)


def _start_from_codebook(window: Window, path: Path | None = None) -> None:
    def begin(categories: Codebook, documents: list[Path]) -> None:
        window.workspace.open(Study.new(adopt_codebook(categories).change(Project())))
        window.training.train_once_possible()
        open_paths(window, documents, add=True)

    open_dialog("codebook.entry:show_start", window, begin, path)


def _merge_copies(window: Window, paths: Sequence[Path]) -> None:
    if paths:
        open_dialog("teams.merging:show_merge", window, paths[0], lambda: _merge_copies(window, paths[1:]))


def _ask_and_merge(window: Window) -> None:
    _merge_copies(
        window, ask_for_files(window, "Merge a colleague’s copy", f"Projects (*{project_file.SUFFIX})")
    )


def _open_project(window: Window, path: Path, then: Callable[[], object] = lambda: None) -> None:
    def greet() -> None:
        if window.workspace.blind_mode:  # A copy that was sent without its coder's name asks for it.
            window.workspace.requested.emit("start_coder")
        then()

    current = window.workspace.study.path
    if current and path.exists() and path.samefile(current):
        then()
    else:
        _open(window, partial(opening.open_study, path), keep=True, then=greet)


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
    _ask_and_open(window, "Add documents or codes", add=True)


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

    if path := ask_where_to_save(
        window, "Save the project", exports.project_name(window), {project_file.SUFFIX: "Project"}
    ):
        window.workspace.tasks.start(lambda _: study.save_as(path), lambda _: saved(path), essential=True)


MENU = Menu(
    "&File",
    [
        Action("start_codebook", "&New project from a codebook…", _start_from_codebook, _Key.New),
        Action("start_coding", "New emp&ty project", _start_coding),
        Action("open", "&Open…", partial(_ask_and_open, title="Open", add=False), _Key.Open),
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
            "send",
            "Send to a &coder…",
            partial(open_dialog, "teams.sending:show_send"),
            enabled=has_units,
        ),
        Action("merge_copy", "&Merge a colleague’s copy…", _ask_and_merge, enabled=has_units),
        None,
        exports.MENU,
        Action(
            "report",
            "&Write a report…",
            partial(open_dialog, "report:show_report"),
            "Ctrl+R",
            lambda window: has_units(window) and not window.workspace.blind,
            short="Report",
            tip="One web page with the methods, agreement, scores and groups.",
        ),
        None,
        Action("quit", "&Quit", lambda window: window.close(), "Ctrl+Q"),
    ],
)

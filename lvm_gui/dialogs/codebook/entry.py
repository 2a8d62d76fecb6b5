"""Paste or open a codebook, and see at once how it is read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDialog, QMenu, QPlainTextEdit, QWidget

from lvm_core.corpus.codebook import Codebook, outline
from lvm_core.errors import InputError
from lvm_core.importing.codebook import CODEBOOKS, parse_codebook, read_codebook
from lvm_core.study.codebooks import ready_codebooks
from lvm_core.study.edits.codebook import adopt_codebook
from lvm_core.study.project import Project
from lvm_core.tables.table import Cell, ResultTable
from lvm_core.wording import counted
from lvm_gui.dialogs.files import ask_for_file, ask_for_files, ask_for_folder
from lvm_gui.widgets.basics import box, button, column, label, literal, row, say
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_HINT = "One category to a line, as in\n\n" + "\n".join(
    [
        "Health: Doctors, hospitals, illness and the cost of care.",
        "Schools: Teaching, students and what education costs.",
        "Work: Jobs and pay. Examples: wages; unemploy*",
        "\nIndent a line to make it a subcategory. You can also paste cells from a spreadsheet.",
    ]
)


class CodebookEntry(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace, project: Project) -> None:
        """The categories must fit into `project`."""
        super().__init__()
        self._tasks, self._project = workspace.tasks, project
        self.categories: Codebook = ()
        self.text = QPlainTextEdit(placeholderText=_HINT, tabChangesFocus=True)
        self.text.setAccessibleName("Definitions")
        self.text.textChanged.connect(self._parse)
        self.preview, self.problem = TableView(), label(role="warning")
        self.count = label(role="heading", wrap=False)
        self._waiting = label("Your categories appear here as you type.", "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ready = button("A ready one ▾", lambda: None, "link")
        ready.setMenu(QMenu(ready))
        for found in ready_codebooks().values():
            take = partial(self._take, partial(tuple, found.categories), f"“{found.name}”")
            ready.menu().addAction(literal(f"{found.name} ({len(found.categories)})"), take)
        title = label("Paste or type your definitions", "heading", wrap=False)
        ways = row(title, None, button("Open a file…", self._ask_for_file, "link"), ready)
        self.count.setFixedHeight(ready.sizeHint().height())
        read = column(self.count, self.problem, self.preview, self._waiting)
        read.setStretch(2, 1)
        read.setStretch(3, 1)
        sides = row(column(ways, self.text), read, spacing=18)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        self.setLayout(sides)
        self._show(())

    def open_file(self, path: Path) -> None:
        self._take(partial(read_codebook, path), path.name)

    def _ask_for_file(self) -> None:
        kinds = f"Codebooks ({' '.join('*' + suffix for suffix in CODEBOOKS)})"
        if path := ask_for_file(self, "Open a codebook", kinds):
            self.open_file(path)

    def _take(self, read: Callable[[], Codebook], source: str) -> None:
        with QSignalBlocker(self.text):
            self.text.clear()
        self.text.setPlaceholderText(
            f"Taken from {source}. You can edit it later, or type others here instead."
        )
        self._read(read)

    def _parse(self) -> None:
        text = self.text.toPlainText()
        self.text.setPlaceholderText(_HINT)
        self._read(lambda: parse_codebook(text) if text.strip() else ())

    def _read(self, read: Callable[[], Codebook]) -> None:
        def checked(_: object) -> Codebook:
            adopt_codebook(categories := read()).change(self._project)
            return categories

        self.categories = ()
        self.changed.emit()
        self._tasks.start(checked, self._show, key=self, owner=self, failed=self._refuse)

    def _refuse(self, error: Exception) -> None:
        self._show((), str(error))
        if not isinstance(error, InputError | OSError):
            self._tasks.failed.emit(error)

    def _show(self, categories: Codebook, problem: str = "") -> None:
        self.categories = categories
        ordered = [categories[place] for place, _ in outline(categories)]
        rows = [
            [
                Cell(c.name),
                Cell(" · ".join(filter(None, [" ".join(c.definition.split()), "; ".join(c.examples)]))),
            ]
            for c in ordered
        ]
        table = ResultTable("Categories", ["Category", "Definition and examples"], rows)
        self.preview.show_table(table, categories=ordered)
        self.preview.setVisible(bool(categories))
        self._waiting.setVisible(not categories)
        bare = sum(not (category.definition or category.examples) for category in categories)
        found = counted(len(categories), "category") + f", {bare:,} with only a name" * bool(bare)
        self.count.setText(found if categories else "")
        say(self.problem, problem)
        self.changed.emit()


class _EntryDialog(QDialog):
    def __init__(self, parent: QWidget, entry: CodebookEntry, title: str, about: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(920, 540)
        self.entry = entry
        heading = column(label(title, "title"), label(about, "muted"), spacing=2)
        self._buttons = row(None, button("Cancel", self.reject), margins=(20, 10, 20, 10))
        page = column(heading, entry, margins=(20, 16, 20, 16), spacing=12)
        page.setStretch(1, 1)
        self.setLayout(column(page, box(self._buttons, "footer"), spacing=0))
        self.finished.connect(self.deleteLater)
        entry.text.setFocus()

    def add_way_on(self, text: str, clicked: Callable[[], object], role: str = "") -> None:
        way = button(text, clicked, role)
        way.setEnabled(False)
        self.entry.changed.connect(lambda: way.setEnabled(bool(self.entry.categories)))
        self._buttons.addWidget(way)


class StartDialog(_EntryDialog):
    """`begin` gets the codebook and the documents."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, begin: Callable[[Codebook, list[Path]], object]
    ) -> None:
        about = "The model reads your definitions, and suggests codes before you have given any."
        super().__init__(parent, CodebookEntry(workspace, Project()), "Start from my codebook", about)
        self._begin = begin
        self.add_way_on(
            "Choose a folder…", lambda: self._go_on([ask_for_folder(self, "A folder of documents")])
        )
        self.add_way_on(
            "Choose documents…", lambda: self._go_on([*ask_for_files(self, "Documents")]), "primary"
        )

    def _go_on(self, chosen: list[Path | None]) -> None:
        if paths := [path for path in chosen if path]:
            self.accept()
            self._begin(self.entry.categories, paths)


class AddDialog(_EntryDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        about = "A category that you have already keeps what it has, and gains what it lacks."
        super().__init__(parent, CodebookEntry(workspace, workspace.project), "Import categories", about)
        self.add_way_on("Add them", self.accept, "primary")
        self.accepted.connect(lambda: workspace.apply(adopt_codebook(self.entry.categories)))


def show_start(
    parent: QWidget,
    workspace: Workspace,
    begin: Callable[[Codebook, list[Path]], object],
    path: Path | None = None,
) -> None:
    dialog = StartDialog(parent, workspace, begin)
    if path:
        dialog.entry.open_file(path)
    dialog.open()


def show_add(parent: QWidget, workspace: Workspace, path: Path | None = None) -> None:
    dialog = AddDialog(parent, workspace)
    if path:
        dialog.entry.open_file(path)
    dialog.open()

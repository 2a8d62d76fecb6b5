"""The two pop-ups that narrow a list: by a code, and by a group among its counts."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from lvm_core.analysis.search.narrowing import Condition, HasCode, InGroup, counts_by
from lvm_core.analysis.variables import grouping_variables
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import SPEAKER
from lvm_core.progress import Progress
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_gui.widgets.basics import Choice, button, column, label, row, with_role
from lvm_gui.widgets.segments import Switch
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_MOST_GROUPS = 500


def groupings(corpus: Corpus) -> list[tuple[str, str | None]]:
    """The options of a `Choice`. Speakers are offered even where they have names, and are too many."""
    speakers = [name for name in corpus.variables if name.casefold() == SPEAKER]
    names = dict.fromkeys([*speakers, *grouping_variables(corpus)])
    return [("By document", None), *((f"By {name}", name) for name in names)]


def is_offered(workspace: Workspace, condition: Condition) -> bool:
    if isinstance(condition, InGroup):
        return condition.variable is None or condition.variable in workspace.corpus.variables
    categories = (workspace.visible_results or workspace.corpus).categories
    return condition.coder in _coders(workspace) and any(c.id == condition.category for c in categories)


def describe(workspace: Workspace, alternatives: Sequence[Condition]) -> str:
    """One code, or groups of one variable."""
    first = alternatives[0]
    if isinstance(first, InGroup):
        return f"{first.variable or 'Document'}: {' or '.join(str(own[1]) for own in alternatives)}"
    name = next(category.name for category in workspace.categories if category.id == first.category)
    whose = "" if first.coder is None else f", {_coders(workspace)[first.coder]}"
    return f"{'With' if first.present else 'Without'} {name}{whose}"


def _coders(workspace: Workspace) -> dict[str | None, str]:
    """Only those whose answers are in view."""
    coders: dict[str | None, str] = {} if workspace.blind else {None: "in the final codes"}
    coders |= {coder: f"by {coder}" for coder in workspace.visible_coders}
    if results := workspace.visible_results:
        coders[results.coder] = "by the model"
    return coders


class _Popup(QFrame):
    def __init__(self, workspace: Workspace, parent: QWidget, add: Callable[[Condition], None]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        with_role(self, "popup")
        self._workspace, self._add = workspace, add
        workspace.view_changed.connect(self.hide)

    def open_below(self, link: QWidget) -> None:
        self.move(link.mapToGlobal(QPoint(0, link.height() + 2)))
        self.show()

    def _keep(self, condition: Condition) -> None:
        self.hide()
        if is_offered(self._workspace, condition):
            self._add(condition)


class CodeCondition(_Popup):
    def __init__(self, workspace: Workspace, parent: QWidget, add: Callable[[Condition], None]) -> None:
        super().__init__(workspace, parent, add)
        self.present = Switch(lambda: None, [("With", True), ("Without", False)])
        self.category, self.coder = Choice(), Choice()
        self.category.setAccessibleName("Category")
        self.coder.setAccessibleName("Whose codes")
        self.category.setMinimumContentsLength(28)
        note = label("The final codes are the hand codes, and the model’s where there are none.", "muted")
        keep = button("Narrow the list", self._choose, "primary")
        keep.setDefault(True)
        self.setLayout(column(self.present, self.category, self.coder, note, row(None, keep), margins=12))
        self._note = note

    def open_below(self, link: QWidget) -> None:
        workspace = self._workspace
        self._categories = (workspace.visible_results or workspace.corpus).categories
        self.category.offer_categories(self._categories)
        self.coder.offer((text, coder) for coder, text in _coders(workspace).items())
        self._note.setVisible(not workspace.blind)
        super().open_below(link)
        self.category.setFocus()

    def _choose(self) -> None:
        if self.category.value is not None:
            self._keep(
                HasCode(self._categories[self.category.value].id, self.present.value, self.coder.value)
            )


class Counts(_Popup):
    def __init__(self, workspace: Workspace, parent: QWidget, add: Callable[[Condition], None]) -> None:
        super().__init__(workspace, parent, add)
        self._variable: str | None = None
        self.variable, self.table, self._note = Choice(self._count), TableView(), label(role="muted")
        self.variable.setAccessibleName("Count by")
        self.table.chosen.connect(self._choose)
        self.setLayout(column(self.variable, self.table, self._note, margins=12))
        self.resize(420, 400)

    def open_below(self, link: QWidget) -> None:
        corpus = self._workspace.corpus

        def offer(options: list[tuple[str, str | None]]) -> None:
            self.variable.offer(options)
            self._count()

        self.table.show_table(ResultTable("", (), ()))
        self._workspace.tasks.start(lambda _: groupings(corpus), offer, key=self, owner=self)
        super().open_below(link)
        self.variable.setFocus()

    def _count(self) -> None:
        corpus, rows, variable = self._workspace.corpus, self._workspace.listed, self.variable.value

        def count(_: Progress) -> ResultTable:
            counts = [count for count in counts_by(corpus, rows, variable) if count.units]
            cells = [
                [Cell(name), count_cell(hits), count_cell(size), number_cell(hits / size, form=".1%")]
                for name, hits, size in counts[:_MOST_GROUPS]
            ]
            header = [variable or "Document", "Listed", f"All {corpus.unit_name}s", "Share"]
            more = f"These are the first {_MOST_GROUPS} of {len(counts):,}. " * (len(counts) > _MOST_GROUPS)
            return ResultTable("The list, counted", header, cells, [f"{more}Click a line to keep only that."])

        def show(table: ResultTable) -> None:
            self._variable = variable
            self.table.show_table(table, is_link=lambda row, column: column < 2)
            self._note.setText(table.notes[0])

        self._workspace.tasks.start(count, show, key=self, owner=self)

    def _choose(self, line: int) -> None:
        self._keep(InGroup(self._variable, self.table.table.rows[line][0].text))

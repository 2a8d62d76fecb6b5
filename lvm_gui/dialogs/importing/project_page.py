"""The choices for a REFI-QDA project: its codes, who finished what, and a look at some passages."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QTableView,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from lvm_core.formats.refi.project import QdaProject
from lvm_core.importing.options import Blanks, ProjectChoices
from lvm_core.importing.refi_choices import usual_codes, usual_finished
from lvm_gui.dialogs.importing.outcome import page_view
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, box, button, column, label, row, tooltip
from lvm_gui.widgets.cells import Index

Finished = frozenset[tuple[str, str]]

_ROOT = QModelIndex()
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MARGINS = (0, 10, 0, 0)
_PASSAGES_SHOWN, _CONTEXT, _LONGEST_PASSAGE = 8, 50, 300
_BLANKS = {
    "“No” in documents read, but “not coded” in long stretches": Blanks.BY_COLUMN,
    "“No” in documents read: they were read to the end": Blanks.NO_IN_CODED_DOCUMENTS,
    "“No” everywhere: everyone read everything": Blanks.NO,
    "“Not coded” everywhere": Blanks.NOT_CODED,
}
_BY_DOCUMENT = Blanks.BY_COLUMN, Blanks.NO_IN_CODED_DOCUMENTS


class ProjectPage(QWidget):
    def __init__(self, changed: Callable[[str, ProjectChoices], object]) -> None:
        super().__init__()
        self._changed, self._project, self._choices = changed, QdaProject("", {}), ProjectChoices()
        self.items: dict[str, QTreeWidgetItem] = {}
        self.tabs = QTabWidget()
        self.tabs.addTab(self._codes_tab(), "Codes")
        self.tabs.addTab(self._finished_tab(), "Documents read")
        self._counting, self.passages = label(role="muted"), page_view("Sample passages")
        self.tabs.addTab(box(column(self._counting, self.passages, margins=_MARGINS)), "Sample passages")
        self.blanks = Choice(self._choose_blanks, _BLANKS.items())
        self.blanks.setAccessibleName("Text without a code")
        question = label("The file does not say how far each coder read. What is text without a code?")
        self._question = box(column(question, self.blanks))
        self.setLayout(column(self._question, self.tabs))

    def _choose_blanks(self) -> None:
        self._set(blanks=self.blanks.value)
        self._show_tabs()

    def _show_tabs(self) -> None:
        # A project that was written here says for itself which units were read.
        is_open = bool(self._project.passages) and self._project.record is None
        self._question.setVisible(is_open)
        self.tabs.setTabVisible(1, is_open and self.blanks.value in _BY_DOCUMENT)
        self.tabs.setTabVisible(2, bool(self._project.passages))

    def _codes_tab(self) -> QWidget:
        self.codes = QTreeWidget()
        self.codes.setHeaderLabels(["Code", "Passages"])
        self.codes.setAccessibleName("Codes")
        self.codes.setUniformRowHeights(True)
        self.codes.header().setStretchLastSection(False)
        self.codes.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.codes.itemChanged.connect(self._read_ticks)
        self.merge = QCheckBox("Merge children into their ticked parent")
        self.merge.clicked.connect(lambda merge: self._set_codes(None, merge))
        every = button("All", lambda: self._set_codes(frozenset(self.items), self.merge.isChecked()), "link")
        none = button("None", lambda: self._set_codes(frozenset(), self.merge.isChecked()), "link")
        hint = row(label("Ticked codes become categories.", "muted", wrap=False), None, every, none)
        return box(column(hint, self.codes, self.merge, margins=_MARGINS))

    def _finished_tab(self) -> QWidget:
        self.finished = _FinishedModel(lambda finished: self._set(finished=finished))
        self._grid = QTableView(showGrid=False, wordWrap=False)
        self._grid.setTabKeyNavigation(False)
        self._grid.setAccessibleName("Documents read")
        self._grid.setModel(self.finished)
        self._grid.verticalHeader().hide()
        self._grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        hint = label(
            "Tick the documents that each coder read. In the others, text without a code is “not coded”.",
            "muted",
        )
        every = button("All", self.finished.tick_all, "link")
        usual = button("Those with codes", lambda: self.finished.tick(usual_finished(self._project)), "link")
        return box(column(hint, self._grid, row(None, every, usual), margins=_MARGINS))

    def show_project(self, project: QdaProject, choices: ProjectChoices) -> None:
        if project is self._project:
            return
        self._project, self._choices = project, choices
        self._list_codes()
        self._tick_codes()
        self.merge.setChecked(choices.merge_children)
        self.finished.show_project(project, choices.finished)
        self._grid.setColumnWidth(0, 220)
        self.blanks.choose(choices.blanks)
        self._show_tabs()
        self._counting.setText(
            f"Each mark should begin and end with a word. Offsets count {project.counting}."
        )
        self.passages.setHtml(_sample_passages(project))

    def _list_codes(self) -> None:
        uses = Counter(passage.code for passage in self._project.passages)
        self.items = {}
        with QSignalBlocker(self.codes):
            self.codes.clear()
            for code in self._project.codes.values():
                item = self.items[code.guid] = QTreeWidgetItem([code.name, f"{uses[code.guid]:,}"])
                item.setToolTip(0, tooltip(code.definition or code.name))
                self.items.get(code.parent or "", self.codes.invisibleRootItem()).addChild(item)
        self.codes.expandAll()

    def _tick_codes(self) -> None:
        choices = self._choices
        chosen = (
            usual_codes(self._project, choices.merge_children) if choices.codes is None else choices.codes
        )
        with QSignalBlocker(self.codes):
            for guid, item in self.items.items():
                item.setCheckState(0, _CHECKED if guid in chosen else _UNCHECKED)
        self.codes.viewport().update()

    def _read_ticks(self) -> None:
        self._set(
            codes=frozenset(guid for guid, item in self.items.items() if item.checkState(0) == _CHECKED)
        )

    def _set_codes(self, codes: frozenset[str] | None, merge: bool) -> None:
        self._set(codes=codes, merge_children=merge)
        self._tick_codes()

    def _set(self, **changes: Any) -> None:
        self._choices = replace(self._choices, **changes)
        self._changed(self._project.name, self._choices)


def _sample_passages(project: QdaProject) -> str:
    """From all over the project, because a wrong way of counting drifts as a text goes on."""
    parts, muted = [], f"color:{theme.colours.muted}"
    mark = f"background:{theme.colours.warning_fill};text-decoration:underline"
    for document, start, end, code, coder in project.passages[
        :: len(project.passages) // _PASSAGES_SHOWN + 1
    ]:
        name, text = project.documents[document][:2]
        about = [name, coder, project.codes[code].name if code in project.codes else ""]
        half = _LONGEST_PASSAGE // 2
        is_long = end - start > _LONGEST_PASSAGE
        marked = f"{text[start : start + half]} … {text[end - half : end]}" if is_long else text[start:end]
        parts.append(
            f"<p style='{muted};margin-bottom:2px'>{escape(' · '.join(filter(None, about)))}</p>"
            f"<p style='margin-top:0'>{'…' * (start > _CONTEXT)}{escape(text[:start][-_CONTEXT:])}"
            f"<span style='{mark}'>{escape(marked)}</span>"
            f"{escape(text[end : end + _CONTEXT])}{'…' * (end + _CONTEXT < len(text))}</p>"
        )
    return "".join(parts)


class _FinishedModel(QAbstractTableModel):
    """A row for each document, and after its name a tick box for each coder."""

    def __init__(self, changed: Callable[[Finished], object]) -> None:
        super().__init__()
        self._changed = changed
        self._coders: list[str] = []
        self._documents: list[str] = []
        self._finished: Finished = frozenset()

    def show_project(self, project: QdaProject, finished: Finished | None) -> None:
        self.beginResetModel()
        usual = usual_finished(project)
        self._coders = sorted({coder for coder, _ in usual})
        self._documents = [document.name for document in project.documents]
        self._finished = usual if finished is None else finished
        self.endResetModel()

    def tick(self, finished: Finished) -> None:
        self._finished = finished
        self.dataChanged.emit(self.index(0, 1), self.index(self.rowCount() - 1, len(self._coders)))
        self._changed(finished)

    def tick_all(self) -> None:
        self.tick(frozenset((coder, document) for coder in self._coders for document in self._documents))

    def _pair(self, index: Index) -> tuple[str, str]:
        return self._coders[index.column() - 1], self._documents[index.row()]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._documents)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1 + len(self._coders)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.column() and role == Qt.ItemDataRole.CheckStateRole:
            return _CHECKED if self._pair(index) in self._finished else _UNCHECKED
        is_name = index.column() == 0 and role == Qt.ItemDataRole.DisplayRole
        return self._documents[index.row()] if is_name else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.tick(self._finished ^ {self._pair(index)})
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return ["Document", *self._coders][section] if is_title else None

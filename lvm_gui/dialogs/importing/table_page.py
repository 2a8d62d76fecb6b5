"""The role of each column of a table, and how its blanks are read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from lvm_core.formats.layers import PLAIN_CODER
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.options import Blanks, TableChoices
from lvm_core.importing.tables.plan import SINGLE_ROLES, TablePlan
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import Choice, column, label, tooltip

_NAME, _ROLE, _EXAMPLES = range(3)
_ROLES = {
    Role.TEXT: "Text",
    Role.CATEGORY: "Category",
    Role.CODE_LIST: "List of codes",
    Role.VARIABLE: "Variable",
    Role.DOCUMENT: "Document",
    Role.ID: "Id",
    Role.CODER: "Coder",
    Role.APPLIES: "Code applies",
    Role.START: "Start of passage",
    Role.END: "End of passage",
    Role.PROBABILITY: "Probability",
    Role.MEMO: "Memo",
    Role.PICKED: "Picked by model",
    Role.UNIT: "Kind of unit",
    Role.IGNORED: "Left out",
}
_BLANKS = {
    "“Not coded” among 0s and 1s, “no” near crosses": Blanks.BY_COLUMN,
    "“No” everywhere": Blanks.NO,
    "“Not coded” everywhere": Blanks.NOT_CODED,
    "“No” only in rows that have a code": Blanks.NO_IN_CODED_ROWS,
    "“No” only in documents that have a code": Blanks.NO_IN_CODED_DOCUMENTS,
}


class ColumnList(QTreeWidget):
    """A click on a role, or the space bar, offers the roles for all the selected columns."""

    def __init__(self, chosen: Callable[[list[str], Role], object]) -> None:
        super().__init__()
        self.setHeaderLabels(["Column", "Read as", "Holds"])
        self.setAccessibleName("Columns")
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.header().setSectionResizeMode(_ROLE, QHeaderView.ResizeMode.ResizeToContents)
        self.menu = QMenu(self)
        for role, title in _ROLES.items():
            self.menu.addAction(title, partial(self._choose, role))
        self._chosen = chosen
        self.itemClicked.connect(lambda _, clicked: self._offer() if clicked == _ROLE else None)

    def show_plan(self, plan: TablePlan) -> None:
        names = plan.table.header
        if names != [item.text(_NAME) for item in self._items()]:
            self.clear()
            self.addTopLevelItems([QTreeWidgetItem([name]) for name in names])
            self.setColumnWidth(_NAME, min(max(self.sizeHintForColumn(_NAME) + 16, 110), 220))
        for item, entry in zip(self._items(), plan.table.columns, strict=True):
            role = plan.roles[entry.name]
            examples = [" ".join(value[:200].split()) or "blank" for value in entry.values[:4]]
            if reason := plan.left_out.get(entry.name):
                examples = [f"A column {reason}"]
            item.setText(_ROLE, f"{_ROLES[role]}  ▾ ")
            item.setText(_EXAMPLES, " · ".join(examples))
            item.setForeground(
                _ROLE, QColor(theme.colours.muted if role == Role.IGNORED else theme.colours.accent)
            )
            item.setForeground(_EXAMPLES, QColor(theme.colours.muted))
            item.setSizeHint(_NAME, QSize(0, self.fontMetrics().height() + 9))
            item.setToolTip(_NAME, tooltip(plan.table.wordings.get(entry.name) or entry.name))
            item.setToolTip(_EXAMPLES, tooltip("\n".join(examples)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2) and (item := self.currentItem()):
            item.setSelected(True)
            self._offer()
        else:
            super().keyPressEvent(event)

    def _items(self) -> list[QTreeWidgetItem]:
        root = self.invisibleRootItem()
        return [*filter(None, map(root.child, range(root.childCount())))]

    def _offer(self) -> None:
        cell = self.visualRect(self.currentIndex().siblingAtColumn(_ROLE))
        self.menu.popup(self.viewport().mapToGlobal(cell.bottomLeft()))

    def _choose(self, role: Role) -> None:
        self._chosen([item.text(_NAME) for item in self.selectedItems()], role)


class TablePage(QWidget):
    def __init__(self, changed: Callable[[str, TableChoices], object]) -> None:
        super().__init__()
        self._changed, self._name, self._choices = changed, "", TableChoices()
        self.columns = ColumnList(self._set_roles)
        self.blanks = Choice(lambda: self._set(blanks=self.blanks.value), _BLANKS.items())
        self.coder = QLineEdit(placeholderText=PLAIN_CODER)
        self.coder.textEdited.connect(lambda name: self._set(coder=name.strip()))
        self.leave_out = QCheckBox("Leave this table out")
        self.leave_out.clicked.connect(lambda out: self._set(leave_out=out))
        self._form = QFormLayout()
        self._form.addRow("A blank code is", self.blanks)
        self._form.addRow("Coded by", self.coder)
        hint = label("How the columns are read. Click a role to change it.", "muted")
        self.setLayout(column(hint, self.columns, self._form, self.leave_out))

    def show_plan(self, plan: TablePlan, one_of_many: bool) -> None:
        is_other = plan.table.name != self._name
        self._name, self._choices = plan.table.name, plan.choices
        self.columns.show_plan(plan)
        self.columns.setEnabled(not plan.choices.leave_out)
        self._form.setRowVisible(self.blanks, plan.has_codes)
        self._form.setRowVisible(self.coder, plan.has_codes and not plan.column(Role.CODER))
        self.leave_out.setVisible(one_of_many)
        if is_other:
            self.blanks.choose(plan.blanks)
            self.coder.setText(plan.choices.coder)
            self.leave_out.setChecked(plan.choices.leave_out)

    def _set_roles(self, names: list[str], role: Role) -> None:
        kept = {
            name: own for name, own in self._choices.roles.items() if own != role or own not in SINGLE_ROLES
        }
        self._set(roles=kept | dict.fromkeys(names, role))

    def _set(self, **changes: Any) -> None:
        self._choices = replace(self._choices, **changes)
        self._changed(self._name, self._choices)

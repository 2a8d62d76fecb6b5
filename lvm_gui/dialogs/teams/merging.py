"""Show what a colleague's copy would change, and ask about each conflict, before anything is written."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from lvm_core.progress import Progress
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from lvm_core.study.teams import Preview, merge_copy, preview_merge
from lvm_core.wording import counted
from lvm_gui.dialogs.messages import inform
from lvm_gui.widgets.basics import ShortLabel, box, button, column, label, row, tooltip
from lvm_gui.workspace import Workspace

_OURS, _THEIRS = 1, 2
_MOST_LINES, _LONGEST_CELL = 12, 400


def show_merge(
    parent: QWidget, workspace: Workspace, path: Path, then: Callable[[], object] = lambda: None
) -> None:
    """`then` follows unless the user cancels."""
    project = workspace.project

    def compare(_: Progress) -> tuple[Project, Preview]:
        with closing(Study.open(path, editing=False)) as study:
            return study.project, preview_merge(project, study.project)

    def show(found: tuple[Project, Preview]) -> None:
        if workspace.corpus is not project.corpus:
            show_merge(parent, workspace, path, then)
        elif any(found[1]):
            MergeCopyDialog(parent, workspace, path.name, *found, then).open()
        else:
            inform(parent, f"{path.name} has nothing that this project lacks.")
            then()

    workspace.tasks.start(compare, show, title="Comparing the copies", key="merge")


class MergeCopyDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        name: str,
        theirs: Project,
        preview: Preview,
        then: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Merge a colleague’s copy")
        self._workspace, self._name, self._theirs, self._then = workspace, name, theirs, then
        self._keys = [conflict.key for conflict in preview.conflicts]
        self._choices: dict[str, bool] = {}
        title = ShortLabel("title")
        title.setText(f"Merge “{name}”")
        rest = len(preview.gains) - _MOST_LINES
        lines = [*preview.gains[:_MOST_LINES], *[f"And {rest:,} more."] * (rest > 0)]
        self.gains = label("\n".join(f"•  {line}" for line in lines))
        self.conflicts = _conflict_table(preview)
        self.left, self.confirm = label(role="muted", wrap=False), button("Merge", self._merge, "primary")
        ways = row(
            label("Both of you have changed these. Tick the one to keep.", "heading", wrap=False),
            None,
            button("All mine", partial(self._choose_all, _OURS), "link"),
            button("All theirs", partial(self._choose_all, _THEIRS), "link"),
        )
        choice = box(column(ways, self.conflicts, margins=(0, 6, 0, 0)))
        buttons = row(self.left, None, button("Cancel", self.reject), self.confirm)
        layout = column(title, self.gains, choice, buttons, margins=16, spacing=10)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        choice.setVisible(bool(self._keys))
        self.resize(*((820, 520) if self._keys else (560, 0)))
        self.conflicts.itemChanged.connect(self._follow)
        self.finished.connect(self.deleteLater)
        self._count()

    def _choose_all(self, side: int) -> None:
        for line in range(len(self._keys)):
            self._set(line, side, Qt.CheckState.Checked)

    def _set(self, line: int, side: int, state: Qt.CheckState) -> None:
        if item := self.conflicts.item(line, side):
            item.setCheckState(state)

    def _follow(self, item: QTableWidgetItem) -> None:
        key, theirs = self._keys[item.row()], item.column() == _THEIRS
        if item.checkState() == Qt.CheckState.Checked:
            self._choices[key] = theirs
            self._set(item.row(), _OURS if theirs else _THEIRS, Qt.CheckState.Unchecked)
        elif self._choices.get(key) == theirs:
            del self._choices[key]
        self._count()

    def _count(self) -> None:
        left = len(self._keys) - len(self._choices)
        self.left.setText(
            f"{counted(left, 'choice')} left" if left else "Nothing is written until you merge."
        )
        self.confirm.setEnabled(not left)

    def _merge(self) -> None:
        workspace, name, then = self._workspace, self._name, self._then

        def finish() -> None:
            workspace.noticed.emit(f"Merged {name}. Agreement compares the coders, and Undo takes it back.")
            then()

        workspace.apply_large(merge_copy(self._theirs, self._choices), finish)
        self.accept()


def _conflict_table(preview: Preview) -> QTableWidget:
    table = QTableWidget(len(preview.conflicts), 3)
    table.setAccessibleName("Conflicts")
    table.setTabKeyNavigation(False)
    table.setHorizontalHeaderLabels(["What", "Mine", "Theirs"])
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setHighlightSections(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(3 * table.fontMetrics().height() + 8)
    for line, conflict in enumerate(preview.conflicts):
        for place, text in enumerate((conflict.subject, conflict.ours, conflict.theirs)):
            item = QTableWidgetItem(text[:_LONGEST_CELL])
            item.setToolTip(tooltip(text))
            if place:
                item.setCheckState(Qt.CheckState.Unchecked)
            table.setItem(line, place, item)
    return table

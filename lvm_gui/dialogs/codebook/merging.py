"""Merge one category into another, with the counts in view first."""

import numpy as np
from PySide6.QtWidgets import QDialog, QWidget

from lvm_core.corpus.codebook import Category
from lvm_core.study.edits.codebook import MergeCounts, merge_categories, merge_counts
from lvm_core.tables.table import Cell, ResultTable, count_cell
from lvm_gui.widgets.basics import Choice, button, column, label, row
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace


class MergeDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, source: Category) -> None:
        super().__init__(parent)
        self.setWindowTitle("Merge categories")
        self.setMinimumWidth(500)
        self._workspace, self._source = workspace, source
        categories, unit = workspace.corpus.categories, workspace.corpus.unit_name
        self._categories = categories
        self.target = Choice(self._count)
        self.target.offer_categories(categories, np.array([category != source for category in categories]))
        if source.parent is not None:
            self.target.choose(workspace.corpus.column_of(source.parent))
        self.target.setAccessibleName("Merge into")
        self.counts = TableView(fit=True)
        self.confirm = button("Merge", self._merge, "primary")
        rule = (
            f"Each {unit} gets yes where either was yes, and otherwise no where either was no. "
            "Passages, examples, memos and subcategories move along. Undo takes it back."
        )
        heading = label(f"Merge “{source.name}” into", "heading")
        buttons = row(None, button("Cancel", self.reject), self.confirm)
        self.setLayout(
            column(heading, self.target, self.counts, label(rule, "muted"), None, buttons, margins=16)
        )
        self.finished.connect(self.deleteLater)
        self._count()

    def _count(self) -> None:
        project, source, target = self._workspace.project, self._source, self._categories[self.target.value]
        self.confirm.setEnabled(False)
        self._workspace.tasks.start(
            lambda _: merge_counts(project, source.id, target.id), self._show, key=self, owner=self
        )

    def _show(self, counts: MergeCounts) -> None:
        names = self._source.name, self._categories[self.target.value].name, "After merging"
        rows = [[Cell(name), *map(count_cell, own)] for name, own in zip(names, counts, strict=True)]
        self.counts.show_table(ResultTable("Merge", ["Category", "Yes", "No", "Not coded"], rows))
        self.confirm.setEnabled(True)
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _merge(self) -> None:
        self._workspace.apply(merge_categories(self._source.id, self._categories[self.target.value].id))
        self.accept()

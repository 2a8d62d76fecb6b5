"""The last two runs side by side: what training again fixed, and what it broke."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QDialog, QWidget

from lvm_core.analysis.mistakes import changes
from lvm_core.evaluation.scores import score
from lvm_core.study.choosing import encoder_of
from lvm_core.study.results import Results
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.widgets.links import LinkedTable, LinkedView, link_to
from lvm_gui.workspace import Workspace


def show_changes(parent: QWidget, workspace: Workspace) -> None:
    (parent.findChild(ChangesDialog) or ChangesDialog(parent, workspace)).show()


class ChangesDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("What the last training changed")
        self.resize(620, 450)
        self._workspace = workspace
        self.table, self._note = LinkedView(workspace), label(role="muted")
        self.headline = label(role="title")
        self.back = button("", self._go_back)
        buttons = row(self.back, None, button("Close", self.reject, "primary"))
        self.setLayout(column(self.headline, self.table, self._note, buttons, margins=16, spacing=10))
        self.finished.connect(self.deleteLater)
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        earlier, results = self._workspace.earlier, self._workspace.visible_results
        if earlier and results:
            name, now = _names(earlier, results)
            self.back.setText(f"Go back to {name}")
            self.back.setVisible(name != now and None not in (earlier.run.revision, results.run.revision))
            self.table.setEnabled(False)  # Its links may name a category that is gone.
            self._workspace.tasks.start(
                lambda _: changes_table(earlier, results), self._show, key=self, owner=self
            )
        else:
            self.reject()

    def _go_back(self) -> None:
        self._workspace.requested.emit("train_earlier")
        self.accept()

    def _show(self, linked: LinkedTable) -> None:
        self.table.show_linked(linked)
        self.table.setEnabled(True)
        _, before, after, *_ = linked.table.rows[-1]
        scored = f"Macro-F1 {before.text} before, {after.text} now"
        self.headline.setText("No blind codes to score them on yet" if after.undefined else scored)
        self._note.setText(" ".join(linked.table.notes))


def _names(*runs: Results) -> list[str]:
    """Of the models, or of their encoders where only those differ."""
    first, second = settings = [each.run.model.settings for each in runs]
    by_encoder = first.name == second.name and encoder_of(first) != encoder_of(second)
    return [f"{Path(encoder_of(own) or '').name} encoder" if by_encoder else own.name for own in settings]


def changes_table(earlier: Results, results: Results) -> LinkedTable:
    found, categories = changes(earlier, results), results.corpus.categories
    averaged = results.averaged[: len(categories)]
    scores = [score(found.truth, predicted, averaged) for predicted in (found.before, found.after)]
    before, after = (np.append(each.categories.f1, each.macro.f1).tolist() for each in scores)
    rows, links = [], {}
    for number, name in enumerate([*(category.name for category in categories), "All categories"]):
        chosen = number if number < len(categories) else None
        cells = [number_cell(before[number]), number_cell(after[number])]
        cells.append(number_cell(after[number] - before[number], form="+.3f"))
        for field, (title, moved) in enumerate((("Fixed", found.fixed), ("Broken", found.broken)), 4):
            links[number, field] = link_to(title if chosen is None else f"{title}: {name}", moved, chosen)
            cells.append(count_cell(len(links[number, field].rows())))
        rows.append([Cell(name), *cells])
    names = _names(earlier, results)
    header = ["Category", f"F1 before\n{names[0]}", f"F1 now\n{names[1]}", "Change", "Fixed", "Broken"]
    units = f"{results.corpus.unit_name}s"
    note = (
        f"Both are scored on the same held-out {units}, against today's blind codes. "
        f"The last row has the macro average, and the {units} with any change. "
        "Click a count to read them. For intervals, use Compare models."
    )
    notes = [note, *filter(None, [results.tuning_note or earlier.tuning_note])]
    return LinkedTable(ResultTable("What the last training changed", header, rows, notes), links, categories)

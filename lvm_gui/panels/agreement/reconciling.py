"""Count the open disputes, and lead to the reader, where one key settles each."""

import numpy as np
from PySide6.QtWidgets import QFrame, QProgressBar

from lvm_core.analysis.disputes import OpenDisputes
from lvm_core.wording import counted
from lvm_gui.widgets.basics import button, column, label, row, with_role
from lvm_gui.workspace import Purpose, Workspace


class ReconcilingCard(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._rows = workspace, np.zeros(0, np.int64)
        self.text, self.bar = label(), QProgressBar(textVisible=False)
        tip = (
            "With the model hidden. The consensus becomes the truth; agreement stays that of the blind codes."
        )
        self.settle = button("Settle them", self._settle, "primary", tip)
        line = row(self.text, self.settle)
        line.setStretch(0, 1)
        with_role(self, "card").setLayout(column(line, self.bar, margins=9, spacing=6))

    def show_disputes(self, disputes: OpenDisputes) -> None:
        self._rows, left, settled = np.unique(disputes.rows), len(disputes.rows), disputes.settled
        if left:
            self.text.setText(counted(left, "open dispute") + f", {settled:,} settled" * bool(settled))
        else:
            self.text.setText(f"No dispute is open: {settled:,} settled.")
        self.bar.setRange(0, left + settled)
        self.bar.setValue(settled)
        self.bar.setVisible(left > 0 and settled > 0)
        self.settle.setVisible(left > 0)
        self.setVisible(left + settled > 0)

    def _settle(self) -> None:
        self._workspace.show_units("Open disputes", self._rows, purpose=Purpose.DISPUTES)

"""What the coders said of a unit, and the buttons that correct it or settle their dispute."""

import numpy as np
from PySide6.QtWidgets import QWidget

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.coding import is_consensus, is_model
from lvm_core.study.edits import coding as edits_coding
from lvm_gui.reader.coding import apply_code, settle
from lvm_gui.widgets.basics import button, label, row
from lvm_gui.wording import short_name
from lvm_gui.workspace import Workspace

_TIP = "The model learns from this. Scores still use the codes that were made blind, which are kept."


class Correction(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._row, self._column, self._disputed = 0, 0, False
        self.codes, self._question = label(role="muted"), label(wrap=False)
        self.yes = button("Yes", lambda: self._answer(True), tip=_TIP)
        self.no = button("No", lambda: self._answer(False), tip=_TIP)
        for answer in self.yes, self.no:
            answer.setCheckable(True)
        layout = row(self.codes, self._question, self.yes, self.no, spacing=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_codes(self, unit: int, column: int) -> None:
        corpus = self._workspace.corpus
        codes = {coder: coding.latest_of(unit)[column] for coder, coding in corpus.codings.items()}
        said = {
            coder: code == YES for coder, code in codes.items() if code != MISSING and not is_model(coder)
        }
        self._row, self._column = unit, column
        self._disputed = len({said[coder] for coder in corpus.humans if coder in said}) > 1
        answers = [f"{short_name(coder)}: {'yes' if yes else 'no'}" for coder, yes in said.items()]
        self.codes.setText("  ·  ".join(answers) or "Not coded by hand")
        self._question.setText("Settle as" if self._disputed else "Should be")
        truth = corpus.training_codes_of(np.array([unit]), self._workspace.project.truth_coder)[0, column]
        if self._disputed and not any(map(is_consensus, said)):
            truth = MISSING  # The first coder's code stands in for now, but nobody has settled on it.
        self.yes.setChecked(bool(truth == YES))
        self.no.setChecked(bool(truth not in (YES, MISSING)))

    def _answer(self, value: bool) -> None:
        workspace, unit, column = self._workspace, self._row, self._column
        category = workspace.corpus.categories[column]
        try:
            if self._disputed:
                settle(workspace, unit, column, value)
                return
            workspace.requested.emit("start_coder")
            if workspace.coder:
                apply_code(
                    workspace,
                    np.array([unit]),
                    edits_coding.correct(unit, workspace.coder, category.id, value),
                )
        finally:
            self.show_codes(unit, column)

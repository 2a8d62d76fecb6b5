"""The bar below the reader that says who is coding, how, and with which keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame

from lvm_core.study.edits import coding as edits_coding
from lvm_gui.reader.coding import finish_document
from lvm_gui.widgets.basics import ShortLabel, button, column, label, literal, row, tooltip, with_role
from lvm_gui.workspace import Workspace

_ROWS_CHECKED = 1000
_KEYS = "A category’s key: give or take back its code  ·  0: no value  ·  Space: next"
_INFORMED = "With other answers in view, your codes count in no score or agreement. Tick Blind to hide them."


class CodingBar(QFrame):
    """Shown while coding is on."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "footer")
        self._workspace = workspace
        keys, self.warning = ShortLabel("muted"), label(_INFORMED, "warning")
        keys.setText(_KEYS)
        self._coder = button(
            "", lambda: workspace.requested.emit("change_coder"), "link", "Code under another name"
        )
        self._blind = QCheckBox("Blind")
        self._blind.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the reader.
        self._blind.setToolTip(
            tooltip("Hide the model and the other coders. Only blind codes count in scores.")
        )
        self._blind.clicked.connect(lambda blind: workspace.set_coding(workspace.coder, blind))
        self._finish = button(
            "",
            lambda: finish_document(workspace),
            tip="Whatever you have not coded in this document has no value.",
        )
        self._finish.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self._coder, keys, self._blind, self._finish)
        layout.setStretch(1, 1)
        self.setLayout(column(self.warning, layout, margins=(10, 5, 10, 5), spacing=4))
        workspace.changed.connect(self._refresh)
        workspace.view_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        workspace, corpus = self._workspace, self._workspace.corpus
        self.setVisible(workspace.coder is not None and len(corpus) > 0)
        if workspace.coder is None or not len(corpus):
            return
        self._coder.setText(
            literal(self.fontMetrics().elidedText(workspace.coder, Qt.TextElideMode.ElideRight, 130))
        )
        rows = workspace.listing.rows if workspace.listing else corpus.units.rows_of(workspace.document)
        self.warning.setVisible(bool(workspace.answered(rows[:_ROWS_CHECKED]).any()))
        self._blind.setChecked(workspace.blind)
        self._blind.setEnabled(not (workspace.listing and workspace.listing.audit))
        finished = bool(corpus.categories) and edits_coding.is_finished(
            corpus, workspace.document, workspace.coder
        )
        self._finish.setText("Finished" if finished else "Finish document")
        self._finish.setEnabled(not finished)
        self._finish.setVisible(workspace.listing is None)

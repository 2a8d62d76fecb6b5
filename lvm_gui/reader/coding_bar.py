"""The bar below the reader that says who is coding, how, and with which keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame

from lvm_core.analysis.viewing import coded_by
from lvm_core.study.edits import coding as edits_coding
from lvm_gui.reader.coding import finish_document, keys_of
from lvm_gui.widgets.basics import ShortLabel, button, column, label, literal, row, tooltip, with_role
from lvm_gui.workspace import Workspace

_ROWS_CHECKED = 1000
_KEYS = (
    "A category’s key codes the {unit} or the selected words  ·  0: no code  ·  Space: next  ·  /: by name"
)
_NAMES = "Type a category’s name to code the {unit} or the selected words  ·  0: no code  ·  Space: next"
_INFORMED = "With answers in view, your codes count in no score."


class CodingBar(QFrame):
    """Shown while coding is on."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "footer")
        self._workspace = workspace
        self._keys, self.warning = ShortLabel("muted"), ShortLabel("caution")
        self.warning.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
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
            tip="Whatever you have not coded in this document gets no code.",
        )
        self._finish.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(
            label("Coding as", wrap=False), self._coder, self.warning, self._blind, self._finish, spacing=6
        )
        layout.setStretch(2, 1)
        self.setLayout(column(layout, self._keys, margins=(14, 5, 12, 5), spacing=3))
        workspace.changed.connect(self._refresh)
        workspace.view_changed.connect(self._refresh)
        workspace.document_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        workspace, corpus = self._workspace, self._workspace.corpus
        asking = workspace.listing and workspace.listing.asks
        self.setVisible(workspace.coder is not None and len(corpus) > 0 and not asking)
        if workspace.coder is None or self.isHidden():
            return
        self._keys.setText((_KEYS if keys_of(corpus.categories) else _NAMES).format(unit=corpus.unit_name))
        self._coder.setText(
            literal(self.fontMetrics().elidedText(workspace.coder, Qt.TextElideMode.ElideRight, 130))
        )
        rows = workspace.listing.rows if workspace.listing else corpus.units.rows_of(workspace.document)
        self.warning.setText(_INFORMED * bool(workspace.answered(rows[:_ROWS_CHECKED]).any()))
        self._blind.setChecked(workspace.blind)
        self._blind.setEnabled(not (workspace.listing and workspace.listing.audit))
        self._finish.setVisible(workspace.listing is None and len(rows) > 1)
        spread = rows[:: 1 + len(rows) // _ROWS_CHECKED]  # Spares each key a pass over a long document.
        finished = (
            bool(corpus.categories)
            and coded_by(corpus, spread, [corpus.coder_named(workspace.coder)]).all()
            and edits_coding.is_finished(corpus, workspace.document, workspace.coder)
        )
        self._finish.setText("Finished" if finished else "Finish document")
        self._finish.setEnabled(not finished)

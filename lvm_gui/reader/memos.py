"""Write a memo of any length on words, a unit or a document."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from lvm_core.corpus.passages import Memo
from lvm_core.study.edits.memos import set_memo
from lvm_gui.dialogs.messages import confirm
from lvm_gui.reader.coding import own_passages
from lvm_gui.reader.notes import shortened
from lvm_gui.widgets.basics import button, column, label, row
from lvm_gui.workspace import Workspace

_QUOTED = 240


def memo_on_selection(workspace: Workspace) -> Memo | None:
    """The coder's own, or a blank one. On words that they have coded, it belongs to that passage."""
    blank = Memo("", *workspace.words) if workspace.words else None
    if blank is None and workspace.row is not None:
        blank = workspace.corpus.memo_on(workspace.row, "")
    if blank and workspace.words:
        coded = [passage.category for passage in own_passages(workspace) if passage[:3] == workspace.words]
        blank = blank._replace(category=next(iter(coded), None))
    return blank and _own(workspace, blank)


def memo_on_document(workspace: Workspace) -> Memo:
    return _own(workspace, Memo("", workspace.document))


def edit_memo(parent: QWidget, workspace: Workspace, memo: Memo | None) -> None:
    if memo and not workspace.rewriting:
        MemoDialog(parent, workspace, memo).open()


class MemoDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, memo: Memo) -> None:
        super().__init__(parent)
        self._workspace, self._study, self._memo = workspace, workspace.study, memo
        self.setWindowTitle(f"Memo by {memo.coder}" if memo.coder else "Memo")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(560, 380)
        self.editor = QPlainTextEdit(memo.text, tabChangesFocus=True)
        self.editor.setAccessibleName("Memo")
        self.editor.moveCursor(QTextCursor.MoveOperation.End)
        save = button("Save", self._save, "primary", "Ctrl+Enter")
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self._save)
        delete = button("Delete the memo", self._delete, "link")
        buttons = row(delete, None, button("Cancel", self.reject), save)
        self.setLayout(column(label(self._subject(), "muted"), self.editor, buttons, margins=16, spacing=10))
        delete.setVisible(bool(memo.text))

    def reject(self) -> None:
        unsaved = self._workspace.study is self._study and self.editor.document().isModified()
        if not unsaved or confirm(self, "Discard what you have written?", "Discard"):
            super().reject()

    def _subject(self) -> str:
        corpus, memo = self._workspace.corpus, self._memo
        if memo.document is None:
            return f"On the category {corpus.categories[corpus.column_of(memo.category or 0)].name}"
        document = corpus.units.documents[memo.document]
        if not memo.end:
            return f"On the document {document.name}"
        return f"On “{shortened(document.text[memo.start : memo.end], _QUOTED)}”"

    def _delete(self) -> None:
        self.editor.clear()
        self._save()

    def _save(self) -> None:
        self._workspace.apply(set_memo(self._memo._replace(text=self.editor.toPlainText())))
        self.accept()


def _own(workspace: Workspace, blank: Memo) -> Memo:
    blank = blank._replace(coder=workspace.corpus.coder_named(workspace.coder or ""))
    same = (m for m in workspace.corpus.memos if m[1:4] == blank[1:4] and m.coder == blank.coder)
    return next(same, blank)

"""Every memo in one list, each leading to its text."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.passages import Memo
from lvm_core.tables.table import Cell, ResultTable
from lvm_core.wording import counted
from lvm_gui.dialogs.companion import Companion
from lvm_gui.reader.memos import edit_memo
from lvm_gui.widgets.basics import button, column, label, search_box
from lvm_gui.widgets.table import TableView
from lvm_gui.workspace import Workspace

_LONGEST_QUOTE = 300
_NONE_YET = (
    "No memos yet. Write one on a passage or a document in the reader, or on a category in the codebook."
)


def show_memos(parent: QWidget, workspace: Workspace) -> None:
    MemosDialog.shown(parent, workspace)


class MemosDialog(Companion):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Memos")
        self.resize(760, 520)
        self._listed: list[Memo] = []
        self._chosen: Memo | None = None
        self.search = search_box("Search the memos", self.refresh)
        self.table, self.text = TableView(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The whole memo")
        self.count = label(role="muted", wrap=False)
        self._edit_button = button("Edit…", self._edit)
        body = column(self.search, self.table, self.text)
        body.setStretch(1, 3)
        body.setStretch(2, 2)
        self.set_body(body, self._edit_button, self.count)
        self.table.chosen.connect(lambda line, _: self._lead_to(self._listed[line]))
        self.refresh()

    def refresh(self) -> None:
        workspace, corpus = self.workspace, self.workspace.corpus
        memos, wanted = workspace.visible_memos, name_key(self.search.text()).split()
        names = {category.id: category.name for category in corpus.categories}
        lines = [
            (memo, [" ".join(memo.text.split()), _subject(corpus, names, memo), memo.coder]) for memo in memos
        ]
        lines = [line for line in lines if all(word in name_key(" ".join(line[1])) for word in wanted)]
        self._listed = [memo for memo, _ in lines]
        rows = [[Cell(text[:_LONGEST_QUOTE]) for text in texts] for _, texts in lines]
        self.table.show_table(ResultTable("Memos", ["Memo", "On", "By"], rows), is_link=lambda _, at: at == 1)
        share = f"{len(lines):,} of " * bool(wanted)
        hidden = ". Others’ memos on texts are hidden while you code blind." * workspace.blind
        self.count.setText(f"{share}{counted(len(memos), 'memo')}{hidden}")
        self.text.setPlaceholderText(
            "Click a memo to read it, and to go to its text." if memos else _NONE_YET
        )
        subject = self._chosen and self._chosen.subject
        self._show(next((memo for memo in self._listed if memo.subject == subject), None))

    def _show(self, memo: Memo | None) -> None:
        self._chosen = memo
        self._edit_button.setEnabled(memo is not None)
        quote = _quote(self.workspace.corpus, memo) if memo else ""
        if (text := f"{memo.text}\n\n{quote}".strip() if memo else "") != self.text.toPlainText():
            self.text.setPlainText(text)

    def _lead_to(self, memo: Memo) -> None:
        workspace = self.workspace
        self._show(memo)
        if memo.document is None:
            if memo.category is not None:
                workspace.select(workspace.row, workspace.corpus.column_of(memo.category))
        elif memo.end:
            workspace.show_stretch(memo.document, memo.start, memo.end)
        else:
            workspace.show_document(memo.document)

    def _edit(self) -> None:
        if self._chosen:
            edit_memo(self, self.workspace, self._chosen)


def _subject(corpus: Corpus, names: dict[int, str], memo: Memo) -> str:
    document = "" if memo.document is None else corpus.units.documents[memo.document].name
    category = "" if memo.category is None else names.get(memo.category, "")
    kind = "Passage in" if memo.end else "Document" if document else "Category"
    return f"{kind} {' · '.join(filter(None, [document, category]))}"


def _quote(corpus: Corpus, memo: Memo) -> str:
    if memo.document is None or not memo.end:
        return ""
    text = corpus.units.documents[memo.document].text[memo.start : memo.end]
    return f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”"

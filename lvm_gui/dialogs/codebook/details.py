"""One category's fields. What is typed takes effect at each pause."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from lvm_core.corpus.codebook import Category, one_of_sets
from lvm_core.corpus.colours import colour_of
from lvm_core.corpus.passages import Memo
from lvm_core.importing.codebook_entries import split_examples
from lvm_core.study.edits import codebook as edits
from lvm_core.study.edits.edit import Edit
from lvm_core.study.edits.memos import set_memo
from lvm_core.study.standing import Standing, Step, standings
from lvm_gui.dialogs.codebook.tree import swatch
from lvm_gui.widgets.basics import button, column, label, row, say, tooltip
from lvm_gui.workspace import Workspace

TYPING_PAUSE_MS = 250
_ONE_OF = "Of the categories in one set, a text gets at most one. Select several to put them all in it."


class CategoryDetails(QWidget):
    def __init__(self, workspace: Workspace, selected_ids: Callable[[], list[int]]) -> None:
        super().__init__()
        self._workspace, self._selected_ids = workspace, selected_ids
        self.shown: Category | None = None
        self._unsaved: dict[QWidget, Edit] = {}
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        self.name, self.one_of = QLineEdit(), QComboBox(editable=True)
        self.name.setAccessibleName("Name")
        self.definition = _text_box("Definition", "When does a text get this code? The model reads this too.")
        self.examples = _text_box(
            "Examples", "Words or phrases, with ; between them: wages; job*; cost of living"
        )
        self.memo = _text_box("Memo", "Your notes on this category. The model does not read them.")
        self._colour = button(" Colour…", self._recolour)
        self.standing, self._other_memos = label(role="muted"), label(role="muted")
        self.standing.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.standing.setFixedHeight(2 * self.fontMetrics().height())
        self._other_memos.setMaximumHeight(3 * self.fontMetrics().height())
        self.one_of.setAccessibleName("“One of” set")
        self.one_of.setToolTip(tooltip(_ONE_OF))
        self.one_of.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.one_of.setCompleter(None)  # type: ignore[arg-type]
        self._arrange()
        self._connect()

    def show_category(self, category: Category | None) -> None:
        if self.shown and category and self.shown.id != category.id:
            self.save()
            category = next(c for c in self._workspace.corpus.categories if c.id == category.id)
        before, self.shown = self.shown, category
        self.setVisible(category is not None)
        if category is None:
            return
        same = before is not None and before.id == category.id
        if not (same and before and before.name == category.name):
            self.name.setText(category.name)
        self._colour.setIcon(swatch(category))
        # What is being typed stays, with its spaces, unless something else has changed the field.
        if self.definition.toPlainText().strip() != category.definition:
            self._fill(self.definition, category.definition)
        if not same or (before and before.examples != category.examples and not self.examples.hasFocus()):
            self._fill(self.examples, "; ".join(category.examples))
        self._show_set(category, keep_typing=same and before is not None and before.one_of == category.one_of)
        self._show_memos(category)
        self._find_standing(category)

    def save(self) -> None:
        self._pause.stop()
        while self._unsaved:
            self._workspace.apply(self._unsaved.pop(next(iter(self._unsaved))))

    def finish(self) -> None:
        self.save()
        self._rename()
        self._join_set()

    def abandon(self) -> None:
        self._unsaved.clear()
        self.shown = None

    def _arrange(self) -> None:
        one_of = row(label("One of a set", "heading", wrap=False), self.one_of)
        one_of.setStretch(1, 1)
        layout = column(row(self.name, self._colour), self.standing, spacing=4)
        for field, stretch in (self.definition, 5), (self.examples, 2), (self.memo, 2):
            layout.addSpacing(4)
            layout.addWidget(label(field.accessibleName(), "heading"))
            layout.addWidget(field, stretch)
        layout.addWidget(self._other_memos)
        layout.addSpacing(4)
        layout.addLayout(one_of)
        self.setLayout(layout)
        order = self.name, self._colour, self.definition, self.examples, self.memo, self.one_of
        for first, second in pairwise(order):
            self.setTabOrder(first, second)

    def _connect(self) -> None:
        changes: dict[QPlainTextEdit, Callable[[int, str], Edit]] = {
            self.definition: edits.define_category,
            self.examples: lambda category_id, text: edits.set_examples(category_id, split_examples(text)),
            self.memo: lambda category_id, text: set_memo(self._own_memo(category_id, text)),
        }
        for field, change in changes.items():
            field.textChanged.connect(partial(self._note, field, change))
        self.name.editingFinished.connect(self._rename)
        self.one_of.activated.connect(self._join_set)
        if typed := self.one_of.lineEdit():
            typed.setPlaceholderText("In no set. Type a name to make one.")
            typed.editingFinished.connect(self._join_set)

    def _note(self, field: QPlainTextEdit, change: Callable[[int, str], Edit]) -> None:
        if self.shown:
            self._unsaved[field] = change(self.shown.id, field.toPlainText())
            self._pause.start()

    def _fill(self, field: QPlainTextEdit, text: str) -> None:
        if field not in self._unsaved:
            with QSignalBlocker(field):
                field.setPlainText(text)

    def _show_set(self, category: Category, keep_typing: bool) -> None:
        if not (keep_typing and self.one_of.hasFocus()):
            self.one_of.clear()
            self.one_of.addItems(["", *one_of_sets(self._workspace.corpus.categories)])
            self.one_of.setEditText(category.one_of)

    def _own_memo(self, category_id: int, text: str = "") -> Memo:
        coder = self._workspace.corpus.coder_named(self._workspace.coder or "")
        return Memo(text, category=category_id, coder=coder)

    def _show_memos(self, category: Category) -> None:
        memos = [m for m in self._workspace.visible_memos if m.category == category.id and m.document is None]
        subject = self._own_memo(category.id).subject
        own = next((memo.text for memo in memos if memo.subject == subject), "")
        if self.memo.toPlainText().strip() != own:
            self._fill(self.memo, own)
        others = (": ".join(filter(None, (m.coder, m.text))) for m in memos if m.subject != subject)
        say(self._other_memos, "\n".join(others))
        self._other_memos.setToolTip(tooltip(self._other_memos.text()))

    def _find_standing(self, category: Category) -> None:
        def show(standing: Standing) -> None:
            self.standing.setText(f"{standing.summary}. {standing.advice * (standing.step != Step.NONE)}")

        workspace, project = self._workspace, self._workspace.project
        results, place = workspace.results, project.corpus.column_of(category.id)
        if workspace.blind or not len(project.corpus):
            workspace.tasks.cancel(self)
            self.standing.setText("")
        else:
            workspace.tasks.start(lambda _: standings(project, results)[place], show, key=self, owner=self)

    def _rename(self) -> None:
        if (category := self.shown) and (name := self.name.text()) != category.name:
            self.name.setText(category.name)  # It stays if the new one is refused.
            self._workspace.apply(edits.rename_category(category.id, name))

    def _join_set(self) -> None:
        if (category := self.shown) and (name := self.one_of.currentText()) != category.one_of:
            self._workspace.apply(edits.set_one_of({category.id, *self._selected_ids()}, name))

    def _recolour(self) -> None:
        if category := self.shown:
            colour = QColorDialog.getColor(QColor(colour_of(category)), self)
            if colour.isValid():
                self._workspace.apply(edits.recolour_category(category.id, colour.name()))


def _text_box(name: str, hint: str) -> QPlainTextEdit:
    field = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
    field.setAccessibleName(name)
    field.setMinimumHeight(2 * field.fontMetrics().height() + 16)
    return field

"""The reader: a heading, the legend, the text, and the bars below it."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame

from lvm_core.arrays import Ints
from lvm_gui.reader import coding
from lvm_gui.reader.coding_bar import CodingBar
from lvm_gui.reader.disputes import Disputes
from lvm_gui.reader.finder import Finder
from lvm_gui.reader.flow import Flow, has_short_documents
from lvm_gui.reader.heading import Heading
from lvm_gui.reader.legend import Legend
from lvm_gui.reader.memos import edit_memo
from lvm_gui.reader.questions import ANSWER_KEYS, QuestionBar, Questioner
from lvm_gui.reader.review import Review
from lvm_gui.reader.trial import Trial
from lvm_gui.reader.unit_view import UnitView
from lvm_gui.search.list_bar import ListBar
from lvm_gui.widgets.basics import box, column, with_role
from lvm_gui.workspace import Listing, Purpose, Workspace


class Reader(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "page")
        self._workspace = workspace
        self._units = workspace.corpus.units
        self._ids: list[int] = []
        """Of the categories, when the last listing was shown."""
        self._running_list: Flow | None = None
        self._last_listing: Listing | None = None
        self._blind = False
        self.view, self.trial = UnitView(workspace), Trial(workspace)
        self.legend, self.finder = Legend(workspace), Finder(workspace)
        self.heading = Heading(workspace, self.view, self.go_back)
        self.list_bar = ListBar(workspace, self.finder.ask)
        self.coding_bar, self.question_bar = CodingBar(workspace), QuestionBar()
        self.review = Review(workspace, self)
        self._questioners: dict[Purpose, Questioner] = {
            Purpose.DISPUTES: Disputes(workspace, self.view),
            Purpose.REVIEW: self.review,
        }
        top = box(column(self.heading, self.list_bar, self.legend, margins=(16, 8, 12, 5), spacing=4), "bar")
        layout = column(
            top, self.view, self.finder, self.question_bar, self.coding_bar, self.trial, spacing=0
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setMinimumWidth(460)
        self.list_bar.narrowed.connect(self._show_narrowed)
        self.finder.closed.connect(self.view.setFocus)
        self.view.typed.connect(self._follow_key)
        self.view.memo_chosen.connect(partial(edit_memo, self, workspace))
        self.view.columns_shown.connect(self.legend.follow_screen)
        workspace.changed.connect(self._follow_change)
        workspace.view_changed.connect(self._follow_view)
        workspace.selection_changed.connect(self.question_bar.refresh)
        self._follow_view()

    def let_go(self) -> bool:
        """Close the finder, or else drop the selected words. Returns whether there was either."""
        workspace = self._workspace
        if not self.finder.isHidden():
            self.finder.dismiss()
        elif workspace.words:
            workspace.select(workspace.row, workspace.column)
        else:
            return False
        return True

    def go_back(self) -> None:
        """From a listing to the document, and from a document to the last listing."""
        workspace = self._workspace
        if workspace.listing:
            workspace.show_document(workspace.document)
        elif listing := self._last_listing:
            workspace.show_units(
                *listing, at=int(np.argmax(listing.rows == workspace.row)) if len(listing.rows) else 0
            )

    def try_sentence(self) -> None:
        self.trial.show()
        self.trial.editor.setFocus()

    def code_by_name(self, letters: str = "") -> None:
        workspace = self._workspace
        if workspace.coder and workspace.corpus.categories and workspace.row is not None:
            subject = "the words" if workspace.words else f"the {workspace.corpus.unit_name}"
            self.finder.ask(f"Code {subject} as", partial(coding.toggle_code, workspace), letters)

    def _follow_key(self, key: str) -> None:
        workspace, categories = self._workspace, self._workspace.corpus.categories
        columns = {own: column for column, own in coding.keys_of(categories).items()}
        if self.question_bar.questioner:
            if key.lower() in ANSWER_KEYS:
                self.question_bar.answer(ANSWER_KEYS[key.lower()])
        elif key == coding.TICK_KEY:
            workspace.switch_tick()
        elif key == coding.NEXT_KEY:
            coding.mark_read(workspace)
            self._go_on()
        elif not (workspace.coder and categories):
            workspace.noticed.emit("To give codes with these keys, switch on Code by hand.")
        elif key == coding.NO_CODE_KEY:
            coding.give_no_code(workspace)
            self._go_on()
        elif key.lower() in columns:
            coding.toggle_code(workspace, columns[key.lower()])
        elif key == coding.FINDER_KEY or not columns:
            self.code_by_name(key.strip(coding.FINDER_KEY))

    def _go_on(self) -> None:
        """Where each document is one unit, the next unit is the next document."""
        if not self.view.step(1) and len(self.view.rows) == 1 and not self._workspace.listing:
            self._workspace.requested.emit("next_document")

    def _follow_change(self) -> None:
        workspace = self._workspace
        if workspace.corpus.units is not self._units:
            self._units, self._last_listing, self._running_list = workspace.corpus.units, None, None
        elif self._last_listing and self._ids != [category.id for category in workspace.categories]:
            self._last_listing = workspace.listing
        self._ids = [category.id for category in workspace.categories]
        if workspace.blind and not self._blind:
            self._last_listing = None  # Reopening it would give its units' codes away.
        self._blind = workspace.blind
        self.view.lay_out()
        self.question_bar.refresh()
        self._refresh_bars()

    def _follow_view(self) -> None:
        workspace, listing = self._workspace, self._workspace.listing
        workspace.tasks.cancel(self.list_bar)
        filtered = listing is not None and listing.purpose != Purpose.REVIEW
        self.list_bar.setVisible(filtered)
        self.legend.setVisible(filtered or listing is None)
        if listing and filtered:
            self.list_bar.start(listing)
        self._last_listing = listing or self._last_listing
        self.question_bar.ask(self._questioners.get(listing.purpose) if listing else None)
        self.view.show_flow(Flow(workspace.corpus.units, listing.rows) if listing else self._document_flow())
        if listing:
            self.view.setFocus()
        self._refresh_bars()

    def _document_flow(self) -> Flow:
        units, document = self._workspace.corpus.units, self._workspace.document
        if self._running_list is None and has_short_documents(units):
            self._running_list = Flow(units, units.by_document, range(len(units.documents)))
        if self._running_list is not None:
            return self._running_list
        if document >= len(units.documents):
            return Flow(units, units.by_document)
        return Flow(units, units.rows_of(document), [document])

    def _refresh_bars(self) -> None:
        workspace = self._workspace
        # While somebody codes, its room is better given to the text.
        busy = workspace.coder or workspace.blind or workspace.reconciling
        self.trial.setVisible(not busy or bool(workspace.visible_results and self.trial.editor.hasFocus()))
        self.heading.back.setVisible(bool(workspace.listing or self._last_listing))
        self.heading.refresh()

    def _show_narrowed(self, rows: Ints) -> None:
        workspace = self._workspace
        workspace.listed = rows
        kept = workspace.row if workspace.row in rows and not self.list_bar.order.value else None
        workspace.row, workspace.words = next(iter(rows[:1].tolist()), None) if kept is None else kept, None
        self.view.show_flow(Flow(workspace.corpus.units, rows))
        workspace.select(workspace.row, workspace.listing and workspace.listing.column)
        self.heading.refresh()

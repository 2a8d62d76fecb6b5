"""The one search box. It searches the list that is open, and otherwise the whole corpus."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from lvm_core.analysis.search.words import Hits, search_words
from lvm_core.arrays import Ints, Mask
from lvm_core.errors import InputError
from lvm_core.progress import Progress
from lvm_core.wording import counted
from lvm_gui.dialogs.encoder import with_encoder
from lvm_gui.widgets.basics import button, column, label, row, say, search_box, tooltip
from lvm_gui.workspace import Listing, Purpose, Workspace

_PAUSE_MS = 250
_LONGEST_TITLE = 80
_HELP = """health care   both words
"health care"   the phrase
tax*   any ending
tax OR levy   either word
tax NOT income   the first without the second

Enter goes to the hits, and F3 to the next one.
Shift+Enter searches by meaning."""
_MEANING = "Find text that says something similar, in whatever words."


class SearchBox(QWidget):
    changed = Signal()
    """Read `found` again."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._units = workspace, workspace.corpus.units
        self._by_meaning = self._blind = self._is_putting = False
        self._searched: Listing | None = None
        """The list within which the words were found."""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._find_words)
        self.text = search_box("Search", self._follow_text)
        self.text.setToolTip(tooltip(_HELP))
        self.text.returnPressed.connect(self._enter)
        for keys in "Shift+Return", "Shift+Enter":
            shortcut = QShortcut(QKeySequence(keys), self.text, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(self._find_meaning)
        self.summary = label(role="muted")
        self._other_way = button("", self._search_the_other_way, "link", _MEANING)
        self._everywhere = button("Search everywhere", self._search_everywhere, "link")
        links = row(self._other_way, None), row(self._everywhere, None)
        self.setLayout(column(self.text, self.summary, *links, spacing=2))
        workspace.opened.connect(lambda: self._forget())
        workspace.changed.connect(self._follow_units)
        workspace.view_changed.connect(self._follow_view)
        self._describe()

    @property
    def found(self) -> tuple[Ints, str] | None:
        """The hits' rows, and the words by which a document's name counts as a hit too."""
        hits, typed = self._workspace.hits, self.text.text().strip()
        return (hits.rows, typed * (not self._by_meaning and not self._searched)) if hits and typed else None

    def find_like(self, passage: str, rows: Ints) -> None:
        """The passage's own rows are left out."""
        self._put(" ".join(passage.split()))
        self._find_meaning(~np.isin(np.arange(len(self._units)), rows))

    def step(self, by: int) -> None:
        """To the next hit or the previous, in the list or in its document, and round at the end."""
        workspace = self._workspace
        if workspace.hits is None:
            return
        rows = workspace.listed if workspace.listing else workspace.hits.rows
        if not len(rows):
            return
        if len(here := np.flatnonzero(rows == workspace.row)):
            found = int(rows[(here[0] + by) % len(rows)])
        else:
            ahead = by * (self._units.lows[rows] - self._units.lows[workspace.row or 0])
            found = int(rows[np.lexsort((ahead, ahead < 0))[0]])
        if workspace.listing:
            workspace.select(found, workspace.listing.column)
        else:
            workspace.proposed.add(found)
            workspace.show_in_document(found)

    def _put(self, text: str) -> None:
        """Without searching. Blocking the box's signals would freeze its clear button too."""
        self._is_putting = True
        self.text.setText(text)
        self.text.setCursorPosition(0)
        self._is_putting = False

    def _follow_text(self) -> None:
        if self._is_putting:
            return
        self._workspace.tasks.cancel(self)
        if not self.text.text().strip():
            listing = self._workspace.listing
            self._forget()
            if listing and listing.purpose == Purpose.SEARCH:
                self._keeping_focus(None)
        elif self._by_meaning:
            self._describe("Press Enter to search by meaning.")
        else:
            self._pause.start()

    def _enter(self) -> None:
        if self._by_meaning:
            self._find_meaning()
        else:
            self._find_words(go_there=True)

    def _search_the_other_way(self) -> None:
        if self._by_meaning:
            self._find_words()
        else:
            self._find_meaning()

    def _search_everywhere(self) -> None:
        self._searched = None
        self._workspace.show_document(self._workspace.document)
        self._find_words()

    def _find_words(self, go_there: bool = False) -> None:
        self._pause.stop()
        workspace, units, query = self._workspace, self._units, self.text.text().strip()
        listing = workspace.listing
        if not query:
            return
        if listing and listing.purpose in (Purpose.REVIEW, Purpose.SEARCH):
            listing = None

        def find(progress: Progress) -> Hits:
            hits = search_words(units, query, progress)
            return hits.among(listing.rows) if listing else hits

        def take(hits: Hits) -> None:
            self._by_meaning, self._searched = False, listing
            self._show(hits, None if listing else f"Search: {query}")
            if go_there:
                workspace.requested.emit("read")

        workspace.tasks.start(find, take, key=self, owner=self, failed=self._explain)

    def _find_meaning(self, among: Mask | None = None) -> None:
        self._pause.stop()
        workspace, corpus, idea = self._workspace, self._workspace.corpus, self.text.text().strip()
        chosen = workspace.project.settings.encoder

        def choose(_: Progress) -> str:
            from lvm_core.analysis.search.meaning import encoder_for

            return encoder_for(corpus, chosen)

        def find(encoder: str, progress: Progress) -> Hits:
            from lvm_core.analysis.search.meaning import search_meaning

            return Hits(search_meaning(corpus.units, idea, encoder, among=among, progress=progress).rows)

        def take(hits: Hits) -> None:
            self._by_meaning, self._searched = True, None
            self._show(hits, f"Like “{idea[:_LONGEST_TITLE]}{'…' * (len(idea) > _LONGEST_TITLE)}”")
            workspace.requested.emit("read")

        def start(encoder: str) -> None:
            if corpus.units is self._units and idea == self.text.text().strip():  # A download takes a while.
                title = "Searching by meaning"
                workspace.tasks.start(lambda p: find(encoder, p), take, title=title, key=self, owner=self)

        def ask(encoder: str) -> None:
            with_encoder(self, workspace.tasks, encoder, lambda: start(encoder))

        if idea:
            workspace.tasks.start(choose, ask, key=self, owner=self)
        self._describe(self.summary.text())

    def _show(self, hits: Hits, title: str | None) -> None:
        """As a list of their own, if they have a title."""
        self._workspace.set_hits(hits)
        self.changed.emit()
        if title:
            self._keeping_focus(Listing(title, hits.rows, None, Purpose.SEARCH))
        documents = len(np.unique(self._units.document_of[hits.rows]))
        found = counted(len(hits.rows), self._workspace.corpus.unit_name)
        if self._by_meaning:
            self._describe(f"The nearest {found}")
        elif self._searched:
            self._describe(f"{found} in this list")
        else:
            self._describe(
                f"{found} in {counted(documents, 'document')}" if documents else "No text has this."
            )

    def _keeping_focus(self, listing: Listing | None) -> None:
        workspace, typing = self._workspace, self.text.hasFocus()
        if listing is None or (workspace.listing and workspace.listing.audit):  # That way it stays blind.
            workspace.show_document(workspace.document)
        if listing:
            workspace.show_units(*listing)
        if typing:
            self.text.setFocus()

    def _explain(self, error: Exception) -> None:
        """A query that is still being typed needs no message box."""
        if isinstance(error, InputError):
            self._describe(str(error))
        else:
            self._workspace.tasks.failed.emit(error)

    def _describe(self, summary: str = "") -> None:
        say(self.summary, summary)
        self._other_way.setText("Search for the words" if self._by_meaning else "Search by meaning")
        self._other_way.setVisible(bool(self.text.text().strip()))
        self._everywhere.setVisible(self._searched is not None)

    def _forget(self, but: Hits | None = None) -> None:
        self._pause.stop()
        self._workspace.tasks.cancel(self)
        self._by_meaning, self._searched = False, None
        self._put("")
        self._workspace.set_hits(but)
        self.changed.emit()
        self._describe()

    def _follow_units(self) -> None:
        workspace = self._workspace
        # Hits within a list such as "False alarms", or from the map, would give their units' codes away.
        must_hide = workspace.blind and not self._blind and (self._searched or not self.found)
        if self._units is not workspace.corpus.units or must_hide:
            self._forget()
        self._units, self._blind = workspace.corpus.units, workspace.blind

    def _follow_view(self) -> None:
        listing, hits = self._workspace.listing, self._workspace.hits
        if listing is None or (self._searched and self._searched.rows is listing.rows):
            return
        if not (hits and listing.rows is hits.rows):
            self._forget()
        elif listing.purpose != Purpose.SEARCH:
            self._forget(but=hits)

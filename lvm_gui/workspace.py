"""The one state object: the open study, the model's results, and what the user is looking at."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from lvm_core.arrays import MISSING, Ints, Mask
from lvm_core.attributes.selector import Selector
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.corpus import Corpus, Units
from lvm_core.study.edits.edit import Edit
from lvm_core.study.results import Results
from lvm_core.study.run import Run
from lvm_core.study.study import Study
from lvm_gui.tasks import Tasks

SETTLE_MS = 150
"""Summaries of the whole corpus wait this long after a change, so that typing and dragging come first."""


class Listing(NamedTuple):
    """Sentences from anywhere in the corpus, which the reader shows in place of a document."""

    title: str
    rows: Ints
    column: int | None = None
    """The category that they are about."""
    audit: bool = False
    """An audit's sample, which is only ever shown blind."""


class Workspace(QObject):
    """A *column* is a position in `categories`, and a *row* a position among the corpus's sentences."""

    opened = Signal()
    """Another study."""
    changed = Signal()
    """The project, the results, the coder or blind mode."""
    view_changed = Signal()
    """The document or the listing."""
    selection_changed = Signal()
    legend_changed = Signal()
    phrase_chosen = Signal()
    requested = Signal(str)
    """Emit an action's name, such as "train", to do what its menu entry does."""
    noticed = Signal(str)
    """Emit a line for the status bar."""

    def __init__(self) -> None:
        super().__init__()
        self.tasks = Tasks(self)
        self.coder: str | None = None
        """Who is at the keyboard, while coding is on."""
        self.blind_mode = False
        self.show_attributes = False
        self.phrase: tuple[str, str] | None = None
        """The adjective and the noun that were last clicked."""
        self.phrase_selector: Selector | None = None
        """What labels the reader's phrases, or None for the default. Emit `legend_changed` with it."""
        self.trial = ""
        """What stands in Try a sentence."""
        self._begin(Study.new(), None, keep=False)

    def _begin(self, study: Study, run: Run | None, keep: bool) -> None:
        self.study, self.project = study, study.project
        self._keep = keep
        self.run = run
        self._reading = run, self.corpus.units
        """The run as it covers some sentences: the corpus's, unless documents have just come or gone."""
        self.results = Results(self.project, run) if run else None
        self.earlier: Results | None = None
        """The results before the last training."""
        self.document = 0
        self.listing: Listing | None = None
        self.row: int | None = None
        """The selected sentence. None while Why explains the trial."""
        self.column: int | None = None
        self.hidden: set[int] = set()
        """Ids of the categories that the legend has switched off."""
        self.suggested: set[int] = set()
        """Rows that the model has proposed for coding."""
        self.examined: set[int] = set()
        """Rows that were selected with the model's answer or another coder's in view."""
        self._memos_before_blind: Mapping[int, str] | None = None

    @property
    def corpus(self) -> Corpus:
        return self.project.corpus

    @property
    def categories(self) -> Codebook:
        return self.results.categories if self.results and not self.blind else self.corpus.categories

    @property
    def blind(self) -> bool:
        return self.blind_mode or bool(self.listing and self.listing.audit)

    @property
    def visible_results(self) -> Results | None:
        return None if self.blind else self.results

    @property
    def labels_phrases(self) -> bool:
        return self.show_attributes and self.corpus.language == "en"

    def answered(self, rows: Ints) -> Mask:
        """The rows for which the model, or anybody but the present coder, has an answer in view."""
        corpus, found = self.corpus, np.full(len(rows), self.visible_results is not None)
        if self.coder and not (self.blind or self.results):
            for name, coding in corpus.codings.items():
                if name != corpus.coder_named(self.coder):
                    found |= (coding.latest_of(rows) != MISSING).any(axis=1)
        return found

    def memo(self, row: int) -> tuple[str, str]:
        """Its hidden part and the rest. Earlier memos may give a code away, so blind mode hides them."""
        memo, hidden = self.corpus.unit_memos.get(row, ""), (self._memos_before_blind or {}).get(row, "")
        return (hidden, memo.removeprefix(hidden).strip()) if memo.startswith(hidden) else (memo, "")

    def open(self, study: Study, run: Run | None = None, keep: bool = True) -> None:
        """The run must cover the sentences. Without `keep`, a study that is only looked at leaves no file."""
        self.tasks.cancel_all()
        self.tasks.hold()
        self.study.close(discard=not self._keep)
        self.coder, self.blind_mode = None, False
        self._begin(study, run, keep)
        for signal in self.changed, self.view_changed, self.selection_changed, self.opened:
            signal.emit()

    def close(self) -> None:
        self.tasks.stop()
        self.study.close(discard=not self._keep)

    def apply(self, edit: Edit) -> None:
        """Raises InputError if the edit is refused or cannot be saved; the window shows that."""
        self.study.apply(edit)
        self._follow_study()

    def preview(self, edit: Edit) -> None:
        """Show the results that an edit would give, without saving it. Follow it with `apply`."""
        if self.results:
            self.results = Results(edit.change(self.project), self.results.run)
            self.changed.emit()

    def apply_large(self, edit: Edit) -> None:
        """For an edit that rewrites a whole corpus, such as an import."""
        study = self.study
        self._keep = True
        self.tasks.start(lambda _: study.apply(edit), lambda _: self._follow_study())

    def undo(self) -> None:
        self.study.undo()
        self._follow_study()

    def redo(self) -> None:
        self.study.redo()
        self._follow_study()

    def set_run(self, run: Run | None, covers: Units) -> None:
        self.earlier = self.results
        self.run, self._reading = run, (run, covers)
        self._keep = self._keep or len(self.corpus) > 0
        self._refresh()
        self._note_examined()

    def set_coding(self, coder: str | None, blind: bool) -> None:
        was_blind, listing = self.blind, self.listing
        self.coder, self.blind_mode = coder, blind and coder is not None
        self._refresh()
        # A list such as "False alarms" gives its sentences' codes away.
        if self.blind and not was_blind and listing and not self.suggested.issuperset(listing.rows.tolist()):
            self.show_document(self.document)

    def show_sentences(self, title: str, rows: Ints, column: int | None = None, audit: bool = False) -> None:
        """Lead from a number to the sentences behind it."""
        rows = np.asarray(rows, np.int64)
        self._show(Listing(title, rows, column, audit))
        self.select(int(rows[0]) if len(rows) else None, column)

    def show_document(self, document: int, row: int | None = None) -> None:
        self.document = document
        rows = self.corpus.units.rows_of(document)[:1].tolist() if len(self.corpus) else []
        self.row = rows[0] if row is None and rows else row
        self._show(None)
        self.select(self.row, None if row is None else self.column)

    def show_in_document(self, row: int) -> None:
        self.show_document(int(self.corpus.units.document_of[row]), row)

    def select(self, row: int | None, column: int | None = None) -> None:
        self.row, self.column = row, column
        self._note_examined()
        self.selection_changed.emit()

    def try_sentence(self, text: str) -> None:
        self.trial = text
        self.select(None, self.column if self.row is None else None)

    def choose_phrase(self, adjective: str, noun: str) -> None:
        self.phrase = adjective, noun
        self.phrase_chosen.emit()

    def _note_examined(self) -> None:
        if self.row is not None and self.answered(np.array([self.row]))[0]:
            self.examined.add(self.row)

    def _show(self, listing: Listing | None) -> None:
        was_blind = self.blind
        if self.listing and self.listing.audit and listing is None and self.coder:
            self.blind_mode = True  # Reading a sampled sentence in its document must not reveal the model.
        self.listing = listing
        if self.blind != was_blind:
            self._refresh()
        self.view_changed.emit()

    def _follow_study(self) -> None:
        before, self.project = self.project, self.study.project
        if self.project is before and (self.results is None or self.results.project is before):
            return
        self._keep = True
        if [c.id for c in before.corpus.categories] != [c.id for c in self.corpus.categories]:
            self.column = None
            self.listing = self.listing and self.listing._replace(column=None)
        moved = self.corpus.units is not before.corpus.units
        if moved:
            # Show the first of the documents that were added, or the last that is left.
            self.document = min(len(before.corpus.units.documents), len(self.corpus.units.documents) - 1)
            self.listing = self.row = self.earlier = None
            self.suggested = {row for row in self.suggested if row < len(self.corpus)}
        self._refresh()
        if moved:
            self.show_document(max(self.document, 0))

    def _refresh(self) -> None:
        run, sentences = self.run, self.corpus.units
        reading, covered = self._reading
        self.results = Results(self.project, reading) if reading and covered is sentences else None
        if run and not self.results and not self.tasks.is_running("cover"):
            self.tasks.start(
                lambda progress: run.over(sentences, progress),
                lambda extended: self._cover(run, extended, sentences),
                title="Coding the documents",
                key="cover",
            )
        if self.column is not None and self.column >= len(self.categories):
            self.column = None
        if self.listing and (self.listing.column or 0) >= len(self.categories):
            self.listing = self.listing._replace(column=None)
        if not self.blind:
            self._memos_before_blind = None
        elif self._memos_before_blind is None:
            self._memos_before_blind = self.corpus.unit_memos
        self.changed.emit()

    def _cover(self, run: Run, extended: Run, sentences: Units) -> None:
        if self.run is run:
            self._reading = extended, sentences
        self._refresh()

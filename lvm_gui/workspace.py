"""The one state object: the open study, the model's results, and what the user is looking at."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from lvm_core.analysis.search.words import Hits
from lvm_core.analysis.viewing import Sights, coded_by, coders_in_view, memo_in_view
from lvm_core.arrays import Ints, Mask
from lvm_core.attributes.selector import Selector
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.corpus import Corpus, Units
from lvm_core.corpus.passages import Memo
from lvm_core.errors import InputError
from lvm_core.study.edits.edit import Edit
from lvm_core.study.results import Results
from lvm_core.study.run import Run
from lvm_core.study.study import Study
from lvm_gui.tasks import Task, Tasks

SETTLE_MS = 150
"""Summaries of the whole corpus wait this long after a change, so that typing and dragging come first."""
_SAVE_SIGHTS_MS = 1000
_NO_ROWS: Ints = np.zeros(0, np.int64)


class Purpose(Enum):
    """What a listing is for."""

    READ = auto()
    SAMPLE = auto()
    """A random sample, such as an audit's, which is only ever shown blind."""
    PICKS = auto()
    """Units that the model has proposed for coding."""
    REVIEW = auto()
    """Picks for one category, which are answered yes or no."""
    SEARCH = auto()
    """What the search box has found. Like picks, these are no fair sample."""
    RECURRING = auto()
    """A phrase or a theme among the uncoded units, and no fair sample either."""
    DISPUTES = auto()
    """To be settled, with the coders' answers in view and the model's hidden."""


class Listing(NamedTuple):
    """Units from anywhere in the corpus, which the reader shows in place of a document."""

    title: str
    rows: Ints
    column: int | None = None
    """The category that they are about."""
    purpose: Purpose = Purpose.READ

    @property
    def audit(self) -> bool:
        return self.purpose == Purpose.SAMPLE

    @property
    def asks(self) -> bool:
        """Whether the keys answer a question here, and give no codes."""
        return self.purpose in (Purpose.REVIEW, Purpose.DISPUTES)

    @property
    def can_be_ticked(self) -> bool:
        """And so be coded many at a time."""
        return not (self.asks or self.audit)

    @property
    def is_found(self) -> bool:
        """Whether its units were chosen by what they say."""
        return self.purpose in (Purpose.SEARCH, Purpose.RECURRING)


class Stretch(NamedTuple):
    """Some text of a document. Offsets count code points, and the end is exclusive."""

    document: int
    start: int
    end: int


class Workspace(QObject):
    """A *column* is a position in `categories`, and a *row* a position among the corpus's units."""

    opened = Signal()
    """Another study."""
    changed = Signal()
    """The project, the results, the coder, or whose answers are hidden."""
    view_changed = Signal()
    """The document or the listing."""
    selection_changed = Signal()
    document_changed = Signal()
    """The selection has gone on to another of many short documents."""
    legend_changed = Signal()
    hits_changed = Signal()
    ticks_changed = Signal()
    phrase_chosen = Signal()
    review_wanted = Signal(int)
    requested = Signal(str)
    """Emit an action's name, such as "train", to do what its menu entry does."""
    noticed = Signal(str)
    """Emit a line for the status bar."""

    def __init__(self) -> None:
        super().__init__()
        self.tasks = Tasks(self)
        self.show_attributes = False
        self.phrase: tuple[str, str] | None = None
        """The adjective and the noun that were last clicked."""
        self.phrase_selector: Selector | None = None
        """In place of the one that the project's choices give. Emit `legend_changed` with it."""
        self.trial = ""
        """What stands in Try a sentence."""
        self._sights_due = QTimer(self, singleShot=True, interval=_SAVE_SIGHTS_MS)
        self._sights_due.timeout.connect(self._try_saving_sights)
        self._check_due = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._check_due.timeout.connect(self._check_results)
        self.changed.connect(self._check_due.start)
        self._begin(Study.new(), None, keep=False)

    def _begin(self, study: Study, run: Run | None, keep: bool) -> None:
        self.study, self.project = study, study.project
        self._keep = keep
        self._sights = Sights(study)
        self._rewrites: list[Task] = []
        self._large_edits: set[str] = set()
        """Their labels. Taking one back is as much work as making it."""
        self._previewing = False
        self.run = run
        self._reading = run, self.corpus.units
        """The run as it covers some units: the corpus's, unless those have just changed."""
        self.results = Results(self.project, run) if run else None
        self.earlier: Results | None = None
        """The results before the last training."""
        self.suggesting = True
        """Until blind codes have checked the model, its codes are called suggestions."""
        self.reconciling = False
        """Disputes hide the model's answers but not the coders', so that a consensus can be scored."""
        self.document = 0
        self.listing: Listing | None = None
        self.listed = _NO_ROWS
        """The listing's rows as they are narrowed and sorted."""
        self.ticked: set[int] = set()
        self.hits: Hits | None = None
        """They are lit in the listing and in their documents."""
        self.row: int | None = None
        """The selected unit. None while Why explains the trial, or the selected words are left out."""
        self.words: Stretch | None = None
        """The selected words, where a code or a memo is not meant for the whole unit."""
        self.column: int | None = None
        self.rows_in_view = _NO_ROWS
        self.hidden: set[int] = set()
        """Ids of the categories that the legend has switched off."""
        self.proposed: set[int] = set()
        """Rows that the model has proposed for coding."""

    @property
    def corpus(self) -> Corpus:
        return self.project.corpus

    @property
    def categories(self) -> Codebook:
        return self.results.categories if self.results and not self.blind else self.corpus.categories

    @property
    def coder(self) -> str | None:
        """Who is at the keyboard, while coding is on."""
        return self.project.blinding.coder

    @property
    def blind_mode(self) -> bool:
        return self.project.blinding.blind

    @property
    def blind(self) -> bool:
        return self.blind_mode or bool(self.listing and self.listing.audit)

    @property
    def visible_results(self) -> Results | None:
        return None if self.blind or self.reconciling else self.results

    @property
    def visible_coders(self) -> list[str]:
        return coders_in_view(self.corpus, self.coder, self.blind, self.reconciling)

    @property
    def visible_memos(self) -> tuple[Memo, ...]:
        return tuple(memo for memo in self.corpus.memos if memo_in_view(memo, self.coder, self.blind))

    @property
    def labels_phrases(self) -> bool:
        return self.show_attributes and self.corpus.language == "en"

    @property
    def rewriting(self) -> bool:
        """While a large edit is under way, rows and documents may be about to mean others."""
        return bool(self._rewrites)

    def read_by_model(self, rows: Ints) -> Mask:
        """The rows for which the model's answer is in view."""
        results = self.visible_results
        if results and results.run.previewed is not None:
            return results.run.previewed[rows]
        return np.full(len(rows), results is not None)

    def answered(self, rows: Ints) -> Mask:
        """The rows for which the model, or anybody but the present coder, has an answer in view."""
        others = self.visible_coders[: -1 if self.coder else None]
        return self.read_by_model(rows) | coded_by(self.corpus, rows, others)

    def note_on_screen(self, rows: Ints) -> None:
        self.rows_in_view = rows
        self._sights.add(self.corpus, rows, self.visible_coders, self.read_by_model(rows))
        if not self._sights_due.isActive():
            self._sights_due.start()

    def open(self, study: Study, run: Run | None = None, keep: bool = True) -> None:
        """The run must cover the units. Without `keep`, a study that is only looked at leaves no file."""
        self._leave_study()
        self.tasks.cancel_all()
        self.tasks.hold()
        self.study.close(discard=not self._keep)
        self._begin(study, run, keep)
        for signal in self.changed, self.view_changed, self.selection_changed, self.opened:
            signal.emit()
        self._check_results()

    def close(self) -> None:
        self._leave_study()
        self.tasks.stop()
        self.study.close(discard=not self._keep)

    def apply(self, edit: Edit) -> None:
        """Raises InputError if the edit is refused or cannot be saved; the window shows that."""
        self.study.apply(edit)
        self._follow_study()

    def preview(self, edit: Edit) -> None:
        """Show the results that an edit would give, without saving it. Follow it with `apply`."""
        if self.results:
            self.results, self._previewing = Results(edit.change(self.project), self.results.run), True
            self.changed.emit()

    def apply_large(self, edit: Edit, then: Callable[[], object] = lambda: None) -> None:
        """For an edit that rewrites a whole corpus, such as an import."""
        self._large_edits.add(edit.label)
        self.rewrite(lambda study: study.apply(edit), then)

    def rewrite(self, work: Callable[[Study], object], then: Callable[[], object] = lambda: None) -> None:
        """Change the study in the background. It cannot be cancelled, and closing waits for it."""
        self._save_sights()
        study, self._keep = self.study, True

        def land(_: object) -> None:
            self._rewrites.remove(task)
            self._follow_study()
            then()

        def fail(error: Exception) -> None:
            self._rewrites.remove(task)
            self._follow_study()
            self.tasks.failed.emit(error)

        task = self.tasks.start(lambda _: work(study), land, failed=fail)
        self._rewrites.append(task)

    def undo(self) -> None:
        self._step(Study.undo, self.study.undo_label)

    def redo(self) -> None:
        self._step(Study.redo, self.study.redo_label)

    def set_run(self, run: Run | None, covers: Units) -> None:
        if run is None or self.results is None or self.results.run.previewed is None:
            self.earlier = self.results if run else None
        self.run, self._reading = run, (run, covers)
        self._keep = self._keep or len(self.corpus) > 0
        self._refresh()
        self._check_results()

    def set_coding(self, coder: str | None, blind: bool) -> None:
        was_blind, listing = self.blind, self.listing
        self._set_coder(coder, blind)
        self.reconciling &= not self.blind
        self._refresh()
        # A list such as "False alarms" gives its units' codes away.
        if self.blind and not was_blind and listing and listing.purpose != Purpose.PICKS:
            self.show_document(self.document)

    def show_units(
        self, title: str, rows: Ints, column: int | None = None, purpose: Purpose = Purpose.READ, at: int = 0
    ) -> None:
        """Lead from a number to the units behind it. `at` is the position of the one to select."""
        rows = np.asarray(rows, np.int64)
        if purpose in (Purpose.PICKS, Purpose.REVIEW):
            self.proposed.update(rows.tolist())
        self.row, self.words = int(rows[at]) if len(rows) else None, None
        self._show(Listing(title, rows, column, purpose), reconciling=purpose == Purpose.DISPUTES)
        self.select(self.row, column)

    def show_document(self, document: int, row: int | None = None) -> None:
        """Without a row it is a fresh start, which also ends reconciling."""
        units = self.corpus.units
        rows = units.rows_of(document)[:1].tolist() if document < len(units.documents) else []
        self.document, self.row, self.words = document, rows[0] if row is None and rows else row, None
        self._show(None, reconciling=self.reconciling and row is not None)
        self.select(self.row, None if row is None else self.column)

    def show_in_document(self, row: int) -> None:
        if self.listing and self.listing.is_found:
            self.proposed.add(row)
        self.show_document(int(self.corpus.units.document_of[row]), row)

    def show_stretch(self, document: int, start: int, end: int) -> None:
        """Open a document, with these words selected if there are any."""
        rows = self.corpus.units.rows_touched(document, start, end).tolist() if end else []
        self.show_document(document, next(iter(rows), None))
        if end:
            self.select(next(iter(rows), None), words=Stretch(document, start, end))

    def select(self, row: int | None, column: int | None = None, words: Stretch | None = None) -> None:
        self.row, self.column, self.words = row, column, words
        document = words.document if words else None if row is None else self.corpus.units.document_of[row]
        if self.listing is None and document is not None and document != self.document:
            self.document = int(document)
            self.document_changed.emit()
        self.selection_changed.emit()

    def set_hits(self, hits: Hits | None) -> None:
        if hits is not self.hits:
            self.hits = hits
            self.hits_changed.emit()

    def tick(self, rows: list[int], on: bool) -> None:
        self.ticked = self.ticked.union(rows) if on else self.ticked.difference(rows)
        self.ticks_changed.emit()

    def switch_tick(self) -> None:
        if self.listing and self.listing.can_be_ticked and self.row is not None:
            self.tick([self.row], self.row not in self.ticked)

    def review(self, column: int) -> None:
        """Begin with the category's likeliest uncoded units, each to be answered yes or no."""
        self.review_wanted.emit(column)

    def try_sentence(self, text: str) -> None:
        self.trial = text
        self.select(None, self.column if self.row is None else None)

    def choose_phrase(self, adjective: str, noun: str) -> None:
        self.phrase = adjective, noun
        self.phrase_chosen.emit()

    def _step(self, take: Callable[[Study], object], label: str | None) -> None:
        if self.rewriting:
            self.noticed.emit("The last change is still under way. Try again in a moment.")
        elif label in self._large_edits:
            self.rewrite(take, lambda: self.noticed.emit(""))  # The edit's own notice is no longer true.
        else:
            self._save_sights()
            take(self.study)
            self._follow_study()

    def _set_coder(self, coder: str | None, blind: bool) -> None:
        self._save_sights()
        self.study.set_coder(coder, blind)
        self._follow_study()
        self._save_sights()

    def _save_sights(self) -> None:
        if not self.rewriting:
            in_step = self.project is self.study.project
            self._sights.save()
            if in_step:  # Nothing on screen depends on what has been seen.
                self.project = self.study.project

    def _try_saving_sights(self) -> None:
        with suppress(InputError):  # They are kept, and the next edit says what is wrong with the file.
            self._save_sights()

    def _leave_study(self) -> None:
        self._sights_due.stop()
        self._check_due.stop()
        self._try_saving_sights()
        for task in self._rewrites:
            task.thread.join()

    def _show(self, listing: Listing | None, reconciling: bool) -> None:
        hidden = self.blind, self.reconciling
        if self.listing and self.listing.audit and listing is None and self.coder:
            self._set_coder(self.coder, True)  # Reading a sampled unit in its document must reveal nothing.
        self.listing, self.reconciling = listing, reconciling
        self.listed = listing.rows if listing else _NO_ROWS
        if (self.blind, self.reconciling) != hidden:
            self._save_sights()
            self._refresh()
        self.view_changed.emit()

    def _follow_study(self) -> None:
        before, old_categories = self.corpus, self.categories
        if self.study.project is self.project and not self._previewing:
            return
        self.project = self.study.project
        self._keep = self._keep or self.corpus is not before or self.study.undo_label is not None
        if [c.id for c in before.categories] != [c.id for c in self.corpus.categories]:
            self._follow_columns(old_categories)
        if self.corpus.units is before.units:
            self._refresh()
            return
        document, row = self._place_after(before.units)
        self.listing = self.hits = self.row = self.words = self.earlier = None
        self.document, self.rows_in_view, self.proposed = document, _NO_ROWS, set()
        self._refresh()
        self.show_document(document, row)

    def _follow_columns(self, old: Codebook) -> None:
        """Categories were added, deleted or put in another order."""
        columns = {category.id: column for column, category in enumerate(self.corpus.categories)}

        def moved(column: int | None) -> int | None:
            return None if column is None else columns.get(old[column].id)

        self.column = moved(self.column)
        self.listing = self.listing and self.listing._replace(column=moved(self.listing.column))

    def _place_after(self, old: Units) -> tuple[int, int | None]:
        """The first document that was added, or else the same text as before, or the nearest that is left."""
        units = self.corpus.units
        known = {document.first_name: number for number, document in enumerate(old.documents)}
        sources = [known.get(document.first_name) for document in units.documents]
        if None in sources:
            return sources.index(None), None
        document, offset = self.document, 0
        if self.words:
            document, offset, _ = self.words
        elif self.row is not None:
            document, offset = int(old.document_of[self.row]), int(old.starts[self.row])
        if document not in sources:
            earlier = sum(source is not None and source < document for source in sources)
            return max(min(earlier, len(sources) - 1), 0), None
        rows = units.rows_of(document := sources.index(document))
        nearest = min(int(units.ends[rows].searchsorted(offset, "right")), len(rows) - 1)
        return document, int(rows[nearest]) if len(rows) else None

    def _refresh(self) -> None:
        run, units = self.run, self.corpus.units
        reading, covered = self._reading
        self.results = Results(self.project, reading) if reading and covered is units else None
        self._previewing = False
        if run and not self.results and not self.tasks.is_running("cover"):
            self.tasks.start(
                lambda progress: run.over(units, progress),
                lambda extended: self._cover(run, extended, units),
                title="Coding the documents",
                key="cover",
            )
        if self.column is not None and self.column >= len(self.categories):
            self.column = None
        if self.listing and (self.listing.column or 0) >= len(self.categories):
            self.listing = self.listing._replace(column=None)
        self.changed.emit()

    def _check_results(self) -> None:
        def take(suggesting: bool) -> None:
            if suggesting != self.suggesting:
                self.suggesting = suggesting
                self.legend_changed.emit()

        self._check_due.stop()
        if results := self.visible_results:
            self.tasks.start(lambda _: results.are_suggestions, take, key="check")

    def _cover(self, run: Run, extended: Run, units: Units) -> None:
        if self.run is run:
            self._reading = extended, units
        self._refresh()

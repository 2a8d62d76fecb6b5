"""Add categories, codes, passages and memos to a corpus, with the rows that they are about."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.additions import Additions, Block, Marked
from lvm_core.corpus.building.rows import RowBuilder, namesake
from lvm_core.corpus.codebook import Codebook, with_categories
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.passages import Memo, gathered
from lvm_core.corpus.units import Unit
from lvm_core.progress import SILENT, Progress


class Anchor(NamedTuple):
    """A stretch of a row's text, or of a document's. Offsets count code points, and the end is exclusive."""

    within: int | str
    """The row, or the document's name."""
    start: int = 0
    end: int | None = None
    """None for the end of the text."""


class CorpusBuilder(RowBuilder):
    """Gathers any number of additions in time that grows with their total size.

    Categories and coders match by name. Two codes by one coder for one row are an error.
    """

    def __init__(self, base: Corpus) -> None:
        super().__init__(base)
        self.categories = list(base.categories)
        self.picked: set[int] = set()
        self._unit = base.unit
        self._additions = {coder: Additions(coder) for coder in base.codings}
        self._marks: list[tuple[str, Anchor, int, bool, str]] = []
        self._memos: list[tuple[str, Anchor | None, int | None, str]] = []
        self._corpora: list[tuple[Corpus, Ints, set[str], str]] = []

    @property
    def coders(self) -> list[str]:
        return list(self._additions)

    def add_categories(self, categories: Codebook) -> Ints:
        """The column of each. A known category keeps what it has, and gains what it lacks."""
        next_id = max((category.id + 1 for category in self.categories), default=0)
        extended, columns = with_categories(tuple(self.categories), categories, next_id)
        self.categories[:] = extended
        return np.array(columns, np.int64)

    def add_codes(self, coder: str, rows: Ints, columns: Ints, coding: Coding, source: str) -> None:
        self._of(coder).blocks.append(Block(rows, columns, coding, source))

    def add_passage(
        self, coder: str, anchor: Anchor, column: int, source: str, memo: str = "", informed: bool = False
    ) -> None:
        """It takes the place of a yes on its whole row. It does not say that anything was read: codes do."""
        coder = self._of(coder).coder
        self._marks.append((coder, anchor, column, informed, source))
        if memo:
            self._memos.append((memo, anchor, column, coder))

    def add_memo(
        self, on: int | Anchor | None, text: str, column: int | None = None, coder: str = ""
    ) -> None:
        """On a row, a stretch, a whole document (an anchor with its name alone), or only a category."""
        if text and on != -1:
            self._memos.append((text, Anchor(on) if isinstance(on, int) else on, column, coder))

    def add(self, corpus: Corpus, source: str) -> None:
        """Passages keep their offsets, except in a document that has another text here."""
        if not len(self):
            self._unit = corpus.unit
        parts = corpus.units.parts
        rows, columns = self.add_documents(parts, source), self.add_categories(corpus.categories)
        for name, values in corpus.part_variables.items():
            self.set_variable(name, rows, values)
        exact = [
            (own := self._running.get(d.name)) is not None and own.text == d.text for d in parts.documents
        ]
        names = {document.name for document, same in zip(parts.documents, exact, strict=True) if same}
        self._corpora.append((corpus, columns, names, source))
        by_row = np.flatnonzero(~np.array(exact, bool)[parts.document_of])
        for coder in corpus.codings:
            self._of(coder)
        if len(by_row):
            self._add_by_row(replace(corpus, units=parts), by_row, rows[by_row], columns, source)

    def build(self, language: str, progress: Progress = SILENT, unit: Unit | None = None) -> Corpus:
        """In this unit, or else in that of the first corpus that it was given."""
        corpus = replace(self.base, categories=tuple(self.categories), codings={}, language=language)
        rows, parts = self._laid_out(progress.between(0, 0.7))
        corpus = self._with_parts(corpus, rows, parts, unit or self._unit)
        numbers = {document.name: number for number, document in enumerate(parts.documents)}

        def located(anchor: Anchor) -> tuple[int, int, int]:
            within, start, end = anchor
            if isinstance(within, str):
                document = numbers[within]
                return document, start, len(parts.documents[document].text) if end is None else end
            first = int(rows.starts[within])
            return (
                int(rows.document_of[within]),
                first + start,
                first + (len(self.texts[within]) if end is None else end),
            )

        additions = {coder: own.copy() for coder, own in self._additions.items()}
        for coder, anchor, column, informed, source in self._marks:
            additions[coder].marks.append(Marked(*located(anchor), column, informed, source))
        memos, picks = list(self.base.memos), set(self.base.picks)
        for other, columns, names, source in self._corpora:
            positions = np.array(
                [numbers[d.name] if d.name in names else -1 for d in other.units.documents], int
            )
            ids = {
                c.id: self.categories[column].id for c, column in zip(other.categories, columns, strict=True)
            }
            carried = other.carried_to(Corpus(rows, corpus.categories), positions, ids)
            for coder, coding in carried.codings.items():
                additions[self._of(coder).coder].whole.append((coding, source))
            memos += carried.memos
            picks |= carried.picks
        for text, on, about, coder in self._memos:
            category = None if about is None else self.categories[about].id
            if on is None:
                memos.append(Memo(text, category=category, coder=coder))
            elif isinstance(on.within, str) and on.end is None and category is None:
                memos.append(Memo(text, numbers[on.within], coder=coder))
            else:
                memos.append(Memo(text, *located(on), category, coder))
        codings = {
            coder: additions[coder].added_to(self.base.codings.get(coder), rows, corpus.categories)
            for coder in progress.between(0.7, 1).over(self.coders)
        }
        picked, left_out = (np.array([*own - {-1}], np.int64) for own in (self.picked, self.left_out))
        picks.update(zip(rows.lows[picked].tolist(), rows.highs[picked].tolist(), strict=True))
        corpus = replace(corpus, codings=codings, memos=gathered(memos), picks=frozenset(picks))
        return corpus.leaving_out(rows.lows[left_out], rows.highs[left_out])

    def _of(self, coder: str) -> Additions:
        coder = coder if coder in self._additions else namesake(coder, self.coders)
        if coder not in self._additions:
            self._additions[coder] = Additions(coder)
        return self._additions[coder]

    def _add_by_row(self, corpus: Corpus, own: Ints, rows: Ints, columns: Ints, source: str) -> None:
        for coder, coding in corpus.codings.items():
            self.add_codes(coder, rows, columns, coding.of_rows(own), source)
        for theirs, row in zip(own.tolist(), rows.tolist(), strict=True):
            self.add_memo(row, corpus.unit_memos.get(theirs, ""))
            if theirs in corpus.picked:
                self.picked.add(row)

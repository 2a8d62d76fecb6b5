"""Put what files say of one coder together with what is known of them."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.building.parts import CHUNK
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.coding import Coding, Estimates, no_codes, overlay
from lvm_core.corpus.deriving import ids_of, with_parents
from lvm_core.corpus.log import MARK, Log, acts_of, joined, readings_of, union
from lvm_core.corpus.recoding import acts_for_codes, acts_for_passages
from lvm_core.corpus.units import Units, place
from lvm_core.errors import InputError
from lvm_core.progress import SILENT


class Block(NamedTuple):
    """Codes on whole rows."""

    rows: Ints
    columns: Ints
    coding: Coding
    source: str


class Marked(NamedTuple):
    document: int
    start: int
    end: int
    column: int
    informed: bool
    source: str


@dataclass
class Additions:
    coder: str
    blocks: list[Block] = field(default_factory=list)
    marks: list[Marked] = field(default_factory=list)
    whole: list[tuple[Coding, str]] = field(default_factory=list)
    """Codings with all their acts, each with its source."""

    def copy(self) -> "Additions":
        return replace(self, marks=[*self.marks], whole=[*self.whole])

    def added_to(self, known: Coding | None, units: Units, categories: Codebook) -> Coding:
        known = known and known.over(units, categories)
        for other, source in self.whole:
            known = self._both(known, other, categories, source) if known else other
        if known and not (self.blocks or self.marks):
            return known
        blind, informed, probabilities = self._table(known, units, categories)
        if not (known or self.marks):
            return Coding(blind, informed, probabilities).over(units, categories)
        estimates = known.estimates if known else None
        if probabilities is not None:
            estimates = Estimates(units.lows, units.highs, ids_of(categories), probabilities)
        coding = Coding.from_log(known.log if known else Log(), units, categories, estimates)
        return self._with_layer(
            self._with_layer(coding, categories, blind, False), categories, informed, True
        )

    def _both(self, known: Coding, other: Coding, categories: Codebook, source: str) -> Coding:
        for ours, theirs in (known.blind, other.blind), (known.informed, other.informed):
            everything = np.arange(len(ours)), np.arange(len(categories))
            self._check(_differ(ours, theirs), *everything, known.units, categories, source)
        log = Log().extended(union(known.log.acts, other.log.acts))
        return Coding.from_log(log, known.units, categories, other.estimates or known.estimates)

    def _table(
        self, known: Coding | None, units: Units, categories: Codebook
    ) -> tuple[Codes, Codes, Floats | None]:
        """The blind and the informed codes and the probabilities of all the blocks, over those known."""
        shape, probabilities = (len(units), len(categories)), None
        blind, informed = (
            (known.blind.copy(), known.informed.copy()) if known else (no_codes(*shape), no_codes(*shape))
        )
        for rows, columns, given, source in self.blocks:
            if given.probabilities is not None and probabilities is None:
                earlier = known.probabilities if known else None
                blank = np.full(shape, np.nan, given.probabilities.dtype)
                probabilities = blank if earlier is None else earlier.copy()
            lines = np.flatnonzero(rows >= 0)
            for part in SILENT.chunks(len(lines), CHUNK):
                own = lines[part]
                cells = np.ix_(rows[own], columns)
                for layer, codes in (blind, given.blind[own]), (informed, given.informed[own]):
                    self._check(_differ(layer[cells], codes), rows[own], columns, units, categories, source)
                    layer[cells] = overlay(codes, layer[cells])
                if probabilities is not None and given.probabilities is not None:
                    scores = given.probabilities[own]
                    probabilities[cells] = np.where(np.isnan(scores), probabilities[cells], scores)
        return blind, informed, probabilities

    def _with_layer(self, coding: Coding, categories: Codebook, codes: Codes, informed: bool) -> Coding:
        units, ids = coding.units, ids_of(categories)
        new = (codes != MISSING) & ((coding.informed if informed else coding.blind) == MISSING)
        marks = [mark for mark in self.marks if mark.informed == informed]
        documents, starts, ends, columns = np.array([mark[:4] for mark in marks], np.int64).reshape(-1, 4).T
        passages = acts_of(MARK, place(documents, starts), place(documents, ends), ids[columns], informed)
        numbers, rows = units.touching(passages["low"], passages["high"])
        for pair in np.flatnonzero(codes[rows, columns[numbers]] == NO)[:1].tolist():
            mark = marks[numbers[pair]]
            raise InputError(
                f"{mark.source}: coder “{self.coder}” marked “{categories[mark.column].name}” in "
                f"“{units.ids[rows[pair]]}”, which their other codes say has none."
            )
        codes[rows, columns[numbers]] = YES
        acts = [readings_of(units.lows, units.highs, ids, new, informed)]
        if marks:
            acts.append(acts_for_passages(coding, passages, informed))
        coding = coding.with_log(coding.log.followed_by(joined(acts)))
        rows = np.flatnonzero(new.any(axis=1))
        wanted = np.where(new, with_parents(codes, categories), MISSING)[rows]
        return coding.with_log(
            coding.log.followed_by(acts_for_codes(coding, categories, rows, wanted, informed))
        )

    def _check(
        self, clashes: Mask, rows: Ints, columns: Ints, units: Units, categories: Codebook, source: str
    ) -> None:
        if clashes.any():
            line, column = np.argwhere(clashes)[0]
            raise InputError(
                f"{source}: coder “{self.coder}” has coded {units.unit} “{units.ids[rows[line]]}” before, "
                f"and differently for “{categories[columns[column]].name}”. "
                "Give each coding its own coder name."
            )


def _differ(first: Codes, second: Codes) -> Mask:
    return (first != second) & (first != MISSING) & (second != MISSING)

"""One coder's codes, and what a coder's name says about them."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.deriving import Layers, columns_of, derive, ids_of, with_parents
from lvm_core.corpus.log import (
    MARK,
    NO_ACTS,
    WITHDRAW,
    Acts,
    Log,
    acts_of,
    in_documents,
    joined,
    readings_of,
    renumbered,
    standing,
)
from lvm_core.corpus.units import Units, moved
from lvm_core.errors import InputError

CONSENSUS = "consensus"
MODEL_PREFIX = "model:"
_MOST_PATCHES = 256


class Estimates(NamedTuple):
    """A model coder's probabilities, for the stretches and the categories that its file gave them for."""

    lows: Ints
    highs: Ints
    ids: Ints
    values: Floats


class Coding:
    """Codes by how they were made. Scores use the blind ones alone; training uses the latest.

    What is kept is the coder's `log`; the arrays follow from it, for the units and categories of the corpus
    that holds the coding. One that is made from arrays stands for codes on whole units, and writes its log
    only when somebody asks for it.
    """

    def __init__(self, blind: Codes, informed: Codes, probabilities: Floats | None = None) -> None:
        self._given, self._is_logged = (blind, informed), False
        self._probabilities = probabilities
        self._units: Units | None = None
        self._categories: Codebook = ()
        self._base: Layers | None = None
        """The codes of an earlier log. With `_patches`, by row, a keystroke need not copy them all."""
        self._patches: Mapping[int, Codes] = {}

    @classmethod
    def of(cls, blind: Codes, probabilities: Floats | None = None) -> "Coding":
        return cls(blind, np.full_like(blind, MISSING), probabilities)

    @classmethod
    def from_log(
        cls, log: Log, units: Units, categories: Codebook, estimates: Estimates | None = None
    ) -> "Coding":
        coding = cls.of(no_codes(0, 0))
        coding._units, coding._categories, coding.log, coding.estimates = units, categories, log, estimates
        coding._is_logged = True
        return coding

    @property
    def blind(self) -> Codes:
        return self.layers.blind

    @property
    def informed(self) -> Codes:
        return self.layers.informed

    @property
    def latest(self) -> Codes:
        return self.layers.latest

    @cached_property
    def layers(self) -> Layers:
        if not self._is_logged:
            blind, informed = self._given
            if informed.max(initial=MISSING) == MISSING:
                blind = with_parents(blind, self._categories)
                return Layers(blind, informed, blind)
            latest = with_parents(overlay(informed, blind), self._categories)
            blind = with_parents(blind, self._categories)
            return Layers(blind, np.where((informed != MISSING) | (latest != blind), latest, MISSING), latest)
        if self._base is None:
            return derive(self.log.acts, self.units, self._categories)
        layers = Layers._make(layer.copy() for layer in self._base)
        for number, layer in enumerate(layers):
            for row, patch in self._patches.items():
                layer[row] = patch[number]
        return layers

    def layers_of(self, rows: Ints | int) -> Layers:
        """At a cost that does not grow with the corpus."""
        if self._base is None or "layers" in vars(self):
            return Layers._make(layer[rows] for layer in self.layers)
        found = np.array([layer[np.ravel(rows)] for layer in self._base])
        for line, row in enumerate(np.ravel(rows).tolist()):
            if row in self._patches:
                found[:, line] = self._patches[row]
        return Layers._make(found if np.ndim(rows) else found[:, 0])

    def latest_of(self, rows: Ints | int) -> Codes:
        return self.layers_of(rows).latest

    def of_rows(self, rows: Ints) -> "Coding":
        """As codes on whole units, for a corpus that has only these."""
        scores = None if self.probabilities is None else self.probabilities[rows]
        return Coding(self.blind[rows], self.informed[rows], scores)

    @cached_property
    def probabilities(self) -> Floats | None:
        """A model coder's, where its file gave them for exactly this unit. NaN is missing."""
        if not self._is_logged or self.estimates is None:
            return self._probabilities
        lows, highs, ids, values = self.estimates
        found = np.full((len(self.units), len(self._categories)), np.nan, values.dtype)
        rows = self.units.rows_at(lows, highs)
        found[np.ix_(rows[rows >= 0], columns_of(ids, self._categories))] = values[rows >= 0]
        return found

    @cached_property
    def estimates(self) -> Estimates | None:
        if self._probabilities is None:
            return None
        return Estimates(self.units.lows, self.units.highs, ids_of(self._categories), self._probabilities)

    @cached_property
    def log(self) -> Log:
        (blind, informed), units, ids = self._given, self.units, ids_of(self._categories)
        acts = []
        for codes, is_informed in (blind, False), (informed, True):
            acts.append(readings_of(units.lows, units.highs, ids, codes != MISSING, is_informed))
            for kind, cells in (MARK, codes == YES), (WITHDRAW, (codes == NO) & (blind == YES)):
                rows, columns = cells.nonzero()
                acts.append(acts_of(kind, units.lows[rows], units.highs[rows], ids[columns], is_informed))
        whole = joined(acts)
        return Log().extended(whole[np.argsort(whole["low"], kind="stable")])

    @property
    def units(self) -> Units:
        assert self._units is not None, "a coding has units once a corpus holds it"
        return self._units

    @property
    def marks_words(self) -> bool:
        """False where its passages are known to be whole units."""
        return self._is_logged

    def passages(self, rows: Ints | None = None, blind: bool = False) -> Acts:
        """Those that stand now, or that were marked blind: everywhere, or where they touch these rows."""
        acts = self.log.acts if rows is None else self._near(self.log, rows)
        found = standing(acts[~acts["informed"]] if blind else acts)
        if rows is None:
            return found
        return found[np.unique(self.units.touching(found["low"], found["high"], np.unique(rows))[0])]

    def over(self, units: Units, categories: Codebook) -> "Coding":
        """For other units of the same documents, or another codebook. What it lacks of categories goes."""
        if self._units is None:
            if self._given[0].shape != (len(units), len(categories)):
                raise ValueError("the codes do not fit the corpus")
            coding = Coding(*self._given, self._probabilities)
            coding._units, coding._categories = units, categories
            return coding
        if self._fits(units, categories):
            return self
        kept = {c.id for c in categories} & {c.id for c in self._categories}
        if len(kept) < len(self._categories):
            return self.moved(units, categories, ids={number: number for number in kept})
        return Coding.from_log(self.log, units, categories, self.estimates)

    def moved(
        self,
        units: Units,
        categories: Codebook,
        positions: Ints | None = None,
        ids: Mapping[int, int] | None = None,
    ) -> "Coding":
        """For a corpus with other `positions` for the documents (-1: gone), or other `ids` for categories."""
        acts, estimates = self.log.acts, self.estimates
        if positions is not None:
            acts = in_documents(acts, positions)
            if estimates:
                lows, highs = moved(estimates.lows, positions), moved(estimates.highs, positions)
                estimates = Estimates(
                    lows[lows >= 0], highs[lows >= 0], estimates.ids, estimates.values[lows >= 0]
                )
        if ids is not None:
            acts = renumbered(acts, ids)
            if estimates:
                kept = np.isin(estimates.ids, [*ids])
                new = np.array([ids[number] for number in estimates.ids[kept].tolist()], np.int64)
                estimates = estimates._replace(ids=new, values=estimates.values[:, kept])
        return Coding.from_log(Log().extended(acts), units, categories, estimates)

    def with_log(self, log: Log) -> "Coding":
        """The coding that this log gives. Only the rows in which the two logs differ are derived again."""
        if log is self.log:
            return self
        coding = Coding.from_log(log, self.units, self._categories, self.estimates)
        rows = self.rows_under(self.log.difference(log))
        if len(rows) <= _MOST_PATCHES:
            base, patches = self._base, self._patches
            if base is None or "layers" in vars(self) or len(patches) > _MOST_PATCHES:
                base, patches = self.layers, {}
            changed = np.stack(derive(self._near(log, rows), self.units, self._categories, rows), axis=1)
            coding._base, coding._patches = (
                base,
                {**patches, **dict(zip(rows.tolist(), changed, strict=True))},
            )
        return coding

    def bare(self) -> "Coding":
        """Without its arrays, for keeping many."""
        return Coding.from_log(self.log, self.units, self._categories, self.estimates)

    def like(self, neighbour: "Coding | None") -> "Coding":
        """The same coding, with the arrays of one that is a few acts away."""
        if (
            neighbour
            and neighbour._fits(self.units, self._categories)
            and neighbour.estimates is self.estimates
        ):
            return neighbour.with_log(self.log)
        return self

    def rows_under(self, acts: Acts) -> Ints:
        return np.unique(self.units.overlapping(acts["low"], acts["high"])[1])

    def _near(self, log: Log, rows: Ints) -> Acts:
        if not len(rows):
            return NO_ACTS
        return log.near(int(self.units.lows[rows].min()), int(self.units.highs[rows].max()))

    def _fits(self, units: Units, categories: Codebook) -> bool:
        own = self._categories
        return units is self._units and (
            categories is own or [(c.id, c.parent) for c in categories] == [(c.id, c.parent) for c in own]
        )


def widened(table: np.ndarray, columns: int) -> np.ndarray:
    """A copy of codes or probabilities, filled up to this many columns with missing ones."""
    blank = MISSING if table.dtype == np.int8 else np.nan
    return np.pad(table, ((0, 0), (0, columns - table.shape[1])), constant_values=blank)


def overlay(top: Codes, below: Codes) -> Codes:
    """The codes on top, and those below wherever the top ones are missing."""
    return np.where(top == MISSING, below, top)


def no_codes(units: int, categories: int) -> Codes:
    return np.full((units, categories), MISSING, np.int8)


def is_model(coder: str) -> bool:
    return coder.casefold().startswith(MODEL_PREFIX)


def is_consensus(coder: str) -> bool:
    return coder.casefold() == CONSENSUS


def check_human(coder: str) -> str:
    if not coder.strip():
        raise InputError("Codes need the name of their coder.")
    if is_model(coder.strip()) or is_consensus(coder.strip()):
        raise InputError(f"The name “{coder}” is kept for a model's codes or the consensus. Choose another.")
    return coder

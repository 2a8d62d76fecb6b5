"""The coders' passages as codes on single words, so that agreement can compare where they begin and end."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.deriving import columns_of, with_parents
from lvm_core.text.words import Scan


class MarkedWords(NamedTuple):
    """The words of the units that at least two of the marking coders coded blind."""

    row_of: Ints
    codes: dict[str, Codes]
    """By coder, with a line for each word."""


def marking_coders(corpus: Corpus) -> list[str]:
    """The humans with a blind passage that is not just a whole unit."""

    def marks(coder: str) -> bool:
        passages = corpus.codings[coder].passages(blind=True)
        return bool((corpus.units.rows_at(passages["low"], passages["high"]) < 0).any())

    return [coder for coder in corpus.humans if corpus.codings[coder].marks_words and marks(coder)]


def marked_words(corpus: Corpus) -> MarkedWords:
    units, codes = corpus.units, {coder: corpus.scoring_codes(coder) for coder in marking_coders(corpus)}
    readers = sum(((own != MISSING).any(axis=1) for own in codes.values()), np.zeros(len(corpus), np.int64))
    rows = np.flatnonzero(readers > 1)
    rows = rows[np.argsort(units.lows[rows])]
    starts, ends, bounds = Scan(units.texts_of(rows)).offsets(slice(None))
    row_of = rows.repeat(np.diff(bounds))
    lows, highs = units.lows[row_of] + starts, units.lows[row_of] + ends

    def of(coder: str) -> Codes:
        passages, marked = corpus.codings[coder].passages(blind=True), np.zeros_like(codes[coder][row_of])
        spans = highs.searchsorted(passages["low"], "right"), lows.searchsorted(passages["high"])
        for first, last, column in zip(
            *spans, columns_of(passages["category"], corpus.categories), strict=True
        ):
            marked[first:last, column] = YES
        own = codes[coder][row_of]
        return np.where(own == YES, with_parents(marked, corpus.categories), np.minimum(own, NO))

    return MarkedWords(row_of, {coder: of(coder) for coder in codes})

"""Where the human coders differ and no consensus has settled it yet."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints, Mask
from lvm_core.corpus.codebook import outline
from lvm_core.corpus.coding import is_consensus
from lvm_core.corpus.corpus import Corpus


class OpenDisputes(NamedTuple):
    """The open ones, unit by unit. A child comes before its parent, which settling it may settle too."""

    rows: Ints
    columns: Ints
    settled: int


def find_disputes(corpus: Corpus) -> OpenDisputes:
    disputed, settled = _disputed_and_settled(corpus, None)
    order = _deepest_first(corpus)
    rows, places = (disputed & ~settled)[:, order].nonzero()
    return OpenDisputes(rows, order[places], int(np.count_nonzero(disputed & settled)))


def disputed_cells(corpus: Corpus, rows: Ints, only_open: bool = False) -> Mask:
    """Shape (rows, categories)."""
    disputed, settled = _disputed_and_settled(corpus, rows)
    return disputed & ~settled if only_open else disputed


def disputes_on(corpus: Corpus, row: int, only_open: bool = False) -> list[int]:
    """One unit's disputed columns, in the order of `OpenDisputes`."""
    order = _deepest_first(corpus)
    return order[disputed_cells(corpus, np.array([row]), only_open)[0, order]].tolist()


def _disputed_and_settled(corpus: Corpus, rows: Ints | None) -> tuple[Mask, Mask]:
    """By the coders' latest codes: one who has come round to the other's view has ended the dispute."""

    def latest(coder: str) -> Codes:
        return corpus.codings[coder].latest if rows is None else corpus.codings[coder].latest_of(rows)

    shape = 3, len(corpus if rows is None else rows), len(corpus.categories)
    said_yes, said_no, settled = np.zeros(shape, bool)
    for codes in map(latest, corpus.humans):
        said_yes |= codes == YES
        said_no |= codes == NO
    for codes in map(latest, filter(is_consensus, corpus.codings)):
        settled |= codes != MISSING
    return said_yes & said_no, settled


def _deepest_first(corpus: Corpus) -> Ints:
    places = sorted(outline(corpus.categories), key=lambda place: -place[1])
    return np.array([column for column, _ in places], np.int64)

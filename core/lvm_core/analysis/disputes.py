"""Where the human coders differ and no consensus has settled it yet."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Ints
from lvm_core.corpus.codebook import outline
from lvm_core.corpus.coding import is_consensus
from lvm_core.corpus.corpus import Corpus


class OpenDisputes(NamedTuple):
    """The open ones, unit by unit. A child comes before its parent, which settling it may settle too."""

    rows: Ints
    columns: Ints
    settled: int


def find_disputes(corpus: Corpus) -> OpenDisputes:
    """By the coders' latest codes: one who has come round to the other's view has ended the dispute."""
    said_yes, said_no, settled = np.zeros((3, len(corpus), len(corpus.categories)), bool)
    for coder in corpus.humans:
        said_yes |= corpus.codings[coder].latest == YES
        said_no |= corpus.codings[coder].latest == NO
    for coder in filter(is_consensus, corpus.codings):
        settled |= corpus.codings[coder].latest != MISSING
    disputed = said_yes & said_no
    deepest_first = sorted(outline(corpus.categories), key=lambda place: -place[1])
    order = np.array([column for column, _ in deepest_first], np.int64)
    rows, places = (disputed & ~settled)[:, order].nonzero()
    return OpenDisputes(rows, order[places], int(np.count_nonzero(disputed & settled)))

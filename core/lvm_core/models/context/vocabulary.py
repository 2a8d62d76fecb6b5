"""The words that a context model was trained on, and which of them lie nearest to another."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.encoder.encoder import Encoder
from lvm_core.encoder.vectors import Vectors

NEAREST = 3
SHORTLIST = 24


class KnownWords(NamedTuple):
    stems: list[str]
    """From stem 1 on: 0 stands for any other."""
    pairs: Ints
    """Their keys, sorted. The first stands for any other."""
    words: list[str]
    """The commonest form of each stem."""
    signs: Ints
    """Of each word's vector, a bit a number. Whole vectors would be most of a model file."""

    def nearest(self, word: str, encoder: Encoder) -> list[str]:
        """Nearest first. The signs give a shortlist, and whole vectors rank it."""
        if not self.words:
            return []
        vector = encoder.alone([word])
        distances = np.bitwise_count(self.signs ^ signs_of(vector)).sum(axis=1)
        shortlist = [self.words[place] for place in distances.argsort(kind="stable")[:SHORTLIST]]
        likeness = np.vecdot(encoder.embed(shortlist), vector.floats())
        return [shortlist[place] for place in np.argsort(-likeness, kind="stable")[:NEAREST]]


def signs_of(vectors: Vectors) -> Ints:
    return np.packbits(vectors.values > 0, axis=1)

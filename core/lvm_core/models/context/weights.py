"""What the context model learns. Each array has one line a category."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.encoder.vectors import Vectors

BLOCK = 2000
EXAMPLE_WEIGHT = 8.0
"""Before any code. It lifts an ordinary word over the threshold."""


class Weights(NamedTuple):
    """A word's logit is the sum of a term for each."""

    bias: Floats
    stem: Floats
    pair: Floats
    """Of the stem after its previous word's."""
    alone: Floats
    """Multiplies the vector of the word by itself."""
    in_sentence: Floats
    """Multiplies the vector of the word in its sentence."""
    gist: Floats
    """Multiplies the vector of the whole sentence, and so moves all its words alike."""
    length: Floats
    """Multiplies the logarithm of the sentence's length, less the usual one."""
    example: Floats
    """For a word that lies in one of the codebook's examples."""

    def part(self, columns: Ints) -> "Weights":
        return Weights._make(field[columns] for field in self)


class VectorWeights(NamedTuple):
    """A simpler model, which knows no word by its spelling."""

    bias: Floats
    alone: Floats
    in_sentence: Floats
    gist: Floats


class Usual(NamedTuple):
    """What an average sentence adds to a word, estimated from the word alone.

    A vector in a sentence mostly says which word it is. An explanation credits that much to the word itself,
    and only the remainder to the rest of the sentence. The word's probability does not depend on it.
    """

    bias: Floats
    stem: Floats
    alone: Floats


def products(vectors: Vectors, directions: Floats) -> Floats:
    """Shape (vectors, directions).

    Bytes times half-precision weights sum exactly in double precision. So the order of the sum, which a
    linear algebra library chooses by the size of the batch, cannot show in a result.
    """
    wide = directions.astype(np.float64)
    found = np.empty((len(vectors.values), len(directions)), np.float32)
    for start in range(0, len(found), BLOCK):
        block = slice(start, start + BLOCK)
        found[block] = vectors.values[block].astype(np.float64) @ wide.T
    return found * vectors.scales[:, None]

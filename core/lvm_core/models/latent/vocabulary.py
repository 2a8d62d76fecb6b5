"""Number the stems and pairs of training texts."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, Mask, bounds_of
from lvm_core.models.latent.tokens import Forms, LearningReader, Tokens, join_pairs, pair_keys, split_pairs
from lvm_core.models.model import CHUNK
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import Progress


class Vocabulary(NamedTuple):
    stems: list[str]
    """By word number. The first stands for any unseen word."""
    pairs: Ints
    """By pair number, its key. They are sorted, and the first stands for no pair."""
    forms: Forms
    """Saves a fitted model from stemming its training words again."""

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.stems), len(self.pairs)

    def restricted_to(self, tokens: Tokens, kept: Sequence[int] = ()) -> tuple["Vocabulary", Tokens]:
        """Forget all that these tokens lack, but for the words to be `kept`, and number them afresh."""
        has_word, new_word = _renumbering(np.append(tokens.words, np.array(kept, np.int32)), len(self.stems))
        has_pair, new_pair = _renumbering(tokens.pairs, len(self.pairs))
        previous, words = split_pairs(self.pairs[has_pair])
        stems = list(compress(self.stems, has_word.tolist()))
        return (
            Vocabulary(
                stems,
                join_pairs(new_word[previous], new_word[words]),
                self.forms.renumbered(new_word * has_word),
            ),
            Tokens(new_word.take(tokens.words), new_pair.take(tokens.pairs), tokens.bounds),
        )


def read_texts(
    texts: Sequence[str], settings: ModelSettings, progress: Progress, with_pairs: bool = True
) -> tuple[Vocabulary, Tokens]:
    reader = LearningReader(settings)
    parts, lengths = [np.zeros(0, np.int32)], np.zeros(len(texts), np.int64)
    for chunk in progress.chunks(len(texts), CHUNK, "Reading the words"):
        words, _, _, bounds = reader.read(texts[chunk])
        parts.append(words.astype(np.int32, copy=False))
        lengths[chunk] = np.diff(bounds)
    words, bounds = np.concatenate(parts), bounds_of(lengths)
    keys = pair_keys(words, bounds) if with_pairs else np.zeros(len(words), np.int64)
    pairs, pair_numbers = np.unique(np.append(0, keys), return_inverse=True)
    return Vocabulary(reader.stems, pairs, reader.forms), Tokens(
        words, pair_numbers[1:].astype(np.int32), bounds
    )


def _renumbering(numbers: Ints, count: int) -> tuple[Mask, Ints]:
    present = np.zeros(count, np.bool_)
    present[0] = present[numbers] = True
    return present, present.cumsum(dtype=np.int32) - 1

"""The codebook's words as prior counts: as if each had already carried its category a few times."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, outline, parent_columns
from lvm_core.text.stems import Stems
from lvm_core.text.words import find_words, normalise

EXAMPLE_COUNT, NAME_COUNT, DEFINITION_COUNT = 3.0, 3.0, 1.0
"""Below the prior's total of 4, so that no probability reaches 1."""
COMMON_SHARE, COMMON_UNITS = 0.05, 200
"""A word of a definition counts for less where more than this share of so many units have it."""


class Seeds(NamedTuple):
    """One entry for each word and category that has a prior count."""

    words: Ints
    columns: Ints
    counts: Floats

    @classmethod
    def none(cls) -> "Seeds":
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32))

    def of_columns(self, columns: Ints) -> "Seeds":
        """With `columns` as positions among these, which are in ascending order."""
        own = np.isin(self.columns, columns)
        return Seeds(self.words[own], columns.searchsorted(self.columns[own]), self.counts[own])


def prior_counts(
    categories: Codebook,
    learnable: Mask,
    stems: Stems,
    beginning_with: Callable[[str], Iterable[str]],
    frequency: Callable[[str], float],
) -> list[dict[str, float]]:
    """For each category, by stem. The functions give the text's stems, and a stem's share of its units."""
    defined = [set(_stems_of(category.definition, stems)) for category in categories]
    named = [{stem for stem in _stems_of(c.name, stems) if not stem.isdigit()} for c in categories]
    places, parents = outline(categories), parent_columns(categories)
    in_names = Counter((depth, stem) for column, depth in places for stem in named[column])
    anywhere = Counter((depth, stem) for column, depth in places for stem in named[column] | defined[column])
    found: list[dict[str, float]] = [{} for _ in categories]
    for column, depth in reversed(places):
        if not learnable[column]:
            continue
        for stem in sorted(defined[column]):
            rarity = COMMON_SHARE / max(frequency(stem), COMMON_SHARE)
            _raise(found[column], stem, DEFINITION_COUNT * rarity / anywhere[depth, stem])
        for stem in sorted(named[column]):
            count = max(NAME_COUNT / len(named[column]), DEFINITION_COUNT)
            _raise(found[column], stem, count / in_names[depth, stem])
        for example in categories[column].examples:
            own = _stems_of(example, stems)
            for stem in own:
                _raise(found[column], stem, EXAMPLE_COUNT / len(own))
            if own and example.endswith("*"):
                for stem in beginning_with(normalise(find_words([example]).forms[-1])):
                    _raise(found[column], stem, EXAMPLE_COUNT / len(own))
        if (parent := parents[column]) is not None:
            for stem, count in found[column].items():
                _raise(found[parent], stem, count)
    return found


def _stems_of(text: str, stems: Stems) -> list[str]:
    return list(filter(None, stems.of(find_words([text]).forms))) if text else []


def _raise(counts: dict[str, float], stem: str, count: float) -> None:
    counts[stem] = max(counts.get(stem, 0), count)

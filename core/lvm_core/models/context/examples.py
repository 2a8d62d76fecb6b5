"""Find the codebook's examples among the words of some units."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from lvm_core.arrays import Ints, bounds_of
from lvm_core.text.words import find_words, normalise


def find_examples(
    examples: Sequence[Sequence[str]], forms: Sequence[str], form_of: Ints, bounds: Ints
) -> tuple[Ints, Ints]:
    """The words that lie in an example, each with that example's column. A * stands for any ending."""
    found = [np.zeros(0, np.int64)]
    if any(examples):
        order = sorted(range(len(forms)), key=forms.__getitem__)
        alphabet = [forms[form] for form in order]
        rank_of = np.argsort(order)[form_of]
        by_rank, firsts = np.argsort(rank_of), bounds_of(np.bincount(rank_of, minlength=len(forms)))
        unit_ends = bounds[1:].repeat(np.diff(bounds))
        for column, own in enumerate(examples):
            for ranges in _ranges(own, alphabet):
                starts = by_rank[firsts[ranges[0][0]] : firsts[ranges[0][1]]]
                starts = starts[starts + len(ranges) <= unit_ends[starts]]
                for offset, (low, high) in enumerate(ranges[1:], 1):
                    starts = starts[(low <= rank_of[starts + offset]) & (rank_of[starts + offset] < high)]
                found.append((starts[:, None] + np.arange(len(ranges))).ravel() * len(examples) + column)
    return np.divmod(np.unique(np.concatenate(found)), max(len(examples), 1))


def _ranges(examples: Sequence[str], alphabet: list[str]) -> list[list[tuple[int, int]]]:
    """For each example whose words all occur: the stretch of the alphabet that each of its words matches."""
    words, found = find_words(examples), []
    for number, example in enumerate(examples):
        ranges = []
        for word in range(words.bounds[number], words.bounds[number + 1]):
            form = normalise(words.forms[word])
            beyond = form + ("\U0010ffff" if example.startswith("*", words.ends[word]) else "\0")
            ranges.append((bisect_left(alphabet, form), bisect_left(alphabet, beyond)))
        if ranges and all(low < high for low, high in ranges):
            found.append(ranges)
    return found

"""Where a coder who marks only what applies has not been: "no mark" means "no" only in what they read."""

from math import lgamma, log

import numpy as np

from lvm_core.arrays import Ints, Mask

_MOST_EVIDENCE = 3
"""Codes cluster, so the rate in one stretch is never known better than from this many marks."""
_IMPLAUSIBLE, _IMPLAUSIBLE_BETWEEN_MARKS, _UNLIKELY = log(1e-4), log(1e-5), log(0.05)
_PLAINLY_UNFINISHED = 0.25
_DENSE = 0.2
"""A rate below this may be one topic's, which many documents lack."""


def unread_stretches(marked: Mask, document_of: Ints) -> Mask:
    """Among one coder's units in order, those in a stretch with no mark that is too long for their rate."""
    if marked.all() or not marked.any():
        return ~marked
    unread = _long_stretches(marked, document_of)
    return unread | _empty_documents(marked, document_of, unread)


def _long_stretches(marked: Mask, document_of: Ints) -> Mask:
    """From the longest down, each at the rate without it. A marked document's ends are judged apart."""
    marks = np.flatnonzero(marked)
    following = np.searchsorted(marks, np.arange(len(marked)))
    before, after = marks[(following - 1).clip(0)], marks[following.clip(max=len(marks) - 1)]
    run = np.cumsum(np.diff(document_of, prepend=-1) != 0)
    place = np.where(marked, -2, np.where((run == run[before]) | (run == run[after]), run, -1))
    starts = np.flatnonzero(np.diff(place, prepend=-3))
    lengths = np.diff(starts, append=len(place))
    unread, blanks = np.zeros(len(starts), bool), len(marked) - len(marks)
    for stretch in np.argsort(np.where(marked[starts], 0, -lengths), kind="stable")[
        : (~marked[starts]).sum()
    ]:
        length = int(lengths[stretch])
        chance = _log_chance(length, len(marks), blanks - length)
        if chance >= _IMPLAUSIBLE:
            break
        if chance < _IMPLAUSIBLE_BETWEEN_MARKS or stretch in (0, len(starts) - 1):
            unread[stretch], blanks = True, blanks - length
    for stretch in np.flatnonzero(np.append(unread[1:], False) & ~marked[starts] & ~unread):
        # They are likely to have stopped before the end of their last document.
        unread[stretch] = _log_chance(int(lengths[stretch]), len(marks), blanks) < _UNLIKELY
    return np.repeat(unread, lengths)


def _empty_documents(marked: Mask, document_of: Ints, unread: Mask) -> Mask:
    """At the rate within the marked documents, not counting the one mark that makes each a marked one."""
    sizes, marks = np.bincount(document_of), np.bincount(document_of, marked)
    blanks = int(((marks > 0)[document_of] & ~marked & ~unread).sum())
    further = int(marked.sum() - np.count_nonzero(marks))
    lengths, which = np.unique(sizes, return_inverse=True)
    chances = np.array([_log_chance(length, further, blanks) for length in lengths.tolist()])[which]
    chances[(marks > 0) | (not further)] = 0
    # Somebody who plainly left much unread needs less proof for the rest.
    proof = _UNLIKELY if further >= _DENSE * (further + blanks) else _IMPLAUSIBLE
    is_unfinished = (unread | (chances < proof)[document_of]).mean() >= _PLAINLY_UNFINISHED
    return (chances < (_UNLIKELY if is_unfinished else _IMPLAUSIBLE_BETWEEN_MARKS))[document_of]


def _log_chance(length: int, marks: int, blanks: int) -> float:
    """Of so many blanks in a row: the tail of the beta-geometric distribution."""
    weight = _MOST_EVIDENCE / max(marks, _MOST_EVIDENCE)
    a, b = weight * marks + 1, weight * blanks + 1
    return lgamma(b + length) - lgamma(b) + lgamma(a + b) - lgamma(a + b + length)

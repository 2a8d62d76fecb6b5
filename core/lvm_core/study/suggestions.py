"""What to code next. Codes and probabilities have shape (sentences, categories), with NaN for no answer."""

from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints
from lvm_core.study.project import Project

RESERVED_UNITS, RESERVED_SHARE = 300, 0.1


class Suggestions(NamedTuple):
    """Sentences, the most useful first, each with the column and the probability that put it there."""

    rows: Ints
    columns: Ints
    probabilities: Floats


def least_sure(probabilities: Floats, thresholds: Floats, codes: Codes, count: int) -> Suggestions:
    """Uncoded sentences nearest to a threshold. The categories take turns, so rare ones get their share."""
    nearest = []
    for column, threshold in enumerate(thresholds):
        rows = np.flatnonzero((codes[:, column] == MISSING) & np.isfinite(probabilities[:, column]))
        nearest.append(rows[_smallest(np.abs(_lean(probabilities[rows, column], threshold)), count)].tolist())
    chosen: dict[int, int] = {}
    for turn in range(count):
        for column, candidates in enumerate(nearest):
            if turn < len(candidates) and len(chosen) < count:
                chosen.setdefault(candidates[turn], column)
    rows, columns = np.array(list(chosen), np.int64), np.array(list(chosen.values()), np.int64)
    return Suggestions(rows, columns, probabilities[rows, columns])


def most_doubted(probabilities: Floats, thresholds: Floats, codes: Codes, count: int) -> Suggestions:
    """Hand codes that the model contradicts most firmly, one a sentence. Its answers must be held out."""
    doubt, columns = np.zeros(len(codes)), np.zeros(len(codes), np.int64)
    for column, threshold in enumerate(thresholds):
        lean = _lean(probabilities[:, column], threshold)
        against = np.where(codes[:, column] == YES, -lean, lean)
        stronger = (codes[:, column] != MISSING) & (against > doubt)
        doubt[stronger], columns[stronger] = against[stronger], column
    rows = np.flatnonzero(doubt)
    rows = rows[_smallest(-doubt[rows], count)]
    return Suggestions(rows, columns[rows], probabilities[rows, columns[rows]])


def reserved_rows(project: Project) -> Ints:
    """The first blind batches and the audit. No model may pick from them, which would skim their examples."""
    order = random_order(project)
    reserved = order[: min(RESERVED_UNITS, int(RESERVED_SHARE * len(order)))]
    return np.union1d(reserved, project.audit.rows) if project.audit else reserved


def random_order(project: Project) -> Ints:
    return np.random.default_rng([project.settings.seed, 1]).permutation(len(project.corpus))


def _lean(probabilities: Floats, threshold: float) -> Floats:
    """From -1 at a probability of 0, through 0 at the threshold, to 1 at a probability of 1."""
    return np.interp(probabilities, [0, threshold, max(1, threshold)], [-1, 0, 1])


def _smallest(values: Floats, count: int) -> Ints:
    """The positions of the smallest values, in order, without sorting them all."""
    among = (
        np.flatnonzero(values <= np.partition(values, count)[count])
        if count < len(values)
        else np.arange(len(values))
    )
    return among[np.argsort(values[among], kind="stable")[:count]]

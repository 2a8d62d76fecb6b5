"""Where the model and the coders disagree, and what the model's errors have in common."""

from typing import NamedTuple

import numpy as np

from lvm_core.analysis.model_coders import ModelCoder
from lvm_core.analysis.words import index_of
from lvm_core.arrays import MISSING, NO, YES, Codes, Ints, Mask
from lvm_core.corpus.coding import no_codes
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.scores import outcomes
from lvm_core.progress import SILENT, Progress
from lvm_core.study.results import Results


class Mistakes(NamedTuple):
    """Masks of shape (rows, categories)."""

    false_alarms: Mask
    misses: Mask
    disputes: Mask
    """One human coder gave the code and another did not."""
    backed: Mask
    """Errors in which the model agrees with a coder other than the one it is scored against."""


class Culprit(NamedTuple):
    word: str
    column: int
    wrong: Ints
    """The rows in which it is the strongest trigger of a false alarm."""
    right: Ints


class Changes(NamedTuple):
    """Masks over the cells that two runs both have scores for."""

    fixed: Mask
    broken: Mask
    truth: Codes
    before: Codes
    after: Codes


def find_mistakes(corpus: Corpus, model: Results | ModelCoder | None) -> Mistakes:
    """Without a model there are only disputes."""
    nothing = no_codes(len(corpus), len(corpus.categories))
    truth, predicted = (model.truth, model.predicted) if model else (nothing, nothing)
    own = slice(len(corpus.categories))
    cells = outcomes(truth[:, own], predicted[:, own])
    said_yes, said_no = np.zeros((2, *nothing.shape), bool)
    for coder in corpus.humans:
        said_yes |= corpus.codings[coder].blind == YES
        said_no |= corpus.codings[coder].blind == NO
    backed = (cells.false_alarms & said_yes) | (cells.misses & said_no)
    return Mistakes(cells.false_alarms, cells.misses, said_yes & said_no, backed)


def confusions(mistakes: Mistakes) -> Ints:
    """Shape (missed, given): units in which the model missed one category and wrongly gave another."""
    both = mistakes.misses.any(axis=1) & mistakes.false_alarms.any(axis=1)
    return (mistakes.misses[both].T.astype(np.float32) @ mistakes.false_alarms[both]).astype(np.int64)


def culprits(results: Results, column: int | None, count: int, progress: Progress = SILENT) -> list[Culprit]:
    """The triggers that cause the most false alarms, for one category or for all."""
    index, triggers = index_of(results), results.triggers(column, progress)
    code_of = triggers.sentence.astype(np.int64) * len(results.categories) + triggers.category
    order = np.lexsort((-triggers.probability, code_of))
    strongest = order[np.diff(code_of[order], prepend=-1) > 0]
    rows, columns = triggers.sentence[strongest], triggers.category[strongest]
    keys = index.words_at(rows, triggers.start[strongest]) * len(results.categories) + columns
    truth = results.truth[rows, columns]
    distinct, counts = np.unique(keys[truth == NO], return_counts=True)
    found = []
    for key in distinct[np.argsort(-counts, kind="stable")[:count]].tolist():
        word, category = divmod(key, len(results.categories))
        own = keys == key
        found.append(
            Culprit(index.names[word], category, rows[own & (truth == NO)], rows[own & (truth == YES)])
        )
    return found


def changes(earlier: Results, results: Results) -> Changes:
    """Both runs against today's hand codes, on the same units."""
    earlier = Results(results.project, earlier.run)
    own = slice(len(results.corpus.categories))
    truth = np.where(earlier.truth[:, own] == MISSING, MISSING, results.truth[:, own]).astype(np.int8)
    before, after, scored = earlier.predicted[:, own], results.predicted[:, own], truth != MISSING
    moved = scored & (before != after)
    return Changes(moved & (after == truth), moved & (before == truth), truth, before, after)

"""How far the human coders agree, on the units that two or more of them coded blind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints
from lvm_core.corpus.coding import is_model
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation import coefficients
from lvm_core.evaluation.intervals import Estimate, Resamples, scored_rows
from lvm_core.evaluation.marked_words import MarkedWords
from lvm_core.evaluation.scores import ratio
from lvm_core.evaluation.set_agreement import set_alpha
from lvm_core.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Agreement:
    """Among some coders. Every array has one entry a category."""

    coders: tuple[str, ...]
    unit: str
    """What was compared, such as "sentence" or "word"."""
    units: Ints
    """How many were coded by at least two of them."""
    prevalence: Estimate
    """The share of yes among their codes on those units."""
    kappa: Estimate
    """For more than two coders, the mean over the pairs in which it is defined, weighted by their overlap."""
    alpha: Estimate
    raw: Estimate
    positive: Estimate
    documents: int
    pairs: tuple["Agreement", ...] = ()
    """Each pair of coders with a unit in common. Empty in a pair itself."""
    set_alpha: Estimate | None = None
    """One figure for all categories. Only for all the humans together, by unit."""

    @property
    def with_model(self) -> bool:
        return any(map(is_model, self.coders))


def blind_codes(corpus: Corpus) -> dict[str, Codes]:
    """Each human's codes that no other answer could have swayed, in the order of their names."""
    return {coder: corpus.scoring_codes(coder) for coder in corpus.humans}


def shared_units(columns: Sequence[Codes]) -> tuple[Ints, Ints, Ints]:
    """From each coder's column: the rows that two coded, those with a yes, and those in dispute."""
    yes, no = (np.sum([codes == label for codes in columns], axis=0) for label in (YES, NO))
    shared = yes + no > 1
    return np.flatnonzero(shared), np.flatnonzero(shared & (yes > 0)), np.flatnonzero((yes > 0) & (no > 0))


def measure_agreement(corpus: Corpus, progress: Progress = SILENT) -> Agreement:
    codes, document_of = blind_codes(corpus), corpus.units.document_of
    found = _among(codes, document_of, len(corpus.categories), corpus.unit_name, progress.between(0, 0.9))
    return replace(found, set_alpha=set_alpha(list(codes.values()), document_of, progress.between(0.9, 1)))


def measure_words(corpus: Corpus, words: MarkedWords, progress: Progress = SILENT) -> Agreement:
    return _among(
        words.codes, corpus.units.document_of[words.row_of], len(corpus.categories), "word", progress
    )


def measure_pair(
    document_of: Ints, names: tuple[str, str], first: Codes, second: Codes, unit: str
) -> Agreement:
    """Of any two sets of codes, such as a human's and a model's."""
    resamples = Resamples(document_of, scored_rows(first, second))
    counts = resamples.counts(first, second)
    table = coefficients.table_of(counts)
    estimates = _estimates(resamples, table, coefficients.cohen_kappa(table), table + table.swapaxes(-2, -1))
    return Agreement(names, unit, counts.scored[0].astype(np.int64), *estimates, resamples.group_count)


def _among(
    codes: Mapping[str, Codes], document_of: Ints, width: int, unit: str, progress: Progress
) -> Agreement:
    votes = _votes(codes, len(document_of), width)
    resamples = Resamples(document_of, np.flatnonzero((votes.sum(axis=2) > 1).any(axis=1)))
    shared = resamples.rows
    votes = votes[shared]
    pooled = _coincidence_tables(resamples, votes, progress.between(0, 0.2))
    tables = np.zeros_like(pooled)
    kappa_sum, overlaps = np.zeros((2, *pooled.shape[:2]))
    pairs = []
    for names in progress.between(0.2, 1).over(_overlapping(codes, shared), "Comparing coders"):
        first, second = codes[names[0]], codes[names[1]]
        rows = shared[scored_rows(first[shared], second[shared])]
        table = coefficients.table_of(resamples.counts(first, second, rows))
        kappa = coefficients.cohen_kappa(table)
        tables += table
        overlap = table.sum(axis=(-2, -1)) * np.isfinite(kappa)
        kappa_sum += overlap * np.nan_to_num(kappa)
        overlaps += overlap
        pairs.append(measure_pair(document_of, names, first, second, unit))
    return Agreement(
        tuple(codes),
        unit,
        (votes.sum(axis=2) > 1).sum(axis=0),
        *_estimates(resamples, tables, ratio(kappa_sum, overlaps), pooled),
        resamples.group_count,
        tuple(pairs),
    )


def _estimates(
    resamples: Resamples, table: Floats, kappa: Floats, coincidences: Floats
) -> tuple[Estimate, Estimate, Estimate, Estimate, Estimate]:
    units = coincidences.sum(axis=(-2, -1)) / 2
    # Chance-corrected agreement rests on the units where somebody gave the rarer answer.
    telling = units - coincidences.diagonal(axis1=-2, axis2=-1).max(axis=-1) / 2
    estimate = partial(resamples.estimate, proportion=True)
    return (
        estimate(coefficients.prevalence(coincidences), units),
        estimate(kappa, telling),
        estimate(coefficients.krippendorff_alpha(coincidences), telling),
        estimate(coefficients.raw_agreement(table), units),
        estimate(coefficients.positive_agreement(table), units - coincidences[..., NO, NO] / 2),
    )


def _votes(codes: Mapping[str, Codes], rows: int, width: int) -> Ints:
    """Shape (rows, categories, 2): how many coders said no, and how many yes."""
    votes = np.zeros((rows, width, 2), np.int16)
    for own in codes.values():
        for label in NO, YES:
            votes[..., label] += own == label
    return votes


def _coincidence_tables(resamples: Resamples, votes: Ints, progress: Progress) -> Floats:
    tables = np.zeros((resamples.size, votes.shape[1], 2, 2))
    for category in progress.over(range(votes.shape[1])):
        tables[:, category] = resamples.sums(coefficients.coincidences(votes[:, category]))
    return tables


def _overlapping(codes: Mapping[str, Codes], shared: Ints) -> list[tuple[str, str]]:
    read = {coder: (own[shared] != MISSING).any(axis=1) for coder, own in codes.items()}
    return [(first, second) for first, second in combinations(codes, 2) if (read[first] & read[second]).any()]

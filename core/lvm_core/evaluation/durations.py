"""Roughly how long a model will take to test, to say so before it starts."""

import math
import os
from typing import NamedTuple

from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.comparison import Design
from lvm_core.evaluation.held_out import coded_rows, learnable_codes
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import MAX_THREADS

SLOW = 20
"""Seconds from which a wait is worth announcing."""
_SWEPT = "lvm", "lvm-words", "lvm-gibbs"
_SWEEP_FITS = 20
"""Twenty-five fits, each to four fifths of the sentences."""
_VARIATIONAL_SWEEP = 3.0


class _Cost(NamedTuple):
    """Seconds on one core for a million characters of training text in six categories."""

    fit: float
    growth: float
    """The power of the number of categories that a fit grows with."""
    reading: float = 0.2
    threads: int = MAX_THREADS


_COSTS = {
    "lvm": _Cost(0.08, 1),
    "lvm-words": _Cost(0.06, 1),
    "lvm-gibbs": _Cost(500, 0.6),
    "lvm-context": _Cost(8, 1, reading=60),
    "svm-words": _Cost(3, 0.4, threads=1),
    "svm-bigrams": _Cost(1.6, 0.7, threads=1),
    "slda": _Cost(16, 0.5),
}


def expected_seconds(corpus: Corpus, models: list[ModelSettings], design: Design) -> list[float]:
    """For each model. Expect it to be out by a factor of two or so."""
    coded = coded_rows(learnable_codes(corpus, design.coder))
    size = float((corpus.units.ends[coded] - corpus.units.starts[coded]).sum()) / 1e6
    fits = [1] if design.test is not None else [folds.count for folds in design.deal(corpus, coded)]
    share = 1 - 1 / fits[0] or 1

    def seconds(settings: ModelSettings) -> float:
        cost = _COSTS[settings.name]
        threads = min(cost.threads, os.cpu_count() or 1)
        rounds = sum(math.ceil(count / threads) for count in fits)
        return size * (
            cost.reading + rounds * share * _fit(settings) * (len(corpus.categories) / 6) ** cost.growth
        )

    return [max(seconds(settings), 0.1) for settings in models]


def roughly(seconds: float) -> str:
    """Such as "about 3 minutes"."""
    for unit, length in ("days", 86_400), ("hours", 3600), ("minutes", 60):
        if seconds >= 1.5 * length:
            return f"about {_rounded(seconds / length)} {unit}"
    return f"about {_rounded(seconds)} seconds" if seconds >= 7.5 else "a few seconds"


def _fit(settings: ModelSettings) -> float:
    fit = _COSTS[settings.name].fit
    if settings.name == "lvm-gibbs":
        fit *= settings.sweeps / ModelSettings().sweeps
    if settings.paper and settings.name == "svm-bigrams":
        return 3 * fit
    if settings.paper and settings.name in _SWEPT and None in (settings.alpha, settings.gamma):
        return fit + (_SWEEP_FITS * fit if settings.sweep_by_sampler else _VARIATIONAL_SWEEP)
    return fit


def _rounded(amount: float) -> int:
    step = 1 if amount < 7.5 else 5 if amount < 30 else 10
    return step * round(amount / step)

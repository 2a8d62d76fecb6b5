"""Roughly how long a model will take to test, to say so before it starts."""

import math
import os

from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.evaluation.comparison import Design
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.models.catalogue import in_force, kind_of
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import NOTHING_CODED

SLOW = 20
"""Seconds from which a wait is worth announcing."""
_SWEEP_FITS = 20
"""Twenty-five fits, each to four fifths of the sentences."""
_VARIATIONAL_SWEEP = 3.0


def expected_seconds(corpus: Corpus, models: list[ModelSettings], design: Design) -> list[float]:
    """For each model. Expect it to be out by a factor of two or so."""
    coded = coded_rows(corpus.training_codes(design.coder))
    if design.test is None and not len(coded):
        raise InputError(NOTHING_CODED)
    size = float((corpus.units.ends[coded] - corpus.units.starts[coded]).sum()) / 1e6
    fits = [1] if design.test is not None else [folds.count for folds in design.deal(corpus, coded)]
    share = 1 - 1 / fits[0] or 1

    def seconds(settings: ModelSettings) -> float:
        cost = kind_of(settings.name).cost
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
    kind, settings = kind_of(settings.name), in_force(settings)
    fit = (
        kind.cost.fit
        * settings.sweeps
        / ModelSettings.sweeps
        * (kind.cost.by_the_paper if settings.paper else 1)
    )
    if settings.paper and "alpha" in kind.settings and None in (settings.alpha, settings.gamma):
        return fit + (_SWEEP_FITS * fit if settings.sweep_by_sampler else _VARIATIONAL_SWEEP)
    return fit


def _rounded(amount: float) -> int:
    step = 1 if amount < 7.5 else 5 if amount < 30 else 10
    return step * round(amount / step)

"""Turn a model's probabilities into the rates at which people give the code."""

import math
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints
from lvm_core.evaluation.intervals import MIN_GROUPS

MIN_CHECKED, MIN_EXAMPLES, AMPLE = 50, 10, 300
"""Intervals need so many blind codes, with so many of yes and of no. Ample codes show that one is rare."""
_EDGE = 1e-3
_IDENTITY = np.array([0.0, 1.0, 1.0, 0.0])
_PRECISION = np.diag([0.1, 2.0, 2.0, 2.0])
"""Of the prior that the probabilities are right as they are."""


class Shortfall(NamedTuple):
    """What has yet to be coded blind before a calibration can carry an interval."""

    units: int
    documents: int

    def __bool__(self) -> bool:
        return any(self)


class Recalibration(NamedTuple):
    """Beta calibration: a logistic regression of the hand codes on log p and log(1 − p).

    Any survey weight is one more feature, so that the errors cancel in a weighted share too.
    """

    features: Floats
    """Shape (rows, coefficients)."""
    rates: Floats
    """By row."""
    checked: Ints
    """The rows that it was fitted to."""
    errors: Floats
    """For each of those, its code less its rate."""
    inverse_hessian: Floats


def shortfall(truth: Codes, document_of: Ints) -> Shortfall:
    checked = truth != MISSING
    count, found = int(checked.sum()), int((truth == YES).sum())
    rarer = min(found, count - found)
    needed = min(AMPLE, MIN_EXAMPLES * count / rarer if rarer else AMPLE if count else 2 * MIN_CHECKED)
    documents = min(MIN_GROUPS, int(document_of.max()) + 1) - len(np.unique(document_of[checked]))
    return Shortfall(max(math.ceil(max(needed, MIN_CHECKED)) - count, 0), max(documents, 0))


def calibrate(probabilities: Floats, truth: Codes, weights: Floats | None = None) -> Recalibration:
    """`truth` is MISSING but for fair, held-out hand codes. Without any, the probabilities stay."""
    from scipy.special import expit

    inner = probabilities.astype(np.float64).clip(_EDGE, 1 - _EDGE)
    heavier = np.zeros(len(inner)) if weights is None else weights / weights.mean() - 1
    features = np.column_stack([np.ones(len(inner)), np.log(inner), -np.log1p(-inner), heavier])
    checked = np.flatnonzero(truth != MISSING)
    coefficients, hessian = _fit(features[checked], truth[checked])
    rates = expit(features @ coefficients) if len(checked) else probabilities.astype(np.float64)
    errors = truth[checked] - rates[checked]
    return Recalibration(features, rates, checked, errors, np.linalg.inv(hessian))


def calibrated_rates(probabilities: Floats, truth: Codes) -> Floats:
    """The rates of every category at once, in the shape of `probabilities`."""
    rates = [calibrate(*own).rates for own in zip(probabilities.T, truth.T, strict=True)]
    return np.array(rates, np.float32).T.reshape(probabilities.shape)


def _fit(features: Floats, codes: Codes) -> tuple[Floats, Floats]:
    """The most probable coefficients and the Hessian there, by Newton's method from a flat curve."""
    from scipy.special import expit

    coefficients = np.zeros(len(_IDENTITY))
    for _ in range(50):
        rates = expit(features @ coefficients)
        hessian = (features.T * (rates * (1 - rates))) @ features + _PRECISION
        step = np.linalg.solve(hessian, (codes - rates) @ features - _PRECISION @ (coefficients - _IDENTITY))
        coefficients += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-8:
            break
    return coefficients, hessian

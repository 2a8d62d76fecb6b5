"""Turn a model's probabilities into the rates at which people give the code."""

import math
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints
from lvm_core.evaluation.intervals import MIN_GROUPS

MIN_CHECKED, MIN_EXAMPLES, AMPLE = 50, 10, 300
"""Intervals need so many blind codes, with so many of yes and of no. Ample codes show that one is rare."""
UNSEEN_EFFECT = 1.0
"""The variance of documents' effects on the log odds, until their errors show otherwise."""
UNSEEN_WEIGHT = 0.1
_EDGE = 1e-3
_IDENTITY = np.array([0.0, 1.0, 1.0])
_PRECISION = np.diag([0.1, 2.0, 2.0])
"""Of the prior that the probabilities are right as they are."""


class Shortfall(NamedTuple):
    """What has yet to be coded blind before a calibration can carry an interval."""

    units: int
    documents: int

    def __bool__(self) -> bool:
        return any(self)


class Calibration(NamedTuple):
    """Beta calibration: a logistic regression of the hand codes on log p and log(1 − p)."""

    features: Floats
    """Shape (rows, 3)."""
    rates: Floats
    """By row."""
    checked: Ints
    """The rows that it was fitted to."""
    errors: Floats
    """For each of those, its code less its rate."""
    inverse_hessian: Floats
    document_effect: float
    """The variance between documents of a shift in the log odds, which makes their errors go together."""


def shortfall(truth: Codes, document_of: Ints) -> Shortfall:
    checked = truth != MISSING
    count, found = int(checked.sum()), int((truth == YES).sum())
    rarer = min(found, count - found)
    needed = min(AMPLE, MIN_EXAMPLES * count / rarer if rarer else AMPLE if count else 2 * MIN_CHECKED)
    documents = min(MIN_GROUPS, int(document_of.max()) + 1) - len(np.unique(document_of[checked]))
    return Shortfall(max(math.ceil(max(needed, MIN_CHECKED)) - count, 0), max(documents, 0))


def calibrate(probabilities: Floats, truth: Codes, document_of: Ints) -> Calibration:
    """`truth` is MISSING but for fair, held-out hand codes. Without any, the probabilities stay."""
    from scipy.special import expit

    inner = probabilities.astype(np.float64).clip(_EDGE, 1 - _EDGE)
    features = np.column_stack([np.ones(len(inner)), np.log(inner), -np.log1p(-inner)])
    checked = np.flatnonzero(truth != MISSING)
    coefficients, hessian = _fit(features[checked], truth[checked])
    rates = expit(features @ coefficients) if len(checked) else probabilities.astype(np.float64)
    errors = truth[checked] - rates[checked]
    effect = _document_effect(errors, rates[checked], document_of[checked])
    return Calibration(features, rates, checked, errors, np.linalg.inv(hessian), effect)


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


def _document_effect(errors: Floats, rates: Floats, document_of: Ints) -> float:
    """By the products of errors within documents, against what an effect of variance 1 would make them."""

    def pairs(values: Floats) -> float:
        return float((np.bincount(document_of, values) ** 2).sum() - (values**2).sum())

    if not len(errors):
        return UNSEEN_EFFECT
    documents, possible = len(np.unique(document_of)), pairs(rates * (1 - rates))
    # The fit has absorbed the documents' mean effect.
    found = max(pairs(errors), 0) * documents / max(documents - 1, 1)
    return (found + UNSEEN_EFFECT * UNSEEN_WEIGHT) / (possible + UNSEEN_WEIGHT)

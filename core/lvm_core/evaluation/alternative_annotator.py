"""The alternative-annotator test: could a model replace a human coder? (Calderon, Reichart and Dror 2025)

An item is one category of one unit. The model is matched against one coder at a time. An item goes to
whichever of the two agrees with more of the other coders, and to both in a tie.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes

MIN_CODERS = 3
MIN_ITEMS = 30
"""A coder with fewer items is not tested, since the t-test would not hold."""
EPSILON = 0.15
"""The share of items by which a coder may lead and still count as beaten, since a model costs less."""
FALSE_DISCOVERY_RATE = 0.05


class AlternativeAnnotator(NamedTuple):
    epsilon: float
    coders: tuple[str, ...]
    beaten: tuple[str, ...]
    advantage: float
    """The model's share of wins, as the mean over the coders."""
    telling: bool = True
    """False where a model that never gives a code passes too, as it does if nearly all items are "no"."""

    @property
    def winning_rate(self) -> float:
        return len(self.beaten) / len(self.coders)

    @property
    def passes(self) -> bool:
        return self.winning_rate >= 0.5


def alternative_annotator(
    humans: Mapping[str, Codes], predicted: Codes, epsilon: float = EPSILON
) -> AlternativeAnnotator | None:
    """None without three coders who each share enough items with another coder and the model."""
    if len(humans) < MIN_CODERS:
        return None
    readers = sum((codes != MISSING).view(np.uint8) for codes in humans.values())
    items = (readers > 1) & (predicted != MISSING)
    answers, model = {coder: codes[items] for coder, codes in humans.items()}, predicted[items]
    if sum(np.count_nonzero(own != MISSING) >= MIN_ITEMS for own in answers.values()) < MIN_CODERS:
        return None
    silent = _tested(answers, np.full_like(model, NO), epsilon)
    return _tested(answers, model, epsilon)._replace(telling=not silent.passes)


def _tested(answers: Mapping[str, Codes], model: Codes, epsilon: float) -> AlternativeAnnotator:
    from scipy import stats

    votes = np.array([np.sum([own == label for own in answers.values()], axis=0) for label in (NO, YES)])
    p_values, advantages = {}, []
    for coder, own in answers.items():
        items = np.flatnonzero(own != MISSING)
        if len(items) >= MIN_ITEMS:
            human_matches = votes[own[items], items] - 1
            model_matches = votes[model[items], items] - (model[items] == own[items])
            lead = np.sign(human_matches - model_matches)
            advantages.append(np.mean(lead <= 0))
            constant = float(lead[0] >= epsilon)
            p_values[coder] = (
                stats.ttest_1samp(lead, epsilon, alternative="less")[1] if lead.std() else constant
            )
    adjusted = stats.false_discovery_control(list(p_values.values()), method="by")
    beaten = tuple(coder for coder, p in zip(p_values, adjusted, strict=True) if p <= FALSE_DISCOVERY_RATE)
    return AlternativeAnnotator(epsilon, tuple(p_values), beaten, float(np.mean(advantages)))

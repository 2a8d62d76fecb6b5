"""Whether the codes bear out each definition. The fit's own gains are too slow to undo a misleading one."""

import numpy as np
from scipy.special import expit, logit

from lvm_core.arrays import Floats, Mask

SURPRISES, STEEPNESS = 0.45, 5
"""Under a sound definition, this share of the examples rank anywhere, and the rest as Beta(STEEPNESS, 1)."""
USUALLY_SOUND, USUAL_DEFINITIONS = 0.95, 3
"""The share of sound definitions that is expected, and as how many categories that expectation counts."""
DOUBT = 0.25
"""A chance this near to 0 or 1 counts as certain."""


def trust_in(probabilities: Floats, given: Mask) -> Floats:
    """From 0 to 1, by the chance that each definition is sound, given its probabilities for some units.

    Under an unsound one, the units with the code rank anywhere. Categories with many examples tell how far
    to trust the others.
    """
    ranks = (probabilities.argsort(axis=0).argsort(axis=0) + 0.5) / max(len(probabilities), 1)
    densities = SURPRISES + (1 - SURPRISES) * STEEPNESS * ranks ** (STEEPNESS - 1)
    log_ratios, sound = (np.log(densities) * given).sum(axis=0), USUALLY_SOUND
    for _ in range(30):
        trust = expit(logit(sound) + log_ratios)
        sound = (trust.sum() + USUALLY_SOUND * USUAL_DEFINITIONS) / (len(trust) + USUAL_DEFINITIONS)
    return np.clip((trust - DOUBT) / (1 - 2 * DOUBT), 0, 1)

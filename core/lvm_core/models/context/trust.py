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


def support(probabilities: Floats, given: Mask) -> Floats:
    """For each category, the log odds that its examples rank as under a sound prior, and not at random."""
    ranks = (probabilities.argsort(axis=0).argsort(axis=0) + 0.5) / max(len(probabilities), 1)
    return (np.log(SURPRISES + (1 - SURPRISES) * STEEPNESS * ranks ** (STEEPNESS - 1)) * given).sum(axis=0)


def trust_in(supports: Floats) -> Floats:
    """From 0 to 1, by the chance that each is sound. Those with many examples tell how many of them are."""
    sound = USUALLY_SOUND
    for _ in range(30):
        trust = expit(logit(sound) + supports)
        sound = (trust.sum() + USUALLY_SOUND * USUAL_DEFINITIONS) / (len(trust) + USUAL_DEFINITIONS)
    return np.clip((trust - DOUBT) / (1 - 2 * DOUBT), 0, 1)


def weights_by_trust(of_definitions: Floats, of_names: Floats) -> tuple[Floats, Floats]:
    """From their supports. Where a definition misleads, the name may be sound or not."""
    definitions = trust_in(of_definitions - np.logaddexp(of_names, 0) + np.log(2))
    return definitions, (1 - definitions) * trust_in(of_names)

"""Estimate how much of what the sentence adds to a word belongs to the word itself."""

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.models.context.features import Features, indicators, project, weighted_sums
from lvm_core.models.context.weights import Usual, Weights

RIDGE = 0.3
STEM_PRIOR_USES = 1
"""A stem's own average counts for this many uses less, in favour of what its vector suggests."""


def usual_terms(features: Features, weights: Weights, sample: Ints) -> Usual:
    """Regress each form's mean term on its vector, then give each stem most of what that leaves over."""
    words = features.words_of(sample)
    forms, form_of, uses = np.unique(features.form_of[words], return_inverse=True, return_counts=True)
    terms = project(features.in_sentence, weights.in_sentence, features.places[words])
    means = indicators(form_of[:, None], len(forms)).T @ terms / uses[:, None].astype(np.float32)
    bias = means.sum(axis=0) / max(len(means), 1)

    whitening = features.whitenings["alone"]
    moments = weighted_sums(features.alone, means - bias, forms)
    alone = whitening.regress(moments, len(forms), RIDGE).astype(np.float16)
    bias -= alone @ whitening.centre

    left_over = (means - bias - project(features.alone, alone, forms)) * uses[:, None]
    by_stem = indicators(features.stem_of_form[forms, None], len(features.stems) + 1).T
    stem = (by_stem @ left_over).T / (by_stem @ uses + STEM_PRIOR_USES)
    stem[:, 0] = 0
    return Usual((bias + weights.gist @ features.whitenings["gist"].centre)[:, None], stem, alone)

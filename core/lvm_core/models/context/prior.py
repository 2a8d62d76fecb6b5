"""The weights that a codebook alone gives, at the usual level of the user's own text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, parent_columns
from lvm_core.models.context.features import Features, project, weighted_sums

SPREADS = {"alone": 0.6, "in_sentence": 0.8}
"""The standard deviations of a word's two similarities in its logit. The gist's is about 1."""
MULTILINGUAL_SPREADS = {"alone": 0.25, "in_sentence": 1.2}
"""There a single word's vector says much less."""
USUAL_AGREEMENT, AGREEMENT_GAIN = 0.55, 4.0
"""The gist counts for more where it correlates with the words by more than this."""
FEEDBACK, KEPT, RIDGE, RIVALRY = 1.4, 0.4, 10.0, 2.0
"""See `_with_feedback`."""
FEEDBACK_UNITS = 100
"""With this many units, feedback has half its weight."""
CUT, CUT_PER_SKEW, MIN_CUT = 0.3, 1.0, 1.0
"""A unit has the category from this many standard deviations on. A long tail means a rare category."""
CUT_PROBABILITY = 0.33
USUAL_UNITS, USUAL_LEVEL, USUAL_SPREAD = 15, 4.3, 2.2
"""What is usual in any corpus counts as this many units, so that a handful of texts can still be judged."""
WORD_PIVOT, GIST_PIVOT = 2.5, 1.5
BASE_RATE = 0.08
"""The share of the units that is expected for a category of which the codebook says nothing."""


class Prior(NamedTuple):
    """The mean of the weights before any code. Each array has one line a category."""

    bias: Floats
    alone: Floats
    in_sentence: Floats
    gist: Floats
    word_pivot: Floats
    """A change of gain leaves a word where it was if its two terms sum to this, as a weak trigger's do."""
    gist_pivot: Floats

    @property
    def described(self) -> Mask:
        """Whether the codebook says anything of the category."""
        return np.count_nonzero(np.hstack([self.alone, self.in_sentence]), axis=1) > 0

    def part(self, columns: Ints) -> "Prior":
        return Prior._make(field[columns] for field in self)


def blended(priors: Sequence[Prior], weights: Sequence[Floats], features: Features) -> Prior:
    """Each has a weight for each category. What those leave of 1 goes to knowing only the base rate."""
    shares = np.array(weights) * [prior.described for prior in priors]
    fields = [np.einsum("pk,pk...->k...", shares, np.array(own)) for own in zip(*priors, strict=True)]
    fields[0] += (1 - shares.sum(axis=0)) * (np.log(BASE_RATE) - features.usual_log_length)
    return Prior._make(field.astype(np.float32) for field in fields)


def prior_of(directions: dict[str, Floats], categories: Codebook, features: Features, sample: Ints) -> Prior:
    """`sample` has units with words, on which the usual level of each similarity is measured."""
    batches = [
        _scaled_words(directions, own, features, sample)
        for own in features.batches(np.arange(len(categories)))
    ]
    alone, in_sentence, word_level, by_unit = map(np.concatenate, zip(*batches, strict=True))
    pooled = by_unit.T
    gist, gists = _standardised(directions["gist"], features, sample)
    level, spread = _moments(pooled, USUAL_LEVEL, 1)
    agreement = _mean((pooled - level) / spread * gists, USUAL_AGREEMENT)
    weight = np.exp(AGREEMENT_GAIN * (agreement - USUAL_AGREEMENT))
    scores = pooled + weight * gists
    level, spread = _moments(scores, USUAL_LEVEL, USUAL_SPREAD)
    cut = level + spread * np.maximum(
        CUT + CUT_PER_SKEW * _mean(((scores - level) / spread) ** 3, 1), MIN_CUT
    )

    gist = weight[:, None] * _with_feedback(gist, gists, _guesses(scores - cut, categories), features, sample)
    gists = project(features.gist, gist, sample)
    gist_level = _mean(gists, 0)
    if len(sample):  # Feedback changes the order of the units, and not how many have the category.
        ranks = np.minimum((scores < cut).sum(axis=0, keepdims=True), len(sample) - 1)
        moved = np.sort(pooled + gists - gist_level, axis=0) - np.sort(scores, axis=0)
        cut += np.take_along_axis(moved, ranks, axis=0)[0]
    bias = np.log(-np.log1p(-CUT_PROBABILITY)) - cut - word_level - gist_level
    prior = Prior(bias, alone, in_sentence, gist, word_level + WORD_PIVOT, gist_level + GIST_PIVOT)
    return blended([prior], [np.ones(len(bias))], features)


def _scaled_words(
    directions: dict[str, Floats], columns: Ints, features: Features, sample: Ints
) -> tuple[Floats, Floats, Floats, Floats]:
    """The two directions for words, the mean of their sum, and its log-sum-exp in each unit."""
    words, lengths = features.words_of(sample), features.lengths[sample]
    scaled = {term: directions[term][columns] for term in SPREADS}
    scores = {
        "alone": project(features.alone, scaled["alone"])[features.form_of[words]],
        "in_sentence": project(features.in_sentence, scaled["in_sentence"], features.places[words]),
    }
    spreads = MULTILINGUAL_SPREADS if features.has_word_network else SPREADS
    if not all(directions[term].any() for term in SPREADS):
        spreads = dict.fromkeys(SPREADS, sum(SPREADS.values()))
    levels = []
    for term, score in scores.items():
        level, spread = _moments(score, 0, features.whitenings[term].usual_spread, 1)
        scale = spreads[term] / spread
        score -= level
        score *= scale
        scaled[term] *= scale[:, None]
        levels.append(level * scale)
    odds = np.exp(np.minimum(scores["alone"] + scores["in_sentence"], 50))
    pooled = np.log(np.add.reduceat(odds, lengths.cumsum() - lengths))
    return scaled["alone"], scaled["in_sentence"], levels[0] + levels[1], pooled.T


def _standardised(directions: Floats, features: Features, sample: Ints) -> tuple[Floats, Floats]:
    """Directions for gists that give a standard deviation of 1, and the sample's centred scores."""
    scores = project(features.gist, directions, sample)
    level, spread = _moments(scores, 0, features.whitenings["gist"].usual_spread)
    return directions / spread[:, None], (scores - level) / spread


def _guesses(margins: Floats, categories: Codebook) -> Floats:
    """Rough chances of each category in each unit, which are lower where a sibling has a better claim."""
    odds = np.exp(np.minimum(margins, 20))
    parents = np.array([-1 if parent is None else parent for parent in parent_columns(categories)])
    rivals = odds @ ((parents == parents[:, None]) & ~np.eye(len(parents), dtype=bool))
    return odds / (2 + odds + RIVALRY * rivals)


def _with_feedback(gist: Floats, gists: Floats, guesses: Floats, features: Features, sample: Ints) -> Floats:
    """Mostly the direction in which the likely units lie, by a ridge regression of the guesses on the gists.

    It learns how this corpus speaks of a topic. A topic shows in the skew of its gists' scores.
    """
    centred = guesses - guesses.sum(axis=0) / max(len(sample), 1)
    whitening = features.whitenings["gist"]
    found = whitening.regress(weighted_sums(features.gist, centred, sample), len(sample), RIDGE)
    lengths = np.sqrt(np.square(found @ whitening.axes) @ whitening.variances)
    weight = FEEDBACK * np.clip(_mean(gists**3, 0), 0.2, 1.2) * gist.any(axis=1) / np.maximum(lengths, 1e-6)
    trust = len(sample) / (len(sample) + FEEDBACK_UNITS)
    return (1 - trust) * gist + trust * (KEPT * gist + weight[:, None] * found)


def _moments(scores: Floats, mean: float, spread: float, count: int = USUAL_UNITS) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, drawn toward the usual ones."""
    own = _mean(scores, mean, count)
    return own, np.sqrt(_mean(np.square(scores - own), spread**2, count))


def _mean(values: Floats, usual: float, count: int = USUAL_UNITS) -> Floats:
    """Of each column, as if it had `count` more values of the usual kind."""
    return (values.sum(axis=0) + count * usual) / (len(values) + count)

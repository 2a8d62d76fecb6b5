"""What a fit moves: each weight's distance from the prior, in the units that its penalty applies to."""

from collections.abc import Collection

import numpy as np

from lvm_core.arrays import Floats
from lvm_core.models.context.features import Features
from lvm_core.models.context.prior import Prior
from lvm_core.models.context.weights import EXAMPLE_WEIGHT, Weights

PENALTIES = {
    "bias": 0.6,
    "word_gain": 10.0,
    "gist_gain": 10.0,
    "example": 0.1,
    "length": 1.0,
    "alone": 0.6,
    "in_sentence": 0.3,
    "gist": 1.5,
    "stem": 1.8,
    "pair": 1.1,
}
"""Each times half the sum of squares of those coordinates, against the loss summed over units."""
SHARED = 3
"""The first coordinates, which say how far the codebook can be trusted."""
FIXED = 4
"""The penalties of the first coordinates are the same for every category."""
WHITENING = {"alone": 0.0, "in_sentence": 0.3, "gist": 0.0}


class Coordinates:
    """A point has one line a category. At 0, the weights are the prior's.

    A gain scales all that the definition says of words, or of gists. `frozen` terms stay at the prior's.
    """

    def __init__(self, features: Features, frozen: Collection[str] = ()) -> None:
        self._centres = {term: each.centre for term, each in features.whitenings.items()}
        self._bases = {}
        words = max(int(features.coded_uses.sum()), 1)
        mean_squares = dict.fromkeys(PENALTIES, np.ones(1)) | {
            "word_gain": np.full(1, 4.0),
            "example": np.full(1, 0.1),
            "length": np.full(1, 0.3),
            "stem": np.bincount(features.stem_of_form, features.coded_uses, len(features.stems) + 1) / words,
            "pair": np.bincount(features.pair_of, minlength=len(features.pairs))
            / max(len(features.pair_of), 1),
        }
        for term, whitening in features.whitenings.items():
            gains = whitening.gains(WHITENING[term])
            self._bases[term], mean_squares[term] = whitening.axes * gains, whitening.variances * gains**2
        sizes = [len(each) for each in mean_squares.values()]
        self._cuts = np.cumsum(sizes)[:-1]
        self.mean_squares = np.concatenate(list(mean_squares.values()), dtype=np.float32)
        """Roughly, of each coordinate's feature."""
        self._penalties = np.repeat(list((PENALTIES | dict.fromkeys(frozen, 1e9)).values()), sizes).astype(
            np.float32
        )

    def penalties(self, strengths: Floats) -> Floats:
        found = self._penalties * strengths[:, None].astype(np.float32)
        found[:, :FIXED] = self._penalties[:FIXED]
        return found

    def weights_at(self, point: Floats, prior: Prior) -> Weights:
        own = dict(zip(PENALTIES, np.split(point, self._cuts, axis=1), strict=True))
        word_gain, gist_gain = own.pop("word_gain"), own.pop("gist_gain")
        bias = own["bias"] + prior.bias[:, None] - word_gain * prior.word_pivot[:, None]
        bias -= gist_gain * prior.gist_pivot[:, None]
        for term, basis in self._bases.items():
            learned = own[term] @ basis.T
            bias -= (learned @ self._centres[term])[:, None]
            own[term] = learned + (1 + (gist_gain if term == "gist" else word_gain)) * getattr(prior, term)
        return Weights(**own | {"bias": bias, "example": own["example"] + EXAMPLE_WEIGHT})

    def gradient(self, in_weights: Weights, prior: Prior) -> Floats:
        own, total = in_weights._asdict(), in_weights.bias
        along = {term: np.vecdot(own[term], getattr(prior, term))[:, None] for term in self._bases}
        own["word_gain"] = along["alone"] + along["in_sentence"] - total * prior.word_pivot[:, None]
        own["gist_gain"] = along["gist"] - total * prior.gist_pivot[:, None]
        for term, basis in self._bases.items():
            own[term] = (own[term] - total * self._centres[term]) @ basis
        return np.hstack([own[term] for term in PENALTIES])

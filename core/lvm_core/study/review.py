"""One category's likeliest uncoded units, in an order that follows the answers without a refit."""

from collections.abc import Sequence

import numpy as np

from lvm_core.arrays import MISSING, Floats, Ints
from lvm_core.models.catalogue import kind_of
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress
from lvm_core.study.results import Results
from lvm_core.study.suggestions import reserved_rows

CANDIDATES = 1000
MEMORY = 200
"""The latest answers that the order follows."""
NOISE, PULL = 3.0, 12.0
"""Of the Gaussian process: an answer's variance, and its weight against the model's standardised logits."""


class ReviewQueue:
    """Answers move the units that resemble them. The codes that follow must be marked as picked."""

    def __init__(self, results: Results, column: int, progress: Progress = SILENT) -> None:
        project, probabilities = results.project, results.probabilities[:, column].astype(np.float64)
        open_rows = project.corpus.training_codes()[:, column] == MISSING
        open_rows[reserved_rows(project)] = False
        rows = np.flatnonzero(open_rows)
        self._rows = rows[np.argsort(-probabilities[rows], kind="stable")[:CANDIDATES]]
        clipped = np.clip(probabilities[self._rows], 1e-6, 1 - 1e-6)
        logits = np.log(clipped / (1 - clipped))
        self._prior = logits / (logits.std() or 1) if len(logits) else logits
        self._likeness = _likeness(
            project.corpus.units.texts_of(self._rows), results.run.model.settings, progress
        )
        self._answers: dict[int, bool | None] = {}
        """By position among the candidates, in the order given. None is a skip."""
        self._order = np.arange(len(self._rows))

    @property
    def current(self) -> int | None:
        return next(iter(self.upcoming(1).tolist()), None)

    @property
    def found(self) -> int:
        return sum(map(bool, self._answers.values()))

    @property
    def answered(self) -> int:
        return sum(answer is not None for answer in self._answers.values())

    def upcoming(self, count: int) -> Ints:
        return self._rows[self._order[:count]]

    def answer(self, row: int, given: bool | None) -> None:
        """None skips the unit."""
        self._answers[self._rows.tolist().index(row)] = given
        self._reorder()

    def forget(self, row: int) -> None:
        self._answers.pop(self._rows.tolist().index(row), None)
        self._reorder()

    def _reorder(self) -> None:
        places = [place for place, answer in self._answers.items() if answer is not None][-MEMORY:]
        surprises = np.array([self._answers[place] for place in places], float) - 0.5
        among = self._likeness[np.ix_(places, places)] + NOISE * np.eye(len(places))
        scores = self._prior + PULL * self._likeness[:, places] @ np.linalg.solve(among, surprises)
        order = np.argsort(-scores, kind="stable")
        self._order = order[~np.isin(order, list(self._answers))]


def _likeness(texts: Sequence[str], settings: ModelSettings, progress: Progress) -> Floats:
    """The cosine of every two texts, without what all have in common: by meaning, or else by their stems."""
    if not texts:
        return np.zeros((0, 0))
    if kind_of(settings.name).needs_encoder and settings.in_sentence_vectors:
        from lvm_core.encoder.encoder import load_encoder

        vectors = load_encoder(settings.encoder).sentences(texts, progress)
        products: Floats = vectors @ vectors.T
    else:
        products = _shared_stems(texts, settings, progress)
    means = products.mean(axis=0)
    return _cosines(products - means - means[:, None] + means.mean())


def _shared_stems(texts: Sequence[str], settings: ModelSettings, progress: Progress) -> Floats:
    from scipy.sparse import csr_array

    from lvm_core.models.latent.vocabulary import read_texts

    vocabulary, tokens = read_texts(texts, settings, progress, with_pairs=False)
    rarity = np.log1p(len(texts) / np.bincount(tokens.words)[tokens.words])
    vectors = csr_array((rarity, tokens.words, tokens.bounds), (len(texts), len(vocabulary.stems)))
    return _cosines((vectors @ vectors.T).toarray())


def _cosines(products: Floats) -> Floats:
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    return products / lengths / lengths[:, None]

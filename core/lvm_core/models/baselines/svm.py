"""The paper's two support vector machines, one for each category."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from lvm_core.arrays import MISSING, Codes, Floats, Ints, bounds_of, runs
from lvm_core.errors import InputError
from lvm_core.models.baselines.trainer import BaselineTrainer, Margins, varied
from lvm_core.models.latent.tokens import Tokens, join_pairs, pair_keys
from lvm_core.progress import Progress

PAIR_FREQUENCIES = (1, 2, 4, math.inf)
PAPER_PAIR_FREQUENCIES = (*range(1, 11), math.inf)
LINEAR_COST, KERNEL_COST = 0.3, 0.1
MAX_PRODUCTS = 40_000_000
# liblinear shuffles with one generator for the whole process, so fits side by side would not be repeatable.
_ONE_FIT_AT_A_TIME = threading.Lock()

Features = Callable[[Ints, Ints], csr_array]


class BigramSvmTrainer(BaselineTrainer):
    """Linear, on stems and on the neighbouring pairs that occur at least as often as its option says."""

    def options(self) -> Sequence[float]:
        return PAPER_PAIR_FREQUENCIES if self.settings.paper else PAIR_FREQUENCIES

    def learn(self, tokens: Tokens, codes: Codes, option: float, progress: Progress) -> Margins:
        pairs, frequencies = np.unique(pair_keys(tokens.words, tokens.bounds), return_counts=True)
        stems, pairs = np.unique(tokens.words), pairs[(frequencies >= option) & (pairs > 0)]

        def counts(words: Ints, bounds: Ints) -> csr_array:
            return hstack(
                [_matrix(words, bounds, stems), _matrix(pair_keys(words, bounds), bounds, pairs)], "csr"
            )

        return _learn(_Weighted.of(counts, tokens), tokens, codes, LINEAR_COST, self.settings.paper, progress)


class WordSvmTrainer(BaselineTrainer):
    """On stems, with the kernel (x·y + 1)².

    A sentence has few words, so the kernel's features can be written out, and solved as a linear machine.
    Unlike a kernel solver, that grows no faster than the corpus, and is quick to cancel.
    """

    def learn(self, tokens: Tokens, codes: Codes, option: float, progress: Progress) -> Margins:
        stems = np.unique(tokens.words)
        weighted = _Weighted.of(lambda words, bounds: _matrix(words, bounds, stems), tokens)
        products = np.unique(_products(weighted(tokens.words, tokens.bounds))[0])

        def features(words: Ints, bounds: Ints) -> csr_array:
            return quadratic_features(weighted(words, bounds), products)

        return _learn(features, tokens, codes, KERNEL_COST, self.settings.paper, progress)


@dataclass(frozen=True, eq=False)
class _Weighted:
    """Counts as tf-idf vectors of unit length."""

    counts: Features
    weights: Floats

    @classmethod
    def of(cls, counts: Features, tokens: Tokens) -> "_Weighted":
        matrix = counts(tokens.words, tokens.bounds)
        sentences = np.bincount(matrix.indices, minlength=matrix.shape[1])
        return cls(counts, np.log((1 + matrix.shape[0]) / (1 + sentences)) + 1)

    def __call__(self, words: Ints, bounds: Ints) -> csr_array:
        matrix = self.counts(words, bounds)
        matrix.data *= self.weights[matrix.indices]
        return normalize(matrix)


def quadratic_features(vectors: csr_array, products: Ints) -> csr_array:
    """Rows whose dot products are (x·y + 1)² − 1, over the listed products. The intercept adds the 1."""
    keys, bounds, values = _products(vectors)
    return hstack([vectors * math.sqrt(2), _matrix(keys, bounds, products, values)], "csr")


def _products(vectors: csr_array) -> tuple[Ints, Ints, Floats]:
    """Each entry times itself and every later one in its row: the keys, the rows' bounds and the values."""
    vectors.sort_indices()
    entries = np.arange(vectors.nnz)
    later = vectors.indptr[1:].repeat(np.diff(vectors.indptr)) - entries
    if later.sum() > MAX_PRODUCTS:
        raise InputError(
            f"svm-words pairs every two words of a sentence, and can hold {MAX_PRODUCTS:,} pairs. "
            f"These sentences have {later.sum():,}. Use svm-bigrams instead."
        )
    first, second = entries.repeat(later), runs(entries, later)
    values = vectors.data[first] * vectors.data[second] * np.where(first == second, 1, math.sqrt(2))
    return (
        join_pairs(vectors.indices[first], vectors.indices[second]),
        bounds_of(later)[vectors.indptr],
        values,
    )


def _matrix(keys: Ints, bounds: Ints, columns: Ints, values: Floats | None = None) -> csr_array:
    """Sum each sentence's values (or ones) by key, dropping keys that the sorted columns lack."""
    places = columns.searchsorted(keys)
    known = np.append(columns, -1)[places] == keys
    kept = np.ones(known.sum()) if values is None else values[known]
    # One spare column, because scikit-learn refuses a matrix without any.
    shape = len(bounds) - 1, len(columns) + 1
    matrix = csr_array(
        (kept, places[known].astype(np.int32), bounds_of(known)[bounds].astype(np.int32)), shape
    )
    matrix.sum_duplicates()
    return matrix


def _learn(
    features: Features, tokens: Tokens, codes: Codes, cost: float, paper: bool, progress: Progress
) -> Margins:
    """The paper cuts at a margin of 0, where weighted classes would give up precision for recall."""
    matrix = features(tokens.words, tokens.bounds)
    weights, intercepts = np.zeros((matrix.shape[1], codes.shape[1]), np.float32), np.zeros(codes.shape[1])
    for column in progress.over(np.flatnonzero(varied(codes)).tolist()):
        known = codes[:, column] != MISSING
        machine = LinearSVC(
            C=1 if paper else cost, class_weight=None if paper else "balanced", random_state=0
        )
        machine.set_params(dual=True, tol=0.01, max_iter=10_000)
        with _ONE_FIT_AT_A_TIME:
            machine.fit(matrix if known.all() else matrix[known], codes[known, column])
        weights[:, column], intercepts[column] = machine.coef_[0], machine.intercept_[0]
    return lambda words, bounds: features(words, bounds).astype(np.float32) @ weights + intercepts

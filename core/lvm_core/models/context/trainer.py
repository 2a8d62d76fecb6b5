"""Fit the context model to any part of some texts that were encoded once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lvm_core.arrays import MISSING, YES, Floats, Ints
from lvm_core.corpus.codebook import Codebook
from lvm_core.encoder.encoder import Encoder, load_encoder
from lvm_core.models.context.coordinates import Coordinates
from lvm_core.models.context.definitions import directions_of
from lvm_core.models.context.evidence import Evidence, evidence_of
from lvm_core.models.context.features import Features
from lvm_core.models.context.learning import Problem, learn
from lvm_core.models.context.prior import Prior, blended, prior_of
from lvm_core.models.context.reading import read, stemmer_for
from lvm_core.models.context.scorer import ContextScorer
from lvm_core.models.context.threads import one_blas_thread
from lvm_core.models.context.thresholds import expected_thresholds, within_evidence
from lvm_core.models.context.trust import support, weights_by_trust
from lvm_core.models.context.usual import usual_terms
from lvm_core.models.context.vocabulary import KnownWords, signs_of
from lvm_core.models.context.weights import VectorWeights, Weights
from lvm_core.models.model import Model, TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress

SAMPLE, SAMPLE_WORDS, LEAST_SAMPLE = 3000, 150_000, 200
"""Units enough to measure the usual level of a score. Of long ones, fewer must do."""
FADING_CODES = 100
"""This many codes of a category halve the weight of its definition. Picked ones do not count."""
UNITS_FOR_FOREIGN = 200
"""With this many coded units, a text in which the model knows few words is likely in another language."""
BOUND_TO_LANGUAGE = "alone", "stem", "pair", "length"
STEP = 1 / 64
"""The weights of stems and pairs are rounded to this. Most become 0, which keeps a model file small."""


class ContextTrainer:
    def __init__(self, texts: Sequence[str], settings: ModelSettings, progress: Progress = SILENT) -> None:
        self.settings = settings
        self.encoder = load_encoder(settings.encoder)
        self.reading = read(texts, settings, self.encoder, progress)

    @one_blas_thread()
    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model:
        progress(0, "Learning from the word vectors")
        features = Features(self.reading, training.rows, training.coded)
        sample, ignored = _sample(features, training), self._ignored(training)
        fit = _Fit(self.settings, self.encoder, training, features, evidence_of(features, training), sample)
        travels = features.has_word_network and training.coded.sum() >= UNITS_FOR_FOREIGN
        problem, before, weights = fit.learn((), progress.between(0.1, 0.55 if travels else 0.95))
        _silence(ignored, weights, features)
        thresholds = fit.thresholds(problem, before, weights)
        defined, foreign = _vector_weights(problem.prior), None
        defined.bias[~training.learnable | ~problem.prior.described] = -np.inf
        if travels:
            foreign = _vector_weights(fit.learn(BOUND_TO_LANGUAGE, progress.between(0.55, 0.95))[-1])

        halved = _vector_weights(weights)._asdict()
        weights = weights._replace(stem=_rounded(weights.stem), pair=_rounded(weights.pair), **halved)
        usual = usual_terms(features, weights, sample)
        scorer = ContextScorer(
            self.settings,
            self.encoder.fingerprint,
            _known_words(features),
            weights,
            usual._replace(stem=_rounded(usual.stem)),
            features.usual_log_length,
            ignored,
            defined,
            [category.examples for category in training.categories],
            foreign,
        )
        return Model(self.settings, training.categories, scorer, thresholds, _remarks(features, training))

    def _ignored(self, training: TrainingSet) -> list[tuple[str, int]]:
        stem = stemmer_for(self.settings)
        columns = {category.id: column for column, category in enumerate(training.categories)}
        return [(stem(word), columns[id_]) for id_, word in self.settings.ignored if id_ in columns]


@dataclass(frozen=True, eq=False)
class _Fit:
    settings: ModelSettings
    encoder: Encoder
    training: TrainingSet
    features: Features
    evidence: Evidence
    sample: Ints

    def learn(self, frozen: Collection[str], progress: Progress) -> tuple[Problem, Floats, Weights]:
        """The problem with the codebook's prior, the sample's probabilities under that, and the weights."""
        training, categories, given = self.training, self.training.categories, self.training.codes == YES
        coordinates = Coordinates(self.features, frozen)
        problem = Problem(self.features, coordinates, self.evidence, self._prior(categories, frozen))
        before = problem.before_codes(self.sample)
        by_name, named = problem.prior, before
        names = tuple(replace(category, definition="", examples=()) for category in categories)
        if given.any() and names != categories:
            by_name = self._prior(names, frozen)
            named = replace(problem, prior=by_name).before_codes(self.sample)
        trusts = weights_by_trust(
            support(before, given[self.sample] & problem.prior.described),
            support(named, given[self.sample] & by_name.described),
        )
        fading = 1 + (given[~training.picked].sum(axis=0) / FADING_CODES) ** 2
        prior = blended([problem.prior, by_name], [trust / fading for trust in trusts], self.features)
        weights = learn(replace(problem, prior=prior), categories, progress)
        weights.bias[~training.learnable | ~(prior.described | given.any(axis=0))] = -np.inf
        return problem, before, weights

    def thresholds(self, problem: Problem, before: Floats, weights: Weights) -> Floats:
        training, after = self.training, problem.probabilities(weights, self.sample)
        unchecked = (
            problem.prior.described & training.mostly_picked & (training.fair_codes == MISSING).all(axis=0)
        )
        passages, _ = self.evidence.count_passages(self.features)
        thresholds = expected_thresholds(before, after, passages, unchecked)
        return within_evidence(thresholds, after, training.codes[self.sample], training.fair_codes)

    def _prior(self, categories: Codebook, frozen: Collection[str]) -> Prior:
        directions = directions_of(categories, self.features, self.settings, self.encoder)
        directions = {term: own * (term not in frozen) for term, own in directions.items()}
        return prior_of(directions, categories, self.features, self.sample)


def _sample(features: Features, training: TrainingSet) -> Ints:
    """Evenly spaced units with words, among those that stand for the corpus."""
    rows = np.flatnonzero((features.lengths > 0) & (training.picked.all() | ~training.picked))
    affordable = SAMPLE_WORDS * len(rows) // max(int(features.lengths[rows].sum()), 1)
    count = min(len(rows), SAMPLE, max(affordable, LEAST_SAMPLE))
    return rows[np.linspace(0, len(rows) - 1, count).round().astype(np.int64)]


def _silence(ignored: list[tuple[str, int]], weights: Weights, features: Features) -> None:
    """An ignored stem neither speaks nor moves the word after it.

    It is silenced after the fit. Silenced before, it would teach its neighbours to speak in its place.
    """
    for stem, column in ignored:
        if stem in features.stems:
            number = features.stems.index(stem) + 1
            weights.stem[column, number] = -np.inf
            weights.pair[column, features.pairs >> 32 == number] = 0


def _vector_weights(source: Weights | Prior) -> VectorWeights:
    directions = (each.astype(np.float16) for each in (source.alone, source.in_sentence, source.gist))
    return VectorWeights(source.bias.reshape(-1, 1), *directions)


def _rounded(weights: Floats) -> Floats:
    return (np.rint(weights / STEP) * STEP + 0).astype(np.float16)  # Adding 0 turns -0 into 0.


def _known_words(features: Features) -> KnownWords:
    commonest_first = np.argsort(-features.coded_uses, kind="stable")[: np.count_nonzero(features.coded_uses)]
    forms = commonest_first[np.unique(features.stem_of_form[commonest_first], return_index=True)[1]]
    words = [features.forms[form] for form in forms.tolist()]
    return KnownWords(features.stems, features.pairs, words, signs_of(features.alone.take(forms)))


def _remarks(features: Features, training: TrainingSet) -> tuple[str, ...]:
    wordless = int(((features.lengths == 0) & (training.codes == YES).any(axis=1)).sum())
    if not wordless:
        return ()
    return (f"Left out of training, for having a code but no word: {wordless:,} of the {training.unit}s.",)

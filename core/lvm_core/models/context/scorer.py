"""A fitted context model: it encodes texts, and gives every word's probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask
from lvm_core.encoder.encoder import Encoder, load_recorded
from lvm_core.models.context.examples import find_examples
from lvm_core.models.context.reading import Reading, find_pairs, log_lengths, pair_keys, read, stemmer_for
from lvm_core.models.context.threads import one_blas_thread
from lvm_core.models.context.vocabulary import KnownWords
from lvm_core.models.context.weights import EXAMPLE_WEIGHT, Usual, VectorWeights, Weights, products
from lvm_core.models.explanation import Explanation
from lvm_core.models.model import WordScorer
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress
from lvm_core.text.words import normalise

FOREIGN_SHARE = 0.45
"""A unit of which the model has seen fewer words than this is taken to be in another language."""
LETTERS_A_TOKEN = 3
"""The encoder spells out a word that it does not know, in tokens of this many letters or fewer."""


@dataclass(frozen=True, eq=False)
class ContextScorer(WordScorer):
    settings: ModelSettings
    encoder_fingerprint: str
    vocabulary: KnownWords
    weights: Weights
    usual: Usual
    usual_log_length: float
    ignored: Sequence[tuple[str, int]]
    """Each a stem, and the column that it never speaks for."""
    defined: VectorWeights | None
    """From the codebook alone. None in a model from a file of version 1."""
    examples: Sequence[Sequence[str]]
    """By category."""
    foreign: VectorWeights | None
    """For units in another language than the training text, where the encoder is multilingual."""

    @one_blas_thread()
    def explain(self, texts: Sequence[str], progress: Progress = SILENT) -> Explanation:
        encoder = self._encoder()
        reading = read(texts, self.settings, encoder, progress)
        stem_of_form = np.array([self._stem_numbers.get(stem, 0) for stem in reading.stems], np.int32)
        seen = stem_of_form[reading.form_of] > 0
        examples = find_examples(self.examples, reading.forms, reading.form_of, reading.bounds)
        stages = list(self._logits(reading, stem_of_form))
        if self.foreign and (foreign := _share_in_unit(seen, reading) < FOREIGN_SHARE).any():
            stages[0][foreign] = stages[1][foreign] = self.foreign.bias.T
            stages[2][foreign] = _vector_logits(self.foreign, reading)[foreign]
        for logits in stages:
            logits[examples] += self.weights.example[examples[1], 0]
        if self.defined:
            stages.append(_vector_logits(self.defined, reading))
            stages[-1][examples] += EXAMPLE_WEIGHT
        stages = list(map(_logistic, stages))
        silent = self._ignored_forms(reading)[reading.form_of]
        silent[_nonsense(reading, stem_of_form > 0, encoder, self.defined is not None)] = True
        for probabilities in stages:
            probabilities[silent] = 0
        return Explanation(texts, reading.bounds, reading.starts, reading.ends, seen, *stages)

    def nearest_words(self, word: str) -> list[str]:
        if stemmer_for(self.settings)(word) in self._stem_numbers:
            return []
        return self.vocabulary.nearest(normalise(word), self._encoder())

    def _logits(self, reading: Reading, stem_of_form: Ints) -> tuple[Floats, Floats, Floats]:
        """Of the word itself, after its previous word, and in its sentence. Shape (words, categories)."""
        weights = self.weights
        own, usual = (
            (products(reading.alone, part.alone) + part.stem.T[stem_of_form] + part.bias.T)[reading.form_of]
            for part in (weights, self.usual)
        )
        keys = pair_keys(stem_of_form[reading.form_of], reading.bounds)
        pair = weights.pair.T[find_pairs(keys, self.vocabulary.pairs)]
        lengths = log_lengths(reading.bounds) - self.usual_log_length
        shared = products(reading.gist, weights.gist) + lengths[:, None] * weights.length.T
        sentence = products(reading.in_sentence, weights.in_sentence)
        sentence += shared.repeat(np.diff(reading.bounds), axis=0)
        return own + usual, own + usual + pair, own + pair + sentence

    def _ignored_forms(self, reading: Reading) -> Mask:
        """Shape (forms, categories)."""
        ignored = np.zeros((len(reading.forms), len(self.weights.bias)), bool)
        for ignored_stem, column in self.ignored:
            ignored[[form for form, stem in enumerate(reading.stems) if stem == ignored_stem], column] = True
        return ignored

    def _encoder(self) -> Encoder:
        return load_recorded(self.settings.encoder, self.encoder_fingerprint)

    @cached_property
    def _stem_numbers(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.vocabulary.stems, 1)}

    def state(self) -> dict[str, Any]:
        """The stems are in alphabetical order. Pairs that weigh nothing would only tell of the texts."""
        kept = np.append(True, self.weights.pair[:, 1:].any(axis=0))
        return {
            "encoder_fingerprint": self.encoder_fingerprint,
            "vocabulary": self.vocabulary._replace(pairs=self.vocabulary.pairs[kept])._asdict(),
            "weights": self.weights._replace(pair=self.weights.pair[:, kept])._asdict(),
            "usual": self.usual._asdict(),
            "usual_log_length": self.usual_log_length,
            "ignored": [list(rule) for rule in self.ignored],
            "defined": self.defined and self.defined._asdict(),
            "examples": self.examples,
            "foreign": self.foreign and self.foreign._asdict(),
        }

    @classmethod
    def restore(cls, state: dict[str, Any], settings: ModelSettings) -> "ContextScorer":
        vocabulary = KnownWords(**state["vocabulary"])
        weights = Weights(**{"example": np.zeros_like(state["weights"]["bias"]), **state["weights"]})
        usual = Usual(**state["usual"])
        defined, foreign = (
            VectorWeights(**own) if own else None for own in map(state.get, ("defined", "foreign"))
        )
        stems, pairs = (
            (len(weights.bias), count) for count in (len(vocabulary.stems) + 1, len(vocabulary.pairs))
        )
        if (weights.stem.shape, usual.stem.shape, weights.pair.shape) != (stems, stems, pairs):
            raise ValueError("the weights do not match the vocabulary")
        ignored = [(stem, column) for stem, column in state["ignored"]]
        learned = vocabulary, weights, usual, state["usual_log_length"], ignored
        return cls(
            settings, state["encoder_fingerprint"], *learned, defined, state.get("examples", []), foreign
        )


def _vector_logits(weights: VectorWeights, reading: Reading) -> Floats:
    by_unit = products(reading.gist, weights.gist) + weights.bias.T
    logits = products(reading.alone, weights.alone)[reading.form_of]
    logits += products(reading.in_sentence, weights.in_sentence)
    return logits + by_unit.repeat(np.diff(reading.bounds), axis=0)


def _share_in_unit(chosen: Mask, reading: Reading) -> Floats:
    """For each word, the share of its unit's words that are chosen."""
    lengths = np.diff(reading.bounds)
    return np.diff(np.append(0, chosen.cumsum())[reading.bounds]).repeat(lengths) / lengths.repeat(lengths)


def _nonsense(reading: Reading, seen_forms: Mask, encoder: Encoder, trusting: bool) -> Mask:
    """The unseen words of sentences in which most words are known to neither the model nor the encoder.

    Their vectors mean nothing. In a sentence that makes sense, a strange word is judged by its place.
    A model that starts from definitions may have seen no word at all, so it is `trusting` of short ones.
    """
    known = seen_forms.copy()
    for number in np.flatnonzero(~seen_forms).tolist():
        form = reading.forms[number]
        tokens = encoder.count_tokens(form)
        known[number] = len(form) > LETTERS_A_TOKEN * tokens
        known[number] |= trusting and (tokens == 1 or len(form.encode()) >= LETTERS_A_TOKEN * tokens)
    return (_share_in_unit(known[reading.form_of], reading) <= 0.5) & ~seen_forms[reading.form_of]


def _logistic(logits: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-logits))

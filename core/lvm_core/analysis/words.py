"""What a model has learned about words, and which sentences taught it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.word_index import WordIndex, word_index
from lvm_core.arrays import MISSING, NO, YES, Floats, Ints
from lvm_core.corpus.coding import widened
from lvm_core.evaluation.folds import NO_FOLD
from lvm_core.models.catalogue import kind_of
from lvm_core.models.explanation import PREVIOUS_WORD_MARGIN
from lvm_core.progress import SILENT, Progress
from lvm_core.study.results import Results

NO_WORD = -1


class Lesson(NamedTuple):
    """The training sentences that have a word, by whether they were given a category."""

    coded: Ints
    not_coded: Ints


class Entries(NamedTuple):
    """Words, or words after a previous word, the strongest first."""

    previous: Ints
    word: Ints
    strength: Floats
    """The final model's mean probability that it carries the category."""
    occurrences: Ints
    right: Ints
    """The held-out sentences in which it is a trigger, and that have the hand code."""
    wrong: Ints

    def part(self, chosen: np.ndarray) -> "Entries":
        return Entries(*(field[chosen] for field in self))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """One category's words, as they occur in the corpus."""

    index: WordIndex
    words: Entries
    pairs: Entries
    """Every word after every previous word that it has."""
    rows: Ints
    keys: Ints
    """For each occurrence, its row above and its pair here."""

    def alone(self) -> Floats:
        """Each pair's second word's own strength."""
        strengths = np.zeros(len(self.index.names))
        strengths[self.words.word] = self.words.strength
        return strengths[self.pairs.word]

    def telling_pairs(self) -> Entries:
        """Those in which the previous word makes the difference."""
        return self.pairs.part(self.pairs.strength - self.alone() >= PREVIOUS_WORD_MARGIN)

    def name(self, previous: int, word: int) -> str:
        names = self.index.names
        return names[word] if previous == NO_WORD else f"{names[previous]} {names[word]}"

    def rows_with(self, previous: int, word: int) -> Ints:
        if previous == NO_WORD:
            return self.index.rows_with(word)
        return np.unique(self.rows[self.keys == _key(self.index, previous, word)])


def index_of(results: Results) -> WordIndex:
    return word_index(results.corpus.units, results.run.model.settings)


def lesson(results: Results, row: int | None, column: int, form: str) -> Lesson:
    """What the model that reads this row, or else the final model, saw of a word."""
    index, fold_of = index_of(results), results.run.folds.fold_of
    rows = index.rows_with(index.word_of(form))
    rows = rows[fold_of[rows] != NO_FOLD]
    if row is not None and fold_of[row] != NO_FOLD:
        hashes = results.run.fingerprints
        rows = rows[~np.isin(hashes[rows], hashes[fold_of == fold_of[row]])]
    own = results.corpus.training_codes_of(rows, results.project.truth_coder)
    codes = widened(own, len(results.categories))[:, column]
    return Lesson(rows[codes == YES], rows[codes == NO])


def vocabulary(results: Results, column: int, progress: Progress = SILENT) -> Vocabulary:
    index = index_of(results)
    rows, starts, previous, word, alone, paired = _read(results, index, column, progress.between(0, 0.7))
    triggers = results.triggers(column, progress.between(0.7, 0.9))
    fired = np.isin(rows << 32 | starts, triggers.sentence.astype(np.int64) << 32 | triggers.start)
    truth = np.where(fired, results.truth[rows, column], MISSING)
    keys, has_previous = _key(index, previous, word), previous != NO_WORD
    progress(0.9)
    words = _entries(index, _key(index, NO_WORD, word), rows, alone, truth)
    pairs = _entries(index, *(values[has_previous] for values in (keys, rows, paired, truth)))
    return Vocabulary(index, words, pairs, rows, keys)


def _read(results: Results, index: WordIndex, column: int, progress: Progress) -> list[np.ndarray]:
    """For each word that the final model reads: its row, start, previous word, word and two probabilities."""
    scorer, source = results.run.model.word_scorer, results.sources[column]
    # An encoder's model leaves little to a word by itself: most of its strength comes with its surroundings.
    in_context = kind_of(results.run.model.settings.name).needs_encoder
    parts = []
    for chunk, explanation in scorer.explain_in_chunks(results.corpus.units.texts, progress):
        rows = chunk.start + explanation.sentence_of
        word = index.words_at(rows, explanation.starts)
        previous = np.where(np.diff(rows, prepend=-1) == 0, np.roll(word, 1), NO_WORD)
        alone = explanation.probability if in_context else explanation.alone
        strengths = alone[:, source].copy(), explanation.probability[:, source].copy()
        parts.append((rows, explanation.starts, previous, word, *strengths))
    return [np.concatenate(field) for field in zip(*parts, strict=True)]


def _key(index: WordIndex, previous: Ints | int, word: Ints | int) -> Ints:
    return np.asarray((previous + 1) * len(index.names) + word)


def _entries(index: WordIndex, keys: Ints, rows: Ints, strengths: Floats, truth: Ints) -> Entries:
    distinct, entry_of, counts = np.unique(keys, return_inverse=True, return_counts=True)
    strength = np.bincount(entry_of, strengths, len(distinct)) / counts

    def sentences(chosen: np.ndarray) -> Ints:
        once_each = np.unique(entry_of[chosen] << 32 | rows[chosen])
        return np.bincount(once_each >> 32, minlength=len(distinct))

    previous, word = np.divmod(distinct, max(len(index.names), 1))
    entries = Entries(previous - 1, word, strength, counts, sentences(truth == YES), sentences(truth == NO))
    return entries.part(np.argsort(-strength, kind="stable"))

"""Texts as runs of numbered stems, without their stop words."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, bounds_of, runs
from lvm_core.models.settings import ModelSettings
from lvm_core.text.stems import Stems
from lvm_core.text.words import Scan

STOP_WORD, UNSEEN = -1, 0
NO_PAIR = 0
_SLOT_BITS = 18
SLOTS = 1 << _SLOT_BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Tokens(NamedTuple):
    """Sentence i has the tokens from `bounds[i]` to `bounds[i + 1]`."""

    words: Ints
    pairs: Ints
    """The number of each word together with its previous word, or NO_PAIR."""
    bounds: Ints

    @property
    def lengths(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    def take(self, sentences: Ints) -> "Tokens":
        starts = self.bounds[sentences]
        lengths = self.bounds[sentences + 1] - starts
        places = runs(starts, lengths)
        return Tokens(self.words[places], self.pairs[places], bounds_of(lengths))

    def without_single_pairs(self) -> "Tokens":
        """A pair that one text alone has teaches next to nothing, and would take half its word's evidence.

        Chains of such pairs would also spell out that text, even where it was coded twice.
        """
        mixed = self.pairs.astype(np.uint64) * _MIXER
        sums = np.append(np.uint64(0), (mixed ^ mixed >> 29).cumsum())
        distinct = np.zeros(len(self.lengths), bool)
        distinct[np.unique(np.diff(sums[self.bounds]), return_index=True)[1]] = True
        counts = np.bincount(
            self.pairs[distinct.repeat(self.lengths)], minlength=self.pairs.max(initial=0) + 1
        )
        return self._replace(pairs=self.pairs * (counts > 1).take(self.pairs))

    def cut(self, sentences: slice) -> "Tokens":
        bounds = self.bounds[sentences.start : sentences.stop + 1]
        places = slice(bounds[0], bounds[-1])
        return Tokens(self.words[places], self.pairs[places], bounds - bounds[0])


class Forms:
    """The numbers of recently met forms, by their hashes. A form that shares a slot pushes the other out."""

    def __init__(self, hashes: Ints | None = None, numbers: Ints | None = None) -> None:
        self._hashes = np.zeros(SLOTS, np.uint64) if hashes is None else hashes
        self._numbers = np.zeros(SLOTS, np.int32) if numbers is None else numbers
        self._lock = threading.Lock()

    def look_up(self, hashes: Ints) -> tuple[Ints, Ints]:
        """The numbers, and the places at which they mean nothing because the form is not here."""
        slots = _slots(hashes)
        with self._lock:
            return self._numbers.take(slots), (self._hashes.take(slots) != hashes).nonzero()[0]

    def remember(self, hashes: Ints, numbers: Ints) -> None:
        slots = _slots(hashes)
        with self._lock:
            self._hashes[slots], self._numbers[slots] = hashes, numbers

    def renumbered(self, new_numbers: Ints) -> "Forms":
        """A copy. Stop words stay stop words, as STOP_WORD picks the last entry."""
        return Forms(self._hashes.copy(), np.append(new_numbers, np.int32(STOP_WORD)).take(self._numbers))


class Reader:
    """Numbers the words of texts by their stems. It stems a form only when it meets it anew."""

    def __init__(self, settings: ModelSettings, stems: Sequence[str], forms: Forms | None = None) -> None:
        """`stems` are by number. Any other is UNSEEN."""
        self._stems, self._edition = stems_for(settings), settings.edition
        self._numbers = dict(zip(stems, count()))
        self._numbers[""] = STOP_WORD
        self.forms = forms or Forms()

    def read(self, texts: Sequence[str]) -> tuple[Ints, Ints, Ints, Ints]:
        """The numbers, starts and ends of the words that are no stop words, and the sentences' bounds."""
        scan = Scan(texts, self._edition)
        hashes = scan.hashes()
        numbers, new = self.forms.look_up(hashes)
        if len(new):
            samples, places = _distinct(new, hashes)
            learned = np.fromiter(self._number(self._stems.of(scan.forms(samples))), np.int32, len(samples))
            self.forms.remember(hashes[samples], learned)
            numbers[new] = learned[places]
        kept = (numbers != STOP_WORD).nonzero()[0]
        return numbers[kept], *scan.offsets(kept)

    def _number(self, stems: list[str]) -> Iterator[int]:
        return map(self._numbers.get, stems, repeat(UNSEEN))


class LearningReader(Reader):
    """Gives each new stem the next number."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings, [])
        self._numbers = defaultdict(count(UNSEEN + 1).__next__, self._numbers)

    @property
    def stems(self) -> list[str]:
        return list(self._numbers)

    def _number(self, stems: list[str]) -> Iterator[int]:
        return map(self._numbers.__getitem__, stems)


def _distinct(words: Ints, hashes: Ints) -> tuple[Ints, Ints | slice]:
    """One of these words for each form, and each word's place among those. A few are not worth sorting."""
    if len(words) < 100:
        return words, slice(None)
    distinct, places = np.unique(hashes[words], return_inverse=True)
    samples = np.empty_like(words, shape=len(distinct))
    samples[places] = words
    return samples, places


def _slots(hashes: Ints) -> Ints:
    return (hashes >> (64 - _SLOT_BITS)).view(np.int64)


def slots_of_keys(keys: Ints) -> Ints:
    return _slots(keys.view(np.uint64) * _MIXER)


def stems_for(settings: ModelSettings) -> Stems:
    """The Porter stemmer of the paper's protocol is for English alone."""
    porter = settings.paper and settings.language == "en"
    return Stems(settings.language, settings.stop_words, "porter" if porter else None, settings.edition)


def pair_keys(words: Ints, bounds: Ints) -> Ints:
    """One integer for each word with its previous word, which sorts as the two do. A first word has 0."""
    keys = np.zeros(len(words) + 1, np.int64)
    keys[1:-1] = join_pairs(words[:-1], words[1:])
    keys[bounds] = 0
    return keys[:-1]


def join_pairs(previous: Ints, words: Ints) -> Ints:
    return previous.astype(np.int64) << 32 | words


def split_pairs(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF

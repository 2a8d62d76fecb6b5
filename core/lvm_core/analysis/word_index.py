"""Where each word of a corpus occurs, with all forms of one stem counted as one word."""

import threading
from collections import Counter
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.corpus import Units
from lvm_core.models.latent.tokens import stems_for
from lvm_core.models.model import CHUNK
from lvm_core.models.settings import ModelSettings
from lvm_core.text.stems import Stems
from lvm_core.text.words import find_words, normalise

_ROW_SHIFT = 32


class WordIndex:
    """A *word* here is a number, and `names` has each one's commonest spelling."""

    def __init__(self, sentences: Units, stems: Stems) -> None:
        self._stems = stems
        self._numbers: dict[str, int] = {}
        spellings: Counter[str] = Counter()
        word_of: dict[str, int] = {}
        places, words = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)]
        for first in range(0, len(sentences), CHUNK):
            found = find_words(sentences.texts[first : first + CHUNK])
            spellings.update(found.forms)
            for form in dict.fromkeys(found.forms):
                if form not in word_of:
                    word_of[form] = self._numbers.setdefault(stems(form), len(self._numbers))
            rows = first + np.arange(len(found.bounds) - 1).repeat(np.diff(found.bounds))
            places.append(rows << _ROW_SHIFT | found.starts)
            words.append(np.array([word_of[form] for form in found.forms], np.int32))
        self._places, self._words = np.concatenate(places), np.concatenate(words)
        self.names, best = [""] * len(self._numbers), [0] * len(self._numbers)
        for form, count in spellings.items():
            if count > best[word := word_of[form]]:
                self.names[word], best[word] = normalise(form), count

    def word_of(self, form: str) -> int:
        """-1 for a word that the corpus does not have."""
        forms = find_words([form]).forms
        return self._numbers.get(self._stems(forms[0]), -1) if len(forms) == 1 else -1

    def words_at(self, rows: Ints, starts: Ints) -> Ints:
        return self._words[self._places.searchsorted(rows.astype(np.int64) << _ROW_SHIFT | starts)].astype(
            np.int64
        )

    def rows_with(self, word: int) -> Ints:
        return np.unique(self._places[self._words == word] >> _ROW_SHIFT)


_indexes: WeakKeyDictionary[Units, dict[tuple[str, bool], WordIndex]] = WeakKeyDictionary()
_building = threading.Lock()


def word_index(sentences: Units, settings: ModelSettings) -> WordIndex:
    """Built once for a corpus, with the stems that a model of these settings counts."""
    with _building:
        known, key = _indexes.setdefault(sentences, {}), (settings.language, settings.paper)
        if key not in known:
            known[key] = WordIndex(sentences, stems_for(replace(settings, stop_words=frozenset())))
        return known[key]

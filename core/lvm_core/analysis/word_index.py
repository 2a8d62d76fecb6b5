"""Where each word of a corpus occurs, with all forms of one stem counted as one word."""

import threading
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from lvm_core.analysis.concordance import Concordance, concordance_of
from lvm_core.arrays import Ints
from lvm_core.corpus.corpus import Units
from lvm_core.models.latent.tokens import stems_for
from lvm_core.models.settings import ModelSettings
from lvm_core.text.stems import Stems
from lvm_core.text.words import find_words

_ROW_SHIFT = 32


class WordIndex:
    """A *word* here is a number, and `names` has each one's commonest spelling."""

    def __init__(self, concordance: Concordance, stems: Stems) -> None:
        self._stems, self._edition = stems, concordance.edition
        self._numbers: dict[str, int] = {}
        spellings = concordance.spellings
        word_of = [self._numbers.setdefault(stem, len(self._numbers)) for stem in stems.of(spellings)]
        self._words = np.array(word_of, np.int32)[concordance.words]
        self._places = concordance.rows.astype(np.int64) << _ROW_SHIFT | concordance.starts
        self.names = [""] * len(self._numbers)
        for spelling in np.argsort(-np.bincount(concordance.words), kind="stable")[::-1].tolist():
            self.names[word_of[spelling]] = spellings[spelling]

    def word_of(self, form: str) -> int:
        """-1 for a word that the corpus does not have."""
        forms = find_words([form], self._edition).forms
        return self._numbers.get(self._stems(forms[0]), -1) if len(forms) == 1 else -1

    def words_at(self, rows: Ints, starts: Ints) -> Ints:
        return self._words[self._places.searchsorted(rows.astype(np.int64) << _ROW_SHIFT | starts)].astype(
            np.int64
        )

    def rows_with(self, word: int) -> Ints:
        return np.unique(self._places[self._words == word] >> _ROW_SHIFT)


_indexes: WeakKeyDictionary[Units, dict[tuple[str, bool, int], WordIndex]] = WeakKeyDictionary()
_building = threading.Lock()


def word_index(units: Units, settings: ModelSettings) -> WordIndex:
    """Built once for a corpus, with the stems that a model of these settings counts."""
    with _building:
        known, key = _indexes.setdefault(units, {}), (settings.language, settings.paper, settings.edition)
        if key not in known:
            stems = stems_for(replace(settings, stop_words=frozenset()))
            known[key] = WordIndex(concordance_of(units, edition=settings.edition), stems)
        return known[key]

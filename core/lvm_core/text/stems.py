"""From a word as it is written to the stem that a model counts."""

import threading
from collections.abc import Iterable

import Stemmer

from lvm_core.text.languages import LANGUAGES, function_words
from lvm_core.text.words import EDITION, normalise


class Stems:
    """Call it with a form for its stem, or for "" where it is a stop word."""

    def __init__(
        self,
        language: str,
        stop_words: frozenset[str] | None = None,
        stemmer: str | None = None,
        edition: int = EDITION,
    ):
        self._stop_words = function_words(language, edition) if stop_words is None else stop_words
        algorithm = stemmer or LANGUAGES[language].stemmer
        self._stem_all = Stemmer.Stemmer(algorithm, 0).stemWords if algorithm else list
        self._lock = threading.Lock()  # A Snowball stemmer keeps state between calls.

    def __call__(self, form: str) -> str:
        return self.of([form])[0]

    def of(self, forms: Iterable[str]) -> list[str]:
        plain = normalise("\n".join([*forms, ""])).split("\n")[:-1]  # All in one call, which is quicker.
        words = ["" if word in self._stop_words else word for word in plain]
        with self._lock:
            return self._stem_all(words)

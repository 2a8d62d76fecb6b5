"""Vectors for words and phrases, for sentences, and for each word within its sentence."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from lvm_core.arrays import Floats, Ints
from lvm_core.encoder.choices import named
from lvm_core.encoder.files import NetworkFiles, is_present, locate, title_of
from lvm_core.encoder.runtime import load_runtime
from lvm_core.encoder.vectors import Vectors, gathering
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress
from lvm_core.text.words import EDITION

_BYTES_A_TOKEN = 4
_SENTENCES = "Encoding the text"

_loading = threading.Lock()


class Encoder:
    """Safe to use from several threads. A text's vectors depend on that text alone.

    One network gives all vectors, unless a second gives those of words within their sentences. Those can be
    compared only with each other, and may have another width.
    """

    def __init__(self, for_texts: NetworkFiles, for_words: NetworkFiles | None = None) -> None:
        from lvm_core.encoder.cached import CachedNetwork

        self._texts = CachedNetwork(for_texts)
        self._words = CachedNetwork(for_words, words_only=True) if for_words else self._texts
        self.width = self._texts.network.width
        self.fingerprint = self._texts.fingerprint + (self._words.fingerprint if for_words else "")

    def embed(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Shape (texts, width): one vector of unit length for each word or phrase."""
        return self.alone(texts, progress).floats()

    def alone(self, texts: Sequence[str], progress: Progress = SILENT) -> Vectors:
        """As `embed`, in a quarter of the memory."""
        return self._wholes(texts, None, progress, "Encoding words")

    def sentences(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Shape (texts, width), of unit length. They come at no cost for texts that a model has read."""
        return self._wholes(
            texts, EDITION if self._words is self._texts else None, progress, _SENTENCES
        ).floats()

    def in_sentence(
        self, texts: Sequence[str], bounds: Ints, progress: Progress = SILENT, edition: int = EDITION
    ) -> tuple[Vectors, Vectors]:
        """A vector for each word that `find_words` finds, given its bounds, and one for each text."""
        is_one, width = self._words is self._texts, self._words.network.width
        with gathering(int(bounds[-1]), width) as words, gathering(len(texts), width) as wholes:
            for chunk in self._words.chunks(
                texts, edition, progress.between(0, 1 if is_one else 0.7), _SENTENCES
            ):
                words.add(chunk.words())
                wholes.add(chunk.wholes())
            gists = (
                wholes.whole() if is_one else self._wholes(texts, None, progress.between(0.7, 1), _SENTENCES)
            )
            return words.whole(), gists

    def count_tokens(self, word: str) -> int:
        return len(self._texts.network.tokens_of(" " + word))

    def unread(self, texts: Sequence[str]) -> list[str]:
        """The sentences whose words' vectors are not in the cache."""
        return self._words.unread(texts, EDITION)

    def _wholes(self, texts: Sequence[str], edition: int | None, progress: Progress, message: str) -> Vectors:
        with gathering(len(texts), self.width) as wholes:
            for chunk in self._texts.chunks(texts, edition, progress, message):
                wholes.add(chunk.wholes())
            return wholes.whole()


def load_encoder(name: str = "") -> Encoder:
    """Never downloads: raises EncoderMissing instead. Loading the same encoder again costs nothing."""
    load_runtime()
    networks = locate(name)
    with _loading:
        return _load(networks, tuple(path.stat().st_mtime_ns for files in networks for path in files if path))


def load_recorded(name: str, fingerprint: str) -> Encoder:
    """The encoder that something was learned with, and no other."""
    encoder = load_encoder(name)
    if encoder.fingerprint != fingerprint:
        raise InputError(
            f"This model was trained with another encoder than the one now found as {title_of(name)}. "
            "Choose the encoder that it was trained with, or train it again."
        )
    return encoder


def encoding_seconds(name: str, texts: Sequence[str]) -> float:
    """About how long this computer needs for the sentences that are not in the cache. Needs no download."""
    load_runtime()
    from lvm_core.encoder.pace import tokens_a_second

    unread = load_encoder(name).unread(texts) if is_present(name) else set(texts)
    tokens = sum(len(text.encode("utf-8", "replace")) / _BYTES_A_TOKEN + 2 for text in unread)
    choice = named(name)
    return tokens * (choice.cost if choice else 1) / tokens_a_second()


@lru_cache(2)
def _load(networks: tuple[NetworkFiles, ...], _modified: tuple[int, ...]) -> Encoder:
    return Encoder(*networks)

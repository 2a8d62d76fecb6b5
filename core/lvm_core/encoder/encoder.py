"""Vectors for words and phrases, for sentences, and for each word within its sentence."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from lvm_core.arrays import Floats, Ints, bounds_of
from lvm_core.encoder import cache
from lvm_core.encoder.cache import Key
from lvm_core.encoder.choices import named
from lvm_core.encoder.files import EncoderFiles, is_present, locate, title_of
from lvm_core.encoder.vectors import Vectors, gathering, pack, unpack
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress, in_parallel
from lvm_core.text.words import find_words

CHUNK = 80_000
"""Characters between visits to the cache: the most that a restart loses."""
_TEXT_OVERHEAD = 20
_ALONE, _BY_WORD = b"alone", b"words"
_BYTES_A_TOKEN = 4

_loading = threading.Lock()


class Encoder:
    """Safe to use from several threads. A text's vectors depend on that text alone."""

    def __init__(self, files: EncoderFiles) -> None:
        from lvm_core.encoder.network import Network

        self._network = Network(files)
        self.width = self._network.width
        self.fingerprint = _fingerprint(files)

    def embed(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Shape (texts, width): one vector of unit length for each word or phrase."""
        return self.alone(texts, progress).floats()

    def alone(self, texts: Sequence[str], progress: Progress = SILENT) -> Vectors:
        """As `embed`, in a quarter of the memory."""
        with gathering(len(texts), self.width) as vectors:
            for chunk, _ in self._chunks(texts, _ALONE, progress, "Encoding words"):
                vectors.add(chunk)
            return vectors.whole()

    def sentences(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        """Shape (texts, width), of unit length. They come at no cost for texts that a model has read."""
        with gathering(len(texts), self.width) as wholes:
            for chunk, firsts in self._chunks(texts, _BY_WORD, progress, "Encoding sentences"):
                wholes.add(chunk.take(firsts))
            return wholes.whole().floats()

    def in_sentence(
        self, texts: Sequence[str], bounds: Ints, progress: Progress = SILENT
    ) -> tuple[Vectors, Vectors]:
        """A vector for each word that `find_words` finds, given its bounds, and one for each text."""
        with gathering(int(bounds[-1]), self.width) as words, gathering(len(texts), self.width) as wholes:
            for chunk, firsts in self._chunks(texts, _BY_WORD, progress, "Encoding sentences"):
                wholes.add(chunk.take(firsts))
                words.add(chunk.take(np.delete(np.arange(len(chunk.scales)), firsts)))
            return words.whole(), wholes.whole()

    def count_tokens(self, word: str) -> int:
        return len(self._network.tokens_of(" " + word))

    def unread(self, texts: Sequence[str]) -> list[str]:
        """The sentences whose vectors are not in the cache."""
        wanted = {self._key(text, _BY_WORD): text for text in texts}
        return [wanted[key] for key in wanted.keys() - cache.holds(wanted)]

    def _key(self, text: str, kind: bytes) -> Key:
        return Key.of(text, self.fingerprint[:16].encode("ascii") + kind)

    def _chunks(
        self, texts: Sequence[str], kind: bytes, progress: Progress, message: str
    ) -> Iterator[tuple[Vectors, Ints]]:
        """The vectors of some texts at a time, and where each text's own vector lies among its words'."""
        done = bounds_of(np.array([len(text) + _TEXT_OVERHEAD for text in texts], np.int64))
        start = 0
        while start < len(texts):
            stop = min(int(done.searchsorted(done[start] + CHUNK)), len(texts))
            share = progress.between(done[start] / done[-1], done[stop] / done[-1])
            share(0, message)
            packed = self._packed(texts[start:stop], kind, share)
            vectors, places = unpack(b"".join(packed), self.width), bounds_of(np.array([*map(len, packed)]))
            yield vectors, places[:-1] * len(vectors.scales) // places[-1]
            start = stop

    def _packed(self, texts: Sequence[str], kind: bytes, progress: Progress) -> list[bytes]:
        keys = [self._key(text, kind) for text in texts]
        known = cache.fetch(keys)
        if wanted := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            fresh = dict(zip(wanted, self._encode(list(wanted.values()), kind, progress), strict=True))
            cache.store(fresh)
            known |= fresh
        return [known[key] for key in keys]

    def _encode(self, texts: list[str], kind: bytes, progress: Progress) -> list[bytes]:
        from lvm_core.encoder.network import batches

        network, packed = self._network, [b""] * len(texts)
        pieces = [
            network.in_one_piece(text) if kind == _ALONE else network.by_word(text, find_words([text]))
            for text in texts
        ]

        def read(batch: list[int], _progress: Progress) -> None:
            for number, vectors in zip(batch, network.read([pieces[each] for each in batch]), strict=True):
                packed[number] = pack(vectors)

        in_parallel(read, batches(pieces), progress)
        return packed


def load_encoder(name: str = "") -> Encoder:
    """Never downloads: raises EncoderMissing instead. Loading the same encoder again costs nothing."""
    files = locate(name)
    with _loading:
        return _load(files, tuple(path.stat().st_mtime_ns for path in files if path))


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
    from lvm_core.encoder.pace import tokens_a_second

    unread = load_encoder(name).unread(texts) if is_present(name) else set(texts)
    tokens = sum(len(text.encode("utf-8", "replace")) / _BYTES_A_TOKEN + 2 for text in unread)
    choice = named(name)
    return tokens * (choice.cost if choice else 1) / tokens_a_second()


@lru_cache(2)
def _load(files: EncoderFiles, _modified: tuple[int, ...]) -> Encoder:
    return Encoder(files)


def _fingerprint(files: EncoderFiles) -> str:
    """A hash of the files' contents, the same wherever they lie."""
    digest = hashlib.sha256()
    for path in filter(None, files):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()

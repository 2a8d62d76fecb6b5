"""A network's vectors for any number of texts, through the cache."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, bounds_of
from lvm_core.encoder import cache
from lvm_core.encoder.cache import Key
from lvm_core.encoder.files import NetworkFiles
from lvm_core.encoder.network import Network, Pieces, batches
from lvm_core.encoder.vectors import Vectors, pack, unpack
from lvm_core.progress import Progress, in_parallel
from lvm_core.text.words import find_words, is_unspaced

CHUNK = 80_000
"""Characters between visits to the cache: the most that a restart loses."""
_TEXT_OVERHEAD = 20


class Chunk(NamedTuple):
    """The vectors of some texts: each text's own, followed by its words'."""

    vectors: Vectors
    firsts: Ints

    def wholes(self) -> Vectors:
        return self.vectors.take(self.firsts)

    def words(self) -> Vectors:
        return self.vectors.take(np.delete(np.arange(len(self.vectors.scales)), self.firsts))


class CachedNetwork:
    """`edition` says how words are found. Where it is None, texts are read in one piece, without words."""

    def __init__(self, files: NetworkFiles, words_only: bool = False) -> None:
        self.network = Network(files, words_only)
        self.fingerprint = _fingerprint(files)
        self._name = self.fingerprint[:16].encode("ascii") + b"inner" * words_only

    def chunks(
        self, texts: Sequence[str], edition: int | None, progress: Progress, message: str
    ) -> Iterator[Chunk]:
        done = bounds_of(np.array([len(text) + _TEXT_OVERHEAD for text in texts], np.int64))
        start = 0
        while start < len(texts):
            stop = min(int(done.searchsorted(done[start] + CHUNK)), len(texts))
            share = progress.between(done[start] / done[-1], done[stop] / done[-1])
            share(0, message)
            packed = self._packed(texts[start:stop], edition, share)
            vectors = unpack(b"".join(packed), self.network.width)
            places = bounds_of(np.array([len(each) for each in packed]))
            yield Chunk(vectors, places[:-1] * len(vectors.scales) // places[-1])
            start = stop

    def unread(self, texts: Sequence[str], edition: int) -> list[str]:
        wanted = {self._key(text, edition): text for text in texts}
        return [wanted[key] for key in wanted.keys() - cache.holds(wanted)]

    def _key(self, text: str, edition: int | None) -> Key:
        if edition is None:
            return Key.of(text, self._name + b"alone")
        return Key.of(text, self._name + b"words" + str(edition).encode() * is_unspaced(text))

    def _packed(self, texts: Sequence[str], edition: int | None, progress: Progress) -> list[bytes]:
        keys = [self._key(text, edition) for text in texts]
        known = cache.fetch(keys)
        if wanted := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            pieces = [self._pieces(text, edition) for text in wanted.values()]
            fresh = dict(zip(wanted, self._encode(pieces, progress), strict=True))
            cache.store(fresh)
            known |= fresh
        return [known[key] for key in keys]

    def _pieces(self, text: str, edition: int | None) -> Pieces:
        if edition is None:
            return self.network.in_one_piece(text)
        return self.network.by_word(text, find_words([text], edition))

    def _encode(self, texts: list[Pieces], progress: Progress) -> list[bytes]:
        packed = [b""] * len(texts)

        def read(batch: list[int], _progress: Progress) -> None:
            for number, vectors in zip(
                batch, self.network.read([texts[each] for each in batch]), strict=True
            ):
                packed[number] = pack(vectors)

        in_parallel(read, batches(texts), progress)
        return packed


def _fingerprint(files: NetworkFiles) -> str:
    """A hash of the files' contents, the same wherever they lie."""
    digest = hashlib.sha256()
    for path in filter(None, files):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()

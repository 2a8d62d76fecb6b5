"""How often a background corpus ties each word to each noun, and the file that holds it."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import as_file
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.attributes.lexicon import RESOURCES
from lvm_core.attributes.relations import DESCRIBING, RELATIONS, Relation
from lvm_core.errors import InputError

COUNTS_SUFFIX = ".lvmcounts"
VERSION = 1
WORD_BITS, _RELATION_BITS = 20, 5
_NOUN_SHIFT = WORD_BITS + _RELATION_BITS


class Links(NamedTuple):
    """Parallel arrays. `relations` index RELATIONS, and `words` index `Counts.words`."""

    relations: Ints
    words: Ints
    counts: Ints


def pack(nouns: Ints, relations: Ints, words: Ints) -> Ints:
    """One number for each link, which sorts by noun."""
    return nouns << _NOUN_SHIFT | relations << WORD_BITS | words


def unpack(keys: Ints) -> tuple[Ints, Ints, Ints]:
    return keys >> _NOUN_SHIFT, keys >> WORD_BITS & (1 << _RELATION_BITS) - 1, keys & (1 << WORD_BITS) - 1


@dataclass(frozen=True, eq=False)
class Counts:
    words: Sequence[str]
    keys: Ints
    """Packed links, sorted."""
    counts: Ints
    tokens: int
    """The size of the corpus."""
    dropped: int
    """Matches of rare links that were given up to save space."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def links(self, noun: str, relations: Sequence[Relation]) -> Links:
        """All that these relations tie to the noun."""
        number = self.numbers.get(noun, len(self.words))
        span = slice(*self.keys.searchsorted([number << _NOUN_SHIFT, number + 1 << _NOUN_SHIFT]))
        return self._links_in(span, relations)

    @cached_property
    def describing(self) -> Links:
        """All that is said of any noun."""
        return self._links_in(slice(None), DESCRIBING)

    def _links_in(self, span: slice, relations: Sequence[Relation]) -> Links:
        _, found, words = unpack(self.keys[span])
        wanted = np.array([relation in relations for relation in RELATIONS])[found]
        return Links(found[wanted], words[wanted], self.counts[span][wanted])

    def save(self, file: IO[bytes]) -> None:
        np.savez_compressed(
            file,
            header=np.array([VERSION, self.tokens, self.dropped], np.int64),
            words=np.frombuffer("\n".join(self.words).encode("utf-8"), np.uint8),
            steps=_byte_planes(np.diff(self.keys, prepend=0)),
            counts=_byte_planes(self.counts),
        )


def load_counts(path: Path) -> Counts:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            version, tokens, dropped = stored["header"].tolist()
            words = stored["words"].tobytes().decode("utf-8").split("\n")
            keys, counts = _from_planes(stored["steps"]).cumsum(), _from_planes(stored["counts"])
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: this is not a file of background counts, or it is damaged.") from error
    if version != VERSION:
        raise InputError(f"{path}: these counts come from a newer LVM Explorer.")
    return Counts(words, keys, counts, tokens, dropped)


@cache
def shipped_counts() -> Counts:
    with as_file(RESOURCES / f"wikipedia{COUNTS_SUFFIX}") as path:
        return load_counts(path)


def _byte_planes(numbers: Ints) -> Ints:
    """All first bytes, then all second bytes, and so on: small numbers compress far better that way."""
    return np.ascontiguousarray(numbers.astype("<i8").view(np.uint8).reshape(-1, 8).T)


def _from_planes(planes: Ints) -> Ints:
    return np.ascontiguousarray(planes.T).view("<i8").ravel()

"""Vectors of a byte a number: in memory, packed for the cache, or gathered on disk."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lvm_core.arrays import Floats, Ints
from lvm_core.errors import InputError
from lvm_core.folders import cache_folder

MOST_IN_MEMORY = 200_000_000
"""In bytes. More vectors than this are mapped from a temporary file, and read as they are needed."""


class Vectors(NamedTuple):
    """A byte a number. Fresh vectors are rounded like cached ones, so both give the same results."""

    values: NDArray[np.int8]
    scales: Floats
    """Vector i is `values[i] * scales[i]`."""

    @classmethod
    def blank(cls, count: int, width: int) -> "Vectors":
        return cls(np.zeros((count, width), np.int8), np.zeros(count, np.float32))

    def take(self, chosen: Ints) -> "Vectors":
        return Vectors(self.values[chosen], self.scales[chosen])

    def floats(self, chosen: slice | Ints = slice(None)) -> Floats:
        return self.values[chosen] * self.scales[chosen, None]


def pack(vectors: Floats) -> bytes:
    records = np.empty(len(vectors), _record(vectors.shape[1]))
    records["scale"] = np.abs(vectors).max(axis=1, initial=1e-12) / 127
    records["values"] = np.rint(vectors / records["scale"][:, None])
    return records.tobytes()


def unpack(packed: bytes, width: int) -> Vectors:
    records = np.frombuffer(packed, _record(width))
    return Vectors(records["values"], records["scale"])


def _record(width: int) -> np.dtype:
    return np.dtype([("scale", "<f4"), ("values", "i1", (width,))])


class Gathering:
    """A known number of vectors, which come a few at a time."""

    def __init__(self, count: int, width: int, file: IO[bytes] | None) -> None:
        self._vectors = Vectors(np.empty((0 if file else count, width), np.int8), np.empty(count, np.float32))
        self._file, self._count = file, 0

    def add(self, vectors: Vectors) -> None:
        places = slice(self._count, self._count + len(vectors.scales))
        self._vectors.scales[places], self._count = vectors.scales, places.stop
        if self._file:
            self._file.write(vectors.values.tobytes())  # Writing through a map would crash on a full disk.
        else:
            self._vectors.values[places] = vectors.values

    def whole(self) -> Vectors:
        if not self._file:
            return self._vectors
        self._file.flush()
        mapped = np.memmap(self._file, np.int8, shape=(self._count, self._vectors.values.shape[1]))
        return Vectors(np.asarray(mapped), self._vectors.scales)


@contextmanager
def gathering(count: int, width: int) -> Iterator[Gathering]:
    if count * width <= MOST_IN_MEMORY:
        yield Gathering(count, width, None)
        return
    try:
        # The usual folder for temporary files can itself lie in memory. The file lasts as long as its map.
        with tempfile.TemporaryFile(dir=cache_folder()) as file:
            yield Gathering(count, width, file)
    except OSError as error:
        raise InputError(
            f"The vectors of these texts need {count * width / 1e9:.1f} GB on disk: {error.strerror}."
        ) from error

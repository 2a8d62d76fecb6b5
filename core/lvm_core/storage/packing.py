"""Values and arrays as the bytes of a part."""

import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

Parts = dict[str, bytes | None]
"""New contents by part. None removes the part."""


def to_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode("ascii")


def from_json(data: bytes) -> Any:
    return json.loads(data.decode("ascii"))


def part_name(kind: str, *key: str | int) -> str:
    return f"{kind}/{to_json(key).decode('ascii')}"


def packed(array: np.ndarray, dtype: DTypeLike) -> bytes:
    return zlib.compress(np.ascontiguousarray(array, dtype).tobytes(), level=1)


def unpacked(data: bytes, dtype: DTypeLike, shape: tuple[int, ...], at_most: bool = False) -> np.ndarray:
    """It never unpacks to more than the shape holds."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    array = np.frombuffer(zlib.decompressobj().decompress(data, size + 1), dtype)
    return array if at_most else array.reshape(shape)


def interned(values: list[str]) -> list[str]:
    """One string for each distinct value, however many rows have it."""
    distinct: dict[str, str] = {}
    return [distinct.setdefault(value, value) for value in values]

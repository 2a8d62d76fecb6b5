"""Recognise a sentence that a model has learned from, without keeping its text."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.corpus import Units
from lvm_core.models.model import CHUNK
from lvm_core.progress import SILENT, Progress

_LOWER_CASE = bytes(range(256)).lower()
_SPACES = bytes(code for code in range(128) if chr(code).isspace())


def fingerprints(texts: Sequence[str], progress: Progress = SILENT) -> Ints:
    """A 64-bit hash of each text, the same on every machine, whatever its letter case and spacing."""
    digests, blank = [], blake2b(digest_size=8)
    for chunk in progress.chunks(len(texts), CHUNK):
        for text in texts[chunk]:
            hashed = blank.copy()  # Quicker than a new one.
            hashed.update(_plain(text))
            digests.append(hashed.digest())
    return np.frombuffer(b"".join(digests), "<u8")


def _plain(text: str) -> bytes:
    if text.isascii():  # The same result in half the time.
        return text.encode().translate(_LOWER_CASE, _SPACES)
    return "".join(text.casefold().split()).encode("utf-8", "surrogatepass")


def document_fingerprints(units: Units, rows: Ints) -> Ints:
    """For each of these rows, that of its whole document, which outlasts renaming and a change of unit."""
    documents, places = np.unique(units.document_of[rows], return_inverse=True)
    return fingerprints([units.documents[document].text for document in documents.tolist()])[places]


def among(texts: Sequence[str], known: Ints) -> Mask:
    """Which texts have one of these sorted fingerprints, such as a model's."""
    own = fingerprints(texts)
    return known.searchsorted(own, "right") > known.searchsorted(own, "left")

"""The sentences of running text, and those that take the code of a passage in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building import split_documents
from lvm_core.corpus.corpus import Document, Units
from lvm_core.formats.limits import MAX_SENTENCE_LENGTH, too_long
from lvm_core.progress import Progress

_WORD = re.compile(r"\w")


def checked_split(documents: Sequence[Document], language: str, progress: Progress) -> Units:
    sentences = split_documents(documents, language, progress)
    lengths = sentences.ends - sentences.starts
    if lengths.max(initial=0) > MAX_SENTENCE_LENGTH:
        name, number = sentences.ids[int(lengths.argmax())].rsplit(":", 1)
        raise too_long(f"Document “{name}”, sentence {number}", lengths.max())
    return sentences


def rows_touched(sentences: Units, document: int, start: int, end: int) -> Ints:
    """The sentences that share a word with the passage. A stray full stop at its edge does not count."""
    rows = sentences.rows_of(document)
    first = bisect_right(rows, start, key=sentences.ends.__getitem__)
    rows = rows[first : bisect_left(rows, end, key=sentences.starts.__getitem__)]
    if len(rows) < 2:
        return rows
    text, starts, ends = sentences.documents[document].text, sentences.starts, sentences.ends
    keep = np.ones(len(rows), bool)
    for edge in 0, -1:
        own = int(starts[rows[edge]]), int(ends[rows[edge]])
        shared = max(start, own[0]), min(end, own[1])
        keep[edge] = shared == own or _WORD.search(text, *shared) is not None
    return rows[keep]

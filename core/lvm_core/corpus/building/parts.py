"""Make a corpus's sentences from running text, or from texts that are sentences already."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.units import Document, Unit, Units
from lvm_core.progress import SILENT, Progress
from lvm_core.text.detection import language_of
from lvm_core.text.sentences import find_sentences

CHUNK = 20_000
UNPLACED = -1


def split_documents(documents: Sequence[Document], language: str, progress: Progress = SILENT) -> Units:
    """Sentences are named after their document and their place in it, as in "interview:12"."""
    spans, ids = array("q"), []
    for number, document in enumerate(progress.over(documents, "Finding sentences")):
        own = language_of(document.text, language)
        for place, (start, end) in enumerate(find_sentences(document.text, own), 1):
            if place % 1000 == 0:
                progress((number + end / len(document.text)) / len(documents))
            spans.extend((number, start, end))
            ids.append(f"{document.name}:{place}")
    document_of, starts, ends = np.array(spans, np.int64).reshape(-1, 3).T.copy()
    return Units(documents, document_of, starts, ends, ids)


def join_sentences(
    texts: Sequence[str],
    document_names: Sequence[str],
    ids: Sequence[str],
    running: Mapping[str, str] | None = None,
    placed: Sequence[int] | None = None,
    progress: Progress = SILENT,
    kinds: Sequence[Unit] | None = None,
) -> Units:
    """A document's text is these texts, with a space before a sentence and a new line before other `kinds`.

    The `running` documents have a text already. `placed` says where in it each sentence starts, or is
    UNPLACED for one to append.
    """
    running, kinds = running or {}, kinds or [Unit.SENTENCE] * len(texts)
    numbers: dict[str, int] = {}
    for name in chain(running, document_names):
        numbers.setdefault(name, len(numbers))
    wholes = [running.get(name, "") for name in numbers]
    lengths = [len(whole) for whole in wholes]
    appended: dict[int, list[str]] = defaultdict(list)
    document_of, starts, ends = np.zeros((3, len(texts)), np.int64)
    for chunk in progress.chunks(len(texts), CHUNK):
        owners = [numbers[name] for name in document_names[chunk]]
        found = list(placed[chunk]) if placed else [UNPLACED] * len(owners)
        for number, (text, document) in enumerate(zip(texts[chunk], owners, strict=True)):
            if found[number] != UNPLACED:
                continue
            if lengths[document]:
                appended[document] += " " if kinds[chunk.start + number] == Unit.SENTENCE else "\n", text
                found[number] = lengths[document] + 1
            else:
                wholes[document], found[number] = text, 0
            lengths[document] = found[number] + len(text)
        document_of[chunk], starts[chunk] = owners, found
        ends[chunk] = starts[chunk] + list(map(len, texts[chunk]))
    for document, rest in appended.items():
        wholes[document] = "".join([wholes[document], *rest])
    documents = [Document(name, whole) for name, whole in zip(numbers, wholes, strict=True)]
    levels = np.frombuffer(bytes(map({kind: kind.level for kind in Unit}.__getitem__, kinds)), np.int8)
    return parts_of(documents, document_of, starts, ends, ids, levels)


def parts_of(
    documents: Sequence[Document],
    document_of: Ints,
    starts: Ints,
    ends: Ints,
    ids: Sequence[str],
    levels: Ints,
) -> Units:
    smallest = list(Unit)[int(levels.min()) if len(levels) else 0]
    return Units(documents, document_of, starts, ends, ids, smallest, levels)

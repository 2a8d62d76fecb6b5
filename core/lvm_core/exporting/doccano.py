"""Write a corpus as doccano's JSON Lines: a record for each unit and coder, with the passages as spans."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lvm_core.arrays import MISSING, Mask
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.passages import Passage
from lvm_core.corpus.units import Units, place
from lvm_core.exporting.passages_table import passages_by_layer
from lvm_core.formats.files import replacing
from lvm_core.formats.layers import layers_of
from lvm_core.formats.tabular.headings import PREFIXES, UTF_16_OFFSETS, Role
from lvm_core.progress import SILENT, Progress


def write_doccano(path: Path, corpus: Corpus, progress: Progress = SILENT) -> None:
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="replace", newline="\n") as file,
    ):
        for record in _records(corpus, progress):
            file.write(json.dumps(record, ensure_ascii=False) + "\n")


def _records(corpus: Corpus, progress: Progress) -> Iterator[dict[str, Any]]:
    """Units that one passage runs over share a record."""
    units, names = corpus.units, {category.id: category.name for category in corpus.categories}
    layers = passages_by_layer(corpus)
    has_read = {name: (codes != MISSING).any(axis=1) for name, codes, _ in layers_of(corpus)}
    begun, continues = _placed(layers, units)
    order = units.by_document
    for rows in progress.over(
        sorted(np.split(order, np.flatnonzero(~continues[order])[1:]), key=min) if len(order) else []
    ):
        first, document = int(rows[0]), units.documents[units.document_of[rows[0]]]
        own = {coder: [p for row in rows.tolist() for p in begun.get((coder, row), ())] for coder in has_read}
        every = [passage for passages in own.values() for passage in passages]
        low = min([int(units.starts[first]), *(passage.start for passage in every)])
        text = document.text[low : max([int(units.ends[rows[-1]]), *(passage.end for passage in every)])]
        record: dict[str, Any] = {"id": units.ids[first], "document": document.name, "text": text}
        record |= {PREFIXES[Role.VARIABLE] + name: values[first] for name, values in corpus.variables.items()}
        if _length(text) > len(text):
            record |= [UTF_16_OFFSETS]
        coders = [coder for coder, read in has_read.items() if read[rows].any()]
        for coder in coders:
            spans = [
                [_length(text[: p.start - low]), _length(text[: p.end - low]), names[p.category]]
                for p in own[coder]
            ]
            yield {**record, "coder": coder, "label": spans}
        if not coders:
            yield {**record, "label": []}


def _placed(
    layers: dict[str, list[Passage]], units: Units
) -> tuple[dict[tuple[str, int], list[Passage]], Mask]:
    """The passages by their coder and first row, and the rows that a passage runs on into."""
    begun: dict[tuple[str, int], list[Passage]] = {}
    continues = np.zeros(len(units), bool)
    for coder, passages in layers.items():
        documents, starts, ends = np.array([own[:3] for own in passages], np.int64).reshape(-1, 3).T
        numbers, rows = units.overlapping(place(documents, starts), place(documents, ends))
        is_first = np.diff(numbers, prepend=-1) > 0
        continues[rows[~is_first]] = True
        for number, row in zip(numbers[is_first].tolist(), rows[is_first].tolist(), strict=True):
            begun.setdefault((coder, row), []).append(passages[number])
    return begun, continues


def _length(text: str) -> int:
    """As a browser counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2

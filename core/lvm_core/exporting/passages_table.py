"""Write every coder's passages, one to a row, with their exact offsets."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.passages import Making, Passage
from lvm_core.corpus.units import place
from lvm_core.formats.layers import INFORMED
from lvm_core.formats.tabular.writing import Cell, write_table

HEADER = ("id", "document", "coder", "category", "start", "end", "passage", "memo")


def write_passages(path: Path, corpus: Corpus) -> None:
    write_table(path, HEADER, passage_rows(corpus))


def passages_by_layer(corpus: Corpus) -> dict[str, list[Passage]]:
    """Under the names that `layers_of` gives: each coder's blind passages, and their informed ones."""
    layers = {}
    for coder in corpus.codings:
        layers[coder] = corpus.passages(coder, blind=True)
        if informed := [own for own in corpus.passages(coder) if own.making == Making.INFORMED]:
            layers[coder + INFORMED] = informed
    return layers


def passage_rows(corpus: Corpus) -> Iterator[list[Cell]]:
    """Offsets count from the unit in which a passage begins, or without an id, from its document."""
    units, names = corpus.units, {category.id: category.name for category in corpus.categories}
    for coder, passages in passages_by_layer(corpus).items():
        documents, starts, ends = np.array([own[:3] for own in passages], np.int64).reshape(-1, 3).T
        numbers, rows = units.touching(place(documents, starts), place(documents, ends))
        first = np.unique(numbers, return_index=True)[1]
        for number, row in zip(numbers[first].tolist(), rows[first].tolist(), strict=True):
            own = passages[number]
            unit, low = (
                (units.ids[row], int(units.starts[row])) if own.start >= units.starts[row] else ("", 0)
            )
            name, text = units.documents[own.document][:2]
            offsets = own.start - low, own.end - low
            yield [unit, name, coder, names[own.category], *offsets, text[own.start : own.end], own.memo]


def has_marked_words(corpus: Corpus) -> bool:
    """Whether any passage is more or less than one whole unit, which a coded table cannot show."""
    marked = (coding.passages() for coding in corpus.codings.values() if coding.marks_words)
    return any((corpus.units.rows_at(acts["low"], acts["high"]) < 0).any() for acts in marked)

"""Tables of adjective-noun phrases, with or without their attributes, and lists of attributes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lvm_core.attributes.labelling import LabelledPhrase
from lvm_core.attributes.labels import Label
from lvm_core.attributes.lexicon import INVENTORIES, NO_ATTRIBUTE, Inventory, attribute_name, named_inventory
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.selector import Answer
from lvm_core.corpus.corpus import Units
from lvm_core.errors import InputError
from lvm_core.formats.files import read_text
from lvm_core.formats.registry import WORKBOOKS
from lvm_core.formats.summary import Skipped
from lvm_core.formats.tabular.headings import heading_key
from lvm_core.formats.tabular.tables import SourceTable, read_table
from lvm_core.formats.tabular.writing import write_table
from lvm_core.wording import listed

MAX_ATTRIBUTES = 1000
HEADINGS = ("adjective", "noun", "attribute", "coder")
_ANSWER = ("selected", "ranked")
_BETWEEN_ATTRIBUTES = re.compile(r"[;,|\t\n]")


class Labelled(NamedTuple):
    labels: list[Label]
    skipped: list[Skipped]


def phrases_of(table: SourceTable) -> tuple[SourceTable, list[Phrase]]:
    """The table without the rows that lack a word, and a phrase for each row that is left."""
    phrases = list(map(Phrase, _cells(table, "adjective"), _cells(table, "noun")))
    table = table.without(np.array([not all(phrase) for phrase in phrases], bool), "without both words")
    if not len(table):
        raise InputError(f"{table.name}: no row has both an adjective and a noun.")
    return table, [phrase for phrase in phrases if all(phrase)]


def read_labels(path: Path, encoding: str | None = None) -> Labelled:
    """A blank attribute is not labelled; "none" says that a phrase has no attribute."""
    table = read_table(path, encoding, HEADINGS)
    blank = np.array([not split_attributes(cell) for cell in _cells(table, "attribute")], bool)
    if blank.all():
        raise InputError(f"{table.name}: no row has an attribute.")
    table, phrases = phrases_of(
        table.without(blank, f"without an attribute (write “{NO_ATTRIBUTE}” for none)")
    )
    attributes = list(map(split_attributes, _cells(table, "attribute")))
    _check_size({attribute_name(name) for names in attributes for name in names}, table.name)
    coders = _cells(table, "coder") if table.find("coder") else [""] * len(table)
    return Labelled(list(map(Label, phrases, attributes, coders)), table.skipped)


def split_attributes(text: str) -> tuple[str, ...]:
    names = (" ".join(name.strip(' "').split()) for name in _BETWEEN_ATTRIBUTES.split(text))
    return tuple(name for name in names if any(map(str.isalnum, name)))


def read_inventory(name_or_file: str, encoding: str | None = None) -> Inventory:
    """A file lists the attributes one a line, or in a table's column "attribute"."""
    if name_or_file.lower() in INVENTORIES:
        return named_inventory(name_or_file.lower())
    path = Path(name_or_file)
    if not path.is_file():
        raise InputError(
            f"{name_or_file}: an inventory is {', '.join(INVENTORIES)} or a file, and there is no such file."
        )
    distinct: dict[str, str] = {}
    for name in _listed_in(path, encoding):
        distinct.setdefault(attribute_name(name), name)
    distinct.pop(NO_ATTRIBUTE, None)
    if not distinct:
        raise InputError(f"{path.name}: there is no attribute in this file. List them one a line.")
    _check_size(set(distinct), path.name)
    return tuple(distinct.values())


def write_labels(path: Path, labels: Iterable[Label]) -> None:
    write_table(path, HEADINGS, ((*phrase, ";".join(names), coder) for phrase, names, coder in labels))


def write_answers(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str]], answers: Sequence[Answer]
) -> None:
    """The rows as they came, but for an earlier run's answers."""
    kept = [column for column, heading in enumerate(header) if heading_key(heading) not in _ANSWER]
    lines = (
        [*(row[column] for column in kept), *map(";".join, answer)]
        for row, answer in zip(rows, answers, strict=True)
    )
    write_table(path, [*(header[column] for column in kept), *_ANSWER], lines)


def write_found(path: Path, sentences: Units, phrases: Iterable[LabelledPhrase]) -> None:
    """A row for each phrase in the documents. Offsets count the code points of the sentence's text."""
    offsets = [f"{word}_{edge}" for word in ("adjective", "noun") for edge in ("start", "end")]
    rows = (
        (
            sentences.ids[found.sentence],
            sentences.documents[sentences.document_of[found.sentence]].name,
            *found.phrase,
            *map(";".join, found.answer),
            *found.adjective_span,
            *found.noun_span,
            sentences.texts[found.sentence],
        )
        for found in phrases
    )
    write_table(path, ["id", "document", "adjective", "noun", *_ANSWER, *offsets, "text"], rows)


def _listed_in(path: Path, encoding: str | None) -> tuple[str, ...]:
    if path.suffix.lower() not in WORKBOOKS:
        lines = [names for line in read_text(path, encoding).split("\n") if (names := split_attributes(line))]
        names = tuple(name for line in lines for name in line)
        is_list = len(lines) == 1 or len(names) == len(lines)
        if is_list and not {"attribute", "attributes"} & set(map(heading_key, names)):
            return names
    table = read_table(path, encoding, ["attribute", "attributes"])
    if len(table.columns) == 1 and not heading_key(table.header[0]).startswith("attribute"):
        return split_attributes("\n".join([*table.header, *table.columns[0].cells()]))
    return split_attributes("\n".join(_cells(table, "attribute")))


def _cells(table: SourceTable, heading: str) -> list[str]:
    if (column := table.find(heading) or table.find(f"{heading}s")) is None:
        raise InputError(
            f"{table.name}: there is no column “{heading}”. The columns are: {listed(table.header)}."
        )
    return [cell.strip() for cell in column.cells()]


def _check_size(attributes: set[str], source: str) -> None:
    if len(attributes) > MAX_ATTRIBUTES:
        raise InputError(
            f"{source}: there are {len(attributes):,} attributes, and the limit is {MAX_ATTRIBUTES:,}."
        )

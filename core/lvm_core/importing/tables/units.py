"""Work out which unit each row of a table is about."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePath

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.corpus.building.rows import text_key, two_texts
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.units import Unit, Units
from lvm_core.errors import InputError
from lvm_core.formats.files import plain_line_ends
from lvm_core.formats.limits import MAX_SENTENCE_LENGTH, too_long
from lvm_core.formats.registry import SUFFIXES, Kind
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import Column, groups_of, occurrences
from lvm_core.formats.tabular.headings import Role
from lvm_core.formats.tabular.marks import has_words
from lvm_core.importing.tables.plan import TablePlan

_NUMBER = re.compile(r"0*([1-9]\d*|0)(\.0+)?")


def add_rows(
    plan: TablePlan, readers: Ints, kind: Unit, unit: Unit | None, builder: CorpusBuilder, summary: Summary
) -> Ints:
    """The corpus row of each row of a table with texts. `readers` differ between rows that may share one."""
    table, text, ids = plan.table, plan.columns(Role.TEXT)[0], id_column(plan)
    is_cut = unit is not None and unit.level < kind.level
    if not is_cut and max(map(len, text.values)) > MAX_SENTENCE_LENGTH:
        row = next(row for row in range(len(table)) if len(text.cell(row)) > MAX_SENTENCE_LENGTH)
        raise too_long(table.place(row), len(text.cell(row)))
    documents = document_column(plan, summary)
    documents = documents and _without_suffixes(documents, builder)
    owners = documents.index if documents else np.zeros(len(table), np.int64)
    if ids:
        owner, first = groups_of(owners, ids.index)
    else:
        same = text.rewritten([*map(text_key, text.values)]).index if readers.any() else text.index
        owner, first = groups_of(owners, same, occurrences(groups_of(owners, same, readers)[0]))
    texts = text.cells(first)
    texts = [*map(plain_line_ends, texts)] if not table.header_line else texts
    names = documents.cells(first) if documents else [""] * len(first)
    if ids:
        unit_ids = ids.cells(first)
        _name_lone_rows(names, unit_ids, texts, builder)
    else:
        match = len(builder) > 0 and (documents is not None or plan.has_codes)
        unit_ids = _make_ids(names, texts, table.label, builder, match)
    for row in np.flatnonzero(text.index != text.index[first][owner]).tolist():
        if text_key(text.cell(row)) != text_key(texts[number := owner[row]]):
            raise two_texts(table.place(row), names[number], unit_ids[number])
    return builder.add_rows(names, unit_ids, texts, lambda n: table.place(first[n]), kind)[owner]


def id_column(plan: TablePlan) -> Column | None:
    ids = plan.column(Role.ID)
    if ids is None or not any(ids.values):
        return None
    if "" in ids.values:
        place = plan.table.place(int(np.argmin(ids.filled)))
        raise InputError(f"{place}: the cell under “{ids.name}” is empty. Give every row an id, or none.")
    return ids.with_whole_numbers()


def id_key(name: str) -> str:
    """What is left of an id that a spreadsheet took for a number: 007 and 7.0 are 7."""
    return number[1] if (number := _NUMBER.fullmatch(name)) else name


def document_column(plan: TablePlan, summary: Summary) -> Column | None:
    column = plan.column(Role.DOCUMENT)
    if column is None or not any(column.values):
        return None
    column = _document_names(column)
    filled = column.filled
    if filled.all():
        return column
    if filled[0] and filled.sum() == len(column.values) - 1:
        summary.remarks.append(f"{plan.table.name}: a row without a document continues the one above it.")
        return Column(column.name, column.values, column.index[filled][filled.cumsum() - 1])
    summary.remarks.append(f"{plan.table.name}: each row without a document is a document of its own.")
    return column


def _document_names(column: Column) -> Column:
    return column.rewritten(
        [unicodedata.normalize("NFC", name) for name in column.values]
    ).with_whole_numbers()


def _without_suffixes(documents: Column, builder: CorpusBuilder) -> Column:
    """A table may call the known document "talk" by its file, "talk.docx"."""
    stems = {
        name: name.rpartition(".")[0]
        for name in documents.values
        if name.lower().endswith(SUFFIXES[Kind.DOCUMENT])
    }
    known = {*builder.document_names} if stems else set()
    stems = {name: stem for name, stem in stems.items() if stem in known and name not in known}
    return documents.rewritten([stems.get(name, name) for name in documents.values])


def _name_lone_rows(
    names: list[str], ids: Sequence[str], texts: Sequence[str], builder: CorpusBuilder
) -> None:
    """A row without a document is a known one with its id and text, or else a document of its own."""
    for number, name in enumerate(names):
        if not name:
            rows = builder.rows_with_id(ids[number])
            same = [row for row in rows if text_key(builder.texts[row]) == text_key(texts[number])]
            names[number] = builder.document_names[same[0]] if same else ids[number]


def _make_ids(
    names: list[str], texts: Sequence[str], label: str, builder: CorpusBuilder, match: bool
) -> list[str]:
    """The n-th copy of a text in a document is the n-th known one. The rest get ids that are free."""
    has_documents = any(names)
    ids, places, copies = [], Counter[str](), Counter[int]()
    for number, name in enumerate(names):
        rows = builder.rows_with_text(texts[number], name if has_documents else None) if match else ()
        if rows and (copy := copies[rows[0]]) < len(rows):
            copies[rows[0]] += 1
            names[number], made = builder.document_names[rows[copy]], builder.ids[rows[copy]]
        else:
            stem, made = name or label, ""
            while not made or builder.rows_with_id(made):
                places[stem] += 1
                made = f"{stem}:{places[stem]}"
            names[number] = name or made
        ids.append(made)
    return ids


def find_rows(plan: TablePlan, builder: CorpusBuilder) -> Ints:
    """By their ids, the known row of each of a table's rows, or -1."""
    ids, documents = plan.column(Role.ID), plan.column(Role.DOCUMENT)
    if ids is None:
        return np.full(len(plan.table), -1)
    ids = ids.with_whole_numbers()
    if documents:
        pairs = zip(_document_names(documents).cells(), ids.cells(), strict=True)
        found = (builder.row_of(name or id, id) for name, id in pairs)
        return np.array([-1 if row is None else row for row in found], np.int64)
    known = [builder.rows_with_id(value) for value in ids.values]
    if not all(known):
        alike = defaultdict(list)
        for row, own in enumerate(builder.ids):
            alike[id_key(own)].append(row)
        known = [rows or alike[id_key(value)] for value, rows in zip(ids.values, known, strict=True)]
    for value, rows in zip(ids.values, known, strict=True):
        if len(rows) > 1:
            place = plan.table.place(ids.cells().index(value))
            raise InputError(f"{place}: several documents have the id “{value}”. Add a column “document”.")
    return np.array([rows[0] if rows else -1 for rows in known], np.int64)[ids.index]


def find_documents(plan: TablePlan, builder: CorpusBuilder) -> tuple[Column, list[str]] | None:
    """The column that names known documents best, and the document of each of its values, or ""."""
    names = dict.fromkeys(builder.document_names)
    first, *others = plan.table.columns
    # Further on, a column of numbers is likelier to hold ages or counts that happen to match.
    others = [column for column in others if has_words(column)]
    candidates = plan.columns(Role.DOCUMENT) or [*plan.columns(Role.ID), first, *others]
    found = [(column, _named_documents(column, names)) for column in candidates]
    column, documents = max(found, key=lambda pair: sum(map(bool, pair[1])))
    return (column, documents) if any(documents) else None


def document_numbers(plan: TablePlan, parts: Units) -> Ints:
    """The known document that each row names, by its column of documents or else of ids, or -1."""
    column = plan.column(Role.DOCUMENT) or (plan.column(Role.ID) if plan.column(Role.START) else None)
    if column is None:
        return np.full(len(plan.table), -1)
    numbers = {document.name: number for number, document in enumerate(parts.documents)}
    return np.array([numbers.get(name, -1) for name in _named_documents(column, numbers)], np.int64)[
        column.index
    ]


def _named_documents(column: Column, names: Collection[str]) -> list[str]:
    """For each of its values. A name may come with its folder, its suffix or in another letter case."""
    known = {_document_key(name): name for name in names}

    def find(value: str) -> str:
        key = _document_key(value)
        return known.get(key) or known.get(_file_key(value)) or known.get(key.rpartition("/")[2], "")

    return [value if value in names else find(value) for value in column.values]


def _document_key(name: str) -> str:
    return id_key(name_key(name.replace("\\", "/")))


def _file_key(name: str) -> str:
    return id_key(PurePath(_document_key(name)).stem)

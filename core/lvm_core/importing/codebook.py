"""Read a codebook from a table, a REFI-QDA file, a dictionary, a document or pasted text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lvm_core.corpus.codebook import Codebook
from lvm_core.errors import InputError
from lvm_core.formats.dictionary import read_dictionary
from lvm_core.formats.documents.reading import file_text
from lvm_core.formats.documents.word import WordFile
from lvm_core.formats.files import plain_line_ends, read_text
from lvm_core.formats.refi.parsing import read_refi
from lvm_core.formats.registry import SUFFIXES, Kind
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import heading_key
from lvm_core.formats.tabular.tables import SourceTable, read_tables
from lvm_core.importing.codebook_entries import Entry, checked_size, linked, refi_categories, split_examples
from lvm_core.importing.codebook_text import typed_entries
from lvm_core.wording import listed

CODEBOOKS = (*SUFFIXES[Kind.TABLE], ".qdc", ".qdpx", ".dic", ".txt", ".md", ".docx", ".rtf")

_HEADINGS = {
    "name": "category|category name|code name|code label|name|label|theme|code|node|tag|value|kategorie",
    "child": "subcategory|sub category|subcode|sub code|subtheme|sub theme",
    "definition": "definition|definitions|description|meaning|beschreibung",
    "examples": "examples|example|keywords|key words|anchor examples|anchor example",
    "parent": "parent|parent category|parent code",
    "one_of": "one of",
    "colour": "colour|color",
}
"""In order of preference."""
_KNOWN = frozenset("|".join(_HEADINGS.values()).split("|"))
_PASTED = "The text"


def read_codebook(path: Path, encoding: str | None = None) -> Codebook:
    match path.suffix.lower():
        case ".qdc" | ".qdpx":
            project = read_refi(path, encoding)
            return checked_size(refi_categories(project.codes, project.codes), path.name)
        case ".dic":
            found = read_dictionary(path, encoding)
            entries = [Entry(path.name, name, examples=tuple(dict.fromkeys(words))) for name, words in found]
            return linked(entries, path.name)
        case ".md":
            return parse_codebook(read_text(path, encoding), path.name)
        case ".docx" if (rows := WordFile(path).table_rows()) and all(row[1:] for row in rows):
            return _codebook_of_cells(rows, path.name)
        case ".txt" | ".docx" | ".rtf":
            return parse_codebook(file_text(path, encoding, Summary()), path.name)
        case suffix if suffix in SUFFIXES[Kind.TABLE]:
            tables = read_tables(path, encoding, _KNOWN)
            return codebook_of_table(next(filter(is_codebook, tables), tables[0]))
    raise InputError(f"{path.name}: a codebook's name ends in one of {', '.join(CODEBOOKS)}.")


def is_codebook(table: SourceTable) -> bool:
    """Whether it describes categories, and holds no texts to code."""
    found = _columns(table.header)
    describes = found["definition"] or found["examples"] or found["parent"] or found["one_of"]
    return bool(found["name"] and describes and not table.find("text"))


def codebook_of_table(table: SourceTable) -> Codebook:
    return linked(_entries(table.header, table.rows(), table.place, table.name), table.name)


def parse_codebook(text: str, source: str = _PASTED) -> Codebook:
    """From cells copied out of a spreadsheet, or from definitions as people type them."""
    text = plain_line_ends(text).removeprefix("\ufeff")
    rows = _cells(text)
    return _codebook_of_cells(rows, source) if rows else linked(typed_entries(text, source), source)


def _codebook_of_cells(rows: list[list[str]], source: str) -> Codebook:
    header = rows[0] if _is_header(rows[0]) else ["category", "definition", "examples"]
    rows = [row for row in rows if row != header]
    return linked(_entries(header, rows, lambda row: f"{source}, row {row + 1}", source), source)


def _is_header(cells: Sequence[str]) -> bool:
    return sum(heading_key(cell) in _KNOWN for cell in cells) > 1


def _cells(text: str) -> list[list[str]]:
    """No rows if the text is no table. Tabs that only indent, or follow a bullet, make none."""
    lines = [line for line in text.split("\n") if line.strip()]
    if lines and all(line.strip().startswith("|") for line in lines):
        rows = [line.strip().strip("|").split("|") for line in lines if line.strip("|-: ")]
        return [[cell.strip().strip("*") for cell in row] for row in rows]
    for separator in "\t,;":
        try:
            reader = csv.reader(io.StringIO(text), delimiter=separator)
            rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
        except csv.Error:
            continue
        if rows and _is_header(rows[0]):
            return rows
        if separator == "\t":
            rows = [row[1:] if re.fullmatch(r"[\W\d]+|o|[a-z][.)]", row[0]) else row for row in rows]
            if 2 * sum(bool(row[1:] and row[0] and row[1]) for row in rows) >= len(rows) > 0:
                return rows
    return []


def _columns(header: Sequence[str]) -> dict[str, list[int]]:
    keys = [*map(heading_key, header)]
    return {
        field: [keys.index(key) for key in headings.split("|") if key in keys]
        for field, headings in _HEADINGS.items()
    }


def _entries(
    header: Sequence[str], rows: Iterable[Sequence[str]], place: Callable[[int], str], source: str
) -> list[Entry]:
    columns = _columns(header)
    if not columns["name"]:
        headings = listed([name[:40] for name in header], 12)
        raise InputError(f"{source}: a codebook needs a column “category”. The columns are: {headings}.")
    table = [[*map(str.strip, row), *[""] * (len(header) - len(row))] for row in rows]
    child = next(iter(columns["child"] or _finer_names(table, columns["name"])), None)
    entries, above = [], ""
    for number, row in enumerate(table):
        cells = {field: row[found[0]] if found else "" for field, found in columns.items()}
        name, parent = cells["name"], cells["parent"]
        above = name or above
        if child is not None and row[child]:
            name, parent = row[child], above
        if name:
            details = split_examples(cells["examples"]), parent, cells["one_of"], cells["colour"]
            entries.append(Entry(place(number), name, cells["definition"], *details))
        elif cells["definition"] or cells["examples"]:
            raise InputError(f"{place(number)}: the category has no name.")
    return entries


def _finer_names(table: list[list[str]], names: list[int]) -> list[int]:
    """Under "theme" and "code", the codes are the theme's children. Numbers beside names are not."""

    def count(column: int) -> int:
        return len({row[column] for row in table if not re.fullmatch(r"[\d.]*", row[column])})

    return [column for column in names[1:] if count(column) > count(names[0])]

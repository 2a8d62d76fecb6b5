"""A sheet is read as one block of cells, so a single stray cell far from the table would take gigabytes."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from lvm_core.errors import InputError

_HARMLESS_CELLS = 3_000_000
_MOST_EMPTINESS = 4
_BLOCK = 1 << 20
_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)((?:\s[^<>]*)?)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,9})"')

Cell = tuple[int, int]
"""Its row and its column, from 1."""


def check_extent(archive: zipfile.ZipFile, name: str) -> None:
    for member in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
            with archive.open(member) as file:
                stated = _DIMENSION.search(file.read(4000))
            if not stated or _column_number(stated[1]) * int(stated[2]) > _HARMLESS_CELLS:
                with archive.open(member) as file:
                    _check(_excel_cells(file), name)
        elif member == "content.xml":
            with archive.open(member) as file:
                _check(_open_document_cells(file), name)


def _check(cells: Iterator[Cell], name: str) -> None:
    rows, columns, lowest, widest = set(), set(), (0, 0), (0, 0)
    for row, column in cells:
        rows.add(row)
        columns.add(column)
        lowest, widest = max(lowest, (row, column)), max(widest, (column, row))
    if lowest[0] * widest[0] > max(_HARMLESS_CELLS, _MOST_EMPTINESS * len(rows) * len(columns)):
        row, column = lowest if lowest[0] / len(rows) >= widest[0] / len(columns) else widest[::-1]
        raise InputError(
            f"{name}: the cell {_column_letters(column)}{row} is filled, far from the table. "
            "Delete the rows and columns beyond the table."
        )


def _tags(file: IO[bytes], pattern: re.Pattern[bytes]) -> Iterator[tuple[bytes, bytes]]:
    rest = b""
    while block := file.read(_BLOCK):
        whole, _, rest = (rest[-_BLOCK:] + block).rpartition(b">")
        yield from pattern.findall(whole + b">")


def _excel_cells(file: IO[bytes]) -> Iterator[Cell]:
    return ((int(row), _column_number(letters)) for letters, row in _tags(file, _FILLED_CELL))


def _open_document_cells(file: IO[bytes]) -> Iterator[Cell]:
    """Of a filled cell that is repeated, the last one."""
    row = column = 0
    for tag, attributes in _tags(file, _ODS_TAG):
        times = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            row = 0
        elif tag == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value-type=" in attributes:
                yield row, column


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> str:
    return _column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""

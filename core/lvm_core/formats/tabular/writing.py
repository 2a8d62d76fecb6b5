"""Write rows as CSV, TSV or XLSX, so that a spreadsheet takes no text for a formula."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from types import SimpleNamespace
from typing import Protocol

from lvm_core.errors import InputError
from lvm_core.formats.files import replacing

TABLE_OUTPUTS = (".csv", ".tsv", ".xlsx")
Cell = str | int | float | None
Sheets = Mapping[str, tuple[Sequence[str], Iterable[Sequence[Cell]]]]
"""By name, the header and the rows of further sheets. Only a workbook has them."""


class WriteRows(Protocol):
    def __call__(self, rows: Iterable[Sequence[Cell]], tails: Iterable[str] = ...) -> None:
        """Each row may go on with a tail: numbers as text, each after a comma, which is far quicker."""


_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
_NO_TABLES = (".qdpx", ".lvmproj", ".xls", ".ods", ".json", ".jsonl", ".qdc", ".sav", ".dta")
_NO_TAILS = repeat("")
_EXCEL_ROWS, _EXCEL_CELL_LENGTH = 1_048_576, 32_767


def guard(text: str) -> str:
    """An apostrophe makes a spreadsheet treat what follows as text."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]], sheets: Sheets | None = None
) -> None:
    with table_writer(path, header, sheets) as write:
        write(rows)


@contextmanager
def table_writer(path: Path, header: Sequence[str], sheets: Sheets | None = None) -> Iterator[WriteRows]:
    """Yield a function that appends rows. None and NaN are blank. The file appears only if all goes well."""
    if path.suffix.lower() in _NO_TABLES:
        raise InputError(
            f"{path}: this is a table, so its name must end in one of {', '.join(TABLE_OUTPUTS)}."
        )
    with (
        replacing(path) as temporary,
        _workbook_writer(temporary, path.name, sheets or {})
        if path.suffix.lower() == ".xlsx"
        else _separated_writer(temporary) as write,
    ):
        write([header])
        yield write


@contextmanager
def _separated_writer(path: Path) -> Iterator[WriteRows]:
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        separator = "\t" if path.suffix.lower() == ".tsv" else ","
        # Writing a row returns whatever the file's `write` does: here, the line itself.
        line_of = csv.writer(SimpleNamespace(write=str), delimiter=separator).writerow

        def write(rows: Iterable[Sequence[Cell]], tails: Iterable[str] = _NO_TAILS) -> None:
            for row, tail in zip(rows, tails, strict=False):
                cells = [guard(c) if isinstance(c, str) else c if c == c else None for c in row]
                file.write(f"{line_of(cells)[:-2]}{tail.replace(',', separator)}\r\n")

        yield write


@contextmanager
def _workbook_writer(path: Path, name: str, sheets: Sheets) -> Iterator[WriteRows]:
    import xlsxwriter

    count = 0

    def write(rows: Iterable[Sequence[Cell]], tails: Iterable[str] = _NO_TAILS) -> None:
        nonlocal count
        for row, tail in zip(rows, tails, strict=False):
            numbers = [float(cell) if cell[:1].isdigit() else cell for cell in tail.split(",")[1:]]
            if count == _EXCEL_ROWS:
                raise InputError(f"{name}: Excel holds at most {_EXCEL_ROWS:,} rows. Write a .csv instead.")
            for column, cell in enumerate([*row, *numbers]):
                if isinstance(cell, str) and cell:
                    write_text(column, cell)
                elif cell is not None and not isinstance(cell, str) and math.isfinite(cell):
                    sheet.write_number(count, column, cell)
            count += 1

    def write_text(column: int, text: str) -> None:
        if len(text) > _EXCEL_CELL_LENGTH:
            raise InputError(f"{name}, row {count + 1}: a text is too long for Excel. Write a .csv instead.")
        if count == 0:
            sheet.set_column(column, column, 80 if text == "text" else min(max(len(text) + 2, 10), 30))
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
            sheet.write_rich_string(count, column, text[:1], text[1:2], text[2:])
        else:
            sheet.write_string(count, column, text, None if count else bold)

    try:
        with xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True}) as workbook:
            sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            yield write
            for title, (header, rows) in sheets.items():
                sheet, count = workbook.add_worksheet(title), 0
                write(chain([header], rows))
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None

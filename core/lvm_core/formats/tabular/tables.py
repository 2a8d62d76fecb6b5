"""Read a file of any tabular format as a header and columns of strings."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from operator import itemgetter
from pathlib import Path

import numpy as np

from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.codebook import name_key
from lvm_core.errors import InputError
from lvm_core.formats.limits import MAX_COLUMNS, check_file
from lvm_core.formats.registry import RECORDS, STATISTICAL, WORKBOOKS
from lvm_core.formats.summary import Skipped
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import heading_key
from lvm_core.formats.tabular.margins import find_header, repeated_headers
from lvm_core.formats.tabular.records import record_sheet
from lvm_core.formats.tabular.separated import separated_sheet
from lvm_core.formats.tabular.sheets import ROWS_SEARCHED_FOR_HEADER, Row, Sheet
from lvm_core.formats.tabular.statistical import statistical_sheet
from lvm_core.formats.tabular.workbooks import workbook_sheets
from lvm_core.progress import SILENT, Progress

_CELLS_A_CHUNK = 50_000
_MARKUP = re.compile(r"```\w*\s*|[ :]*+---[-: ]{3,}")


@dataclass(frozen=True, eq=False)
class SourceTable:
    name: str
    """The file, and the sheet where it has several."""
    label: str
    """The sheet's name, or the file's without its ending."""
    columns: list[Column]
    lines: Ints
    """For each row, its line in the file or its row in the sheet."""
    header_line: int
    row_name: str
    encoding: str
    skipped: list[Skipped]
    wordings: Mapping[str, str] = field(default_factory=dict)
    """By heading: a survey's questions, or the labels of a statistical file's variables."""
    untrimmed: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """By heading and line: the texts that had spaces around them, which a passage's offsets count."""
    open_questions: Collection[str] = ()
    has_siblings: bool = False
    """It is one of several sheets, and may hold no more than notes."""
    is_aside: bool = False
    """It came along with the data, and explains them."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, heading: str) -> Column | None:
        return next((c for c in self.columns if heading_key(c.name) == heading_key(heading)), None)

    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*(column.cells() for column in self.columns), strict=True)

    def place(self, row: int) -> str:
        return f"{self.name}, {self.row_name} {self.lines[row]}"

    def without(self, rows: Mask, reason: str) -> "SourceTable":
        if not rows.any():
            return self
        skipped = [*self.skipped, Skipped(self.name, reason, self.row_name, self.lines[rows].tolist())]
        columns = [column.only(~rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[~rows], skipped=skipped)


def read_table(path: Path, encoding: str | None = None, expected: Collection[str] = ()) -> SourceTable:
    """A file's table, or the first sheet that has one of the expected headings."""
    tables = read_tables(path, encoding, expected)
    return next((table for table in tables if any(map(table.find, expected))), tables[0])


def read_tables(
    path: Path, encoding: str | None = None, expected: Collection[str] = (), progress: Progress = SILENT
) -> list[SourceTable]:
    """One table for each sheet that is not empty. `expected` headings help to find the header."""
    check_file(path)
    keys = frozenset(map(heading_key, expected))

    def is_heading(cell: str) -> bool:
        return len(cell) < 100 and heading_key(cell) in keys

    sheets: Iterable[Sheet]
    if path.suffix.lower() in WORKBOOKS:
        sheets = workbook_sheets(path, progress)
    elif path.suffix.lower() in RECORDS:
        sheets = [record_sheet(path, encoding, progress)]
    elif path.suffix.lower() in STATISTICAL:
        sheets = [statistical_sheet(path, encoding)]
    else:
        sheets = [separated_sheet(path, encoding, is_heading, progress)]
    tables, hidden = [], []
    for sheet in sheets:
        if sheet.is_hidden:
            hidden.append(sheet.label)
        elif (table := _table_of(sheet, keys)) is not None:
            tables.append(table)
    if not tables:
        raise InputError(f"{path.name}: the file is empty.")
    tables[0].skipped.extend([Skipped(path.name, "hidden", "sheet", hidden)] * bool(hidden))
    if len(tables) == 1:
        return [replace(tables[0], name=path.name, label=path.stem)]
    return [replace(table, has_siblings=True) for table in tables]


def _table_of(sheet: Sheet, expected: Collection[str]) -> SourceTable | None:
    rows = (row for row in sheet.rows if (row[1] and row[1][0].strip()) or any(map(str.strip, row[1])))
    top = list(islice(rows, ROWS_SEARCHED_FOR_HEADER))
    if any(_is_markup(cells) for _, cells in top):
        top, rows = [row for row in top if not _is_markup(row[1])], (r for r in rows if not _is_markup(r[1]))
    if not top:
        return None
    searched = top if top[0][0] else top[:1]  # A row numbered 0 holds the names of a file's fields.
    header, start, stop, questions, typed = find_header([cells for _, cells in searched], expected)
    wordings = sheet.wordings or dict(zip(sheet.tidy(header), questions, strict=False))
    if len(header) > MAX_COLUMNS:
        raise InputError(
            f"{sheet.name}: there are {len(header):,} columns, and the limit is {MAX_COLUMNS:,}."
        )
    columns, lines = _gather(sheet, header, chain(top[stop:], rows))
    tidy = [column.rewritten(sheet.tidy(column.values)) for column in columns]
    changed = [(raw, own) for raw, own in zip(columns, tidy, strict=True) if own is not raw]
    untrimmed = {raw.name: _untrimmed(raw, own, lines) for raw, own in changed}
    columns = _named(
        tidy, sheet.tidy(header), expected, lambda row: f"{sheet.name}, {sheet.row_name} {lines[row]}"
    )
    if not columns:
        return None
    margins = {"above the header": top[:start], "continuing the header": top[start + 1 : stop]}
    skipped = [
        Skipped(sheet.name, reason, sheet.row_name, [line for line, _ in rows])
        for reason, rows in margins.items()
        if rows
    ]
    table = SourceTable(
        sheet.name,
        sheet.label,
        columns,
        lines,
        top[start][0],
        sheet.row_name,
        sheet.encoding,
        skipped,
        wordings,
        untrimmed,
        typed,
    )
    return table.without(repeated_headers(columns), "repeating the header")


def _is_markup(cells: list[str]) -> bool:
    """A language model's table comes between fences, or with a rule below its headings."""
    first = cells[0] or cells[1]
    return first[:1] in "`-: " and _MARKUP.fullmatch("".join(cells)) is not None


def _gather(sheet: Sheet, header: list[str], rows: Iterable[Row]) -> tuple[list[Column], Ints]:
    positions: list[dict[str, int]] = [defaultdict(count().__next__) for _ in header]
    parts: list[list[Ints]] = [[np.zeros(0, np.uint8)] for _ in header]
    lines: list[Ints] = [np.zeros(0, np.int64)]
    rows = iter(rows)
    while chunk := list(islice(rows, _CELLS_A_CHUNK // (len(header) + 4))):
        lines.append(np.array([line for line, _ in chunk]))
        even = [row[1] if len(row[1]) == len(header) else _fitted(sheet, row, len(header)) for row in chunk]
        for known, part, cells in zip(positions, parts, zip(*even, strict=True), strict=True):
            part.append(_positions(cells, known))
    columns = [Column(name, list(positions.pop(0)), np.concatenate(parts.pop(0))) for name in header]
    return columns, np.concatenate(lines)


def _positions(cells: Sequence[str], known: dict[str, int]) -> Ints:
    """One look-up for all the cells is quicker than one for each. With one more, it always gives a tuple."""
    found = itemgetter(*cells, cells[0])(known)[:-1]
    return np.frombuffer(bytes(found), np.uint8) if len(known) < 256 else np.array(found, np.int32)


def _untrimmed(raw: Column, tidy: Column, lines: Ints) -> dict[int, str]:
    is_padded = np.array([value != (core := value.strip()) and " " in core for value in raw.values], bool)
    rows = np.flatnonzero(is_padded[raw.index])
    cells = zip(lines[rows].tolist(), raw.cells(rows), tidy.cells(rows), strict=True)
    return {line: cell[: -len(cell.lstrip())] + own + cell[len(cell.rstrip()) :] for line, cell, own in cells}


def _fitted(sheet: Sheet, row: Row, width: int) -> list[str]:
    line, cells = row
    if any(map(str.strip, cells[width:])):
        raise InputError(
            f"{sheet.name}, {sheet.row_name} {line}: there are {len(cells)} cells, but the header has "
            f"{width}. A text that holds the separator needs quotation marks around it."
        )
    return cells[:width] + [""] * (width - len(cells))


def _named(
    columns: list[Column], header: list[str], expected: Collection[str], place: Callable[[int], str]
) -> list[Column]:
    """Columns without a heading get their number, or are dropped if they are empty too."""
    named: dict[str, Column] = {}
    # In a sheet of notes, which is passed over anyway, a repeated heading does no harm.
    matters = any(heading_key(heading) in expected for heading in header)
    for number, (heading, column) in enumerate(zip(header, columns, strict=True), 1):
        if (key := name_key(heading)) in named and matters:
            named[key] = _joined(named[key], replace(column, name=heading), place)
        elif heading or any(column.values):
            name = heading if heading and key not in named else f"column {number}"
            named[name_key(name)] = replace(column, name=name)
    return list(named.values())


def _joined(first: Column, second: Column, place: Callable[[int], str]) -> Column:
    """Two spellings of one heading, as when two coders' tables are stacked, make one column."""
    pairs = list(zip(first.cells(), second.cells(), strict=True))
    # Between namesakes that stand side by side, a blank also differs from a cross.
    are_parallel = first.name == second.name and any(map(all, pairs))
    for row, (ours, theirs) in enumerate(pairs):
        if ours != theirs and (are_parallel or (ours and theirs)):
            raise InputError(
                f"{place(row)}: the columns “{first.name}” and “{second.name}” have the same name, and "
                "disagree here. Rename one. If they are two coders’, give each coder a sheet or a file."
            )
    return Column.of(first.name, [ours or theirs for ours, theirs in pairs])

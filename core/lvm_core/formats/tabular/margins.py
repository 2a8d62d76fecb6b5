"""The rows around a table's data: titles, a header of one or more rows, its repeats, and totals."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Mask
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import heading_key

Cells = Sequence[str]

_NUMBER = re.compile(r"(?=.*\d)[\d.,%\s+eE-]+")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_STATISTIC = re.compile(r"(mean|average|count|n|%|percent(age)?|share):?", re.IGNORECASE)
_ASKING = re.compile(r".*\?", re.DOTALL)
_WORDS = re.compile(r"[^\W\d]{3}")
_MOST_TOTALS = 5
_OPEN_QUESTION = "Open-Ended Response"
"""In SurveyMonkey's second row."""
_IMPORT_ID = ('{"ImportId"', "{'ImportId'")


class Header(NamedTuple):
    headings: list[str]
    start: int
    stop: int
    """The position of the first row of data."""
    wordings: list[str]
    """A survey's questions, where they stand below the headings."""
    open_questions: list[str]
    """The headings under which the survey's program says that people typed."""


def find_header(rows: Sequence[Cells], expected: Collection[str]) -> Header:
    """Among the first rows of a table that are not empty."""
    start = _header_position(rows, expected)
    headings, stop = _spaced(rows[start]), start + 1
    if rows[stop:] and _are_subheadings(headings, below := _spaced(rows[stop])):
        wordings = headings.copy() if _OPEN_QUESTION in below else []
        for number in _spanned(headings, below):
            headings[number] = below[number]
        typed = [heading for heading, cell in zip(headings, below, strict=False) if cell == _OPEN_QUESTION]
        return Header(headings, start, stop + 1, wordings, typed)
    extra = _qualtrics_rows(headings, rows[stop : stop + 2])
    is_worded = extra and not rows[stop][0].lstrip().startswith(_IMPORT_ID)
    ids = rows[stop + extra - 1] if extra else ()
    typed = [
        heading for heading, cell in zip(headings, ids, strict=False) if re.search(r'QID\d+_TEXT"', cell)
    ]
    return Header(headings, start, stop + extra, _spaced(rows[stop]) if is_worded else [], typed)


def _spaced(cells: Cells) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def _header_position(rows: Sequence[Cells], expected: Collection[str]) -> int:
    """A row with an expected heading that is about as wide as the table, or else the first full row."""
    if below := [number for number, row in enumerate(rows) if number and _OPEN_QUESTION in row]:
        return below[0] - 1
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    enough = max(Counter(reversed(widths)).most_common(1)[0][0], 0.7 * max(widths))
    known = [len({heading_key(cell) for cell in row if len(cell) < 100} & {*expected}) for row in rows]
    full = next(number for number, width in enumerate(widths) if width >= enough)
    upper = [n for n in range(min(full + 1, len(rows) - 1)) if _are_subheadings(rows[n], rows[n + 1])]
    # A row of data can hold such a word too, but the header is never far below the first full row.
    last = full + (10 if enough == 1 else 1)
    named = [n for n in range(len(rows)) if known[n] and (2 * widths[n] > enough or n in upper)]
    named = [n for n in named if n <= last or known[n] > 1 or widths[n] > max(widths[:n])]
    return max(named, key=lambda n: (widths[n] >= enough, known[n]), default=min([*upper, full]))


def _are_subheadings(headings: Cells, below: Cells) -> bool:
    """As where "Values" spans "Justice" and "Freedom", with nothing below the other headings."""
    if _OPEN_QUESTION in below:
        return True
    headings, below = _spaced(headings), _spaced(below)
    spanned = _spanned(headings, below)
    names = [cell for cell in below if cell]
    has_others = any(heading for number, heading in enumerate(headings) if number not in spanned)
    are_names = all(name[1:] and not _NUMBER.fullmatch(name) for name in names)
    return has_others and are_names and len(names) == len(spanned) > 1


def _spanned(headings: Cells, below: Cells) -> set[int]:
    """The columns that share a heading above cells of their own."""
    pairs = enumerate(zip(headings, below, strict=False))
    bare = {number for number, (heading, cell) in pairs if number and cell and not heading}
    return bare | {number - 1 for number in bare if below[number - 1]}


def _qualtrics_rows(headings: Cells, below: Sequence[Cells]) -> int:
    """Qualtrics gives the wording of each question below its name, and in CSV a row of ids below that."""
    for number, row in enumerate(below, 1):
        if row[0].lstrip().startswith(_IMPORT_ID):
            return number
    pairs = (pair for row in below[:1] for pair in zip(headings, row, strict=False))
    return int(any(_letters(a) == _letters(b) in ("startdate", "responseid") and a != b for a, b in pairs))


def has_labels_in_first_row(columns: Sequence[Column]) -> bool:
    """Whether it repeats headings, or has words or a question where the other rows have none."""
    if len(columns[0].index) < 2:
        return False
    filled = [column for column in columns if column.cell(0)]
    alone = [column for column in filled if column.counts[column.index[0]] == 1]
    repeats = sum(_letters(column.cell(0)) == _letters(column.name) != "" for column in alone)
    asks = [column for column in alone if column.cell(0).endswith("?") and _share(column, _ASKING) < 0.1]
    worded = [c for c in alone if _WORDS.search(c.cell(0)) and _share(c, _NUMBER) == 1 and len(c.index) > 3]
    is_bare = len(filled) < len(columns) and all(c.filled[1:].all() for c in columns if c not in filled)
    has_no_number = not any(_NUMBER.fullmatch(column.cell(0)) for column in filled)
    return has_no_number and (
        repeats + len({*asks, *worded}) + (is_bare and bool(asks)) > 1 or bool(asks and worded)
    )


def _letters(text: str) -> str:
    return heading_key(text[:100]).replace(" ", "")


def _share(column: Column, pattern: re.Pattern[str]) -> float:
    """Among the values of the next rows."""
    values = [value for value in {*column.cells(slice(1, 200))} if value]
    return sum(bool(pattern.fullmatch(value)) for value in values) / max(len(values), 1)


def lacks_headings(header: Cells) -> bool:
    """Whether the first row is one of data: numbers, sentences or JSON."""
    is_data = [
        bool(_NUMBER.fullmatch(name) or re.search(r"^[{\[]|(\S+ ){2}.*[.!]$", name)) for name in header
    ]
    return 3 * sum(is_data) >= len(header)


def repeated_headers(columns: Sequence[Column]) -> Mask:
    """Files that were joined end to end repeat their header."""
    repeats = np.full(len(columns[0].index), len(columns) > 1)
    for column in columns:
        if column.name not in column.values:
            return np.zeros_like(repeats)
        repeats &= column.index == column.values.index(column.name)
    return repeats


def totals(columns: Sequence[Column]) -> Mask:
    """The last rows, where each is a word such as "Total" followed by numbers."""
    found = np.zeros(len(columns[0].index), bool)
    for row in reversed(range(1, len(found))[-_MOST_TOTALS:]):
        label, *numbers = [cell for column in columns if (cell := column.cell(row))] or [""]
        # "Average" may also be somebody's answer, but then only codes follow it.
        is_label = _TOTAL.fullmatch(label) or (_STATISTIC.fullmatch(label) and {*numbers} - {"0", "1"})
        if not (is_label and numbers and all(map(_NUMBER.fullmatch, numbers))):
            break
        found[row] = True
    return found

"""The raw rows of CSV and TSV files, whatever their separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from lvm_core.errors import InputError
from lvm_core.formats.files import decoding, detect_encoding
from lvm_core.formats.limits import MAX_FILE_BYTES
from lvm_core.formats.tabular.sheets import ROWS_A_REPORT, ROWS_SEARCHED_FOR_HEADER, Row, Sheet, stripped
from lvm_core.formats.tabular.writing import unguard
from lvm_core.progress import Progress

SEPARATORS = ",;\t|"

_SAMPLE_LINES = 200
_SPACED_QUOTE = re.compile(rb' "(?<=[,;\t| ] ")[^",;\t|\r\n]')
"""Spaces after a separator are skipped only where this occurs. Elsewhere a passage's offsets count them."""


def separated_sheet(
    path: Path, encoding: str | None, is_heading: Callable[[str], bool], progress: Progress
) -> Sheet:
    data = path.read_bytes()
    encoding = encoding or detect_encoding(data, path.name)
    is_spaced = _SPACED_QUOTE.search(data.replace(b"\0", b"")) is not None
    rows = _separated_rows(path, encoding, is_spaced, is_heading, progress)
    return Sheet(path.name, path.stem, rows, "line", _unguarded, encoding)


def _unguarded(cells: Sequence[str]) -> list[str]:
    return [unguard(value) if value[:1] == "'" else value for value in stripped(cells)]


def _separated_rows(
    path: Path, encoding: str, is_spaced: bool, is_heading: Callable[[str], bool], progress: Progress
) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)
    size = path.stat().st_size
    with decoding(path.name, encoding), path.open("rb") as raw:
        file = io.TextIOWrapper(raw, encoding, newline="")
        sample = list(islice(_lines(file), _SAMPLE_LINES))
        separator = _separator(sample, is_heading, "," if path.suffix.lower() == ".csv" else "\t")
        rows = (
            _cells(file, separator, is_spaced, path.name) if separator else _single_cells(list(_lines(file)))
        )
        if separator and _lacks_first_heading(sample, separator):
            line, headings = next(rows)
            yield line, ["", *headings]
        for first in rows:
            progress(raw.tell() / size, f"Reading {path.name}")
            yield first
            yield from islice(rows, ROWS_A_REPORT)


def _lines(file: TextIO) -> Iterator[str]:
    """From the start, without the byte-order mark."""
    file.seek(0)
    first = file.readline()
    return chain([first.removeprefix("\ufeff")] * bool(first), file)


def _separator(sample: list[str], is_heading: Callable[[str], bool], usual: str) -> str | None:
    """The one that reveals a known heading, or else cuts the most rows alike. None for a single column."""

    def merit(separator: str) -> tuple[bool, float, bool]:
        rows = [row for row in csv.reader(sample, delimiter=separator, skipinitialspace=True) if any(row)]
        top = enumerate(rows[:ROWS_SEARCHED_FOR_HEADER])
        header = next((number for number, row in top if row[1:] and any(map(is_heading, row))), None)
        widths = [len(row) for row in rows[header:]] or [1]
        width = Counter(widths).most_common(1)[0][0] if header is None else widths[0]
        return header is not None, (width > 1) * widths.count(width) / len(widths), separator == usual

    best = max(SEPARATORS, key=merit)
    named, share, _ = merit(best)
    if any(is_heading(line.strip().strip('"')) for line in sample[:10]):
        return best if named and share >= 0.8 else None
    return best if named or (share >= 0.6 and not _is_prose(sample, best)) else None


def _lacks_first_heading(sample: list[str], separator: str) -> bool:
    """R's write.table numbers the rows, and gives that column no heading."""
    rows = [*islice(csv.reader(sample, delimiter=separator), 2)]
    return len(rows) == 2 and len(rows[1]) == len(rows[0]) + 1 and re.match(r'"\d+"', sample[1]) is not None


def _is_prose(lines: list[str], separator: str) -> bool:
    """In prose, commas and semicolons are followed by a space, and have several words between them."""
    widths = [len(row) for row in csv.reader(lines[:-1], delimiter=separator, skipinitialspace=True) if row]
    if len(widths) > 2 and min(widths) == max(widths) > 3:
        return False
    later = [cell for row in csv.reader(lines, delimiter=separator) for cell in row[1:]]
    is_spaced = separator in ",;" and 3 * sum(cell.startswith(" ") for cell in later) >= 2 * len(later)
    return is_spaced and len("".join(lines).split()) >= 2 * (len(later) + len(lines))


def _cells(file: TextIO, separator: str, is_spaced: bool, name: str) -> Iterator[Row]:
    """Tab-separated files often have no quoting, so that a quotation mark is part of the text."""
    quoted = separator != "\t" or _is_quoted(_lines(file), separator)
    quote = '"' if quoted else None
    reader = csv.reader(
        _lines(file), delimiter=separator, quotechar=quote, skipinitialspace=is_spaced, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a cell opens with a quotation mark, and does not end with one. "
            'Put the whole text between quotation marks, and double those inside it ("").'
        ) from None


def _is_quoted(lines: Iterable[str], separator: str) -> bool:
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        # One stray mark at the start of a text and another at the end of a later one would swallow rows.
        return not any("\n" in cell and cell.count(separator) >= len(row) > 1 for row in rows for cell in row)
    except csv.Error:
        return False


def _single_cells(lines: list[str]) -> Iterator[Row]:
    """A table of one column, whose texts may hold any separator, between quotation marks or not."""
    start = 0
    while start < len(lines):
        cell, length = lines[start], 1
        if cell.startswith('"'):
            reader = csv.reader((lines[n] for n in range(start, min(start + 500, len(lines)))), strict=True)
            try:
                first, *rest = next(reader)
                cell, length = (cell, 1) if any(map(str.strip, rest)) else (first, reader.line_num)
            except csv.Error:
                pass
        yield start + 1, [cell]
        start += length

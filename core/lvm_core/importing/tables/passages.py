"""Passages that a table gives by their offsets."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.builder import Anchor, CorpusBuilder
from lvm_core.corpus.units import Units
from lvm_core.errors import InputError
from lvm_core.formats.doubts import Doubt
from lvm_core.formats.files import plain_line_ends
from lvm_core.formats.refi.offsets import Counting, StoredText, best_counting, locate
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import UTF_16_OFFSETS, Role, heading_key
from lvm_core.formats.tabular.marks import Span, listed_codes
from lvm_core.importing.tables.highlights import occurrences_in
from lvm_core.importing.tables.plan import TablePlan
from lvm_core.importing.tables.units import document_numbers, find_rows

_WITHIN_A_WORD = re.compile(r"[A-Za-zÀ-ӿ]{2}")
_COUNTED_VARIOUSLY = re.compile("[\r\U00010000-\U0010ffff]")
_SAMPLE = 500
_TRIMMED_SPACES = 4
"""A text that was imported earlier may have lost so many at an end, which the offsets still count."""


class Marking(NamedTuple):
    """A passage from one row of a table."""

    row: int
    name: str
    anchor: Anchor


def has_spans(plan: TablePlan) -> bool:
    lists = [c for c in plan.columns(Role.CODE_LIST) if any(value[:1] in ("[", "{") for value in c.values)]
    return bool(plan.column(Role.START)) or any(
        span for c in lists for cell in listed_codes(c) for _, span in cell
    )


def lists_passages(plan: TablePlan) -> bool:
    """Whether its offsets are into texts that come from elsewhere. A text of its own then only quotes."""
    if not (plan.column(Role.START) and plan.column(Role.END)):
        return False
    if (text := plan.column(Role.TEXT)) is None:
        return True
    pairs = [(span, len(text.cell(row))) for row, span in enumerate(_spans(plan)) if span]
    quoting = sum(abs(end - start - size) < 3 for (start, end), size in pairs)
    return quoting > 0.9 * len(pairs) and (heading_key(text.name) != "text" or any(s.start for s, _ in pairs))


def untrimmed(plan: TablePlan) -> TablePlan:
    """With the spaces around its texts, so that offsets into them hold."""
    table, columns = plan.table, list(plan.table.columns)
    for text in plan.columns(Role.TEXT):
        if padded := table.untrimmed.get(text.name):
            cells = [*map(padded.get, table.lines.tolist(), text.cells())]
            columns[columns.index(text)] = Column.of(text.name, cells)
    return replace(plan, table=replace(table, columns=columns))


def spans_in_texts(plan: TablePlan, rows: Ints, summary: Summary) -> list[Marking]:
    """Where each row has its whole text. Programs in a browser count an emoji twice."""
    table, text, own = plan.table, plan.columns(Role.TEXT)[0], _spans(plan)
    lists = [(column, listed_codes(column)) for column in plan.columns(Role.CODE_LIST)]
    given = []
    for row in range(len(table)):
        codes = (code for column, cells in lists for code in cells[column.index[row]])
        given += [(row, name, found) for name, span in codes if (found := span or own[row])]
    for row, name, span in given:
        if not 0 <= span.start < span.end <= 2 * len(text.cell(row)):
            raise _outside(plan, row, name, span)
    markings, cuts = [], []
    for (row, name, span), (start, end) in zip(given, _in_code_points(plan, given), strict=True):
        whole = plain_line_ends(text.cell(row))
        if not start < end <= len(whole):
            raise _outside(plan, row, name, span)
        markings.append(Marking(row, name, Anchor(int(rows[row]), start, end)))
        cuts.append(_cuts_a_word(whole, start, end))
    _check_edges(plan, [marking.row for marking in markings], cuts, summary)
    return markings


def _in_code_points(plan: TablePlan, given: Sequence[tuple[int, str, Span]]) -> list[Span]:
    """Only texts with an emoji or a Windows line end can be counted in several ways."""
    text, spans = plan.columns(Role.TEXT)[0], [span for _, _, span in given]
    is_doubtful = [bool(_COUNTED_VARIOUSLY.search(value)) for value in text.values]
    numbers: dict[int, list[int]] = {}
    for number, (row, _, _) in enumerate(given):
        if is_doubtful[text.index[row]]:
            numbers.setdefault(row, []).append(number)
    stored = [
        StoredText(text.cell(row), False, np.array([spans[n] for n in own])) for row, own in numbers.items()
    ]
    if (stated := plan.table.find(UTF_16_OFFSETS[0])) and UTF_16_OFFSETS[1] in stated.values:
        counting = Counting(utf16=True)
    else:
        counting = best_counting(stored[:: len(stored) // _SAMPLE + 1], "")
    for whole, own in zip(stored, numbers.values(), strict=True):
        for number, (start, end) in zip(own, locate(whole, counting)[0].tolist(), strict=True):
            spans[number] = Span(start, end)
    return spans


def listed_stretches(plan: TablePlan, builder: CorpusBuilder, parts: Units, summary: Summary) -> Ints:
    """For each row of a table of passages: its document, and its start and end there. Offsets count from
    the start of the unit that the row names, or else of its document."""
    table, ids, quotes = plan.table, plan.column(Role.ID), plan.column(Role.TEXT)
    rows, documents = find_rows(plan, builder), document_numbers(plan, parts)
    if ids and (rows < 0).all() and plan.column(Role.DOCUMENT):
        ids = None  # They number the passages.
    found, cuts = [], []
    for number, (row, span) in enumerate(zip(rows.tolist(), _spans(plan), strict=True)):
        if row < 0 and ((ids and ids.cell(number) and plan.column(Role.DOCUMENT)) or documents[number] < 0):
            key = ids if ids and ids.cell(number) else plan.column(Role.DOCUMENT)
            name = f"for “{key.cell(number)}”" if key else "without a column “id” or “document”"
            raise InputError(
                f"{table.place(number)}: there is no text {name}. Give the file with the texts too."
            )
        if span is None:
            raise InputError(f"{table.place(number)}: a passage needs its start and its end.")
        document = int(parts.document_of[row] if row >= 0 else documents[number])
        text = parts.documents[document].text
        low, high = (int(parts.starts[row]), int(parts.ends[row])) if row >= 0 else (0, len(text))
        start, end = (low + offset for offset in span)
        quote = quotes.cell(number) if quotes else ""
        if quote and text[start:end].strip() != quote.strip():
            # Its units may have been joined with other spaces between them.
            start, end = min(occurrences_in(text, quote), key=lambda s: abs(s[0] - start), default=(0, 0))
        elif not quote:
            if 0 <= row < len(builder.base):
                start, end = _on_words(text, start, end, low)
            end = min(end, high) if end <= high + _TRIMMED_SPACES else low
        if not 0 <= start < end <= len(text):
            raise _outside(plan, number, plan.columns(Role.CODE_LIST)[0].cell(number), span)
        found.append((document, start, end))
        cuts.append(not quote and _cuts_a_word(text, start, end))
    _check_edges(plan, range(len(table)), cuts, summary)
    return np.array(found, np.int64).reshape(-1, 3)


def _spans(plan: TablePlan) -> list[Span | None]:
    edges = [
        column.with_whole_numbers().cells()
        for role in (Role.START, Role.END)
        for column in plan.columns(role)
    ]
    if len(edges) != 2:
        return [None] * len(plan.table)
    for row, cells in enumerate(zip(*edges, strict=True)):
        if any(cells) and not all(cell.isdecimal() and len(cell) < 12 for cell in cells):
            raise InputError(f"{plan.table.place(row)}: a passage's start and end must be whole numbers.")
    return [Span(int(start), int(end)) if start else None for start, end in zip(*edges, strict=True)]


def _outside(plan: TablePlan, row: int, name: str, span: Span) -> InputError:
    return InputError(
        f"{plan.table.place(row)}: “{name}” from {span.start} to {span.end} lies outside the text."
    )


def _cuts_a_word(text: str, *edges: int) -> bool:
    return any(_WITHIN_A_WORD.fullmatch(text, at - 1, at + 1) for at in edges if at)


def _on_words(text: str, start: int, end: int, low: int) -> tuple[int, int]:
    """A passage that begins within a word is moved back by a few spaces, if it is whole words there."""
    for shift in range(1, min(_TRIMMED_SPACES, start - low) + 1) if _cuts_a_word(text, start) else ():
        first, last = start - shift, end - shift
        if not _cuts_a_word(text, first, last) and text[first:last] == text[first:last].strip():
            return first, last
    return start, end


def _check_edges(plan: TablePlan, rows: Sequence[int], cuts: list[bool], summary: Summary) -> None:
    if sum(cuts) > max(4, 0.4 * len(cuts)):
        cause = (
            f"{sum(cuts):,} of {len(cuts):,} passages begin or end within a word. Offsets must count "
            "characters from 0, with the end just past the last one."
        )
        place = plan.table.place(rows[cuts.index(True)])
        summary.doubts.append(Doubt("offsets", place, cause, as_guessed="The offsets are right"))

"""Highlights that another program exported as text, found again in their documents."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.corpus.building.rows import text_key
from lvm_core.corpus.units import Span, Units
from lvm_core.formats.doubts import Doubt
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import HIGHLIGHTS, Role, heading_key
from lvm_core.importing.tables.plan import TablePlan
from lvm_core.importing.tables.units import document_numbers, find_rows
from lvm_core.wording import counted

_SAMPLE = 30
_ALIKE = {**dict.fromkeys("'‘’", "['‘’]"), **dict.fromkeys('"“”„', '["“”„]'), **dict.fromkeys("-–—", "[-–—]")}
_TAG = re.compile(r"</?(?:p|br|b|i|u|em|strong|span|li|ul|ol|h\d)\b[^<>]*>")
_LOOSE = re.compile(rf"[\s{re.escape(''.join(_ALIKE))}]+")
_TOKEN = re.compile(r"\w+|\S")


def are_highlights(plan: TablePlan) -> bool:
    """Whether the heading says so, in which case what the table does not list has no code."""
    return plan.has_codes and heading_key(plan.columns(Role.TEXT)[0].name) in HIGHLIGHTS


def quotes_known_texts(plan: TablePlan, builder: CorpusBuilder, parts: Units, has_documents: bool) -> bool:
    """Whether its texts lie within those that are known, and are not just their units again."""
    if not (len(builder) and plan.has_codes) or plan.columns(Role.TEXT)[1:]:
        return False
    is_placed = plan.column(Role.DOCUMENT) or has_documents
    if not is_placed or (plan.column(Role.ID) and _has_known_rows(plan, builder)):
        return False
    text, documents = plan.columns(Role.TEXT)[0], document_numbers(plan, parts)
    rows = np.flatnonzero(documents >= 0) if plan.column(Role.DOCUMENT) else np.arange(len(documents))
    if not are_highlights(plan):
        rows = rows[
            np.array([not builder.rows_with_text(value) for value in text.values], bool)[text.index[rows]]
        ]
    elif has_documents and plan.column(Role.DOCUMENT):
        return True
    sample = rows[:: len(rows) // _SAMPLE + 1].tolist()
    return 2 * sum(bool(_places(text.cell(row), documents[row], parts)) for row in sample) > len(sample)


def _has_known_rows(plan: TablePlan, builder: CorpusBuilder) -> bool:
    """A highlight's own number may be the id of some other text."""
    rows, text = find_rows(plan, builder), plan.columns(Role.TEXT)[0]
    known = np.flatnonzero(rows >= 0)[:_SAMPLE].tolist()
    is_same = [text_key(text.cell(own)) == text_key(builder.texts[rows[own]]) for own in known]
    return bool(known) and (all(is_same) or not are_highlights(plan))


def find_highlights(plan: TablePlan, parts: Units, summary: Summary) -> Ints:
    """For each row its document, start and end, or -1. A text's n-th row with one code is its n-th place."""
    table, text, documents = plan.table, plan.columns(Role.TEXT)[0], document_numbers(plan, parts)
    keys = [column.index.tolist() for column in plan.columns(Role.CODER, Role.CODE_LIST)]
    found, copies, places = np.full((len(table), 3), -1), Counter[tuple[object, ...]](), {}
    is_named, wanted = plan.column(Role.DOCUMENT) is not None, []
    for row, (quote, document) in enumerate(zip(text.cells(), documents.tolist(), strict=True)):
        if (quote, document) not in places:
            places[quote, document] = [] if is_named and document < 0 else _places(quote, document, parts)
        key = (quote, document, *(own[row] for own in keys))
        if own := places[quote, document]:
            found[row] = own[copies[key] % len(own)]
        copies[key] += 1
        wanted.append((key, len(own)))
    if lost := np.flatnonzero(found[:, 0] < 0).tolist():
        row, name = lost[0], plan.column(Role.DOCUMENT)
        why = (
            f"there is no document “{name.cell(row)}”"
            if name and documents[row] < 0
            else "the document lacks it"
        )
        cause = f"{counted(len(lost), 'highlight')} cannot be found. For “{text.cell(row)[:60]}”, {why}."
        summary.doubts.append(Doubt("unfound", table.place(row), cause, as_guessed="Skip them"))
    if unsure := [row for row, (key, count) in enumerate(wanted) if count > copies[key]]:
        cause = (
            f"{counted(len(unsure), 'highlight')} could lie in several places, such as "
            f"“{text.cell(unsure[0])[:60]}”. Add words from around each, or export a REFI-QDA project."
        )
        summary.doubts.append(
            Doubt("ambiguous", table.place(unsure[0]), cause, as_guessed="Take the first place")
        )
    _squeezed.cache_clear()
    return found


def occurrences_in(text: str, quote: str) -> list[Span]:
    """As whole words if it occurs so. Spaces, quotation marks and dashes may have been changed."""
    found = [*_exact(text, quote.strip())]
    for spelling in dict.fromkeys([text_key(quote), text_key(html.unescape(_TAG.sub(" ", quote)))]):
        for form in "NFC", "NFD":
            found = found or _loose(text, unicodedata.normalize(form, spelling))
    whole = [
        span
        for span in found
        if not any(at and text[at - 1 : at + 1].isalnum() and at < len(text) for at in span)
    ]
    return whole or found


def _exact(text: str, quote: str) -> Iterator[Span]:
    start = text.find(quote) if quote else -1
    while start >= 0:
        yield start, start + len(quote)
        start = text.find(quote, start + len(quote))


@lru_cache(64)
def _squeezed(text: str) -> str:
    return _LOOSE.sub("", text)


def _loose(text: str, quote: str) -> list[Span]:
    tokens = _TOKEN.findall(quote)
    # Compiling a pattern costs far more than this look.
    if not tokens or _LOOSE.sub("", quote) not in _squeezed(text):
        return []
    pattern = r"\s*+".join(_ALIKE.get(token) or re.escape(token) for token in tokens)
    return [found.span() for found in re.finditer(pattern, text)]


def _places(quote: str, document: int, parts: Units) -> list[tuple[int, int, int]]:
    """In this document, or with -1 in any."""
    numbers = [document] if document >= 0 else range(len(parts.documents))
    numbers = [n for n in numbers if quote in parts.documents[n].text] or numbers
    return [(n, *span) for n in numbers for span in occurrences_in(parts.documents[n].text, quote)]

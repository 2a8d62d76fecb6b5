"""What a cell says of a code: the ways people write yes and no, and the ways they list codes."""

import ast
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes
from lvm_core.corpus.codebook import name_key
from lvm_core.formats.tabular.columns import Column

BLANK, ODD = -2, -3
NULL = "#NULL!"
"""How SPSS gives a missing value to Excel."""
ERROR_VALUES = frozenset([NULL, "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NV", "#WERT!"])

_TICKS = {"✓", "✔", "☑", "✅"}
_CROSSES = {"x", "×", "✗", "✘", "☒", "❌"}
_YES = "yes, y, true, ja, wahr, oui, vrai, sí, si, sì, sim, verdadero, vero, waar"
_NO = "no, n, false, nein, falsch, non, faux, não, nee, nej, falso, onwaar, ☐"
_UNTICKED = {
    no + word: word for word in ("checked", "selected", "mentioned", "quoted") for no in ("not ", "un")
}
_WORDS = {
    **dict.fromkeys(_YES.split(", "), YES),
    **dict.fromkeys(_NO.split(", "), NO),
    **dict.fromkeys(_UNTICKED, NO),
    **dict.fromkeys(_TICKS | _CROSSES, YES),
    **dict.fromkeys(["na", "n/a", "<na>", "nan", "null", ".", *map(str.casefold, ERROR_VALUES)], MISSING),
    **dict.fromkeys(["", "-", "–", "—"], BLANK),
}
_MOST_SPELLINGS = 200
_NAME_KEYS = ("label", "labels", "choices", "taxonomy", "category", "code", "tag", "value")
_LIST_SEPARATOR = re.compile(r"[;|\n]|(?<=\w)#(?=\w)")


def _plain(value: str) -> str:
    return unicodedata.normalize("NFKC", value).strip().casefold().removesuffix("\ufe0f")


def _mark(word: str) -> int:
    try:
        return _WORDS[word] if word in _WORDS else {0.0: NO, 1.0: YES}.get(float(word.replace(",", ".")), ODD)
    except ValueError:
        return _WORDS.get(word.rstrip("."), ODD)


def marks_of(column: Column) -> Codes:
    """For each of the column's values: YES, NO, MISSING, BLANK or ODD."""
    words = [_plain(value) for value in column.values]
    # Beside a tick a cross may mean no, and beside a Y an X may be a name.
    doubtful = _CROSSES if {*words} & {*_TICKS, "y"} else ()
    letters = {"t": YES, "f": NO} if {"t", "f"} <= {*words} else {}
    letters |= {_UNTICKED[word]: YES for word in words if word in _UNTICKED}
    return np.array([ODD if word in doubtful else letters.get(word, _mark(word)) for word in words], np.int8)


def holds_codes(column: Column) -> bool:
    """Whether it is all yes and no, or so nearly that the rest must be slips."""
    if len(column.values) > _MOST_SPELLINGS:
        return False
    marks, counts = marks_of(column), column.counts
    yes, no, odd, blank = (int(counts[marks == mark].sum()) for mark in (YES, NO, ODD, BLANK))
    if not odd:
        return yes + no > 0
    if {*map(_plain, column.values)} & _TICKS:
        return yes > 0
    # A short column has too few cells for a share to tell. There, 1s and a 2 with no 0 or blank are a count.
    return odd * 9 <= yes + no or (no + blank > 0 and odd <= 2 and odd * 2 <= yes + no)


def has_third_answer(column: Column) -> bool:
    """As "unsure" beside yes and no, which makes it a survey's question."""
    if len(column.values) > _MOST_SPELLINGS:
        return False
    pairs = list(zip(column.values, marks_of(column).tolist(), strict=True))
    is_worded = {YES, NO} <= {mark for value, mark in pairs if value[1:] and value.isalpha()}
    return is_worded and any(mark == ODD and len(value) > 4 for value, mark in pairs)


def with_marks(column: Column, marks: Mapping[str, str]) -> Column:
    """With the user's own marks spelled as usual, if that makes it a column of codes."""
    if len(column.values) > _MOST_SPELLINGS:
        return column
    usual = {_plain(mark): spelling for mark, spelling in marks.items()}
    numbers = column.with_whole_numbers()
    spelled = numbers.rewritten([usual.get(_plain(value), value) for value in numbers.values])
    # Where 1 means no and 2 yes, a column of 0s and 1s follows the usual way.
    is_usual = "0" in numbers.values and not (marks_of(numbers) == ODD).any() and "0" not in usual
    return spelled if holds_codes(spelled) and not is_usual else column


def are_few_noes(yeses: int, noes: int) -> bool:
    """So few that they may be slips by somebody who leaves a blank for no."""
    return noes == 1 < yeses or 5 * noes <= yeses


def is_blank(column: Column) -> bool:
    return all(value in ("", "[]", "{}") for value in column.values)


def has_words(column: Column) -> bool:
    return any(re.search(r"[^\W\d]", value) for value in column.values[:100])


def is_missing(value: str) -> bool:
    return _WORDS.get(_plain(value)) == MISSING


def says_no(label: str) -> bool:
    """Whether a value's label denies, and says no more."""
    word = _plain(label)
    return _mark(word) == NO or bool(re.fullmatch(r"absent|(not|nicht) (present|coded|given|genannt)", word))


class Span(NamedTuple):
    start: int
    end: int


Listed = list[tuple[str, Span | None]]
"""The names in a cell, each with the passage that it was given to, if the cell says."""


def listed_codes(column: Column) -> list[Listed]:
    """For each of the column's values, the codes that it lists."""
    parsed = [_parsed_list(value) for value in column.values]
    # Among names a 0 says that none applies. Among numbers it is a code like the others.
    empty = {word for word, mark in _WORDS.items() if mark in (BLANK, MISSING)} | {"0" * has_words(column)}
    pieces = [
        [] if items is not None or _plain(value) in empty else _split(_LIST_SEPARATOR, value)
        for value, items in zip(column.values, parsed, strict=True)
    ]
    commas = _comma_lists({*(piece for cell in pieces for piece in cell)}, column)
    return [
        [(name, None) for piece in cell for name in commas.get(piece, [piece])] if items is None else items
        for cell, items in zip(pieces, parsed, strict=True)
    ]


def _split(separator: re.Pattern[str] | str, value: str) -> list[str]:
    return [" ".join(piece.split()) for piece in re.split(separator, value) if piece.strip()]


def _comma_lists(pieces: set[str], column: Column) -> dict[str, Sequence[str]]:
    """A comma may also be part of a name. It separates where the parts turn up without each other."""
    parts = {piece: _split(",", piece) for piece in pieces}
    uses = Counter(part for key in {*map(name_key, pieces)} for part in _split(",", key))
    if any(map(_LIST_SEPARATOR.search, column.values)):
        alone = {*map(name_key, pieces)}
        return {piece: names for piece, names in parts.items() if {*map(name_key, names)} <= alone}
    plural = column.name.casefold().endswith("s")
    return dict(parts) if plural or any(times > 1 for times in uses.values()) else {}


def parsed_json(value: str) -> Any:
    """A list or an object as JSON or Python writes it, or None."""
    if value[:1] + value[-1:] in ("[]", "{}"):
        for parse in json.loads, ast.literal_eval:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return found if isinstance(found := parse(value), list | dict) else None
    return None


def codes_in(value: str) -> Listed | None:
    """The codes in a cell of JSON, or None where it holds something else."""
    try:
        return None if (parsed := parsed_json(value)) is None else [*_codes(parsed, None)]
    except (ValueError, TypeError, RecursionError, OverflowError):
        return None


def _parsed_list(value: str) -> Listed | None:
    if value[:1] not in ("[", "{"):
        return None
    if parsed_json(value) is not None:
        return codes_in(value) or []
    return [(name, None) for name in _split(",", value[1:-1])] if value[0] + value[-1] == "[]" else None


def _codes(item: Any, span: Span | None) -> Iterator[tuple[str, Span | None]]:
    """Names, [start, end, name], and objects that hold such, with or without a start and an end."""
    if isinstance(item, dict):
        start, end = item.get("start_offset", item.get("start")), item.get("end_offset", item.get("end"))
        inner = next((item[key] for key in _NAME_KEYS if key in item), None)
        if inner is None:
            raise ValueError
        yield from _codes(inner, span if start is None or end is None else Span(int(start), int(end)))
    elif not isinstance(item, list | tuple):
        if item is not None and (name := " ".join(str(item).split())):
            yield name, span
    elif [type(part) for part in item[:2]] == [int, int] and len(item) == 3 and isinstance(item[2], str):
        yield from _codes(item[2], Span(*item[:2]))
    else:
        for part in item:
            yield from _codes(part, span)

"""The raw rows of a table, before anything is known of its header."""

import datetime
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lvm_core.formats.files import plain_line_ends

Row = tuple[int, list[str]]
"""Its line, from 1, and its cells."""

ROWS_SEARCHED_FOR_HEADER = 40
ROWS_A_REPORT = 2000
_PADDING = "\0\x1a\ufeff\u200b"


class Sheet(NamedTuple):
    name: str
    label: str
    rows: Iterable[Row]
    row_name: str
    """Such as "line"."""
    tidy: Callable[[Sequence[str]], list[str]]
    """Turns cells into the values that they stand for."""
    encoding: str = ""
    is_hidden: bool = False
    wordings: Mapping[str, str] | None = None
    """By heading, where the file describes its columns apart from the rows."""


def stripped(cells: Sequence[str]) -> list[str]:
    return [(plain_line_ends(cell) if "\r" in cell else cell).strip().strip(_PADDING) for cell in cells]


def as_text(value: Any) -> str:
    """A cell or a JSON value, as it would be typed."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return "" if value is None else str(getattr(value, "value", value))

"""The raw rows of JSON Lines and JSON files, such as doccano's exports."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.formats.files import decode, detect_encoding
from lvm_core.formats.limits import MAX_COLUMNS
from lvm_core.formats.tabular.sheets import Row, Sheet, as_text
from lvm_core.progress import Progress

_CHARACTERS_A_REPORT = 200_000


def record_sheet(path: Path, encoding: str | None, progress: Progress) -> Sheet:
    data = path.read_bytes()
    encoding = encoding or detect_encoding(data, path.name)
    rows = _record_rows(decode(data, path.name, encoding), path.name, progress)
    # Cells stay as they are, because offsets in other fields count the text as it stands.
    return Sheet(path.name, path.stem, rows, "record", list, encoding)


def _record_rows(text: str, name: str, progress: Progress) -> Iterator[Row]:
    positions: dict[str, int] = {}
    rows = []
    for number, record in enumerate(_records(text, name, progress), 1):
        if not isinstance(record, dict):
            raise InputError(f'{name}, record {number}: a record must be an object, as in {{"text": "…"}}.')
        fields = dict(_flat_fields(record))
        for key in fields:
            positions.setdefault(key, len(positions))
        if len(positions) > MAX_COLUMNS:
            raise InputError(
                f"{name}, record {number}: there are more than {MAX_COLUMNS:,} different fields."
            )
        rows.append((number, [fields.get(key, "") for key in positions]))
    yield 0, list(positions)
    yield from rows


def _flat_fields(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The fields of an inner object, such as "meta", count as the record's own."""
    for key, value in record.items():
        for inner, cell in value.items() if isinstance(value, dict) else [(key, value)]:
            name = f"{key}.{inner}" if isinstance(value, dict) and inner in record else inner
            yield name.strip(), as_text(cell).encode("utf-8", "replace").decode("utf-8")


def _records(text: str, name: str, progress: Progress) -> Iterator[Any]:
    """JSON Lines, or one array."""
    decoder, position, reported = json.JSONDecoder(strict=False), 0, -_CHARACTERS_A_REPORT
    while True:
        while position < len(text) and (text[position].isspace() or text[position] in "[],\ufeff"):
            position += 1
        if position == len(text):
            break
        if position >= reported + _CHARACTERS_A_REPORT:
            progress((reported := position) / len(text), f"Reading {name}")
        try:
            record, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None) or text.count("\n", 0, position) + 1
            raise InputError(f"{name}, line {line}: this is not valid JSON.") from None
        yield record
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise InputError(f"{name}: the file ends in the middle of its list. It may have been cut short.")

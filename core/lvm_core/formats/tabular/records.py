"""The raw rows of JSON Lines and JSON files, such as the exports of doccano and Label Studio."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.formats.files import decode, detect_encoding
from lvm_core.formats.limits import MAX_COLUMNS, MAX_PACKED_CELLS
from lvm_core.formats.tabular.marks import NULL
from lvm_core.formats.tabular.sheets import Row, Sheet, as_text
from lvm_core.progress import Progress

_CHARACTERS_A_REPORT = 200_000
_CODER_KEYS = ("completed_by", "username", "user", "annotator", "coder")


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
        for own in _by_coder(record):
            fields = dict(_flat_fields(own))
            for key in fields:
                positions.setdefault(key, len(positions))
            if len(positions) > MAX_COLUMNS:
                raise InputError(
                    f"{name}, record {number}: there are more than {MAX_COLUMNS:,} different fields."
                )
            rows.append((number, fields))
    if len(rows) * len(positions) > max(MAX_PACKED_CELLS, 10 * sum(len(fields) for _, fields in rows)):
        raise InputError(
            f"{name}: its {len(positions):,} different fields would make a table of more than "
            f"{MAX_PACKED_CELLS:,} cells, most of them empty. List each record's codes in one field."
        )
    yield 0, list(positions)
    for number, fields in rows:
        yield number, [fields.get(key, "") for key in positions]


def _by_coder(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A record that lists its annotations becomes one for each coder, beside the fields of its text."""
    annotations = record.get("annotations")
    if not (isinstance(annotations, list) and all(isinstance(own, dict) for own in annotations)):
        yield record
        return
    if isinstance(data := record.get("data"), dict):  # All else is Label Studio's record of the task.
        shared = {"id": record.get("id"), **data}
    else:
        shared = {key: value for key, value in record.items() if key != "annotations"}
    given: dict[str, list[Any]] = {}
    for own in annotations:
        if not own.get("was_cancelled"):
            who = next((own[key] for key in _CODER_KEYS if key in own), None)
            who = (who.get("email") or who.get("id")) if isinstance(who, dict) else who
            results = own["result"] if isinstance(own.get("result"), list) else [own]
            given.setdefault(as_text(who), []).extend(filter(_gives_codes, results))
    for coder, results in given.items():
        yield {**shared, **({"coder": coder} if coder else {}), "codes": results}
    if not given:
        yield {**shared, "codes": NULL}


def _gives_codes(result: Any) -> bool:
    return not (
        isinstance(result, dict) and result.get("type") in ("relation", "textarea", "rating", "number")
    )


def _flat_fields(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The fields of an inner object, such as "meta", count as the record's own."""
    for key, value in record.items():
        is_object = isinstance(value, dict) and "choices" not in value
        for inner, cell in value.items() if is_object else [(key, value)]:
            name = f"{key}.{inner}" if is_object and inner in record else inner
            yield name.strip(), as_text(cell).encode("utf-8", "replace").decode("utf-8")


def _records(text: str, name: str, progress: Progress) -> Iterator[Any]:
    """JSON Lines, or one array. A language model puts fences around either."""
    text = re.sub(r"\A\s*```\w*|```\s*\Z", "", text) if "```" in text[:100] else text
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

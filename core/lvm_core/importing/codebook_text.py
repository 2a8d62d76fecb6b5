"""Find the categories in definitions as people type them: a name, then its definition, beside it or below."""

import re
from typing import NamedTuple

from lvm_core.corpus.codebook import name_key
from lvm_core.errors import InputError
from lvm_core.importing.codebook_entries import Entry, split_examples

_MARKER = re.compile(
    r"(?:[-*+•◦▪–·\uf0b7]|o(?=\t)|(#{1,6})|(\d+(?:\.\d+)+)\.?|\(?(?:\d{1,3}|[a-zA-Z])[.)])\s+"
)
_SEPARATORS = tuple(
    map(re.compile, (r":(?:\s|$)|：", r"\s[-–—]\s|—", r"\s=\s|=", r"\t", r":", r"\s\((?=.*\)\.?$)"))
)
_DETAIL = re.compile(
    r"(?i)(?:(?P<examples>examples?|keywords|e\.g\.)|(?P<definition>definition|description)"
    r"|(?P<name>code|category|name)"
    r"|(?:in|ex)clu(?:des?|sions?)(?: criteria)?|notes?|when (?:not )?to use) ?:\s*"
)
_INLINE_EXAMPLES = re.compile(r"(?i)(?<=[.;] )(?:examples?|keywords): ")
_MOST_WORDS, _LONGEST_NAME = 8, 100


class _Line(NamedTuple):
    number: int
    text: str
    depth: tuple[int, int]
    """Of its heading, and of its indent and numbering."""
    is_item: bool
    follows_gap: bool


def typed_entries(text: str, source: str) -> list[Entry]:
    lines = _lines(text)
    if len(lines) == 1 and not any(_parts(lines[0].text, separator) for separator in _SEPARATORS):
        lines = [
            lines[0]._replace(text=name) for name in map(str.strip, re.split("[,;]", lines[0].text)) if name
        ]
    plain = [line.text for line in lines if not _DETAIL.match(line.text)]
    # Names may hold a colon or a dash themselves, so the separator is the one that gives the most names.
    separator = max(_SEPARATORS, key=lambda s: len({name_key(p[0]) for t in plain if (p := _parts(t, s))}))
    entries: list[Entry] = []
    above: list[tuple[tuple[int, int], str]] = []
    for line in lines:
        place, detail = f"{source}, line {line.number}", _DETAIL.match(line.text)
        if detail and detail["name"]:
            parts: tuple[str, str] | None = line.text[detail.end() :], ""
        else:
            parts = None if detail else _named(line, separator, entries[-1] if entries else None)
        if parts and parts[0]:
            above = [(depth, name) for depth, name in above if depth < line.depth]
            entries.append(Entry(place, *parts, parent=above[-1][1] if above else ""))
            above.append((line.depth, parts[0]))
        elif entries:
            entries[-1] = _continued(entries[-1], line.text, detail)
        else:
            raise InputError(f"{place}: start with a category, as in “Fairness: equal treatment for all”.")
    return [*map(_with_inline_examples, entries)]


def _lines(text: str) -> list[_Line]:
    lines, follows_gap = [], True
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        marker = _MARKER.match(line)
        line = line[marker.end() if marker else 0 :].replace("**", "").strip()
        if is_text := any(map(str.isalnum, line)):
            indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4)) // 2
            level = len(marker[1]) if marker and marker[1] else 7
            depth = level, indent + (marker[2].count(".") if marker and marker[2] else 0)
            lines.append(_Line(number, line, depth, bool(marker), follows_gap))
        follows_gap = not is_text
    return lines


def _is_name(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_NAME and len(text.split()) <= _MOST_WORDS


def _parts(text: str, separator: re.Pattern[str]) -> tuple[str, str] | None:
    found = separator.search(text[: 3 * _LONGEST_NAME])
    if not found or not _is_name(name := text[: found.start()].strip()):
        return None
    definition = text[found.end() :].strip()
    return name, definition.removesuffix(".").removesuffix(")") if "(" in found[0] else definition


def _named(line: _Line, separator: re.Pattern[str], last: Entry | None) -> tuple[str, str] | None:
    """The name and the definition, or None if the line goes on with the last category."""
    parts = _parts(line.text, separator)
    is_prose = line.text.endswith((".", "!", "?")) or not _is_name(line.text)
    if last is None or line.is_item:
        return parts or ((line.text, "") if _is_name(line.text) else None)
    is_wrapped = last.name[0].isupper() and line.text[0].islower() and not line.follows_gap
    if is_wrapped and not (parts and len(parts[0].split()) < 3):
        return None
    if parts or is_prose:
        return parts or _parts(line.text, _SEPARATORS[0])
    return line.text, ""


def _continued(entry: Entry, text: str, detail: re.Match[str] | None) -> Entry:
    if detail and detail["examples"]:
        return entry._replace(examples=(*entry.examples, *_typed_examples(text[detail.end() :])))
    text = text[detail.end() :] if detail and detail["definition"] else text
    return entry._replace(definition=f"{entry.definition} {text}".strip())


def _with_inline_examples(entry: Entry) -> Entry:
    definition, *lists = _INLINE_EXAMPLES.split(entry.definition)
    examples = [example for text in lists for example in _typed_examples(text)]
    return entry._replace(definition=definition.strip(), examples=(*examples, *entry.examples))


def _typed_examples(text: str) -> tuple[str, ...]:
    """Between quotation marks, or between semicolons, or, for a few words each, between commas."""
    if quoted := re.findall(r'["“]([^"“”]+)["”]', text):
        return tuple(quoted)
    is_list = ";" not in text and all(len(part.split()) <= 3 for part in text.split(","))
    return split_examples((text.replace(",", ";") if is_list else text).removesuffix("."))

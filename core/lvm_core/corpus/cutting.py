"""Cut the parts that the sources gave into units of one kind, and give those the parts' variables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lvm_core.corpus.units import WORD, Document, Span, Unit, Units
from lvm_core.text.detection import language_of
from lvm_core.text.sentences import find_sentences

SPEAKER, QUESTION = "speaker", "question"
VOICES = SPEAKER, QUESTION, "turn"
"""The variables whose change ends a turn."""

Variables = Mapping[str, Sequence[str]]

_LINE = re.compile(r"\S(?:[^\n\r\u2028\u2029]*\S)?")
_LINE_BREAK = re.compile(r"[\n\r\u2028\u2029]")


class _Stretch(NamedTuple):
    start: int
    end: int
    part: int
    """The first part that it has text from."""
    id: str


def values_of(variables: Variables, name: str) -> Sequence[str] | None:
    """Whatever the letter case of the variable's name."""
    return next((values for key, values in variables.items() if key.casefold() == name), None)


def cut(parts: Units, variables: Variables, unit: Unit, language: str) -> Units:
    """The parts themselves where they are such units already."""
    if unit == parts.unit and _stand_as_they_are(parts):
        return parts
    voices = [values for name in VOICES if (values := values_of(variables, name))]
    found: list[tuple[int, _Stretch]] = []
    for number, document in enumerate(parts.documents):
        stretches = _joined(list(_divided(parts, number, unit, language)), parts, voices, unit)
        if unit == Unit.SENTENCE and (document.splits or document.joins):
            stretches = _corrected(stretches, document)
        if unit == Unit.DOCUMENT:
            stretches = [stretch._replace(id=document.name) for stretch in stretches]
        found += [(number, stretch) for stretch in _analysed(stretches, document)]
    found.sort(key=lambda entry: entry[1].part)
    spans = np.array([(number, start, end) for number, (start, end, *_) in found], np.int64)
    ids = [stretch.id for _, stretch in found]
    document_of, starts, ends = spans.reshape(-1, 3).T.copy()
    return Units(parts.documents, document_of, starts, ends, ids, unit, parts=parts)


def variables_of(units: Units, by_part: Variables) -> Variables:
    """A unit has the value that all its parts share, or none."""
    if units.parts is units:
        return by_part
    parts, rows = units.touching(units.parts.lows, units.parts.highs)
    pairs = list(zip(parts.tolist(), rows.tolist(), strict=True))

    def shared(values: Sequence[str]) -> list[str]:
        found: dict[int, str] = {}
        for part, row in pairs:
            if found.setdefault(row, values[part]) != values[part]:
                found[row] = ""
        return [found.get(row, "") for row in range(len(units))]

    return {name: shared(values) for name, values in by_part.items()}


def _stand_as_they_are(parts: Units) -> bool:
    if parts.unit == Unit.DOCUMENT and np.diff(parts.bounds).max(initial=0) > 1:
        return False
    edited = any(document.left_out or document.splits or document.joins for document in parts.documents)
    return not edited and bool((parts.levels == parts.unit.level).all())


def _divided(parts: Units, document: int, unit: Unit, language: str) -> Iterator[_Stretch]:
    """The document's parts, with those that are larger than the unit in pieces."""
    level, rows = unit.level, parts.rows_of(document)
    if unit == Unit.SENTENCE and parts.levels[rows].any():
        language = language_of(parts.documents[document].text, language)
    for part in rows.tolist():
        text, start, name = parts.texts[part], int(parts.starts[part]), parts.ids[part]
        spans: list[Span] = []
        if parts.levels[part] > level and unit == Unit.SENTENCE:
            spans = list(find_sentences(text, language))
        elif parts.levels[part] > level and unit == Unit.PARAGRAPH:
            spans = [line.span() for line in _LINE.finditer(text)]
        if len(spans) < 2:
            yield _Stretch(start, start + len(text), part, name)
        else:
            for number, (first, last) in enumerate(spans, 1):
                yield _Stretch(start + first, start + last, part, f"{name}.{number}")


def _joined(
    stretches: list[_Stretch], parts: Units, voices: Sequence[Sequence[str]], unit: Unit
) -> list[_Stretch]:
    """With those that are smaller than the unit put together."""
    if unit == Unit.SENTENCE:
        return stretches
    level = unit.level

    def continues(before: _Stretch, after: _Stretch) -> bool:
        if unit == Unit.DOCUMENT:
            return True
        if max(parts.levels[before.part], parts.levels[after.part]) >= level:
            return False
        if any(values[before.part] != values[after.part] for values in voices):
            return False
        text = parts.documents[parts.document_of[after.part]].text
        return unit == Unit.TURN or not _LINE_BREAK.search(text, before.end, after.start)

    joined = stretches[:1]
    for before, after in pairwise(stretches):
        joined.append(_extended(joined.pop(), after.end) if continues(before, after) else after)
    return joined


def _extended(stretch: _Stretch, end: int) -> _Stretch:
    """Its id shows that it is no longer the part of that id."""
    return stretch._replace(end=end, id=stretch.id.removesuffix("+") + "+")


def _corrected(sentences: list[_Stretch], document: Document) -> list[_Stretch]:
    """With the user's joins and splits."""
    joins, joined = set(document.joins), sentences[:1]
    for sentence in sentences[1:]:
        joined.append(_extended(joined.pop(), sentence.end) if sentence.start in joins else sentence)
    corrected = []
    for sentence in joined:
        inner = [offset for offset in document.splits if sentence.start < offset < sentence.end]
        for number, (start, end) in enumerate(pairwise([sentence.start, *inner, sentence.end]), 1):
            piece = sentence._replace(start=start, end=end, id=f"{sentence.id}/{number}")
            corrected.append(_trimmed(piece, document.text) if inner else sentence)
    return [sentence for sentence in corrected if sentence.start < sentence.end]


def _analysed(stretches: list[_Stretch], document: Document) -> Iterator[_Stretch]:
    text = document.analysed
    for stretch in stretches:
        if not document.left_out or text.startswith(
            document.text[stretch.start : stretch.end], stretch.start
        ):
            yield stretch
        elif WORD.search(text, stretch.start, stretch.end):
            yield _trimmed(stretch, text)


def _trimmed(stretch: _Stretch, text: str) -> _Stretch:
    own = text[stretch.start : stretch.end]
    start = stretch.end - len(own.lstrip())
    return stretch._replace(start=start, end=start + len(own.strip()))

"""Find the turns in a typed or automatic transcript, by the layout that explains most of it."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from lvm_core.formats.documents.source import SourceDocument
from lvm_core.formats.documents.speakers import (
    NAME,
    TIME,
    clock,
    is_conversation,
    is_field,
    is_proper_name,
    is_role,
    speakers_among,
)
from lvm_core.formats.documents.speech import Utterance, spoken_document

_RANGE = rf"{TIME}(?: ?(?:-->|[-–]) ?{TIME})?"
_STAMP = rf"[\[(]?{_RANGE}(?: ?[AP]M)?[\])]?"
_WHO = rf"\[?(?P<speaker>{NAME})\]?"
_BELOW = r"[ \t]*+\n{1,2}[ \t]*+"
_INSIDE = re.compile(
    rf"(?m) ?(?:\[{_RANGE}\]|\(\d\d?:\d\d:\d\d(?:\.\d+)?\)|\({TIME}\)$|#{TIME}(?:-\d)?#)|^[ "
    rf"\t]*+{_STAMP}:?[ \t]*+$"
    r"|^Transcribed by https://otter\.ai$|^.{1,60} (?:started|stopped) transcription$"
)
"""Times within a turn, and the recorder's own remarks."""
_TURN, _FILLER = "\x01", "\x02"
_USUAL_HEADING, _LONGEST_HEADING, _LONGEST_MEAN_TURN = 1500, 6000, 3000


class Label(NamedTuple):
    """Where a turn's speaker and time stand."""

    start: int
    end: int
    speaker: str
    time: str


class _Layout(NamedTuple):
    label: re.Pattern[str]
    is_plain: bool = False
    """Nothing marks its names, so that headings and short answers look the same."""


def _layout(pattern: str, is_plain: bool = False) -> _Layout:
    return _Layout(re.compile(rf"(?m)^[ \t]*+{pattern}[ \t]*+"), is_plain)


_LAYOUTS = (
    # "[00:01:14] Ann: ...", "Ann (01:14): ...", "Ann: ...", and the time on the line above.
    _layout(
        rf"(?:{_STAMP}(?:{_BELOW}|[ \t]*+(?:[-–] )?)|\d{{1,4}}\.?[ \t]++)?{_WHO}(?:[ \t]++{_STAMP})? "
        rf"?(?::(?=[\sA-Z]|\Z)|：)"
        rf"(?: (?=[\[(]|\d\d:\d\d:){_STAMP})?"
    ),
    # Otter, Teams and Zoom's captions: "Ann Field  1:14", and below it what she said.
    _layout(rf"{_WHO}(?:[ \t]++(?:[-–|] )?{_STAMP}[ \t]*+$|(?:[ \t]{{2,}}+|\t){_STAMP}(?=\s))"),
    _layout(rf"{_WHO} [\[(]{_RANGE}[\])]"),
    # Word's own transcripts, and tables: "00:01:14 Ann".
    _layout(rf"{_STAMP}(?:{_BELOW}|[ \t]++(?:[-–|] )?){_WHO}(?<![.,])(?:\t|[ \t]*+$(?!\s*{_STAMP}|\s*\Z))"),
    _layout(rf"{_WHO}(?<![.,]){_BELOW}{_STAMP}[ \t]*+$"),
    _layout(rf"(?:{_STAMP}[ \t]*+)?\[(?P<speaker>{NAME})\](?=[ \t]++\S)", is_plain=True),
    _layout(r"(?P<speaker>[QA])\.(?=[ \t])"),
    _layout(rf"(?P<speaker>{NAME})(?:\t| [-–—] )", is_plain=True),
    _layout(rf"(?P<speaker>{NAME})(?<![.,])[ \t]*+$", is_plain=True),
)
_TIME_ALONE = _layout(rf"(?:\[{_RANGE}\]|(?=\d\d?:\d\d:|00?:|\d\d?:\d\d$){_STAMP})(?P<speaker>)(?=\s)")


def transcript_in(name: str, text: str, unwrap: Callable[[str], str]) -> SourceDocument | None:
    """None if the text is no transcript."""
    if not (labels := _best_labels(text)):
        return None
    # Lines keep their length until they are joined, since that shows whether they were wrapped.
    pieces = [text[: labels[0].start()]]
    for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=True):
        filler = (
            _FILLER * (len(label[0].rpartition("\n")[2]) - 1) * (text[label.end() : label.end() + 1] != "\n")
        )
        pieces.append(_TURN + filler + text[label.end() : end].strip())
    heading, *said = (_tidy(piece) for piece in unwrap("\n\n".join(pieces)).split(_TURN))
    utterances = [
        Utterance(label["speaker"], _time(label), words) for label, words in zip(labels, said, strict=True)
    ]
    return spoken_document(name, heading, utterances)


def without_times(text: str) -> str:
    """For speech that was typed as running text, with a time now and then."""
    return re.sub(r" ?\[\d\d?:\d\d:\d\d\]", "", text) if re.search(r"\[00?:\d\d:\d\d\]", text) else text


def labels_in(text: str) -> list[Label]:
    """For a text that must stay as it is. No labels if it is no transcript."""
    return [Label(*label.span(), label["speaker"], clock(_time(label))) for label in _best_labels(text)]


def _best_labels(text: str) -> list[re.Match[str]]:
    text = text.replace("\xa0", " ")
    if labels := max((_speakers_labels(layout, text) for layout in _LAYOUTS), key=_merit):
        return labels
    labels = _labels(_TIME_ALONE, text)
    return labels if labels[1:] and _are_of_a_recording(labels) else []


def _tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", _INSIDE.sub("", text.replace(_FILLER, ""))).strip()


def _time(label: re.Match[str]) -> str:
    return found[0] if (found := re.search(TIME, label[0])) else ""


def _merit(labels: list[re.Match[str]]) -> tuple[int, int]:
    return len(labels), sum(len(label[0]) for label in labels)


def _speakers_labels(layout: _Layout, text: str) -> list[re.Match[str]]:
    """Those that start a turn. None at all, unless the text is a transcript in this layout."""
    labels = _labels(layout, text)
    timed = [label for label in labels if _time(label) and not is_field(label["speaker"])]
    known = speakers_among([label["speaker"] for label in labels])
    is_enough = len(timed) > 1 or any(is_role(label["speaker"]) for label in timed)
    if is_recorded := is_enough and _are_of_a_recording(timed) and _are_names(timed, known):
        # Beside a time, a name may be anything that its bearer typed. Without one, it must be known.
        known = {label["speaker"] for label in timed} | (known if 2 * len(timed) < len(labels) else set())
        known |= {label["speaker"] for label in labels if is_role(label["speaker"])}
    labels = [label for label in labels if label["speaker"] in known]
    if not is_recorded:
        # "However: no." starts no turn. Someone who speaks only once begins with a capital.
        uses = Counter(label["speaker"] for label in labels)
        labels = [
            label
            for label in labels
            if uses[label["speaker"]] > 1
            or is_role(label["speaker"])
            or not (layout.is_plain or text[label.end() : label.end() + 1].islower())
        ]
    labels = _without_front_matter(labels, text)
    if not labels or labels[0].start() > _latest_start(text):
        return []
    return labels if is_recorded or _is_typed_transcript(labels, text, layout) else []


def _are_of_a_recording(labels: list[re.Match[str]]) -> bool:
    """An agenda's times and a book's verses have no seconds, and do not start at zero."""
    times = [*map(_time, labels)]
    rising = sum(before <= after for before, after in pairwise(map(clock, times)))
    is_marked = (
        times[0].count(":") == 2 or re.match("00?:", times[0]) or re.search(r"[\[(]|  \d", labels[0][0])
    )
    return bool(is_marked) and rising >= 0.8 * (len(times) - 1)


def _are_names(labels: list[re.Match[str]], known: set[str]) -> bool:
    return 2 * sum(label["speaker"] in known for label in labels) >= len(labels)


def _labels(layout: _Layout, text: str) -> list[re.Match[str]]:
    """Most texts are no transcripts, and their beginning shows it."""
    early = layout.label.finditer(text, 0, _latest_start(text) + 200)
    is_likely = any(_time(label) or speakers_among([label["speaker"]] * 2) for label in early)
    return [*layout.label.finditer(text)] if is_likely else []


def _latest_start(text: str) -> int:
    """An article that quotes an exchange is still an article."""
    return min(max(_USUAL_HEADING, len(text) // 5), _LONGEST_HEADING)


def _without_front_matter(labels: list[re.Match[str]], text: str) -> list[re.Match[str]]:
    """Above the first turn, "Interviewer: Kim Lee" says who took part."""
    uses = Counter(label["speaker"] for label in labels)
    for number, label in enumerate(labels[:20]):
        value = text[label.end() : label.end() + 100].partition("\n")[0].strip()
        is_unended = re.search(r"[0-9A-Za-zÀ-ӿ)]$", value) and len(value.split()) <= 6 and "?" not in value
        is_name = is_proper_name(value) and not value.isalpha()
        if _time(label) or not (is_unended and (is_name or uses[label["speaker"]] == 1)):
            return labels[number:]
    return labels


def _is_typed_transcript(labels: list[re.Match[str]], text: str, layout: _Layout) -> bool:
    speakers = [label["speaker"] for label in labels]
    if not is_conversation(speakers):
        return False
    has_roles = any(is_role(name) and len(name) > 3 for name in {*speakers})
    if layout.is_plain:
        followed = sum(bool(text[label.end() : after.start()].strip()) for label, after in pairwise(labels))
        lines = len(re.findall(r"(?m)^.*\S", text))
        is_regular = len(labels) >= 6 and len(labels) >= 0.35 * lines and len(labels) >= 3 * len({*speakers})
        changes = sum(before != after for before, after in pairwise(speakers))
        return min(followed, changes) >= 0.8 * (len(labels) - 1) and (
            is_regular or (has_roles and len(labels) > 2)
        )
    # A few labels in a long text are headings.
    return has_roles or len(text) <= _LONGEST_MEAN_TURN * len(labels)

"""WebVTT and SRT, and their layout in text and Word files: a range of times, and below it what was said."""

import html
import re

from lvm_core.formats.documents.source import SourceDocument
from lvm_core.formats.documents.speakers import (
    NAME,
    TIME,
    is_conversation,
    is_field,
    is_proper_name,
    is_role,
    speakers_among,
)
from lvm_core.formats.documents.speech import Utterance, run_together, spoken_document

_TIMING = rf"[ \t]*({TIME}) *--> *{TIME}(?:[ \t]+\w+:\S+)*[ \t]*$"
# A caption's identifier stands alone above its times. In Word, each line may be a paragraph.
_CUE = re.compile(rf"(?m)^(?:(?:(?<=\n\n)|\A)\S+\n|\d+[ \t]*\n\n?)?{_TIMING}")
_WEBVTT_CUE = re.compile(rf"(?m)^(?:(?<=\n\n)(?!.*-->).+\n|\d+[ \t]*\n)?{_TIMING}")
_ASIDE = re.compile(r"(?m)(?<=\n\n)(?:NOTE|STYLE|REGION)(?:[ \t].*)?$(?:\n.+)*+")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>\n]{1,200})>")
_TAG = re.compile(rf"</?(?:[cibuv]|font|lang|ruby|rt)(?:[.\s][^<>\n]{{0,200}})?>|<{TIME}>|\{{\\an?\d\}}")
_LABEL = re.compile(rf"(?:>> ?|- ?)?(?:\[?({NAME})\]?(?::(?:\s+|$)|：)|\[((?i:speaker)[ _]?\d+)\]\s*)")
_ZOOM_LABEL = re.compile(r"(?:>> ?|- )?([^:\s][^:]{0,79}):(?: +|$)")
"""On every caption, as people named themselves or their telephones."""
_LONGEST_HEADING = 1000


def captions_in(name: str, text: str, is_certain: bool) -> SourceDocument | None:
    """None if the text has another layout. `is_certain` where the file's suffix promises captions."""
    if "-->" not in text:
        return None
    text = re.sub(r"(?m)^[ \t]++$", "", text.replace("\xa0", " "))
    is_webvtt = text.startswith("WEBVTT")
    heading, *rest = _WEBVTT_CUE.split(_ASIDE.sub("", text)) if is_webvtt and is_certain else _CUE.split(text)
    if not rest or not (is_certain or (rest[2:] and len(heading) <= _LONGEST_HEADING)):
        return None
    cues = [[line.strip() for line in body.split("\n") if line.strip()] for body in rest[1::2]]
    if re.search(rf"<{TIME}>", text):  # Captions that scroll repeat the line before.
        cues = [
            [line for line in cue if line not in map(_plain, last)]
            for last, cue in zip([[], *cues], cues, strict=False)
        ]
    if _names_stand_above(cues):
        said = [
            Utterance(cue[0], time, run_together(cue[1:]))
            for time, cue in zip(rest[::2], cues, strict=True)
            if cue
        ]
    else:
        said = _utterances(rest[::2], cues)
    return spoken_document(name, "" if is_webvtt else heading.strip(), said)


def _plain(line: str) -> str:
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), _TAG.sub("", line)).strip()


def _names_stand_above(cues: list[list[str]]) -> bool:
    """As in Teams' Word files."""
    names = [cue[0] for cue in cues if cue[1:] and re.fullmatch(NAME, cue[0]) and not cue[0].endswith(".")]
    fits = sum(is_proper_name(name) or is_role(name) for name in names) >= 0.7 * len(cues)
    return fits and len(names) >= 0.9 * len(cues) and (len({*names}) < len(names) or " " in names[0])


def _utterances(times: list[str], cues: list[list[str]]) -> list[Utterance]:
    """A caption that names nobody is the last speaker's."""
    has_voices = any(_VOICE.search(line) for cue in cues for line in cue)
    pattern, speakers = (_LABEL, set()) if has_voices else _labelled_speakers(cues)
    said: list[tuple[str, str, list[str]]] = []
    speaker = ""
    for time, cue in zip(times, cues, strict=True):
        said.append((speaker, time, []))
        for line in cue:
            label = pattern.match(plain := _plain(line))
            if label and _name(label) in speakers:
                pieces = ["", _name(label), plain[label.end() :]]
            else:
                pieces = [*map(_plain, _VOICE.split(line))]
            said[-1][2].append(pieces[0])
            for speaker, words in zip(pieces[1::2], pieces[2::2], strict=True):
                said.append((speaker, time, [words]))
    return [Utterance(speaker, time, run_together(lines)) for speaker, time, lines in said]


def _name(label: re.Match[str]) -> str:
    return next(filter(None, label.groups())).strip("[]")


def _labelled_speakers(cues: list[list[str]]) -> tuple[re.Pattern[str], set[str]]:
    """How a label looks here, and those that name people."""

    def names(pattern: re.Pattern[str], lines: list[str]) -> list[str]:
        return [_name(label) for line in lines if (label := pattern.match(_plain(line)))]

    first = [name for name in names(_ZOOM_LABEL, [cue[0] for cue in cues if cue]) if not is_field(name)]
    if len(first) > 0.7 * len(cues) and speakers_among(first):
        return _ZOOM_LABEL, {*first}
    found = names(_LABEL, [line for cue in cues for line in cue])
    speakers = speakers_among(found)
    if is_conversation([name for name in found if name in speakers]):
        return _LABEL, speakers
    return _LABEL, {name for name in speakers if is_role(name) and len(name) > 3}

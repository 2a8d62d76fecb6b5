"""Put what was said together into a document with turns."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from lvm_core.corpus.codebook import name_key
from lvm_core.formats.documents.source import SourceDocument, Turn
from lvm_core.formats.documents.speakers import clock

_ENDS_SENTENCE = re.compile(r"[.!?。！？؟।…][\"'”’»)\]]*$")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uff60]{2}")
_CAPTIONS_A_PARAGRAPH = 10


class Utterance(NamedTuple):
    speaker: str
    time: str
    text: str


def spoken_document(name: str, heading: str, utterances: Sequence[Utterance]) -> SourceDocument:
    """The heading is in no turn."""
    utterances = [utterance for utterance in utterances if utterance.text]
    # Without any full stops, as from some speech recognisers, only the cuts can end a sentence.
    marks = sum(any(mark in utterance.text for mark in ".!?。！？؟।") for utterance in utterances)
    is_punctuated = 20 * marks >= len(utterances) or len(utterances) < _CAPTIONS_A_PARAGRAPH
    # A recorder cuts a turn into many captions. Where a name seldom follows itself, that is on purpose.
    repeats = sum(before.speaker == after.speaker for before, after in pairwise(utterances))
    is_cut_up = 3 * repeats >= len(utterances)
    pieces, length, previous, captions = [heading], len(heading), "", 0
    turns: list[Turn] = []
    spellings: dict[str, str] = {}
    for label, time, text in utterances:
        speaker = spellings.setdefault(name_key(label), " ".join(label.split()))
        goes_on = (
            bool(turns) and turns[-1].speaker == speaker and (is_cut_up or not _starts_anew(previous, text))
        )
        is_due = captions >= _CAPTIONS_A_PARAGRAPH and _ENDS_SENTENCE.search(previous[-6:])
        if goes_on and is_punctuated and not is_due:
            gap, captions = _gap(previous, text), captions + 1
        else:
            gap, captions = "\n\n" * bool(length), 1
        pieces += [gap, text]
        start, length, previous = length + len(gap), length + len(gap) + len(text), text
        if goes_on and speaker:
            turns[-1] = turns[-1]._replace(end=length)
        else:
            turns.append(Turn(start, length, speaker, clock(time)))
    return SourceDocument(name, "".join(pieces), turns)


def _starts_anew(before: str, after: str) -> bool:
    return not (after[0].islower() or before[-1].isalnum() or before[-1] in ",、，")


def run_together(lines: Iterable[str]) -> str:
    pieces = [""]
    for line in filter(None, map(str.strip, lines)):
        pieces += [_gap(pieces[-1], line), line]
    return "".join(pieces).strip()


def _gap(before: str, after: str) -> str:
    return "" if _UNSPACED.fullmatch(before[-1:] + after[:1]) else " "

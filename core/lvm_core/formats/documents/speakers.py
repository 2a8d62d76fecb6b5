"""What a speaker's name and a time look like, and whether a text's labels are speakers at all."""

import re
from collections import Counter
from collections.abc import Sequence

from lvm_core.corpus.codebook import name_key

TIME = r"\d{1,2}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,7})?"
NAME = r"[^\W\d_][^\s:：\[\]!?]{0,39}(?: [^\s:：\[\]!?]{1,30}){0,5}?"

_NUMBER = r"[ _#-]*(?:\d{1,4}|\b[a-z])?"
_ASKS = (
    "interviewer|interviewerin|intervieweur|intervieweuse|entrevistadora?|intervistatore|enqu[êe]t(?:eur"
    "|rice)"
    "|moderator|moderatorin|facilitator|researcher|int|iv|mod|i|q|question|frage"
)
_ANSWERS = (
    "respondent|interviewee|participant|informant|speaker|unknown speaker|befragte|befragter|entrevistad[oa]"
    "|therapist|client|patient|sprecher|resp|r|p|b|a|answer|antwort"
)
_INTERVIEWER = re.compile(rf"(?:{_ASKS}){_NUMBER}(?: \(.*\))?")
_ROLE = re.compile(rf"(?:{_ASKS}|{_ANSWERS}){_NUMBER}(?: \(.*\))?")
_NOT_PEOPLE = re.compile(
    r"(?:(?:transcriber|editor|translator)['’]?s |interview |field ?|start |end )?"
    r"(?:notes?|n\.?b\.?|p\.?s\.?|date|time|location|place|duration|length|title|subject|topic|sources?"
    r"|summary|abstract|keywords|authors?|examples?|e\.g\.|comments?|from|to|cc|re|sent|file|file name"
    r"|project|id|age|gender|name|present|attendees|speakers|participants|transcriber|transcribed by"
    r"|transcript|interview|update|warning|first|second|third|finally|step|figure|table|chapter|section"
    r"|article|page|action|decision|recommendation|background|problem|solution|goal|aim|results?|methods?"
    r"|conclusions?|definition|description|pros?|cons?|strengths|weaknesses|yes|no|none|okay|datum|ort"
    r"|dauer|anmerkung|hinweis|beispiel|nota|fecha|remarque)"
    r"(?: \d+)?"
)
_INITIALS = {"q", "a"}, {"i", "r"}, {"i", "p"}, {"i", "b"}
_PARTICLES = frozenset(("de", "del", "der", "di", "van", "von", "la", "bin", "al", "of"))


def is_interviewer(name: str) -> bool:
    return _INTERVIEWER.fullmatch(name_key(name)) is not None


def is_role(name: str) -> bool:
    return _ROLE.fullmatch(name_key(name)) is not None


def is_field(name: str) -> bool:
    """A label such as "Note" or "Date"."""
    return _NOT_PEOPLE.fullmatch(name_key(name)) is not None


def is_proper_name(name: str) -> bool:
    words = (name.partition("(")[0] if name.endswith(")") else name).split()
    is_cased = all(word[0].isupper() or word[0].isdigit() or word in _PARTICLES for word in words)
    is_uncased = name.upper() == name.lower() and len(name) <= 12
    return len(words) <= 5 and (is_cased or is_uncased) and not name.endswith(("。", ","))


def speakers_among(labels: Sequence[str]) -> set[str]:
    """The labels that can be people: a role, a proper name, or a few words that come again."""
    uses = Counter(map(name_key, labels))

    def recurs(label: str) -> bool:
        # "She said:" comes again too, but seldom beside those who hold the conversation.
        return uses[name_key(label)] >= max(2, len(labels) / 10) and len(label.split()) <= 3

    return {
        label
        for label in {*labels}
        if is_role(label) or (not is_field(label) and (is_proper_name(label) or recurs(label)))
    }


def is_conversation(speakers: Sequence[str]) -> bool:
    """Whether people take turns. A glossary's labels never come again, and a list's never change."""
    uses = Counter(map(name_key, speakers))
    if any(is_role(name) and len(name) > 3 for name in uses) or any(
        pair <= uses.keys() for pair in _INITIALS
    ):
        return len(uses) > 1
    return len(uses) > 1 and sum(count for count in uses.values() if count > 1) >= 0.6 * len(speakers)


def clock(time: str) -> str:
    """As "01:02:03"."""
    parts = [*map(int, re.split("[.,]", time)[0].split(":"))] if time else []
    seconds = sum(part * 60**place for place, part in enumerate(reversed(parts)))
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}" if time else ""

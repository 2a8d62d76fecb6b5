"""Find adjective-noun phrases in English text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lvm_core.attributes.lexicon import base_noun, plain
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress
from lvm_core.text.tags import TOKEN, tag_tokens

# Every repetition is bounded, so that a long list of words cannot make the search quadratic.
_ADJECTIVES = r"(?P<adjectives>J(?:,?[cr]?R?J){0,7})"
_NOUN_PHRASE = r"[DaY]?C?R?J{0,3}[NP]{1,4}"
# In "a federal court system" the adjective belongs to the last noun.
_MODIFIER = re.compile(rf"{_ADJECTIVES}C?(?:[NP]{{0,3}}(?=N)|P{{0,3}})(?P<noun>[NP])")
# In "the price of oil is high" it belongs to the first.
_PREDICATE = re.compile(
    rf"(?P<noun>N)(?:[oiwI]{_NOUN_PHRASE}){{0,2}}[MhR]{{0,3}}[bl]l?R{{0,3}}{_ADJECTIVES}(?![JNP]|,?[cr]?J)"
)
_MID_SENTENCE = re.compile(r"(?:[^\W\d]|[,;]|\d(?= ))[\s(-]*$|\w\s+[\"“‘`]+\s*$")
_THEN_CAPITAL = re.compile(r"[\s-]+(\w)")
_SENTENCES_AT_ONCE = 500


class Phrase(NamedTuple):
    adjective: str
    noun: str

    def __str__(self) -> str:
        return f"{self.adjective} {self.noun}"

    def lemmas(self) -> "Phrase":
        """In lower case and the singular: "Hot debates" is the same phrase as "hot debate"."""
        *before, last = plain(self.noun).split(" ")
        return Phrase(plain(self.adjective), " ".join([*before, base_noun(last)]))


class Occurrence(NamedTuple):
    """A phrase as it is written. Spans count the sentence's code points, and their ends are exclusive."""

    sentence: int
    phrase: Phrase
    adjective_span: tuple[int, int]
    noun_span: tuple[int, int]
    predicative: bool


def find_phrases(texts: Sequence[str], progress: Progress = SILENT) -> list[Occurrence]:
    """One occurrence for each adjective: "a long, slow decline" has two. They follow the text."""
    return [
        occurrence
        for chunk in progress.chunks(len(texts), _SENTENCES_AT_ONCE, "Finding phrases")
        for number in range(chunk.start, chunk.stop)
        for occurrence in _occurrences(number, texts[number])
    ]


def is_name(text: str, start: int, end: int) -> bool:
    """Whether the adjective at this place is part of a name, such as "New York" or "the Great Society"."""
    if not text[start].isupper() or text[max(start - 40, 0) : end + 40].isupper():
        return False
    following = _THEN_CAPITAL.match(text, end)
    return bool(
        _MID_SENTENCE.search(text, max(start - 10, 0), start) or (following and following[1].isupper())
    )


def parse_phrase(text: str) -> Phrase:
    """A typed phrase: two words as they stand, or else the first phrase that is found."""
    words = [token for token in TOKEN.findall(text) if token[0].isalnum()]
    if len(words) == 2:
        return Phrase(*words)
    if found := find_phrases([text]):
        return found[0].phrase
    raise InputError("Type an adjective and a noun, such as “hot tea” or “the soup is hot”.")


def modifiers(tags: str) -> Iterator[tuple[int, int]]:
    """The positions of adjective and noun in "hot soup"."""
    return _pairs(_MODIFIER, tags)


def predicates(tags: str) -> Iterator[tuple[int, int]]:
    """The positions of adjective and noun in "the soup is hot"."""
    return _pairs(_PREDICATE, tags)


def _pairs(pattern: re.Pattern[str], tags: str) -> Iterator[tuple[int, int]]:
    for match in pattern.finditer(tags):
        for position in range(*match.span("adjectives")):
            if tags[position] == "J":
                yield position, match.start("noun")


def _occurrences(number: int, text: str) -> Iterator[Occurrence]:
    tokens = list(TOKEN.finditer(text))
    tags = tag_tokens([token[0] for token in tokens])
    for first, second in sorted([*modifiers(tags), *predicates(tags)]):
        adjective, noun = tokens[first], tokens[second]
        yield Occurrence(number, Phrase(adjective[0], noun[0]), adjective.span(), noun.span(), second < first)

"""The search box's language: words, "phrases", *, OR, NOT and brackets."""

import re
from typing import NamedTuple

from lvm_core.errors import InputError

_TOKEN = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([()])|([^\s"“”„«»()]+)')
_OPERATORS = ("AND", "OR", "NOT")
_MOST_NESTING = 100


class Phrase(NamedTuple):
    """One word, or several in a row."""

    text: str


class Combination(NamedTuple):
    operator: str
    parts: tuple["Query", ...]


Query = Phrase | Combination


def parse(text: str) -> Query:
    """Words side by side must all occur. Operators are in capitals, so "not" is a word like any other.

    A quotation or a bracket that is still open counts as closed at the end, since the user may be typing.
    """
    tokens: list[str | Phrase] = []
    for quoted, bracket, word in _TOKEN.findall(text):
        if bracket or word in _OPERATORS:
            tokens.append(bracket or word)
        elif re.search(r"[^\W_]|\*", quoted or word):
            tokens.append(Phrase(quoted or word))
    if not tokens:
        raise InputError("Type a word to search for.")
    if tokens.count("(") + tokens.count("NOT") > _MOST_NESTING:
        raise InputError("This search has too many brackets and NOTs.")
    tokens.reverse()
    query = _alternatives(tokens)
    if tokens:
        raise InputError("A bracket is closed that was never opened.")
    return query


def _alternatives(tokens: list[str | Phrase]) -> Query:
    parts = [_all_of(tokens)]
    while _take(tokens, "OR"):
        parts.append(_all_of(tokens))
    return Combination("OR", tuple(parts))


def _all_of(tokens: list[str | Phrase]) -> Query:
    parts = [_single(tokens)]
    while tokens and tokens[-1] not in ("OR", ")"):
        _take(tokens, "AND")
        parts.append(_single(tokens))
    return Combination("AND", tuple(parts))


def _single(tokens: list[str | Phrase]) -> Query:
    if _take(tokens, "NOT"):
        return Combination("NOT", (_single(tokens),))
    if _take(tokens, "("):
        inner = _alternatives(tokens)
        _take(tokens, ")")
        return inner
    if tokens and isinstance(phrase := tokens.pop(), Phrase):
        return phrase
    raise InputError("OR and AND need a word on each side, and NOT and a bracket need one after them.")


def _take(tokens: list[str | Phrase], wanted: str) -> bool:
    found = bool(tokens) and tokens[-1] == wanted
    if found:
        tokens.pop()
    return found

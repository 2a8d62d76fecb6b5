"""Find the words that a selection snaps to. Unlike a model's, they include every symbol but punctuation."""

import re

from lvm_core.corpus.units import Span

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_PUNCTUATION = r"""\s!"()*,\-./:;?\[\]{}'«»¡¿،؛؟।\u2010-\u2027\u3000-\u3004\u3008-\u303f！（），．：；？"""
_LETTERS = f"[^{_PUNCTUATION}{_UNSPACED}]+"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTERS}(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTERS})*")
_REACH = 400


def word_at(text: str, offset: int) -> Span | None:
    return next((word for word in _near(text, offset) if word[0] <= offset < word[1]), None)


def word_after(text: str, offset: int) -> Span | None:
    """The first that ends after the offset."""
    return next((word for word in _near(text, offset) if word[1] > offset), None)


def word_before(text: str, offset: int) -> Span | None:
    """The last that starts before the offset."""
    return next((word for word in reversed(_near(text, offset)) if word[0] < offset), None)


def whole_words(text: str, start: int, end: int) -> Span | None:
    """The stretch with any word that it cuts made whole, and no space around it."""
    start, end = (word_at(text, start) or (start, 0))[0], (word_at(text, end - 1) or (0, end))[1]
    own = text[start:end]
    return (end - len(own.lstrip()), start + len(own.rstrip())) if own.strip() else None


def _near(text: str, offset: int) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text, max(offset - _REACH, 0), offset + _REACH)]

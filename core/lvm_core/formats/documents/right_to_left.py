"""The lines of a PDF's page in Arabic or Hebrew, in reading order.

PDFium may run several such lines into one, last line first. It cuts words at vowel marks, and reverses the
letters of a ligature. The places of the letters on the page put all that right.
"""

import re
import unicodedata
from itertools import groupby
from typing import Any, NamedTuple

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_LAM_ALEF = re.compile("ل[اأإآ]")
_NUMBER = r"\d+(?:[.,:/٫٬]\d+)*"
_LATIN = r"[A-Za-zÀ-ɏ]"
_LEFT_TO_RIGHT = re.compile(rf"(?:{_NUMBER} ?)?{_LATIN}(?:[A-Za-zÀ-ɏ0-9 .,'’&@/:-]*{_LATIN})?|{_NUMBER}")
"""In a line as it runs from the right."""
_WORD_GAP = 0.08  # Of a letter's height.


class _Glyph(NamedTuple):
    text: str
    left: float
    bottom: float
    right: float
    top: float

    def is_beside(self, other: "_Glyph") -> bool:
        return other.bottom <= (self.bottom + self.top) / 2 <= other.top


def reordered_lines(text_page: Any) -> list[str]:
    """Without vowel marks. A letter that the font does not name is U+FFFD."""
    lines: list[list[_Glyph]] = []
    glyphs = _with_ligatures_mended(_glyphs(text_page))
    for _, stored in groupby(glyphs, lambda glyph: glyph.text == "\n"):
        fragments = _joined([[glyph] for glyph in stored if glyph.text != "\n"])
        lines += sorted(fragments, key=lambda fragment: -fragment[0].top)
    return [*map(_line_text, _joined(lines))]


def _glyphs(text_page: Any) -> list[_Glyph]:
    """The letters of a ligature share one box."""
    from pypdfium2.raw import FPDFText_GetUnicode, FPDFText_HasUnicodeMapError

    glyphs: list[_Glyph] = []
    for index in range(text_page.count_chars()):
        point, is_unnamed = (
            FPDFText_GetUnicode(text_page, index),
            FPDFText_HasUnicodeMapError(text_page, index),
        )
        letter = (
            "\ufffd" if is_unnamed or not (0 < point < 0xD800 or 0xE000 <= point < 0x110000) else chr(point)
        )
        glyph = _Glyph(letter, *text_page.get_charbox(index, loose=True))
        if letter != "\n" and (letter.isspace() or unicodedata.category(letter) in ("Mn", "Cf")):
            continue
        if (
            glyphs
            and glyphs[-1][1:] == glyph[1:]
            and all(map(RIGHT_TO_LEFT.match, (letter, glyphs[-1].text)))
        ):
            glyphs[-1] = glyph._replace(text=glyphs[-1].text + letter)
        else:
            glyphs.append(glyph)
    return glyphs


def _with_ligatures_mended(glyphs: list[_Glyph]) -> list[_Glyph]:
    """It depends on the font whether they are reversed. Lam and alef, which join in one order only, tell."""
    if any(_LAM_ALEF.fullmatch(glyph.text) for glyph in glyphs):
        return [g._replace(text=g.text[::-1]) if _LAM_ALEF.fullmatch(g.text[::-1]) else g for g in glyphs]
    return [glyph._replace(text=glyph.text[::-1]) for glyph in glyphs]


def _joined(fragments: list[list[_Glyph]]) -> list[list[_Glyph]]:
    """With those that follow each other at one height made one."""
    joined: list[list[_Glyph]] = []
    for fragment in fragments:
        if joined and fragment[0].is_beside(joined[-1][0]):
            joined[-1] += fragment
        else:
            joined.append(fragment)
    return joined


def _line_text(glyphs: list[_Glyph]) -> str:
    """From the right, except within numbers and Latin words, and in a line that is mostly Latin."""
    text, reached = "", 0.0
    for glyph in sorted(glyphs, key=lambda glyph: -glyph.left - glyph.right):
        is_apart = bool(text) and reached - glyph.right > _WORD_GAP * (glyph.top - glyph.bottom)
        text, reached = text + " " * is_apart + glyph.text, glyph.left
    if len(RIGHT_TO_LEFT.findall(text)) >= len(re.findall(_LATIN, text)):
        return _LEFT_TO_RIGHT.sub(lambda stretch: stretch[0][::-1], text)
    script = RIGHT_TO_LEFT.pattern
    return re.sub(rf"{script}+(?: {script}+)*", lambda stretch: stretch[0][::-1], text[::-1])

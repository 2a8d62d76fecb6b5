"""The lines of a PDF's page in Arabic or Hebrew, in reading order.

PDFium may run several such lines into one, last line first, and it reverses the letters of a ligature.
The places of the characters on the page put both right.
"""

import re
import unicodedata
from itertools import groupby
from typing import Any, NamedTuple

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_LAM_ALEF = re.compile("ل[اأإآ]")


class _Glyph(NamedTuple):
    text: str
    box: tuple[float, float, float, float]
    """Left, bottom, right and top."""


def reordered_lines(text_page: Any) -> list[str]:
    glyphs = _with_ligatures_mended(_glyphs(text_page))
    stored = (list(run) for is_break, run in groupby(glyphs, lambda g: g.text[0] in "\r\n") if not is_break)
    return [_line_text(line) for run in stored for line in _lines(run)]


def _glyphs(text_page: Any) -> list[_Glyph]:
    """The letters of a ligature share one box."""
    from pypdfium2.raw import FPDFText_GetUnicode

    glyphs: list[_Glyph] = []
    for index in range(text_page.count_chars()):
        point = FPDFText_GetUnicode(text_page, index)
        letter, box = (
            chr(point) if point < 0xD800 or 0xE000 <= point < 0x110000 else " ",
            text_page.get_charbox(index, loose=True),
        )
        if glyphs and glyphs[-1].box == box and all(map(RIGHT_TO_LEFT.match, (letter, glyphs[-1].text))):
            glyphs[-1] = _Glyph(glyphs[-1].text + letter, box)
        else:
            glyphs.append(_Glyph(letter, box))
    return glyphs


def _with_ligatures_mended(glyphs: list[_Glyph]) -> list[_Glyph]:
    """It depends on the font whether they are reversed. Lam and alef, which join in one order only, tell."""
    if any(_LAM_ALEF.fullmatch(glyph.text) for glyph in glyphs):
        return [g._replace(text=g.text[::-1]) if _LAM_ALEF.fullmatch(g.text[::-1]) else g for g in glyphs]
    return [glyph._replace(text=glyph.text[::-1]) for glyph in glyphs]


def _lines(run: list[_Glyph]) -> list[list[list[_Glyph]]]:
    """The words of each line, from the top."""
    lines: list[list[list[_Glyph]]] = []
    is_new_word, bottom, top = True, 0.0, 0.0
    for glyph in run:
        if glyph.text.isspace():
            is_new_word = True
            continue
        middle = (glyph.box[1] + glyph.box[3]) / 2
        if not lines or not (bottom <= middle <= top or unicodedata.combining(glyph.text[0])):
            lines.append([[]])
            bottom, top = glyph.box[1::2]
        elif is_new_word:
            lines[-1].append([])
        lines[-1][-1].append(glyph)
        is_new_word = False
    return sorted(lines, key=lambda words: -words[0][0].box[1])


def _line_text(words: list[list[_Glyph]]) -> str:
    """From the right, except within a stretch of Latin words."""
    texts = ["".join(glyph.text for glyph in word) for word in words]
    if 2 * sum(bool(RIGHT_TO_LEFT.search(text)) for text in texts) < len(texts):
        return " ".join(texts)
    placed = sorted(zip(words, texts, strict=True), key=lambda pair: -max(glyph.box[2] for glyph in pair[0]))
    stretches = groupby((text for _, text in placed), lambda text: bool(re.search("[A-Za-z]", text)))
    return " ".join(text for is_latin, stretch in stretches for text in [*stretch][:: -1 if is_latin else 1])

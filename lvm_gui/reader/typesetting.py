"""Break a text into lines."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextLayout, QTextOption

from lvm_core.corpus.units import Span
from lvm_core.text.languages import is_right_to_left
from lvm_gui.reader.offsets import offset_of, qt_position
from lvm_gui.theme import theme

_LINE_BREAK = "\u2028"
_AS_SPACES = str.maketrans(dict.fromkeys("\r\n\t\v\f\x85\u2028\u2029", " "))
_AS_BREAKS = {**_AS_SPACES, **str.maketrans(dict.fromkeys("\n\u2028\u2029", _LINE_BREAK))}


def as_one_line(text: str) -> str:
    """Like `as_lines`, it moves no character."""
    return text.translate(_AS_SPACES)


def as_lines(text: str) -> str:
    return text.translate(_AS_BREAKS)


def typeset(
    text: str,
    font: QFont,
    width: float,
    leading: float,
    muted: Sequence[Span] = (),
    rooms: Mapping[Span, float] | None = None,
) -> tuple[QTextLayout, float]:
    """With its height. `rooms` says how much more some stretches need below their lines.

    Half a line stands between paragraphs, however many empty lines the text has.
    """
    layout = QTextLayout(text, font)
    layout.setTextOption(_option(is_right_to_left(text)))
    layout.setFormats([_muted(text, *span) for span in muted])
    layout.setCacheEnabled(True)
    layout.beginLayout()
    top, end = 0.0, 0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top))
        start, end = end, offset_of(text, line.textStart() + line.textLength())
        if text[start:end].strip() or not top:
            room = max((own for (a, b), own in (rooms or {}).items() if a < end and b > start), default=0)
            top += round(line.height() * (1.5 if text.endswith(_LINE_BREAK, 0, end) else 1) + room) + leading
    layout.endLayout()
    return layout, top - leading


def _option(right_to_left: bool) -> QTextOption:
    side = Qt.AlignmentFlag.AlignRight if right_to_left else Qt.AlignmentFlag.AlignLeft
    option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(
        Qt.LayoutDirection.RightToLeft if right_to_left else Qt.LayoutDirection.LeftToRight
    )
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


def _muted(text: str, start: int, end: int) -> QTextLayout.FormatRange:
    style, found = QTextCharFormat(), QTextLayout.FormatRange()
    style.setForeground(QColor(theme.colours.human))
    style.setFontItalic(True)
    found.start, found.format = qt_position(text, max(start, 0)), style
    found.length = qt_position(text, end) - found.start
    return found

"""Draw what coders have marked. People underline, and only the model tints."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from lvm_core.corpus.codebook import Category
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import WORD, offset_at
from lvm_gui.reader.colour_key import ColourKey
from lvm_gui.reader.highlights import MarkedText
from lvm_gui.theme import theme
from lvm_gui.wording import short_name

_MOST_LEVELS = 4
_LEVEL = 4.0


class Underline(NamedTuple):
    """A passage as it lies in one unit. Offsets count from the unit's start, and may reach beyond it."""

    start: int
    end: int
    column: int
    category: Category
    coders: tuple[str, ...]
    caption: str
    level: int
    """0 is next to the letters."""


def underlines_in(
    corpus: Corpus, row: int, coders: Sequence[str], key: ColourKey, named: bool
) -> list[Underline]:
    """A code on just the whole unit has none: the margin says it all. `named` captions say whose each is."""
    origin, text = int(corpus.units.starts[row]), corpus.units.texts[row]
    marked: dict[tuple[int, int, int], list[str]] = {}
    for coder in coders:
        if not corpus.codings[coder].marks_words:
            continue
        acts = corpus.codings[coder].passages(np.array([row]))
        starts, ends = (offset_at(acts[edge]) - origin for edge in ("low", "high"))
        for start, end, category in zip(
            starts.tolist(), ends.tolist(), acts["category"].tolist(), strict=True
        ):
            whole = start >= 0 and end <= len(text) and not WORD.search(text[:start] + text[end:])
            if not whole and key.shown[key.columns[category]]:
                marked.setdefault((start, end, key.columns[category]), []).append(coder)
    found: list[Underline] = []
    for (start, end, column), own in sorted(marked.items(), key=lambda entry: entry[0][1] - entry[0][0]):
        taken = {other.level for other in found if other.start < end and start < other.end}
        level = min({*range(_MOST_LEVELS)} - taken, default=_MOST_LEVELS - 1)
        whose = f" · {', '.join(short_name(coder)[:10] for coder in own)}" * named
        caption = key.tags[column] + whose
        found.append(Underline(start, end, column, key.categories[column], tuple(own), caption, level))
    return found


def room_for(underline: Underline, zoom: float) -> float:
    """Below its lines, beyond what they have anyway."""
    return zoom * (9 + _LEVEL * underline.level)


def draw_underlines(painter: QPainter, marked: MarkedText, underlines: Sequence[Underline]) -> None:
    zoom, font = marked.zoom, theme.font(0.68 * marked.zoom, bold=True)
    metrics, taken = QFontMetricsF(font), QPointF()
    placed = [(underline, marked.boxes(underline.start, underline.end)) for underline in sorted(underlines)]
    painter.save()
    painter.setFont(font)
    for underline, boxes in placed:
        painter.setPen(QPen(theme.category(underline.category), 2.4 * zoom, c=Qt.PenCapStyle.RoundCap))
        drop = QPointF(0, zoom * (0.5 + _LEVEL * underline.level))
        for box in boxes:
            painter.drawLine(box.bottomLeft() + drop, box.bottomRight() + drop)
        if boxes and underline.start >= marked.first:
            lowest = max(other.level for other, own in placed if any(b.y() == boxes[0].y() for b in own))
            place = boxes[0].bottomLeft() + QPointF(0, zoom * (1 + _LEVEL * lowest) + metrics.ascent())
            if place.y() == taken.y():
                place.setX(max(place.x(), taken.x()))
            painter.setPen(theme.ink(underline.category))
            painter.drawText(place, underline.caption)
            taken = place + QPointF(metrics.horizontalAdvance(underline.caption) + 7, 0)
    painter.restore()

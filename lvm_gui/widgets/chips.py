"""A category's tag on its colour: the same small sign in the margin, the legend and the panels."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from lvm_core.corpus.codebook import Category
from lvm_gui.theme import theme


def chip_font(zoom: float = 1.0) -> QFont:
    return theme.font(0.82 * zoom, bold=True)


def chip_size(zoom: float = 1.0) -> QSizeF:
    height = QFontMetricsF(chip_font(zoom)).height() + 2
    return QSizeF(1.6 * height, height)


def draw_chip(
    painter: QPainter, place: QRectF, category: Category, tag: str, filled: bool = True, zoom: float = 1.0
) -> None:
    painter.save()
    _draw_ground(painter, place, category, filled)
    painter.setFont(chip_font(zoom * (0.85 if len(tag) > 3 else 1)))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, tag)
    painter.restore()


def name_font(zoom: float) -> QFont:
    return theme.font(0.85 * zoom)


def draw_named_chip(painter: QPainter, place: QRectF, category: Category, filled: bool, zoom: float) -> None:
    """For a codebook with too many tags to remember. It takes as much of the place as the name needs."""
    metrics, room = QFontMetricsF(name_font(zoom)), place.width() - 10
    lines = [" ".join(category.name.split())]
    if place.height() > 1.5 * metrics.height() and metrics.horizontalAdvance(lines[0]) > room:
        first = metrics.elidedText(lines[0], Qt.TextElideMode.ElideRight, room).rpartition(" ")[0]
        lines = [first, lines[0][len(first) + 1 :]] if first else lines
    lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines]
    size = QSizeF(max(map(metrics.horizontalAdvance, lines)) + 11, chip_size(zoom).height())
    place = place if lines[1:] else QRectF(place.topLeft(), size)
    painter.save()
    _draw_ground(painter, place, category, filled)
    painter.setFont(name_font(zoom))
    painter.drawText(place.adjusted(5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, "\n".join(lines))
    painter.restore()


def _draw_ground(painter: QPainter, place: QRectF, category: Category, filled: bool) -> None:
    """It leaves the pen for the letters."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen if filled else QPen(theme.category(category), 1.2))
    painter.setBrush(theme.category(category, 0.36 if filled else 0))
    painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    painter.setPen(theme.ink(category))

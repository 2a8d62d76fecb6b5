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
    _draw(painter, place, category, tag, filled, chip_font(zoom))


def draw_named_chip(painter: QPainter, place: QRectF, category: Category, filled: bool, zoom: float) -> None:
    """For a codebook with too many tags to remember. It is as wide as the name, if that fits the place."""
    font = theme.font(0.85 * zoom)
    metrics = QFontMetricsF(font)
    name = metrics.elidedText(
        " ".join(category.name.split()), Qt.TextElideMode.ElideRight, place.width() - 10
    )
    place = QRectF(place.left(), place.top(), metrics.horizontalAdvance(name) + 11, place.height())
    _draw(painter, place, category, name, filled, font)


def _draw(painter: QPainter, place: QRectF, category: Category, text: str, filled: bool, font: QFont) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen if filled else QPen(theme.category(category), 1.2))
    painter.setBrush(theme.category(category, 0.36 if filled else 0))
    painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    painter.setPen(theme.ink(category))
    painter.setFont(font)
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()

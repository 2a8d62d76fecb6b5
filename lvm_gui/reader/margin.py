"""The margin: each coder's codes for a unit, side by side with the model's."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from lvm_core.analysis.viewing import coded_by
from lvm_core.arrays import MISSING, NO, YES, Codes, Ints
from lvm_core.corpus.coding import no_codes
from lvm_gui.reader.marks import Marks
from lvm_gui.theme import theme
from lvm_gui.widgets.chips import chip_size, draw_chip, draw_named_chip, name_font
from lvm_gui.wording import short_name
from lvm_gui.workspace import Workspace

_GAP = 3
_GUTTER = 20
_FEWEST_LANES = 4
_SHORT_LIST = 2000
_NAMED_WIDTHS = 84, 190
"""Of a chip that has its category's name in place of the tag."""


class Chip(NamedTuple):
    place: QRectF
    column: int


class Margin:
    """A *voice* is the model, or a coder who read any of the units. Places start at its top left.

    Each voice has a *lane*, but where they do not all fit, the coders before the last two voices share one.
    """

    def __init__(self, workspace: Workspace, rows: Ints, marks: Marks, room: float, zoom: float) -> None:
        self._marks, self._zoom = marks, zoom
        self._key = key = marks.key
        self._corpus, self._results = workspace.corpus, workspace.visible_results
        self.coders = _coders_of(workspace, rows)
        model = "Suggested" if workspace.suggesting else "Model"
        self.names = [*self.coders, *([model] if self._results else [])]
        self.no_codes = no_codes(len(self.names), len(key.categories))
        self._chip = chip_size(zoom)
        step = self._chip.width() + _GAP
        lanes = min(len(self.names), max(_FEWEST_LANES, int((room - _GUTTER) // (step + 8))))
        self._shared = slice(lanes - 3, len(self.names) - 2) if lanes < len(self.names) else None
        self._lane_names = list(self.names)
        if self._shared:
            self._lane_names[self._shared] = [f"+{len(self.names) - lanes + 1}"]
        available = (room - _GUTTER) / max(lanes, 1) - 8
        self._across = int(np.clip(available // step, 1, 3 if lanes == 1 else 2))
        self._named = key.is_large and available >= _NAMED_WIDTHS[0] * zoom
        if self._named:
            longest, metrics = max((c.name for c in key.categories), key=len), QFontMetrics(name_font(zoom))
            needed = max(metrics.horizontalAdvance(longest) + 16, 2 * step)
            width = min(available, _NAMED_WIDTHS[1] * zoom, needed)
            self._across, self._chip = (
                1,
                QSizeF(width, self._chip.height() + metrics.height() * (needed > width)),
            )
        self._lane_width = self._across * (self._chip.width() + _GAP) + 8
        self.width = _GUTTER + lanes * self._lane_width if lanes else 0.0

    def codes(self, row: int) -> Codes:
        """Shape (voices, categories)."""
        codes, results = self.no_codes.copy(), self._results
        for voice, coder in enumerate(self.coders):
            if coding := self._corpus.codings.get(coder):
                codes[voice, : len(self._corpus.categories)] = coding.latest_of(row)
        if results and (results.run.previewed is None or results.run.previewed[row]):
            codes[-1] = np.where(results.known, self._marks.given(results, row), MISSING)
        return codes

    def height(self, codes: Codes) -> float:
        most = self._key.drawn(self._in_lanes(codes) == YES).sum(axis=1).max(initial=0)
        return math.ceil(most / self._across) * (self._chip.height() + _GAP)

    def chips(self, codes: Codes) -> Iterator[Chip]:
        for lane, line in enumerate(self._key.drawn(self._in_lanes(codes) == YES)):
            for number, column in enumerate(np.flatnonzero(line).tolist()):
                yield Chip(self._place(lane, number), column)

    def draw(self, painter: QPainter, codes: Codes) -> None:
        """A code that somebody else withheld is hollow, and its unit gets a ≠."""
        key = self._key
        disputed = (codes == YES).any(axis=0) & (codes == NO).any(axis=0) & key.shown
        for place, column in self.chips(codes):
            if self._named:
                draw_named_chip(painter, place, key.categories[column], not disputed[column], self._zoom)
            else:
                category, tag = key.categories[column], key.tags[column]
                draw_chip(painter, place, category, tag, not disputed[column], self._zoom)
        painter.setFont(theme.font(self._zoom))
        painter.setPen(QColor(theme.colours.human))
        answers = self._in_lanes(codes)[:, key.shown].max(axis=1, initial=MISSING)
        for lane in np.flatnonzero(answers == NO).tolist():
            place = QRectF(self._place(lane, 0).topLeft(), chip_size(self._zoom))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, "–")
        if disputed.any():
            painter.setPen(QColor(theme.colours.bad))
            painter.drawText(
                QRectF(0, 0, _GUTTER - 2, chip_size(self._zoom).height()), Qt.AlignmentFlag.AlignCenter, "≠"
            )

    def draw_names(self, painter: QPainter, height: float) -> None:
        font = theme.font(0.85 * self._zoom)
        painter.setFont(font)
        painter.setPen(QColor(theme.colours.muted))
        for lane, name in enumerate(self._lane_names):
            room = self._lane_width + (14 if lane == len(self._lane_names) - 1 else -3)
            place = QRectF(self._place(lane, 0).left() + 2, 0, room, height)
            short = QFontMetrics(font).elidedText(short_name(name), Qt.TextElideMode.ElideRight, int(room))
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, short)

    def name_at(self, x: float) -> str:
        lane = math.floor((x - _GUTTER) / self._lane_width)
        if self._shared and lane == self._shared.start:
            return ", ".join(self.names[self._shared])
        return self._lane_names[lane] if 0 <= lane < len(self._lane_names) else ""

    def describe(self, codes: Codes) -> str:
        lines = []
        for name, line in zip(self.names, codes, strict=True):
            columns = np.flatnonzero((line == YES) & self._key.shown)
            given = ", ".join(self._key.categories[column].name for column in columns)
            lines.append(f"{name}: {given or ('no code' if (line != MISSING).any() else 'not coded')}")
        return "\n".join(lines)

    def _in_lanes(self, codes: Codes) -> Codes:
        if (shared := self._shared) is None:
            return codes
        return np.vstack([codes[: shared.start], codes[shared].max(axis=0), codes[shared.stop :]])

    def _place(self, lane: int, number: int) -> QRectF:
        down, across = divmod(number, self._across)
        x = _GUTTER + lane * self._lane_width + across * (self._chip.width() + _GAP)
        return QRectF(QPointF(x, down * (self._chip.height() + _GAP)), self._chip)


def _coders_of(workspace: Workspace, rows: Ints) -> list[str]:
    """In a long list, looking for absent coders would cost more than their lanes."""
    coders = workspace.visible_coders
    own = coders[-1:] if workspace.coder else []
    return [
        c
        for c in coders
        if c in own or len(rows) > _SHORT_LIST or coded_by(workspace.corpus, rows, [c]).any()
    ]

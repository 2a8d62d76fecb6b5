"""An import's doubts, each as a card with a button for every answer."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea

from lvm_core.formats.doubts import Answer, Doubt
from lvm_gui.widgets.basics import box, button, column, label, literal, row

_MOST_SHOWN, _LONGEST_ANSWER = 10, 70


class Questions(QScrollArea):
    def __init__(self, answered: Callable[[Answer], object]) -> None:
        super().__init__()
        self._answered = answered
        self.buttons: list[QPushButton] = []
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Questions")

    def ask(self, doubts: Sequence[Doubt]) -> None:
        self.buttons = []
        title = "One question first" if len(doubts) == 1 else f"{len(doubts)} questions first"
        cards = map(self._card, doubts[:_MOST_SHOWN])
        # The old page may hold the button whose click is still being handled.
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(box(column(label(title, "heading"), *cards, None, spacing=10)))
        self.setVisible(bool(doubts))

    def _card(self, doubt: Doubt) -> QFrame:
        buttons = [button(literal(_short(own.label)), partial(self._answered, own)) for own in doubt.choices]
        self.buttons += buttons
        cause = label(doubt.cause[:1].upper() + doubt.cause[1:])
        answers = (row(own, None) for own in buttons)
        return box(column(label(doubt.source, "muted"), cause, *answers, margins=12, spacing=6), "card")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_ANSWER else f"{text[: _LONGEST_ANSWER - 25]}…{text[-24:]}"

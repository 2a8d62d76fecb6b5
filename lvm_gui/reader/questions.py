"""Lists that put one yes-or-no question at a time: Review, and settling disputes."""

from typing import NamedTuple, Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from lvm_core.corpus.codebook import Category
from lvm_gui.reader.notes import shortened
from lvm_gui.widgets.basics import ShortLabel, button, column, label, row, say, with_role

ANSWER_KEYS = {"y": True, "1": True, "n": False, "0": False, " ": None}
_DEFINITION = 330


class Question(NamedTuple):
    text: str
    progress: str
    category: Category | None = None
    """None once there is nothing left to ask."""


class Questioner(Protocol):
    def question(self) -> Question: ...

    def answer(self, value: bool | None) -> None:
        """None skips it."""


class QuestionBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        with_role(self, "footer")
        self.questioner: Questioner | None = None
        self.text, self._definition, self.progress = (
            ShortLabel("heading"),
            label(role="muted"),
            ShortLabel("muted"),
        )
        self._buttons = [
            button("Yes  (Y)", lambda: self.answer(True), "primary"),
            button("No  (N)", lambda: self.answer(False)),
            button("Skip  (Space)", lambda: self.answer(None)),
        ]
        for own in self._buttons:
            own.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the reader.
        answers = row(self.progress, *self._buttons, spacing=6)
        answers.setStretch(0, 1)
        self.setLayout(column(self.text, self._definition, answers, margins=(14, 8, 12, 8), spacing=4))
        self.hide()

    def ask(self, questioner: Questioner | None) -> None:
        self.questioner = questioner
        self.setVisible(questioner is not None)
        self.refresh()

    def answer(self, value: bool | None) -> None:
        if self.questioner:
            self.questioner.answer(value)
            self.refresh()

    def refresh(self) -> None:
        if self.questioner:
            text, progress, category = self.questioner.question()
            self.text.setText(text)
            self.progress.setText(progress)
            say(self._definition, shortened(category.definition, _DEFINITION) if category else "")
            for own in self._buttons:
                own.setEnabled(category is not None)

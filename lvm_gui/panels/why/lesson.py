"""The coded text that taught the model a word, and the ways to teach it better."""

from PySide6.QtWidgets import QWidget

from lvm_core.analysis.words import Lesson, lesson
from lvm_core.corpus.codebook import name_key
from lvm_core.study.edits import settings as edits
from lvm_core.study.results import Results
from lvm_core.wording import counted
from lvm_gui.reader.examples import add_example
from lvm_gui.reader.notes import shortened
from lvm_gui.widgets.basics import button, column, label, row, say
from lvm_gui.workspace import Workspace

_EXAMPLES = 2
_EXAMPLE_LENGTH = 160


class WordLesson(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._word, self._column = "", 0
        self._lesson: Lesson | None = None
        self._heading, self.summary, self._examples = label(role="heading"), label(), label(role="muted")
        self.coded = button("", lambda: self._list(coded=True), "link")
        self.not_coded = button("", lambda: self._list(coded=False), "link")
        self.ignore = button(
            "Ignore this word",
            self._ignore,
            "link",
            "For this category. The rule is listed under Words, and scores are then marked as tuned.",
        )
        self.example = button(
            "Add it as an example",
            lambda: add_example(workspace, self._word, self._column),
            "link",
            "To this category’s entry in the codebook, which the model reads.",
        )
        rules, lists = row(self.example, self.ignore, None), row(self.coded, self.not_coded, None)
        self.setLayout(column(self._heading, rules, self.summary, self._examples, lists, spacing=2))

    def show_word(self, results: Results, unit: int | None, column: int, word: str) -> None:
        self._workspace.tasks.start(
            lambda _: lesson(results, unit, column, word),
            lambda found: self._show(results, column, word, found),
            key=self,
            owner=self,
        )

    def _show(self, results: Results, column: int, word: str, found: Lesson) -> None:
        self._word, self._column, self._lesson = word, column, found
        coded, total = len(found.coded), len(found.coded) + len(found.not_coded)
        category, unit = results.categories[column], results.corpus.unit_name
        self._heading.setText(f"The word “{word}”")
        self.summary.setText(
            f"The model learned it from {counted(total, unit)}, {coded:,} of them coded {category.name}."
            if total
            else f"It is in none of the {unit}s that this model learned from."
        )
        self.example.setVisible(name_key(word) not in map(name_key, category.examples))
        texts = sorted(results.corpus.units.texts_of(found.coded[:50]), key=len)[:_EXAMPLES]
        say(self._examples, "\n".join(f"“{_around(word, text)}”" for text in texts))
        for link, rows, which in (
            (self.coded, found.coded, "With"),
            (self.not_coded, found.not_coded, "Without"),
        ):
            link.setText(f"{which} the code: {counted(len(rows), unit)}")
            link.setVisible(len(rows) > 0)

    def _list(self, coded: bool) -> None:
        if self._lesson:
            name = self._workspace.categories[self._column].name
            title = f"“{self._word}” in text that was {'coded' if coded else 'not coded'} {name}"
            self._workspace.show_units(
                title, self._lesson.coded if coded else self._lesson.not_coded, self._column
            )

    def _ignore(self) -> None:
        category = self._workspace.categories[self._column]
        self._workspace.apply(edits.ignore_word(category.id, self._word))
        self._workspace.noticed.emit(
            f"From the next training on, “{self._word}” will not speak for {category.name}."
        )


def _around(word: str, text: str) -> str:
    """In a long text, the part that has the word."""
    start = text.rfind(" ", 0, max(text.lower().find(word.lower()) - _EXAMPLE_LENGTH // 2, 0)) + 1
    return "… " * (start > 0) + shortened(text[start:], _EXAMPLE_LENGTH)

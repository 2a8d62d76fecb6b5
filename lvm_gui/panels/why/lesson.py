"""The training sentences that taught the model a word, and the rule that makes it ignore one."""

from PySide6.QtWidgets import QWidget

from lvm_core.analysis.words import Lesson, lesson
from lvm_core.study.edits import settings as edits
from lvm_core.study.results import Results
from lvm_core.wording import counted
from lvm_gui.widgets.basics import button, column, label, row, say
from lvm_gui.workspace import Workspace

_EXAMPLES = 2
_EXAMPLE_LENGTH = 220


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
        links = row(self.coded, self.not_coded, None, self.ignore)
        self.setLayout(column(self._heading, self.summary, self._examples, links, spacing=4))

    def show_word(self, results: Results, sentence: int | None, column: int, word: str) -> None:
        self._workspace.tasks.start(
            lambda _: lesson(results, sentence, column, word),
            lambda found: self._show(results, column, word, found),
            key=self,
            owner=self,
        )

    def _show(self, results: Results, column: int, word: str, found: Lesson) -> None:
        self._word, self._column, self._lesson = word, column, found
        coded, total = len(found.coded), len(found.coded) + len(found.not_coded)
        self._heading.setText(f"What taught it “{word}”")
        name = results.categories[column].name
        self.summary.setText(
            f"It stood in {counted(total, 'training sentence')}, {coded:,} of them coded {name}."
            if total
            else "It stood in no training sentence."
        )
        texts = sorted(results.corpus.units.texts_of(found.coded[:50]), key=len)[:_EXAMPLES]
        say(self._examples, "\n".join(f"“{_shortened(text)}”" for text in texts))
        for link, rows, text in (
            (self.coded, found.coded, "coded"),
            (self.not_coded, found.not_coded, "others"),
        ):
            link.setText(f"Read the {len(rows):,} {text}")
            link.setVisible(len(rows) > 0)

    def _list(self, coded: bool) -> None:
        if self._lesson:
            name = self._workspace.categories[self._column].name
            title = f"Training sentences with “{self._word}”, {'coded' if coded else 'not coded'} {name}"
            self._workspace.show_sentences(
                title, self._lesson.coded if coded else self._lesson.not_coded, self._column
            )

    def _ignore(self) -> None:
        category = self._workspace.categories[self._column]
        self._workspace.apply(edits.ignore_word(category.id, self._word))
        self._workspace.noticed.emit(
            f"From the next training on, “{self._word}” will not speak for {category.name}."
        )


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EXAMPLE_LENGTH else text[:_EXAMPLE_LENGTH] + "…"

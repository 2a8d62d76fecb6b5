"""Review: one category's likeliest uncoded units, each answered with one key."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from lvm_core.arrays import MISSING
from lvm_core.corpus.codebook import Category
from lvm_core.progress import Progress
from lvm_core.study.edits import coding as edits
from lvm_core.wording import counted
from lvm_gui.reader.coding import apply_code
from lvm_gui.reader.questions import Question
from lvm_gui.workspace import Purpose, Workspace

if TYPE_CHECKING:
    from lvm_core.study.review import ReviewQueue

_AHEAD = 4


class Review(QObject):
    """The list holds the last unit that was answered, the one in question, and those that would follow."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._units = workspace, workspace.corpus.units
        self.queue: ReviewQueue | None = None
        self._category_id = 0
        self._answers: dict[int, bool | None] = {}
        """By row, in the order given."""
        workspace.review_wanted.connect(self._start)
        workspace.changed.connect(self._follow_change)

    def question(self) -> Question:
        category, queue, unit = self._category(), self.queue, self._workspace.corpus.unit_name
        if category is None or queue is None:
            return Question("This review has ended.", "")
        progress = f"{counted(queue.found, 'example')} found in {counted(queue.answered, 'answer')}"
        if self._workspace.row is None or (queue.current is None and not self._answers):
            return Question(f"No uncoded {unit} is left to ask about.", progress)
        if queue.current is None:
            return Question(f"That was the last {unit}. Esc closes the list.", progress, category)
        return Question(f"Is this {unit} a case of {category.name}?", progress, category)

    def answer(self, value: bool | None) -> None:
        workspace, row = self._workspace, self._workspace.row
        if workspace.coder is None:
            workspace.requested.emit("start_coder")
        if not (workspace.coder and self.queue and self._category()) or row is None or workspace.rewriting:
            return
        if value is not None:
            blind = not workspace.answered(np.array([row])).any()
            apply_code(
                workspace,
                np.array([row]),
                edits.answer([row], workspace.coder, self._category_id, value, blind),
            )
        value = self._answers.pop(row, None) if value is None else value
        self._answers[row] = value
        self.queue.answer(row, value)
        self._show()

    def _category(self) -> Category | None:
        return next((own for own in self._workspace.corpus.categories if own.id == self._category_id), None)

    def _start(self, column: int) -> None:
        workspace = self._workspace
        workspace.requested.emit("start_coder")
        if not (results := workspace.results) or workspace.coder is None:
            return
        category = results.categories[column]
        if not results.known[column] or results.run.previewed is not None:
            workspace.noticed.emit(
                f"The model has not read the text for {category.name} yet. Train it first."
            )
            return

        def line_up(progress: Progress) -> "ReviewQueue":
            from lvm_core.study.review import ReviewQueue

            return ReviewQueue(results, column, progress)

        def begin(queue: "ReviewQueue") -> None:
            if results.corpus.units is workspace.corpus.units:
                self.queue, self._category_id, self._units = queue, category.id, workspace.corpus.units
                self._answers = {}
                self._show()

        workspace.tasks.start(line_up, begin, title=f"Looking for {category.name}", key=self, owner=self)

    def _show(self) -> None:
        if (queue := self.queue) and (category := self._category()):
            last, ahead = [*self._answers][-1:], queue.upcoming(_AHEAD).tolist()
            rows, column = np.array(last + ahead, np.int64), self._workspace.corpus.column_of(category.id)
            at = len(last) if ahead else 0
            self._workspace.show_units(f"Review: {category.name}", rows, column, Purpose.REVIEW, at)

    def _follow_change(self) -> None:
        """Undo puts the question again."""
        corpus, listing = self._workspace.corpus, self._workspace.listing
        if corpus.units is not self._units or self._category() is None:
            self.queue, self._units = None, corpus.units
        answered = [row for row, value in self._answers.items() if value is not None]
        if self.queue and answered:
            row = answered[-1]
            if corpus.training_codes_of(np.array([row]))[0, corpus.column_of(self._category_id)] == MISSING:
                del self._answers[row]
                self.queue.forget(row)
                if listing and listing.purpose == Purpose.REVIEW:
                    self._show()

"""Try a sentence: the highlights follow each keystroke."""

import numpy as np
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from lvm_core.models.explanation import Explanation
from lvm_core.progress import Progress
from lvm_core.study.choosing import encoder_of
from lvm_gui.reader.colour_key import ColourKey
from lvm_gui.reader.highlights import Highlight, MarkedText, PhraseMark, draw_highlights, draw_phrases
from lvm_gui.reader.marks import PhraseLabeller, highlights_of, possible_triggers
from lvm_gui.theme import theme
from lvm_gui.widgets.basics import ShortLabel, column, label, row, with_role
from lvm_gui.workspace import Workspace


class Trial(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        with_role(self, "footer")
        self._workspace = workspace
        self.editor = _Editor(workspace)
        self.verdict = ShortLabel("muted")
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        heading = row(label("Try a sentence", "heading", wrap=False), self.verdict)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, self.editor, margins=(14, 6, 14, 9), spacing=4))
        self.editor.textChanged.connect(self._typed)
        workspace.changed.connect(self._explain)
        workspace.legend_changed.connect(self._explain)

    def _typed(self) -> None:
        self._workspace.try_sentence(self.editor.text)
        self._explain()

    def _explain(self) -> None:
        workspace, text = self._workspace, self.editor.text
        results, with_phrases = workspace.visible_results, workspace.labels_phrases
        labeller = PhraseLabeller.of(workspace)
        if not text.strip():
            workspace.tasks.cancel(self)
            self._show(text, None, [])
            return

        def work(progress: Progress) -> tuple[Explanation | None, list[PhraseMark]]:
            explanation = results.explain([text], None, progress) if results else None
            return explanation, labeller.marks([text], progress)[0] if with_phrases else []

        workspace.tasks.start(work, lambda found: self._show(text, *found), key=self, owner=self)

    def _show(self, text: str, explanation: Explanation | None, phrases: list[PhraseMark]) -> None:
        workspace, results = self._workspace, self._workspace.visible_results
        highlights, verdict = [], "This needs a model." if text.strip() else ""
        if results and explanation:
            probabilities, key = explanation.sentence_probabilities()[0], ColourKey(workspace)
            given = results.decide(probabilities[None])[0]
            highlights, deepest = (
                highlights_of(possible_triggers(explanation), given, key),
                key.deepest(given),
            )
            codes = [column for column in np.argsort(-probabilities).tolist() if deepest[column]]
            verdict = (
                "  ·  ".join(f"{results.categories[c].name} {probabilities[c]:.0%}" for c in codes)
                or "No code"
            )
            if results.hand_set:
                verdict += "  ·  with hand-set thresholds"
            model = results.run.model
            if len(model.fingerprints) and not (explanation.seen.all() or encoder_of(model.settings)):
                verdict += f"  ·  knows {explanation.seen.sum()} of {len(explanation.seen)} words"
        self.verdict.setText(verdict)
        self.editor.mark(text, highlights, phrases)


class _Editor(QPlainTextEdit):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._marked_text = ""
        self.highlights: list[Highlight] = []
        self._phrases: list[PhraseMark] = []
        self.setAccessibleName("Try a sentence")
        self.setPlaceholderText("Type here, and see what the model makes of it.")
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(10)
        theme.changed.connect(self._take_font)
        self._take_font()

    @property
    def text(self) -> str:
        """It always holds one paragraph."""
        return self.document().firstBlock().text()

    def mark(self, text: str, highlights: list[Highlight], phrases: list[PhraseMark]) -> None:
        self._marked_text, self.highlights, self._phrases = text, highlights, phrases
        self._fit()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        block, text = self.document().firstBlock(), self.text
        origin = self.blockBoundingGeometry(block).translated(self.contentOffset()).topLeft()
        marked = MarkedText(text, block.layout(), origin)

        def stands(end: int) -> bool:
            """Until the new marks arrive, the old ones stay on what has not changed."""
            return text[:end] == self._marked_text[:end]

        with QPainter(self.viewport()) as painter:
            draw_highlights(painter, marked, [value for value in self.highlights if stands(value.end)])
            draw_phrases(painter, marked, [p for p in self._phrases if stands(max(*p.adjective, *p.noun))])
        super().paintEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.text and event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self._workspace.try_sentence(self.text)

    def _take_font(self) -> None:
        for part in self, self.viewport():  # The placeholder has the viewport's font.
            part.setFont(theme.reading_font())
        self._fit()

    def _fit(self) -> None:
        captions = round(0.5 * self.fontMetrics().ascent()) * self._workspace.labels_phrases
        lines = min(max(self.document().firstBlock().layout().lineCount(), 1), 3)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 31 + captions)

"""Select words by mouse or by keyboard."""

from PySide6.QtGui import QKeyEvent, QKeySequence

from lvm_core.corpus.units import Span
from lvm_core.text.languages import is_right_to_left
from lvm_gui.reader.words import whole_words, word_after, word_before
from lvm_gui.workspace import Stretch, Workspace

_Key = QKeySequence.StandardKey


class WordSelection:
    """It reaches from its *anchor*, where it began, to its *head*. In a list it stays in one unit."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._document = 0
        self._anchor: Span = (0, 0)
        self.head: Span = (0, 0)
        self._bounds: Span = (0, 0)

    def begin(self, document: int, anchor: Span) -> None:
        workspace, units = self._workspace, self._workspace.corpus.units
        self._document, self._anchor, self.head = document, anchor, anchor
        self._bounds = 0, len(units.documents[document].text)
        if workspace.listing and workspace.row is not None:
            self._bounds = self._unit(workspace.row)

    def reach(self, document: int, head: Span) -> None:
        workspace, units = self._workspace, self._workspace.corpus.units
        if document != self._document:
            return
        self.head = head
        start, end = min(self._anchor[0], head[0]), max(self._anchor[1], head[1])
        start, end = max(start, self._bounds[0]), min(end, self._bounds[1])
        if start < end and (span := whole_words(units.documents[document].text, start, end)):
            row = next(iter(units.rows_touched(document, *span).tolist()), None)
            if (words := Stretch(document, *span)) != workspace.words:
                workspace.select(row, workspace.column if row == workspace.row else None, words)

    def follow_key(self, event: QKeyEvent) -> bool:
        """Whether it was one of the keys that select words."""
        for keys, move, side in (
            ((_Key.MoveToNextWord,), self._step, 1),
            ((_Key.MoveToPreviousWord,), self._step, -1),
            ((_Key.SelectNextChar, _Key.SelectNextWord), self._extend, 1),
            ((_Key.SelectPreviousChar, _Key.SelectPreviousWord), self._extend, -1),
            ((_Key.SelectNextLine,), self._extend_by_unit, 1),
            ((_Key.SelectPreviousLine,), self._extend_by_unit, -1),
        ):
            if any(map(event.matches, keys)):
                if self.resume():
                    move(side if move == self._extend_by_unit or not self._runs_leftwards() else -side)
                return True
        return False

    def resume(self) -> bool:
        """Take over a selection that was made elsewhere, or the selected unit. False if there is neither."""
        workspace, (anchor, head) = self._workspace, (self._anchor, self.head)
        if words := workspace.words:
            own = min(anchor[0], head[0]), max(anchor[1], head[1])
            if words.document != self._document or not (words.start <= own[0] and own[1] <= words.end):
                self.begin(words.document, (words.start, words.end))
        elif (row := workspace.row) is not None:
            self.begin(int(workspace.corpus.units.document_of[row]), self._unit(row))
        return bool(workspace.words) or workspace.row is not None

    def _runs_leftwards(self) -> bool:
        row = self._workspace.row
        return row is not None and is_right_to_left(self._workspace.corpus.units.texts[row])

    def _step(self, side: int) -> None:
        if word := self._next_word(side):
            self._anchor = word
            self.reach(self._document, word)

    def _extend(self, side: int) -> None:
        if self._workspace.words is None:
            self._step(side)
        elif word := self._next_word(side):
            self.reach(self._document, word)

    def _extend_by_unit(self, side: int) -> None:
        """To the edge of the unit, and from there over the next one."""
        units = self._workspace.corpus.units
        rows = units.rows_of(self._document)
        if side > 0:
            ahead = rows[units.ends[rows] > self.head[1]][:1]
        else:
            ahead = rows[units.starts[rows] < self.head[0]][-1:]
        for row in ahead.tolist():
            start, end = self._unit(row)
            inside = start <= self._anchor[0] < end
            self.reach(
                self._document,
                ((end - 1, end) if side > 0 else (start, start + 1)) if inside else (start, end),
            )

    def _next_word(self, side: int) -> Span | None:
        """Beside the head. With no words selected yet, the unit's first or last."""
        text = self._workspace.corpus.units.documents[self._document].text
        start, end = self.head if self._workspace.words else self.head[::-1]
        word = word_after(text, end) if side > 0 else word_before(text, start)
        return word if word and self._bounds[0] <= word[0] and word[1] <= self._bounds[1] else None

    def _unit(self, row: int) -> Span:
        units = self._workspace.corpus.units
        return int(units.starts[row]), int(units.ends[row])

"""What stands around a unit's text: who spoke and when, where it is from, its neighbours and its memos."""

from enum import Enum, auto
from typing import NamedTuple

from lvm_core.analysis.viewing import memo_in_view
from lvm_core.corpus.cutting import QUESTION, SPEAKER, values_of
from lvm_core.corpus.passages import Memo
from lvm_core.corpus.units import Unit, place
from lvm_gui.reader.flow import LEFT_OUT, Flow
from lvm_gui.wording import short_name
from lvm_gui.workspace import Purpose, Workspace

_SAMPLED_BLOCKS = 12
_NEIGHBOUR, _QUOTED = 170, 40
"""In characters."""


class Kind(Enum):
    CAPTION = auto()
    NEIGHBOUR = auto()
    MEMO = auto()


class Note(NamedTuple):
    kind: Kind
    text: str
    memo: Memo | None = None


class Source(NamedTuple):
    document: int
    speaker: str
    time: str
    question: str


class Notes:
    def __init__(self, workspace: Workspace, flow: Flow) -> None:
        self._workspace, self._flow, self._corpus = workspace, flow, workspace.corpus
        self._listing = listing = workspace.listing
        self._document_memos = [memo for memo in workspace.visible_memos if not memo.end]
        self._running = not listing and len(flow) > 0 and flow.document[0] != flow.document[-1]
        self._in_context = bool(listing and listing.purpose in (Purpose.SAMPLE, Purpose.REVIEW))
        self._in_context &= self._corpus.unit_name != "answer"
        variables = {} if self._corpus.unit == Unit.DOCUMENT else self._corpus.part_variables
        self._variables = [values_of(variables, name) for name in (SPEAKER, "time", QUESTION)]
        sample = (self._source(block) for block in range(0, len(flow), 1 + len(flow) // _SAMPLED_BLOCKS))
        self.has_labels = self._running or (not listing and any(s.speaker or s.time for s in sample))

    def labels(self, block: int) -> tuple[str, str]:
        """For the left margin: a name and a detail, each only where it is news."""
        if not self.has_labels or self._flow.piece[block]:
            return "", ""
        own, before = self._source(block), self._source(block - 1)
        if self._running and own.document != before.document:
            return self._corpus.units.documents[own.document].name, own.speaker
        return own.speaker * (own.speaker != before.speaker), own.time * (own.time != before.time)

    def on_document(self, block: int) -> list[Note]:
        """Its memos, which stand before its first block."""
        document = self._flow.document[block]
        if self._listing or (block and self._flow.document[block - 1] == document):
            return []
        return [self._note(memo) for memo in self._document_memos if memo.document == document]

    def above(self, block: int) -> list[Note]:
        flow = self._flow
        if flow.piece[block]:
            return []
        own, row = self._source(block), int(flow.row[block])
        if self._listing:
            before = self._neighbour(row, -1) if self._in_context else ""
            return [
                Note(Kind.CAPTION, self._origin(row, own)),
                *[Note(Kind.NEIGHBOUR, before)] * bool(before),
            ]
        last = self._source(block - 1)
        is_new = own.question and (own.question, own.document) != (last.question, last.document)
        return [Note(Kind.CAPTION, own.question)] if is_new else []

    def below(self, block: int) -> list[Note]:
        flow, workspace, row = self._flow, self._workspace, int(self._flow.row[block])
        if row == LEFT_OUT:
            return []
        (_, start, end), notes = flow.stretch(block), []
        if end == flow.end[block]:
            if self._in_context and (after := self._neighbour(row, 1)):
                notes.append(Note(Kind.NEIGHBOUR, after))
            if row in workspace.project.quoted:
                notes.append(Note(Kind.CAPTION, "Quoted in the report"))
        for memo in self._corpus.memos_by_row.get(row, ()):
            here = start <= max(memo.start, flow.start[block]) < end
            if here and memo_in_view(memo, workspace.coder, workspace.blind):
                notes.append(self._note(memo, (memo.start, memo.end) != (flow.start[block], flow.end[block])))
        return notes

    def _source(self, block: int) -> Source:
        if block < 0:
            return Source(-1, "", "", "")
        document, found = int(self._flow.document[block]), []
        if any(self._variables):
            span = place([document], self._flow.start[block]), place([document], self._flow.end[block])
            found = self._corpus.units.parts.overlapping(*span)[1].tolist()
        return Source(document, *(own[found[0]] if own and found else "" for own in self._variables))

    def _origin(self, row: int, source: Source) -> str:
        results, column = self._workspace.visible_results, self._listing and self._listing.column
        facts = [self._corpus.units.documents[source.document].name, *source[1:]]
        if results and column is not None and results.known[column]:
            facts.insert(0, f"Model: {results.probabilities[row, column]:.0%}")
        return "  ·  ".join(filter(None, facts))

    def _neighbour(self, row: int, side: int) -> str:
        """With what is left out in between, such as an interviewer's question."""
        units = self._corpus.units
        document = int(units.document_of[row])
        text, rows = units.documents[document].text, units.rows_of(document)
        other = int(rows.searchsorted(row)) + side
        if side < 0:
            start, end = int(units.starts[rows[other]]) if other >= 0 else 0, int(units.starts[row])
            if end - start <= _NEIGHBOUR:
                return text[start:end].strip()
            return "… " + text[end - _NEIGHBOUR : end].split(" ", 1)[-1]
        end = int(units.ends[rows[other]]) if other < len(rows) else len(text)
        return shortened(text[units.ends[row] : end], _NEIGHBOUR)

    def _note(self, memo: Memo, quoting: bool = False) -> Note:
        text = self._corpus.units.documents[memo.document or 0].text[memo.start : memo.end]
        heading = [short_name(memo.coder) or "Memo", f"on “{shortened(text, _QUOTED)}”" * quoting]
        return Note(Kind.MEMO, f"{' '.join(filter(None, heading))}: {memo.text}", memo)


def shortened(text: str, length: int) -> str:
    """On one line, and cut after a word."""
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + " …"

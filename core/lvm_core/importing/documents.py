"""Add running texts and transcripts to a corpus."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.corpus.building.parts import split_documents
from lvm_core.corpus.building.rows import text_key
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Document, Units
from lvm_core.corpus.cutting import SPEAKER
from lvm_core.formats.documents.source import SourceDocument
from lvm_core.formats.documents.speakers import is_interviewer
from lvm_core.formats.limits import MAX_SENTENCE_LENGTH, too_long
from lvm_core.formats.summary import Summary
from lvm_core.progress import Progress
from lvm_core.wording import counted, listed


def speakers_of(documents: Sequence[SourceDocument]) -> list[str]:
    spellings: dict[str, str] = {}
    for turn in (turn for document in documents for turn in document.turns if turn.speaker):
        spellings.setdefault(name_key(turn.speaker), turn.speaker)
    return list(spellings.values())


def likely_interviewers(documents: Sequence[SourceDocument]) -> list[str]:
    """Those who are called so, and those whose turns mostly ask, where the others' mostly do not."""
    asks: dict[str, list[bool]] = defaultdict(list)
    for document in documents:
        for start, end, speaker, _ in document.turns:
            asks[name_key(speaker)].append(any(mark in document.text[start:end] for mark in "?？؟"))
    speakers = speakers_of(documents)
    askers = [name for name in speakers if np.mean(asks[name_key(name)]) >= 0.5]
    return [*filter(is_interviewer, speakers)] or (askers if len(askers) < len(speakers) else [])


def add_running_texts(
    builder: CorpusBuilder,
    documents: Sequence[SourceDocument],
    language: str,
    summary: Summary,
    progress: Progress,
) -> None:
    """A sentence of a transcript has the speaker and the time of its turn."""
    sentences = checked_split(_renamed(documents, builder, summary), language, progress)
    before = len(builder)
    rows = builder.add_documents(sentences, "The documents")
    for name, values in _variables(documents, sentences).items():
        builder.set_variable(name, rows, values)
    _leave_out_headings(builder, documents, sentences, rows, summary)
    known = len(sentences) - (len(builder) - before)
    summary.read.append(
        f"{counted(len(documents), 'document')} of running text: {counted(len(sentences), 'sentence')}"
        + (f" ({known:,} known already)." if known else ".")
    )
    if transcripts := [document for document in documents if document.has_speakers]:
        turns = sum(len(document.turns) for document in transcripts)
        summary.read.append(
            f"  {counted(len(transcripts), 'transcript')}, with {counted(turns, 'turn')} by "
            f"{listed(speakers_of(transcripts), 12)}."
        )


def checked_split(documents: Sequence[Document], language: str, progress: Progress) -> Units:
    sentences = split_documents(documents, language, progress)
    lengths = sentences.ends - sentences.starts
    if lengths.max(initial=0) > MAX_SENTENCE_LENGTH:
        name, number = sentences.ids[int(lengths.argmax())].rsplit(":", 1)
        raise too_long(f"Document “{name}”, sentence {number}", lengths.max())
    return sentences


def _leave_out_headings(
    builder: CorpusBuilder,
    documents: Sequence[SourceDocument],
    sentences: Units,
    rows: Ints,
    summary: Summary,
) -> None:
    """What stands above a transcript's first turn, nobody said."""
    first_turns = np.array([document.turns[0].start if document.turns else 0 for document in documents])
    above = np.flatnonzero(sentences.starts < first_turns[sentences.document_of])
    builder.left_out.update(rows[above].tolist())
    reason = "above the first turn, and kept in view"
    summary.skip("Transcripts", reason, "sentence", [sentences.ids[row] for row in above.tolist()])


def _renamed(documents: Sequence[SourceDocument], builder: CorpusBuilder, summary: Summary) -> list[Document]:
    """A document is the known one of its name only if it has the same text too."""
    known = {document.name: document.text for document in builder.base.units.documents}
    last: dict[str, int] = {}
    result, changes = [], []
    for document in documents:
        name, number = document.name, last.get(document.name, 0) + 1
        free = name if number == 1 else f"{name} ({number})"
        while free in known and text_key(known[free]) != text_key(document.text):
            number += 1
            free = f"{name} ({number})"
        changes += [f"Another document is called “{name}”, so this one is “{free}”."] * (free != name)
        known[free], last[name] = document.text, number
        result.append(Document(free, document.text))
    summary.remarks += changes[:5] + [f"So it is with {len(changes) - 5:,} more."] * (len(changes) > 5)
    return result


def _variables(documents: Sequence[SourceDocument], sentences: Units) -> dict[str, list[str]]:
    variables: dict[str, list[str]] = defaultdict(lambda: [""] * len(sentences))
    spelling = {name_key(name): name for name in speakers_of(documents)}
    for number, document in enumerate(documents):
        starts = [turn.start for turn in document.turns]
        for row in sentences.rows_of(number).tolist() if starts or document.variables else ():
            values = dict(document.variables)
            if before := bisect_right(starts, sentences.starts[row]):
                turn = document.turns[before - 1]
                values |= {SPEAKER: spelling.get(name_key(turn.speaker), ""), "time": turn.time}
                values["turn"] = str(before) if turn.speaker else ""
            for name, value in values.items():
                if value:
                    variables[name][row] = value
    return variables

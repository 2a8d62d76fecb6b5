"""Edits of the documents and of how they are cut into units. None moves a passage.

Each rewrites the whole corpus, so a window applies them in the background.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import SPEAKER, values_of
from lvm_core.corpus.units import WORD, Unit, place, positions_after
from lvm_core.errors import InputError
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project
from lvm_core.study.rows import with_rows


@edit("Import")
def with_import(project: Project, known: Corpus, extended: Corpus) -> Project:
    """Take the project's own corpus with new material after it, as `read_corpus` gives with `known`."""
    if project.corpus is not known:
        raise InputError(
            "The project changed while the files were read, so nothing was added. Add them again."
        )
    own = len(project.corpus.categories)
    ids = {c.id: c.id for c in extended.categories[:own]}
    ids |= {c.id: number for number, c in enumerate(extended.categories[own:], project.next_category_id)}
    if any(old != new for old, new in ids.items()):
        categories = tuple(
            replace(c, id=ids[c.id], parent=None if c.parent is None else ids[c.parent])
            for c in extended.categories
        )
        positions = np.arange(len(extended.units.documents))
        extended = extended.carried_to(replace(extended, categories=categories, codings={}), positions, ids)
    project = replace(project, settings=replace(project.settings, language=extended.language))
    return with_rows(project, extended)


@edit("Change unit")
def set_unit(project: Project, unit: Unit) -> Project:
    return project if unit == project.corpus.unit else with_rows(project, project.corpus.in_unit(unit))


@edit("Split sentence")
def split_sentence(project: Project, document: int, offset: int) -> Project:
    """A new sentence begins at this offset in the document, or after the white space there."""
    units, own = _sentences(project).units, project.corpus.units.documents[document]
    rows = units.overlapping(place([document], offset), place([document], offset + 1))[1]
    start, end = (int(units.starts[rows[0]]), int(units.ends[rows[0]])) if len(rows) else (offset, offset)
    if not (WORD.search(own.text, start, offset) and WORD.search(own.text, offset, end)):
        raise InputError("Put the cursor inside a sentence, before the word that should begin the next one.")
    offset = end - len(own.text[offset:end].lstrip())
    if offset in own.joins:
        return _with_document(project, document, joins=_without(own.joins, offset))
    return _with_document(project, document, splits=tuple(sorted({*own.splits, offset})))


@edit("Join sentences")
def join_with_next(project: Project, row: int) -> Project:
    units = _sentences(project).units
    document = int(units.document_of[row])
    own, later = (
        units.documents[document],
        units.rows_of(document)[units.rows_of(document) > row][:1].tolist(),
    )
    if not later or WORD.search(own.text, int(units.ends[row]), int(units.starts[later[0]])):
        raise InputError("No sentence follows straight after this one in its document.")
    for name, values in project.corpus.variables.items():
        if name_key(name) == SPEAKER and values[row] != values[later[0]]:
            raise InputError("The next sentence is another speaker's.")
    offset = int(units.starts[later[0]])
    if offset in own.splits:
        return _with_document(project, document, splits=_without(own.splits, offset))
    return _with_document(project, document, joins=tuple(sorted({*own.joins, offset})))


@edit("Leave out of the analysis")
def leave_out(project: Project, document: int, start: int, end: int) -> Project:
    """The text stays in view, and its passages come back with it."""
    if not project.corpus.units.documents[document].analysed[start:end].strip():
        return project
    return with_rows(project, project.corpus.leaving_out(place([document], start), place([document], end)))


@edit("Bring back into the analysis")
def bring_back(project: Project, document: int, start: int, end: int) -> Project:
    return _brought_back(project, [(document, start, end)])


@edit("Choose the speakers to analyse")
def set_speaker_left_out(project: Project, speaker: str, left_out: bool) -> Project:
    """In every document."""
    corpus, parts = project.corpus, project.corpus.units.parts
    speakers = values_of(corpus.part_variables, SPEAKER) or ()
    own = np.flatnonzero([name_key(name) == name_key(speaker) for name in speakers])
    if left_out:
        return with_rows(project, corpus.leaving_out(parts.lows[own], parts.highs[own]))
    return _brought_back(project, np.array([parts.document_of, parts.starts, parts.ends]).T[own].tolist())


@edit("Rename document")
def rename_document(project: Project, document: int, name: str) -> Project:
    documents, name = project.corpus.units.documents, " ".join(name.split())
    own = documents[document]
    if name == own.name:
        return project
    if not name:
        raise InputError("A document needs a name.")
    if any(other is not own and name_key(other.name) == name_key(name) for other in documents):
        raise InputError(f"There is a document called “{name}” already.")
    return _with_document(project, document, name=name, origin=own.first_name)


@edit("Delete documents")
def delete_documents(project: Project, documents: Collection[int]) -> Project:
    """With their codes and memos. `erasing.erase_documents` makes it final."""
    count, unwanted = len(project.corpus.units.documents), {*documents}
    kept = [number for number in range(count) if number not in unwanted]
    positions = positions_after(kept, count)
    return with_rows(project, project.corpus.only_documents(kept), positions) if unwanted else project


def _sentences(project: Project) -> Corpus:
    if project.corpus.unit != Unit.SENTENCE:
        raise InputError("Sentences can be split and joined while the unit is the sentence.")
    return project.corpus


def _without(offsets: tuple[int, ...], offset: int) -> tuple[int, ...]:
    return tuple(other for other in offsets if other != offset)


def _with_document(project: Project, document: int, **changes: object) -> Project:
    documents = list(project.corpus.units.documents)
    documents[document] = documents[document]._replace(**changes)  # type: ignore[arg-type]
    return with_rows(project, project.corpus.with_documents(documents))


def _brought_back(project: Project, stretches: Iterable[tuple[int, int, int]]) -> Project:
    documents = list(project.corpus.units.documents)
    for document, start, end in stretches:
        own = documents[document]
        rest = (span for a, b in own.left_out for span in ((a, min(b, start)), (max(a, end), b)))
        documents[document] = own._replace(left_out=tuple((a, b) for a, b in rest if own.text[a:b].strip()))
    if documents == list(project.corpus.units.documents):
        return project
    return with_rows(project, project.corpus.with_documents(documents))

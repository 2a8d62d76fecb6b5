"""Choose the unit, mend sentences, and leave text out of the analysis or bring it back."""

from functools import partial

from PySide6.QtWidgets import QMenu

from lvm_core.corpus.corpus import Corpus, Unit
from lvm_core.corpus.cutting import QUESTION, SPEAKER, values_of
from lvm_core.corpus.units import WORD
from lvm_core.errors import InputError
from lvm_core.study.edits import documents as edits
from lvm_core.study.edits.edit import Edit
from lvm_core.wording import counted
from lvm_gui.widgets.basics import literal
from lvm_gui.workspace import Stretch, Workspace

_MOST_SPEAKERS = 30


def offer_units(workspace: Workspace, menu: QMenu) -> None:
    corpus = workspace.corpus
    asked, spoken = (values_of(corpus.part_variables, name) is not None for name in (QUESTION, SPEAKER))
    turn = "Answer" if asked and not spoken else "Speaker’s turn"
    names = {
        Unit.SENTENCE: "Sentence",
        Unit.PARAGRAPH: "Paragraph",
        Unit.TURN: turn,
        Unit.DOCUMENT: "Document",
    }
    for unit, name in names.items():
        action = menu.addAction(name, partial(_set_unit, workspace, unit))
        action.setCheckable(True)
        action.setChecked(unit == corpus.unit)
        action.setEnabled(
            len(corpus) > 0 and (unit != Unit.TURN or asked or spoken or unit == corpus.units.parts.unit)
        )


def offer_speakers(workspace: Workspace, menu: QMenu) -> None:
    """Those of this document. A tick holds in every document."""
    speakers = _speakers(workspace.corpus, workspace.document)
    for speaker, analysed in list(speakers.items())[:_MOST_SPEAKERS]:
        edit = edits.set_speaker_left_out(speaker, analysed)
        action = menu.addAction(literal(speaker), partial(_apply, workspace, edit))
        action.setCheckable(True)
        action.setChecked(analysed)
    if not speakers:
        menu.addAction("This document names no speakers").setEnabled(False)


def split_sentence(workspace: Workspace) -> None:
    if not (words := workspace.words):
        raise InputError("Select the word that should begin the new sentence: double-click it.")
    _apply(workspace, edits.split_sentence(words.document, words.start))


def join_sentences(workspace: Workspace) -> None:
    if workspace.row is not None:
        _apply(workspace, edits.join_with_next(workspace.row))


def selection(workspace: Workspace) -> Stretch | None:
    """The selected words, or else the selected unit."""
    units, row = workspace.corpus.units, workspace.row
    if workspace.words or row is None:
        return workspace.words
    return Stretch(int(units.document_of[row]), int(units.starts[row]), int(units.ends[row]))


def has_left_out_text(workspace: Workspace) -> bool:
    if own := selection(workspace):
        stretches = workspace.corpus.units.documents[own.document].left_out
        return any(start < own.end and own.start < end for start, end in stretches)
    return False


def leave_out(workspace: Workspace) -> None:
    if own := selection(workspace):
        _apply(workspace, edits.leave_out(*own))


def bring_back(workspace: Workspace) -> None:
    if own := selection(workspace):
        _apply(workspace, edits.bring_back(*own))


def _set_unit(workspace: Workspace, unit: Unit) -> None:
    def announce() -> None:
        count = counted(len(workspace.corpus), workspace.corpus.unit_name)
        workspace.noticed.emit(f"The project now has {count}. Every passage stays where it was.")

    workspace.apply_large(edits.set_unit(unit), announce)


def _apply(workspace: Workspace, edit: Edit) -> None:
    if not workspace.rewriting:
        workspace.apply_large(edit)


def _speakers(corpus: Corpus, document: int) -> dict[str, bool]:
    """Each with whether any of their words are in the analysis."""
    parts, found = corpus.units.parts, dict[str, bool]()
    if (names := values_of(corpus.part_variables, SPEAKER)) and document < len(parts.documents):
        text = corpus.units.documents[document].analysed
        for part in parts.rows_of(document).tolist():
            if names[part] and not found.get(names[part]):
                found[names[part]] = bool(WORD.search(text, parts.starts[part], parts.ends[part]))
    return found

"""Code the selected unit or the selected words by hand: by key or by menu."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from lvm_core.analysis.disputes import disputes_on
from lvm_core.arrays import YES, Ints
from lvm_core.corpus.codebook import Codebook, outline
from lvm_core.corpus.passages import Passage
from lvm_core.study.edits import coding as edits
from lvm_core.study.edits.edit import Edit, together
from lvm_gui.widgets.basics import literal
from lvm_gui.workspace import Workspace

CODING_KEYS = "123456789abcdefghijklmnopqrstuvwxyz"
NO_CODE_KEY, NEXT_KEY, FINDER_KEY, TICK_KEY = "0", " ", "/", "+"


def keys_of(categories: Codebook) -> dict[int, str]:
    """By column, in the order of the tree. None where there are too few for all: typing then finds a name."""
    if len(categories) > len(CODING_KEYS):
        return {}
    return {column: key for (column, _), key in zip(outline(categories), CODING_KEYS, strict=False)}


def selected_rows(workspace: Workspace) -> Ints:
    if workspace.words:
        return workspace.corpus.units.rows_touched(*workspace.words)
    return np.array([] if workspace.row is None else [workspace.row], np.int64)


def toggle_code(workspace: Workspace, column: int) -> None:
    """On the selected words, if there are any, and else on the whole unit."""
    coder, words, row = workspace.coder, workspace.words, workspace.row
    if coder is None or (words is None and row is None):
        return
    rows, category = selected_rows(workspace), workspace.corpus.categories[column].id
    blind, value = _is_blind(workspace, rows), not has_code(workspace, column)
    if words:
        edit = (edits.mark_passage if value else edits.unmark_passage)(*words, coder, category, blind)
    else:
        edit = edits.set_code(int(rows[0]), coder, category, value, blind)
    apply_code(workspace, rows, edit)


def give_no_code(workspace: Workspace) -> None:
    if (coder := workspace.coder) and len(rows := selected_rows(workspace)):
        blind = _is_blind(workspace, rows)
        each = [edits.set_no_value(row, coder, blind) for row in rows.tolist()]
        apply_code(workspace, rows, together(each[0].label, *each))


def mark_read(workspace: Workspace) -> None:
    if (coder := workspace.coder) and len(rows := selected_rows(workspace)):
        apply_code(workspace, rows, edits.mark_read(rows, coder, _is_blind(workspace, rows)))


def finish_document(workspace: Workspace) -> None:
    if (coder := workspace.coder) and not workspace.rewriting:
        rows = workspace.corpus.units.rows_of(workspace.document)
        informed = edits.mark_read(rows[workspace.answered(rows)], coder, False)
        rest = edits.finish_document(workspace.document, coder, True)
        workspace.apply(together(rest.label, informed, rest))


def has_code(workspace: Workspace, column: int) -> bool:
    """Whether the coder gave it to the unit, or marked words around those that are selected."""
    corpus = workspace.corpus
    if words := workspace.words:
        return any(
            passage.category == corpus.categories[column].id
            and passage.start <= words.start
            and words.end <= passage.end
            and (passage[:3] == words or not _is_whole_unit(workspace, passage))
            for passage in own_passages(workspace)
        )
    coding = corpus.codings.get(corpus.coder_named(workspace.coder or ""))
    return bool(coding and workspace.row is not None and coding.latest_of(workspace.row)[column] == YES)


def own_passages(workspace: Workspace) -> list[Passage]:
    """The coder's, in the selected units."""
    corpus, rows = workspace.corpus, selected_rows(workspace)
    coder = corpus.coder_named(workspace.coder or "")
    return corpus.passages(coder, rows) if coder in corpus.codings and len(rows) else []


def remove_passage(workspace: Workspace, passage: Passage) -> None:
    rows = workspace.corpus.units.rows_touched(*passage[:3])
    edit = edits.unmark_passage(*passage[:3], passage.coder, passage.category, _is_blind(workspace, rows))
    apply_code(workspace, rows, edit)


def settle(workspace: Workspace, row: int, column: int, value: bool) -> None:
    if not workspace.rewriting:
        category, hidden = workspace.corpus.categories[column], workspace.visible_results is None
        workspace.apply(edits.settle(row, category.id, value, hidden))


def offer_settlements(workspace: Workspace, menu: QMenu) -> None:
    """Two entries for each category on which the coders of the selected unit differ."""
    corpus, row = workspace.corpus, workspace.row
    if row is not None and not workspace.blind:
        for column in disputes_on(corpus, row):
            for value, word in (True, "yes"), (False, "no"):
                text = literal(f"{corpus.categories[column].name}: {word}")
                menu.addAction(text, partial(settle, workspace, row, column, value))
    if menu.isEmpty():
        menu.addAction(f"No dispute on this {corpus.unit_name}").setEnabled(False)


def apply_code(workspace: Workspace, rows: Ints, edit: Edit) -> None:
    if workspace.rewriting:
        workspace.noticed.emit("That was not coded: the text is being rearranged. Try again in a moment.")
        return
    is_found = workspace.listing and (workspace.listing.is_found or workspace.hits)
    picked = [row for row in rows.tolist() if is_found or row in workspace.proposed]
    if picked and not (workspace.listing and workspace.listing.audit):
        edit = together(edit.label, edits.mark_picked(picked), edit)
    workspace.apply(edit)


def _is_whole_unit(workspace: Workspace, passage: Passage) -> bool:
    units, row = workspace.corpus.units, workspace.row
    return row is not None and (passage.start, passage.end) == (units.starts[row], units.ends[row])


def _is_blind(workspace: Workspace, rows: Ints) -> bool:
    """Whether nothing is in view now. The edit itself heeds what the coder saw earlier."""
    corpus, blinding = workspace.corpus, workspace.project.blinding
    if workspace.blind and not blinding.stays_blind(corpus, rows, workspace.coder or "").all():
        workspace.noticed.emit(
            f"Another answer for this {corpus.unit_name} was on screen earlier, so your code is not blind."
        )
    return not workspace.answered(rows).any()

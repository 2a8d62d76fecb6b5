"""Code the selected sentence by hand: by key or by menu, blind or informed."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from lvm_core.arrays import NO, YES, Ints, Mask
from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.edits.edit import Edit, together
from lvm_gui.widgets.basics import literal
from lvm_gui.workspace import Workspace

CODING_KEYS = "123456789abcdefghijklmnopqrstuvwxyz"
NO_VALUE_KEY = "0"


def code_by_key(workspace: Workspace, key: str) -> bool:
    """Returns whether the sentence is done with, so that the reader can move on."""
    coder, sentence = workspace.coder, workspace.row
    if coder is None or sentence is None or not workspace.corpus.categories:
        return False
    blind = _is_blind(workspace, sentence)
    if key == NO_VALUE_KEY:
        apply_code(workspace, sentence, edits_coding.set_no_value(sentence, coder, blind))
    elif key == " ":
        apply_code(workspace, sentence, edits_coding.mark_read(np.array([sentence]), coder, blind))
    elif 0 <= (column := CODING_KEYS.find(key.lower())) < len(workspace.corpus.categories):
        toggle_code(workspace, column)
    return key in (NO_VALUE_KEY, " ")


def toggle_code(workspace: Workspace, column: int) -> None:
    if workspace.coder is not None and (sentence := workspace.row) is not None:
        category, blind = workspace.corpus.categories[column], _is_blind(workspace, sentence)
        value = not _has_code(workspace, sentence, column)
        apply_code(
            workspace, sentence, edits_coding.set_code(sentence, workspace.coder, category.id, value, blind)
        )


def finish_document(workspace: Workspace) -> None:
    if coder := workspace.coder:
        rows = workspace.corpus.units.rows_of(workspace.document)
        informed = edits_coding.mark_read(rows[~_blind_rows(workspace, rows)], coder, False)
        rest = edits_coding.finish_document(workspace.document, coder, True)
        workspace.apply(together(rest.label, informed, rest))


def _blind_rows(workspace: Workspace, rows: Ints) -> Mask:
    """Where a code made now owes nothing to the model or to another coder."""
    return ~workspace.answered(rows)


def _is_blind(workspace: Workspace, sentence: int) -> bool:
    blind = bool(_blind_rows(workspace, np.array([sentence]))[0])
    if workspace.blind and not blind:
        workspace.noticed.emit("You saw another answer for this sentence earlier, so its code is not blind.")
    return blind


def offer_settlements(workspace: Workspace, menu: QMenu) -> None:
    """Two entries for each category on which the coders of the selected sentence differ."""
    corpus, sentence = workspace.corpus, workspace.row
    if sentence is not None and corpus.humans and not workspace.blind:
        codes = np.array([corpus.codings[coder].latest_of(sentence) for coder in corpus.humans])
        unseen = workspace.visible_results is None
        for column in np.flatnonzero((codes == YES).any(axis=0) & (codes == NO).any(axis=0)).tolist():
            category = corpus.categories[column]
            for value, word in (True, "yes"), (False, "no"):
                settle = edits_coding.settle(sentence, category.id, value, unseen)
                menu.addAction(literal(f"{category.name}: {word}"), partial(workspace.apply, settle))
    if menu.isEmpty():
        menu.addAction("No dispute on this sentence").setEnabled(False)


def codes_menu(workspace: Workspace, parent: QWidget) -> QMenu:
    menu = QMenu(literal(f"Code as {workspace.coder}"), parent)
    for column, category in enumerate(workspace.corpus.categories):
        action = menu.addAction(literal(category.name), partial(toggle_code, workspace, column))
        action.setCheckable(True)
        action.setChecked(workspace.row is not None and _has_code(workspace, workspace.row, column))
    menu.addSeparator()
    menu.addAction("No value", partial(code_by_key, workspace, NO_VALUE_KEY))
    return menu


def _has_code(workspace: Workspace, sentence: int, column: int) -> bool:
    coding = workspace.corpus.codings.get(workspace.corpus.coder_named(workspace.coder or ""))
    return coding is not None and bool(coding.latest_of(sentence)[column] == YES)


def apply_code(workspace: Workspace, sentence: int, edit: Edit) -> None:
    in_audit = workspace.listing is not None and workspace.listing.audit
    if sentence in workspace.proposed and not in_audit:
        edit = together(edit.label, edits_coding.mark_picked(sentence), edit)
    workspace.apply(edit)

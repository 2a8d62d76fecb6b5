"""Code all the units of a list, or the ticked ones, as one step."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from lvm_core.analysis.search.coding import add_with_examples, code_hits, outside_audit
from lvm_core.arrays import Ints
from lvm_core.study.edits.edit import Edit, together
from lvm_core.wording import counted
from lvm_gui.dialogs.messages import ask_for_text
from lvm_gui.workspace import Workspace

Ask = Callable[[str, Callable[[int], object]], object]
"""Asks for a category with a prompt, and calls back with its column."""
_EXAMPLES, _SAMPLED = 8, 1000


def offer_coding(workspace: Workspace, menu: QMenu, ask: Ask) -> None:
    """For the ticked units, if the list shows any, and otherwise for all."""
    listed, ticked, rows = workspace.listed, _ticked(workspace), _chosen(workspace)
    what = f"the {counted(len(rows), 'ticked ' * bool(len(ticked)) + workspace.corpus.unit_name)}"
    menu.clear()
    for text, value in (f"Code {what} as", True), (f"Code {what} as not", False):
        choose = partial(ask, text, partial(_code, workspace, value))
        action = menu.addAction(f"{text}…", partial(_as_coder, workspace, choose))
        action.setEnabled(bool(len(rows) and workspace.corpus.categories))
    create = partial(_code_as_new, workspace, menu.parentWidget() or menu)
    menu.addAction(f"Code {what} as a new category…", partial(_as_coder, workspace, create)).setEnabled(
        len(rows) > 0
    )
    menu.addSeparator()
    menu.addAction("Tick all", partial(workspace.tick, listed.tolist(), True))
    menu.addAction("Untick all", partial(workspace.tick, listed.tolist(), False)).setEnabled(len(ticked) > 0)
    menu.addAction("Tick or untick the selected one\t+", workspace.switch_tick)


def _ticked(workspace: Workspace) -> Ints:
    return workspace.listed[np.isin(workspace.listed, [*workspace.ticked])]


def _chosen(workspace: Workspace) -> Ints:
    return ticked if len(ticked := _ticked(workspace)) else workspace.listed


def _as_coder(workspace: Workspace, then: Callable[[], object]) -> None:
    workspace.requested.emit("start_coder")
    if workspace.coder:
        then()


def _code(workspace: Workspace, value: bool, column: int) -> None:
    rows, category = _chosen(workspace), workspace.corpus.categories[column]
    edit = code_hits(rows, workspace.coder or "", category.id, value)
    _apply(workspace, edit, rows, "not " * (not value) + category.name)


def _code_as_new(workspace: Workspace, parent: QWidget) -> None:
    if name := ask_for_text(parent, "New category", "What is the category called?"):
        rows, texts = _chosen(workspace), workspace.corpus.units.texts
        lit = workspace.hits.among(rows[:_SAMPLED]).lit.T.tolist() if workspace.hits else []
        words = Counter(texts[row][start:end].lower() for row, start, end in lit).most_common(_EXAMPLES)
        coding = code_hits(rows, workspace.coder or "", workspace.project.next_category_id)
        edit = together(coding.label, add_with_examples(name, [word for word, _ in words]), coding)
        _apply(workspace, edit, rows, name)


def _apply(workspace: Workspace, edit: Edit, rows: Ints, name: str) -> None:
    coded = len(outside_audit(workspace.project, rows))
    spared = f", and left {len(rows) - coded:,} for the audit to code blind" * (coded < len(rows))

    def done() -> None:
        workspace.tick(rows.tolist(), False)
        workspace.noticed.emit(
            f"Coded {counted(coded, workspace.corpus.unit_name)} as {name}{spared}. "
            "The model learns from these codes, but is not scored on them."
        )

    if workspace.rewriting:
        workspace.noticed.emit("That was not coded: another change is under way. Try again in a moment.")
    else:
        workspace.apply_large(edit, done)

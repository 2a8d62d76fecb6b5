"""The codes of a table whose rows are stretches of known texts, and what its coders have read."""

from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Ints, Mask
from lvm_core.corpus.building.builder import Anchor
from lvm_core.corpus.units import Units, place
from lvm_core.errors import InputError
from lvm_core.formats.limits import MAX_PASSAGE_PIECES, check_code_cells
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import NOTES, Role
from lvm_core.importing.options import Blanks
from lvm_core.importing.tables.blanks import rows_by_value
from lvm_core.importing.tables.coders import CoderCodes, Marked
from lvm_core.importing.tables.codes import coder_column, read_codes
from lvm_core.importing.tables.plan import TablePlan
from lvm_core.importing.unread import unread_stretches


def codes_documents(plan: TablePlan) -> bool:
    """A table about documents holds their variables, unless it has a coder or the user says otherwise."""
    is_told = any(column.name in plan.settled for column in plan.columns(Role.CATEGORY, Role.CODE_LIST))
    return plan.has_codes and (is_told or plan.column(Role.CODER) is not None)


def codes_on_stretches(
    plan: TablePlan, stretches: Ints, parts: Units, lists_all: bool, summary: Summary
) -> list[CoderCodes]:
    """`stretches` has each row's document, start and end. With `lists_all`, no passage means no."""
    coders, (documents, starts, ends) = coder_column(plan), stretches.T
    given = read_codes(
        replace(plan, blanks=Blanks.NOT_CODED) if lists_all else plan,
        coders,
        Summary() if lists_all else summary,
    )
    check_code_cells(plan.table.name, len(parts) * len(given.names) * len(coders.values if coders else [""]))
    lows, highs, edges = place(documents, starts), place(documents, ends), np.sort(parts.lows)
    if (pieces := int((edges.searchsorted(highs) - edges.searchsorted(lows)).sum())) > MAX_PASSAGE_PIECES:
        raise InputError(
            f"{plan.table.name}: its passages cover {pieces:,} units in all, and the limit is "
            f"{MAX_PASSAGE_PIECES:,}."
        )
    numbers, touched = parts.touching(lows, highs)
    notes = plan.columns(Role.MEMO) or [
        c for c in plan.columns(Role.VARIABLE) if NOTES.search(c.name.casefold())
    ]
    entries = []
    for own in rows_by_value(coders.index if coders else np.zeros(len(stretches), int)):
        pairs = np.isin(numbers, own)
        marked = np.bincount(touched[pairs], minlength=len(parts)) > 0
        rows = np.flatnonzero(_read(plan, marked, parts) if lists_all else marked)
        is_no = lists_all and plan.blanks != Blanks.NOT_CODED
        codes = np.full((len(rows), len(given.names)), NO if is_no else MISSING, np.int8)
        np.maximum.at(codes, np.searchsorted(rows, touched[pairs]), given.codes[numbers[pairs]])
        passages = []
        for line, column in np.argwhere(given.codes[own] == YES).tolist():
            document, start, end = stretches[own[line]].tolist()
            memo = notes[0].cell(own[line]) if notes else ""
            passages.append(Marked(Anchor(parts.documents[document].name, start, end), column, memo))
        coder = coders.cell(own[0]) if coders else plan.choices.coder
        if coder or not coders:
            found = replace(given, codes=codes, probabilities=None)
            unread = (len(parts) - len(rows)) * (lists_all and plan.blanks == Blanks.BY_COLUMN)
            refines = plan.column(Role.START) is not None
            entries.append(CoderCodes(coder, plan, rows, found, passages, refines, unread))
    return entries


def _read(plan: TablePlan, marked: Mask, parts: Units) -> Mask:
    if plan.blanks == Blanks.NO:
        return np.ones(len(marked), bool)
    if plan.blanks in (Blanks.NOT_CODED, Blanks.NO_IN_CODED_ROWS):
        return marked
    is_begun = np.isin(parts.document_of, parts.document_of[marked])
    if plan.blanks == Blanks.NO_IN_CODED_DOCUMENTS:
        return is_begun
    # A longer document without any passage is taken not to have been opened.
    candidates = np.flatnonzero(is_begun | (np.diff(parts.bounds) == 1)[parts.document_of])
    is_read = np.zeros(len(marked), bool)
    is_read[candidates] = ~unread_stretches(marked[candidates], parts.document_of[candidates])
    return is_read

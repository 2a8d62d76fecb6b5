"""Whether a blank means "no" or "not coded"."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints, Mask
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import Column, groups_of
from lvm_core.formats.tabular.headings import Role
from lvm_core.formats.tabular.marks import BLANK, are_few_noes, marks_of
from lvm_core.importing.options import Blanks
from lvm_core.importing.tables.plan import TablePlan
from lvm_core.importing.unread import unread_stretches
from lvm_core.wording import counted, listed

_LONG_RUN = 10
_IF_READ = "If the stretches without a code were read, add --blanks no."


def fill_blanks(plan: TablePlan, marks: Codes, said: Mask, coders: Column | None, summary: Summary) -> None:
    """`marks` has a line for each column of codes and then for each listed code. `said`: a row has any."""
    blank = marks == BLANK
    if not blank.any():
        return
    documents = plan.index(Role.DOCUMENT) if plan.column(Role.DOCUMENT) else np.arange(len(said))
    readers = coders.index if coders else np.zeros(len(said), np.int64)
    is_no: Mask | bool = plan.blanks == Blanks.NO
    if plan.blanks == Blanks.NO_IN_CODED_ROWS:
        is_no = said
    elif plan.blanks == Blanks.NO_IN_CODED_DOCUMENTS:
        owners = groups_of(documents, readers)[0]
        is_no = np.isin(owners, owners[said])
    elif plan.blanks == Blanks.BY_COLUMN:
        is_no = _by_column(plan, marks, said, documents, readers, summary)
    marks[blank] = MISSING
    marks[blank & is_no] = NO
    lists = ", ".join(column.name for column in plan.columns(Role.CODE_LIST))
    names = [column.name for column in plan.columns(Role.CATEGORY)]
    for reading, meaning in (NO, "no"), (MISSING, "not coded"):
        lines = np.flatnonzero((blank & (marks == reading)).any(axis=1)).tolist()
        if (found := {names[n] if n < len(names) else lists: None for n in lines}) and not plan.column(
            Role.APPLIES
        ):
            summary.remarks.append(
                f"{plan.table.name}: blanks are read as “{meaning}” in: {listed([*found], 8)}."
            )


def rows_by_value(values: Ints) -> Iterator[Ints]:
    order = np.argsort(values, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(values[order])) + 1)


def remark_on_unread(source: str, count: int, noun: str, summary: Summary) -> None:
    summary.remarks.append(
        f"{source}: {counted(count, noun)} in documents or long stretches with no code count as “not coded”."
    )
    summary.hints += [_IF_READ] * (_IF_READ not in summary.hints)


def _by_column(
    plan: TablePlan, marks: Codes, said: Mask, documents: Ints, readers: Ints, summary: Summary
) -> Mask:
    """A blank is no where the coder has no other way to say it, and has plausibly read the row."""
    count = len(plan.columns(Role.CATEGORY))
    has_noes = (marks[:count] == NO).any(axis=1)
    is_export = _is_export(plan, marks[:count])
    if not is_export:
        has_noes &= np.array([not _has_stray_noes(line, said, count) for line in marks[:count]], bool)
    # A column without any mark is read like its neighbours. A table without any has not been coded.
    has_noes |= (has_noes.any() or not said.any()) & ~(marks[:count] >= NO).any(axis=1)
    applies = plan.column(Role.APPLIES)
    lists_say_no = bool(applies and (marks_of(applies) == NO).any())
    can_say_no = np.append(has_noes, np.full(len(marks) - count, lists_say_no))
    is_no, unread = np.zeros(marks.shape, bool), 0
    for rows in rows_by_value(readers):
        own = marks[:, rows]
        only_marks = not is_export and count and (own == YES).any() and not (own == NO).any()
        if (lines := np.flatnonzero(~can_say_no | bool(only_marks))).size:
            skipped = unread_stretches(said[rows], documents[rows])
            is_no[np.ix_(lines, rows[~skipped])] = True
            unread += int((skipped & (own[lines] == BLANK).any(axis=0)).sum()) * bool(said[rows].any())
    if unread:
        remark_on_unread(plan.table.name, unread, plan.table.row_name, summary)
    return is_no


def _is_export(plan: TablePlan, marks: Codes) -> bool:
    """In a table that was written here, a blank is always "not coded"."""
    header = plan.table.header
    is_ours = header[:2] == ["id", "document"] and ("coder", "text") in pairwise(header)
    return is_ours and not are_few_noes(int((marks == YES).sum()), int((marks == NO).sum()))


def _has_stray_noes(line: Codes, said: Mask, columns: int) -> bool:
    """Whether the coder left blanks for no, despite a few zeros, or after some at the start."""
    yeses, noes = np.flatnonzero(line == YES), np.flatnonzero(line == NO)
    if not (len(yeses) and len(noes)):
        return False
    passed = line[: max(yeses[-1], noes[-1])] == BLANK if columns == 1 else (line == BLANK) & said
    late = int((yeses > noes[-1]).sum())
    gave_up = late >= max(_LONG_RUN, len(yeses) / 2) and passed[noes[-1] :].sum() >= _LONG_RUN
    return bool(gave_up or (are_few_noes(len(yeses), len(noes)) and passed.sum() > len(noes)))

"""The variables, memos and picks of a table's rows."""

from dataclasses import replace

import numpy as np

from lvm_core.arrays import YES, Ints
from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.errors import InputError
from lvm_core.formats.doubts import Answer, Doubt
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import Column, groups_of
from lvm_core.formats.tabular.headings import ABOUT_CODING, NOTES, Role, bare_name, heading_key
from lvm_core.formats.tabular.marks import ERROR_VALUES
from lvm_core.importing.tables.codes import checked_marks, one_spelling
from lvm_core.importing.tables.plan import TablePlan
from lvm_core.wording import counted, listed

_MOST_GROUPS = 1000


def add_details(
    plan: TablePlan, rows: Ints, builder: CorpusBuilder, summary: Summary, keeps_codes: bool
) -> None:
    """`rows` has the corpus row of each of the table's."""
    variables, memos = plan.columns(Role.VARIABLE), plan.columns(Role.MEMO)
    unit, first = groups_of(rows)
    # A column such as "category" may be no code at all, so it is not lost where the codes are dropped.
    if not keeps_codes and len(first) == len(rows):
        variables += plan.columns(Role.CODE_LIST)
    for column in variables:
        column = _tidied(column, plan, summary)
        key, other = (
            heading_key(column.name),
            _first_difference(column, unit) if len(first) < len(rows) else None,
        )
        if other is not None and NOTES.search(key):
            memos.append(column)
        elif other is not None and ABOUT_CODING.fullmatch(key):
            summary.skip(plan.table.name, "about the acts of coding", "column", [column.name])
        else:
            if other is not None and column.name not in plan.settled:
                summary.doubts.append(_differing(plan, column, other, builder.ids[rows[other]]))
            own = first if other is None and column.filled.all() else slice(None)
            _set_variable(plan, replace(column, index=column.index[own]), rows[own], builder, summary)
    for column in memos:
        for row in np.flatnonzero(column.filled).tolist():
            builder.add_memo(int(rows[row]), column.cell(row))
    if picked := plan.column(Role.PICKED):
        builder.picked.update(rows[checked_marks(plan, picked) == YES].tolist())


def add_document_variables(
    plan: TablePlan, names: list[str], builder: CorpusBuilder, summary: Summary
) -> None:
    """`names` has the document of each of the table's rows."""
    table_rows: dict[str, int] = {}
    for row, name in enumerate(names):
        if table_rows.setdefault(name, row) != row:
            raise InputError(f"{plan.table.place(row)}: the document “{name}” has a row already.")
    found = np.array([table_rows.get(name, -1) for name in builder.document_names])
    for column in plan.columns(Role.VARIABLE):
        own = Column(column.name, column.values, column.index[found[found >= 0]])
        _set_variable(plan, _tidied(own, plan, summary), np.flatnonzero(found >= 0), builder, summary)
    if missing := [name for name in dict.fromkeys(builder.document_names) if name not in table_rows]:
        summary.remarks.append(f"{plan.table.name} has no row for: {listed(missing, 5)}.")


def _set_variable(
    plan: TablePlan, column: Column, rows: Ints, builder: CorpusBuilder, summary: Summary
) -> None:
    name = bare_name(column.name, Role.VARIABLE)
    if replaced := builder.set_variable(name, rows[::-1], column.cells(slice(None, None, -1))):
        summary.remarks.append(
            f"{plan.table.name}: “{column.name}” has another value {counted(replaced, 'time')} for "
            "the same text. This table's first is kept."
        )


def _tidied(column: Column, plan: TablePlan, summary: Summary) -> Column:
    if not ERROR_VALUES.isdisjoint(column.values):
        column = column.rewritten(["" if value in ERROR_VALUES else value for value in column.values])
    if len(column.values) > _MOST_GROUPS:
        return column
    column = column.with_whole_numbers()
    tidy = one_spelling(column)
    if changed := sorted({*column.values} - {*tidy.values}):
        summary.remarks.append(
            f"{plan.table.name}: “{column.name}” has other spellings of {listed(changed, 5)}."
        )
    return tidy


def _first_difference(column: Column, unit: Ints) -> int | None:
    """The first row whose value is not that of its unit's earlier rows. Blanks differ from nothing."""
    rows = np.flatnonzero(column.filled)
    group, first = groups_of(unit[rows])
    differs = column.index[rows] != column.index[rows[first[group]]]
    return int(rows[differs.argmax()]) if differs.any() else None


def _differing(plan: TablePlan, column: Column, row: int, unit: str) -> Doubt:
    name = column.name
    roles = [role for role in (Role.CODER, Role.DOCUMENT, Role.ID) if not plan.column(role)]
    labels = {
        Role.CODER: "names the coder",
        Role.DOCUMENT: "names the document",
        Role.ID: "tells the texts apart",
    }
    answers = [Answer(f"“{name}” {labels[role]}", f"{role}_column", [name]) for role in roles]
    lists = [own.name for own in plan.columns(Role.CODE_LIST)]
    answers.append(Answer(f"“{name}” names codes", "code_list", [*lists, name]))
    answers.append(Answer(f"Leave “{name}” out", "ignore", [name]))
    answers.append(Answer("Keep each text's first value", "variables", [name]))
    cause = f"“{name}” was taken for a variable, but differs between the rows of “{unit}”."
    return Doubt("variable", plan.table.place(row), cause, answers)

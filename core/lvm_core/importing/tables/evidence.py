"""What speaks against the way that a table is about to be read."""

from collections.abc import Iterator, Sequence

import numpy as np

from lvm_core.arrays import YES
from lvm_core.formats.doubts import Answer, Doubt
from lvm_core.formats.tabular.columns import Column, groups_of
from lvm_core.formats.tabular.headings import Role
from lvm_core.formats.tabular.margins import has_labels_in_first_row
from lvm_core.formats.tabular.marks import BLANK, ODD, codes_in, marks_of, parsed_json
from lvm_core.importing.tables.code_columns import is_no_code
from lvm_core.importing.tables.codes import has_row_per_code
from lvm_core.importing.tables.plan import OUTSIDE_CODEBOOK, TablePlan
from lvm_core.wording import counted, listed

_SAMPLE = 500
_MOST_MARKS = 4
_DISTINCTIVE_LENGTH = 20
"""Shorter texts, such as "Yes, I do.", come back with other meanings."""


def doubts_about(plan: TablePlan, keeps_codes: bool) -> list[Doubt]:
    if not len(plan.table):
        return []
    doubts = [*_labels_in_first_row(plan)]
    if doubts:  # That row would be evidence of everything else too.
        plan = plan.without(np.arange(len(plan.table)) == 0, "")
    doubts += _json_in_cells(plan, keeps_codes)
    if keeps_codes:
        doubts += [*_odd_marks(plan), *_unseen_codes(plan), *_repeated_texts(plan)]
    return doubts


def _labels_in_first_row(plan: TablePlan) -> Iterator[Doubt]:
    table = plan.table
    if table.header_line and not table.wordings and has_labels_in_first_row(table.columns):
        cells = listed([f"“{cell[:40]}”" for column in table.columns if (cell := column.cell(0))], 3)
        cause = f"the first row repeats the headings or asks a question: {cells}."
        answer = Answer("It belongs to the headings", "drop_first_row")
        yield Doubt("first-row", table.place(0), cause, [answer], "It holds data")


def _json_in_cells(plan: TablePlan, keeps_codes: bool) -> Iterator[Doubt]:
    for column in plan.columns(Role.TEXT, Role.VARIABLE, Role.CODE_LIST):
        role = plan.roles[column.name]
        is_list = role == Role.CODE_LIST
        if (role == Role.VARIABLE and column.name in plan.settled) or (role != Role.TEXT and not keeps_codes):
            continue
        values = column.values if is_list else column.values[:_SAMPLE]
        found = [v for v in values if v[:1] in ("[", "{") and "{" in v and parsed_json(v)]
        found = [value for value in found if not is_list or codes_in(value) is None]
        # One text in many may quote some JSON.
        if found and (role != Role.TEXT or 10 * len(found) >= len(values)):
            answers = [Answer(f"Leave “{column.name}” out", "ignore", [column.name])]
            answers += [Answer("Keep it as a variable", "variables", [column.name])] * (role != Role.TEXT)
            cause = f"“{column.name}” holds JSON that names no codes: {found[0][:60]}…"
            place = plan.table.place(column.first_row_with(found[0]))
            yield Doubt("json", place, cause, answers, "It is the text" * (role == Role.TEXT))


def _odd_marks(plan: TablePlan) -> Iterator[Doubt]:
    """Columns with the same odd values make one doubt, and so do all those with odd letters."""
    odd_values = {column: _odd_values(column) for column in plan.columns(Role.CATEGORY)}
    letters = {value for own in odd_values.values() for value in own if len(value) == 1 and value.isalpha()}
    found: dict[tuple[str, ...], list[Column]] = {}
    for column, own in odd_values.items():
        if own:
            found.setdefault(tuple(sorted(letters if {*own} <= letters else own)), []).append(column)
    for odd, columns in found.items():
        names, marks = [column.name for column in columns], _quoted(odd)
        answers = [
            Answer("It is a variable" if len(names) == 1 else "They are variables", "variables", names)
        ]
        answers *= not plan.settled & {*names}
        if len(odd) <= _MOST_MARKS:
            answers += [Answer(f"Read {marks} as {word}", word, odd) for word in ("yes", "no")]
            answers.append(Answer(f"Read {marks} as not coded", "not_coded", odd))
        first = odd_values[columns[0]][0]
        place = f"{plan.table.place(columns[0].first_row_with(first))}, column “{names[0]}”"
        also = f" The same holds in: {listed(names[1:], 8)}." * bool(names[1:])
        yield Doubt(
            "marks", place, f"“{first[:40]}” is not 0 or 1.{also} Correct it, or say what it is.", answers
        )


def _quoted(names: Sequence[str]) -> str:
    return listed([f"“{name[:40]}”" for name in names], 5)


def _odd_values(column: Column) -> list[str]:
    return [value for value, mark in zip(column.values, marks_of(column), strict=True) if mark == ODD]


def _unseen_codes(plan: TablePlan) -> Iterator[Doubt]:
    """Single letters or signs among blanks, or 1 and 2 in several columns."""
    if plan.has_codes or OUTSIDE_CODEBOOK in plan.left_out.values() or not plan.columns(Role.TEXT, Role.ID):
        return
    free = [
        c
        for c in plan.columns(Role.VARIABLE)
        if c.name not in plan.settled and len(c.values) <= _MOST_MARKS + 1
    ]
    signs = [c for c in free if "" in c.values and all(len(v) < 3 and not v.isdigit() for v in c.values)]
    pairs = [
        c for c in free if {*c.values} - {""} == {"1", "2"} and not is_no_code(c, plan.table, plan.roles)
    ]
    ways = []
    if signs[1:] or (signs and (marks_of(signs[0])[signs[0].index] == BLANK).mean() > 0.3):
        columns, marks = signs, sorted({value for column in signs for value in column.values if value})
        ways = [Answer(f"They are codes, and {_quoted(marks)} mean yes", "yes", marks)]
    elif pairs[2:]:
        columns = pairs
        ways = [
            Answer(f"They are codes, and {yes} means yes", "yes", [yes], Answer("", "no", [no]))
            for yes, no in ("12", "21")
        ]
    if ways:
        names = [column.name for column in columns]
        cause = f"no category was found, but the columns {_quoted(names)} look like codes."
        yield Doubt("codes", plan.table.name, cause, ways, "They are variables")


def _repeated_texts(plan: TablePlan) -> Iterator[Doubt]:
    """One coder rarely codes the same text in two ways, but two whose rows are stacked do."""
    texts, table = plan.columns(Role.TEXT), plan.table
    ids = plan.column(Role.ID)
    if len(texts) != 1 or not plan.has_codes or len(texts[0].values) == len(table):
        return
    if ids and 0.97 * len(ids.values) < len(texts[0].values) <= len(ids.values):
        return
    group, first = groups_of(texts[0].index, plan.index(Role.DOCUMENT), plan.index(Role.CODER))
    said: list[np.ndarray]
    if has_row_per_code(plan):
        said = [column.filled for column in plan.columns(Role.CODE_LIST)]
    else:
        said = [marks_of(column)[column.index] == YES for column in plan.columns(Role.CATEGORY)]
        said += [column.index for column in plan.columns(Role.CODE_LIST)]
    differs = np.logical_or.reduce([own != own[first][group] for own in said])
    differs &= np.array([len(text) >= _DISTINCTIVE_LENGTH for text in texts[0].values])[texts[0].index]
    if ids:  # Under one id, it is an error of its own.
        differs &= ids.index != ids.index[first][group]
    if differs.mean() < (0.05 if ids else 0.01):
        return
    row = int(differs.argmax())
    telling = [
        c.name for c in plan.columns(Role.VARIABLE) if (c.index != c.index[first][group])[differs].all()
    ]
    answers = [
        Answer(f"“{name}” names the {role}", f"{role}_column", [name])
        for name in telling[:3]
        for role in ("coder", "document")
        if not plan.column(Role(role))
    ]
    cause = (
        f"the text of {table.row_name} {table.lines[first[group[row]]]} comes again with other "
        f"codes, and so in {counted(int(differs.sum()), table.row_name)}. "
        "Several coders need a column “coder”."
    )
    yield Doubt("repeats", table.place(row), cause, answers, "They are different texts, by one coder")

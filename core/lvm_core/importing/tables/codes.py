"""Read the codes of a table, whether they stand in a column each or are listed by name."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats
from lvm_core.corpus.codebook import name_key
from lvm_core.errors import InputError
from lvm_core.formats.limits import MAX_LISTED_CATEGORIES, check_code_cells
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import Role, bare_name
from lvm_core.formats.tabular.marks import BLANK, ODD, is_missing, listed_codes, marks_of
from lvm_core.importing.tables.blanks import fill_blanks
from lvm_core.importing.tables.plan import TablePlan


@dataclass(frozen=True, eq=False)
class RowCodes:
    """The codes of each row of a table."""

    names: list[str]
    codes: Codes
    probabilities: Floats | None
    is_list: bool
    """Its coders said no to a category by not naming it."""


def spelling_key(name: str) -> str:
    return name_key(unicodedata.normalize("NFKC", name)).rstrip(".") or name


def one_spelling(column: Column) -> Column:
    """Values that differ only in case or spacing take their commonest spelling."""
    spellings: dict[str, str] = {}
    for position in np.argsort(-column.counts, kind="stable").tolist():
        spellings.setdefault(spelling_key(column.values[position]), column.values[position])
    return column.rewritten([spellings[spelling_key(value)] for value in column.values])


def coder_column(plan: TablePlan) -> Column | None:
    column = plan.column(Role.CODER)
    return one_spelling(column.with_whole_numbers()) if column and any(column.values) else None


def has_row_per_code(plan: TablePlan) -> bool:
    lists = plan.columns(Role.CODE_LIST)
    return len(lists) == 1 and all(len(cell) <= 1 for cell in listed_codes(lists[0]))


def read_codes(plan: TablePlan, coders: Column | None, summary: Summary) -> RowCodes:
    columns = plan.columns(Role.CATEGORY)
    names = [bare_name(column.name, Role.CATEGORY) for column in columns]
    listed_names, listed_marks = _listed_marks(plan, summary)
    if both := {*map(name_key, names)} & {*map(name_key, listed_names)}:
        raise InputError(f"{plan.table.name}: “{min(both)}” has a column, and is in a list of codes too.")
    marks = np.empty((len(names) + len(listed_names), len(plan.table)), np.int8)
    for number, column in enumerate(columns):
        marks[number] = marks_of(column)[column.index]
    marks[len(names) :] = listed_marks
    marks[marks == ODD] = MISSING  # Each has raised a doubt.
    said = np.zeros(len(plan.table), bool)
    for line in marks:
        said |= line >= NO
    if coders and (unsigned := said & ~coders.filled).any():
        raise InputError(f"{plan.table.place(int(unsigned.argmax()))}: there are codes, but no coder.")
    fill_blanks(plan, marks, said, coders, summary)
    probabilities = _probabilities(plan, names + listed_names)
    return RowCodes(names + listed_names, marks.T, probabilities, bool(listed_names) and not columns)


def checked_marks(plan: TablePlan, column: Column) -> Codes:
    marks = marks_of(column)[column.index]
    if (marks == ODD).any():
        row = int((marks == ODD).argmax())
        raise InputError(
            f"{plan.table.place(row)}, column “{column.name}”: “{column.cell(row)[:40]}” is not 0 or 1. "
            "Correct it, or make the column a variable."
        )
    return marks


def _listed_marks(plan: TablePlan, summary: Summary) -> tuple[list[str], Codes]:
    """The names in the lists, and for each of them a mark on every row."""
    columns, table = plan.columns(Role.CODE_LIST), plan.table
    cells = [[[name for name, _ in cell] for cell in listed_codes(column)] for column in columns]
    uses: Counter[str] = Counter()
    for column, values in zip(columns, cells, strict=True):
        for cell, times in zip(values, column.counts.tolist(), strict=True):
            uses.update(dict.fromkeys(cell, times))
    commonest = {spelling_key(name): name for name, _ in reversed(uses.most_common())}
    positions = {key: number for number, key in enumerate(dict.fromkeys(map(spelling_key, uses)))}
    if len(positions) > MAX_LISTED_CATEGORIES:
        raise InputError(
            f"{table.name}: column “{columns[0].name}” names {len(positions):,} different codes, and the "
            f"limit is {MAX_LISTED_CATEGORIES:,}. If it holds no codes, make it a variable."
        )
    check_code_cells(table.name, len(table) * len(positions))
    for name in uses:
        if name != (usual := commonest[spelling_key(name)]):
            summary.remarks.append(f"{table.name}: “{name}” is read as “{usual}”.")
    given = np.zeros((len(positions), len(table)), bool)
    for column, values in zip(columns, cells, strict=True):
        named = np.zeros((len(positions), len(values)), bool)
        for number, cell in enumerate(values):
            named[[positions[spelling_key(name)] for name in cell], number] = True
        given |= named[:, column.index]
    if applies := plan.column(Role.APPLIES):
        marks = np.where(given, checked_marks(plan, applies), np.int8(BLANK))
    else:
        unread = np.ones(len(table), bool)
        for column in columns:
            unread &= np.array([*map(is_missing, column.values)])[column.index]
        denies = np.logical_or.reduce([np.array([v == "0" for v in c.values])[c.index] for c in columns])
        rest = np.select([given.any(axis=0) | denies, unread], [NO, MISSING], BLANK).astype(np.int8)
        marks = np.where(given, np.int8(YES), rest)
    return [commonest[key] for key in positions], marks


def _probabilities(plan: TablePlan, names: list[str]) -> Floats | None:
    columns = {name_key(bare_name(c.name, Role.PROBABILITY)): c for c in plan.columns(Role.PROBABILITY)}
    if not columns:
        return None
    probabilities = np.full((len(plan.table), len(names)), np.nan, np.float32)
    for number, name in enumerate(names):
        if column := columns.get(name_key(name)):
            values = np.array([_probability(value) for value in column.values])[column.index]
            if (wrong := (values < 0) | (values > 1)).any():
                place, cell = plan.table.place(row := int(wrong.argmax())), column.cell(row)
                raise InputError(f"{place}, column “{column.name}”: “{cell[:40]}” is not a probability.")
            probabilities[:, number] = values
    return probabilities


def _probability(value: str) -> float:
    try:
        return float(value.replace(",", "."))
    except ValueError:
        return np.nan if not value or is_missing(value) else -1

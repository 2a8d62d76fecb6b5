"""Read the codes of a table, whether they stand in a column each or are listed by name."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.coding import no_codes
from lvm_core.corpus.corpus import Units
from lvm_core.errors import InputError
from lvm_core.formats.limits import MAX_LISTED_CATEGORIES, check_code_cells
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import Role, bare_name
from lvm_core.formats.tabular.marks import BLANK, ODD, is_missing, listed_codes, marks_of
from lvm_core.importing.options import Blanks
from lvm_core.importing.passages import rows_touched
from lvm_core.importing.roles import TablePlan
from lvm_core.importing.tables.units import groups_of
from lvm_core.wording import listed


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


def has_row_per_code(plan: TablePlan) -> bool:
    lists = plan.columns(Role.CODE_LIST)
    return len(lists) == 1 and all(len(cell) <= 1 for cell in listed_codes(lists[0]))


def read_codes(plan: TablePlan, coders: Column | None, documents: Ints, summary: Summary) -> RowCodes:
    columns = plan.columns(Role.CATEGORY)
    names = [bare_name(column.name, Role.CATEGORY) for column in columns]
    listed_names, listed_marks = _listed_marks(plan, summary)
    if both := {*map(name_key, names)} & {*map(name_key, listed_names)}:
        raise InputError(f"{plan.table.name}: “{min(both)}” has a column, and is in a list of codes too.")
    marks = np.empty((len(names) + len(listed_names), len(plan.table)), np.int8)
    for number, column in enumerate(columns):
        marks[number] = checked_marks(plan, column)
    marks[len(names) :] = listed_marks
    said = np.zeros(len(plan.table), bool)
    for line in marks:
        said |= line >= NO
    if coders and (unsigned := said & ~coders.filled).any():
        raise InputError(f"{plan.table.place(int(unsigned.argmax()))}: there are codes, but no coder.")
    owners = groups_of(documents, coders.index)[0] if coders else documents
    _fill_blanks(plan, marks, said, owners, summary)
    probabilities = _probabilities(plan, names + listed_names)
    return RowCodes(names + listed_names, marks.T, probabilities, bool(listed_names) and not columns)


def spread_codes(
    plan: TablePlan, given: RowCodes, coders: Column | None, sentences: Units, documents: Ints
) -> dict[str, Codes]:
    """By coder, the codes of sentences, where each row of the table is about one of `documents`."""
    positions = {spelling_key(name): number for number, name in enumerate(given.names)}
    lists = [(column, listed_codes(column)) for column in plan.columns(Role.CODE_LIST)]
    result: dict[str, Codes] = {}
    for row, document in enumerate(documents.tolist() if given.names else ()):
        coder = coders.cell(row) if coders else plan.choices.coder
        if coders and not coder:
            continue
        if coder not in result:
            result[coder] = no_codes(len(sentences), len(given.names))
        codes, whole = result[coder], given.codes[row].copy()
        for name, span in (code for column, cells in lists for code in cells[column.index[row]]):
            if span:
                if not 0 <= span.start < span.end <= len(sentences.documents[document].text):
                    place = plan.table.place(row)
                    raise InputError(
                        f"{place}: “{name}” from {span.start} to {span.end} lies outside the text."
                    )
                whole[positions[spelling_key(name)]] = NO
                codes[rows_touched(sentences, document, *span), positions[spelling_key(name)]] = YES
        rows = sentences.rows_of(document)
        codes[rows] = np.maximum(codes[rows], whole)
    return result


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
        rest = np.select([given.any(axis=0), unread], [NO, MISSING], BLANK).astype(np.int8)
        marks = np.where(given, np.int8(YES), rest)
    return [commonest[key] for key in positions], marks


def _fill_blanks(plan: TablePlan, marks: Codes, said: Mask, owners: Ints, summary: Summary) -> None:
    """`said` is whether a row has any code, and `owners` numbers each row's document and coder."""
    columns = plan.columns(Role.CATEGORY)
    has_noes = [bool((line == NO).any()) for line in marks[: len(columns)]]
    # A column without any mark is read like its neighbours. A table without any has not been coded.
    unmarked = any(has_noes) or not said.any()
    can_say_no = [no or (unmarked and not (marks[n] == YES).any()) for n, no in enumerate(has_noes)]
    applies = plan.column(Role.APPLIES)
    can_say_no += [bool(applies and (marks_of(applies) == NO).any())] * (len(marks) - len(columns))
    where = {
        Blanks.NO: True,
        Blanks.NOT_CODED: False,
        Blanks.NO_IN_CODED_ROWS: said,
        Blanks.NO_IN_CODED_DOCUMENTS: np.isin(owners, owners[said]),
    }
    readings: dict[int, dict[str, None]] = {NO: {}, MISSING: {}}
    lists = ", ".join(column.name for column in plan.columns(Role.CODE_LIST))
    for number, (line, has_no) in enumerate(zip(marks, can_say_no, strict=True)):
        if (blank := line == BLANK).any():
            line[blank] = MISSING
            line[blank & where.get(plan.blanks, not has_no)] = NO
            for reading in np.unique(line[blank]).tolist():
                readings[reading][columns[number].name if number < len(columns) else lists] = None
    for reading, meaning in (NO, "no"), (MISSING, "not coded"):
        if readings[reading] and not applies:
            names = listed([*readings[reading]], 8)
            summary.remarks.append(f"{plan.table.name}: blanks are read as “{meaning}” in: {names}.")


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

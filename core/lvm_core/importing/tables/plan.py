"""How a table is to be read: its rows of data, and the role of each column."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.errors import InputError
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import HEADINGS, Role, bare_name
from lvm_core.formats.tabular.margins import has_labels_in_first_row, totals
from lvm_core.formats.tabular.marks import ERROR_VALUES, with_marks
from lvm_core.formats.tabular.tables import SourceTable
from lvm_core.importing.options import Blanks, ImportOptions, TableChoices
from lvm_core.importing.tables.code_columns import other_categories
from lvm_core.importing.tables.identifying import identifying_columns
from lvm_core.importing.tables.roles import all_roles, named_roles
from lvm_core.wording import listed

SINGLE_ROLES = (*(role for role in HEADINGS if role != Role.TEXT), Role.APPLIES, Role.START, Role.END)
OUTSIDE_CODEBOOK = "of codes outside the codebook"

_NO_TEXT = {"", "```", *ERROR_VALUES}
_SHEET = "sheet"


@dataclass(frozen=True, eq=False)
class TablePlan:
    table: SourceTable
    """Without the rows that hold no data."""
    roles: Mapping[str, Role]
    choices: TableChoices
    blanks: Blanks
    settled: frozenset[str]
    """The columns whose role the user or a heading gave."""
    textless: frozenset[str]
    """The ids of the rows that were skipped for want of a text."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """By heading: why a column is ignored, as in "of e-mail addresses"."""
    respondents: Ints | None = None
    """Where the rows are a survey's answers: the number of each one's respondent."""
    shared: frozenset[str] = frozenset()
    """The columns of codes that were given to a respondent's answers together."""

    def columns(self, *roles: Role) -> list[Column]:
        return [column for column in self.table.columns if self.roles[column.name] in roles]

    def column(self, role: Role) -> Column | None:
        return next(iter(self.columns(role)), None)

    def variable(self, name: str) -> Column | None:
        found = (c for c in self.columns(Role.VARIABLE) if name_key(bare_name(c.name, Role.VARIABLE)) == name)
        return next(found, None)

    def index(self, role: Role) -> Ints:
        """A number for each row, the same where the column's cells are. All 0 without such a column."""
        column = self.column(role)
        return column.index if column else np.zeros(len(self.table), np.int64)

    def without(self, rows: Mask, reason: str) -> "TablePlan":
        return replace(self, table=self.table.without(rows, reason))

    @property
    def has_codes(self) -> bool:
        return bool(self.columns(Role.CATEGORY, Role.CODE_LIST))

    def __str__(self) -> str:
        """As in "text: Text; categories: care, fairness"."""
        plurals = {Role.CATEGORY: "categories", Role.VARIABLE: "variables", Role.PROBABILITY: "probabilities"}
        taken = {role: [c.name for c in self.columns(role) if c.name not in self.left_out] for role in Role}
        return "; ".join(f"{plurals.get(r, r)}: {listed(names, 64)}" for r, names in taken.items() if names)


def plan_tables(
    tables: Iterable[SourceTable], options: ImportOptions, codebook: Codebook = ()
) -> list[TablePlan]:
    """The categories of a `codebook` are the only ones."""
    plans = [_plan_table(table, options, codebook) for table in tables]
    workbooks: dict[str, list[int]] = {}
    for number, plan in enumerate(plans):
        if plan.table.has_siblings and plan.column(Role.TEXT) and not plan.choices.leave_out:
            workbooks.setdefault(plan.table.name.rpartition(", sheet “")[0], []).append(number)
    for numbers in workbooks.values():
        if _are_documents([plans[number] for number in numbers]):
            for number in numbers:
                plans[number] = _named_by_sheet(plans[number])
    return plans


def check_roles(plan: TablePlan) -> None:
    for role in SINGLE_ROLES:
        if len(names := [column.name for column in plan.columns(role)]) > 1:
            raise InputError(f"{plan.table.name}: only one column can be the {role}: {listed(names)}.")
    if len(plan.columns(Role.START, Role.END)) == 1:
        raise InputError(f"{plan.table.name}: a passage needs a column for its start and one for its end.")
    seen: dict[str, str] = {}
    for column in plan.columns(Role.CATEGORY):
        first = seen.setdefault(name_key(bare_name(column.name, Role.CATEGORY)), column.name)
        if first != column.name:
            raise InputError(
                f"{plan.table.name}: the columns “{first}” and “{column.name}” name the same category. "
                "Join them, or rename one."
            )


def _plan_table(table: SourceTable, options: ImportOptions, codebook: Codebook) -> TablePlan:
    is_skipped = table.is_aside or bool(
        {name_key(table.label), name_key(table.name)} & {*map(name_key, options.skip_table)}
    )
    choices = options.tables.get(table.name, TableChoices(coder=options.coded_by, leave_out=is_skipped))
    table = _with_header(table)
    table = table.without(totals(table.columns), "of totals")
    if options.drop_first_row and has_labels_in_first_row(table.columns):
        wordings = {column.name: column.cell(0) for column in table.columns}
        table = replace(table.without(np.arange(len(table)) == 0, "continuing the header"), wordings=wordings)
    if marks := options.marks:
        table = replace(table, columns=[with_marks(c, marks) for c in table.columns])
    named = named_roles(table, options, choices, codebook)
    table, textless = _with_texts(table, named)
    roles = all_roles(table, named, options, codebook)
    left_out = identifying_columns(table, roles, named)
    if codebook:
        left_out |= dict.fromkeys(other_categories(roles, codebook), OUTSIDE_CODEBOOK)
    roles |= dict.fromkeys(left_out, Role.IGNORED)
    blanks = choices.blanks or options.blanks
    return TablePlan(table, roles, choices, blanks, frozenset(named), textless, left_out)


def _with_header(table: SourceTable) -> SourceTable:
    """A single column of sentences often has no header, and its first sentence must not be taken for one."""
    if len(table.columns) > 1 or not table.header_line or table.has_siblings:
        return table
    column = table.columns[0]
    if len(column.name.split()) < 4 and not column.name.endswith((".", "!", "?", "。")):
        return table
    values = column.values if column.name in column.values else [*column.values, column.name]
    whole = Column("text", values, np.concatenate([[values.index(column.name)], column.index]))
    return replace(table, columns=[whole], lines=np.concatenate([[table.header_line], table.lines]))


def _with_texts(table: SourceTable, roles: Mapping[str, Role]) -> tuple[SourceTable, frozenset[str]]:
    """The rows that have a text, and the ids of the others. Under one id, the text may be given just once."""
    by_role = {roles.get(column.name): column for column in reversed(table.columns)}
    if not (texts := [column for column in table.columns if roles.get(column.name) == Role.TEXT]):
        return table, frozenset()
    empty = np.logical_and.reduce([~has_text(column) for column in texts])
    if (ids := by_role.get(Role.ID)) is None or not empty.any():
        return table.without(empty, "without a text"), frozenset()
    above = np.maximum.accumulate(np.where(empty, 0, np.arange(len(table))))
    same = [key.index == key.index[above] for key in (ids, by_role.get(Role.DOCUMENT, ids))]
    source = np.where(ids.filled & same[0] & same[1], above, np.arange(len(table)))
    columns = [Column.of(c.name, c.cells(source)) if c in texts else c for c in table.columns]
    empty = empty[source]
    return replace(table, columns=columns).without(empty, "without a text"), frozenset(ids.only(empty).values)


def has_text(column: Column) -> Mask:
    return np.array([value.strip() not in _NO_TEXT for value in column.values], bool)[column.index]


def _are_documents(sheets: Sequence[TablePlan]) -> bool:
    """Sheets with the same texts are coders'. Those with texts of their own are documents."""
    texts = [{*plan.columns(Role.TEXT)[0].values} for plan in sheets]
    say_more = any(
        plan.column(Role.DOCUMENT) or plan.columns(Role.TEXT)[1:] or plan.table.find(_SHEET)
        for plan in sheets
    )
    return len(sheets) > 1 and not say_more and len(set().union(*texts)) > 0.9 * sum(map(len, texts))


def _named_by_sheet(plan: TablePlan) -> TablePlan:
    table = plan.table
    columns = [Column(_SHEET, [table.label], np.zeros(len(table), np.uint8)), *table.columns]
    roles = {**plan.roles, _SHEET: plan.choices.roles.get(_SHEET, Role.DOCUMENT)}
    return replace(plan, table=replace(table, columns=columns), roles=roles)

"""Guess what each column of a table is for."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.coding import is_model
from lvm_core.errors import InputError
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import (
    APPLIES,
    BOOKKEEPING,
    CODE_LISTS,
    HEADINGS,
    ONE_CODE,
    PREFIXES,
    Role,
    bare_name,
    heading_key,
)
from lvm_core.formats.tabular.margins import totals
from lvm_core.formats.tabular.marks import has_words, holds_codes, is_missing, listed_codes
from lvm_core.formats.tabular.tables import SourceTable
from lvm_core.importing.options import Blanks, ImportOptions, TableChoices
from lvm_core.wording import listed

SINGLE_ROLES = (*HEADINGS, Role.APPLIES)

_NOTES = re.compile(r"note|comment|remark")


@dataclass(frozen=True, eq=False)
class TablePlan:
    """A table without the rows that hold no data, and how to read it."""

    table: SourceTable
    roles: Mapping[str, Role]
    choices: TableChoices
    blanks: Blanks
    textless: frozenset[str]
    """The ids of the rows that were skipped for want of a text."""

    def columns(self, role: Role) -> list[Column]:
        return [column for column in self.table.columns if self.roles[column.name] == role]

    def column(self, role: Role) -> Column | None:
        return next(iter(self.columns(role)), None)

    @property
    def has_codes(self) -> bool:
        return any(map(self.column, (Role.CATEGORY, Role.CODE_LIST)))

    def __str__(self) -> str:
        """As in "text: Text; categories: care, fairness"."""
        plurals = {Role.CATEGORY: "categories", Role.VARIABLE: "variables", Role.PROBABILITY: "probabilities"}
        taken = {role: [column.name for column in self.columns(role)] for role in Role}
        return "; ".join(f"{plurals.get(r, r)}: {listed(names, 64)}" for r, names in taken.items() if names)


def plan_table(table: SourceTable, options: ImportOptions) -> TablePlan:
    choices = options.tables.get(table.name, TableChoices(coder=options.coded_by, leave_out=table.is_aside))
    table = _with_header(table)
    table = table.without(totals(table.columns), "of totals")
    roles = _named_roles(table, options, choices)
    table, textless = _with_texts(table, roles)
    rest = [column for column in table.columns if column.name not in roles]
    # A table of documents holds their variables, whatever those look like.
    if Role.TEXT in roles.values() or Role.ID in roles.values():
        roles |= _code_roles(table, rest, roles, options)
    roles = {
        c.name: roles.get(c.name, Role.VARIABLE if any(c.values) else Role.IGNORED) for c in table.columns
    }
    return TablePlan(table, roles, choices, choices.blanks or options.blanks, textless)


def _with_texts(table: SourceTable, roles: Mapping[str, Role]) -> tuple[SourceTable, frozenset[str]]:
    """The rows that have a text, and the ids of the others. Under one id, the text may be given just once."""
    by_role = {roles.get(column.name): column for column in reversed(table.columns)}
    if (text := by_role.get(Role.TEXT)) is None:
        return table, frozenset()
    empty = np.array([value.strip() in ("", "```") for value in text.values], bool)[text.index]
    if (ids := by_role.get(Role.ID)) is None or not empty.any():
        return table.without(empty, "without a text"), frozenset()
    above = np.maximum.accumulate(np.where(empty, 0, np.arange(len(table))))
    same = [key.index == key.index[above] for key in (ids, by_role.get(Role.DOCUMENT, ids))]
    source = np.where(ids.filled & same[0] & same[1], above, np.arange(len(table)))
    columns = [Column.of(c.name, c.cells(source)) if c is text else c for c in table.columns]
    empty = empty[source]
    return replace(table, columns=columns).without(empty, "without a text"), frozenset(ids.only(empty).values)


def check_roles(plan: TablePlan) -> None:
    for role in SINGLE_ROLES:
        if len(names := [column.name for column in plan.columns(role)]) > 1:
            raise InputError(f"{plan.table.name}: only one column can be the {role}: {listed(names)}.")
    seen: dict[str, str] = {}
    for column in plan.columns(Role.CATEGORY):
        first = seen.setdefault(name_key(bare_name(column.name, Role.CATEGORY)), column.name)
        if first != column.name:
            raise InputError(
                f"{plan.table.name}: the columns “{first}” and “{column.name}” name the same category. "
                "Join them, or rename one."
            )


def likely_text(plan: TablePlan) -> Column | None:
    """The column that reads most like sentences, if any does."""

    def words(column: Column) -> float:
        sample = [value for value in column.values[:200] if value]
        return sum(len(value.split()) for value in sample) / max(1, min(int(column.filled.sum()), 200))

    best = max(plan.columns(Role.VARIABLE), key=words, default=None)
    return best if best and words(best) >= 3 else None


def _with_header(table: SourceTable) -> SourceTable:
    """A single column of sentences often has no header, and its first sentence must not be taken for one."""
    if len(table.columns) > 1 or table.row_name == "record" or table.has_siblings:
        return table
    column = table.columns[0]
    if len(column.name.split()) < 4 and not column.name.endswith((".", "!", "?", "。")):
        return table
    values = column.values if column.name in column.values else [*column.values, column.name]
    whole = Column("text", values, np.concatenate([[values.index(column.name)], column.index]))
    return replace(table, columns=[whole], lines=np.concatenate([[table.header_line], table.lines]))


def _named_roles(table: SourceTable, options: ImportOptions, choices: TableChoices) -> dict[str, Role]:
    """The roles that the user gave, and those that follow from a heading."""
    roles = {name: role for name in table.header for role in PREFIXES if bare_name(name, role) != name}
    roles |= {found: role for name, role in options.named_roles.items() for found in _matching(table, [name])}
    for name in _matching(table, options.categories):
        column = table.columns[table.header.index(name)]
        is_list = len(options.categories) == 1 and any(column.values) and not holds_codes(column)
        roles[name] = Role.CODE_LIST if is_list else Role.CATEGORY
    roles |= {name: role for name, role in choices.roles.items() if name in table.header}
    for role, headings in HEADINGS.items():
        for heading in headings if role not in roles.values() else ():
            found = [c for c in table.columns if heading_key(c.name) == heading and c.name not in roles]
            found = [column for column in found if _suits(column, role, heading)]
            roles |= {column.name: role for column in found}
            if found:
                break
    texts = [heading_key(name) for name, role in roles.items() if role == Role.TEXT]
    # ValueEval's arguments are grouped by what they argue for.
    if texts == ["premise"] and Role.DOCUMENT not in roles.values() and (topic := table.find("conclusion")):
        roles.setdefault(topic.name, Role.DOCUMENT)
    first, *others = table.columns
    if not (others or table.has_siblings or _is_listing(first)) and _suits(first, Role.TEXT, ""):
        roles.setdefault(first.name, Role.TEXT)
    return roles


def _suits(column: Column, role: Role, heading: str) -> bool:
    """Other names for the text may head a sentence's number or a category instead."""
    if role == Role.TEXT and heading != "text":
        return not holds_codes(column) and has_words(column)
    return True


def _is_listing(column: Column) -> bool:
    return heading_key(column.name) in (*CODE_LISTS, *ONE_CODE)


def _matching(table: SourceTable, names: Iterable[str]) -> list[str]:
    keys = {*map(name_key, names)}
    return [heading for heading in table.header if name_key(heading) in keys]


def _code_roles(
    table: SourceTable, rest: list[Column], taken: Mapping[str, Role], options: ImportOptions
) -> dict[str, Role]:
    given = {Role.CATEGORY, Role.CODE_LIST} & {*taken.values()}
    if options.categories and given:
        return {}
    scored = {name_key(bare_name(name, role)) for name, role in taken.items() if role == Role.PROBABILITY}
    coder = next((column for column in table.columns if taken.get(column.name) == Role.CODER), None)
    if scored and coder and all(map(_is_model_or_blank, coder.values)):
        return {column.name: Role.CATEGORY for column in rest if name_key(column.name) in scored}
    rest = [column for column in rest if not BOOKKEEPING.fullmatch(heading_key(column.name))]
    coded = [column for column in rest if holds_codes(column)]
    roles = {column.name: Role.CATEGORY for column in coded}
    lists = [] if Role.CODE_LIST in given else _code_lists([c for c in rest if c not in coded], coded, given)
    if len(lists) == len(coded) == 1 and heading_key(coded[0].name) in APPLIES:
        roles[coded[0].name] = Role.APPLIES
    roles |= {column.name: Role.CODE_LIST for column in lists}
    if options.categories:
        return {name: role for name, role in roles.items() if role != Role.CATEGORY}
    return roles | dict.fromkeys(_unused_categories(table, rest, {**taken, **roles}), Role.CATEGORY)


def _is_model_or_blank(coder: str) -> bool:
    return not coder or is_model(coder)


def _code_lists(columns: list[Column], coded: list[Column], given: set[Role]) -> list[Column]:
    """Beside columns of categories, only a plain heading such as "codes" makes a list of codes."""

    def heading(column: Column) -> str:
        return re.sub(r" ?\d+$", "", heading_key(column.name))

    alone = not given and all(heading_key(column.name) in APPLIES for column in coded)
    for name in (*CODE_LISTS, *ONE_CODE) if alone else CODE_LISTS:
        found = [column for column in columns if heading(column) == name and any(column.values)]
        if name.startswith(("value", "cats")):  # Numbers under these headings are measurements.
            found = [column for column in found if has_words(column)]
        names = {name_key(code) for column in found for cell in listed_codes(column) for code, _ in cell}
        if names and not names & {name_key(column.name) for column in coded}:
            return found
    return [column for column in columns if alone and _reads_as_list(column)][:1]


def _reads_as_list(column: Column) -> bool:
    """Several short names to a cell, which come back in other cells."""
    sample = column.values[:200]
    if not any(re.search(r"[;|]|^\[.*\]$", value) for value in sample):
        return False
    names = [name_key(name) for cell in listed_codes(replace(column, values=sample)) for name, _ in cell]
    return len({*names}) < 0.75 * len(names) and all(len(name) < 60 for name in names)


def _unused_categories(table: SourceTable, rest: list[Column], roles: Mapping[str, Role]) -> list[str]:
    """An empty column next to the categories is one that was never given."""
    empty = {c.name for c in rest if all(not value or is_missing(value) for value in c.values)}
    empty = {name for name in empty if not _NOTES.search(name.casefold())}
    found = {name for name, role in roles.items() if role == Role.CATEGORY}
    for header in table.header, table.header[::-1]:
        for before, name in pairwise(header):
            if before in found and name in empty:
                found.add(name)
    return [name for name in table.header if name in found & empty]

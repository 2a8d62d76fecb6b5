"""Guess what each column of a table is for."""

from collections.abc import Iterable, Mapping

from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.units import Unit
from lvm_core.formats.tabular.columns import Column, groups_of
from lvm_core.formats.tabular.headings import (
    HEADINGS,
    PREFIXES,
    RESPONDENTS,
    USERS,
    UTF_16_OFFSETS,
    Role,
    bare_name,
    heading_key,
)
from lvm_core.formats.tabular.marks import (
    has_words,
    holds_codes,
    is_blank,
)
from lvm_core.formats.tabular.tables import SourceTable
from lvm_core.identifiers import identifier_kind
from lvm_core.importing.options import ImportOptions, TableChoices
from lvm_core.importing.tables.code_columns import code_roles, is_listing, offset_roles
from lvm_core.importing.tables.questions import is_survey, prose_columns

_SAMPLE = 200


def named_roles(
    table: SourceTable, options: ImportOptions, choices: TableChoices, codebook: Codebook
) -> dict[str, Role]:
    """The roles that the user gave, and those that follow from a heading."""
    roles = dict.fromkeys(_matching(table, [category.name for category in codebook]), Role.CATEGORY)
    roles = {
        name: role for name, role in roles.items() if heading_key(name) not in ("id", "document", "text")
    }
    roles |= {name: role for name in table.header for role in PREFIXES if bare_name(name, role) != name}
    roles |= {found: role for name, role in options.named_roles.items() for found in _matching(table, [name])}
    # A question that heads a column may have commas.
    roles |= dict.fromkeys(_matching(table, [", ".join(options.text), ",".join(options.text)]), Role.TEXT)
    for name in _matching(table, options.categories):
        column = table.columns[table.header.index(name)]
        is_list = len(options.categories) == 1 and _names_codes(column)
        roles[name] = Role.CODE_LIST if is_list else Role.CATEGORY
    roles |= {name: role for name, role in choices.roles.items() if name in table.header}
    for role, headings in HEADINGS.items():
        _take_by_heading(table, roles, role, headings)
    return roles | _implied_roles(table, roles)


def all_roles(
    table: SourceTable, named: Mapping[str, Role], options: ImportOptions, codebook: Codebook
) -> dict[str, Role]:
    """The others follow from what the columns hold."""
    roles = dict(named)
    rest = [column for column in table.columns if column.name not in roles]
    offsets = offset_roles(table, rest, roles)
    roles |= {
        c.name: Role.IGNORED for c in rest if c.name == UTF_16_OFFSETS[0] and UTF_16_OFFSETS[1] in c.values
    }
    # A table of documents holds their variables, whatever those look like.
    if {Role.TEXT, Role.ID, Role.CODER} & {*roles.values()} or offsets:
        roles |= code_roles(table, [c for c in rest if c.name not in offsets], roles, options, codebook)
    if Role.CODE_LIST in roles.values():
        roles |= offsets
    if {Role.CATEGORY, Role.CODE_LIST} & {*roles.values()} and Role.CODER not in roles.values():
        roles |= dict.fromkeys([c.name for c in rest if _names_coders(c, table, roles)][:1], Role.CODER)
    return {
        column.name: roles.get(column.name, Role.IGNORED if is_blank(column) else Role.VARIABLE)
        for column in table.columns
    }


def _take_by_heading(table: SourceTable, roles: dict[str, Role], role: Role, headings: Iterable[str]) -> None:
    keys = {column: heading_key(column.name) for column in table.columns if column.name not in roles}
    for heading in headings if role not in roles.values() else ():
        if found := [c.name for c, key in keys.items() if key == heading and _suits(c, role, heading)]:
            roles |= dict.fromkeys(found, role)
            return


def _implied_roles(table: SourceTable, named: Mapping[str, Role]) -> dict[str, Role]:
    roles = dict(named)
    first, *others = table.columns
    if not (others or table.has_siblings or is_listing(first)) and _suits(first, Role.TEXT, ""):
        roles.setdefault(first.name, Role.TEXT)
    if Role.TEXT not in roles.values() and table.wordings:
        free = [
            c
            for c in table.columns
            if c.name not in roles and not is_listing(c) and not _is_private(c, table)
        ]
        roles |= {column.name: Role.TEXT for column in prose_columns(free, table.open_questions)}
    texts = [heading_key(name) for name, role in roles.items() if role == Role.TEXT]
    # ValueEval's arguments are grouped by what they argue for.
    if texts == ["premise"] and Role.DOCUMENT not in roles.values() and (topic := table.find("conclusion")):
        roles.setdefault(topic.name, Role.DOCUMENT)
    if is_survey(table, roles):
        _take_by_heading(table, roles, Role.DOCUMENT, RESPONDENTS)
    return roles


def _is_private(column: Column, table: SourceTable) -> bool:
    return any(identifier_kind(name, ()) for name in (column.name, table.wordings.get(column.name, "")))


def _suits(column: Column, role: Role, heading: str) -> bool:
    """Other names for the text may head a unit's number or a category instead."""
    if role == Role.TEXT and heading not in ("text", "passage"):
        return not holds_codes(column) and has_words(column)
    if heading == "passage":
        return not all(value.isdecimal() for value in column.values[:_SAMPLE])
    if role == Role.UNIT:
        return len(column.values) == 1 and column.values[0] in tuple(Unit)
    return True


def _names_codes(column: Column) -> bool:
    """Single letters among blanks are marks, and no names."""
    is_marked = "" in column.values and all(len(value) < 2 and not value.isdigit() for value in column.values)
    return not (is_marked or holds_codes(column))


def _matching(table: SourceTable, names: Iterable[str]) -> list[str]:
    keys = {*map(name_key, names)}
    return [heading for heading in table.header if name_key(heading) in keys]


def _names_coders(column: Column, table: SourceTable, roles: Mapping[str, Role]) -> bool:
    """A user may be the text's author, unless several have the same texts."""
    if heading_key(column.name) not in USERS or not len(table):
        return False
    keys = [c for c in table.columns if roles.get(c.name) in (Role.ID, Role.DOCUMENT, Role.TEXT)]
    if not keys:
        return False
    unit, first = groups_of(*(key.index for key in keys))
    shared = (column.index != column.index[first][unit]).mean()
    return bool(shared > (0 if {Role.ID, Role.DOCUMENT} & {*roles.values()} else 0.3))

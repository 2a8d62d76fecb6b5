"""Guess which columns hold codes: as yes and no, as lists of names, or with offsets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.coding import is_model
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import (
    APPLIES,
    BOOKKEEPING,
    CODE_LISTS,
    HIGHLIGHTS,
    NOTES,
    OFFSETS,
    ONE_CODE,
    QUESTION_NUMBER,
    Role,
    bare_name,
    heading_key,
)
from lvm_core.formats.tabular.marks import (
    codes_in,
    has_third_answer,
    has_words,
    holds_codes,
    is_missing,
    listed_codes,
)
from lvm_core.formats.tabular.tables import SourceTable
from lvm_core.importing.options import ImportOptions
from lvm_core.importing.tables.questions import about_question, is_survey

_SAMPLE = 200
_WORD = re.compile(r"[^\W\d_]+")


def code_roles(
    table: SourceTable,
    rest: list[Column],
    taken: Mapping[str, Role],
    options: ImportOptions,
    codebook: Codebook,
) -> dict[str, Role]:
    given = {Role.CATEGORY, Role.CODE_LIST} & {*taken.values()}
    if options.categories and given:
        return {}
    scored = {name_key(bare_name(name, role)) for name, role in taken.items() if role == Role.PROBABILITY}
    coder = next((column for column in table.columns if taken.get(column.name) == Role.CODER), None)
    if scored and coder and all(not name or is_model(name) for name in coder.values):
        return {column.name: Role.CATEGORY for column in rest if name_key(column.name) in scored}
    rest = [column for column in rest if not is_no_code(column, table, taken)]
    coded = [column for column in rest if holds_codes(column)]
    if _marks_passages(table, rest, taken):
        coded = []
    roles = {column.name: Role.CATEGORY for column in coded}
    others = [column for column in rest if column not in coded]
    questions = [name for name, role in taken.items() if role == Role.TEXT]
    lists = [] if Role.CODE_LIST in given else _code_lists(others, coded, given, questions)
    if not (lists or given):
        lists = [column for column in others if _lists_categories(column, codebook)]
    if len(lists) == len(coded) == 1 and heading_key(coded[0].name) in APPLIES:
        roles[coded[0].name] = Role.APPLIES
    roles |= {column.name: Role.CODE_LIST for column in lists}
    if options.categories:
        return {name: role for name, role in roles.items() if role != Role.CATEGORY}
    return roles | dict.fromkeys(_unused_categories(table, rest, {**taken, **roles}), Role.CATEGORY)


def other_categories(roles: Mapping[str, Role], codebook: Codebook) -> list[str]:
    """The columns of codes and probabilities that the codebook lacks."""
    names = {name_key(category.name) for category in codebook}
    questions = [name for name, role in roles.items() if role == Role.TEXT]
    return [
        heading
        for heading, role in roles.items()
        if role in (Role.CATEGORY, Role.PROBABILITY)
        and not names & {name_key(bare_name(heading, role)), name_key(about_question(heading, questions)[1])}
    ]


def is_no_code(column: Column, table: SourceTable, roles: Mapping[str, Role]) -> bool:
    """A survey's closed questions and its program's records may be all yes and no."""
    key, wording = heading_key(column.name), table.wordings.get(column.name, "")
    if BOOKKEEPING.fullmatch(key) or (key == "status" and is_survey(table, roles)):
        return True
    is_asked = (
        QUESTION_NUMBER.fullmatch(key) or wording.endswith("?") or (table.header_line and wording.split()[3:])
    )
    return bool(is_asked or has_third_answer(column)) and is_survey(table, roles)


def offset_roles(table: SourceTable, rest: Sequence[Column], roles: Mapping[str, Role]) -> dict[str, Role]:
    """Under such headings there may be times too, which fit no text."""
    found = {
        role: column.with_whole_numbers()
        for role, headings in OFFSETS.items()
        for column in rest
        if heading_key(column.name) in headings
    }
    values = [value for column in found.values() for value in column.values[:20] if value]
    if len(found) < 2 or 2 * sum(value.isdecimal() for value in values) < len(values):
        return {}
    if text := next((column for column in table.columns if roles.get(column.name) == Role.TEXT), None):
        cells = zip(*(column.cells(slice(_SAMPLE)) for column in (*found.values(), text)), strict=True)
        spans = [
            (int(a), int(b), len(own))
            for a, b, own in cells
            if (a + b).isdecimal() and a and b and len(a + b) < 20
        ]
        fit = sum(start < end and (end <= size or abs(end - start - size) < 3) for start, end, size in spans)
        if fit <= 0.9 * len(spans) or not any(end > 3 for _, end, _ in spans):
            return {}
    return {column.name: role for role, column in found.items()}


def is_listing(column: Column) -> bool:
    return heading_key(column.name) in (*CODE_LISTS, *ONE_CODE)


def _marks_passages(table: SourceTable, rest: Sequence[Column], roles: Mapping[str, Role]) -> bool:
    """Where a column names each passage's code, another of yes and no says something else."""
    is_quoted = any(heading_key(name) in HIGHLIGHTS for name, role in roles.items() if role == Role.TEXT)
    lists = [column for column in rest if is_listing(column) and has_words(column)]
    has_spans = any(span for c in lists for value in c.values[:20] for _, span in codes_in(value) or ())
    is_tagged = is_quoted and any(heading_key(c.name) in ("tag", "code") for c in lists)
    return has_spans or is_tagged or bool(lists and offset_roles(table, table.columns, roles))


def _code_lists(
    columns: list[Column], coded: list[Column], given: set[Role], questions: Sequence[str]
) -> list[Column]:
    """Beside columns of categories, only a plain heading such as "codes" makes a list of codes."""
    headings = {c: re.sub(r" ?\d+$", "", heading_key(about_question(c.name, questions)[1])) for c in columns}
    alone = not given and all(heading_key(column.name) in APPLIES for column in coded)
    for name in (*CODE_LISTS, *ONE_CODE) if alone else CODE_LISTS:
        found = [column for column in columns if headings[column] == name and any(column.values)]
        if name.startswith(("value", "cats")):  # Numbers under these headings are measurements.
            found = [column for column in found if has_words(column)]
        names = {name_key(code) for column in found for cell in listed_codes(column) for code, _ in cell}
        if names and not names & {name_key(column.name) for column in coded}:
            return found
    marked = [
        c
        for c in columns
        if any(value[:2] in ("[{", '{"') and codes_in(value) for value in c.values[:_SAMPLE])
    ]
    return marked or [column for column in columns if alone and _reads_as_list(column)][:1]


def _reads_as_list(column: Column) -> bool:
    """Several short names to a cell, which come back in other cells."""
    if not any(re.search(r"[;|]|^\[.*\]$", value) for value in column.values[:_SAMPLE]):
        return False
    names = _listed_names(column)
    return len({*names}) < 0.75 * len(names) and all(len(name) < 60 for name in names)


def _lists_categories(column: Column, codebook: Codebook) -> bool:
    known = {name_key(category.name) for category in codebook if _WORD.search(category.name)}
    names = {*_listed_names(column)} if known else set()
    return 2 * len(names & known) > len(names)


def _listed_names(column: Column) -> list[str]:
    sample = replace(column, values=column.values[:_SAMPLE])
    return [name_key(name) for cell in listed_codes(sample) for name, _ in cell]


def _unused_categories(table: SourceTable, rest: list[Column], roles: Mapping[str, Role]) -> list[str]:
    """An empty column next to the categories is one that was never given."""
    empty = {c.name for c in rest if all(not value or is_missing(value) for value in c.values)}
    empty = {name for name in empty if not NOTES.search(name.casefold())}
    found = {name for name, role in roles.items() if role == Role.CATEGORY}
    for header in table.header, table.header[::-1]:
        for before, name in pairwise(header):
            if before in found and name in empty:
                found.add(name)
    return [name for name in table.header if name in found & empty]

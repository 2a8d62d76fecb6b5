"""Guess what each column of a table is for."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.coding import is_model
from lvm_core.corpus.units import Unit
from lvm_core.formats.tabular.columns import Column, groups_of
from lvm_core.formats.tabular.headings import (
    APPLIES,
    BOOKKEEPING,
    CODE_LISTS,
    HEADINGS,
    HIGHLIGHTS,
    NOTES,
    OFFSETS,
    ONE_CODE,
    PREFIXES,
    QUESTION_NUMBER,
    RESPONDENTS,
    USERS,
    UTF_16_OFFSETS,
    Role,
    bare_name,
    heading_key,
)
from lvm_core.formats.tabular.marks import (
    codes_in,
    has_third_answer,
    has_words,
    holds_codes,
    is_blank,
    is_missing,
    listed_codes,
)
from lvm_core.formats.tabular.tables import SourceTable
from lvm_core.identifiers import identifier_kind
from lvm_core.importing.options import ImportOptions, TableChoices

_SAMPLE = 200
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{2}")
_WORD = re.compile(r"[^\W\d_]+")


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
    offsets = _offsets(table, rest, roles)
    roles |= {
        c.name: Role.IGNORED for c in rest if c.name == UTF_16_OFFSETS[0] and UTF_16_OFFSETS[1] in c.values
    }
    # A table of documents holds their variables, whatever those look like.
    if {Role.TEXT, Role.ID, Role.CODER} & {*roles.values()} or offsets:
        roles |= _code_roles(table, [c for c in rest if c.name not in offsets], roles, options, codebook)
    if Role.CODE_LIST in roles.values():
        roles |= offsets
    if {Role.CATEGORY, Role.CODE_LIST} & {*roles.values()} and Role.CODER not in roles.values():
        roles |= dict.fromkeys([c.name for c in rest if _names_coders(c, table, roles)][:1], Role.CODER)
    return {
        column.name: roles.get(column.name, Role.IGNORED if is_blank(column) else Role.VARIABLE)
        for column in table.columns
    }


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


def is_survey(table: SourceTable, roles: Mapping[str, Role]) -> bool:
    """Whether its rows are respondents, and the columns of texts their answers."""
    texts = [heading_key(name) for name, role in roles.items() if role == Role.TEXT]
    if texts == ["text"] and table.header[:2] == ["id", "document"]:
        return False
    if len(texts) > 1 or table.find("responseid") or table.find("response id"):
        return True
    if texts and texts[0] in ("answer", "answers", "response", "responses"):
        return True
    return texts != ["text"] and (bool(table.wordings) or any(map(QUESTION_NUMBER.fullmatch, texts)))


def about_question(heading: str, questions: Sequence[str]) -> tuple[str, str]:
    """The question that a heading such as "Q1_fairness" or "fairness (Q1)" names, if any, and its rest."""
    for question in sorted(questions, key=len, reverse=True) if questions[1:] else ():
        name = re.escape(question)
        for pattern in rf"{name}[\s_:.\-]+(.*[^\W\d].*)", rf"(.*?[^\W\d].*?)[\s_:.\-(]+{name}\)?":
            if found := re.fullmatch(pattern, heading, re.IGNORECASE):
                return question, found[1]
    return "", heading


def prose_columns(columns: Iterable[Column], typed: Collection[str] = ()) -> list[Column]:
    """Those with several words to a cell, and mostly different ones. Less proof is needed if `typed`."""

    def words(column: Column) -> float:
        sample = [value for value in column.values[:_SAMPLE] if value and value[0] not in "[{"]
        count = sum(len(_WORD.findall(value)) + len(_UNSPACED.findall(value)) for value in sample)
        return count / max(1, len(sample))

    def is_varied(column: Column) -> bool:
        return len(column.values) > min(20, 0.5 * column.filled.sum())

    return [c for c in columns if (words(c) >= 1.5 if c.name in typed else is_varied(c) and words(c) >= 3)]


def _take_by_heading(table: SourceTable, roles: dict[str, Role], role: Role, headings: Iterable[str]) -> None:
    keys = {column: heading_key(column.name) for column in table.columns if column.name not in roles}
    for heading in headings if role not in roles.values() else ():
        if found := [c.name for c, key in keys.items() if key == heading and _suits(c, role, heading)]:
            roles |= dict.fromkeys(found, role)
            return


def _implied_roles(table: SourceTable, named: Mapping[str, Role]) -> dict[str, Role]:
    roles = dict(named)
    first, *others = table.columns
    if not (others or table.has_siblings or _is_listing(first)) and _suits(first, Role.TEXT, ""):
        roles.setdefault(first.name, Role.TEXT)
    if Role.TEXT not in roles.values() and table.wordings:
        free = [
            c
            for c in table.columns
            if c.name not in roles and not _is_listing(c) and not _is_private(c, table)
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


def _is_listing(column: Column) -> bool:
    return heading_key(column.name) in (*CODE_LISTS, *ONE_CODE)


def _names_codes(column: Column) -> bool:
    """Single letters among blanks are marks, and no names."""
    is_marked = "" in column.values and all(len(value) < 2 and not value.isdigit() for value in column.values)
    return not (is_marked or holds_codes(column))


def _matching(table: SourceTable, names: Iterable[str]) -> list[str]:
    keys = {*map(name_key, names)}
    return [heading for heading in table.header if name_key(heading) in keys]


def _offsets(table: SourceTable, rest: Sequence[Column], roles: Mapping[str, Role]) -> dict[str, Role]:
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


def _code_roles(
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


def _marks_passages(table: SourceTable, rest: Sequence[Column], roles: Mapping[str, Role]) -> bool:
    """Where a column names each passage's code, another of yes and no says something else."""
    is_quoted = any(heading_key(name) in HIGHLIGHTS for name, role in roles.items() if role == Role.TEXT)
    lists = [column for column in rest if _is_listing(column) and has_words(column)]
    has_spans = any(span for c in lists for value in c.values[:20] for _, span in codes_in(value) or ())
    is_tagged = is_quoted and any(heading_key(c.name) in ("tag", "code") for c in lists)
    return has_spans or is_tagged or bool(lists and _offsets(table, table.columns, roles))


def is_no_code(column: Column, table: SourceTable, roles: Mapping[str, Role]) -> bool:
    """A survey's closed questions and its program's records may be all yes and no."""
    key, wording = heading_key(column.name), table.wordings.get(column.name, "")
    if BOOKKEEPING.fullmatch(key) or (key == "status" and is_survey(table, roles)):
        return True
    is_asked = (
        QUESTION_NUMBER.fullmatch(key) or wording.endswith("?") or (table.header_line and wording.split()[3:])
    )
    return bool(is_asked or has_third_answer(column)) and is_survey(table, roles)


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

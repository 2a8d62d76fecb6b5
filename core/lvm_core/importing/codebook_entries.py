"""From what a file says of each category to a codebook whose names differ and whose parents form a tree."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lvm_core.corpus.codebook import MAX_CATEGORIES, Category, Codebook, name_key, outline
from lvm_core.errors import InputError
from lvm_core.formats.refi.project import QdaCode


class Entry(NamedTuple):
    place: str
    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()
    parent: str = ""
    one_of: str = ""
    colour: str = ""


def split_examples(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(r"[;\n]", text)))))


def checked_size(categories: Codebook, source: str) -> Codebook:
    if not categories:
        raise InputError(f"{source}: there are no categories in it.")
    if len(categories) > MAX_CATEGORIES:
        raise InputError(
            f"{source}: there are {len(categories):,} categories, and the limit is {MAX_CATEGORIES}."
        )
    return categories


def linked(entries: Sequence[Entry], source: str) -> Codebook:
    """A parent needs no entry of its own. Where several bear its name, it is the last one above its child."""
    own = {name_key(entry.name) for entry in entries}
    spellings = {_letters(entry.name): entry.name for entry in entries}
    distinct: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        if entry.parent and name_key(entry.parent) not in own:
            entry = entry._replace(parent=spellings.get(_letters(entry.parent), entry.parent))
        if entry.parent and name_key(entry.parent) not in own:
            distinct.setdefault((name_key(entry.parent), ""), Entry(entry.place, entry.parent))
        earlier = distinct.setdefault((name_key(entry.name), name_key(entry.parent)), entry)
        if earlier[2:] != entry[2:]:
            raise InputError(f"{entry.place}: “{entry.name}” is given twice, and differently.")
    entries = list(distinct.values())
    numbers = {name_key(entry.name): number for number, entry in reversed(list(enumerate(entries)))}
    categories = []
    for number, (_, name, definition, examples, parent, one_of, colour) in enumerate(entries):
        colour = colour.lower() if re.fullmatch("#[0-9a-fA-F]{6}", colour) else ""
        above = numbers[name_key(parent)] if parent else None
        categories.append(
            Category(number, " ".join(name.split()), definition, colour, examples, above, one_of)
        )
        numbers[name_key(name)] = number
    codebook = checked_size(tuple(categories), source)
    if looping := {*range(len(entries))} - {column for column, _ in outline(codebook)}:
        entry = entries[min(looping)]
        raise InputError(f"{entry.place}: the parents of “{entry.name}” go round in a circle.")
    return _told_apart(codebook)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).casefold() or name


def refi_categories(codes: Mapping[str, QdaCode], chosen: Collection[str]) -> Codebook:
    """In the order of `codes`. A category's parent is the nearest chosen code above it."""
    categories: list[Category] = []
    nearest: dict[str | None, int | None] = {None: None}
    for code in codes.values():
        nearest[code.guid] = parent = nearest[code.parent]
        if code.guid in chosen:
            nearest[code.guid] = number = len(categories)
            examples = split_examples(code.examples)
            categories.append(
                Category(number, code.name, code.definition, code.colour, examples, parent, code.one_of)
            )
    return _told_apart(tuple(categories))


def _told_apart(categories: Codebook) -> Codebook:
    """Namesakes are named after their parents too. Ids are positions here."""
    uses = Counter(name_key(category.name) for category in categories)
    taken: dict[str, int] = {}

    def name_of(category: Category) -> str:
        if category.parent is None or uses[name_key(category.name)] == 1:
            return category.name
        return f"{categories[category.parent].name} > {category.name}"

    return tuple(replace(category, name=unused_name(name_of(category), taken)) for category in categories)


def unused_name(name: str, taken: dict[str, int]) -> str:
    """The name, numbered if it is taken. `taken` holds the last number tried for each."""
    result = name
    while name_key(result) in taken:
        taken[name_key(name)] += 1
        result = f"{name} ({taken[name_key(name)]})"
    taken[name_key(result)] = 1
    return result

"""The categories that units are coded for, and the tree that they form."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

MAX_CATEGORIES = 500


@dataclass(frozen=True)
class Category:
    """One entry in the codebook. Its id outlives renaming, and is never given to another category."""

    id: int
    name: str
    definition: str = ""
    colour: str = ""
    """As "#rrggbb", or empty for the colour that the window's palette gives its id."""
    examples: tuple[str, ...] = ()
    """Words or phrases. A final * stands for any ending."""
    parent: int | None = None
    """The id of the category above it."""
    one_of: str = ""
    """The name of the set of which a unit gets at most one code, if it is in one."""
    origin: str = ""
    """Its identity, where that is no longer its name."""

    @property
    def identity(self) -> str:
        """The same in every copy of a project, whatever each has renamed or added."""
        return self.origin or name_key(self.name)


Codebook = tuple[Category, ...]
"""In any order: a child may come before its parent. `outline` gives the order for showing it."""


def codebook_of(names: Iterable[str]) -> Codebook:
    return tuple(Category(number, name) for number, name in enumerate(names))


def category_from_json(values: Mapping[str, Any]) -> Category:
    """From `dataclasses.asdict`. Version 1 of projects and models says "description" for the definition."""
    fields = {**values, "examples": tuple(values.get("examples", ()))}
    if "description" in fields:
        fields["definition"] = fields.pop("description")
    return Category(**fields)


def name_key(name: str) -> str:
    """What two spellings of one name have in common, such as "Justice" and "justice "."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def match_by_name(wanted: Codebook, available: Codebook) -> list[int | None]:
    """For each wanted category, the position of its namesake among the available ones."""
    positions = {name_key(category.name): number for number, category in enumerate(available)}
    return [positions.get(name_key(category.name)) for category in wanted]


def parent_columns(categories: Codebook) -> list[int | None]:
    """Each category's parent by position. None at the top, and where the parent is not among these."""
    columns: dict[int | None, int] = {category.id: column for column, category in enumerate(categories)}
    return [columns.get(category.parent) for category in categories]


def outline(categories: Codebook) -> list[tuple[int, int]]:
    """(column, depth) of each category, with every parent straight before its descendants."""
    children: dict[int | None, list[int]] = {}
    for column, parent in enumerate(parent_columns(categories)):
        children.setdefault(parent, []).append(column)
    found, waiting = [], [(column, 0) for column in reversed(children.get(None, []))]
    while waiting:
        column, depth = waiting.pop()
        found.append((column, depth))
        waiting += [(child, depth + 1) for child in reversed(children.get(column, []))]
    return found


def family_of(categories: Codebook, column: int) -> list[int]:
    """The column and those of all its descendants."""
    parents, family = parent_columns(categories), {column: None}
    for other, _ in outline(categories):
        if parents[other] in family:
            family[other] = None
    return list(family)


def one_of_sets(categories: Codebook) -> dict[str, list[int]]:
    """The columns of each "one of" set, by its name."""
    sets: dict[str, list[int]] = {}
    for column, category in enumerate(categories):
        if category.one_of:
            sets.setdefault(name_key(category.one_of), []).append(column)
    return {categories[columns[0]].one_of: columns for columns in sets.values()}


def with_categories(own: Codebook, others: Codebook, next_id: int) -> tuple[Codebook, list[int]]:
    """The codebook with the others added, and the column of each. A namesake gains what it lacks."""
    extended, columns = list(own), {name_key(category.name): column for column, category in enumerate(own)}
    for new in others:
        column = columns.setdefault(name_key(new.name), len(extended))
        if column == len(extended):
            extended.append(replace(new, id=next_id + column - len(own), parent=None))
        else:
            fields = ("definition", "examples", "one_of")
            extended[column] = replace(
                extended[column], **{f: getattr(extended[column], f) or getattr(new, f) for f in fields}
            )
    found = [columns[name_key(category.name)] for category in others]
    for column, parent in zip(found, parent_columns(others), strict=True):
        if parent is not None and extended[column].parent is None:
            above = extended[found[parent]]
            if extended[column].id not in lineage(tuple(extended), above.id):
                extended[column] = replace(extended[column], parent=above.id)
    return tuple(extended), found


def lineage(categories: Codebook, category_id: int | None) -> list[int]:
    """The id and those of the categories above it, up to the top."""
    parents, found = {category.id: category.parent for category in categories}, []
    while category_id in parents:
        found.append(category_id)
        category_id = parents.pop(category_id)
    return found

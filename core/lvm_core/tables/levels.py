"""Parts of a codebook that are short enough to read at once."""

from typing import NamedTuple

from lvm_core.corpus.codebook import Codebook, outline, parent_columns

READABLE = 24
"""A tree of more categories is shown a level at a time."""
ALL, TOP = "All categories", "Top level"


class Level(NamedTuple):
    title: str
    columns: tuple[int, ...]


def levels(categories: Codebook) -> list[Level]:
    """The one to show first comes first. A parent's level has the parent, and then its children."""
    parents, order = parent_columns(categories), [column for column, _ in outline(categories)]
    whole = Level(ALL, tuple(order))
    children: dict[int | None, list[int]] = {}
    for column in order:
        children.setdefault(parents[column], []).append(column)
    if len(children) < 2:
        return [whole]
    parts = [
        Level(TOP, tuple(own))
        if parent is None
        else Level(f"Within {categories[parent].name}", (parent, *own))
        for parent, own in children.items()
    ]
    return [whole, *parts] if len(categories) <= READABLE else [*parts, whole]


def sections(categories: Codebook) -> list[Level]:
    """Levels that between them show every category, for a page that offers no choice."""
    found = levels(categories)
    return found[:1] if found[0].title == ALL else found[:-1]

"""How a category is told from the others at a glance: its colour, and a tag for those who cannot see that."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lvm_core.corpus.codebook import Category, Codebook

# Okabe and Ito's colours, then Paul Tol's: both sets were made for colour-blind readers.
PALETTE = (
    "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#6f5bd0", "#c9bd1f", "#0072b2",
    "#882255", "#44aa99", "#999933", "#cc6677", "#117733", "#aa4499", "#a6761d", "#77879c",
    "#332288", "#ee8866", "#66a61e", "#ee3377", "#225555", "#99ddff", "#663333", "#ffaabb",
)  # fmt: skip


def colour_of(category: Category) -> str:
    return category.colour or PALETTE[category.id % len(PALETTE)]


@lru_cache(4)
def tags_of(categories: Codebook) -> tuple[str, ...]:
    """Two or three characters for each, all different: "Fr" for freedom, "SO" for social order."""
    tags: dict[str, None] = {}
    for number, category in enumerate(categories, 1):
        tags[next((tag for tag in _tags_for(category.name) if tag not in tags), f"#{number}")] = None
    return tuple(tags)


def _tags_for(name: str) -> Iterator[str]:
    """The best first. A numbered category is known by its number."""
    words = re.findall(r"[^\W_]+", name) or ["?"]
    yield from (word for word in (words[0], words[-1]) if word.isdecimal() and len(word) <= 4)
    first, *others = [word for word in words if not word.isdecimal()] or words
    initial = first[0].upper()
    if others:
        last = others[-1]
        yield from (
            initial + last[0].upper(),
            initial + last[:2].title(),
            first[:2].title() + last[0].upper(),
        )
    yield first[:2].title()
    yield from (initial + letter.lower() for letter in first[2:])
    yield from (first[:2].title() + letter.lower() for letter in "".join([first[2:], *others]))

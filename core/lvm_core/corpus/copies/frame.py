"""The documents, variables and categories of two copies, each once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.parts import parts_of
from lvm_core.corpus.codebook import Category, Codebook, lineage, name_key
from lvm_core.corpus.copies.judge import Judge
from lvm_core.corpus.copies.revisions import CATEGORY_FIELDS, DOCUMENT_FIELDS, category_facts, fact
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import Variables
from lvm_core.corpus.units import Document, Units, moved, with_stretches

_BOTH: dict[str, Any] = {
    "examples": lambda ours, theirs: tuple(sorted({*ours, *theirs})),
    "splits": lambda ours, theirs: tuple(sorted({*ours, *theirs})),
    "joins": lambda ours, theirs: tuple(sorted({*ours, *theirs})),
    "left_out": with_stretches,
}
_WORDS = {"one_of": "“one of” set"}


def all_categories(ours: Codebook, theirs: Codebook, next_id: int, judge: Judge) -> Codebook:
    """Ours keep their ids and their order, and those that only they have follow."""
    own, other = category_facts(ours), category_facts(theirs)
    added = [replace(c, id=n) for n, c in enumerate((c for c in theirs if c.identity not in own), next_id)]
    ids: dict[object, int] = {category.identity: category.id for category in (*ours, *added)}
    names: dict[object, str] = {category.identity: category.name for category in (*ours, *added)}
    categories = []
    for category in *ours, *added:
        identity, values = category.identity, dict[str, Any]()
        first, second = own.get(identity) or other[identity], other.get(identity) or own[identity]
        for field in CATEGORY_FIELDS:
            values[field] = judge.between(
                (fact("category", identity, field),),
                f"The {_WORDS.get(field, field)} of “{category.name}”",
                first[field],
                second[field],
                _BOTH.get(field),
                (lambda parent: names.get(parent, "")) if field == "parent" else str,
            )
        values["origin"] = identity if name_key(values["name"]) != identity else category.origin
        values["parent"] = ids.get(values["parent"])
        categories.append(replace(category, **values))
    for column in sorted(range(len(categories)), key=lambda column: categories[column].identity):
        if categories[column].id in lineage(tuple(categories), categories[column].parent):
            categories[column] = replace(categories[column], parent=None)  # Each was put under the other.
    return tuple(categories)


def all_parts(ours: Corpus, theirs: Corpus, judge: Judge) -> tuple[Units, Variables, Ints]:
    """Ours and then those of their other documents, with the position that each of their documents gets."""
    own, other = ours.units.parts, theirs.units.parts
    documents = list(own.documents)
    numbers = {own.identity_of(number): number for number in range(len(documents))}
    positions = np.zeros(len(other.documents), np.int64)
    for number, document in enumerate(other.documents):
        positions[number] = position = numbers.get(other.identity_of(number), len(documents))
        if position == len(documents):
            documents.append(document)
        else:
            documents[position] = _document(documents[position], document, judge)
    new = np.flatnonzero(positions[other.document_of] >= len(own.documents))
    parts = own
    if documents != list(own.documents):
        parts = parts_of(
            documents,
            np.append(own.document_of, positions[other.document_of[new]]),
            np.append(own.starts, other.starts[new]),
            np.append(own.ends, other.ends[new]),
            [*own.ids_in(documents), *(other.ids[row] for row in new.tolist())],
            np.append(own.levels, other.levels[new]),
        )
    sources, targets = parts.overlapping(moved(other.lows, positions), moved(other.highs, positions))
    variables = _variables(
        parts, ours, theirs, dict(zip(targets.tolist(), sources.tolist(), strict=True)), judge
    )
    return parts, variables, positions


def renamed_namesakes(things: Sequence[Category] | Sequence[Document]) -> dict[int, str]:
    """New names by position. Namesakes are numbered in an order that is the same in both copies."""
    found, taken, used = {}, set[str](), {name_key(thing.name) for thing in things}
    for number in sorted(range(len(things)), key=lambda number: things[number].identity):
        if name_key(name := things[number].name) in taken:
            found[number] = next(free for n in count(2) if name_key(free := f"{name} ({n})") not in used)
            used.add(name_key(found[number]))
        taken.add(name_key(name))
    return found


def _document(ours: Document, theirs: Document, judge: Judge) -> Document:
    if ours == theirs:
        return ours
    identity = ours.identity
    values: dict[str, Any] = {
        field: judge.between(
            (fact("document", identity, field),),
            f"The name of the document “{ours.name}”",
            getattr(ours, field),
            getattr(theirs, field),
            _BOTH.get(field),
        )
        for field in DOCUMENT_FIELDS
    }
    return ours._replace(origin=ours.origin or theirs.origin, **values)


def _variables(
    parts: Units, ours: Corpus, theirs: Corpus, sources: Mapping[int, int], judge: Judge
) -> Variables:
    """`sources` gives their part for each of these that they have too."""
    own, other, count_before = ours.part_variables, theirs.part_variables, len(ours.units.parts)
    variables = {}
    for name in {**own, **other}:
        values = [*own.get(name, [""] * count_before), *[""] * (len(parts) - count_before)]
        decided: dict[tuple[int, str, str], str] = {}
        for part, source in sources.items():
            value, document = other[name][source] if name in other else "", int(parts.document_of[part])
            if part < count_before and value != values[part]:
                if (case := (document, values[part], value)) not in decided:
                    keys = fact("variable", name, parts.identity_of(document)), fact("variable", name)
                    subject = f"“{name}” of the document “{parts.documents[document].name}”"
                    decided[case] = judge.between(keys, subject, values[part], value)
                value = decided[case]
            values[part] = value
        if (
            any(values)
            or (name in own and judge.later(fact("variable", name)) != 1)
            or name in own.keys() & other
        ):
            variables[name] = values
    return own if variables == own else variables

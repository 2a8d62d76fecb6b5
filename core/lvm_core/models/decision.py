"""Where probabilities become codes: thresholds, the codebook's tree, and its "one of" sets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Mask
from lvm_core.corpus.codebook import Codebook, one_of_sets, outline, parent_columns
from lvm_core.wording import listed

PLAIN_ABSENCE = 5
"""Categories plainly never share a unit where none does, and by chance this many units would."""
ALWAYS_SHARE, ALWAYS_UNITS = 0.98, 50
"""Coders always give one of a set where this share of at least so many units has one."""


class OneOf(NamedTuple):
    """Categories of which a unit gets at most one."""

    ids: tuple[int, ...]
    always: bool = False
    """Exactly one, wherever a member's parent is given and some word speaks for that member."""
    inferred: bool = False
    """From the hand codes. Otherwise the codebook says so."""


class Rules:
    """What a codebook asks of the codes of one unit."""

    def __init__(self, categories: Codebook, learned: Sequence[OneOf] = ()) -> None:
        """`learned` are a model's sets. The codebook's own come first, as it may have changed since."""
        columns = {category.id: column for column, category in enumerate(categories)}
        self._parents, depths = parent_columns(categories), dict(outline(categories))
        self._children = [column for column in depths if depths[column]]
        declared = list(one_of_sets(categories).values())
        taken = {column for members in declared for column in members}
        sets = dict.fromkeys(map(frozenset, declared), False)
        for ids, always, inferred in learned:
            members = frozenset(columns[id_] for id_ in ids if id_ in columns)
            if members in sets or (inferred and len(members) > 1 and not members & taken):
                sets[members] = always and len(members) == len(ids)
        self._steps = [
            (
                [column for column in self._children if depths[column] == depth],
                [(sorted(own), always) for own, always in sets.items() if max(map(depths.get, own)) == depth],  # type: ignore[type-var]
            )
            for depth in range(max(depths.values(), default=0) + 1)
        ]

    def decide(self, probabilities: Floats, thresholds: Floats) -> Mask:
        """The codes, of shape (units, categories). Each has a probability above 0, and so shows a word."""
        given = probabilities >= thresholds
        for child in reversed(self._children):
            parent = self._parents[child]
            given[:, parent] |= given[:, child] & (probabilities[:, parent] > 0)
        for children, sets in self._steps:
            self._drop_orphans(given, children)
            for members, always in sets:
                self._keep_likeliest(given, probabilities, members, always)
        self._drop_orphans(given, self._children)
        return given

    def _drop_orphans(self, given: Mask, children: list[int]) -> None:
        for child in children:
            given[:, child] &= given[:, self._parents[child]]

    def _keep_likeliest(self, given: Mask, probabilities: Floats, members: list[int], always: bool) -> None:
        open_to = given[:, members]
        if always:
            open_to |= ~open_to.any(axis=1, keepdims=True) & _under_parents(given, self._parents, members)
        chances = np.where(open_to, probabilities[:, members], 0)
        given[:, members] = (np.arange(len(members)) == chances.argmax(axis=1)[:, None]) & (chances > 0)


def learn_sets(codes: Codes, fair: Mask, categories: Codebook) -> tuple[OneOf, ...]:
    """The codebook's sets, and the siblings that plainly never share a unit. `fair` marks unpicked rows."""
    parents, given = parent_columns(categories), codes == YES
    siblings: dict[int | None, list[int]] = {}
    for column, category in enumerate(categories):
        if not category.one_of and (codes[:, column] != MISSING).any():
            siblings.setdefault(parents[column], []).append(column)
    candidates = [(members, False) for members in one_of_sets(categories).values()]
    candidates += [(members, True) for members in siblings.values() if len(members) > 1]
    found = []
    for members, inferred in candidates:
        relevant = fair & (codes[:, members] != MISSING).all(axis=1)
        own = given[:, members][relevant & _under_parents(given, parents, members).any(axis=1)]
        if inferred and (given[:, members].sum(axis=1).max() > 1 or _shared_by_chance(own) < PLAIN_ABSENCE):
            continue
        always = len(own) >= ALWAYS_UNITS and own.any(axis=1).mean() >= ALWAYS_SHARE
        found.append(OneOf(tuple(categories[column].id for column in members), bool(always), inferred))
    return tuple(found)


def sets_in_words(sets: Sequence[OneOf], categories: Codebook, unit: str) -> Iterator[str]:
    """A sentence for each of the first few sets that say more than the codebook does."""
    by_id, worth_saying = {c.id: c for c in categories}, [own for own in sets if own.inferred or own.always]
    for ids, always, _ in worth_saying[:3]:
        members = [by_id[id_] for id_ in ids if id_ in by_id]
        parents = {"" if c.parent is None or c.parent not in by_id else by_id[c.parent].name for c in members}
        where = f" of {listed(sorted(parents), 3)}" if all(parents) else ""
        how_many, names = "exactly one" if always else "at most one", listed([c.name for c in members], 4)
        yield f"Like the coders, the model gives each {unit}{where} {how_many} of these: {names}."
    if len(worth_saying) > 3:
        yield f"There are {len(worth_saying)} such sets in all."


def _under_parents(given: Mask, parents: Sequence[int | None], members: list[int]) -> Mask:
    """Shape (units, members): whether the member is at the top, or its parent is given."""
    anywhere = np.ones(len(given), bool)
    return np.column_stack([anywhere if parents[m] is None else given[:, parents[m]] for m in members])


def _shared_by_chance(given: Mask) -> float:
    """How many of these units would have two codes or more if the categories were independent."""
    none, one = 1.0, 0.0
    for share in given.sum(axis=0) / max(len(given), 1):
        none, one = none * (1 - share), one * (1 - share) + none * share
    return len(given) * (1 - none - one)

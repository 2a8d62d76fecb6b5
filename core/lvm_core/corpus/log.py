"""What one coder did, as a list of acts that only grows: read a stretch, mark a passage, withdraw one.

Acts name places in the text and categories by id, so they hold whatever the units and the columns are.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvm_core.arrays import Ints, Mask, bounds_of, runs
from lvm_core.corpus.units import moved

READ, MARK, WITHDRAW = range(3)
ACT = np.dtype(
    [
        ("low", "<i8"),
        ("high", "<i8"),
        ("category", "<i4"),
        ("last_category", "<i4"),  # One reading stands for a whole run of ids.
        ("kind", "i1"),
        ("informed", "?"),
        ("time", "<i8"),  # Milliseconds since 1970, or next to 0 where a file did not say.
    ]
)
BLOCK = 1024
"""Acts to a block. A keystroke copies and saves the last block alone."""

Acts = np.ndarray
NO_ACTS: Acts = np.zeros(0, ACT)


def acts_of(kind: int, lows: ArrayLike, highs: ArrayLike, categories: ArrayLike, informed: bool) -> Acts:
    acts = np.zeros(np.size(lows), ACT)
    acts["low"], acts["high"], acts["kind"], acts["informed"] = lows, highs, kind, informed
    acts["category"] = acts["last_category"] = categories
    return acts


def readings_of(lows: Ints, highs: Ints, ids: Ints, read: Mask, informed: bool) -> Acts:
    """`read` has a line for each stretch and a column for each of the ids."""
    order = np.argsort(ids)
    ids, read = ids[order], read[:, order]
    begins, ends = read.copy(), read.copy()
    runs_on = read[:, 1:] & read[:, :-1] & (np.diff(ids) == 1)
    begins[:, 1:] &= ~runs_on
    ends[:, :-1] &= ~runs_on
    stretches, firsts = begins.nonzero()
    acts = acts_of(READ, lows[stretches], highs[stretches], ids[firsts], informed)
    acts["last_category"] = ids[ends.nonzero()[1]]
    return acts


def as_kind(acts: Acts, kind: int, informed: bool) -> Acts:
    return acts_of(kind, acts["low"], acts["high"], acts["category"], informed)


def joined(parts: Iterable[Acts]) -> Acts:
    # As raw bytes, since numpy would compare the fields of every part.
    raw = np.dtype((np.void, ACT.itemsize))
    return np.concatenate([part.view(raw) for part in (NO_ACTS, *parts)]).view(ACT)


def standing(acts: Acts) -> Acts:
    """The passages that are marked and not withdrawn, in the order of the text.

    The last act on a passage decides, and an informed act is always later than a blind one.
    """
    acts = acts[acts["kind"] != READ]
    acts = acts[np.lexsort([acts[field] for field in ("informed", "category", "high", "low")])]
    last = np.ones(len(acts), bool)
    last[:-1] = np.any([acts[field][1:] != acts[field][:-1] for field in ("low", "high", "category")], axis=0)
    return acts[last & (acts["kind"] == MARK)]


def passage_keys(acts: Acts) -> list[tuple[int, int, int]]:
    return list(zip(acts["low"].tolist(), acts["high"].tolist(), acts["category"].tolist(), strict=True))


def without(acts: Acts, others: Acts) -> Acts:
    """Those on passages that none of the others is on."""
    known = set(passage_keys(others))
    return acts[np.array([key not in known for key in passage_keys(acts)], bool)]


def union(first: Acts, second: Acts) -> Acts:
    """Each act once, in the order of their times. Acts of the same time stay in their own order."""
    acts = joined([first, second])
    distinct = np.sort(np.unique(acts.view((np.void, ACT.itemsize)), return_index=True)[1])
    return acts[distinct[np.argsort(acts["time"][distinct], kind="stable")]]


def are_among(acts: Acts, others: Acts) -> Mask:
    raw = np.dtype((np.void, ACT.itemsize))
    return np.isin(acts.view(raw), others.view(raw))


def shared(first: Acts, second: Acts) -> Acts:
    """Those of the second that the first has too. Copies may cut one reading into other runs of ids."""
    plain = first.copy(), second.copy()
    for acts in plain:
        acts["category"][acts["kind"] == READ] = acts["last_category"][acts["kind"] == READ] = 0
    return second[are_among(plain[1], plain[0])]


def runs_of(acts: Acts) -> tuple[Ints, Ints, Ints]:
    """The first and the last id of each distinct run of categories, and the number of each act's run."""
    keys = acts["category"].astype(np.int64) << 32 | acts["last_category"].astype(np.uint32)
    _, first, run_of = np.unique(keys, return_index=True, return_inverse=True)
    return acts["category"][first], acts["last_category"][first], run_of


def renumbered(acts: Acts, ids: Mapping[int, int]) -> Acts:
    """With new ids for the categories, and without the acts on any others."""
    firsts, lasts, run_of = runs_of(acts)
    old, new = np.array([*ids], np.int64), np.array([*ids.values()], np.int64)
    numbers = np.arange(len(firsts))
    pieces = readings_of(numbers, numbers, new, (firsts[:, None] <= old) & (old <= lasts[:, None]), False)
    starts = bounds_of(np.bincount(pieces["low"], minlength=len(firsts)))
    counts = np.diff(starts)[run_of]
    chosen = runs(starts[run_of], counts)
    acts = acts.repeat(counts)
    acts["category"], acts["last_category"] = pieces["category"][chosen], pieces["last_category"][chosen]
    return acts


def in_documents(acts: Acts, positions: Ints) -> Acts:
    """With new positions for the documents, and without the acts in those that get -1."""
    acts = acts.copy()
    acts["low"], acts["high"] = moved(acts["low"], positions), moved(acts["high"], positions)
    return acts[acts["low"] >= 0]


class Block(NamedTuple):
    acts: Acts
    low: int
    high: int
    time: int

    @classmethod
    def of(cls, acts: Acts) -> "Block":
        return cls(acts, int(acts["low"].min()), int(acts["high"].max()), int(acts["time"].max()))


@dataclass(frozen=True, eq=False)
class Log:
    """Logs that grew from one another share their full blocks."""

    blocks: Sequence[Block] = ()

    @property
    def acts(self) -> Acts:
        return joined(block.acts for block in self.blocks)

    @cached_property
    def time(self) -> int:
        return max((block.time for block in self.blocks), default=0)

    def extended(self, acts: Acts) -> "Log":
        if not len(acts):
            return self
        acts = joined([*(block.acts for block in self.blocks[-1:]), acts])
        added = (Block.of(acts[start : start + BLOCK]) for start in range(0, len(acts), BLOCK))
        return Log((*self.blocks[:-1], *added))

    def followed_by(self, acts: Acts, time: int = 0) -> "Log":
        """With acts that happen at this time, or just after all the others if a clock says otherwise."""
        acts = acts.copy()
        acts["time"] = max(time, self.time + 1)
        return self.extended(acts)

    def near(self, low: int, high: int) -> Acts:
        """The acts that overlap this stretch."""
        blocks = [block.acts for block in self.blocks if block.low < high and block.high > low]
        return joined(acts[(acts["low"] < high) & (acts["high"] > low)] for acts in blocks)

    def shared_blocks(self, other: "Log") -> int:
        pairs = zip(self.blocks, other.blocks, strict=False)
        unshared = (number for number, (ours, theirs) in enumerate(pairs) if ours is not theirs)
        return next(unshared, min(len(self.blocks), len(other.blocks)))

    def difference(self, other: "Log") -> Acts:
        """The acts of both from where they part."""
        shared = self.shared_blocks(other)
        ours, theirs = Log(self.blocks[shared:]).acts, Log(other.blocks[shared:]).acts
        length = min(len(ours), len(theirs))
        parting = int(np.append(ours[:length] != theirs[:length], True).argmax())
        return joined([ours[parting:], theirs[parting:]])

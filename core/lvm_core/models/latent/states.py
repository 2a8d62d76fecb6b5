"""Lay out the states that each token can take, so that only those are stored.

A token can only carry codes of its own sentence. With m codes it has 1 + m(m + 1)/2 states, each an *entry*.
A *slot* holds the count of one state for one word or pair, and exists only where some entry needs it.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from lvm_core.arrays import Floats, Ints, Mask, bounds_of, runs
from lvm_core.models.latent.priors import StatePrior
from lvm_core.models.latent.seeds import Seeds
from lvm_core.models.latent.tokens import Tokens

NONE = -1
MAX_CODES = 64
"""Of one sentence in one block. Blocks are narrowed to keep to it."""
_STATES = [(NONE, NONE)] + [(low, high) for high in range(MAX_CODES) for low in range(NONE, high)]
LOW, HIGH = np.array(_STATES, np.int8).T.copy()
"""Each state's two codes, by their places among the sentence's. Those of m codes come before all others."""


class Layout(NamedTuple):
    words: Ints
    pairs: Ints
    bounds: Ints
    code_counts: Ints
    entry_bounds: Ints
    """By sentence. Its entries run token by token, and within a token state by state."""
    word_slots: Ints
    pair_slots: Ints


class Tallies(NamedTuple):
    """Counts with their priors added: the numerators and denominators of the paper's Appendix B."""

    word_states: Floats
    pair_states: Floats
    word_totals: Floats
    pair_totals: Floats
    switches: Floats
    """Shape (pairs, 2): how often y was 0, and how often 1."""


class Slots(NamedTuple):
    of_entry: Ints
    items: Ints
    """What each slot counts."""
    bounds: Ints
    """The slots of each word or pair."""


def state_counts_of(code_counts: Ints) -> Ints:
    return 1 + code_counts * (code_counts + 1) // 2


def lay_out(
    tokens: Tokens, given: Mask, prior: StatePrior, sizes: tuple[int, int], seeds: Seeds
) -> tuple[Layout, Tallies]:
    """The layout, and tallies that hold the prior alone. `sizes` are the numbers of words and of pairs."""
    code_counts = given.sum(axis=1)
    state_counts = state_counts_of(code_counts)
    state = runs(np.zeros_like(state_counts), state_counts)
    first_code = bounds_of(code_counts)[:-1].repeat(state_counts)
    codes = np.append(given.nonzero()[1] + 1, 0)
    low, high = (
        codes[np.where(place == NONE, -1, first_code + place)] for place in (LOW[state], HIGH[state])
    )
    states, beta = low * len(prior.beta) + high, prior.beta.ravel()

    words = slots_of(tokens.words, sizes[0], tokens.lengths, states, state_counts)
    pairs = slots_of(tokens.pairs, sizes[1], tokens.lengths, states, state_counts)
    entry_bounds = bounds_of(state_counts * tokens.lengths)
    totals = (np.full(size, beta.sum()) for size in sizes)
    switches = np.tile([prior.single, prior.paired], (sizes[1], 1))
    word_states, slot_counts = beta[words.items], np.diff(words.bounds)[seeds.words]
    slots = runs(words.bounds[seeds.words], slot_counts)
    seeded = words.items[slots] == seeds.columns.repeat(slot_counts) + 1  # The state of that category alone.
    word_states[slots[seeded]] += seeds.counts.repeat(slot_counts)[seeded]
    return (
        Layout(*tokens, code_counts, entry_bounds, words.of_entry, pairs.of_entry),
        Tallies(word_states, beta[pairs.items], next(totals), next(totals), switches),
    )


def slots_of(units: Ints, unit_count: int, lengths: Ints, items: Ints, item_counts: Ints) -> Slots:
    """Number the distinct combinations of a token's unit (its word or pair) with an item of its sentence."""
    sizes, item_starts = item_counts.repeat(lengths), bounds_of(item_counts)[:-1].repeat(lengths)
    groups = bounds_of(np.bincount(units, sizes, unit_count).astype(np.int64))
    of_entry, slot_items, grouped = (np.empty(groups[-1], np.int32) for _ in range(3))
    slots = Slots(of_entry, slot_items, np.zeros(unit_count + 1, np.int64))
    slot_of_item = np.full(items.max(initial=0) + 1, NONE, np.int64)
    _number_slots(units, sizes, item_starts, items.astype(np.int32), groups, grouped, slot_of_item, slots)
    return slots._replace(items=slots.items[: slots.bounds[-1]].copy())


@njit(nogil=True, cache=True)
def _number_slots(
    units: Ints,
    sizes: Ints,
    item_starts: Ints,
    items: Ints,
    groups: Ints,
    grouped: Ints,
    slot_of_item: Ints,
    slots: Slots,
) -> None:
    """A counting sort brings each unit's entries together. Visiting them in place would miss the cache."""
    of_entry, slot_items, bounds = slots
    for token in range(len(units) - 1, -1, -1):  # Each group's start moves on to its end.
        start = groups[units[token]]
        groups[units[token]] += sizes[token]
        for own in range(sizes[token]):
            grouped[start + own] = items[item_starts[token] + own]
    start = count = 0
    for unit in range(len(bounds) - 1):
        for place in range(start, groups[unit]):
            item = grouped[place]
            if slot_of_item[item] < bounds[unit]:
                slot_of_item[item], slot_items[count] = count, item
                count += 1
            grouped[place] = slot_of_item[item]
        start, bounds[unit + 1] = groups[unit], count
    entry = 0
    for token in range(len(units)):
        groups[units[token]] -= sizes[token]
        start = groups[units[token]]
        for own in range(sizes[token]):
            of_entry[entry + own] = grouped[start + own]
        entry += sizes[token]


def marginals(layout: Layout, posterior: Floats) -> tuple[Floats, Floats]:
    """From each entry's posterior for y = 0 and 1: each token's chance of y = 1, and of each of its codes.

    The second has a row for each token and code of its sentence, and a column for each y.
    """
    paired = np.zeros(len(layout.words))
    carried = np.zeros((np.diff(layout.bounds) @ layout.code_counts, 2))
    _add_marginals(layout, posterior, paired, carried)
    return paired, carried


@njit(nogil=True, cache=True)
def _add_marginals(layout: Layout, posterior: Floats, paired: Floats, carried: Floats) -> None:
    entry = row = 0
    for sentence in range(len(layout.code_counts)):
        codes = layout.code_counts[sentence]
        for token in range(layout.bounds[sentence], layout.bounds[sentence + 1]):
            for state in range(1 + codes * (codes + 1) // 2):
                paired[token] += posterior[entry, 1]
                for code in (LOW[state], HIGH[state]):
                    if code != NONE:
                        carried[row + code, 0] += posterior[entry, 0]
                        carried[row + code, 1] += posterior[entry, 1]
                entry += 1
            row += codes

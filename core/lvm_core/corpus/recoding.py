"""The acts that make a coder's codes what they ask for, whether at the keyboard or through a file."""

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints, Mask
from lvm_core.corpus.codebook import Codebook, parent_columns
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.deriving import columns_of, ids_of
from lvm_core.corpus.log import (
    MARK,
    WITHDRAW,
    Acts,
    Log,
    acts_of,
    as_kind,
    joined,
    readings_of,
    renumbered,
    standing,
    union,
    without,
)
from lvm_core.corpus.units import WORD, Units, document_at, offset_at


def acts_for_codes(coding: Coding, categories: Codebook, rows: Ints, codes: Codes, informed: bool) -> Acts:
    """Give these distinct rows these codes. A missing one, or one that holds already, asks for nothing.

    A new yes is a passage of the whole unit. A no withdraws the passages there, also a descendant's, and
    keeps what they have in other units.
    """
    units, ids, layers = coding.units, ids_of(categories), coding.layers_of(rows)
    present = layers.latest if informed else layers.blind
    changed = (codes != MISSING) & (codes != present)
    lines, columns = (changed & (codes == YES)).nonzero()
    acts = [acts_of(MARK, units.lows[rows[lines]], units.highs[rows[lines]], ids[columns], informed)]
    unwanted = _with_descendants(changed & (present == YES), categories) & (present == YES)
    if unwanted.any():
        acts.append(_withdrawals(coding, categories, rows, unwanted, informed))
    read = (changed & ((codes == NO) | (present == MISSING))) | unwanted
    return joined([readings_of(units.lows[rows], units.highs[rows], ids, read, informed), *acts])


def acts_for_passages(coding: Coding, marks: Acts, informed: bool) -> Acts:
    """Mark these passages, unless they stand. Words in a unit take the place of a code on the whole of it."""
    units = coding.units
    numbers, rows = units.touching(marks["low"], marks["high"])
    present = coding.passages(rows if len(rows) else None, blind=not informed)
    within = (marks["low"][numbers] >= units.lows[rows]) & (marks["high"][numbers] <= units.highs[rows])
    wholes = acts_of(WITHDRAW, units.lows[rows], units.highs[rows], marks["category"][numbers], informed)
    wholes = without(wholes[within], marks)
    return joined(
        [without(wholes, without(wholes, present)), as_kind(without(marks, present), MARK, informed)]
    )


def with_merged_category(coding: Coding, categories: Codebook, source: int, target: int) -> Coding:
    """With all that was read and marked for the source given to the target too, blind and informed."""
    acts = coding.log.acts
    own, taken = (renumbered(acts, {category: target}) for category in (target, source))
    # The acts keep their times, so that two copies which make the same merge hold the same acts.
    log = Log().extended(union(acts, taken))
    for informed in False, True:
        merged = renumbered(log.acts, {target: target})
        first, second, found = (standing(a if informed else a[~a["informed"]]) for a in (own, taken, merged))
        wanted = joined([first, second])
        marks, withdrawals = without(wanted, found), without(found, wanted)
        log = log.followed_by(
            joined([as_kind(marks, MARK, informed), as_kind(withdrawals, WITHDRAW, informed)])
        )
    estimates = coding.estimates
    if estimates and {source, target} <= {*estimates.ids.tolist()}:
        values, pair = estimates.values.copy(), np.isin(estimates.ids, [source, target])
        values[:, pair] = np.fmax(*values[:, pair].T)[:, None]
        estimates = estimates._replace(values=values)
    return Coding.from_log(log, coding.units, categories, estimates)


def _with_descendants(cells: Mask, categories: Codebook) -> Mask:
    cells, parents = cells.copy(), parent_columns(categories)
    for column, parent in enumerate(parents):
        while parent is not None:
            cells[:, column] |= cells[:, parent]
            parent = parents[parent]
    return cells


def _withdrawals(coding: Coding, categories: Codebook, rows: Ints, unwanted: Mask, informed: bool) -> Acts:
    units, order = coding.units, np.argsort(rows)
    passages = coding.passages(rows[unwanted.any(axis=1)], blind=not informed)
    numbers, found = units.touching(passages["low"], passages["high"], rows)
    lines = order[rows.searchsorted(found, sorter=order)]
    hit = unwanted[lines, columns_of(passages["category"][numbers], categories)]
    numbers, found = numbers[hit], found[hit]
    remains = []
    for number, own in zip(*_grouped(numbers, found), strict=True):
        low, high, category = passages[["low", "high", "category"]][number].item()
        for start, end in zip([low, *units.highs[own]], [*units.lows[own], high], strict=True):
            if rest := _with_words(units, start, end):
                remains.append(acts_of(MARK, *rest, category, informed))
    return joined([as_kind(passages[np.unique(numbers)], WITHDRAW, informed), *remains])


def _grouped(keys: Ints, values: Ints) -> tuple[Ints, list[Ints]]:
    distinct, firsts = np.unique(keys, return_index=True)
    return distinct, np.split(values, firsts)[1:]


def _with_words(units: Units, low: Ints, high: Ints) -> tuple[Ints, Ints] | None:
    """The stretch without the white space around it, if it has a word."""
    text = units.documents[int(document_at(low))].text[offset_at(low) : offset_at(high)]
    if not WORD.search(text):
        return None
    return high - len(text.lstrip()), low + len(text.rstrip())

"""Shares by group and their differences as tables, with the words that say what they rest on."""

import math
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np

from lvm_core.analysis.groups import Groups
from lvm_core.analysis.model_coders import FROM_A_FILE
from lvm_core.arrays import Floats
from lvm_core.evaluation.intervals import MIN_GROUPS, Estimate
from lvm_core.evaluation.shares.audited import MIN_AUDITED
from lvm_core.study.project import Project
from lvm_core.tables.table import Cell, ResultTable, count_cell, notes_on_undefined, number_cell
from lvm_core.wording import counted, listed

ALL_PAIRS, ALL_PAIRS_IN_JSON = 4, 50
"""Up to this many groups, every pair is compared. More are each compared with the largest."""
ROUGH_NOTE = "* Rough: too little is coded blind to know how far off it is."


def shares_table(groups: Groups, columns: Sequence[int]) -> ResultTable:
    """A row for each group. The last columns are these categories."""
    rows = [
        [
            Cell(name),
            count_cell(groups.sizes[group]),
            hand_coded_cell(groups, group, columns),
            *(share_cell(groups, group, column) for column in columns),
        ]
        for group, name in enumerate(groups.names)
    ]
    header = [" · ".join(groups.variables), f"{groups.unit.capitalize()}s", "Hand-coded"]
    header += [heading(groups, column) for column in columns]
    return ResultTable(title_of(groups), header, rows, [*_marks(groups, columns), *notes_on_undefined(rows)])


def categories_table(groups: Groups, columns: Sequence[int], chosen: Sequence[int]) -> ResultTable:
    """The same turned on its side, for a few groups: a row for each category."""
    rows = [
        [Cell(heading(groups, column)), *(share_cell(groups, group, column) for group in chosen)]
        for column in columns
    ]
    header = ["Category", *(groups.names[group] for group in chosen)]
    notes = [sizes_note(groups, columns, chosen), *_marks(groups, columns), *notes_on_undefined(rows)]
    return ResultTable(title_of(groups), header, rows, notes)


def differences_table(
    groups: Groups, pairs: Sequence[tuple[int, int]], columns: Sequence[int]
) -> ResultTable:
    """A row for each pair of groups."""
    rows = []
    for first, second in pairs:
        gap, rough = groups.difference(first, second), groups.rough[first] | groups.rough[second]
        cells = [
            number_cell(*np.multiply(100, gap.at(column)), form="+.1f", reason=_why_no_gap(rough[column]))
            for column in columns
        ]
        rows.append([Cell(f"{groups.names[first]} − {groups.names[second]}"), *cells])
    notes = list(dict.fromkeys(cell.reason for row in rows for cell in row if cell.undefined))
    if sum(bool(cell.interval) for row in rows for cell in row) > 1:
        notes.append("Each interval holds for its own comparison, and makes no allowance for the others.")
    header = ["Groups", *(groups.categories[column].name for column in columns)]
    return ResultTable("Differences in percentage points", header, rows, notes)


def comparison_tables(groups: Groups, columns: Sequence[int], across: int) -> list[ResultTable]:
    """The shares and then the usual differences, with at most so many categories across a table."""
    count, pairs = len(groups.names), usual_pairs(groups) if groups.times is None else []
    if count <= ALL_PAIRS:
        gaps = [differences_table(groups, pairs, columns).turned("Category")] if pairs else []
        return [categories_table(groups, columns, range(count)), *gaps]
    pages = [columns[start : start + across] for start in range(0, len(columns), across)]
    gaps = [differences_table(groups, pairs, page) for page in pages if pairs]
    return [*(shares_table(groups, page) for page in pages), *gaps]


def usual_pairs(groups: Groups) -> list[tuple[int, int]]:
    count, largest = len(groups.names), int(groups.sizes.argmax())
    if count <= ALL_PAIRS:
        return list(combinations(range(count), 2))
    return [(group, largest) for group in range(count) if group != largest]


def share_cell(groups: Groups, group: int, column: int) -> Cell:
    reason = f"No {groups.unit} of the group is coded" + (" and has a weight." if groups.weight else ".")
    return number_cell(*groups.shares.at(group, column), form=".1%", reason=reason)


def hand_coded_cell(groups: Groups, group: int, columns: Sequence[int]) -> Cell:
    """The part of the group that is coded by hand, from the least to the most among these categories."""
    parts = groups.hand_coded[group, list(columns)] / groups.sizes[group]
    return Cell(percent_range(parts), float(parts.min()))


def percent_range(parts: Floats) -> str:
    return " to ".join(dict.fromkeys(map(_percent, (parts.min(), parts.max()))))


def sizes_note(groups: Groups, columns: Sequence[int], chosen: Sequence[int]) -> str:
    return " ".join(
        f"{groups.names[group]}: {counted(groups.sizes[group], groups.unit)}, "
        f"{hand_coded_cell(groups, group, columns).text} hand-coded."
        for group in chosen
    )


def title_of(groups: Groups) -> str:
    by = f" by {' and '.join(groups.variables)}" if groups.variables else ""
    return f"{measure_of(groups)}{by}"


def measure_of(groups: Groups) -> str:
    return f"{'Weighted share' if groups.weight else 'Share'} of {groups.unit}s"


def heading(groups: Groups, column: int) -> str:
    return groups.categories[column].name + "*" * bool(groups.rough[:, column].any())


def basis_of(project: Project, groups: Groups) -> list[str]:
    """Whose codes the shares count, and what was done about the model's errors."""
    notes, unit, model = [], groups.unit, groups.model
    if groups.audited.any() and (audit := project.audit):
        notes.append(f"Corrected by an audit of {counted(len(audit.rows), unit)}, drawn at random.")
        if seen := len(audit.rows_not_blind(project.corpus, project.truth_coder)):
            notes.append(
                f"Of these, {seen:,} had a code that was not made blind, which may favour the model."
            )
    if groups.calibrated.any():
        where = "Where nobody has coded"
        if groups.audited.any():
            where = f"For a later category, or a group with under {MIN_AUDITED} audited {unit}s"
        notes.append(
            f"{where}, shares come from the model's probabilities, calibrated on the blind hand codes. "
            f"That assumes that coded and uncoded {unit}s are alike."
        )
        unchecked = (groups.calibrated & (groups.hand_coded == 0)).any(axis=1)
        if count := int(unchecked.sum()):
            notes.append(
                f"By {' and '.join(groups.variables)}, {counted(count, 'group')} had no hand code to test "
                "that on, so differences may be understated. Code some of every group, or audit."
            )
    if (groups.rough & (groups.by_model > 0)).any() and not groups.calibrated.any():
        notes.append("Where nobody has coded, shares come from the model's unchecked suggestions.")
    if not groups.by_model.any():
        notes.append("These shares count hand codes alone.")
    elif model and not model.results:
        notes += [f"The model's codes were imported, as those of “{model.name}”.", FROM_A_FILE]
    if left_out := int(
        (groups.sizes[:, None] - groups.hand_coded - groups.by_model).sum(axis=0).max(initial=0)
    ):
        notes.append(f"A share leaves out the {unit}s that have no code for it: up to {left_out:,}.")
    if groups.weight:
        weightless = int(np.count_nonzero(groups.grouping.weights == 0))
        notes.append(f"Each {unit} is weighted by “{groups.weight}”.")
        notes += [f"That leaves out {counted(weightless, unit)} without a weight."] * bool(weightless)
    return notes


def advice_of(groups: Groups, columns: Sequence[int]) -> str:
    """What to code so that these categories' rough shares get intervals. Empty where none is rough."""
    rough = [column for column in columns if groups.rough[:, column].any()]
    if not rough:
        return ""
    units, documents = np.max([groups.by_category[column].shortfall for column in rough], axis=0).tolist()
    more = " more" * any(groups.by_category[column].checked for column in rough)
    amount = f"about {10 * math.ceil(units / 10):,}{more}" if units else "some"
    where = f", in {counted(documents, f'{more} document'.strip())} at least" * bool(documents)
    which = (
        "The shares"
        if len(rough) == len(columns) > 1
        else "The shares of " + listed([groups.categories[column].name for column in rough], 3)
    )
    return (
        f"{which} are rough, so they have no interval and no difference. "
        f"Code {amount} random {groups.unit}s blind{where}."
    )


def scope_of(groups: Groups) -> list[str]:
    """What the intervals hold for, or why there are none. `advice_of` explains the rough shares."""
    shown, wanted = np.isfinite(groups.shares.low), np.isfinite(groups.shares.value) & ~groups.rough
    if not wanted.any():
        return []
    if not groups.general:
        if shown.any():
            return ["The 95% intervals are for these documents: for what coding them all by hand would give."]
        return ["A count of these documents has no interval."]
    if not shown.any():
        return [f"No group has the {MIN_GROUPS} documents that an interval for documents like these needs."]
    notes = ["The 95% intervals are for documents like these, as if each had been drawn at random."]
    if (shown & (groups.by_model > 0)).any():
        notes.append("They include the model's error.")
    if (wanted & ~shown).any():
        notes.append(f"A group of fewer than {MIN_GROUPS} documents has too few for such an interval.")
    return notes


def group_values(groups: Groups) -> dict[str, Any]:
    """For a script. NaN and None stand for what is withheld."""
    names, pairs = groups.names, list(permutations(range(len(groups.names)), 2))
    if len(names) > ALL_PAIRS_IN_JSON:
        pairs = [ordered for pair in usual_pairs(groups) for ordered in (pair, pair[::-1])]
    gaps = {pair: groups.difference(*pair) for pair in pairs}

    def figure(key: str, estimate: Estimate, *index: int) -> dict[str, Any]:
        value, low, high = estimate.at(*index)
        return {key: value, "interval": None if math.isnan(low) else [low, high]}

    def of(column: int) -> dict[str, Any]:
        differences: dict[str, dict[str, Any]] = {name: {} for name in names}
        for (first, second), gap in gaps.items():
            differences[names[first]][names[second]] = figure("difference", gap, column)
        shares = {
            name: {
                **figure("share", groups.shares, group, column),
                "units": int(groups.sizes[group]),
                "hand_coded": float(groups.hand_coded[group, column] / groups.sizes[group]),
                "basis": _basis(groups, group, column),
            }
            for group, name in enumerate(names)
        }
        return {"groups": shares, "differences": differences, "advice": advice_of(groups, [column]) or None}

    return {
        "by": groups.variables,
        "weight": groups.weight,
        "unit": groups.unit,
        "model": groups.model.name if groups.model and groups.by_model.any() else None,
        "intervals": "like-these" if groups.general else "these",
        "categories": {category.name: of(column) for column, category in enumerate(groups.categories)},
    }


def _basis(groups: Groups, group: int, column: int) -> str:
    kinds = {"rough": groups.rough, "audited": groups.audited, "calibrated": groups.by_model}
    return next((kind for kind, where in kinds.items() if where[group, column]), "counted")


def _why_no_gap(rough: bool) -> str:
    return f"A difference is undefined where a group has {'only a rough' if rough else 'no'} share."


def _percent(part: float) -> str:
    """Neither none nor all unless it is so."""
    return "<1%" if 0 < part < 0.01 else ">99%" if 0.99 < part < 1 else f"{part:.0%}"


def _marks(groups: Groups, columns: Sequence[int]) -> list[str]:
    return [ROUGH_NOTE] * bool(groups.rough[:, list(columns)].any())

"""Shares by group and their differences as tables, with the words that say what they rest on."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from lvm_core.analysis.groups import Groups
from lvm_core.arrays import MISSING
from lvm_core.evaluation.intervals import MIN_GROUPS
from lvm_core.evaluation.prevalence import MIN_AUDITED
from lvm_core.study.project import Project
from lvm_core.tables.table import Cell, ResultTable, count_cell, notes_on_undefined, number_cell

ALL_PAIRS = 4
"""Up to this many groups, every pair is compared. More are each compared with the largest."""


def shares_table(groups: Groups, columns: Sequence[int]) -> ResultTable:
    """A row for each group. The last columns are these categories."""
    counts = {"Sentences": groups.sizes} | ({"Audited": groups.audited} if groups.corrected.any() else {})
    rows = [
        [
            Cell(name),
            *(count_cell(count[group]) for count in counts.values()),
            *(share_cell(groups, group, column) for column in columns),
        ]
        for group, name in enumerate(groups.names)
    ]
    header = [groups.variable or "", *counts, *(_heading(groups, column) for column in columns)]
    title = f"Share of sentences by {groups.variable}" if groups.variable else "Share of all sentences"
    return ResultTable(title, header, rows, [*_marks(groups, columns), *notes_on_undefined(rows)])


def categories_table(groups: Groups, columns: Sequence[int], chosen: Sequence[int]) -> ResultTable:
    """The same turned on its side, for a few groups: a row for each category."""
    rows = [
        [Cell(_heading(groups, column)), *(share_cell(groups, group, column) for group in chosen)]
        for column in columns
    ]
    header = ["Category", *(groups.names[group] for group in chosen)]
    sizes = [f"{groups.names[group]} {groups.sizes[group]:,}" for group in chosen] if groups.variable else []
    notes = [f"Sentences: {'; '.join(sizes)}."] if sizes else []
    return ResultTable(
        "Share of sentences", header, rows, [*notes, *_marks(groups, columns), *notes_on_undefined(rows)]
    )


def share_cell(groups: Groups, group: int, column: int) -> Cell:
    reason = "No sentence of the group is coded."
    if groups.corrected[column]:
        reason = f"The audit drew fewer than {MIN_AUDITED} sentences of the group."
    return number_cell(*groups.shares.at(group, column), form=".1%", reason=reason)


def differences_table(
    groups: Groups, pairs: Sequence[tuple[int, int]], columns: Sequence[int]
) -> ResultTable:
    rows = []
    for first, second in pairs:
        gap = groups.difference(first, second)
        reason = "One of the two groups has no share."
        cells = [
            number_cell(*np.multiply(100, gap.at(column)), form="+.1f", reason=reason) for column in columns
        ]
        rows.append([Cell(f"{groups.names[first]} − {groups.names[second]}"), *cells])
    notes = [*_marks(groups, columns), *notes_on_undefined(rows)]
    if sum(bool(cell.interval) for row in rows for cell in row) > 1:
        notes.append("Each interval holds for its own comparison, and makes no allowance for the others.")
    header = ["Groups", *(_heading(groups, column) for column in columns)]
    return ResultTable("Differences in percentage points", header, rows, notes)


def usual_pairs(groups: Groups) -> list[tuple[int, int]]:
    count, largest = len(groups.names), int(groups.sizes.argmax())
    if count <= ALL_PAIRS:
        return list(combinations(range(count), 2))
    return [(group, largest) for group in range(count) if group != largest]


def basis_of(project: Project, groups: Groups) -> list[str]:
    """Whose codes the shares count, and what was done about the model's errors."""
    notes = []
    if groups.corrected.any() and (audit := project.audit):
        notes.append(f"Corrected by an audit of {len(audit.rows):,} sentences, drawn at random.")
        if seen := len(audit.rows_not_blind(project.corpus, project.truth_coder)):
            notes.append(
                f"Of these, {seen:,} had a code that was not made blind, which may favour the model."
            )
        if groups.uncorrected.any():
            notes.append("Categories that the audit did not include are uncorrected.")
    elif groups.uncorrected.any():
        notes.append("Uncorrected: these shares include the model's errors.")
        if groups.imported:
            notes.append(f"Its codes were imported, as those of “{groups.imported}”.")
    else:
        notes.append("These shares count hand codes alone.")
    if uncoded := np.count_nonzero((groups.codes[:, ~groups.corrected] == MISSING).any(axis=1)):
        notes.append(f"Sentences with no code for a category stay out of its share: {uncoded:,} in all.")
    return notes


def scope_of(groups: Groups) -> list[str]:
    """What the intervals speak of, or why there are none."""
    if not groups.general:
        if groups.corrected.any():
            return ["The 95% intervals speak of these documents: of what coding them all by hand would give."]
        return ["A count of these documents has no interval."]
    if np.isnan(groups.shares.low).all():
        return [f"No group has the {MIN_GROUPS} documents that an interval for documents like these needs."]
    notes = ["The 95% intervals speak of documents like these, as if each had been drawn at random."]
    if groups.uncorrected.any():
        notes.append("They make no allowance for the model's errors in an uncorrected share.")
    if any(math.isnan(low) for low in groups.shares.low[np.isfinite(groups.shares.value)]):
        notes.append(f"A group of fewer than {MIN_GROUPS} documents has too few for such an interval.")
    return notes


def _heading(groups: Groups, column: int) -> str:
    return groups.categories[column].name + ("*" if groups.uncorrected[column] else "")


def _marks(groups: Groups, columns: Sequence[int]) -> list[str]:
    return ["* Uncorrected for the model's errors."] if groups.uncorrected[list(columns)].any() else []

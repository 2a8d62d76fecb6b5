"""One model's held-out scores and its learning curve, as tables."""

from collections.abc import Collection, Sequence

import numpy as np

from lvm_core.arrays import Mask
from lvm_core.corpus.codebook import Codebook, name_key, outline
from lvm_core.evaluation.assessment import Assessment
from lvm_core.evaluation.intervals import MIN_GROUPS, Estimate
from lvm_core.evaluation.learning import SHARES, LearningCurve
from lvm_core.evaluation.scores import Measures, Outcomes
from lvm_core.tables.table import Cell, ResultTable, count_cell, notes_on_undefined, number_cell

MICRO, MACRO = "Micro average", "Macro average"
HAND_SET_NOTE = "* Hand-set threshold. It was chosen with the scores in view, so they are optimistic."
UNAVERAGED_NOTE = "† Left out of the averages."
NO_AVERAGE = "No category in the averages both occurs and is predicted."
_VALUEEVAL_NAMES = "self-direction: thought", "universalism: concern", "be creative"
MEASURE_NAMES = Measures("Precision", "Recall", "F1")
SENTENCES_BEHIND = {
    "precision": "false alarms, then hits",
    "recall": "misses, then hits",
    "f1": "false alarms, misses, then hits",
    "support": "coded by hand",
}
"""What `rows_behind` lists, in the order of a score table's columns."""


def score_table(
    title: str,
    categories: Codebook,
    assessment: Assessment,
    hand_set: Collection[int] = (),
    notes: Sequence[str] = (),
    digits: int = 3,
) -> ResultTable:
    """A row for each category, then the two averages. `hand_set` holds the positions of categories."""
    counts, averaged, form = assessment.counts, assessment.scores.averaged, f".{digits}f"
    rows = [
        [
            Cell(marked(category.name, column in hand_set, not averaged[column])),
            *measure_cells(assessment.categories, column, form=form, reason=why_undefined(counts, column)),
            count_cell(counts.support[column]),
        ]
        for column, category in enumerate(categories)
    ]
    support = count_cell(counts.support[averaged].sum())
    by_hand = any(averaged[column] for column in hand_set)
    for name, measures in (MICRO, assessment.micro), (MACRO, assessment.macro):
        rows.append(
            [Cell(marked(name, by_hand)), *measure_cells(measures, form=form, reason=NO_AVERAGE), support]
        )
    notes = [*notes, *notes_on_marks(hand_set, averaged)]
    for title_of_level, level in by_level(categories, assessment).items():
        micro, macro = (number_cell(*average.f1.at(), form=form) for average in (level.micro, level.macro))
        notes.append(f"{title_of_level}: micro-F1 {micro}, macro-F1 {macro}.")
    if is_valueeval(categories):
        official = number_cell(*assessment.valueeval.at(), form=form)
        notes.append(f"ValueEval score (the harmonic mean of macro precision and macro recall): {official}.")
    notes += [
        *notes_on_undefined(rows),
        interval_note(assessment.resamples.group_count, [cell for row in rows for cell in row[1:-1]]),
    ]
    return ResultTable(title, ("Category", *MEASURE_NAMES, "Support"), rows, notes)


def by_level(categories: Codebook, assessment: Assessment) -> dict[str, Assessment]:
    """The averages of each level of a tree, by its title. A flat codebook has none."""
    depths = np.array([depth for _, depth in sorted(outline(categories))])
    levels = np.unique(depths).tolist() if depths.any() else []
    return {
        f"Level {depth + 1}" if depth else "Top level": assessment.within(depths == depth) for depth in levels
    }


def is_valueeval(categories: Codebook) -> bool:
    """Whether these are that task's values, for which alone its official score means anything."""
    return any(name_key(category.name) in _VALUEEVAL_NAMES for category in categories)


def learning_table(curve: LearningCurve) -> ResultTable:
    rows = [
        [
            count_cell(round(sentences)),
            count_cell(round(documents)),
            *(number_cell(*average.f1.at(), reason=NO_AVERAGE) for average in (scores.micro, scores.macro)),
        ]
        for sentences, documents, scores in zip(
            curve.sentences, curve.documents, curve.assessments, strict=True
        )
    ]
    header = f"Training {curve.unit}s", "Documents", "Micro-F1", "Macro-F1"
    return ResultTable("Learning curve", header, rows, [outlook_of(curve), *notes_on_undefined(rows)])


def outlook_of(curve: LearningCurve) -> str:
    gain = number_cell(*curve.last_doubling.macro.f1.at(), form="+.3f")
    half, whole = curve.sentences[SHARES.index(0.5)], curve.sentences[-1]
    change = f"From {half:,.0f} training {curve.unit}s to {whole:,.0f}, macro-F1 changed by {gain}."
    return f"{curve.outlook.value} {change}"


def marked(name: str, hand_set: bool = False, unaveraged: bool = False) -> str:
    """The marks come first, where cutting a long name short cannot hide them."""
    marks = "*" * hand_set + "†" * unaveraged
    return f"{marks} {name}" if marks else name


def notes_on_marks(hand_set: Collection[int], averaged: Mask) -> list[str]:
    return [HAND_SET_NOTE] * bool(hand_set) + [UNAVERAGED_NOTE] * (not averaged.all())


def measure_cells(
    measures: Measures[Estimate], *index: int, form: str = ".3f", reason: str = ""
) -> list[Cell]:
    return [number_cell(*estimate.at(*index), form=form, reason=reason) for estimate in measures]


def why_undefined(counts: Outcomes, column: int, coder: str = "The model") -> str:
    if not counts.scored[column]:
        return "Not scored yet: that takes blind codes, both with and without it, on held-out text."
    if not counts.support[column]:
        return "Nothing that is scored has the code."
    return "" if counts.given[column] else f"{coder} never gives the code."


def interval_note(groups: int, cells: Sequence[Cell]) -> str:
    """About the cells that should have an interval."""
    if groups < MIN_GROUPS:
        return f"Too few documents for intervals: they need {MIN_GROUPS} documents or groups, not {groups}."
    note = f"95% intervals come from resampling {groups:,} documents or groups."
    if any(not cell.interval and not cell.undefined for cell in cells):
        note += " A figure without one rests on too few of them, or is the same in all."
    return note

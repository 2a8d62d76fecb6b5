"""One model's held-out scores and its learning curve, as tables."""

from collections.abc import Collection, Sequence

from lvm_core.arrays import Mask
from lvm_core.corpus.codebook import Codebook
from lvm_core.evaluation.assessment import Assessment
from lvm_core.evaluation.intervals import MIN_GROUPS, Estimate
from lvm_core.evaluation.learning import SHARES, LearningCurve
from lvm_core.evaluation.scores import Measures, Outcomes
from lvm_core.tables.table import Cell, ResultTable, count_cell, notes_on_undefined, number_cell

MICRO, MACRO = "Micro average", "Macro average"
HAND_SET_NOTE = "* Hand-set threshold. It was chosen with the scores in view, so they are optimistic."
UNAVERAGED_NOTE = "† Left out of the averages."
NO_AVERAGE = "No category in the averages both occurs and is predicted."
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
    official = number_cell(*assessment.valueeval.at(), form=form)
    notes = [
        *notes,
        *notes_on_marks(hand_set, averaged),
        f"ValueEval score (the harmonic mean of macro precision and macro recall): {official}.",
        *notes_on_undefined(rows),
        interval_note(assessment.resamples.group_count, [cell for row in rows for cell in row[1:-1]]),
    ]
    return ResultTable(title, ("Category", *MEASURE_NAMES, "Support"), rows, notes)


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
    header = "Training sentences", "Documents", "Micro-F1", "Macro-F1"
    return ResultTable("Learning curve", header, rows, [outlook_of(curve), *notes_on_undefined(rows)])


def outlook_of(curve: LearningCurve) -> str:
    gain = number_cell(*curve.last_doubling.macro.f1.at(), form="+.3f")
    half, whole = curve.sentences[SHARES.index(0.5)], curve.sentences[-1]
    change = f"From {half:,.0f} training sentences to {whole:,.0f}, macro-F1 changed by {gain}."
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
        return "No sentence has both a blind code and a held-out prediction."
    if not counts.support[column]:
        return "No scored sentence has the code."
    return "" if counts.given[column] else f"{coder} never gives the code."


def interval_note(groups: int, cells: Sequence[Cell]) -> str:
    """About the cells that should have an interval."""
    if groups < MIN_GROUPS:
        return f"Too few documents for intervals: they need {MIN_GROUPS} documents or groups, not {groups}."
    note = f"95% intervals come from resampling {groups:,} documents or groups."
    if any(not cell.interval and not cell.undefined for cell in cells):
        note += " A figure without one rests on too few of them, or is the same in all."
    return note

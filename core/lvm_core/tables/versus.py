"""A model as one more coder, as tables and verdicts."""

import math
from collections.abc import Collection, Sequence
from typing import Any

from lvm_core.corpus.codebook import Codebook
from lvm_core.evaluation.agreement import Agreement
from lvm_core.evaluation.alternative_annotator import MIN_CODERS, AlternativeAnnotator
from lvm_core.evaluation.versus import MARGIN, Versus, verdict
from lvm_core.tables.agreement import agreement_values
from lvm_core.tables.comparison import estimate_values
from lvm_core.tables.scores import (
    MACRO,
    MEASURE_NAMES,
    MICRO,
    NO_AVERAGE,
    interval_note,
    marked,
    measure_cells,
    notes_on_marks,
    score_table,
    why_undefined,
)
from lvm_core.tables.table import (
    UNDEFINED,
    Cell,
    ResultTable,
    count_cell,
    joined,
    notes_on_undefined,
    number_cell,
    p_cell,
)
from lvm_core.wording import counted

VERDICT_NOTE = (
    "“As good as a human” means that the whole interval of the difference in F1 "
    f"lies within {MARGIN} of zero."
)


def versus_table(
    categories: Codebook, versus: Versus, hand_set: Collection[int] = (), digits: int = 3
) -> ResultTable:
    """A row for each category, then the two averages: each side's F1, their difference and the verdict."""
    form, human, model, gap = f".{digits}f", versus.human, versus.model, versus.difference
    averaged = model.scores.averaged

    def line(name: str, figures: Sequence[tuple[float, float, float]], reason: str) -> list[Cell]:
        *scores, (value, low, high) = figures
        return [
            Cell(name),
            *(number_cell(*score, form=form, reason=reason) for score in scores),
            number_cell(value, low, high, form=f"+{form}", reason=reason),
            Cell(UNDEFINED, reason=reason) if math.isnan(value) else Cell(verdict(low, high).value),
        ]

    rows = [
        line(
            marked(category.name, column in hand_set, not averaged[column]),
            [f1.at(column) for f1 in (human.categories.f1, model.categories.f1, versus.category_differences)],
            why_no_versus(versus, column),
        )
        for column, category in enumerate(categories)
    ]
    by_hand = any(averaged[column] for column in hand_set)
    no_average = NO_AVERAGE if versus.second_coders else why_no_versus(versus, 0)
    rows.append(
        line(marked(MICRO, by_hand), [side.micro.f1.at() for side in (human, model, gap)], no_average)
    )
    rows.append(
        line(marked(MACRO, by_hand), [side.macro.f1.at() for side in (human, model, gap)], no_average)
    )
    notes = [*notes_on_marks(hand_set, averaged), *notes_on_undefined(rows)]
    if versus.second_coders:
        z, p = versus.z_test()
        notes = [
            versus_summary(versus),
            *notes,
            VERDICT_NOTE,
            interval_note(human.resamples.group_count, [cell for row in rows for cell in row[1:4]]),
            f"The paper's z-test on micro-F1: z is {number_cell(z, form='.2f')}, and p is {p_cell(p)}.",
        ]
    header = "Category", "Human F1", "Model F1", "Difference", "Verdict on the model"
    return ResultTable(f"{versus.name} as one more coder", header, rows, notes)


def versus_detail_table(categories: Codebook, versus: Versus) -> ResultTable:
    """Precision and recall side by side, as in the paper's Table 6."""
    sides = (versus.human, "The second coder"), (versus.model, "The model")
    rows = [
        [
            Cell(category.name),
            count_cell(versus.model.counts.support[column]),
            *(
                measure_cells(side.categories, column, reason=why_undefined(side.counts, column, who))[
                    measure
                ]
                for measure in range(2)
                for side, who in sides
            ),
        ]
        for column, category in enumerate(categories)
    ]
    header = ["Category", "Support"]
    header += [f"{who} {measure.lower()}" for measure in MEASURE_NAMES[:2] for who in ("Human", "Model")]
    return ResultTable(
        f"{versus.name} and a human: precision and recall", header, rows, notes_on_undefined(rows)
    )


def single_coder_table(
    categories: Codebook, versus: Versus, hand_set: Collection[int] = (), digits: int = 3
) -> ResultTable:
    """The model's scores against the hand codes, which is all there is without a second coder."""
    units = counted(len(versus.overall.resamples.rows), versus.unit)
    notes = [f"On the {units} with a blind hand code.", why_no_versus(versus, 0)]
    return score_table(
        f"{versus.name} against the hand codes", categories, versus.overall, hand_set, notes, digits
    )


def replacement_table(contests: Sequence[Versus]) -> ResultTable:
    tests = {versus.name: versus.replacement for versus in contests if versus.replacement}
    rows = [
        [
            Cell(name),
            number_cell(test.winning_rate, form=".2f"),
            number_cell(test.advantage, form=".3f"),
            Cell(replacement_verdict(test)),
        ]
        for name, test in tests.items()
    ]
    header = "Model", "Winning rate", "Advantage", "Can it replace a coder?"
    notes = dict.fromkeys(map(replacement_note, tests.values()))
    return ResultTable("The alternative-annotator test", header, rows, list(notes))


def replacement_verdict(test: AlternativeAnnotator) -> str:
    """The answer to "Can it replace a coder?"."""
    beaten = f"it does about as well as {len(test.beaten)} of the {len(test.coders)} coders"
    if not test.passes:
        return f"No: {beaten}, and half are needed."
    if test.telling:
        return f"Yes: {beaten}."
    return "It passes, but so would a model that never gives a code. Go by F1 instead."


def replacement_note(test: AlternativeAnnotator) -> str:
    return (
        "Each coder is left out in turn, and set against the model at matching the other coders. The model "
        f"may trail by up to {test.epsilon:.0%} of the decisions (epsilon), since it costs less. The winning "
        "rate is the share of coders against whom it is shown to stay within that. The advantage is the "
        "share of decisions in which it does at least as well as the coder."
    )


def values_with_models(categories: Codebook, humans: Agreement, models: Sequence[Versus]) -> dict[str, Any]:
    """For a script. Models are among the pairs, and in no other coefficient."""

    def against(versus: Versus, column: int) -> dict[str, Any]:
        gaps = versus.category_differences
        figures = {"human_f1": versus.human.categories.f1, "model_f1": versus.model.categories.f1}
        values = estimate_values(
            {**figures, "difference": gaps, **versus.overall.categories._asdict()}, column
        )
        found = None if math.isnan(values["difference"]) else verdict(*gaps.at(column)[1:]).value
        return {**values, "verdict": found, "undefined": why_no_versus(versus, column) or None}

    def tested(test: AlternativeAnnotator | None) -> dict[str, Any]:
        names = "winning_rate", "advantage", "passes", "telling", "epsilon"
        lacking = f"The test needs {MIN_CODERS} human coders on the model's {humans.unit}s."
        words = replacement_verdict(test) if test else lacking
        return {**{name: getattr(test, name) if test else None for name in names}, "verdict": words}

    values = agreement_values(categories, humans, [pair for versus in models for pair in versus.pairs])
    for column, category in enumerate(categories):
        values["categories"][category.name]["models"] = {own.name: against(own, column) for own in models}
    return {**values, "alt_test": {versus.name: tested(versus.replacement) for versus in models}}


def versus_summary(versus: Versus) -> str:
    first = joined(versus.first_coders)
    if len(versus.first_coders) > 1:
        first = f"each {versus.unit}'s first coder by name"
    second = joined(versus.second_coders) + ", pooled" * (len(versus.second_coders) > 1)
    units = counted(len(versus.human.resamples.rows), versus.unit)
    return f"The model and a human ({second}) are scored against {first}, on the same {units}."


def why_no_versus(versus: Versus, column: int) -> str:
    if not versus.second_coders:
        return f"Whether a human would do better is unknown: none of these {versus.unit}s has two coders."
    return why_undefined(versus.model.counts, column)

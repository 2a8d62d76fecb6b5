"""Agreement among coders, and between the model and a human, as tables."""

import math
from collections.abc import Collection, Sequence
from typing import Any

from lvm_core.corpus.codebook import Codebook
from lvm_core.evaluation.agreement import Agreement
from lvm_core.evaluation.versus import MARGIN, Versus, verdict
from lvm_core.tables.comparison import estimate_values
from lvm_core.tables.scores import (
    HAND_SET_NOTE,
    MACRO,
    MEASURE_NAMES,
    MICRO,
    NO_AVERAGE,
    interval_note,
    marked,
    measure_cells,
    notes_on_marks,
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

VERDICT_NOTE = (
    "“As good as a human” means that the whole interval of the difference in F1 "
    f"lies within {MARGIN} of zero."
)
FROM_A_FILE = "An imported model's figures are fair only if it was not trained on these documents."


def agreement_table(
    categories: Codebook, agreement: Agreement, hand_set: Collection[int] = (), digits: int = 3
) -> ResultTable:
    rows = [
        [
            Cell(marked(category.name, column in hand_set)),
            count_cell(agreement.sentences[column]),
            *(
                number_cell(*estimate.at(column), form=form, reason=why_no_agreement(agreement, column))
                for estimate, form in (
                    (agreement.prevalence, ".1%"),
                    (agreement.kappa, f".{digits}f"),
                    (agreement.alpha, f".{digits}f"),
                    (agreement.raw, f".{digits}f"),
                    (agreement.positive, f".{digits}f"),
                )
            ),
        ]
        for column, category in enumerate(categories)
    ]
    header = "Category", "n", "Prevalence", "Kappa", "Alpha", "Raw agreement", "Positive agreement"
    notes = ["n counts the sentences that at least two of them coded blind.", *notes_on_undefined(rows)]
    if hand_set:
        notes.append(HAND_SET_NOTE)
    if len(agreement.coders) > 2:
        notes.append("Kappa is the mean over the pairs of coders, each weighted by how much both coded.")
    if agreement.documents:
        notes.append(interval_note(agreement.documents, [cell for row in rows for cell in row[2:]]))
    who = joined(agreement.coders) if len(agreement.coders) > 1 else "the coders"
    return ResultTable(f"Agreement of {who}", header, rows, notes)


def pairs_table(categories: Codebook, pairs: Sequence[Agreement]) -> ResultTable:
    rows = [
        [
            Cell(category.name),
            Cell(joined(pair.coders)),
            count_cell(pair.sentences[column]),
            number_cell(*pair.kappa.at(column), reason=why_no_agreement(pair, column)),
        ]
        for column, category in enumerate(categories)
        for pair in pairs
    ]
    notes = ["Kappa is undefined for any pair that is not listed: they have no sentence in common."]
    header = "Category", "Coders", "n", "Kappa"
    return ResultTable("Cohen's kappa for each pair", header, rows, [*notes, *notes_on_undefined(rows)])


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
    """Precision and recall side by side, as in the paper's ResultTable 6."""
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


def agreement_values(categories: Codebook, agreement: Agreement, models: Sequence[Versus]) -> dict[str, Any]:
    """For a script. NaN stands for undefined. Models are among the pairs, and in no other coefficient."""

    def of(measured: Agreement, column: int) -> dict[str, Any]:
        names = "prevalence", "kappa", "alpha", "raw", "positive"
        values = estimate_values({name: getattr(measured, name) for name in names}, column)
        reason = why_no_agreement(measured, column) if math.isnan(values["kappa"]) else None
        return {"n": int(measured.sentences[column]), **values, "undefined": reason}

    def against(versus: Versus, column: int) -> dict[str, Any]:
        gaps, sides = versus.category_differences, (versus.human.categories.f1, versus.model.categories.f1)
        values = estimate_values(
            dict(zip(("human_f1", "model_f1", "difference"), (*sides, gaps), strict=True)), column
        )
        found = None if math.isnan(values["difference"]) else verdict(*gaps.at(column)[1:]).value
        return {**values, "verdict": found, "undefined": why_no_versus(versus, column) or None}

    pairs = [*agreement.pairs, *(pair for versus in models for pair in versus.pairs)]
    return {
        "coders": agreement.coders,
        "categories": {
            category.name: {
                **of(agreement, column),
                "pairs": [{"coders": pair.coders, **of(pair, column)} for pair in pairs],
                "models": {versus.name: against(versus, column) for versus in models},
            }
            for column, category in enumerate(categories)
        },
    }


def versus_summary(versus: Versus) -> str:
    first = versus.first_coders[0] if len(versus.first_coders) == 1 else "each sentence's first coder by name"
    second = joined(versus.second_coders) + ", pooled" * (len(versus.second_coders) > 1)
    count = len(versus.human.resamples.rows)
    return f"The model and a human ({second}) are scored against {first}, on the same {count:,} sentences."


def why_no_agreement(agreement: Agreement, column: int) -> str:
    if len(agreement.coders) < 2:
        return "Agreement needs two human coders."
    if not agreement.sentences[column]:
        return "The coders have no blind-coded sentence in common."
    prevalence = agreement.prevalence.value[column]
    if prevalence == 0:
        return "Nobody used the code on the shared sentences."
    if prevalence == 1:
        return "Everybody gave the code to every shared sentence."
    if agreement.with_model:
        return "The model never gives the code."
    return "No pair of coders has both a yes and a no on its shared sentences."


def why_no_versus(versus: Versus, column: int) -> str:
    if not versus.second_coders:
        return "No sentence has two humans' blind codes and a held-out prediction."
    return why_undefined(versus.model.counts, column)

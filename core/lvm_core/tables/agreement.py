"""Agreement among coders, as tables."""

import math
from collections.abc import Collection, Sequence
from typing import Any

from lvm_core.corpus.codebook import Codebook
from lvm_core.evaluation.agreement import Agreement
from lvm_core.tables.comparison import estimate_values
from lvm_core.tables.scores import HAND_SET_NOTE, interval_note, marked
from lvm_core.tables.table import Cell, ResultTable, count_cell, joined, notes_on_undefined, number_cell


def agreement_table(
    categories: Codebook, agreement: Agreement, hand_set: Collection[int] = (), digits: int = 3
) -> ResultTable:
    rows = [
        [
            Cell(marked(category.name, column in hand_set)),
            count_cell(agreement.units[column]),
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
    notes = [overall_note(agreement, digits), f"n counts the {agreement.unit}s that two or more coded blind."]
    notes = [*filter(None, notes), *notes_on_undefined(rows)]
    if hand_set:
        notes.append(HAND_SET_NOTE)
    if len(agreement.coders) > 2:
        notes.append("Kappa is the mean over the pairs of coders, each weighted by how much both coded.")
    if agreement.documents:
        notes.append(interval_note(agreement.documents, [cell for row in rows for cell in row[2:]]))
    who = joined(agreement.coders) if len(agreement.coders) > 1 else "the coders"
    return ResultTable(f"Agreement of {who}, by {agreement.unit}", header, rows, notes)


def pairs_table(categories: Codebook, pairs: Sequence[Agreement]) -> ResultTable:
    rows = [
        [
            Cell(category.name),
            Cell(joined(pair.coders)),
            count_cell(pair.units[column]),
            number_cell(*pair.kappa.at(column), reason=why_no_agreement(pair, column)),
        ]
        for column, category in enumerate(categories)
        for pair in pairs
    ]
    notes = [f"A pair that is not listed has no {pairs[0].unit} in common."]
    header = "Category", "Coders", "n", "Kappa"
    return ResultTable("Cohen's kappa for each pair", header, rows, [*notes, *notes_on_undefined(rows)])


def overall_note(agreement: Agreement, digits: int) -> str:
    """Empty where there is no such figure."""
    alpha = agreement.set_alpha and number_cell(*agreement.set_alpha.at(), form=f".{digits}f")
    if not alpha or alpha.undefined:
        return ""
    return f"Krippendorff's alpha on each {agreement.unit}'s set of codes (MASI) is {alpha}."


def agreement_values(
    categories: Codebook, agreement: Agreement, more_pairs: Sequence[Agreement] = ()
) -> dict[str, Any]:
    """For a script. NaN stands for undefined."""

    def of(measured: Agreement, column: int) -> dict[str, Any]:
        names = "prevalence", "kappa", "alpha", "raw", "positive"
        values = estimate_values({name: getattr(measured, name) for name in names}, column)
        reason = why_no_agreement(measured, column) if math.isnan(values["kappa"]) else None
        return {"n": int(measured.units[column]), **values, "undefined": reason}

    pairs = [*agreement.pairs, *more_pairs]
    return {
        "coders": agreement.coders,
        "unit": agreement.unit,
        **(estimate_values({"masi_alpha": agreement.set_alpha}) if agreement.set_alpha else {}),
        "categories": {
            category.name: {
                **of(agreement, column),
                "pairs": [{"coders": pair.coders, **of(pair, column)} for pair in pairs],
            }
            for column, category in enumerate(categories)
        },
    }


def why_no_agreement(agreement: Agreement, column: int) -> str:
    unit = agreement.unit
    if len(agreement.coders) < 2:
        return "Agreement needs two human coders."
    if not agreement.units[column]:
        return f"The coders have no blind-coded {unit} in common."
    prevalence = agreement.prevalence.value[column]
    if prevalence == 0:
        return f"Nobody used the code on the shared {unit}s."
    if prevalence == 1:
        return f"Everybody gave the code to every shared {unit}."
    if agreement.with_model:
        return "The model never gives the code."
    return f"No pair of coders has both a yes and a no on its shared {unit}s."

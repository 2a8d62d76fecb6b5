"""A comparison of models as tables (the paper's Tables 3 to 5), and as plain values for a script."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from lvm_core.evaluation.assessment import Assessment
from lvm_core.evaluation.comparison import Comparison, Trial
from lvm_core.evaluation.intervals import Estimate
from lvm_core.evaluation.learning import LearningCurve
from lvm_core.evaluation.scores import Measures, ratio
from lvm_core.tables.scores import (
    NO_AVERAGE,
    by_level,
    interval_note,
    is_valueeval,
    marked,
    measure_cells,
    notes_on_marks,
    score_table,
    why_undefined,
)
from lvm_core.tables.table import Cell, ResultTable, count_cell, notes_on_undefined, number_cell, p_cell

Assessments = Mapping[str, Assessment]
_NO_Z = "The z-test needs some hits and some errors."
_Z_TEST_NOTE = (
    "z is the paper's test of the difference in micro-F1. It treats every code as independent, "
    "and ignores that the models share their test, so prefer the intervals."
)


def model_table(comparison: Comparison, assessments: Assessments, name: str) -> ResultTable:
    title = f"{name}, tested on {comparison.description}"
    return score_table(title, comparison.corpus.categories, assessments[name], notes=notes_of(comparison))


def summary_table(comparison: Comparison, assessments: Assessments) -> ResultTable:
    categories = comparison.corpus.categories
    official, levels = (
        is_valueeval(categories),
        {name: by_level(categories, own) for name, own in assessments.items()},
    )
    rows = [
        [
            Cell(name),
            *measure_cells(scores.micro, reason=NO_AVERAGE),
            number_cell(*scores.macro.f1.at(), reason=NO_AVERAGE),
            *(number_cell(*level.macro.f1.at(), reason=NO_AVERAGE) for level in levels[name].values()),
            *[number_cell(*scores.valueeval.at(), reason=NO_AVERAGE)] * official,
        ]
        for name, scores in assessments.items()
    ]
    first = next(iter(assessments.values()))
    left_out = [
        c.name
        for c, kept in zip(comparison.corpus.categories, first.scores.averaged, strict=True)
        if not kept
    ]
    notes = [
        *notes_of(comparison),
        *([f"Left out of the averages: {'; '.join(left_out)}."] if left_out else []),
        *notes_on_undefined(rows),
        interval_note(first.resamples.group_count, [cell for row in rows for cell in row[1:]]),
    ]
    header = ["Model", "Micro precision", "Micro recall", "Micro-F1", "Macro-F1"]
    header += [*(f"{title} macro" for title in next(iter(levels.values()))), *["ValueEval score"] * official]
    return ResultTable(f"Models, tested on {comparison.description}", header, rows, notes)


def difference_table(assessments: Assessments, reference: str) -> ResultTable:
    rows = []
    for name, gap in _differences(assessments, reference).items():
        z, p = gap.z_test()
        figures = [
            number_cell(*f1.at(), form="+.3f", reason=NO_AVERAGE) for f1 in (gap.micro.f1, gap.macro.f1)
        ]
        leader = Cell(_leader(gap.macro.f1, reference, name))
        rows.append([Cell(name), *figures, number_cell(z, form=".2f", reason=_NO_Z), p_cell(p), leader])
    header = "Against", "Micro-F1", "Macro-F1", "z", "p", "Ahead in macro-F1"
    return ResultTable(
        f"{reference} minus each other model", header, rows, [*notes_on_undefined(rows), _Z_TEST_NOTE]
    )


def category_table(
    comparison: Comparison, assessments: Assessments, measure: str = "f1", reference: str | None = None
) -> ResultTable:
    """A column for each model: its precision, recall or f1, or the reference model's minus its own."""
    shown = assessments if reference is None else _differences(assessments, reference)
    first = assessments[reference or next(iter(assessments))]
    rows = [
        [
            Cell(marked(category.name, unaveraged=not first.scores.averaged[column])),
            count_cell(first.counts.support[column]),
            *(
                number_cell(
                    *getattr(scores.categories, measure).at(column),
                    form="+.3f" if reference else ".3f",
                    reason=why_undefined(assessments[name].counts, column, name)
                    or why_undefined(first.counts, column, reference or name),
                )
                for name, scores in shown.items()
            ),
        ]
        for column, category in enumerate(comparison.corpus.categories)
    ]
    title = f"{measure.capitalize()} by category" + (
        f": {reference} minus each other model" if reference else ""
    )
    notes = [*notes_on_marks((), first.scores.averaged), *notes_on_undefined(rows)]
    return ResultTable(title, ("Category", "Support", *shown), rows, notes)


def sweep_table(trial: Trial) -> ResultTable:
    """F1 on the development documents, as the mean over the folds: a row for each alpha."""
    first, grids = trial.sweeps[0], np.array([sweep.f1 for sweep in trial.sweeps])
    grid = ratio(np.nansum(grids, axis=0), np.isfinite(grids).sum(axis=0))
    rows = [
        [Cell(f"{alpha:g}"), *map(number_cell, line)] for alpha, line in zip(first.alphas, grid, strict=True)
    ]
    (alpha, gamma), times = Counter(sweep.best for sweep in trial.sweeps).most_common(1)[0]
    note = (
        "Each fold chose its own pair, on part of its training documents. "
        f"The commonest was alpha {alpha:g} and gamma {gamma:g}, in {times} of {len(trial.sweeps)}."
    )
    header = ["Alpha", *(f"Gamma {gamma:g}" for gamma in first.gammas)]
    return ResultTable(f"{trial.settings.name}: mean F1 in the sweep", header, rows, [note])


def notes_of(comparison: Comparison) -> list[str]:
    models_of: dict[str, list[str]] = {}
    for name, trial in comparison.trials.items():
        for remark in trial.repeats[0].remarks:
            models_of.setdefault(remark, []).append(name)
    remarks = []
    for remark, names in models_of.items():
        whose = "each" if 1 < len(names) == len(comparison.trials) else ", ".join(names)
        remarks.append(f"In the first fit of {whose}: {remark}")
    return [note for note in (comparison.optimism, *comparison.notes, *remarks) if note]


def comparison_values(
    comparison: Comparison, assessments: Assessments, curve: LearningCurve | None = None
) -> dict[str, Any]:
    """NaN stands for undefined. `differences[a][b]` is a minus b."""
    return {
        "tested_on": comparison.description,
        "optimistic": bool(comparison.optimism),
        "notes": notes_of(comparison),
        "repeated": comparison.repeated,
        "models": {name: _values(comparison, scores) for name, scores in assessments.items()},
        "differences": {
            reference: {
                name: _values(comparison, gap) for name, gap in _differences(assessments, reference).items()
            }
            for reference in assessments
            if len(assessments) > 1
        },
        "sweeps": {
            name: [
                {"alpha": sweep.best[0], "gamma": sweep.best[1], "f1": sweep.f1.tolist()}
                for sweep in trial.sweeps
            ]
            for name, trial in comparison.trials.items()
            if trial.sweeps
        },
        "traces": {
            name: [trace.tolist() for trace in trial.traces]
            for name, trial in comparison.trials.items()
            if trial.traces
        },
        "learning_curve": curve
        and [
            {"sentences": size, **estimate_values({"micro_f1": scores.micro.f1, "macro_f1": scores.macro.f1})}
            for size, scores in zip(curve.sentences, curve.assessments, strict=True)
        ],
    }


def estimate_values(estimates: Mapping[str, Estimate], *index: int) -> dict[str, Any]:
    """Each figure by its name, and their intervals together."""
    found = {name: estimate.at(*index) for name, estimate in estimates.items()}
    intervals = {name: [low, high] if low <= high else None for name, (_, low, high) in found.items()}
    return {**{name: value for name, (value, _, _) in found.items()}, "intervals": intervals}


def _values(comparison: Comparison, scores: Assessment) -> dict[str, Any]:
    def of(measures: Measures[Estimate], *index: int) -> dict[str, Any]:
        return estimate_values(measures._asdict(), *index)

    categories = {
        category.name: {
            **of(scores.categories, column),
            "support": round(scores.counts.support[column]),
            "averaged": bool(scores.scores.averaged[column]),
        }
        for column, category in enumerate(comparison.corpus.categories)
    }
    values = {
        "micro": of(scores.micro),
        "macro": of(scores.macro),
        **estimate_values({"valueeval": scores.valueeval}),
    }
    if levels := by_level(comparison.corpus.categories, scores):
        values["levels"] = [{"micro": of(level.micro), "macro": of(level.macro)} for level in levels.values()]
    if scores.baseline is not None:
        values["z"], values["p"] = scores.z_test()
    return {**values, "categories": categories}


def _differences(assessments: Assessments, reference: str) -> dict[str, Assessment]:
    return {
        name: assessments[reference].minus(other) for name, other in assessments.items() if name != reference
    }


def _leader(difference: Estimate, reference: str, other: str) -> str:
    _, low, high = difference.at()
    if low > 0:
        return reference
    return other if high < 0 else "cannot tell"

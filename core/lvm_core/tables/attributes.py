"""The tables of attribute selection: one phrase, the documents, and the evaluation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lvm_core.arrays import Mask
from lvm_core.attributes.evidence import Sighting
from lvm_core.attributes.labelling import LabelledPhrase
from lvm_core.attributes.lexicon import NO_ATTRIBUTE
from lvm_core.attributes.methods import Setup
from lvm_core.attributes.selection import is_flat, shares_of
from lvm_core.attributes.selector import Analysis
from lvm_core.evaluation.attributes import FOLDS, LOOK_UP, WITHOUT_WORDNET, Evaluation, MethodRun
from lvm_core.evaluation.intervals import Resamples
from lvm_core.evaluation.scores import Measures, ratio
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_core.wording import counted, listed

CIRCULAR = (
    "“semcor”, “wordnet” and “learned” use WordNet’s attribute links. On phrases whose labels come from "
    "WordNet, as those of its gold standard and of HeiPLAS do, their figures are circular."
)
_MEASURES = ("Precision", "Recall", "F1")
_COMPONENTS_SHOWN, _LEAST_SHOWN = 4, 0.01


def components(analysis: Analysis) -> list[int]:
    """The attributes worth showing, best first: the phrase's leading ones, and each word's own first.

    None is shown that the adjective cannot have.
    """
    leading = analysis.adjective if is_flat(analysis.composed) else analysis.composed
    if is_flat(leading):
        return []
    order = np.argsort(-leading, kind="stable")[:_COMPONENTS_SHOWN].tolist()
    best = [at for at in order if leading[at] >= _LEAST_SHOWN * leading.max()]
    own = [int(vector.argmax()) for vector in (analysis.adjective, analysis.noun) if not is_flat(vector)]
    selected = analysis.answer.selected
    return [
        at
        for at in dict.fromkeys(best + own)
        if analysis.adjective[at] > 0 or analysis.attributes[at] in selected
    ]


def headline(analysis: Analysis) -> str:
    return f"{analysis.phrase}: {', '.join(analysis.answer.selected) or 'no attribute'}"


def verdict(analysis: Analysis) -> str:
    adjective, noun = (f"“{word}”" for word in analysis.phrase)
    if not analysis.answer.selected:
        if is_flat(analysis.adjective):
            return f"This method ties {adjective} to no attribute of the inventory."
        if analysis.attributes[int(analysis.composed.argmax())] == NO_ATTRIBUTE:
            return f"Most likely this is a name, or a sense of {adjective} that has no attribute."
        return "No attribute stands out enough to be selected."
    if analysis.decided_by == ("adjective", "noun"):
        return f"Both words point to {analysis.answer.selected[0]}."
    if analysis.decided_by == ("adjective",):
        return f"The adjective decided: {adjective} points there on its own."
    if is_flat(analysis.adjective):
        return f"The noun decided: {adjective} alone points nowhere."
    alone = analysis.attributes[int(analysis.adjective.argmax())]
    return f"The noun {noun} decided: {adjective} alone would point to {alone}."


def vector_table(analysis: Analysis) -> ResultTable:
    vectors = [shares_of(vector) for vector in (analysis.adjective, analysis.noun, analysis.composed)]
    rows = [
        [Cell(analysis.attributes[at]), *(number_cell(vector[at], form=".1%") for vector in vectors)]
        for at in components(analysis)
    ]
    notes = [verdict(analysis), "Each figure is a share of its whole vector."]
    return ResultTable(headline(analysis), ["Attribute", *analysis.phrase, str(analysis.phrase)], rows, notes)


def evidence_table(sightings: Sequence[Sighting], setup: Setup) -> ResultTable:
    source = "your corpus" if setup.counts else "Wikipedia"
    rows = [[Cell(attribute), Cell(wording), count_cell(times)] for attribute, wording, times in sightings]
    note = f"{'Counted' if rows else 'Nothing was found'} in {setup.background.tokens:,} tokens of {source}."
    return ResultTable("Evidence from the corpus", ["Attribute", "Seen as", "Times"], rows, [note])


def ascription_table(groups: Mapping[tuple[str, str], Sequence[LabelledPhrase]], unit: str) -> ResultTable:
    rows = []
    for (attribute, noun), phrases in groups.items():
        adjectives = Counter(found.phrase.adjective.lower() for found in phrases).most_common(4)
        sentences = len({found.sentence for found in phrases})
        rows.append([Cell(attribute), Cell(noun), count_cell(sentences), Cell(", ".join(dict(adjectives)))])
    return ResultTable(
        "What is ascribed to which nouns", ["Attribute", "Noun", f"{unit.capitalize()}s", "Adjectives"], rows
    )


def category_table(
    rows_by_attribute: Mapping[str, Sequence[int]], names: Sequence[str], given: Mask, unit: str
) -> ResultTable:
    """`given` has shape (units, categories)."""
    rows = [
        [Cell(attribute), count_cell(len(own)), *map(count_cell, given[own].sum(axis=0))]
        for attribute, own in rows_by_attribute.items()
    ]
    return ResultTable(
        f"Attributes in the {unit}s of each category", ["Attribute", f"{unit.capitalize()}s", *names], rows
    )


def methods_table(evaluation: Evaluation, sparse: bool = False) -> ResultTable:
    only = evaluation.sparse if sparse else np.ones(len(evaluation.truth), bool)
    resamples = Resamples(np.arange(len(only)), np.flatnonzero(only))
    rows = []
    for trial in evaluation.trials if only.any() else []:
        precision, recall, _ = _cells(evaluation.scores(trial, only).micro)
        hits, either = (resamples.sums(counts[only]) for counts in evaluation.overlaps(trial))
        estimate = resamples.estimate(ratio(2 * hits, either), either, proportion=True)
        f1 = number_cell(*estimate.at(), reason="No phrase has an attribute.")
        rows.append([Cell(trial.name), precision, recall, f1, _accuracy(evaluation, trial, only)])
    notes = [f"{counted(int(only.sum()), 'phrase')}, {counted(len(evaluation.inventory), 'attribute')}."]
    if sparse:
        notes.append("A phrase is sparse where “patterns” has a zero vector for one of its words.")
    elif evaluation.outside:
        notes.append(
            f"Left out, with no attribute in the inventory: {counted(len(evaluation.outside), 'phrase')} "
            f"({listed(evaluation.outside, 3)})."
        )
    notes.append("Micro-averages, with a 95% interval from resampling phrases. An empty answer is a miss.")
    notes.append("× is the product of the two vectors, and + their sum.")
    notes += _caveats(evaluation.trials)
    title = "Sparse phrases alone" if sparse else "Every method"
    return ResultTable(title, ["Method", *_MEASURES, "First choice"], rows, notes)


def learning_table(evaluation: Evaluation, unseen: Mask) -> ResultTable:
    trials = [trial for trial in evaluation.trials if trial.method in ("learned", WITHOUT_WORDNET, LOOK_UP)]
    groups = {"All phrases": np.ones_like(unseen), "Seen adjectives": ~unseen, "Unseen adjectives": unseen}
    rows = [
        [Cell(trial.name), *(_accuracy(evaluation, trial, only) for only in groups.values())]
        for trial in trials
    ]
    rows.append([Cell("Phrases"), *(count_cell(only.sum()) for only in groups.values())])
    folds = min(FOLDS, len(unseen))
    how = (
        f"By {folds}-fold cross-validation."
        if evaluation.cross_validated
        else "No tested phrase was learned from."
    )
    return ResultTable("First-choice accuracy of learning", ["Method", *groups], rows, [how, CIRCULAR])


def attributes_table(evaluation: Evaluation, trial: MethodRun) -> ResultTable:
    scores = evaluation.scores(trial)
    support, measures = scores.counts.support, scores.categories
    order = sorted(np.flatnonzero(support), key=lambda at: (-measures.f1[at], -support[at]))
    rows = [
        [
            Cell(evaluation.inventory[at]),
            count_cell(support[at]),
            *_cells(Measures(*(each[at] for each in measures))),
        ]
        for at in order
    ]
    return ResultTable(
        f"By attribute: {trial.name}", ["Attribute", "Phrases", *_MEASURES], rows, _caveats([trial])
    )


def wrong_table(evaluation: Evaluation, trial: MethodRun) -> ResultTable:
    rows = [
        [Cell(str(phrase)), Cell(", ".join(selected) or NO_ATTRIBUTE), Cell(", ".join(right))]
        for phrase, selected, right in evaluation.wrong(trial)
    ]
    return ResultTable(f"Wrong answers: {trial.name}", ["Phrase", "Selected", "Correct"], rows)


def topics_table(evaluation: Evaluation) -> ResultTable:
    rows = [
        [count_cell(topics), *(_cells(evaluation.scores(trial).micro)[2] for trial in trials)]
        for topics, trials in evaluation.by_topics.items()
    ]
    return ResultTable("F1 of c-lda by the number of topics", ["Topics", "Product", "Sum"], rows)


def kappa_table(evaluation: Evaluation) -> ResultTable:
    reason = "Both coders gave every phrase the same label."
    rows = [
        [
            Cell(" and ".join(coder or "(no name)" for coder in coders)),
            count_cell(phrases),
            number_cell(value, reason=reason),
        ]
        for coders, phrases, value in evaluation.kappas
    ]
    notes = [
        "Coders agree on a phrase where they give it just the same attributes.",
        "Where they overlap, the truth is their consensus if there is one, else the coder first by name.",
    ]
    return ResultTable("Agreement between coders", ["Coders", "Phrases", "Cohen’s kappa"], rows, notes)


def evaluation_values(evaluation: Evaluation) -> dict[str, Any]:
    """For JSON."""

    def measures(trial: MethodRun, only: Mask) -> dict[str, float | None]:
        values = {
            name: float(value) for name, value in evaluation.scores(trial, only).micro._asdict().items()
        }
        return {**values, "first_choice": _accuracy(evaluation, trial, only).value}

    groups = {
        "all": np.ones_like(evaluation.sparse),
        "sparse": evaluation.sparse,
        "unseen": evaluation.unseen,
    }
    return {
        "phrases": len(evaluation.truth),
        "left_out": list(map(str, evaluation.outside)),
        "methods": {
            f"{trial.method} {trial.compose}".strip(): {
                name: measures(trial, only) for name, only in groups.items() if only is not None
            }
            for trial in evaluation.trials
        },
        "topics": {
            topics: {trial.compose: float(evaluation.scores(trial).micro.f1) for trial in trials}
            for topics, trials in evaluation.by_topics.items()
        },
        "kappa": [kappa._asdict() for kappa in evaluation.kappas],
        "note": CIRCULAR,
    }


def _caveats(trials: Sequence[MethodRun]) -> list[str]:
    return [CIRCULAR] if any(trial.method in ("semcor", "wordnet", "learned") for trial in trials) else []


def _cells(measures: Measures) -> list[Cell]:
    reasons = "Nothing was selected.", "No phrase has an attribute.", "No phrase has an attribute."
    return [number_cell(float(value), reason=why) for value, why in zip(measures, reasons, strict=True)]


def _accuracy(evaluation: Evaluation, trial: MethodRun, only: Mask) -> Cell:
    right = evaluation.first_choices(trial)[only]
    return number_cell(float(ratio(right.sum(), only.sum())), reason="There is no such phrase.")

"""Narrow a list of units by codes and variables, and count it by document or group."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Ints, Mask
from lvm_core.corpus.coding import overlay
from lvm_core.corpus.corpus import Corpus
from lvm_core.study.project import Project
from lvm_core.study.results import Results


class HasCode(NamedTuple):
    category: int
    """By id."""
    present: bool = True
    """False asks for the units without it: those coded no, and those not coded."""
    coder: str | None = None
    """A coder, the model by `Results.coder`, or None for the final codes."""


class HasValue(NamedTuple):
    variable: str
    value: str


Condition = HasCode | HasValue


def final_codes(project: Project, results: Results | None) -> Codes:
    """The hand codes where there are any, and the model's elsewhere."""
    by_hand = project.corpus.training_codes(project.truth_coder)
    return overlay(by_hand, results.predicted[:, : by_hand.shape[1]]) if results else by_hand


def meeting(conditions: Sequence[Condition], project: Project, results: Results | None) -> Mask:
    """By row. Every condition must hold, except that values of one variable are alternatives."""
    corpus = project.corpus
    found, wanted = np.ones(len(corpus), bool), dict[str, set[str]]()
    for condition in conditions:
        if isinstance(condition, HasValue):
            wanted.setdefault(condition.variable, set()).add(condition.value)
        else:
            codes = _codes_by(condition.coder, project, results)
            found &= (codes[:, corpus.column_of(condition.category)] == YES) == condition.present
    for name, values in wanted.items():
        found &= np.frombuffer(bytes(map(values.__contains__, corpus.variables[name])), bool)
    return found


class Count(NamedTuple):
    group: str
    hits: int
    units: int


def counts_by(corpus: Corpus, rows: Ints, variable: str | None = None) -> list[Count]:
    """By a variable's values, or by document: the groups with most hits first, and those with none too."""
    if variable is None:
        units = corpus.units
        hits = np.bincount(units.document_of[rows], minlength=len(units.documents)).tolist()
        counts = [*map(Count, (d.name for d in units.documents), hits, np.diff(units.bounds).tolist())]
    else:
        values = corpus.variables[variable]
        found = Counter(values[row] for row in rows.tolist())
        counts = [Count(value, found[value], size) for value, size in Counter(values).items()]
    return sorted(counts, key=lambda count: -count.hits)


def _codes_by(coder: str | None, project: Project, results: Results | None) -> Codes:
    corpus = project.corpus
    if coder is None:
        return final_codes(project, results)
    if results and coder == results.coder:
        return results.predicted
    coding = corpus.codings.get(coder)
    return coding.latest if coding else np.full((len(corpus), len(corpus.categories)), MISSING, np.int8)

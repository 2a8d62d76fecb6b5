"""Narrow a list of units by codes, variables and documents, and count it by document or group."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.variables import groups_of
from lvm_core.arrays import YES, Codes, Ints, Mask
from lvm_core.corpus.coding import overlay, widened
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


class InGroup(NamedTuple):
    variable: str | None
    """None groups by document."""
    group: str


Condition = HasCode | InGroup


def final_codes(project: Project, results: Results | None) -> Codes:
    """The hand codes where there are any, and the model's elsewhere, in the results' categories."""
    by_hand = project.corpus.training_codes(project.truth_coder)
    return overlay(widened(by_hand, len(results.categories)), results.predicted) if results else by_hand


def grouped(corpus: Corpus, variable: str | None) -> tuple[list[str], Ints]:
    """The names of a variable's groups, or of the documents, and each row's."""
    if variable is None:
        return [document.name for document in corpus.units.documents], corpus.units.document_of
    return groups_of(corpus.variables[variable])


def meeting(conditions: Sequence[Condition], project: Project, results: Results | None) -> Mask:
    """By row. Every condition must hold, except that groups of one variable are alternatives."""
    corpus = project.corpus
    found, wanted = np.ones(len(corpus), bool), dict[str | None, set[str]]()
    for condition in conditions:
        if isinstance(condition, InGroup):
            wanted.setdefault(condition.variable, set()).add(condition.group)
        else:
            found &= _given(condition, project, results) == condition.present
    for variable, groups in wanted.items():
        names, group_of = grouped(corpus, variable)
        found &= np.array([name in groups for name in names], bool)[group_of]
    return found


class Count(NamedTuple):
    group: str
    hits: int
    units: int


def counts_by(corpus: Corpus, rows: Ints, variable: str | None = None) -> list[Count]:
    """By a variable's groups, or by document: those with most hits first, and those with none too."""
    names, group_of = grouped(corpus, variable)
    hits, sizes = (np.bincount(own, minlength=len(names)).tolist() for own in (group_of[rows], group_of))
    return sorted(map(Count, names, hits, sizes), key=lambda count: -count.hits)


def _given(condition: HasCode, project: Project, results: Results | None) -> Mask:
    corpus, coder = project.corpus, condition.coder
    column = [category.id for category in (results or corpus).categories].index(condition.category)
    if coder is None:
        return final_codes(project, results)[:, column] == YES
    if results and coder == results.coder:
        return results.predicted[:, column] == YES
    if coder in corpus.codings and column < len(corpus.categories):
        return corpus.codings[coder].latest[:, column] == YES
    return np.zeros(len(corpus), bool)

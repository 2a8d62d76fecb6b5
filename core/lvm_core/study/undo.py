"""The way back from one project to a neighbouring one, kept small enough for thousands of keystrokes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Codes, Ints
from lvm_core.corpus.coding import Coding, differing_rows
from lvm_core.study.project import Project


class Patch(NamedTuple):
    """The rows in which a coding differs from its neighbour's."""

    rows: Ints
    blind: Codes
    informed: Codes

    def applied_to(self, coding: Coding) -> Coding:
        if not len(self.rows):
            return coding
        blind, informed = coding.blind.copy(), coding.informed.copy()
        blind[self.rows], informed[self.rows] = self.blind, self.informed
        return replace(coding, blind=blind, informed=informed)


@dataclass(frozen=True, eq=False)
class Step:
    """A project, with its codes held as their difference from those of the project next to it."""

    label: str
    without_codes: Project
    codings: Mapping[str, Coding | Patch]

    @classmethod
    def towards(cls, target: Project, neighbour: Project, label: str) -> "Step":
        others = neighbour.corpus.codings
        codings = {
            coder: _patch(coding, others.get(coder)) for coder, coding in target.corpus.codings.items()
        }
        return cls(label, target.with_corpus(codings={}), codings)

    def taken_from(self, neighbour: Project) -> Project:
        codings = {
            coder: held.applied_to(neighbour.corpus.codings[coder]) if isinstance(held, Patch) else held
            for coder, held in self.codings.items()
        }
        # An id that an undone category had may live on in a stored result, so it stays taken.
        project = replace(self.without_codes, highest_category_id=neighbour.next_category_id - 1)
        return project.with_corpus(codings=codings)


def _patch(coding: Coding, other: Coding | None) -> Coding | Patch:
    if (
        not other
        or other.blind.shape != coding.blind.shape
        or other.probabilities is not coding.probabilities
    ):
        return coding
    rows = differing_rows(coding, other)
    return Patch(rows, coding.blind[rows], coding.informed[rows])


def teaches_the_same(before: Project, after: Project) -> bool:
    """Whether a run on either project would give the same models and probabilities."""
    if before.corpus.units is not after.corpus.units or _recipe(before) != _recipe(after):
        return False
    old, new = before.corpus.codings, after.corpus.codings
    touched = [differing_rows(old.get(coder), new.get(coder)) for coder in {*old, *new}]
    rows = np.unique(np.concatenate([np.zeros(0, np.int64), *touched]))
    taught, teaches = (p.corpus.training_codes_of(rows, p.truth_coder) for p in (before, after))
    return np.array_equal(taught, teaches)


def _recipe(project: Project) -> tuple[object, ...]:
    corpus = project.corpus
    fold_groups = corpus.variables.get(project.fold_variable or "")
    ids = [category.id for category in corpus.categories]
    return ids, corpus.language, project.settings, project.truth_coder, project.fold_count, fold_groups

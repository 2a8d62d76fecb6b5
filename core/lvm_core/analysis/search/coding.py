"""Code what a search has found, and make categories of it."""

from collections.abc import Sequence

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.study.edits.codebook import add_category, set_examples
from lvm_core.study.edits.coding import answer, mark_picked
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project


@edit("Code a list")
def code_hits(project: Project, rows: Ints, coder: str, category_id: int, value: bool = True) -> Project:
    """The units are no fair sample and the codes not blind, so no score or share rests on them."""
    rows = outside_audit(project, rows)
    return answer(rows, coder, category_id, value, blind=False).change(mark_picked(rows).change(project))


def outside_audit(project: Project, rows: Ints) -> Ints:
    """Without the units that an audit is waiting for, since it would take any code for their answer."""
    audit, corpus = project.audit, project.corpus
    return rows[~np.isin(rows, audit.rows_to_code(corpus, project.truth_coder))] if audit else rows


@edit("Add category")
def add_with_examples(project: Project, name: str, examples: Sequence[str]) -> Project:
    """Its id is `project.next_category_id`."""
    return set_examples(project.next_category_id, examples).change(add_category(name).change(project))

"""Code what a search has found, and make categories of it."""

from collections.abc import Sequence

from lvm_core.arrays import Ints
from lvm_core.study.edits.codebook import add_category, set_examples
from lvm_core.study.edits.coding import answer, mark_picked
from lvm_core.study.edits.edit import Edit, edit, together
from lvm_core.study.project import Project


def code_hits(rows: Ints, coder: str, category_id: int, value: bool = True) -> Edit:
    """One step. The units are no fair sample and the codes not blind, so no score or share rests on them."""
    return together("Code a list", mark_picked(rows), answer(rows, coder, category_id, value, blind=False))


@edit("Add category")
def add_with_examples(project: Project, name: str, examples: Sequence[str]) -> Project:
    """Its id is `project.next_category_id`."""
    return set_examples(project.next_category_id, examples).change(add_category(name).change(project))

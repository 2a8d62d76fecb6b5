"""Edits of the codebook. Whatever refers to a category follows it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, YES
from lvm_core.corpus.codebook import MAX_CATEGORIES, Category, Codebook, lineage, name_key, with_categories
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.copies.revisions import note_merge
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.passages import gathered
from lvm_core.corpus.recoding import with_merged_category
from lvm_core.errors import InputError
from lvm_core.study.audit import Audit
from lvm_core.study.edits.edit import edit
from lvm_core.study.edits.settings import with_rules
from lvm_core.study.project import Project

RESERVED = re.compile(r"text|id|document|coder|p:.*")
"""A coded table could not tell a category or a variable of such a name from its own columns."""


@edit("Add category")
def add_category(
    project: Project, name: str, definition: str = "", colour: str = "", parent: int | None = None
) -> Project:
    """Its id is `project.next_category_id`. It is "not coded" on all that was coded before."""
    corpus = project.corpus
    category = Category(
        project.next_category_id, _free_name(corpus, name), definition, _colour(colour), (), parent
    )
    return _with_codebook(project, (*corpus.categories, category))


@edit("Adopt codebook")
def adopt_codebook(project: Project, categories: Iterable[Category]) -> Project:
    """Add the categories that the project lacks, and give its own namesakes what they lack."""
    own = project.corpus.categories
    extended, _ = with_categories(own, tuple(categories), project.next_category_id)
    for category in extended[len(own) :]:
        _free_name(project.corpus, category.name)
        _colour(category.colour)
    return _with_codebook(project, extended)


@edit("Rename category")
def rename_category(project: Project, category_id: int, name: str) -> Project:
    corpus = project.corpus
    name, own = _free_name(corpus, name, category_id), corpus.categories[corpus.column_of(category_id)]
    return (
        project if name == own.name else _with_category(project, category_id, name=name, origin=own.identity)
    )


@edit("Recolour category")
def recolour_category(project: Project, category_id: int, colour: str) -> Project:
    return _with_category(project, category_id, colour=_colour(colour))


@edit("Define category")
def define_category(project: Project, category_id: int, definition: str) -> Project:
    return _with_category(project, category_id, definition=definition.strip())


@edit("Change examples")
def set_examples(project: Project, category_id: int, examples: Iterable[str]) -> Project:
    distinct = {name_key(example): " ".join(example.split()) for example in examples if example.strip()}
    return _with_category(project, category_id, examples=tuple(distinct.values()))


@edit("Change “one of” set")
def set_one_of(project: Project, category_ids: Collection[int], name: str) -> Project:
    """A blank name takes them out of any set. Codes that were given before stay as they are."""
    name = " ".join(name.split())
    old = project.corpus.categories
    return _with_codebook(project, tuple(replace(c, one_of=name) if c.id in category_ids else c for c in old))


@edit("Move category")
def move_category(
    project: Project, category_id: int, parent: int | None, before: int | None = None
) -> Project:
    """Under this parent, or to the top: before the sibling with the id `before`, or last."""
    corpus = project.corpus
    if category_id in lineage(corpus.categories, parent):
        raise InputError("A category cannot go under itself, or under one of its own subcategories.")
    own = replace(corpus.categories[corpus.column_of(category_id)], parent=parent)
    others = [category for category in corpus.categories if category.id != category_id]
    position = next((n for n, category in enumerate(others) if category.id == before), len(others))
    position = corpus.column_of(category_id) if before == category_id else position
    return _with_codebook(project, (*others[:position], own, *others[position:]))


@edit("Delete category")
def delete_category(project: Project, category_id: int) -> Project:
    """With its codes and memos. Its children move up to its parent."""
    corpus = project.corpus
    parent = corpus.categories[corpus.column_of(category_id)].parent

    def without(audit: Audit) -> Audit:
        kept = [column for column, other in enumerate(audit.category_ids) if other != category_id]
        ids = tuple(audit.category_ids[column] for column in kept)
        return replace(audit, category_ids=ids, predictions=audit.predictions[:, kept])

    project = replace(
        with_rules(project, (rule for rule in project.settings.ignored if rule.category != category_id)),
        thresholds={key: value for key, value in project.thresholds.items() if key != category_id},
        unaveraged=project.unaveraged - {category_id},
        highest_category_id=project.next_category_id - 1,
    )
    kept = tuple(
        replace(c, parent=parent) if c.parent == category_id else c
        for c in corpus.categories
        if c.id != category_id
    )
    memos = tuple(memo for memo in corpus.memos if memo.category != category_id)
    return _with_audits(project, without).with_corpus(categories=kept, memos=memos)


class MergeCounts(NamedTuple):
    """Units by their training code, in the order yes, no, not coded."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    merged: tuple[int, ...]


def merge_counts(project: Project, source_id: int, target_id: int) -> MergeCounts:
    """To show before merging."""

    def counts(own: Project, category_id: int) -> tuple[int, ...]:
        codes = own.corpus.training_codes(own.truth_coder)[:, own.corpus.column_of(category_id)]
        return tuple(int((codes == value).sum()) for value in (YES, NO, MISSING))

    merged = merge_categories(source_id, target_id).change(project)
    return MergeCounts(counts(project, source_id), counts(project, target_id), counts(merged, target_id))


@edit("Merge categories")
def merge_categories(project: Project, source_id: int, target_id: int) -> Project:
    """The target becomes yes where either was yes, else no where either was no. The source goes.

    The target also takes its passages, children, examples and memos. A word stays ignored only where both
    ignored it, and a threshold set for either no longer applies.
    """
    if source_id == target_id:
        raise InputError("A category cannot be merged into itself.")
    corpus, rules = project.corpus, project.settings.ignored
    source, target = (corpus.categories[corpus.column_of(number)] for number in (source_id, target_id))
    line = lineage(corpus.categories, target_id)

    def with_larger(audit: Audit) -> Audit:
        if not {source_id, target_id} <= {*audit.category_ids}:
            return audit
        predictions, (first, second) = (
            audit.predictions.copy(),
            map(audit.category_ids.index, (source_id, target_id)),
        )
        predictions[:, second] = np.fmax(predictions[:, first], predictions[:, second])
        return replace(audit, predictions=predictions)

    codings: dict[str, Coding] = {
        coder: with_merged_category(coding, corpus.categories, source_id, target_id)
        for coder, coding in corpus.codings.items()
    }
    categories = tuple(
        replace(c, parent=target_id) if c.parent == source_id and c.id not in line else c
        for c in corpus.categories
    )
    memos = gathered(m._replace(category=target_id) if m.category == source_id else m for m in corpus.memos)
    kept = (rule for rule in rules if rule.category != target_id or (source_id, rule.word) in rules)
    project = replace(
        with_rules(project.with_corpus(categories=categories, codings=codings, memos=memos), kept),
        thresholds={key: value for key, value in project.thresholds.items() if key != target_id},
    )
    project = set_examples(target_id, (*target.examples, *source.examples)).change(
        _with_audits(project, with_larger)
    )
    project = delete_category(source_id).change(project)
    return project.with_corpus(revisions=note_merge(corpus.revisions, source, target))


def _free_name(corpus: Corpus, name: str, own_id: int | None = None) -> str:
    key = name_key(name)
    if not key:
        raise InputError("A category needs a name.")
    if any(name_key(category.name) == key and category.id != own_id for category in corpus.categories):
        raise InputError(f"There is a category called “{name.strip()}” already.")
    if RESERVED.fullmatch(key) or key in map(name_key, corpus.variables):
        raise InputError(f"“{name.strip()}” names another column of the coded table. Choose another name.")
    return " ".join(name.split())


def _colour(colour: str) -> str:
    if not re.fullmatch(r"(#[0-9a-fA-F]{6})?", colour):
        raise InputError(f"“{colour}” is not a colour such as #1f77b4.")
    return colour.lower()


def _with_category(project: Project, category_id: int, **changes: Any) -> Project:
    old = project.corpus.categories
    return _with_codebook(project, tuple(replace(c, **changes) if c.id == category_id else c for c in old))


def _with_codebook(project: Project, categories: Codebook) -> Project:
    if len(categories) > max(MAX_CATEGORIES, len(project.corpus.categories)):
        raise InputError(f"A codebook holds at most {MAX_CATEGORIES} categories.")
    return project if categories == project.corpus.categories else project.with_corpus(categories=categories)


def _with_audits(project: Project, change: Callable[[Audit], Audit]) -> Project:
    audit, shelved = project.audit, project.shelved_audit
    shelved = shelved and shelved._replace(audit=change(shelved.audit))
    return replace(project, audit=audit and change(audit), shelved_audit=shelved)

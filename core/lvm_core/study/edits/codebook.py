"""Edits of the codebook, and the import that may extend it. Whatever refers to a category follows it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes
from lvm_core.corpus.codebook import MAX_CATEGORIES, Category, Codebook, name_key
from lvm_core.corpus.coding import Coding, widened
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.study.edits.edit import edit
from lvm_core.study.edits.settings import with_rules
from lvm_core.study.project import Project

# A coded table could not tell a category of such a name from its own columns.
_RESERVED = re.compile(r"text|id|document|coder|p:.*")


@edit("Add category")
def add_category(project: Project, name: str, definition: str = "", colour: str = "") -> Project:
    """Its id is `project.next_category_id`. It is "not coded" on all that was coded before."""
    corpus = project.corpus
    if len(corpus.categories) >= MAX_CATEGORIES:
        raise InputError(f"A codebook holds at most {MAX_CATEGORIES} categories.")
    category = Category(project.next_category_id, _free_name(corpus, name), definition, _colour(colour))
    categories = (*corpus.categories, category)
    return _with_columns(project, categories, lambda table: widened(table, len(categories)))


@edit("Adopt codebook")
def adopt_codebook(project: Project, categories: Iterable[Category]) -> Project:
    """Add the categories that the project lacks, and the descriptions that its own namesakes lack."""
    for new in categories:
        own = next((c for c in project.corpus.categories if name_key(c.name) == name_key(new.name)), None)
        if own is None:
            project = add_category(new.name, new.definition, new.colour).change(project)
        elif not own.definition:
            project = _with_category(project, own.id, definition=new.definition)
    return project


@edit("Rename category")
def rename_category(project: Project, category_id: int, name: str) -> Project:
    return _with_category(project, category_id, name=_free_name(project.corpus, name, category_id))


@edit("Recolour category")
def recolour_category(project: Project, category_id: int, colour: str) -> Project:
    return _with_category(project, category_id, colour=_colour(colour))


@edit("Describe category")
def describe_category(project: Project, category_id: int, definition: str) -> Project:
    return _with_category(project, category_id, definition=definition.strip())


@edit("Delete category")
def delete_category(project: Project, category_id: int) -> Project:
    column, audit = project.corpus.column_of(category_id), project.audit
    if audit and category_id in audit.category_ids:
        predictions = np.delete(audit.predictions, audit.category_ids.index(category_id), axis=1)
        others = tuple(other for other in audit.category_ids if other != category_id)
        audit = replace(audit, category_ids=others, predictions=predictions)
    project = replace(
        with_rules(project, (rule for rule in project.settings.ignored if rule.category != category_id)),
        thresholds={key: value for key, value in project.thresholds.items() if key != category_id},
        unaveraged=project.unaveraged - {category_id},
        audit=audit,
        highest_category_id=project.next_category_id - 1,
    )
    kept = tuple(category for category in project.corpus.categories if category.id != category_id)
    return _with_columns(project, kept, lambda table: np.delete(table, column, axis=1))


@edit("Merge categories")
def merge_categories(project: Project, source_id: int, target_id: int) -> Project:
    """The target gets every code of the source, which goes.

    A word stays ignored only where both ignored it, and a threshold set for either no longer applies.
    """
    if source_id == target_id:
        raise InputError("A category cannot be merged into itself.")
    corpus, rules, audit = project.corpus, project.settings.ignored, project.audit
    pair = [corpus.column_of(source_id), corpus.column_of(target_id)]
    if audit and {source_id, target_id} <= set(audit.category_ids):
        columns = [audit.category_ids.index(source_id), audit.category_ids.index(target_id)]
        audit = replace(audit, predictions=_with_larger(audit.predictions, columns))
    codings = {coder: _merged(coding, pair) for coder, coding in corpus.codings.items()}
    kept = (rule for rule in rules if rule.category != target_id or (source_id, rule.word) in rules)
    project = replace(
        with_rules(project.with_corpus(codings=codings), kept),
        thresholds={key: value for key, value in project.thresholds.items() if key != target_id},
        audit=audit,
    )
    return delete_category(source_id).change(project)


@edit("Import")
def with_import(project: Project, extended: Corpus) -> Project:
    """Take the project's own corpus with new material after it, as `read_corpus` gives with `known`."""
    own = len(project.corpus.categories)
    added = enumerate(extended.categories[own:], project.next_category_id)
    categories = (*extended.categories[:own], *(replace(category, id=number) for number, category in added))
    return replace(
        project,
        corpus=replace(extended, categories=categories),
        settings=replace(project.settings, language=extended.language),
    )


def _free_name(corpus: Corpus, name: str, own_id: int | None = None) -> str:
    key = name_key(name)
    if not key:
        raise InputError("A category needs a name.")
    if any(name_key(category.name) == key and category.id != own_id for category in corpus.categories):
        raise InputError(f"There is a category called “{name.strip()}” already.")
    if _RESERVED.fullmatch(key) or key in map(name_key, corpus.variables):
        raise InputError(f"“{name.strip()}” names another column of the coded table. Choose another name.")
    return " ".join(name.split())


def _colour(colour: str) -> str:
    if not re.fullmatch(r"(#[0-9a-fA-F]{6})?", colour):
        raise InputError(f"“{colour}” is not a colour such as #1f77b4.")
    return colour.lower()


def _with_category(project: Project, category_id: int, **changes: str) -> Project:
    old = project.corpus.categories
    new = tuple(replace(c, **changes) if c.id == category_id else c for c in old)  # type: ignore[arg-type]
    return project if new == old else project.with_corpus(categories=new)


def _with_columns(
    project: Project, categories: Codebook, reshape: Callable[[np.ndarray], np.ndarray]
) -> Project:
    codings = {coder: coding.reshaped(reshape) for coder, coding in project.corpus.codings.items()}
    return project.with_corpus(categories=categories, codings=codings)


def _merged(coding: Coding, pair: list[int]) -> Coding:
    """The coding with the union of the two columns in the second."""
    blind, informed = coding.blind.copy(), coding.informed.copy()
    union, latest = _either(coding.blind[:, pair]), _either(coding.latest[:, pair])
    # A withdrawn "yes" must not show through where the other category was never coded.
    latest[(latest == MISSING) & (union == YES)] = NO
    blind[:, pair[1]] = union
    informed[:, pair[1]] = np.where((coding.informed[:, pair] != MISSING).any(axis=1), latest, MISSING)
    probabilities = None if coding.probabilities is None else _with_larger(coding.probabilities, pair)
    return Coding(blind, informed, probabilities)


def _either(codes: Codes) -> Codes:
    """Yes if any column says so, no if all do, and otherwise not coded."""
    return np.where((codes == YES).any(axis=1), YES, codes.min(axis=1)).astype(np.int8)


def _with_larger(probabilities: np.ndarray, pair: list[int]) -> np.ndarray:
    merged = probabilities.copy()
    merged[:, pair[1]] = np.fmax(*probabilities[:, pair].T)
    return merged

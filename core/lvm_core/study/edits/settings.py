"""Edits of a project's settings and rules."""

from collections.abc import Iterable
from dataclasses import replace

from lvm_core.arrays import Floats
from lvm_core.attributes.choices import Choices
from lvm_core.attributes.labels import Label
from lvm_core.errors import InputError
from lvm_core.models.settings import IgnoredWord, ModelSettings
from lvm_core.study.audit import draw_audit
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project
from lvm_core.text.words import find_words, normalise


@edit("Ignore word")
def ignore_word(project: Project, category_id: int, word: str) -> Project:
    forms = find_words([word]).forms
    if len(forms) != 1:
        raise InputError(f"“{word}” is not a single word, so the model cannot be told to ignore it.")
    rules = (*project.settings.ignored, IgnoredWord(category_id, normalise(forms[0])))
    return with_rules(project, rules)


@edit("Stop ignoring word")
def unignore_word(project: Project, category_id: int, word: str) -> Project:
    unwanted = IgnoredWord(category_id, normalise(word))
    return with_rules(project, (rule for rule in project.settings.ignored if rule != unwanted))


def with_rules(project: Project, rules: Iterable[IgnoredWord]) -> Project:
    settings = replace(project.settings, ignored=tuple(dict.fromkeys(rules)))
    return project if settings == project.settings else replace(project, settings=settings)


@edit("Set threshold")
def set_threshold(project: Project, category_id: int, threshold: float | None) -> Project:
    """None goes back to the threshold that the model chose."""
    thresholds = {key: value for key, value in project.thresholds.items() if key != category_id}
    if threshold is not None:
        if not 0 < threshold <= 1:
            raise InputError(f"A threshold lies above 0 and at most at 1, which {threshold:g} does not.")
        thresholds[category_id] = float(threshold)
    return project if thresholds == project.thresholds else replace(project, thresholds=thresholds)


@edit("Change what is averaged")
def set_averaged(project: Project, category_id: int, averaged: bool) -> Project:
    others = project.unaveraged - {category_id}
    return replace(project, unaveraged=others if averaged else others | {category_id})


@edit("Change settings")
def set_settings(project: Project, settings: ModelSettings) -> Project:
    if settings == project.settings:
        return project
    return replace(project.with_corpus(language=settings.language), settings=settings)


@edit("Choose model")
def set_model_chosen(project: Project, chosen: bool) -> Project:
    return project if chosen == project.model_chosen else replace(project, model_chosen=chosen)


@edit("Choose whose codes count")
def set_truth_coder(project: Project, coder: str | None) -> Project:
    chosen = None if coder is None else project.corpus.truth_coders(coder)[0]
    return project if chosen == project.truth_coder else replace(project, truth_coder=chosen)


@edit("Change folds")
def set_folds(project: Project, count: int, variable: str | None = None) -> Project:
    if count < 2:
        raise InputError("Held-out scores need at least 2 folds.")
    if variable is not None and variable not in project.corpus.variables:
        raise InputError(f"There is no variable called “{variable}”.")
    if (count, variable) == (project.fold_count, project.fold_variable):
        return project
    return replace(project, fold_count=count, fold_variable=variable)


@edit("Choose passage for the report")
def set_quoted(project: Project, row: int, quoted: bool) -> Project:
    if quoted == (row in project.quoted):
        return project
    others = tuple(other for other in project.quoted if other != row)
    return replace(project, quoted=(*others, int(row)) if quoted else others)


@edit("Label phrases")
def set_phrase_labels(project: Project, labels: Iterable[Label]) -> Project:
    labels = tuple(labels)
    return project if labels == project.phrase_labels else replace(project, phrase_labels=labels)


@edit("Change attribute method")
def set_attribute_choices(project: Project, choices: Choices) -> Project:
    return project if choices == project.attribute_choices else replace(project, attribute_choices=choices)


@edit("Start audit")
def start_audit(project: Project, probabilities: Floats, size: int, seed: int) -> Project:
    """`probabilities` has a line for each unit and a column for each category of the project."""
    audit = draw_audit(project.corpus, project.truth_coder, probabilities, size, seed)
    return replace(project, audit=audit, shelved_audit=None)


@edit("Enlarge audit")
def enlarge_audit(project: Project, count: int) -> Project:
    return replace(project, audit=project.audit.enlarged(count)) if project.audit else project


@edit("Discard audit")
def discard_audit(project: Project) -> Project:
    """The codes that were made for it stay."""
    return replace(project, audit=None)

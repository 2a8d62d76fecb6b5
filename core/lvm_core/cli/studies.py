"""What `lvm groups` and `lvm report` share: a project with its model, and the variables to compare by."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from lvm_core.analysis.model_coders import model_names, needs_training, usual_import
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.cli.options import fetch_what_it_needs
from lvm_core.cli.projects import read_project
from lvm_core.cli.testing import design_of
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.coding import MODEL_PREFIX, is_model
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.evaluation.folds import DEFAULT_COUNT, find_variable
from lvm_core.importing.options import ImportOptions
from lvm_core.models.catalogue import WORD_MODELS, for_language, kind_of
from lvm_core.models.settings import ModelSettings
from lvm_core.storage.project_file import SUFFIX
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.edit import together
from lvm_core.study.opening import stored_run
from lvm_core.study.project import Project
from lvm_core.study.run import Run, train_run
from lvm_core.study.study import Study
from lvm_core.wording import listed


class Scope(Enum):
    THESE = "these"
    LIKE_THESE = "like-these"


ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="NAME",
        help=f"{', '.join(WORD_MODELS)}, or an imported coder, as {MODEL_PREFIX}NAME.",
    ),
]
GroupOption = Annotated[
    str | None,
    typer.Option("--group", metavar="COLUMN", help="A variable whose groups stay together in a fold."),
]
WeightOption = Annotated[
    str | None, typer.Option("--weight", metavar="VARIABLE", help="The variable that holds survey weights.")
]
IntervalsOption = Annotated[
    Scope | None,
    typer.Option("--intervals", help="Intervals of shares for these documents, or for documents like these."),
]


class Studied(NamedTuple):
    project: Project
    run: Run | None
    imported: str | None
    """The imported coder that stands for the model, if one does."""


def is_general(scope: Scope | None) -> bool | None:
    return None if scope is None else scope is Scope.LIKE_THESE


def variables_named(corpus: Corpus, given: str) -> list[str]:
    """One variable, or several with commas between them."""
    whole = any(name_key(name) == name_key(given) for name in corpus.variables)
    return [find_variable(corpus, name.strip()) for name in ([given] if whole else given.split(","))]


def read_study(
    paths: Sequence[Path],
    reading: ImportOptions,
    model: str | None,
    settings_of: Callable[[str | None, ModelSettings], ModelSettings],
    coder: str | None,
    folds: str | None,
    group: str | None,
) -> Studied:
    """`settings_of` lays the command's options over the settings, given the name of the model to train."""
    saved, run = _read(paths, reading)
    with concerning(paths):
        imported = _imported(saved, model) if model else None if run else usual_import(saved)
        trained = None if imported else model
        if trained and not kind_of(trained).scorer:
            raise InputError(f"“{trained}” is for comparison only. Choose one of: {', '.join(WORD_MODELS)}.")
        base = replace(saved.settings, language=saved.corpus.language)
        settings = saved.settings if imported else settings_of(trained, base)
        if settings == for_language(saved.settings, saved.corpus.language):
            settings = saved.settings
        project = _with_options(saved, settings, coder, folds, group)
    return Studied(project, run if project is saved and not imported else None, imported)


def with_model(study: Studied, paths: Sequence[Path]) -> Studied:
    """With a run that is up to date, unless an imported coder stands in or there is nothing to learn from."""
    project, run, imported = study
    if not imported and needs_training(project, run):
        fetch_what_it_needs(for_language(project.settings, project.corpus.language))
        with concerning(paths), progress_bar("Training") as progress:
            run = train_run(project, progress)
    names = list(model_names(project, None))
    if unused := [name for name in names if run or name != (imported or names[0])]:
        remark(f"The shares do not use the imported codes of {listed(unused)}. --model chooses among them.")
    return Studied(project, run, imported)


def _read(paths: Sequence[Path], reading: ImportOptions) -> tuple[Project, Run | None]:
    """A project by itself brings its audit and its model too."""
    if len(paths) > 1 or paths[0].suffix.lower() != SUFFIX or reading != ImportOptions():
        return read_project(paths, reading), None
    with closing(Study.open(paths[0], editing=False)) as study:
        run = stored_run(study)
        if study.notice:
            remark(f"{paths[0]}: its stored model could not be read, and is not used.")
        return study.project, run and run.over(study.project.corpus.units)


def _imported(project: Project, model: str) -> str | None:
    if not is_model(model):
        return None
    names = list(model_names(project, None))
    if found := next((name for name in names if name_key(name) == name_key(model)), None):
        return found
    raise InputError(f"There is no imported coder called “{model}”. There are: {listed(names) or 'none'}.")


def _with_options(
    project: Project, settings: ModelSettings, coder: str | None, folds: str | None, group: str | None
) -> Project:
    """The project itself where the options change nothing."""
    design = design_of(folds, group, None, settings.seed, coder)
    if design.by_sentence:
        raise InputError("This command keeps documents whole. For folds by sentence, use `lvm evaluate`.")
    one_each = max(len(project.corpus.units.documents), DEFAULT_COUNT)
    count = project.fold_count if folds is None else one_each if design.folds is None else design.folds
    variable = design.variable if group else project.fold_variable
    return together(
        "Options",
        edits.set_settings(settings),
        edits.set_truth_coder(coder or project.truth_coder),
        edits.set_folds(count, variable and find_variable(project.corpus, variable)),
    ).change(project)

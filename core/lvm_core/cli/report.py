"""`lvm report`: a whole study as one HTML file."""

from contextlib import closing
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from lvm_core.analysis.groups import imported_model
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.cli.inputs import (
    CategoriesOption,
    CodedArgument,
    EncodingOption,
    LanguageOption,
    TextOption,
    VariablesOption,
    import_options,
    read_inputs,
)
from lvm_core.cli.options import CoderOption, Preset, PresetOption, fetch_what_it_needs
from lvm_core.cli.testing import FoldsOption, design_of
from lvm_core.corpus.coding import is_model
from lvm_core.errors import InputError
from lvm_core.evaluation.folds import DEFAULT_COUNT, find_variable
from lvm_core.formats.files import check_output
from lvm_core.importing.options import ImportOptions
from lvm_core.models.catalogue import WORD_MODELS, kind_of
from lvm_core.models.settings import ModelSettings
from lvm_core.report.document import ReportOptions, needs_training, write_report
from lvm_core.storage.project_file import SUFFIX
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.edit import together
from lvm_core.study.opening import stored_run
from lvm_core.study.project import Project
from lvm_core.study.run import Run, train_run
from lvm_core.study.study import Study


class Scope(Enum):
    THESE = "these"
    LIKE_THESE = "like-these"


def report(
    inputs: CodedArgument,
    out: Annotated[Path, typer.Option(metavar="REPORT.html", help="The file to write.")],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="By default, the first input's name.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="VARIABLE", help="Compare the groups of this variable.")
    ] = None,
    intervals: Annotated[
        Scope | None, typer.Option(help="Which documents the intervals of shares speak of.")
    ] = None,
    no_text: Annotated[bool, typer.Option("--no-text", help="Leave out all text of the corpus.")] = False,
    model: Annotated[str | None, typer.Option(metavar="NAME", help=", ".join(WORD_MODELS))] = None,
    coder: CoderOption = None,
    folds: FoldsOption = None,
    group: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A variable whose groups stay together in a fold.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="For the folds and the model.")] = None,
    preset: PresetOption = None,
    categories: CategoriesOption = None,
    variables: VariablesOption = None,
    encoding: EncodingOption = None,
    language: LanguageOption = None,
    text: TextOption = None,
) -> None:
    """Write a report with methods, scores, groups and passages.

    CODED is one or more coded tables, or one project with its own settings.
    """
    check_output(out, inputs, (".html", ".htm"))
    saved, run = _load(inputs, import_options(categories, variables, encoding, language, text))
    with concerning(inputs):
        project = _with_options(saved, model, coder, folds, group, seed, preset)
        compared = by and [find_variable(project.corpus, name) for name in by]
    run = run if project is saved else None
    general = None if intervals is None else intervals is Scope.LIKE_THESE
    options = ReportOptions(
        title or ("Report" if no_text else inputs[0].stem), compared, general, not no_text
    )
    if needs_training(project, run):
        fetch_what_it_needs(project.settings)
        with concerning(inputs), progress_bar("Training") as progress:
            run = train_run(project, progress)
    used = None if run else imported_model(project.corpus)
    if unused := [coder for coder in project.corpus.codings if is_model(coder) and coder != used]:
        remark(f"The report does not use the imported codes of {', '.join(unused)}.")
    with progress_bar("Writing the report") as progress:
        write_report(out, project, run, options, progress)
    remark(f"Wrote {out}.")


def _load(inputs: list[Path], options: ImportOptions) -> tuple[Project, Run | None]:
    if not any(path.suffix.lower() == SUFFIX for path in inputs):
        corpus = read_inputs(inputs, options)
        return Project(corpus, ModelSettings(language=corpus.language)), None
    if len(inputs) > 1 or options != import_options():
        raise InputError(
            "A project is reported by itself, with its own categories, variables and language. "
            "Add other files to it in the window."
        )
    with closing(Study.open(inputs[0], editing=False)) as study:
        run = stored_run(study)
        if study.notice:
            remark(f"{inputs[0]}: its stored model could not be read, and is not used.")
        return study.project, run


def _with_options(
    project: Project,
    model: str | None,
    coder: str | None,
    folds: str | None,
    group: str | None,
    seed: int | None,
    preset: Preset | None,
) -> Project:
    """The project itself where the options change nothing."""
    settings = project.settings
    if model and not kind_of(model).scorer:
        raise InputError(
            f"“{model}” is for comparison only. A report needs one of: {', '.join(WORD_MODELS)}."
        )
    settings = replace(
        settings,
        name=model or settings.name,
        seed=settings.seed if seed is None else seed,
        paper=settings.paper or preset is Preset.PAPER,
    )
    design = design_of(folds, group, None, settings.seed, coder)
    if design.by_sentence:
        raise InputError("A report keeps documents whole. For folds by sentence, use `lvm evaluate`.")
    one_each = max(len(project.corpus.units.documents), DEFAULT_COUNT)
    count = project.fold_count if folds is None else one_each if design.folds is None else design.folds
    variable = design.variable if group else project.fold_variable
    return together(
        "Options",
        edits.set_settings(settings),
        edits.set_truth_coder(coder or project.truth_coder),
        edits.set_folds(count, variable and find_variable(project.corpus, variable)),
    ).change(project)

"""`lvm report`: a whole study as one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli import inputs, options, studies
from lvm_core.cli.agreement import EpsilonOption
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.cli.testing import FoldsOption
from lvm_core.evaluation.alternative_annotator import EPSILON
from lvm_core.evaluation.folds import find_variable
from lvm_core.formats.files import check_output
from lvm_core.importing.options import ImportOptions
from lvm_core.models.settings import ModelSettings
from lvm_core.report.document import ReportOptions, write_report


@inputs.reads_corpus
def report(
    coded: inputs.CodedArgument,
    out: Annotated[Path, typer.Option(metavar="REPORT.html", help="The file to write.")],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="By default, the first input's name.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="VARIABLE", help="Compare its groups. Repeat for more; list two to cross them."),
    ] = None,
    weight: studies.WeightOption = None,
    intervals: studies.IntervalsOption = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Leave out all text, and all variables but those of --by.")
    ] = False,
    epsilon: EpsilonOption = EPSILON,
    model: studies.ModelOption = None,
    coder: options.CoderOption = None,
    folds: FoldsOption = None,
    group: studies.GroupOption = None,
    seed: options.SeedOption = None,
    preset: options.PresetOption = None,
    encoder: options.EncoderOption = "",
    *,
    reading: ImportOptions,
) -> None:
    """Write a report with methods, scores, groups and passages.

    CODED is one or more coded tables, or one project with its own settings.
    """

    def settings_of(name: str | None, base: ModelSettings) -> ModelSettings:
        return options.model_settings(name, base.language, seed, preset, encoder=encoder, base=base)

    check_output(out, [*coded, *reading.files], (".html", ".htm"))
    study = studies.read_study(coded, reading, model, settings_of, coder, folds, group)
    with concerning(coded):
        corpus = study.project.corpus
        chosen = ReportOptions(
            title or ("Report" if no_text else coded[0].stem),
            comparisons=[studies.variables_named(corpus, own) for own in by] if by else None,
            weight=weight and find_variable(corpus, weight),
            general=studies.is_general(intervals),
            with_text=not no_text,
            imported=study.imported,
            epsilon=epsilon,
        )
    project, run, _ = studies.with_model(study, coded)
    with progress_bar("Writing the report") as progress:
        write_report(out, project, run, chosen, progress)
    remark(f"Wrote {out}.")

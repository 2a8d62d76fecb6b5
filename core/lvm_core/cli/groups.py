"""`lvm groups`: each category's share in each group, and the differences between groups."""

from typing import Annotated

import typer

from lvm_core.analysis.groups import compare_groups, needs_model
from lvm_core.analysis.model_coders import model_coder
from lvm_core.analysis.variables import crossed_groups, weights_of
from lvm_core.cli import inputs, options, studies
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.cli.tables import print_json, print_tables
from lvm_core.cli.testing import FoldsOption, JsonOption
from lvm_core.corpus.codebook import outline
from lvm_core.errors import InputError
from lvm_core.evaluation.folds import find_variable
from lvm_core.importing.options import ImportOptions
from lvm_core.models.settings import ModelSettings
from lvm_core.study.results import Results
from lvm_core.tables import groups as tables

ACROSS = 3


@inputs.reads_corpus
def groups(
    coded: inputs.CodedArgument,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VARIABLE", help="What makes the groups. Repeat it, or list two, to cross them."
        ),
    ] = None,
    weight: studies.WeightOption = None,
    intervals: studies.IntervalsOption = None,
    as_json: JsonOption = False,
    model: studies.ModelOption = None,
    coder: options.CoderOption = None,
    folds: FoldsOption = None,
    group: studies.GroupOption = None,
    seed: options.SeedOption = None,
    preset: options.PresetOption = None,
    stop_words: options.StopWordsOption = None,
    encoder: options.EncoderOption = "",
    words_alone: options.WordsAloneOption = False,
    alpha: options.AlphaOption = None,
    gamma: options.GammaOption = None,
    sweeps: options.SweepsOption = None,
    *,
    reading: ImportOptions,
) -> None:
    """Estimate each category's share in each group, with intervals and differences.

    CODED is one or more coded tables, with any uncoded documents, or one project with its own settings.
    """

    def settings_of(name: str | None, base: ModelSettings) -> ModelSettings:
        chosen = seed, preset, stop_words, encoder, words_alone, alpha, gamma, sweeps
        return options.model_settings(name, base.language, *chosen, base=base)

    study = studies.read_study(coded, reading, model, settings_of, coder, folds, group)
    corpus = study.project.corpus
    with concerning(coded):
        if not (len(corpus) and (corpus.categories or study.run)):
            raise InputError("Shares need categories. Add a coded table, or a codebook with --codebook.")
        variables = [
            *dict.fromkeys(name for own in by or () for name in studies.variables_named(corpus, own))
        ]
        crossed_groups(corpus, variables)  # Refuse them, or the weight, before any training.
        if weight:
            weights_of(corpus, weight := find_variable(corpus, weight))
    project, run, imported = studies.with_model(study, coded) if needs_model(study.project) else study
    with progress_bar("Estimating shares") as progress:
        coding = model_coder(project, Results(project, run) if run else None, imported)
        general = studies.is_general(intervals)
        found = compare_groups(project, coding, variables, weight=weight, general=general, progress=progress)
    columns = [column for column, _ in outline(found.categories)]
    notes = [*tables.basis_of(project, found), *tables.scope_of(found), tables.advice_of(found, columns)]
    notes = [note for note in notes if note]
    if as_json:
        remark(*notes)
        print_json({**tables.group_values(found), "notes": notes})
    else:
        first, *others = tables.comparison_tables(found, columns, ACROSS)
        print_tables([first.cautioned(notes), *others])

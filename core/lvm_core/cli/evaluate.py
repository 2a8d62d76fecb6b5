"""`lvm evaluate`: test models on sentences that they never saw, and compare them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli import inputs, options, testing
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.cli.projects import read_project, thresholds_for
from lvm_core.cli.tables import print_json, print_tables
from lvm_core.errors import InputError
from lvm_core.evaluation.assessment import Assessment
from lvm_core.evaluation.comparison import Comparison
from lvm_core.evaluation.learning import learning_curve
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.formats.files import check_output
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS
from lvm_core.importing.options import ImportOptions
from lvm_core.models.catalogue import heeding, in_force, kind_of
from lvm_core.tables import comparison as report
from lvm_core.tables.scores import learning_table
from lvm_core.tables.table import ResultTable


@inputs.reads_corpus
def evaluate(
    coded: inputs.CodedArgument,
    models: options.ModelsOption = None,
    folds: testing.FoldsOption = None,
    group: testing.GroupOption = None,
    repeats: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=100, help="Deal the folds this often: 1, or 3 by sentence."),
    ] = None,
    test: Annotated[
        list[Path] | None, typer.Option(metavar="CODED", help="Test on this corpus instead of on folds.")
    ] = None,
    coder: options.CoderOption = None,
    leave_out: testing.LeaveOutOption = None,
    seed: options.SeedOption = None,
    preset: options.PresetOption = None,
    curve: Annotated[
        bool, typer.Option("--learning-curve", help="Add the first model's learning curve.")
    ] = False,
    as_json: testing.JsonOption = False,
    out: Annotated[
        Path | None, typer.Option(metavar="CODES.csv", help="Write the first model's held-out codes.")
    ] = None,
    stop_words: options.StopWordsOption = None,
    encoder: options.EncoderOption = "",
    words_alone: options.WordsAloneOption = False,
    alpha: options.AlphaOption = None,
    gamma: options.GammaOption = None,
    sweeps: options.SweepsOption = None,
    by_sampler: Annotated[
        bool,
        typer.Option(
            "--sweep-by-sampler",
            help="For the sampler with the preset: sweep as the paper does, which can take days.",
        ),
    ] = False,
    *,
    reading: ImportOptions,
) -> None:
    """Test and compare models on held-out documents.

    CODED is one or more coded tables or projects.
    """
    if test and (folds or group or repeats or curve):
        raise InputError(
            "--test replaces the folds: leave out --folds, --group, --repeats and --learning-curve."
        )
    if by_sampler and not (preset and any(kind_of(name).samples for name in models or ())):
        raise InputError(
            f"--sweep-by-sampler needs --preset paper and --model {heeding('sweep_by_sampler')[0]}."
        )
    design = testing.design_of(folds, group, repeats, seed, coder)
    if out:
        check_output(out, [*coded, *reading.files, *(test or ())], TABLE_OUTPUTS)
    project = read_project(coded, reading)
    corpus = project.corpus
    chosen = corpus.language, seed, preset, stop_words, encoder, words_alone, alpha, gamma, sweeps
    base = replace(project.settings, sweep_by_sampler=by_sampler)
    names = dict.fromkeys(models or [base.name])
    settings = [
        in_force(options.model_settings(name, *chosen, base=base, texts=corpus.units.texts)) for name in names
    ]
    design = replace(
        design,
        folds=design.folds if folds or design.by_sentence else project.fold_count,
        variable=design.variable if group else project.fold_variable,
        seed=settings[0].seed,
        coder=coder or project.truth_coder,
        test=inputs.read_inputs(test, reading) if test else None,
        thresholds=thresholds_for(project, settings[0]),
    )
    scored = corpus if design.test is None else design.test
    leave_out = leave_out or [c.name for c in corpus.categories if c.id in project.unaveraged]

    with concerning([*coded, *(test or ())]):
        averaged = testing.averaged_of(scored.categories, leave_out, corpus.categories)
        comparison = testing.run_comparison(corpus, settings, design)
    assessments = comparison.assess(averaged)
    if out:
        _write_codes(out, comparison, settings[0].name)
    with progress_bar("Drawing the learning curve") as progress:
        learning = learning_curve(corpus, settings[0], design, averaged, progress) if curve else None
    if as_json:
        remark(*report.notes_of(comparison))
        print_json(report.comparison_values(comparison, assessments, learning))
    else:
        print_tables([*_tables(comparison, assessments), *([learning_table(learning)] if learning else [])])


def _write_codes(out: Path, comparison: Comparison, name: str) -> None:
    tested = comparison.coded_by(name)
    write_coded_table(out, tested)
    remark(f"Wrote the held-out codes of {name} to {out}.")
    if untested := len(comparison.corpus) - len(tested):
        remark(
            f"{tested.unit_name.capitalize()}s left out of it, as their documents are uncoded: {untested:,}."
        )


def _tables(comparison: Comparison, assessments: Mapping[str, Assessment]) -> Iterator[ResultTable]:
    first = next(iter(assessments))
    if len(assessments) == 1:
        yield report.model_table(comparison, assessments, first)
    else:
        yield report.summary_table(comparison, assessments)
        yield report.difference_table(assessments, first)
        yield from (
            report.category_table(comparison, assessments, measure)
            for measure in ("precision", "recall", "f1")
        )
        yield report.category_table(comparison, assessments, reference=first)
    yield from (report.sweep_table(trial) for trial in comparison.trials.values() if trial.sweeps)

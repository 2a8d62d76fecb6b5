"""`lvm agreement`: the coders among themselves, and a model as one more coder."""

from collections.abc import Iterator
from typing import Annotated

import typer

from lvm_core.cli import inputs, options
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.cli.tables import print_json, print_tables
from lvm_core.cli.testing import (
    FoldsOption,
    GroupOption,
    JsonOption,
    LeaveOutOption,
    averaged_of,
    design_of,
    run_comparison,
)
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.coding import MODEL_PREFIX
from lvm_core.errors import InputError
from lvm_core.evaluation.agreement import Agreement, measure_agreement, model_codes
from lvm_core.evaluation.versus import Versus, model_versus_human
from lvm_core.tables import agreement as report
from lvm_core.tables.comparison import notes_of
from lvm_core.tables.table import ResultTable


def agreement(
    coded: inputs.CodedArgument,
    models: options.ModelsOption = None,
    coder: Annotated[
        str | None, typer.Option(metavar="NAME", help="The first coder: a model learns from them alone.")
    ] = None,
    folds: FoldsOption = None,
    group: GroupOption = None,
    leave_out: LeaveOutOption = None,
    seed: options.SeedOption = 0,
    preset: options.PresetOption = None,
    as_json: JsonOption = False,
    categories: inputs.CategoriesOption = None,
    variables: inputs.VariablesOption = None,
    encoding: inputs.EncodingOption = None,
    language: inputs.LanguageOption = None,
    text: inputs.TextOption = None,
) -> None:
    """Measure how far coders agree. With --model, test that model as one more coder.

    CODED is one or more coded tables or projects.
    """
    corpus = inputs.read_inputs(coded, inputs.import_options(categories, variables, encoding, language, text))
    settings = [
        options.model_settings(name, corpus.language, seed, preset) for name in dict.fromkeys(models or ())
    ]
    predictions = model_codes(corpus, [MODEL_PREFIX + model.name for model in settings])
    notes = {name: [report.FROM_A_FILE] for name in predictions}
    with concerning(coded):
        if not corpus.truth_coders(coder):
            raise InputError("There are no human coder's codes to compare.")
        averaged = averaged_of(corpus.categories, leave_out)
        if settings:
            comparison = run_comparison(corpus, settings, design_of(folds, group, None, seed, coder))
            how = [f"Held-out codes come from {comparison.description}.", *notes_of(comparison)]
            for name, trial in comparison.trials.items():
                predictions[MODEL_PREFIX + name] = trial.repeats[0].predicted()
                notes[MODEL_PREFIX + name] = how
    with progress_bar("Comparing coders") as progress:
        humans = measure_agreement(corpus, progress)
    contests = [
        model_versus_human(corpus, name, codes, coder, averaged) for name, codes in predictions.items()
    ]
    if as_json:
        remark(*dict.fromkeys(note for own in notes.values() for note in own))
        print_json({**report.agreement_values(corpus.categories, humans, contests), "notes": notes})
    else:
        print_tables(_tables(corpus.categories, humans, contests, notes))


def _tables(
    categories: Codebook, humans: Agreement, contests: list[Versus], notes: dict[str, list[str]]
) -> Iterator[ResultTable]:
    yield report.agreement_table(categories, humans)
    pairs = [*humans.pairs, *(pair for versus in contests for pair in versus.pairs)]
    if pairs and (contests or len(humans.coders) > 2):
        yield report.pairs_table(categories, pairs)
    for versus in contests:
        yield report.versus_table(categories, versus).cautioned(notes[versus.name])
        if versus.second_coders:
            yield report.versus_detail_table(categories, versus)

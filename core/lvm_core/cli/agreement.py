"""`lvm agreement`: the coders among themselves, and a model as one more coder."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from lvm_core.analysis.model_coders import FROM_A_FILE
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
from lvm_core.corpus.coding import MODEL_PREFIX, is_model
from lvm_core.errors import InputError
from lvm_core.evaluation.agreement import Agreement, measure_agreement, measure_words
from lvm_core.evaluation.alternative_annotator import EPSILON
from lvm_core.evaluation.marked_words import marked_words
from lvm_core.evaluation.versus import Versus, model_versus_human
from lvm_core.importing.options import ImportOptions
from lvm_core.tables import agreement as agreement_tables
from lvm_core.tables import versus as versus_tables
from lvm_core.tables.comparison import notes_of
from lvm_core.tables.table import ResultTable


def _check_epsilon(epsilon: float) -> float:
    if not 0 <= epsilon < 1:
        raise InputError(f"--epsilon is a share from 0 to below 1, such as {EPSILON}, and not {epsilon:g}.")
    return epsilon


EpsilonOption = Annotated[
    float,
    typer.Option(
        "--epsilon",
        metavar="X",
        callback=_check_epsilon,
        help="For the alternative-annotator test: 0.2 against experts, 0.1 against crowd workers.",
    ),
]


@inputs.reads_corpus
def agreement(
    coded: inputs.CodedArgument,
    models: options.ModelsOption = None,
    coder: Annotated[
        str | None, typer.Option(metavar="NAME", help="The first coder: a model learns from them alone.")
    ] = None,
    words: Annotated[
        bool, typer.Option("--words", help="Also compare the words that the coders marked.")
    ] = False,
    epsilon: EpsilonOption = EPSILON,
    folds: FoldsOption = None,
    group: GroupOption = None,
    leave_out: LeaveOutOption = None,
    seed: options.SeedOption = 0,
    preset: options.PresetOption = None,
    encoder: options.EncoderOption = "",
    as_json: JsonOption = False,
    *,
    reading: ImportOptions,
) -> None:
    """Measure how far coders agree, and test each imported model, or --model, as one more coder.

    CODED is one or more coded tables or projects.
    """
    corpus = inputs.read_inputs(coded, reading)
    names = dict.fromkeys(models or ())
    settings = [
        options.model_settings(name, corpus.language, seed, preset, encoder=encoder) for name in names
    ]
    trained = [MODEL_PREFIX + model.name for model in settings]
    predictions = {
        name + " (imported)" * (name in trained): corpus.codings[name].latest
        for name in filter(is_model, corpus.codings)
    }
    notes = {name: [FROM_A_FILE] for name in predictions}
    with concerning(coded):
        if not corpus.truth_coders(coder):
            raise InputError("There are no human coder's codes to compare.")
        marked = marked_words(corpus) if words else None
        if marked and len(marked.codes) < 2:
            raise InputError("Comparing words needs two coders' passages. Add a table of passages.")
        averaged = averaged_of(corpus.categories, leave_out)
        if settings:
            comparison = run_comparison(corpus, settings, design_of(folds, group, None, seed, coder))
            how = [f"Held-out codes come from {comparison.description}.", *notes_of(comparison)]
            for name, trial in comparison.trials.items():
                predictions[MODEL_PREFIX + name] = trial.repeats[0].predicted()
                notes[MODEL_PREFIX + name] = how
    with progress_bar("Comparing coders") as progress:
        humans = measure_agreement(corpus, progress)
        by_word = marked and measure_words(corpus, marked)
    contests = [
        model_versus_human(corpus, name, codes, coder, averaged, epsilon=epsilon)
        for name, codes in predictions.items()
    ]
    if as_json:
        remark(*dict.fromkeys(note for own in notes.values() for note in own))
        values = versus_tables.values_with_models(corpus.categories, humans, contests)
        values |= {"words": agreement_tables.agreement_values(corpus.categories, by_word)} if by_word else {}
        print_json({**values, "notes": notes})
    else:
        print_tables(_tables(corpus.categories, humans, by_word, contests, notes))


def _tables(
    categories: Codebook,
    humans: Agreement,
    by_word: Agreement | None,
    contests: Sequence[Versus],
    notes: dict[str, list[str]],
) -> Iterator[ResultTable]:
    yield agreement_tables.agreement_table(categories, humans)
    if by_word:
        yield agreement_tables.agreement_table(categories, by_word)
    pairs = [*humans.pairs, *(pair for versus in contests for pair in versus.pairs)]
    if pairs and (contests or len(humans.coders) > 2):
        yield agreement_tables.pairs_table(categories, pairs)
    for versus in contests:
        if versus.second_coders:
            yield versus_tables.versus_table(categories, versus).cautioned(notes[versus.name])
            yield versus_tables.versus_detail_table(categories, versus)
        else:
            yield versus_tables.single_coder_table(categories, versus).cautioned(notes[versus.name])
    if any(versus.replacement for versus in contests):
        yield versus_tables.replacement_table(contests)

"""`lvm train`: learn from coded sentences, and save the model."""

from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli import inputs, options
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.errors import InputError
from lvm_core.evaluation.held_out import coded_categories, coded_rows, learnable_codes, uncoded_note
from lvm_core.exporting.corpus import WRITABLE
from lvm_core.formats.files import check_output
from lvm_core.formats.model_file import SUFFIX, write_model
from lvm_core.models import training
from lvm_core.models.catalogue import WORD_MODELS, kind_of


def train(
    coded: inputs.CodedArgument,
    out: Annotated[Path, typer.Option("--out", metavar="MODEL", help="The file to save it in.")],
    model: options.ModelOption = options.DEFAULTS.name,
    coder: options.CoderOption = None,
    seed: options.SeedOption = options.DEFAULTS.seed,
    preset: options.PresetOption = None,
    stop_words: options.StopWordsOption = None,
    categories: inputs.CategoriesOption = None,
    variables: inputs.VariablesOption = None,
    encoding: inputs.EncodingOption = None,
    language: inputs.LanguageOption = None,
    text: inputs.TextOption = None,
    encoder: options.EncoderOption = "",
    words_alone: options.WordsAloneOption = False,
    alpha: options.AlphaOption = None,
    gamma: options.GammaOption = None,
    sweeps: options.SweepsOption = options.DEFAULTS.sweeps,
) -> None:
    """Learn from coded sentences, and save the model.

    CODED is one or more coded tables or projects.
    """
    if not kind_of(model).scorer:
        raise InputError(f"{model} is only for `lvm evaluate`. These can be saved: {', '.join(WORD_MODELS)}.")
    check_output(out, [*coded, *filter(None, [stop_words])])
    if out.suffix.lower() in WRITABLE and out.exists():
        raise InputError(f"{out}: a model would replace this corpus. Name a file that ends in {SUFFIX}.")
    corpus = inputs.read_inputs(coded, inputs.import_options(categories, variables, encoding, language, text))
    with concerning(coded):
        codes = learnable_codes(corpus, coder)
    if len(corpus.truth_coders()) > 1:
        remark(corpus.truth_in_words(coder))
    remark(*uncoded_note(corpus, codes))
    corpus, codes = coded_categories(corpus, codes)

    settings = options.model_settings(
        model, corpus.language, seed, preset, stop_words, encoder, words_alone, alpha, gamma, sweeps
    )
    texts, documents = corpus.units.texts, corpus.units.document_of
    with concerning(coded), progress_bar("Training") as progress:
        fitted = training.train(texts, codes, documents, corpus.categories, settings, progress)
    write_model(fitted, out)
    count = len(coded_rows(codes))
    remark(*fitted.remarks, f"Saved {out}: {model}, from {count:,} of {len(corpus):,} sentences.")

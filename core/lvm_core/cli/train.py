"""`lvm train`: learn from coded sentences, and save the model."""

from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli import inputs, options
from lvm_core.cli.console import concerning, progress_bar, remark
from lvm_core.cli.projects import read_project, thresholds_for
from lvm_core.errors import InputError
from lvm_core.exporting.corpus import WRITABLE
from lvm_core.formats.files import check_output
from lvm_core.formats.model_file import SUFFIX, write_model
from lvm_core.importing.options import ImportOptions
from lvm_core.models.catalogue import WORD_MODELS, kind_of
from lvm_core.models.training import Learner, check_learnable
from lvm_core.wording import counted


@inputs.reads_corpus
def train(
    coded: inputs.CodedArgument,
    out: Annotated[Path, typer.Option("--out", metavar="MODEL", help="The file to save it in.")],
    model: options.ModelOption = None,
    coder: options.CoderOption = None,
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
    """Learn from coded sentences, and save the model.

    CODED is one or more coded tables or projects. With --codebook, uncoded documents are enough.
    """
    if model and not kind_of(model).scorer:
        raise InputError(f"{model} is only for `lvm evaluate`. These can be saved: {', '.join(WORD_MODELS)}.")
    check_output(out, [*coded, *reading.files, *filter(None, [stop_words])])
    if out.suffix.lower() in WRITABLE and out.exists():
        raise InputError(f"{out}: a model would replace this corpus. Name a file that ends in {SUFFIX}.")
    project = read_project(coded, reading)
    corpus, coder = project.corpus, coder or project.truth_coder
    chosen = corpus.language, seed, preset, stop_words, encoder, words_alone, alpha, gamma, sweeps
    settings = options.model_settings(model, *chosen, base=project.settings, texts=corpus.units.texts)
    with concerning(coded):
        check_learnable(corpus.training_codes(coder), corpus.categories, settings)
    if len(corpus.truth_coders()) > 1:
        remark(corpus.truth_in_words(coder))
    with concerning(coded), progress_bar("Training") as progress:
        learner = Learner(corpus, settings, coder, progress.between(0, 0.4))
        fitted = learner.fit_all(progress.between(0.4, 1)).with_thresholds(thresholds_for(project, settings))
    write_model(fitted, out)
    source = f"{len(learner.coded_rows):,} of {counted(len(corpus), corpus.unit_name)}"
    if not len(learner.coded_rows):
        source = "the codebook alone. Its codes are suggestions until hand codes have checked them"
    remark(*learner.notes, *fitted.remarks, f"Saved {out}: {settings.name}, from {source}.")

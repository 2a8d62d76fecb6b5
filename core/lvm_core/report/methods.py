"""The methods paragraph. Every statement in it is read from the project or from the run."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from lvm_core import __version__
from lvm_core.analysis.groups import Groups
from lvm_core.arrays import MISSING
from lvm_core.corpus.coding import is_consensus
from lvm_core.corpus.corpus import Corpus
from lvm_core.encoder.files import title_of
from lvm_core.evaluation.agreement import Agreement
from lvm_core.evaluation.assessment import Assessment
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.evaluation.intervals import RESAMPLES
from lvm_core.models.catalogue import kind_of
from lvm_core.models.settings import ModelSettings
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.tables.table import joined, number_cell
from lvm_core.text.languages import LANGUAGES
from lvm_core.wording import counted


def methods_paragraph(
    project: Project,
    results: Results | None,
    agreement: Agreement,
    scores: Assessment | None,
    groups: Groups | None,
) -> str:
    sentences = [*_coding(project), *_reliability(agreement)]
    if results:
        sentences += [*_model(results), *_scoring(results, scores), *_tuning(results)]
    if groups:
        sentences += _shares(project, groups)
    fingerprint = data_hash(project.corpus)[:16]
    sentences.append(
        f"We used LVM Explorer {__version__}. The SHA-256 hash of the data begins {fingerprint}."
    )
    return " ".join(sentences)


def data_hash(corpus: Corpus) -> str:
    """Of the sentences, documents, variables and categories, and the hand codes or else a model's."""
    digest = hashlib.sha256()

    def add(*values: object) -> None:
        digest.update(json.dumps(values).encode("ascii"))

    sentences = corpus.units
    for start in range(0, len(corpus), 5000):
        add(sentences.texts[start : start + 5000], sentences.document_of[start : start + 5000].tolist())
    add([category.name for category in corpus.categories], sorted(corpus.picked))
    for name in sorted(corpus.variables):
        add(name, list(corpus.variables[name]))
    for coder in sorted(corpus.truth_coders() or corpus.codings):
        add(coder)
        for layer in corpus.codings[coder].blind, corpus.codings[coder].informed:
            digest.update(layer.tobytes())
    return digest.hexdigest()


def _coding(project: Project) -> Iterator[str]:
    corpus, coder = project.corpus, project.truth_coder
    documents = counted(len(corpus.units.documents), "document")
    yield f"The unit of analysis was the sentence, and the corpus had {len(corpus):,} of them in {documents}."
    coders = corpus.truth_coders(coder)
    if not coders:
        return
    codes = corpus.training_codes(coder)
    sizes = counted(len(coded_rows(codes)), "sentence"), counted(len(corpus.categories), "category")
    humans = [name for name in coders if not is_consensus(name)] or corpus.humans
    yield "We used the codes of {} on {}, for {}.".format(counted(len(humans), "coder"), *sizes)
    if len(corpus.truth_coders()) > 1:
        yield corpus.truth_in_words(coder)
    informed = sum((corpus.codings[name].informed != MISSING).any(axis=1) for name in coders)
    if count := int(np.count_nonzero(informed)):
        yield (
            f"Codes were made or changed with the model's or another coder's answer in view on "
            f"{counted(count, 'sentence')}; scores and agreement use only the blind codes."
        )
    if corpus.picked:
        yield (
            f"The model suggested {len(corpus.picked):,} of the coded sentences, whose hand codes were left "
            "out of scores and shares."
        )


def _reliability(agreement: Agreement) -> Iterator[str]:
    alphas = agreement.alpha.value[np.isfinite(agreement.alpha.value)]
    if not len(alphas):
        return
    low, high = (number_cell(alpha, form=".2f").text for alpha in (alphas.min(), alphas.max()))
    undefined = len(agreement.alpha.value) - len(alphas)
    shared = counted(int(agreement.sentences.max()), "sentence")
    yield (
        f"On {'up to' if np.ptp(agreement.sentences) else 'the'} {shared} that several coders coded blind, "
        f"Krippendorff's alpha was {low if low == high else f'between {low} and {high}, by category'}"
        + (f", and undefined for {counted(undefined, 'category')}." if undefined else ".")
    )


def _model(results: Results) -> Iterator[str]:
    settings = results.run.model.settings
    origin = "trained on these codes" if results.run.revision is not None else "trained on other data"
    yield (
        f"Sentences were coded automatically by a word-level model after Takayama et al. (2014), {origin} "
        f"(“{settings.name}”: {kind_of(settings.name).summary.lower()}; seed {settings.seed})."
    )
    # The context model has no use for the paper's protocol, whatever the settings say.
    settings = replace(settings, paper=settings.paper and settings.name != "lvm-context")
    yield _preprocessing(settings)
    if settings.name == "lvm-context":
        name = title_of(settings.encoder)
        # A folder's path would give away the user's name and says nothing to a reader.
        encoder = PurePath(name).name if PurePath(name).is_absolute() else name
        where = "alone and in its sentence" if settings.in_sentence_vectors else "alone"
        yield f"Each word was also represented by its vector from the frozen encoder {encoder}, {where}."
    if settings.name == "lvm-gibbs":
        yield (
            f"The Gibbs sampler ran {settings.sweeps:,} sweeps, with a burn-in of {settings.burn_in:.0%} "
            f"and a thinning of {settings.thinning}."
        )
    if settings.paper:
        priors = f"alpha = {settings.alpha:g}, gamma = {settings.gamma:g}"
        yield f"We followed that paper's protocol, with thresholds of 0.5 and priors of {priors}."
    elif results.run.revision is None:
        yield "Each category's threshold came with the model."
    else:
        yield "Each category's threshold was chosen for F1 within the training data."


def _preprocessing(settings: ModelSettings) -> str:
    language = LANGUAGES[settings.language]
    steps = ["put in lower case"]
    if settings.paper and settings.language == "en":
        steps.append("stemmed with Porter's stemmer")
    elif language.stemmer:
        steps.append(f"stemmed with the Snowball stemmer for {language.name}")
    stop_words = language.function_words if settings.stop_words is None else settings.stop_words
    if settings.name == "lvm-context" or not stop_words:
        return f"Words were {joined(steps)}, and none was removed."
    kind = "function word" if settings.stop_words is None else "stop word"
    return f"Words were {joined(steps)}, and a list of {counted(len(stop_words), kind)} was removed."


def _scoring(results: Results, scores: Assessment | None) -> Iterator[str]:
    if scores is None:
        yield "The model was not scored on this corpus, which has no blind codes that are new to it."
        return
    folds = results.run.folds
    how = "with the predictions of all folds pooled"
    how = f"by cross-validation ({folds.description}), {how}" if folds.count else "on sentences new to it"
    micro, macro = (number_cell(*average.f1.at(), form=".2f") for average in (scores.micro, scores.macro))
    yield (
        f"Tested {how}, the model reached a micro-averaged F1 of {micro} and a macro-averaged F1 of {macro} "
        f"on {counted(len(scores.resamples.rows), 'sentence')}."
    )
    if micro.interval:
        yield f"These 95% intervals come from {RESAMPLES:,} resamples of whole documents or groups of them."
    if folds.optimism:
        yield folds.optimism
    if left_out := [
        c.name for c, averaged in zip(results.categories, results.averaged, strict=True) if not averaged
    ]:
        yield f"The averages leave out {joined(left_out)}."


def _tuning(results: Results) -> Iterator[str]:
    tuning = []
    if results.hand_set:
        values = [
            f"{results.categories[column].name} ({value:g})" for column, value in results.hand_set.items()
        ]
        tuning.append(f"set the threshold by hand for {joined(values)}")
    if rules := results.ignored:
        tuning.append(f"told the model to ignore {counted(len(rules), 'word')}")
    if tuning:
        yield f"After seeing its results we {joined(tuning)}, so the scores are tuned and may be optimistic."


def _shares(project: Project, groups: Groups) -> Iterator[str]:
    if groups.imported and groups.by_model.any():
        yield f"The automatic codes were imported from a file (“{groups.imported}”), and not scored here."
    if groups.corrected.any() and (audit := project.audit):
        seen = len(audit.rows_not_blind(project.corpus, project.truth_coder))
        yield (
            f"For shares we froze the model's predictions, drew a uniform sample (seed {audit.seed}) "
            f"of {len(audit.rows):,} from the {np.count_nonzero(audit.frame):,} sentences without a blind "
            f"code, coded it {f'blind but for {seen:,}' if seen else 'blind'}, and applied "
            "prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023) and "
            "score intervals."
        )
    if groups.uncorrected.any():
        which = "Shares of categories outside this audit" if groups.corrected.any() else "Shares"
        yield f"{which} count the model's codes where there is no hand code, uncorrected for its errors."
    if np.isfinite(groups.shares.low).any():
        scope = (
            "documents like these, with documents as clusters" if groups.general else "these documents only"
        )
        yield f"Intervals of shares refer to {scope}."

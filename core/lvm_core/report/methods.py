"""The methods paragraph. Every statement in it is read from the project or from the run."""

import hashlib
import json
import platform
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata

import numpy as np

from lvm_core import __version__
from lvm_core.analysis.groups import Groups
from lvm_core.analysis.model_coders import ModelCoder
from lvm_core.arrays import MISSING
from lvm_core.corpus.coding import is_consensus
from lvm_core.corpus.corpus import Corpus, Unit
from lvm_core.evaluation.agreement import Agreement
from lvm_core.evaluation.folds import lacks_documents
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.evaluation.intervals import MIN_GROUPS, RESAMPLES
from lvm_core.evaluation.versus import Versus
from lvm_core.models.catalogue import kind_of
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.tables.table import joined, number_cell
from lvm_core.wording import counted, listed


def methods_paragraph(
    project: Project,
    model: ModelCoder | None,
    agreement: Agreement,
    contests: Sequence[Versus],
    groupings: Sequence[Groups],
) -> str:
    corpus, results = project.corpus, model.results if model else None
    sentences = [*_coding(project), *_reliability(agreement)]
    if results:
        sentences += results.methods()
    elif model:
        sentences.append(f"The automatic codes were imported from a file (“{model.name}”).")
    if model:
        sentences += _scoring(corpus, model)
        sentences += (_replacement(own) for own in contests if own.name == model.name)
    if results:
        sentences += [*_standing(results), *_tuning(results)]
    if groupings:
        sentences += _shares(project, groupings)
    sentences.append(_versions(corpus, results))
    sentences.append(f"The SHA-256 hash of the data begins {data_hash(corpus)[:16]}.")
    return " ".join(filter(None, sentences))


def data_hash(corpus: Corpus) -> str:
    """Of the units, documents, variables and categories, and every coder's codes on those units."""
    digest = hashlib.sha256()

    def add(*values: object) -> None:
        digest.update(json.dumps(values).encode("ascii"))

    units = corpus.units
    for start in range(0, len(corpus), 5000):
        add(units.texts[start : start + 5000], units.document_of[start : start + 5000].tolist())
    add([category.name for category in corpus.categories], sorted(corpus.picked))
    for name in sorted(corpus.variables):
        add(name, list(corpus.variables[name]))
    for coder in sorted(corpus.codings):
        add(coder)
        for layer in corpus.codings[coder].blind, corpus.codings[coder].informed:
            digest.update(layer.tobytes())
    return digest.hexdigest()


def _coding(project: Project) -> Iterator[str]:
    corpus, coder, unit = project.corpus, project.truth_coder, project.corpus.unit_name
    documents = "" if lacks_documents(corpus) else f" in {counted(len(corpus.units.documents), 'document')}"
    yield f"The unit of analysis was the {unit}, and the corpus had {len(corpus):,} of them{documents}."
    if any(document.left_out for document in corpus.units.documents):
        yield "Parts of the text were left out of the analysis, and are not counted."
    coders = corpus.truth_coders(coder)
    if not coders:
        return
    codes = corpus.training_codes(coder)
    sizes = counted(len(coded_rows(codes)), unit), counted(len(corpus.categories), "category")
    humans = [name for name in coders if not is_consensus(name)] or corpus.humans
    yield "We used the codes of {} on {}, for {}.".format(counted(len(humans), "coder"), *sizes)
    if len(corpus.truth_coders()) > 1:
        yield corpus.truth_in_words(coder)
    informed = sum((corpus.codings[name].informed != MISSING).any(axis=1) for name in coders)
    if count := int(np.count_nonzero(informed)):
        yield (
            f"Codes were made or changed with the model's or another coder's answer in view on "
            f"{counted(count, unit)}; scores and agreement use only the blind codes."
        )
    if corpus.picked:
        yield (
            f"Of the coded {unit}s, {len(corpus.picked):,} were picked and not drawn at random. Their hand "
            "codes were left out of scores and calibration, and out of shares while any text was uncoded."
        )


def _reliability(agreement: Agreement) -> Iterator[str]:
    alphas = agreement.alpha.value[np.isfinite(agreement.alpha.value)]
    if not len(alphas):
        return
    low, high = (number_cell(alpha, form=".2f").text for alpha in (alphas.min(), alphas.max()))
    undefined = len(agreement.alpha.value) - len(alphas)
    shared = counted(int(agreement.units.max()), agreement.unit)
    yield (
        f"On {'up to' if np.ptp(agreement.units) else 'the'} {shared} that several coders coded blind, "
        f"Krippendorff's alpha was {low if low == high else f'between {low} and {high}, by category'}"
        + (f", and undefined for {counted(undefined, 'category')}." if undefined else ".")
    )
    if len(alphas) > 1 and agreement.set_alpha and np.isfinite(agreement.set_alpha.value):
        overall = number_cell(*agreement.set_alpha.at(), form=".2f")
        yield f"On whole sets of codes, with the MASI distance, it was {overall}."


def _scoring(corpus: Corpus, model: ModelCoder) -> Iterator[str]:
    scores, unit = model.assessment, corpus.unit_name
    if scores is None:
        yield "The model was not scored on this corpus, which has no blind codes that could test it."
        return
    folds = model.results.run.folds if model.results else None
    how = f"on {unit}s new to it" if folds else "against the blind hand codes"
    if folds and folds.count:
        how = f"by cross-validation ({folds.description}), with the predictions of all folds pooled"
    micro, macro = (number_cell(*average.f1.at(), form=".2f") for average in (scores.micro, scores.macro))
    yield (
        f"Tested {how}, the model reached a micro-averaged F1 of {micro} and a macro-averaged F1 of {macro} "
        f"on {counted(len(scores.resamples.rows), unit)}."
    )
    if micro.interval:
        drawn = "whole documents"
        if not np.array_equal(_partition(model.group_of), _partition(corpus.units.document_of)):
            drawn = "the groups that made the folds"
        elif lacks_documents(corpus):
            drawn = f"{unit}s"
        yield f"These 95% intervals come from {RESAMPLES:,} resamples of {drawn}."
    if folds:
        yield folds.optimism
    if left_out := [
        c.name for c, averaged in zip(model.categories, model.averaged, strict=True) if not averaged
    ]:
        yield f"The averages leave out {joined(left_out)}."


def _partition(group_of: np.ndarray) -> np.ndarray:
    """For each row, the first row of its group: the same however the groups are numbered."""
    _, firsts, places = np.unique(group_of, return_index=True, return_inverse=True)
    return firsts[places]


def _replacement(versus: Versus) -> str:
    if not (test := versus.replacement):
        return ""
    outcome = "passed" if test.passes else "failed"
    return (
        f"It {outcome} the alternative-annotator test (Calderon, Reichart and Dror 2025) against "
        f"{len(test.coders)} coders, with an epsilon of {test.epsilon:g}, a winning rate of "
        f"{test.winning_rate:.2f} and an advantage of {test.advantage:.2f}"
        + (", but so would a model that never gives a code." if test.passes and not test.telling else ".")
    )


def _standing(results: Results) -> Iterator[str]:
    unchecked = [
        results.categories[column].name for column in np.flatnonzero(results.known & ~results.checked)
    ]
    if unchecked:
        which = f" for {listed(unchecked, 5)}" if results.checked.any() else ""
        yield f"The model's codes{which} are suggestions: too few blind hand codes have checked them."


def _tuning(results: Results) -> Iterator[str]:
    tuning = []
    if results.hand_set:
        values = [
            f"{results.categories[column].name} ({value:g})" for column, value in results.hand_set.items()
        ]
        tuning.append(f"set the threshold by hand for {joined(values)}")
    if rules := results.ignored:
        tuning.append(f"told the model to ignore {counted(len(rules), 'word')}")
    if results.tuned:
        yield f"After seeing its results we {joined(tuning)}, so the scores are tuned and may be optimistic."


def _shares(project: Project, groupings: Sequence[Groups]) -> Iterator[str]:
    overall, unit = groupings[0], project.corpus.unit_name
    audited = any(groups.audited.any() for groups in groupings)
    if audited and (audit := project.audit):
        seen = len(audit.rows_not_blind(project.corpus, project.truth_coder))
        yield (
            f"For shares we froze the model's predictions, drew a uniform sample (seed {audit.seed}) "
            f"of {len(audit.rows):,} from the {np.count_nonzero(audit.frame):,} {unit}s without a blind "
            f"code, coded it {f'blind but for {seen:,}' if seen else 'blind'}, and applied "
            "prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023) and "
            "score intervals."
        )
    if any(groups.calibrated.any() for groups in groupings):
        yield (
            f"{'Shares that the audit did not reach' if audited else 'Shares'} count the hand codes where "
            "there are any. Elsewhere they sum the model's probabilities, calibrated on the blind hand codes "
            "by logistic regression and adjusted by each group's own errors. That assumes that coded and "
            f"uncoded {unit}s are alike."
        )
    if rough := [overall.categories[column].name for column in np.flatnonzero(overall.rough.any(axis=0))]:
        which = "All shares" if len(rough) == len(overall.categories) else f"The shares of {listed(rough, 5)}"
        yield f"{which} are rough: too few blind codes show their error, so no groups are compared on them."
    if overall.weight:
        yield f"Shares are weighted by “{overall.weight}”."
    if scopes := {groups.general for groups in groupings if np.isfinite(groups.shares.low).any()}:
        clusters = ", with documents as clusters" * (not lacks_documents(project.corpus))
        scope = f"documents like these{clusters}" if True in scopes else "these documents only"
        error = ", and include the model's error" * bool((overall.by_model > 0).any())
        yield f"Intervals of shares refer to {scope}{error}."
        if len(scopes) > 1:
            yield f"Where no group has {MIN_GROUPS} documents, they refer to these documents only."


def _versions(corpus: Corpus, results: Results | None) -> str:
    libraries = ["numpy", "scipy", *(kind_of(results.run.model.settings.name).libraries if results else ())]
    libraries += ["sentencex"] * (corpus.unit == Unit.SENTENCE)
    versions = [f"Python {platform.python_version()}"]
    for name in dict.fromkeys(libraries):
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    return f"We used LVM Explorer {__version__}, with {joined(versions)}."

"""Try several models on the same folds, or on the same test corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lvm_core.arrays import MISSING, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import match_by_name, name_key
from lvm_core.corpus.coding import MODEL_PREFIX, Coding
from lvm_core.corpus.corpus import Corpus, Units
from lvm_core.errors import InputError
from lvm_core.evaluation.assessment import Assessment, assess
from lvm_core.evaluation.folds import DEFAULT_COUNT, Folds, lacks_documents, make_folds
from lvm_core.evaluation.held_out import HeldOut, coded_rows, cross_validate, predict_test_corpus, scorable
from lvm_core.models.catalogue import in_force, kind_of
from lvm_core.models.latent.scorer import LatentScorer, Sweep
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import NOTHING_CODED, Learner
from lvm_core.progress import SILENT, Progress

READING_SHARE = 0.1
TUNED = "Tuned by hand: thresholds or ignored words were chosen by the user, so scores may be optimistic."
_ONE_SIDED = "Not scored, because almost nothing is coded as “no” for them"


@dataclass(frozen=True, eq=False)
class Design:
    """How models are to be tested. `make_folds` explains the first three."""

    folds: int | None = DEFAULT_COUNT
    variable: str | None = None
    by_sentence: bool = False
    repeats: int = 1
    """How many times the folds are dealt, each with the next seed."""
    seed: int = 0
    coder: str | None = None
    test: Corpus | None = None
    """Takes the place of folds."""
    thresholds: Mapping[int, float] = field(default_factory=dict)
    """Set by hand for the first model, by category id."""

    def deal(self, corpus: Corpus, coded: Ints) -> list[Folds]:
        """Leaving one out gives the same folds every time, so it is dealt once."""
        return [
            make_folds(
                corpus, coded, self.folds, variable=self.variable, by_sentence=self.by_sentence, seed=seed
            )
            for seed in range(self.seed, self.seed + (1 if self.folds is None else self.repeats))
        ]


@dataclass(frozen=True, eq=False)
class Trial:
    """One model's part in a comparison."""

    settings: ModelSettings
    repeats: tuple[HeldOut, ...]
    sweeps: tuple[Sweep, ...] = ()
    """Under the paper's protocol, each fold's sweep of alpha and gamma."""
    traces: tuple[Floats, ...] = ()
    """Of the sampler in each fold: sweeps, and the log probability after them."""

    @classmethod
    def of(cls, settings: ModelSettings, repeats: Sequence[HeldOut]) -> "Trial":
        """Keep what the folds' models say of their fits, and let the models go."""
        scorers = [m.scorer for held in repeats for m in held.models if isinstance(m.scorer, LatentScorer)]
        sweeps = tuple(scorer.sweep for scorer in scorers if scorer.sweep)
        traces = tuple(scorer.trace for scorer in scorers if len(scorer.trace))
        return cls(settings, tuple(replace(held, models=()) for held in repeats), sweeps, traces)


@dataclass(frozen=True, eq=False)
class Comparison:
    corpus: Corpus
    """The one that was scored: the test corpus, if there is one."""
    truth: Codes
    group_of: Ints
    description: str
    optimism: str
    notes: tuple[str, ...]
    trials: dict[str, Trial]
    repeated: tuple[tuple[str, str], ...]
    """The document and id of each sentence that was left out of training where its text was tested."""

    def assess(self, averaged: Mask | None = None) -> dict[str, Assessment]:
        return {
            name: assess(self.truth, [held.predicted() for held in trial.repeats], self.group_of, averaged)
            for name, trial in self.trials.items()
        }

    def coded_by(self, name: str) -> Corpus:
        """The sentences that were tested, with one model's held-out codes and nobody else's."""
        held, own = self.trials[name].repeats[0], self.corpus.units
        rows = coded_rows(held.predicted())
        spans = own.document_of[rows], own.starts[rows], own.ends[rows]
        return Corpus(
            Units(own.documents, *spans, [own.ids[row] for row in rows]),
            self.corpus.categories,
            {MODEL_PREFIX + name: Coding.of(held.predicted()[rows], held.probabilities[rows])},
            {variable: [values[row] for row in rows] for variable, values in self.corpus.variables.items()},
        )


def compare(
    corpus: Corpus,
    models: Sequence[ModelSettings],
    design: Design,
    progress: Progress = SILENT,
    weights: Sequence[float] | None = None,
) -> Comparison:
    """`weights` are the models' expected times, which make the progress even."""
    coded, test = coded_rows(corpus.training_codes(design.coder)), design.test
    if test is None and not len(coded):
        raise InputError(NOTHING_CODED)
    answers = corpus.scoring_codes(design.coder) if test is None else _test_truth(corpus, test, design.coder)
    truth = scorable(answers)
    if not len(coded_rows(answers)):
        raise InputError("There is nothing to score against: nothing has a human coder's blind codes.")
    if not len(coded_rows(truth)):
        raise InputError(f"There is nothing to score against. {_ONE_SIDED}: every category.")
    deals = design.deal(corpus, coded) if test is None else []
    unlearned: dict[str, None] = {}

    def run(settings: ModelSettings, progress: Progress) -> Trial:
        learner = Learner(corpus, settings, design.coder, progress.between(0, READING_SHARE))
        unlearned.update(dict.fromkeys(learner.notes))
        shares = split_progress(progress.between(READING_SHARE, 1), [1] * max(len(deals), 1))
        hand_set = design.thresholds if settings is models[0] else {}
        if test is None:
            kind = kind_of(settings.name)
            keep = kind.samples or (settings.paper and "alpha" in kind.settings)
            jobs = zip(deals, shares, strict=True)
            held = [cross_validate(learner, *job, hand_set=hand_set, keep_models=keep) for job in jobs]
        else:
            held = [predict_test_corpus(learner, test, shares[0], hand_set)]
        return Trial.of(learner.settings, held)

    shares = split_progress(progress, weights or [1] * len(models))
    trials = {
        model.name: run(model, _named(share, model.name)) for model, share in zip(models, shares, strict=True)
    }
    repeated = _names_of(corpus, trials[models[0].name].repeats[0].repeated)
    notes = (
        _truth_note(corpus, design.coder) + tuple(unlearned) + _repeated_note(len(repeated), corpus.unit_name)
    )
    if test is None:
        scored, groups, optimism = corpus, deals[0].group_of, deals[0].optimism
        description = deals[0].description + (f", dealt {len(deals)} times" if len(deals) > 1 else "")
    else:
        scored, groups, optimism = test, test.units.document_of, _shared_names(corpus, test)
        description = "a separate test corpus"
        notes += _truth_note(test, design.coder, "In the test corpus: ") + _unmatched_note(corpus, test)
    notes += _one_sided_note(scored, answers, truth)
    if design.thresholds or any(in_force(model).ignored for model in models):
        notes += (TUNED,)
    return Comparison(scored, truth, groups, description, optimism, notes, trials, repeated)


def split_progress(progress: Progress, weights: Sequence[float]) -> list[Progress]:
    edges = (np.cumsum([0, *weights]) / sum(weights)).tolist()
    return [progress.between(edges[step], edges[step + 1]) for step in range(len(weights))]


def _named(progress: Progress, name: str) -> Progress:
    return Progress(lambda done, _message: progress(done, f"Testing {name}"))


def _test_truth(corpus: Corpus, test: Corpus, coder: str | None) -> Codes:
    matched = np.array(
        [source is not None for source in match_by_name(test.categories, corpus.categories)], bool
    )
    if not matched.any():
        names = ", ".join(category.name for category in corpus.categories)
        raise InputError(f"The test corpus has none of the training corpus's categories: {names}.")
    # A test corpus with a single coder leaves nothing to choose, whatever that coder is called.
    truth = test.scoring_codes(coder if len(test.truth_coders()) > 1 else None)
    truth[:, ~matched] = MISSING
    return truth


def _names_of(corpus: Corpus, rows: Ints) -> tuple[tuple[str, str], ...]:
    sentences = corpus.units
    return tuple((sentences.documents[sentences.document_of[row]].name, sentences.ids[row]) for row in rows)


def _truth_note(corpus: Corpus, coder: str | None, prefix: str = "") -> tuple[str, ...]:
    return (prefix + corpus.truth_in_words(coder),) if len(corpus.truth_coders()) > 1 else ()


def _one_sided_note(corpus: Corpus, answers: Codes, truth: Codes) -> tuple[str, ...]:
    names = [corpus.categories[column].name for column in np.flatnonzero((answers != truth).any(axis=0))]
    return (f"{_ONE_SIDED}: {'; '.join(names)}.",) if names else ()


def _repeated_note(count: int, unit: str) -> tuple[str, ...]:
    note = f"{unit.capitalize()}s left out of training wherever the same text was being tested: {count:,}."
    return (note,) if count else ()


def _unmatched_note(corpus: Corpus, test: Corpus) -> tuple[str, ...]:
    shared = {name_key(c.name) for c in corpus.categories} & {name_key(c.name) for c in test.categories}
    alone = [c.name for c in (*corpus.categories, *test.categories) if name_key(c.name) not in shared]
    return (
        (f"Not scored, because only one of the two corpora has them: {'; '.join(alone)}.",) if alone else ()
    )


def _shared_names(corpus: Corpus, test: Corpus) -> str:
    own, others = ({document.name for document in c.units.documents} for c in (corpus, test))
    if lacks_documents(corpus) or not own & others:
        return ""
    return (
        f"Documents with the same name in both corpora: {len(own & others):,}. "
        "If they are parts of the same documents, the scores are optimistic."
    )

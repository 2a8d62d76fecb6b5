"""Score attribute selection on labelled phrases, as Hartung and Frank do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, Mask
from lvm_core.attributes.labels import Label, Truth, all_attributes, by_coder, truth_of
from lvm_core.attributes.learned import LearnedSpace
from lvm_core.attributes.lexicon import NO_ATTRIBUTE, Inventory, base_adjective
from lvm_core.attributes.methods import CORPUS_METHODS, Setup, knowledge_of, make_selector, selector_over
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.selection import COMPOSITIONS, SIGNS
from lvm_core.attributes.selector import Answer
from lvm_core.attributes.topics import usual_topics
from lvm_core.corpus.coding import is_consensus
from lvm_core.errors import InputError
from lvm_core.evaluation.coefficients import cohen_kappa
from lvm_core.evaluation.scores import Scores, score
from lvm_core.progress import SILENT, Progress

FOLDS = 10
WITHOUT_WORDNET, LOOK_UP = "learned without WordNet", "adjective look-up"
_TOPIC_FACTORS = (1 / 8, 1 / 4, 1 / 2, 1, 2)


class MethodRun(NamedTuple):
    method: str
    compose: str
    """Empty where the method has no choice."""
    answers: list[Answer]

    @property
    def name(self) -> str:
        return f"{self.method} {SIGNS[self.compose]}" if self.compose else self.method


class Kappa(NamedTuple):
    coders: tuple[str, str]
    phrases: int
    value: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Masks and answers follow `truth`, which has the phrases that could be scored."""

    inventory: Inventory
    truth: Truth
    outside: list[Phrase]
    """Left out, since none of their attributes is in the inventory."""
    trials: list[MethodRun]
    sparse: Mask
    """Where a word has a zero vector under `patterns`."""
    unseen: Mask | None
    """Where `learned` had no phrase with the same adjective to learn from. None if it was not tried."""
    cross_validated: bool
    by_topics: dict[int, list[MethodRun]]
    kappas: list[Kappa]

    def scores(self, trial: MethodRun, only: Mask | slice = slice(None)) -> Scores:
        """An empty answer is a miss, and an answer to a phrase without attributes is a false alarm."""
        return score(
            self._marks(list(self.truth.values()))[only].astype(np.int8), self._selected(trial)[only]
        )

    def overlaps(self, trial: MethodRun) -> tuple[Ints, Ints]:
        """For each phrase, F1's two terms: the hits, and the selected plus the right attributes."""
        right, selected = self._marks(list(self.truth.values())), self._selected(trial)
        return (right & selected).sum(axis=1), right.sum(axis=1) + selected.sum(axis=1)

    def first_choices(self, trial: MethodRun) -> Mask:
        """Whether each is right. For a phrase without attributes, it is right to select none."""
        return np.array(
            [
                not answer.selected if NO_ATTRIBUTE in right else not set(answer.ranked[:1]).isdisjoint(right)
                for answer, right in zip(trial.answers, self.truth.values(), strict=True)
            ]
        )

    def wrong(self, trial: MethodRun) -> list[tuple[Phrase, tuple[str, ...], tuple[str, ...]]]:
        """The phrase, what was selected and what is right, wherever the two differ."""
        return [
            (phrase, answer.selected, right)
            for (phrase, right), answer in zip(self.truth.items(), trial.answers, strict=True)
            if set(answer.selected) != set(right) - {NO_ATTRIBUTE}
        ]

    def _selected(self, trial: MethodRun) -> Mask:
        return self._marks([answer.selected for answer in trial.answers])

    def _marks(self, rows: Sequence[Sequence[str]]) -> Mask:
        columns = {attribute: column for column, attribute in enumerate(self.inventory)}
        marks = np.zeros((len(rows), len(columns)), bool)
        for row, attributes in enumerate(rows):
            marks[row, [columns[name] for name in attributes if name in columns]] = True
        return marks


def evaluate_methods(
    labels: Sequence[Label],
    setup: Setup,
    methods: Sequence[str],
    sweep_topics: bool = False,
    progress: Progress = SILENT,
) -> Evaluation:
    """`learned` learns from the setup's labels, less those under test, or else is cross-validated."""
    inventory = setup.inventory or all_attributes(labels)
    setup = replace(setup, inventory=inventory)
    truth, outside = _within(truth_of(labels, inventory), inventory)
    phrases = list(truth)
    topics = sorted({max(2, round(factor * usual_topics(len(inventory)))) for factor in _TOPIC_FACTORS})
    sweep = [replace(setup, method="c-lda", topics=count) for count in topics if sweep_topics]
    share = 1 / (len(methods) + len(sweep))
    steps = (progress.between(step * share, (step + 1) * share) for step in range(len(methods) + len(sweep)))
    trials, unseen = [], None
    for method in methods:
        if method == "learned":
            learned, unseen = _learned_trials(truth, replace(setup, method=method), next(steps))
            trials += learned
        else:
            trials += _trials(phrases, replace(setup, method=method), next(steps))
    by_topics = {each.topics or 0: _trials(phrases, each, next(steps)) for each in sweep}
    adjectives, nouns = make_selector(replace(setup, method="patterns")).vectorise(phrases)
    sparse = np.minimum(adjectives.max(axis=1), nouns.max(axis=1)) == 0
    return Evaluation(
        inventory, truth, outside, trials, sparse, unseen, not setup.labels, by_topics, kappas(labels)
    )


def kappas(labels: Sequence[Label]) -> list[Kappa]:
    """Cohen's, for each pair of coders. They agree where they give a phrase just the same attributes."""
    coders = {coder: own for coder, own in by_coder(labels).items() if not is_consensus(coder)}
    found = []
    for first, second in combinations(coders, 2):
        shared = [phrase for phrase in coders[first] if phrase in coders[second]]
        given = [";".join(coders[coder][phrase]) for coder in (first, second) for phrase in shared]
        if shared:
            kinds, numbers = np.unique(given, return_inverse=True)
            table = np.zeros((len(kinds), len(kinds)))
            np.add.at(table, tuple(numbers.reshape(2, -1)), 1)
            found.append(Kappa((first, second), len(shared), float(cohen_kappa(table))))
    return found


def _within(truth: Truth, inventory: Inventory) -> tuple[Truth, list[Phrase]]:
    allowed = {*inventory, NO_ATTRIBUTE}
    kept = {phrase: tuple(name for name in names if name in allowed) for phrase, names in truth.items()}
    if not any(kept.values()):
        raise InputError(
            "No labelled phrase has an attribute of this inventory, so there is nothing to score."
        )
    return {phrase: names for phrase, names in kept.items() if names}, [p for p in kept if not kept[p]]


def _trials(phrases: list[Phrase], setup: Setup, progress: Progress) -> list[MethodRun]:
    progress(0, f"Trying {setup.method}")
    selector = make_selector(setup, progress)
    if setup.method not in CORPUS_METHODS:
        return [MethodRun(setup.method, "", selector.answers(phrases, progress))]
    return [
        MethodRun(
            setup.method, compose, replace(selector, compose=compose).answers(phrases, progress.between(1, 1))
        )
        for compose in COMPOSITIONS
    ]


def _learned_trials(truth: Truth, setup: Setup, progress: Progress) -> tuple[list[MethodRun], Mask]:
    splits = list(_splits(truth, setup))
    setup = replace(setup, labels=setup.labels or [Label(*label) for label in truth.items()])
    answers: dict[str, dict[Phrase, Answer]] = {"learned": {}, WITHOUT_WORDNET: {}, LOOK_UP: {}}
    for number, name in enumerate(["learned", WITHOUT_WORDNET]):
        knowledge = knowledge_of(replace(setup, use_wordnet=name == "learned"))
        for fold, (training, tested) in enumerate(splits, number * len(splits)):
            step = progress.between(fold / len(splits) / 2, (fold + 1) / len(splits) / 2)
            selector = selector_over(LearnedSpace(training, knowledge, step), setup)
            answers[name].update(zip(tested, selector.answers(tested, step.between(1, 1)), strict=True))
    unseen = {}
    for training, tested in splits:
        for phrase, (answer, seen) in zip(tested, _looked_up(training, tested), strict=True):
            answers[LOOK_UP][phrase], unseen[phrase] = answer, not seen
    trials = [MethodRun(name, "", [own[phrase] for phrase in truth]) for name, own in answers.items()]
    return trials, np.array([unseen[phrase] for phrase in truth])


def _splits(truth: Truth, setup: Setup) -> Iterator[tuple[Truth, list[Phrase]]]:
    """What to learn from, and what to test it on."""
    if setup.labels:
        training = {phrase: names for phrase, names in setup.truth.items() if phrase not in truth}
        if not training:
            raise InputError("Every phrase to learn from is also under test, so none is left to learn from.")
        yield _within(training, setup.attributes)[0], list(truth)
        return
    if len(truth) < 2:
        raise InputError("Cross-validation needs at least two labelled phrases.")
    phrases = sorted(truth)
    order = np.random.default_rng(setup.seed).permutation(len(phrases))
    for fold in np.array_split(order, min(FOLDS, len(phrases))):
        tested = {phrases[position] for position in fold}
        yield {phrase: truth[phrase] for phrase in phrases if phrase not in tested}, sorted(tested)


def _looked_up(training: Truth, tested: list[Phrase]) -> Iterator[tuple[Answer, bool]]:
    """The adjective's commonest attribute, or else the commonest of all; and whether it was seen."""
    overall = Counter(name for names in training.values() for name in names)
    by_adjective: dict[str, Counter[str]] = {}
    for phrase, names in training.items():
        by_adjective.setdefault(base_adjective(phrase.adjective), Counter()).update(names)
    for phrase in tested:
        own = by_adjective.get(base_adjective(phrase.adjective))
        best = tuple(name for name, _ in (own or overall).most_common(1) if name != NO_ATTRIBUTE)
        yield Answer(best, best), own is not None

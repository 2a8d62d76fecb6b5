"""How far off are shares, and how often does each kind of 95% interval hold the truth?

A model learns from a random half of a corpus's documents, 20 times over. Every probability is then held out,
so simulated studies can draw their documents from the corpus, with replacement, and choose which are coded.
The corpus is their population. An interval that is withheld is left out, and counted.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING
from lvm_core.corpus.coding import Coding
from lvm_core.evaluation.agreement import measure_pair
from lvm_core.evaluation.assessment import assess
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.evaluation.intervals import Estimate
from lvm_core.evaluation.scores import score
from lvm_core.evaluation.shares.audited import Sample, audited_shares
from lvm_core.evaluation.shares.calibrated import calibrated_shares
from lvm_core.evaluation.shares.calibration import calibrate, shortfall
from lvm_core.evaluation.shares.counted import counted_shares
from lvm_core.evaluation.shares.grouping import Grouping, difference
from lvm_core.importing.corpus import read_corpus
from lvm_core.study.audit import USUAL_SIZE
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import train_run
from lvm_core.tables.table import Cell, ResultTable, number_cell
from tests.conftest import SHARED_DATA

CORPORA = {"uk-manifestos": "A", "values-in-ml": None, "moralevents": None}
SIZES = 5, 10, 20, 50
SPLITS = 20
MIN_SHOWN = 100
"""A coverage of fewer intervals says too little to be the lowest."""


class Split(NamedTuple):
    coded: np.ndarray
    probabilities: np.ndarray
    predicted: np.ndarray


class World(NamedTuple):
    names: list
    truth: np.ndarray
    second: np.ndarray | None
    """Another coder's codes."""
    document_of: np.ndarray
    documents: list
    """The rows of each."""
    splits: list

    def only(self, category):
        column = [self.names.index(category)]
        splits = [
            Split(own.coded, own.probabilities[:, column], own.predicted[:, column]) for own in self.splits
        ]
        second = None if self.second is None else self.second[:, column]
        return self._replace(names=[category], truth=self.truth[:, column], second=second, splits=splits)

    def draw(self, documents, generator, count):
        """The rows of so many of these documents, and a new number for each one's document."""
        drawn = [self.documents[document] for document in generator.choice(documents, count)]
        return np.concatenate(drawn), np.arange(count).repeat(list(map(len, drawn)))


def world_of(path, coder, cache):
    corpus = read_corpus([path]).corpus
    truth = corpus.scoring_codes(coder)
    rows, splits = coded_rows(truth), []
    document_of = np.unique(corpus.units.document_of[rows], return_inverse=True)[1]
    for seed in range(SPLITS):
        stored = cache and cache / f"{path.parent.name}-{seed}.npz"
        if stored and stored.exists():
            splits.append(Split(**np.load(stored)))
            continue
        order = np.random.default_rng(seed).permutation(len(corpus.units.documents))
        coded = order[corpus.units.document_of] % 2 == 0
        codes = np.where(coded[:, None], truth, MISSING).astype(np.int8)
        project = Project(replace(corpus, codings={"A": Coding.of(codes)}))
        results = Results(project, train_run(project))
        splits.append(Split(coded[rows], results.probabilities[rows], results.predicted[rows]))
        if stored:
            np.savez(stored, **splits[-1]._asdict())
    second = corpus.scoring_codes("B")[rows] if len(corpus.humans) > 1 else None
    documents = [np.flatnonzero(document_of == document) for document in range(document_of.max() + 1)]
    return World([c.name for c in corpus.categories], truth[rows], second, document_of, documents, splits)


def estimated(truth, probabilities, coded, grouping, general):
    """As the product has them: without an interval where too little is coded."""
    codes = np.where(coded, truth, MISSING).astype(np.int8)
    calibration = calibrate(probabilities, codes, grouping.weights)
    found = calibrated_shares(codes, calibration, np.ones(len(codes), bool), grouping, general).estimate
    return found._replace(low=found.low * np.nan) if shortfall(codes, grouping.document_of) else found


def gap_of(shares):
    return difference(*(Estimate(*shares.at(group)) for group in range(2)))


def accuracy(name, world):
    """The uncoded half's share: its error when counted and when calibrated, and whether intervals hold."""
    for column, category in enumerate(world.names):
        figures, truth = [], world.truth[:, column]
        for coded, probabilities, predicted in world.splits:
            grouping = Grouping(coded * 1, 2, world.document_of)
            found = estimated(truth, probabilities[:, column], coded, grouping, general=True)
            hidden, gap = truth[~coded].mean(), gap_of(found)
            errors = predicted[~coded, column].mean() - hidden, found.value[0] - hidden
            _, low, high = estimated(truth, probabilities[:, column], coded, grouping, general=False).at(0)
            figures.append([*np.abs(errors), low <= hidden <= high, gap.low > 0 or gap.high < 0])
        yield f"{name}: {category}", np.mean(figures, axis=0)


def share_trials(world, size, column, generator):
    """(kind, estimate, truth) for each way in which two groups of this size get their shares."""
    everything, split = np.arange(len(world.documents)), world.splits[generator.integers(SPLITS)]
    population = np.full(2, world.truth[:, column].mean())

    def study(rows, document_of):
        grouping = Grouping(np.minimum(document_of // size, 2), 3, document_of)
        return world.truth[rows, column], split.probabilities[rows, column], grouping

    truth, probabilities, grouping = study(*world.draw(everything, generator, 2 * size))
    own = (grouping.sums(truth) / grouping.counts().clip(1))[:2]
    yield "All coded by hand", counted_shares(truth, grouping, True).estimate, population
    half, sampled = grouping.document_of % 2 == 0, generator.permutation(len(truth)) < USUAL_SIZE
    yield "Half of each group coded", estimated(truth, probabilities, half, grouping, True), population
    yield "Half coded, for these documents", estimated(truth, probabilities, half, grouping, False), own
    yield "300 random sentences coded", estimated(truth, probabilities, sampled, grouping, True), population
    audit = Sample(np.ones(len(truth), bool), np.flatnonzero(sampled), truth[sampled] * 1.0)
    yield (
        "An audit of 300, for these documents",
        audited_shares(probabilities, audit, grouping, False)[0],
        own,
    )

    truth, probabilities, grouping = study(
        *world.draw(everything, generator, 2 * size + len(everything) // 2)
    )
    others, own = grouping.group_of == 2, (grouping.sums(truth) / grouping.counts())[:2]
    yield "Only other documents coded", estimated(truth, probabilities, others, grouping, True), population
    yield (
        "Only others coded, for these documents",
        estimated(truth, probabilities, others, grouping, False),
        own,
    )

    # Groups that really differ, and in a way that the model cannot fully see.
    shares = np.bincount(world.document_of, world.truth[:, column]) / np.bincount(world.document_of)
    kinds = np.array_split(np.argsort(shares + generator.normal(0, 2 * shares.std(), len(shares))), 2)
    (low, first), (high, second) = (world.draw(kind, generator, size) for kind in kinds)
    truth, probabilities, grouping = study(np.r_[low, high], np.r_[first, second + size])
    unlike = np.array([world.truth[np.isin(world.document_of, kind), column].mean() for kind in kinds])
    half = grouping.document_of % 2 == 0
    yield "Unlike groups, half of each coded", estimated(truth, probabilities, half, grouping, True), unlike
    first = grouping.group_of == 0
    yield "Unlike groups, only one coded", estimated(truth, probabilities, first, grouping, True), unlike
    rows = generator.permutation(np.flatnonzero(~first))[:USUAL_SIZE]
    frozen, audit = np.where(first, truth, probabilities), Sample(~first, rows, truth[rows] * 1.0)
    yield "The same, with an audit of 300", audited_shares(frozen, audit, grouping, True).estimate, unlike


def share_intervals(world, size, generator):
    for column, name in enumerate(world.names):
        for kind, found, truth in share_trials(world, size, column, generator):
            for group in range(2):
                yield (kind, "share"), name, found.at(group), truth[group]
            yield (kind, "difference"), name, gap_of(found), truth[0] - truth[1]


def score_intervals(world, size, generator):
    predicted = world.splits[generator.integers(SPLITS)].predicted
    rows, document_of = world.draw(len(world.documents), generator, size)
    found, whole = assess(world.truth[rows], [predicted[rows]], document_of), score(world.truth, predicted)
    for measure, estimate, truth in zip(
        whole.categories._fields, found.categories, whole.categories, strict=True
    ):
        for column, name in enumerate(world.names):
            yield ("A category's score", measure), name, estimate.at(column), truth[column]
    for level in "micro", "macro":
        for measure, estimate in getattr(found, level)._asdict().items():
            yield (
                (f"The {level} average", measure),
                "all",
                estimate.at(),
                getattr(getattr(whole, level), measure),
            )
    # Where there is no second coder, the model's codes stand in for one.
    second = predicted if world.second is None else world.second
    everything = np.arange(len(second))
    pair, whole = (
        measure_pair(own, ("A", "B"), world.truth[chosen], second[chosen], "sentence")
        for own, chosen in ((document_of, rows), (0 * everything, everything))
    )
    for measure in "kappa", "alpha", "raw", "positive", "prevalence":
        estimate, truth = getattr(pair, measure), getattr(whole, measure).value
        for column, name in enumerate(world.names):
            yield ("Agreement", measure), name, estimate.at(column), truth[column]
    if world.second is not None:
        shared = np.where(second == MISSING, MISSING, world.truth)
        model, human = (assess(shared[rows], [own[rows]], document_of) for own in (predicted, second))
        truth = score(shared, predicted).categories.f1 - score(shared, second).categories.f1
        for column, name in enumerate(world.names):
            gap = model.minus(human).categories.f1.at(column)
            yield ("The model minus a human", "f1"), name, gap, truth[column]


def coverage_table(worlds, simulations, studies, generator):
    outcomes = defaultdict(partial(defaultdict, list))
    for world in worlds.values():
        for size in SIZES:
            for simulate in simulations * studies:
                for kind, name, (_, low, high), truth in simulate(world, size, generator):
                    held = np.nan if np.isnan(low) else low - 1e-9 <= truth <= high + 1e-9
                    outcomes[kind][f"{name}, {size}", id(world)].append((held, high - low))
    rows = []
    for kind, cases in outcomes.items():
        held, width = np.concatenate(list(cases.values())).T
        shown = {name: np.array(own)[:, 0] for name, own in cases.items()}
        rates = {name: np.nanmean(own) for name, own in shown.items() if np.isfinite(own).sum() >= MIN_SHOWN}
        worst = min(rates, key=rates.get)
        figures = np.isfinite(held).mean(), np.nanmean(width), np.nanmean(held), rates[worst]
        rows.append([*map(Cell, kind), *(number_cell(own, form=".1%") for own in figures), Cell(worst[0])])
    header = "Study", "Interval of", "Shown", "Mean width", "Coverage", "Lowest", "At category, documents"
    return ResultTable("", header, rows, [f"{studies:,} studies for each category and size."])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED_DATA)
    parser.add_argument("--cache", type=Path, help="A folder that keeps the models' probabilities.")
    parser.add_argument("--studies", type=int, default=300)
    parser.add_argument("--only", choices=["accuracy", "shares", "scores"])
    parser.add_argument("--category", help="This one alone, for a closer look.")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    worlds = {
        name: world_of(options.data / name / "coding.csv", coder, options.cache)
        for name, coder in CORPORA.items()
    }
    if category := options.category:
        worlds = {name: world.only(category) for name, world in worlds.items() if category in world.names}
    errors = dict(line for name, world in worlds.items() for line in accuracy(name, world))
    errors["Mean"] = np.mean(list(errors.values()), axis=0)
    rows = [[Cell(name), *(number_cell(x, form=".2%") for x in own)] for name, own in errors.items()]
    header = "Category", "Error, counted", "Error, calibrated", "Interval holds", "Halves differ"
    print(ResultTable("", header, rows, [f"Means of {SPLITS} splits.\n"]).markdown())
    simulations = {"shares": share_intervals, "scores": score_intervals}
    if chosen := [simulate for name, simulate in simulations.items() if options.only in (None, name)]:
        print(coverage_table(worlds, chosen, options.studies, np.random.default_rng(options.seed)).markdown())


if __name__ == "__main__":
    main()

"""Do an audit's 95% intervals hold the true share 95% of the time, and are they narrower than its own?

The model learns from half of coder A's manifestos. A's codes for the others are the hidden truth.
"""

import argparse
from pathlib import Path

import numpy as np
from ppi_py import ppi_mean_ci

from lvm_core.evaluation.held_out import coded_rows
from lvm_core.evaluation.intervals import Estimate, Z
from lvm_core.evaluation.shares.audited import Sample, audited_shares
from lvm_core.evaluation.shares.grouping import Grouping, difference
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from lvm_core.study.audit import USUAL_SIZE
from lvm_core.tables.table import Cell, ResultTable, number_cell
from tests.conftest import SHARED_DATA

RARE = 0.01
HEADER = (
    "Category", "True share", "Uncorrected", "Coverage", "Width", "Width, audit alone",
    "Coverage, party difference", "Coverage by year", "Coverage, ppi-python",
)  # fmt: skip


def wilson_width(found, size, population):
    """Of the audit alone, with the same credit for sampling without replacement."""
    share, scale = found / size, Z**2 * (1 - size / population) / (size - 1)
    return np.sqrt(scale**2 + 4 * scale * share * (1 - share)) / (1 + scale)


def simulate(truth, probabilities, parties, years, audits, generator):
    count, frame = len(truth), np.ones(len(truth), bool)
    whole, by_party, by_year = (
        Grouping(groups, groups.max() + 1, np.arange(count))
        for groups in (0 * parties, parties, np.unique(years, return_inverse=True)[1])
    )
    yearly = by_year.sums(truth) / by_year.sums(frame)
    share, gap = truth.mean(), truth[parties == 0].mean() - truth[parties == 1].mean()
    outcomes = []
    for _ in range(audits):
        rows = generator.choice(count, USUAL_SIZE, replace=False)
        sample = Sample(frame, rows, truth[rows])
        _, low, high = audited_shares(probabilities, sample, whole, general=False).estimate.at(0)
        shares = audited_shares(probabilities, sample, by_party, general=False).estimate
        apart = difference(*(Estimate(*shares.at(party)) for party in range(2)))
        annual = audited_shares(probabilities, sample, by_year, general=False).estimate
        normal = ppi_mean_ci(truth[rows], probabilities[rows], np.delete(probabilities, rows), alpha=0.05)
        outcomes.append(
            [
                low <= share <= high,
                high - low,
                wilson_width(truth[rows].sum(), USUAL_SIZE, count),
                apart.low <= gap <= apart.high,
                np.mean(((annual.low <= yearly) & (yearly <= annual.high))[np.isfinite(annual.value)]),
                normal[0].item() <= share <= normal[1].item(),
            ]
        )
    return np.mean(outcomes, axis=0)


def thinned(rows, codes, generator):
    """The rows without so many of the category's sentences that 1% have it."""
    positives, negatives = rows[codes[rows] == 1], rows[codes[rows] == 0]
    kept = generator.choice(positives, round(len(negatives) * RARE / (1 - RARE)), replace=False)
    return np.union1d(negatives, kept)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED_DATA)
    parser.add_argument("--audits", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    generator = np.random.default_rng(options.seed)
    corpus = read_corpus([options.data / "uk-manifestos" / "coding.csv"]).corpus
    sentences, codes = corpus.units, corpus.scoring_codes("A")
    parties = np.unique(corpus.variables["party"], return_inverse=True)[1]
    years, coded = np.array(corpus.variables["year"]), coded_rows(codes)
    in_training = generator.permutation(len(sentences.documents))[sentences.document_of[coded]] % 2 == 0
    halves = coded[in_training], coded[~in_training]

    def line(name, column, training, hidden):
        texts, documents = sentences.texts_of(training), sentences.document_of[training]
        model = train(texts, codes[training], documents, corpus.categories, ModelSettings())
        probabilities = model.scorer.predict_proba(sentences.texts_of(hidden))[:, column].astype(np.float16)
        truth, raw = codes[hidden, column] * 1.0, np.mean(probabilities >= model.thresholds[column])
        figures = simulate(
            truth, probabilities.astype(float), parties[hidden], years[hidden], options.audits, generator
        )
        return [Cell(name), *(number_cell(figure, form=".1%") for figure in (truth.mean(), raw, *figures))]

    rows = [line(category.name, column, *halves) for column, category in enumerate(corpus.categories)]
    for column, category in enumerate(corpus.categories):
        rare = (thinned(half, codes[:, column], generator) for half in halves)
        rows.append(line(f"{category.name}, thinned", column, *rare))
    note = f"{options.audits:,} audits of {USUAL_SIZE} among {len(halves[1]):,} hidden sentences."
    print(ResultTable("", HEADER, rows, [note]).markdown())


if __name__ == "__main__":
    main()

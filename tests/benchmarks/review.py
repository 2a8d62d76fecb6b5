"""In simulated Review, how many answers does it take to find 20 examples of a topic of cap-sotu?

Run it as `python -m tests.benchmarks.review`. Each queue starts from the definitions alone.
"""

import argparse
from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.models.catalogue import MOST_ACCURATE, WORD_MODELS
from lvm_core.models.settings import ModelSettings
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.review import ReviewQueue
from lvm_core.study.run import train_run
from lvm_core.study.suggestions import reserved_rows
from tests.benchmarks.few_codes import CODEBOOKS, load

WANTED = 20


def review(results, column, truth):
    """The rows that were answered, in order."""
    queue, rows = ReviewQueue(results, column), []
    while queue.found < WANTED and queue.current is not None:
        rows.append(queue.current)
        queue.answer(rows[-1], bool(truth[rows[-1], column] == YES))
    return rows


def shares(project, truth, cells, picks=()):
    """Of the corpus, in each category, for a model that learns from these cells."""
    codes = np.where(cells, truth, np.int8(MISSING))
    corpus = replace(project.corpus, codings={"A": Coding.of(codes)}).with_picked(np.array(picks, int))
    project = replace(project, corpus=corpus)
    return (Results(project, train_run(project)).predicted == YES).mean(axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=WORD_MODELS, default=MOST_ACCURATE)
    parser.add_argument("--corpus", choices=CODEBOOKS, default="cap-sotu")
    arguments = parser.parse_args()
    units, truth, categories = load(arguments.corpus)
    project = Project(Corpus(units, categories), ModelSettings(arguments.model))
    results, true = Results(project, train_run(project)), (truth == YES).mean(axis=0)
    picks = {
        column: review(results, column, truth) for column in np.flatnonzero(true * len(truth) >= 2 * WANTED)
    }
    counts = {categories[column].name: len(rows) for column, rows in picks.items()}
    print(
        f"Answers: mean {np.mean([*counts.values()]):.1f}, median {np.median([*counts.values()]):.0f}.",
        counts,
    )
    print(f"At random: {np.mean(WANTED / true[list(picks)]):.0f}.")

    cells = np.zeros(truth.shape, bool)
    cells[reserved_rows(project)[::3]] = True
    before = shares(project, truth, cells)
    for column, rows in picks.items():
        cells[rows, column] = True
    after = shares(project, truth, cells, np.unique(np.concatenate([*picks.values()])))
    means = (f"{own[list(picks)].mean():.1%}" for own in (true, before, after))
    print("Mean share: true {}; after 100 blind codes {}; with all the picks too {}.".format(*means))


if __name__ == "__main__":
    main()

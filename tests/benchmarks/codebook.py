"""How well does a model do from the codebook alone, and as codes are added?

python -m tests.benchmarks.codebook [curves] [misleading] [--model NAME] [--encoder NAME]

Documents are numbered in order of appearance, and those whose number modulo 5 is 0 or 1 are the test (of
ValueEval, the validation part). Of the others, some random units are coded, and the rest are given uncoded.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from lvm_core.arrays import MISSING
from lvm_core.cli.options import fetch_what_it_needs
from lvm_core.corpus.codebook import Codebook, codebook_of
from lvm_core.corpus.pieces import Pieces
from lvm_core.importing.codebook import read_codebook
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from tests.conftest import SHARED_DATA

CORPORA = "cap-sotu", "values-in-ml", "uk-manifestos", "valueeval"
SIZES = 0, 25, 100, 250, 1000, None
DRAWS = range(3)


@dataclass(frozen=True)
class Task:
    categories: Codebook
    pool: pd.DataFrame
    test: pd.DataFrame
    names: list[str]
    marked: Pieces | None = None

    def fit(self, settings, size, draw):
        codes = self.pool[self.names].to_numpy(np.int8, copy=True)
        if size is not None:
            codes[np.random.default_rng(draw).permutation(len(codes))[size:]] = MISSING
        groups = pd.factorize(self.pool.document)[0]
        marked = self.marked and self.marked.part(codes[self.marked.row, 0] != MISSING)
        return train(self.pool.text.tolist(), codes, groups, self.categories, settings, marked=marked)

    def predictions(self, settings, size):
        draws = DRAWS if size else DRAWS[:1]
        return [self.fit(settings, size, draw).predict(self.test.text.tolist()) for draw in draws]

    def macro_f1(self, settings, size):
        truth = self.test[self.names]
        found = self.predictions(settings, size)
        return np.mean([f1_score(truth, given, average="macro", zero_division=0) for given in found])


def task_of(name):
    folder = SHARED_DATA / name
    categories = read_codebook(folder / ("topics.csv" if name == "cap-sotu" else "codebook.csv"))
    if name == "valueeval":
        pool, test = (pd.read_csv(folder / f"{part}.csv") for part in ("training", "validation"))
    else:
        table = pd.read_csv(folder / "coding.csv")
        table = table[table.coder == "A"] if "coder" in table else table
        tested = pd.factorize(table.document)[0] % 5 < 2
        pool, test = table[~tested], table[tested]
    return Task(categories, pool, test, [category.name for category in categories])


def with_spans(task):
    spans = pd.read_csv(SHARED_DATA / "uk-manifestos" / "spans.csv")
    spans = spans[(spans.coder == "A") & spans.id.isin(task.pool.id)]
    rows, columns = pd.Index(task.pool.id).get_indexer(spans.id), spans.category.map(task.names.index)
    fields = np.arange(len(spans)), rows, columns, spans.start, spans.end
    return replace(task, marked=Pieces._make(map(np.asarray, fields)))


def print_line(*cells):
    print(f"| {' | '.join(f'{c:.3f}' if isinstance(c, float) else str(c) for c in cells)} |", flush=True)


def curves(tasks, settings, sizes):
    print_line("Codes", *("all" if size is None else size for size in sizes))
    if "uk-manifestos" in tasks:
        tasks = tasks | {"uk-manifestos, with its spans": with_spans(tasks["uk-manifestos"])}
    for name, task in tasks.items():
        print_line(name, *(task.macro_f1(settings, size) for size in sizes))


def misleading(tasks, settings, _sizes):
    """Every category gets the next one's definition, and then its name as well."""
    print_line("250 codes", "Names alone", "Wrong definitions", "Neither", "Both wrong")
    for name, task in tasks.items():
        right, wrong = task.categories, task.categories[1:] + task.categories[:1]
        defined = tuple(
            replace(own, definition=other.definition) for own, other in zip(right, wrong, strict=True)
        )
        variants = codebook_of(task.names), defined, codebook_of(map(str, range(len(right)))), wrong
        print_line(name, *(replace(task, categories=each).macro_f1(settings, 250) for each in variants))


def main():
    tables = {table.__name__: table for table in (curves, misleading)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=", ".join(tables))
    parser.add_argument("--model", default="lvm-context")
    parser.add_argument("--encoder", default="")
    parser.add_argument("--corpus", action="append", choices=CORPORA)
    parser.add_argument("--codes", type=int, nargs="+", default=SIZES)
    arguments = parser.parse_args()
    settings = ModelSettings(arguments.model, encoder=arguments.encoder)
    fetch_what_it_needs(settings)
    tasks = {name: task_of(name) for name in arguments.corpus or CORPORA}
    for table in arguments.tables or tables:
        tables[table](tasks, settings, arguments.codes)
        print()


if __name__ == "__main__":
    main()

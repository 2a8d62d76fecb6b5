"""Compare models on the four research corpora, and print the results as Markdown.

Run it as `python -m tests.benchmarks.accuracy`. The sampler is slow, so it takes part only when named.
"""

import argparse
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from lvm_core.cli.options import fetch_what_it_needs
from lvm_core.evaluation.comparison import Design, compare
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.catalogue import KINDS
from lvm_core.models.settings import ModelSettings
from lvm_core.tables.table import Cell, ResultTable, number_cell

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
DESIGNS = {
    "uk-manifestos": Design(coder="A"),
    "values-in-ml": Design(),
    "moralevents": Design(variable="story"),
    "valueeval": Design(),
}
HEADER = "Model", "Macro-F1", "Range over seeds", "Micro-F1", "ValueEval score"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", choices=KINDS, help="the first is the reference")
    parser.add_argument("--corpus", action="append", choices=DESIGNS)
    parser.add_argument("--seeds", type=int, default=5, help="use the seeds from 0 to one below this")
    parser.add_argument("--sweeps", type=int, default=ModelSettings().sweeps, help="for lvm-gibbs")
    parser.add_argument("--data", type=Path, default=SHARED_DATA)
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        sys.exit(f"The research corpora are not in {arguments.data}.")
    names = arguments.model or [name for name in KINDS if name not in ("lvm-gibbs", "dictionary")]
    models = [ModelSettings(name, sweeps=arguments.sweeps) for name in names]
    for model in models:
        fetch_what_it_needs(model)
    for name in arguments.corpus or DESIGNS:
        table = comparison_on(arguments.data / name, models, range(arguments.seeds))
        print(f"### {table.title}\n\n{table.markdown()}\n", flush=True)


def comparison_on(folder, models, seeds):
    design = DESIGNS[folder.name]
    if folder.name == "valueeval":
        corpus, test = (read_corpus([folder / f"{part}.csv"]).corpus for part in ("training", "validation"))
        design = replace(design, test=test)
    else:
        corpus = read_corpus([folder / "coding.csv"]).corpus
    by_seed = {}
    for model in models:
        started = time.process_time()
        runs = [compare(corpus, [replace(model, seed=seed)], replace(design, seed=seed)) for seed in seeds]
        by_seed[model.name] = [run.assess()[model.name] for run in runs]
        print(f"{folder.name}, {model.name}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr)
    reference = models[0].name
    rows = [row_of(name, own, by_seed[reference]) for name, own in by_seed.items()]
    groups = by_seed[reference][0].resamples.group_count
    coder = f", against coder {design.coder}" if design.coder else ""
    over = f"Means over seeds 0 to {seeds[-1]}" if len(seeds) > 1 else "Seed 0"
    note = (
        f"Tested on {runs[0].description}{coder}. {over}, "
        f"with 95% intervals from resampling {groups} documents or groups."
    )
    return ResultTable(folder.name, (*HEADER, f"Macro-F1 minus {reference}'s"), rows, [note])


def row_of(name, own, reference):
    def mean(assessments, read):
        """Every seed shares the resamples, so the mean over seeds can be resampled as well."""
        return np.mean([read(assessment.scores) for assessment in assessments], axis=0)

    def cell(figures, form=".3f"):
        return number_cell(*own[0].resamples.estimate(figures).at(), form=form)

    each = [assessment.scores.macro.f1[0] for assessment in own]
    macro = mean(own, lambda scores: scores.macro.f1)
    return [
        Cell(f"`{name}`"),
        cell(macro),
        Cell(f"{min(each):.3f} to {max(each):.3f}" if len(each) > 1 else ""),
        cell(mean(own, lambda scores: scores.micro.f1)),
        cell(mean(own, lambda scores: scores.valueeval)),
        Cell("")
        if own is reference
        else cell(macro - mean(reference, lambda scores: scores.macro.f1), "+.3f"),
    ]


if __name__ == "__main__":
    main()

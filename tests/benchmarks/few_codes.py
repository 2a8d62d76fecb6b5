"""With 25 random codes, how much of the other text does each model give to a category?

Run it as `python -m tests.benchmarks.few_codes`. The limit is three times the true share plus 10 points.
"""

import argparse
from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.codebook import match_by_name
from lvm_core.evaluation.scores import score
from lvm_core.importing.codebook import read_codebook
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.catalogue import KINDS
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from tests.benchmarks.accuracy import SHARED_DATA

CODEBOOKS = {"values-in-ml": "codebook.csv", "cap-sotu": "topics.csv", "uk-manifestos": "codebook.csv"}


def load(name, codebook=None):
    """The corpus, and its codes in the codebook's categories."""
    corpus = read_corpus([SHARED_DATA / name / "coding.csv"]).corpus
    categories = read_codebook(SHARED_DATA / name / (codebook or CODEBOOKS[name]))
    codes = corpus.training_codes("A" if len(corpus.humans) == 2 else None)
    return corpus.units, codes[:, match_by_name(categories, corpus.categories)], categories


def trial(units, codes, categories, settings, count, seed, uncoded=True):
    """The model's codes and the true ones, in the documents whose number modulo 5 is 0 or 1."""
    tested, known = units.document_of % 5 < 2, (codes != MISSING).any(axis=1)
    chosen = np.random.default_rng(seed).permutation(np.flatnonzero(~tested & known))[:count]
    given = np.full_like(codes, MISSING)
    given[chosen] = codes[chosen]
    rows, test = np.flatnonzero(~tested) if uncoded else np.sort(chosen), np.flatnonzero(tested & known)
    model = train(units.texts_of(rows), given[rows], units.document_of[rows], categories, settings)
    return model.predict(units.texts_of(test)), codes[test]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", choices=KINDS)
    parser.add_argument("--codes", type=int, default=25)
    parser.add_argument("--draws", type=int, default=10)
    arguments = parser.parse_args()
    print("| Corpus | Model | Given | Over the limit | Worst, in points | Macro-F1 |\n" + "|---" * 6 + "|")
    for name in "values-in-ml", "cap-sotu":
        units, codes, defined = load(name)
        bare = tuple(replace(category, definition="", examples=()) for category in defined)
        cases = {"definitions": (defined, True), "names": (bare, True), "no uncoded text": (bare, False)}
        for model in arguments.model or [name for name, kind in KINDS.items() if not kind.samples]:
            for case, (categories, uncoded) in cases.items():
                settings, draws = ModelSettings(model), range(arguments.draws)
                runs = [trial(units, codes, categories, settings, arguments.codes, n, uncoded) for n in draws]
                excess = np.array([p.mean(axis=0) - 3 * (t == YES).mean(axis=0) - 0.1 for p, t in runs])
                f1 = np.mean([score(truth, predicted).macro.f1 for predicted, truth in runs])
                over = f"{(excess > 0).sum()} of {excess.size}"
                print(f"| {name} | `{model}` | {case} | {over} | {100 * excess.max():+.1f} | {f1:.3f} |")


if __name__ == "__main__":
    main()

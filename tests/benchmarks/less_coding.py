"""How well does each model do with little hand coding? On uk-manifestos, against coder A.

python -m tests.benchmarks.less_coding

In each of five folds by document, every model learns from the same random sentences of the other folds.
"""

from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING
from lvm_core.cli.options import fetch_what_it_needs
from lvm_core.evaluation.folds import make_folds
from lvm_core.evaluation.held_out import coded_rows, cross_validate
from lvm_core.evaluation.scores import score
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import Learner, fit_model
from tests.conftest import SHARED_DATA

MODELS = "lvm-context", "lvm", "svm-bigrams"
SIZES = 250, 500, 1000, 2000
SEEDS = range(5)


class Sampled(Learner):
    size = seed = 0

    def fit(self, usable, progress):
        """Only `size` of the usable coded units keep their codes."""
        training = self.training.part(usable)
        hidden = np.random.default_rng(self.seed).permutation(np.flatnonzero(training.coded))[self.size :]
        codes = training.codes.copy()
        codes[hidden] = MISSING
        return fit_model(self.trainer, replace(training, codes=codes), progress)


def macro_f1(learner, codes, size, seed):
    learner.size, learner.seed = size, seed
    held_out = cross_validate(learner, make_folds(learner.corpus, coded_rows(codes), 5, seed=seed))
    return score(codes, held_out.predicted()).macro.f1


def main():
    corpus = read_corpus([SHARED_DATA / "uk-manifestos" / "coding.csv"]).corpus
    codes = corpus.training_codes("A")
    print(f"| Coded sentences | {' | '.join(f'{size:,}' for size in SIZES)} |\n|---|{'---:|' * len(SIZES)}")
    for settings in map(ModelSettings, MODELS):
        fetch_what_it_needs(settings)
        learner = Sampled(corpus, settings, "A")
        means = [np.mean([macro_f1(learner, codes, size, seed) for seed in SEEDS]) for size in SIZES]
        print(f"| `{settings.name}` | {' | '.join(f'{mean:.3f}' for mean in means)} |", flush=True)


if __name__ == "__main__":
    main()

"""How well does each model do with little hand coding? On uk-manifestos, against coder A.

python -m tests.benchmarks.less_coding

In each of five folds by document, every model learns from the same random sentences of the other folds.
"""

from dataclasses import dataclass

import numpy as np

from lvm_core.cli.options import fetch_what_it_needs
from lvm_core.evaluation.folds import make_folds
from lvm_core.evaluation.held_out import coded_rows, cross_validate
from lvm_core.evaluation.scores import score
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.catalogue import make_trainer
from lvm_core.models.model import Trainer
from lvm_core.models.settings import ModelSettings
from tests.conftest import SHARED_DATA

MODELS = "lvm-context", "lvm", "svm-bigrams"
SIZES = 250, 500, 1000, 2000
SEEDS = range(5)


@dataclass
class Sampled:
    trainer: Trainer
    size: int
    seed: int

    def fit(self, training, progress):
        ranks = np.random.default_rng(self.seed).permutation(len(training.rows))
        return self.trainer.fit(training.part(ranks < self.size), progress)


def macro_f1(corpus, codes, trainer, size, seed):
    folds = make_folds(corpus, coded_rows(codes), 5, seed=seed)
    held_out = cross_validate(Sampled(trainer, size, seed), corpus, codes, folds)
    return score(codes, held_out.predicted()).macro.f1


def main():
    corpus = read_corpus([SHARED_DATA / "uk-manifestos" / "coding.csv"]).corpus
    codes = corpus.training_codes("A")
    print(f"| Coded sentences | {' | '.join(f'{size:,}' for size in SIZES)} |\n|---|{'---:|' * len(SIZES)}")
    for settings in map(ModelSettings, MODELS):
        fetch_what_it_needs(settings)
        trainer = make_trainer(corpus.units.texts_of(coded_rows(codes)), settings)
        means = [np.mean([macro_f1(corpus, codes, trainer, size, seed) for seed in SEEDS]) for size in SIZES]
        print(f"| `{settings.name}` | {' | '.join(f'{mean:.3f}' for mean in means)} |", flush=True)


if __name__ == "__main__":
    main()

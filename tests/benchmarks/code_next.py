"""Is coding what the model suggests better than coding at random, and does it doubt the right codes?"""

import argparse
from pathlib import Path

import numpy as np

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.coding import Coding
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.evaluation.scores import score
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.catalogue import make_trainer
from lvm_core.models.model import TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import train_run
from lvm_core.study.suggestions import least_sure
from lvm_core.tables.table import Cell, ResultTable, number_cell
from tests.conftest import SHARED_DATA

CORPORA = {
    "uk-manifestos": ("uk-manifestos/coding.csv", "A"),
    "values-in-ml": ("values-in-ml/coding.csv", None),
    "valueeval": ("valueeval/training.csv", None),
}
START, BATCH, REPORTED = 200, 50, (400, 700, 1000)
SPOILED = 0.03


def learning_curve(corpus, codes, trainer, seed, suggested):
    """Macro-F1 on a third of the documents, as sentences of the others are coded in batches."""
    generator, sentences, rows = np.random.default_rng(seed), corpus.units, coded_rows(codes)
    tested = generator.permutation(len(sentences.documents))[sentences.document_of[rows]] % 3 == 0
    test, pool = rows[tested], generator.permutation(rows[~tested])
    chosen, curve = pool[:START], []
    while len(chosen) <= REPORTED[-1]:
        read, places = np.append(chosen, pool[~np.isin(pool, chosen)]), np.arange(len(pool))
        given = np.where((places < len(chosen))[:, None], codes[read], np.int8(MISSING))
        picked = (places >= START) & (places < len(chosen)) & suggested
        model = trainer.fit(
            TrainingSet(read, given, sentences.document_of[read], corpus.categories, picked=picked)
        )
        if len(chosen) in REPORTED:
            curve.append(score(codes[test], model.predict(sentences.texts_of(test)).astype(np.int8)).macro.f1)
        others = pool[~np.isin(pool, chosen)]
        if suggested:
            probabilities = model.scorer.predict_proba(sentences.texts_of(others))
            uncoded = np.full(probabilities.shape, MISSING, np.int8)
            others = others[least_sure(probabilities, model.thresholds, uncoded, BATCH).rows]
        chosen = np.concatenate([chosen, others[:BATCH]])
    return curve


def slips_found(corpus, codes, seed):
    """The share of the most doubted sentences that are among those in which one code was flipped."""
    generator, rows = np.random.default_rng(seed), coded_rows(codes)
    spoiled = generator.choice(rows, round(SPOILED * len(rows)), replace=False)
    cells = spoiled, generator.integers(codes.shape[1], size=len(spoiled))
    slipped = codes.copy()
    slipped[cells] = codes[cells] != YES
    project = Project(corpus).with_corpus(codings={"coder": Coding.of(slipped)})
    return np.isin(Results(project, train_run(project)).most_doubted_rows(BATCH), spoiled).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED_DATA)
    parser.add_argument("--repeats", type=int, default=8)
    options = parser.parse_args()
    seeds, gains, doubts = range(options.repeats), [], []
    for name, (file, coder) in CORPORA.items():
        corpus = read_corpus([options.data / file]).corpus
        codes, trainer = corpus.scoring_codes(coder), make_trainer(corpus.units.texts, ModelSettings())
        random, suggested = (
            np.array([learning_curve(corpus, codes, trainer, seed, own) for seed in seeds])
            for own in (False, True)
        )
        for size, ours, theirs in zip(REPORTED, suggested.T, random.T, strict=True):
            gain = number_cell((ours - theirs).mean(), min(ours - theirs), max(ours - theirs), form="+.3f")
            gains.append(
                [Cell(name), Cell(f"{size:,}", size), *map(number_cell, (theirs.mean(), ours.mean())), gain]
            )
        found = np.mean([slips_found(corpus, codes, seed) for seed in seeds[:3]])
        doubts.append([Cell(name), *(number_cell(share, form=".0%") for share in (found, SPOILED))])
    print(
        ResultTable("", ("Corpus", "Coded", "At random", "Suggested", "Gain (range)"), gains).markdown(),
        end="\n\n",
    )
    print(ResultTable("", ("Corpus", f"Slips in the {BATCH} most doubted", "At random"), doubts).markdown())


if __name__ == "__main__":
    main()

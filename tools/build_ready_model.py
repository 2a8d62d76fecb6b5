"""Train a ready model for the Schwartz values on ValueEval, with thresholds set for precision.

python tools/build_ready_model.py VALUEEVAL_FOLDER [--encoder NAME] [--out FILE]

The folder holds training.csv and validation.csv as coded tables. Validation serves only for the score.
Without an encoder, it builds the model that needs none.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from lvm_core.arrays import YES, Codes, Floats
from lvm_core.cli.options import fetch_what_it_needs
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.encoder.choices import LARGE, MULTILINGUAL, SMALL
from lvm_core.evaluation.folds import make_folds
from lvm_core.evaluation.held_out import coded_rows, cross_validate
from lvm_core.evaluation.scores import score
from lvm_core.formats.model_file import write_model
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.catalogue import best_at_hand
from lvm_core.models.fingerprints import among
from lvm_core.models.model import Model
from lvm_core.models.settings import ModelSettings
from lvm_core.models.thresholds import cuts_of
from lvm_core.models.training import Learner
from lvm_core.study.codebooks import ready_codebooks
from lvm_resources import RESOURCES

FILES = {
    None: "schwartz.lvm",
    SMALL: "schwartz-context.lvm",
    LARGE: "schwartz-large.lvm",
    MULTILINGUAL: "schwartz-multilingual.lvm",
}
FOLDS = 3
BETA = 0.25
"""Thresholds maximise the F-measure with this beta, so precision counts four times as much as recall."""
MIN_THRESHOLD = 0.5
"""A value that the model cannot find reliably is better left out than guessed."""


def precise_thresholds(probabilities: Floats, codes: Codes) -> Floats:
    chosen = []
    for scores, truth in zip(probabilities.T, codes.T, strict=True):
        thresholds, precision, recall = cuts_of(scores, truth)
        chosen.append(thresholds[np.argmax(precision * recall / (BETA**2 * precision + recall))])
    return np.maximum(chosen, MIN_THRESHOLD)


def build(corpus: Corpus, settings: ModelSettings) -> Model:
    definitions = {name_key(c.name): c.definition for c in ready_codebooks()["schwartz"].categories}
    categories = tuple(replace(c, definition=definitions[name_key(c.name)]) for c in corpus.categories)
    learner, codes = Learner(replace(corpus, categories=categories), settings), corpus.training_codes()
    held_out = cross_validate(learner, make_folds(corpus, coded_rows(codes), FOLDS))
    model = learner.fit_all()
    return replace(model, thresholds=precise_thresholds(held_out.probabilities, codes), remarks=())


def describe(model: Model, validation: Corpus) -> str:
    texts = validation.units.texts
    unseen = ~among(texts, model.fingerprints)
    given, truth = model.predict(texts)[unseen].astype(np.int8), validation.training_codes()[unseen]
    scores = score(truth, given, np.ones(len(model.categories), bool))
    silent = [
        c.name for c, used in zip(model.categories, (given == YES).any(axis=0), strict=True) if not used
    ]
    return (
        f"The {len(model.categories)} Schwartz values, learned from {len(model.fingerprints):,} short "
        "English arguments in Touché23-ValueEval (Mirzakhmedova, Kiesel et al. 2023, "
        "doi:10.5281/zenodo.6814563). Like that data, the model is licensed CC BY-SA 4.0. Its thresholds "
        f"are set for precision: on {len(truth):,} held-out arguments, {scores.micro.precision:.0%} of its "
        f"codes were right, and it found {scores.micro.recall:.0%} of the coders' codes "
        f"(micro-F1 {scores.micro.f1:.2f}, ValueEval score {scores.valueeval:.2f}). "
        + (f"It never gave: {'; '.join(silent)}. " if silent else "")
        + "Expect less on other kinds of text, and check a sample by hand before you report its codes."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoder", choices=[name for name in FILES if name])
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    training, validation = (
        read_corpus([arguments.folder / f"{n}.csv"]).corpus for n in ("training", "validation")
    )
    settings = ModelSettings(best_at_hand(bool(arguments.encoder)), encoder=arguments.encoder or "")
    fetch_what_it_needs(settings)
    model = build(training, settings)
    model = replace(model, description=describe(model, validation))
    write_model(model, arguments.out or RESOURCES / "models" / FILES[arguments.encoder])
    print(model.description)

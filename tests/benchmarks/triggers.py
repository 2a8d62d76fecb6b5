"""Do a model's strongest triggers lie in the words that human coders marked?

python -m tests.benchmarks.triggers DATA_FOLDER [--model NAME]...
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from lvm_core.arrays import YES
from lvm_core.evaluation.folds import make_folds
from lvm_core.evaluation.held_out import coded_rows, cross_validate
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import Learner
from lvm_core.text.words import find_words, normalise

FOLDS = 5


def strongest_triggers(path, settings, coder=None, variable=None):
    """For each right held-out code: (sentence id, category), the text, the trigger, and all words' spans."""
    corpus = read_corpus([path]).corpus
    sentences, codes = corpus.units, corpus.training_codes(coder)
    rows = coded_rows(codes)
    learner = Learner(corpus, settings, coder)
    folds = make_folds(corpus, rows, FOLDS, variable=variable)
    for fold, model in enumerate(cross_validate(learner, folds, keep_models=True).models):
        tested = rows[folds.fold_of[rows] == fold]
        found = model.word_scorer.explain(sentences.texts_of(tested))
        right = model.decide(found.sentence_probabilities()) & (codes[tested] == YES)
        triggers = found.triggers(right)
        strongest = {
            (triggers.sentence[i], triggers.category[i]): triggers._make(field[i] for field in triggers)
            for i in np.argsort(triggers.probability, kind="stable")
        }
        for (sentence, column), trigger in strongest.items():
            words = slice(*found.bounds[sentence : sentence + 2])
            key = sentences.ids[tested[sentence]], corpus.categories[column].name
            yield (
                key,
                found.texts[sentence],
                trigger,
                list(zip(found.starts[words], found.ends[words], strict=True)),
            )


def report(title, triggers, is_marked):
    """`is_marked(key, text, start, end)` says whether the coders marked that word for that code."""
    outcomes = [
        (
            is_marked(key, text, trigger.start, trigger.end),
            np.mean([is_marked(key, text, *span) for span in spans]),
            trigger.previous_start >= 0,
        )
        for key, text, trigger, spans in triggers
    ]
    marked, chance, pairs = np.mean(outcomes, axis=0)
    print(
        f"{title}: {marked:.1%} of {len(outcomes):,} strongest triggers were marked "
        f"(a word at random: {chance:.1%}); {pairs:.1%} were pairs"
    )


def records(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def manifestos(folder, settings):
    spans = defaultdict(list)
    for span in records(folder / "spans.csv"):
        if span["coder"] == "A":
            spans[span["id"], span["category"]].append((int(span["start"]), int(span["end"])))
    report(
        f"{settings.name}, {folder.name}",
        strongest_triggers(folder / "coding.csv", settings, coder="A"),
        lambda key, text, start, end: any(low <= start and end <= high for low, high in spans[key]),
    )


def moral_events(folder, settings):
    marked = defaultdict(set)
    for row in records(folder / "triggers.csv"):
        marked[row["id"], row["category"]].update(map(normalise, find_words([row["trigger"]]).forms))
    report(
        f"{settings.name}, {folder.name}",
        strongest_triggers(folder / "coding.csv", settings, variable="story"),
        lambda key, text, start, end: normalise(text[start:end]) in marked[key],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append")
    arguments = parser.parse_args()
    for name in arguments.model or ["lvm"]:
        manifestos(arguments.data / "uk-manifestos", ModelSettings(name))
        manifestos(arguments.data / "de-manifestos", ModelSettings(name))
        moral_events(arguments.data / "moralevents", ModelSettings(name))

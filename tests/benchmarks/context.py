"""The context model with each encoder: its accuracy, also across languages, and the time of a refit.

python -m tests.benchmarks.context accuracy [--encoder NAME] [--case NAME]...
python -m tests.benchmarks.context refit
"""

import argparse
import time
from dataclasses import replace
from functools import partial

from lvm_core.cli.options import fetch_what_it_needs
from lvm_core.corpus.codebook import match_by_name
from lvm_core.encoder.choices import LARGE, MULTILINGUAL
from lvm_core.evaluation.comparison import Design, compare
from lvm_core.importing.codebook import read_codebook
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import Learner
from tests.benchmarks.accuracy import DESIGNS
from tests.benchmarks.speed.api import pipeline
from tests.conftest import SHARED_DATA

MODEL = "lvm-context"
ACROSS = "uk-manifestos to de-manifestos"
ENGLISH = *DESIGNS, "cap-sotu"
OTHERS = "de-manifestos", ACROSS, "ja-economy-watchers"


def corpus_of(name, file="coding.csv", codebook=None):
    corpus = read_corpus([SHARED_DATA / name / file]).corpus
    if codebook is None:
        return corpus
    wanted = read_codebook(SHARED_DATA / name / codebook)
    own = [corpus.categories[column] for column in match_by_name(wanted, corpus.categories)]
    categories = (
        replace(kept, definition=new.definition, parent=None if new.parent is None else own[new.parent].id)
        for kept, new in zip(own, wanted, strict=True)
    )
    return replace(corpus, categories=tuple(categories))


def case_of(name):
    if name == "valueeval":
        return corpus_of(name, "training.csv"), Design(test=corpus_of(name, "validation.csv"))
    if name == ACROSS:
        return corpus_of("uk-manifestos"), Design(coder="A", test=corpus_of("de-manifestos"))
    design = DESIGNS.get(name, Design(coder="A" if name == "de-manifestos" else None))
    return corpus_of(name, codebook="topics.csv" if name == "cap-sotu" else None), design


def accuracy(arguments):
    print("| Corpus | Encoder | Macro-F1 | ValueEval score |\n|---|---|---:|---:|")
    for name in arguments.case or (*ENGLISH, *OTHERS):
        settings = ModelSettings(MODEL, encoder=arguments.encoder if name in ENGLISH else MULTILINGUAL)
        fetch_what_it_needs(settings)
        corpus, design = case_of(name)
        scores = compare(corpus, [settings], design).assess()[MODEL].scores
        print(
            f"| {name} | {settings.encoder} | {scores.macro.f1[0]:.3f} | {scores.valueeval[0]:.3f} |",
            flush=True,
        )


def seconds(work):
    started, used = time.perf_counter(), time.process_time()
    work()
    return f"{time.perf_counter() - started:.2f} s | {time.process_time() - used:.2f} s"


def refit(_arguments):
    fetch_what_it_needs(ModelSettings(MODEL))
    topics = corpus_of("cap-sotu", codebook="topics.csv")
    print("| Fit | Categories | Time | Processor time |\n|---|---:|---:|---:|")
    peer = partial(pipeline().fit, topics.units.texts, topics.training_codes())
    peer()
    print(f"| scikit-learn's pipeline, cap-sotu | {len(topics.categories)} | {seconds(peer)} |")
    cases = [("cap-sotu", replace(topics, categories=topics.categories[:5])), ("cap-sotu", topics)]
    cases += [
        ("cap-sotu", corpus_of("cap-sotu", codebook="codebook.csv")),
        ("anes-issues", corpus_of("anes-issues")),
    ]
    for name, corpus in cases:
        learner = Learner(corpus, ModelSettings(MODEL))
        print(f"| `{MODEL}`, {name} | {len(corpus.categories)} | {seconds(learner.fit_all)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["accuracy", "refit"])
    parser.add_argument("--encoder", default=LARGE, help="for the English corpora")
    parser.add_argument("--case", action="append", choices=[*ENGLISH, *OTHERS])
    arguments = parser.parse_args()
    {"accuracy": accuracy, "refit": refit}[arguments.table](arguments)

"""The Python API and its peers: `api JOB TABLE`. Every fit starts from raw text, once compiled."""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from lvm_core import LatentValueModel
from lvm_core.evaluation.folds import make_folds
from lvm_core.evaluation.held_out import coded_rows, cross_validate
from lvm_core.importing.corpus import read_corpus
from lvm_core.models.latent import warm_up
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import Learner
from tests.benchmarks.speed.measure import tell, timed

PAPER_SWEEPS, TIMED_SWEEPS = 50_000, 1000
ROUNDS = 5


def pipeline():
    vectors = TfidfVectorizer(ngram_range=(1, 2), stop_words="english")
    return make_pipeline(vectors, OneVsRestClassifier(LinearSVC(C=0.3, class_weight="balanced")))


def read(table):
    corpus = read_corpus([table]).corpus
    return corpus.units.texts, corpus.training_codes(), corpus.units.document_of


class Ours:
    explained = 40

    def fit(self, texts, codes, groups):
        self.model = LatentValueModel().fit(texts, codes, groups)

    def predict(self, texts):
        """With every word's probability."""
        parts = self.model.model_.word_scorer.explain_in_chunks(texts)
        return [part.sentence_probabilities() >= self.model.thresholds_ for _, part in parts]

    def explain(self, text):
        return self.model.explain(text)


class Peer:
    explained = 2

    def fit(self, texts, codes, _groups):
        self.model = pipeline().fit(texts, codes)

    def predict(self, texts):
        return self.model.predict(texts)

    def explain(self, text):
        from lime.lime_text import LimeTextExplainer

        return LimeTextExplainer(random_state=0).explain_instance(text, self.model.decision_function, [0])


def race(table, runners):
    """They take turns, so that a slow spell of the machine hits both. Each model predicts only once."""
    seconds, data = timed(lambda: read(table), budget=0)
    tell("import", seconds)
    warm_up()
    cut, times = 2 * len(data[0]) // 3, defaultdict(list)
    old, new = [part[:cut] for part in data], data[0][cut:]

    def note(runner, step, *arguments):
        took, _ = timed(lambda: getattr(runner, step)(*arguments), budget=0)
        times[f"{type(runner).__name__} {step}"].append(took)

    for turn in range(ROUNDS if len(new) < 10_000 else 1):
        for runner in runners:
            note(runner, "fit", *data)
        for runner in runners:
            runner.fit(*old)
        for runner in runners:
            note(runner, "predict", new)
        for runner in runners:
            for text in new[turn * runner.explained :][: runner.explained]:
                note(runner, "explain", text)
    for name, own in times.items():
        tell(name, float(np.median(own)))


def alone(table):
    race(table, [Ours()])


def together(table):
    race(table, [Ours(), Peer()])


def our_memory(table):
    Ours().fit(*read(table))


def peers_memory(table):
    Peer().fit(*read(table))


def sampler(table):
    """The cost of a sweep is the difference between two short runs, so that set-up is not multiplied."""
    data = read(table)
    fits = [
        LatentValueModel("lvm-gibbs", sweeps=sweeps).fit for sweeps in (10, TIMED_SWEEPS, 2 * TIMED_SWEEPS)
    ]
    _, short, long = (timed(lambda fit=fit: fit(*data), budget=0)[0] for fit in fits)
    tell("lvm-gibbs, 50,000 sweeps", short + (long - short) * (PAPER_SWEEPS / TIMED_SWEEPS - 1))
    warm_up()
    tell("lvm", timed(lambda: LatentValueModel().fit(*data))[0])


def leave_one_out(table):
    corpus = read_corpus([table]).corpus
    codes, texts = corpus.training_codes(), corpus.units.texts
    warm_up()
    start = time.perf_counter()
    folds = make_folds(corpus, coded_rows(codes), None)
    cross_validate(Learner(corpus, ModelSettings()), folds)
    tell(f"lvm, {folds.count} refits", time.perf_counter() - start)
    tell("25 fits of the pipeline", 25 * timed(lambda: pipeline().fit(texts, codes))[0])


def context(table):
    from lvm_core.encoder.files import download
    from lvm_core.study.project import Project
    from lvm_core.study.run import train_run

    download()
    corpus = read_corpus([table]).corpus
    project = Project(corpus, ModelSettings("lvm-context"))
    tell("encode, fit and cross-validate", timed(lambda: train_run(project), budget=0)[0])
    tell(
        "refit from cached vectors",
        timed(lambda: LatentValueModel("lvm-context").fit(*read(table)), budget=0)[0],
    )


def attributes(folder):
    start = time.perf_counter()
    from lvm_core.attributes.labelling import label_phrases

    phrases = label_phrases(read_corpus([folder]).corpus.units.texts)
    tell(f"read and label {len(phrases):,} phrases", time.perf_counter() - start)


def workbook(path):
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "text", "age", "justice", "wealth"])
        for row in range(1, 6401):
            answer = (
                "" if row % 50 == 0 else row if row % 37 == 0 else f"Answer {row} is fair.\nIt has two lines."
            )
            sheet.write_row(
                row, 0, [row, answer, 18 + row % 60, row % 2, "" if row % 9 == 0 else int(row % 3 == 0)]
            )
    tell("import 6,400 answers", timed(lambda: read_corpus([path]), budget=0)[0])


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))

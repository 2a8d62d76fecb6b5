from dataclasses import replace

import numpy as np
import pytest

from lvm_core.analysis.imitation import imitate
from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.coding import Coding, is_model
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.folds import NO_FOLD
from lvm_core.importing.corpus import read_corpus
from lvm_core.study.blinding import Answer
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.review import ReviewQueue
from lvm_core.study.run import train_run
from lvm_core.study.standing import Stage, Step, blind_sample, headline, standings
from lvm_core.study.suggestions import reserved_rows
from tests.benchmarks import review as simulated
from tests.benchmarks.few_codes import load
from tests.evaluation.corpora import planted

CORPUS = planted(20, 30, noise=0)
TRUTH = CORPUS.training_codes()
DEFINED = (replace(CORPUS.categories[0], definition="Riches.", examples=("mone*",)), *CORPUS.categories[1:])


def coded(cells=np.s_[:0], picked=()):
    codes = np.full_like(TRUTH, MISSING)
    codes[cells] = TRUTH[cells]
    corpus = replace(CORPUS, categories=DEFINED, codings={"A": Coding.of(codes)})
    return Project(corpus.with_picked(np.array(picked, int)))


def results_of(project):
    return Results(project, train_run(project))


def test_a_definition_alone_gives_suggestions_and_no_score():
    results = results_of(coded())
    has_money = np.array(["money" in text.lower() for text in CORPUS.units.texts])
    assert ((results.predicted[:, 0] == YES) == has_money).all()
    assert [(own.stage, own.step) for own in standings(results.project, results)[:2]] == [
        (Stage.DEFINED, Step.REVIEW),
        (Stage.DEFINED, Step.DEFINE),
    ]
    assert headline(results)[:2] == (
        "Suggestions so far. Code 30 random sentences blind to check them.",
        Step.SAMPLE,
    )
    assert "model:lvm (suggestions)" in results.coded_corpus().codings


def test_blind_samples_lead_to_a_score():
    done = []
    for _ in range(4):
        batch = blind_sample(coded(done)).tolist()
        assert len(batch) == 30
        assert blind_sample(coded(done + batch[:7])).tolist() == batch[7:]
        done += batch
    results = results_of(coded(done))
    assert {own.summary for own in standings(results.project, results)} == {"Checked on 120 blind codes"}
    assert headline(results).text == f"held-out macro-F1 {results.scores.macro.f1:.2f}"
    assert "model:lvm" in results.coded_corpus().codings
    assert not len(blind_sample(coded(np.s_[:])))


def test_the_blind_sample_passes_over_answers_that_were_in_view():
    project = coded()
    seen = blind_sample(project)[:5]
    project = replace(project, blinding=project.blinding.having_seen(CORPUS.units, seen, Answer.MODEL))
    assert len(np.setdiff1d(blind_sample(project), seen)) == 30


def test_coding_one_sentence_leaves_its_document_to_the_final_model():
    run = train_run(coded(np.r_[0:90, 300]))
    assert np.flatnonzero(run.folds.fold_of != NO_FOLD).tolist() == [*range(90), 300]
    rest = np.arange(301, 330)
    assert (run.probabilities[rest] == run.model.scorer.predict_proba(CORPUS.units.texts_of(rest))).all()
    assert run.seen[rest].all()
    assert not run.seen[330:].any()


def test_one_code_elsewhere_does_not_leave_the_main_document_to_a_model_of_one_code():
    run = train_run(coded(np.r_[0:30, 300]))
    assert np.bincount(run.folds.fold_of[run.folds.fold_of != NO_FOLD]).max() <= 7


@pytest.mark.parametrize("strays", [0, 1])
def test_a_category_with_almost_no_no_is_learned_against_uncoded_text_and_not_scored(strays):
    codes = TRUTH.copy()
    codes[300:] = MISSING
    codes[np.flatnonzero(codes[:, 1] == 0)[strays:], 1] = MISSING
    results = results_of(Project(replace(CORPUS, codings={"A": Coding.of(codes)})))
    assert np.isnan(results.scores.categories.f1[1])
    assert (results.predicted[300:, 1] == TRUTH[300:, 1]).mean() > 0.95


def review(results, column, count):
    queue, rows = ReviewQueue(results, column), []
    while queue.found < count:
        rows.append(queue.current)
        queue.answer(rows[-1], bool(TRUTH[rows[-1], column]))
    return queue, rows


def test_review_follows_the_answers_where_the_model_knows_nothing():
    results = results_of(coded())
    queue, rows = review(results, 1, 20)
    assert queue.answered < 35  # Three in ten have it, so reading at random takes 67.
    assert len(set(rows)) == len(rows)
    assert not np.isin(rows, reserved_rows(results.project)).any()
    queue.forget(rows[-1])
    assert queue.current == rows[-1]
    queue.answer(rows[-1], None)
    assert (queue.current != rows[-1], queue.answered) == (True, len(rows) - 1)


def test_picks_change_nothing_that_is_scored():
    sample = reserved_rows(coded())
    before = results_of(coded(sample))
    _, picks = review(before, 1, 60)
    cells = np.zeros(TRUTH.shape, bool)
    cells[sample], cells[picks, 1] = True, True
    assert (results_of(coded(cells, picks)).truth == before.truth).all()


@pytest.mark.parametrize("blind", [0, 100])
def test_picks_hardly_move_the_share_that_the_model_gives(shared_data, blind):
    units, truth, categories = load("values-in-ml")
    project = Project(Corpus(units, categories))
    cells = np.zeros(truth.shape, bool)
    cells[reserved_rows(project)[::3][:blind]] = True
    before, results = simulated.shares(project, truth, cells), results_of(project)
    picks = [simulated.review(results, column, truth) for column in range(len(categories))]
    for column, rows in enumerate(picks):
        cells[rows, column] = True
    after = simulated.shares(project, truth, cells, np.concatenate(picks))
    assert abs(after.mean() - before.mean()) < 0.03


def test_imitation_finds_the_word_that_a_program_overrates_and_the_one_it_misses():
    def has(*words):
        return [any(word in text.lower() for word in words) for text in CORPUS.units.texts]

    codes = TRUTH.copy()
    codes[:, 0] = has("money", "profit", "bridge")
    found = imitate(
        Project(replace(CORPUS, codings={**CORPUS.codings, "model:x": Coding.of(codes)})), "model:x"
    )
    assert found.fidelity.categories.f1.value[0] > 0.95
    assert {own.word for own in found.strongest[0]} == {"money", "profit", "bridge"}
    assert [[own.word for own in side[0][:1]] for side in (found.stronger, found.weaker)] == [
        ["bridge"],
        ["market"],
    ]
    assert found.stronger[0][0].rows.tolist() == np.flatnonzero(has("bridge")).tolist()


def test_imitation_finds_words_in_whole_articles(shared_data):
    corpus = read_corpus([shared_data / "climate-frames" / name for name in ("coding.csv", "llm.csv")]).corpus
    corpus = replace(corpus, categories=corpus.categories[:1])
    assert all(imitate(Project(corpus), next(filter(is_model, corpus.codings))).strongest)

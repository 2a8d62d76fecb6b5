import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from lvm_core.analysis.mistakes import changes
from lvm_core.arrays import MISSING
from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.codebook import Category, codebook_of
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.colours import tags_of
from lvm_core.corpus.corpus import Corpus, Unit
from lvm_core.models.catalogue import MOST_ACCURATE
from lvm_core.models.settings import ModelSettings
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import settings as edits
from lvm_core.study.opening import example_project, open_example, open_study, store_run, stored_run
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import Run, apply_model, preview_run, train_run
from lvm_core.study.study import Study
from tests.encoder.real import require_encoder
from tests.study.projects import after_import, contents


@pytest.fixture(scope="module")
def trained():
    project = example_project()
    return Results(project, train_run(project))


def corpus_of(texts, names, codes):
    sentences = join_sentences(texts, ["new"] * len(texts), [str(number) for number in range(len(texts))])
    return Corpus(sentences, codebook_of(names), {"Kim": Coding.of(np.array(codes, np.int8))})


def test_the_shipped_example_is_what_training_gives(trained):
    study, shipped = open_example()
    study.close(discard=True)
    assert not Results(study.project, shipped).out_of_date
    assert (shipped.fingerprints == trained.run.fingerprints).all()
    np.testing.assert_allclose(shipped.probabilities, trained.run.probabilities, atol=1e-3)


def test_no_sentence_is_read_by_a_model_that_saw_its_document(trained):
    corpus = trained.corpus
    own = corpus.units.rows_of(0)
    flipped = {name: coding.blind.copy() for name, coding in corpus.codings.items()}
    for codes in flipped.values():
        codes[own] = 1 - codes[own]
    other = train_run(
        trained.project.with_corpus(codings={name: Coding.of(c) for name, c in flipped.items()})
    )
    assert (other.probabilities[own] == trained.run.probabilities[own]).all()
    assert (other.probabilities != trained.run.probabilities).any()


def test_explanations_give_the_probabilities_that_are_scored(trained):
    for rows, explanation in trained.explain_rows(np.arange(len(trained.corpus))):
        np.testing.assert_allclose(
            explanation.sentence_probabilities(), trained.probabilities[rows], atol=1e-6
        )
    triggers = trained.triggers()
    explained = np.zeros_like(trained.predicted)
    explained[triggers.sentence, triggers.category] = 1
    assert (explained == trained.predicted).all()


def test_a_run_survives_being_stored(trained):
    restored = Results(trained.project, Run.from_parts(trained.run.to_parts()))
    assert (restored.predicted == trained.predicted).all()
    assert all(map(np.array_equal, restored.triggers(), trained.triggers()))


def test_added_documents_are_read_by_the_final_model_and_its_own_sentences_are_not_scored(trained, tmp_path):
    texts = ["Investment creates jobs.", trained.corpus.units.texts[6]]
    project = after_import(trained.project, corpus_of(texts, ["wealth"], [[1], [1]]), tmp_path)
    results = Results(project, trained.run.over(project.corpus.units))
    assert (results.probabilities[:-2] == trained.probabilities).all()
    assert (results.probabilities[-2:] == trained.run.model.scorer.predict_proba(texts)).all()
    assert results.truth[-2:, 5].tolist() == [1, MISSING]


def test_a_loaded_model_matches_categories_by_name_and_changes_nothing(trained):
    corpus = corpus_of(["Investment creates jobs.", "Good morning."], ["mercy", "Wealth"], [[1, 1], [0, 0]])
    results = Results(Project(corpus), apply_model(trained.run.model, corpus.units))
    assert [category.name for category in results.categories[:3]] == ["mercy", "Wealth", "freedom"]
    assert len({category.id for category in results.categories}) == 7
    assert results.predicted[:, :2].tolist() == [[MISSING, 1], [MISSING, 0]]
    assert results.scores.macro.f1 == 1
    assert results.coded_corpus().codings["Kim"].blind[0].tolist() == [1, 1, *[MISSING] * 5]


def test_results_follow_a_category_through_renaming_and_deleting(trained):
    project = edits_codebook.delete_category(0).change(trained.project)
    project = edits_codebook.rename_category(5, "money").change(project)
    project = edits.set_threshold(5, 0.9).change(project)
    results = Results(project, trained.run)
    assert (results.predicted[:, 4] == (trained.probabilities[:, 5] >= 0.9)).all()
    saved = results.model_to_save()
    assert (saved.categories[5].name, saved.thresholds[5]) == ("money", 0.9)


def test_changes_tell_fixed_from_broken(trained):
    silent = replace(trained.run, probabilities=np.zeros_like(trained.run.probabilities))
    found = changes(Results(trained.project, silent), trained)
    assert (found.fixed == (trained.predicted & trained.truth)).all()
    assert (found.broken == (trained.predicted > trained.truth)).all()


def test_tags_differ():
    names = [
        "Security: personal",
        "Security: societal",
        "Self-direction: thought",
        "Stimulation",
        "st",
        "ST",
        "?",
    ]
    assert len(set(tags_of(tuple(Category(0, name) for name in names * 9)))) == 63


@pytest.mark.parametrize("part", ["piece/*", "result/*"])
def test_the_codes_open_although_the_stored_run_is_damaged(trained, tmp_path, part):
    path = tmp_path / "study.lvmproj"
    with closing(Study.new(trained.project)) as study:
        store_run(study, trained.run)
        study.save_as(path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE parts SET data = x'00' WHERE name GLOB ?", [part])
    study, run = open_study(path)
    with closing(study):
        assert (run, contents(study.project)) == (None, contents(trained.project))
        assert "could not be read" in study.notice
        store_run(study, trained.run)
        assert (stored_run(study).probabilities == trained.run.probabilities).all()


def test_a_run_follows_its_units_when_documents_go_or_change_places(trained):
    corpus, kept = trained.corpus, [4, 0, 2]
    fewer = corpus.only_documents(kept)
    run = trained.run.over(fewer.units)
    for new, old in enumerate(kept):
        rows, former = fewer.units.rows_of(new), corpus.units.rows_of(old)
        assert (run.probabilities[rows] == trained.run.probabilities[former]).all()
        assert (run.folds.fold_of[rows] == trained.run.folds.fold_of[former]).all()
    assert not run.seen.any()


@pytest.mark.parametrize("version", [1, 2])
def test_no_unit_of_a_learned_document_is_held_out_once_the_unit_changes(trained, version):
    run = trained.run
    if version == 1:
        run = replace(
            run, documents=None, models=tuple(replace(m, documents=m.documents[:0]) for m in run.models)
        )
        run = Run.from_parts(run.to_parts()).over(trained.corpus.units)
        assert (run.probabilities == trained.run.probabilities).all()
    whole = trained.corpus.in_unit(Unit.DOCUMENT)
    for changed in run.over(whole.units), apply_model(run.model, whole.units):
        assert (Results(Project(whole), changed).truth == MISSING).all()


def test_a_preview_answers_for_its_rows_alone(trained):
    require_encoder()
    corpus = replace(trained.corpus, codings={})
    project = Project(corpus, ModelSettings(MOST_ACCURATE))
    results = Results(project, preview_run(project, np.arange(20)))
    assert ((results.predicted != MISSING).all(axis=1) == (np.arange(len(corpus)) < 20)).all()
    assert results.predicted[:20].any()
    assert preview_run(Project(corpus), np.arange(20)) is None

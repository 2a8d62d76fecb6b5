import os
import tracemalloc
from contextlib import closing

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lvm_core.attributes.choices import Choices
from lvm_core.attributes.labels import Label
from lvm_core.attributes.phrases import Phrase
from lvm_core.corpus.coding import Coding
from lvm_core.errors import InputError
from lvm_core.models.settings import ModelSettings
from lvm_core.study.edits import codebook, coding
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.study import Study, recoverable
from tests.study.projects import contents, project_of

ROWS = 600  # More than one block of the file.
AWKWARD = st.sampled_from(["A", "b", 'a/"*\0', "\ud800📌"])


def made(edit, *arguments):
    return st.tuples(*arguments).map(lambda drawn: edit(*drawn))


def any_edit(project):
    row, flag = st.sampled_from([0, 1, ROWS - 1]), st.booleans()
    category = st.sampled_from([category.id for category in project.corpus.categories] or [None])
    choices = [
        AWKWARD.map(codebook.add_category),
        made(coding.finish_document, st.just(1), AWKWARD, flag),
        made(coding.set_no_value, row, AWKWARD, flag),
        made(coding.mark_picked, row),
        made(set_unit_memo, row, AWKWARD),
        made(edits.set_quoted, row, flag),
        made(edits.set_truth_coder, AWKWARD),
        made(edits.set_folds, st.just(3), st.just("party")),
        st.just(edits.set_settings(ModelSettings(seed=3, stop_words=frozenset("ab")))),
        st.just(edits.set_attribute_choices(Choices("c-lda", "add", inventory=("hue", "size"), topics=7))),
        st.just(edits.start_audit(np.full((ROWS, len(project.corpus.categories)), 0.3), 5, 1)),
    ]
    if project.corpus.categories:
        choices += [
            made(coding.set_code, row, AWKWARD, category, flag, flag),
            made(coding.settle, row, category, flag),
            made(codebook.delete_category, category),
            made(codebook.merge_categories, category, category),
            made(edits.ignore_word, category, st.just("fair")),
            made(edits.set_threshold, category, st.just(0.3)),
            made(edits.set_averaged, category, flag),
        ]
    return st.one_of(choices)


def on_disk(path):
    with closing(Study.open(path, editing=False)) as reader:
        return contents(reader.project)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_edits_are_saved_undone_and_redone_exactly(tmp_path_factory, data):
    project = project_of({"A": [[1, 0, -1]] * ROWS}, ROWS, party=["x", ""] * (ROWS // 2))
    model = Coding.of(np.zeros((ROWS, 3), np.int8), np.full((ROWS, 3), 0.1))
    study = Study.new(project.with_corpus(codings={**project.corpus.codings, "model:lvm": model}))
    path = tmp_path_factory.mktemp("study") / ("a #1%.lvmproj" if os.name == "nt" else "a #1?.lvmproj")
    study.save_as(path)
    states, taught = [contents(study.project)], {}
    for _ in range(8):
        before = study.project
        try:
            after = study.apply(data.draw(any_edit(before)))
        except InputError:
            after = study.project
            assert after is before
        if after is not before:
            states.append(contents(after))
        lesson = after.corpus.training_codes(after.truth_coder).tolist(), after.settings, after.fold_count
        assert taught.setdefault(after.revision, lesson) == lesson
    assert on_disk(path) == states[-1]
    for state in states[-2::-1]:
        assert contents(study.undo()) == state == on_disk(path)
    assert study.undo_label is None
    for state in states[1:]:
        assert contents(study.redo()) == state
    study.close()
    assert on_disk(path) == states[-1]


@pytest.mark.parametrize(
    ("edit", "retrain"),
    [
        (coding.set_code(0, "A", 0, False, blind=False), True),
        (coding.set_code(0, "B", 1, True, blind=True), False),
        (coding.settle(0, 0, True), False),
        (edits.ignore_word(0, "fair"), True),
        (edits.set_folds(2), True),
        (edits.set_threshold(0, 0.4), False),
        (set_unit_memo(0, "note"), False),
        (codebook.recolour_category(0, "#123456"), False),
        (codebook.define_category(0, "What is due."), True),
        (coding.mark_passage(0, 0, 8, "A", 0, blind=True), True),
        (codebook.add_category("new"), True),
    ],
)
def test_the_revision_changes_only_with_what_a_run_learns_from(edit, retrain):
    study = Study.new(project_of({"A": [[1, 0, 0]] * 6}))
    assert (study.apply(edit).revision != 0) == retrain
    assert (study.undo_label, study.undo().revision, study.redo_label) == (edit.label, 0, edit.label)
    study.close()


def test_no_revision_or_id_returns_after_undoing_and_reopening(tmp_path):
    study = Study.new(project_of())
    study.save_as(tmp_path / "a.lvmproj")
    first = study.apply(codebook.add_category("first"))
    study.undo()
    study.close()
    study = Study.open(tmp_path / "a.lvmproj")
    second = study.apply(codebook.add_category("second"))
    study.close()
    assert len({0, first.revision, second.revision}) == 3
    assert (first.corpus.categories[-1].id, second.corpus.categories[-1].id) == (3, 4)


def test_history_keeps_no_copy_of_the_codes():
    study = Study.new(project_of({"A": np.zeros((4000, 50))}, 4000, [f"c{n}" for n in range(50)], 100))
    tracemalloc.start()
    for row in range(30):
        study.apply(coding.set_code(row, "A", 1, True, blind=True))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    study.close()
    assert held < 10 * 4000 * 50


def test_an_unnamed_project_can_be_recovered_until_it_is_named(tmp_path):
    Study.new().close()
    Study.new(project_of()).close(discard=True)
    study = Study.new(project_of())
    study.apply(set_unit_memo(0, "keep me"))
    study.store("run", {"a": b"1"})
    assert recoverable() == []
    study.close()
    (unnamed,) = recoverable()
    assert "sentences: 6" in unnamed.summary
    study = Study.open(unnamed.path)
    assert (study.path, study.project.corpus.unit_memos) == (None, {0: "keep me"})
    study.save_as(tmp_path / "named.lvmproj")
    assert (study.path.name, study.stored("run")) == ("named.lvmproj", {"a": b"1"})
    study.close()
    assert recoverable() == []
    assert [path.name for path in tmp_path.iterdir()] == ["named.lvmproj"]


def test_labelled_phrases_alone_are_worth_recovering():
    labels = (Label(Phrase("hot", "meal"), ("temperature", "taste"), "Ann"),)
    with closing(Study.new()) as study:
        assert study.apply(edits.set_phrase_labels(labels)).revision == 0
    with closing(Study.open(recoverable()[0].path)) as study:
        assert study.project.phrase_labels == labels

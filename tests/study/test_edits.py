import itertools
from dataclasses import replace

import numpy as np
import pytest

from lvm_core.corpus.codebook import Category
from lvm_core.corpus.coding import Coding
from lvm_core.errors import InputError
from lvm_core.study.edits import codebook, coding
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.documents import with_import
from tests.study.projects import after_import, edited, project_of

UNREAD = [-1, -1, -1]


def layers(project, coder, row):
    own = project.corpus.codings[coder]
    return own.blind[row].tolist(), own.informed[row].tolist()


def test_the_first_code_makes_the_other_categories_no():
    project = edited(project_of(), coding.set_code(2, "Ann", 1, True, blind=True))
    assert layers(project, "Ann", 2) == ([0, 1, 0], UNREAD)
    assert layers(project, "Ann", 1) == (UNREAD, UNREAD)


def test_a_later_category_stays_uncoded_until_it_is_read():
    project = edited(
        project_of(),
        coding.set_code(0, "Ann", 1, True, blind=True),
        codebook.add_category("new"),
        coding.set_code(0, "Ann", 0, True, blind=True),
    )
    assert layers(project, "Ann", 0)[0] == [1, 1, 0, -1]
    assert layers(edited(project, coding.mark_read([0], "Ann", blind=True)), "Ann", 0)[0] == [1, 1, 0, 0]


def test_an_informed_code_trains_but_leaves_the_blind_one_for_scores():
    project = edited(
        project_of(),
        coding.set_code(0, "Ann", 1, True, blind=True),
        coding.set_no_value(0, " ann", blind=False),
    )
    assert list(project.corpus.codings) == ["Ann"]
    assert project.corpus.training_codes()[0].tolist() == [0, 0, 0]
    assert project.corpus.scoring_codes()[0].tolist() == [0, 1, 0]


def test_hiding_the_model_again_does_not_make_a_code_blind():
    project = edited(
        project_of(),
        coding.set_code(0, "Ann", 1, True, blind=False),
        coding.set_code(0, "Ann", 2, True, blind=True),
    )
    assert layers(project, "Ann", 0) == (UNREAD, [0, 1, 1])


def test_finishing_a_document_fills_only_its_gaps():
    project = edited(project_of(), coding.set_code(1, "Ann", 0, True, blind=True))
    assert not coding.is_finished(project.corpus, 0, "Ann")
    project = edited(project, coding.finish_document(0, "Ann", blind=True))
    assert project.corpus.scoring_codes().tolist() == [[0, 0, 0], [1, 0, 0], [0, 0, 0], *[UNREAD] * 3]
    assert coding.is_finished(project.corpus, 0, "Ann")


def test_settling_keeps_both_coders_codes():
    project = edited(project_of({"A": [[1, 1, 0]] * 6, "B": [[0, 0, 0]] * 6}), coding.settle(0, 0, False))
    assert project.corpus.training_codes()[0].tolist() == [0, 1, 0]
    assert project.corpus.scoring_codes()[0].tolist() == [1, 1, 0]
    assert layers(project, "A", 0) == ([1, 1, 0], UNREAD)


@pytest.mark.parametrize("coder", ["A", "Aa first by name", "0 first", "Zoe"])
def test_a_correction_changes_one_training_code_whoever_makes_it(coder):
    project = edited(project_of({"A": [[1, 1, 0]] * 6}), coding.correct(0, coder, 2, True))
    assert project.corpus.training_codes()[0].tolist() == [1, 1, 1]
    assert project.corpus.scoring_codes()[0].tolist() == [1, 1, 0]


def test_only_a_sentence_that_was_uncoded_counts_as_picked():
    project = edited(
        project_of({"A": [[1, 1, 0]] + [UNREAD] * 5}), coding.mark_picked(0), coding.mark_picked(1)
    )
    assert project.corpus.picked == {1}


def test_merging_gives_yes_where_either_was_yes_else_no_where_either_was_no():
    cases = np.array(list(itertools.product((-1, 0, 1), repeat=4)), np.int8)
    project = project_of(sentences=len(cases), categories=("a", "b"))
    project = project.with_corpus(codings={"A": Coding(cases[:, :2], cases[:, 2:])})
    merged = edited(project, codebook.merge_categories(0, 1)).corpus

    def either(codes):
        return [1 if 1 in pair else 0 if 0 in pair else -1 for pair in codes.tolist()]

    assert [category.name for category in merged.categories] == ["b"]
    assert merged.scoring_codes()[:, 0].tolist() == either(cases[:, :2])
    assert merged.training_codes()[:, 0].tolist() == either(project.corpus.training_codes())


def test_merging_a_late_category_keeps_the_older_ones_noes():
    project = edited(
        project_of({"A": [[1], [0], [0], [0], [-1], [-1]]}, categories=["old"]),
        codebook.add_category("late"),
        coding.answer([1], "A", 1, True, blind=True),
    )
    assert codebook.merge_counts(project, 1, 0) == ((1, 0, 5), (1, 3, 2), (2, 2, 2))


def test_rules_thresholds_and_the_audit_follow_their_category():
    project = edited(
        project_of(),
        *(edits.ignore_word(*rule) for rule in [(0, "Both"), (1, "both"), (1, "one"), (2, "other")]),
        *(edits.set_threshold(category, 0.3) for category in range(3)),
        edits.start_audit(np.tile([0.25, 0.125, 0.5], (6, 1)), 2, 0),
        codebook.merge_categories(0, 1),
    )
    assert project.settings.ignored == ((1, "both"), (2, "other"))
    assert project.thresholds == {2: 0.3}
    assert (project.audit.category_ids, project.audit.predictions[0].tolist()) == ((1, 2), [0.25, 0.5])
    project = edited(project, codebook.delete_category(2), codebook.add_category("new"))
    assert [category.id for category in project.corpus.categories] == [1, 3]
    assert (project.settings.ignored, project.thresholds) == (((1, "both"),), {})


def test_adopting_a_codebook_adds_what_is_missing():
    shipped = [Category(0, "Free", "Liberty."), Category(1, "safe", "Security.")]
    categories = edited(project_of(), codebook.adopt_codebook(shipped)).corpus.categories
    assert categories[1:] == (
        Category(1, "free", "Liberty."),
        Category(2, "rich"),
        Category(3, "safe", "Security."),
    )


def test_an_import_never_takes_the_id_of_a_deleted_category(tmp_path):
    imported = project_of({"B": [[1, 0]] * 6}, categories=("safe", "Fair")).corpus
    project = after_import(edited(project_of(), codebook.delete_category(2)), imported, tmp_path)
    assert [(c.id, c.name) for c in project.corpus.categories] == [(0, "fair"), (1, "free"), (3, "safe")]
    assert project.corpus.codings["B"].blind[-1].tolist() == [0, -1, 1]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (codebook.add_category(" FAIR "), "already"),
        (codebook.add_category(" "), "needs a name"),
        (codebook.rename_category(0, "Text"), "another column"),
        (codebook.recolour_category(0, "red;"), "not a colour"),
        (codebook.merge_categories(1, 1), "itself"),
        (coding.set_code(0, "Model:mine", 0, True, blind=True), "kept for"),
        (coding.correct(0, "B", 0, False), "A alone"),
        (with_import(project_of().corpus, project_of().corpus), "changed while"),
        (edits.set_threshold(0, 0), "above 0"),
        (edits.ignore_word(0, "two words"), "single word"),
        (edits.set_truth_coder("nobody"), "no human coder"),
        (edits.start_audit(np.zeros((6, 3)), 3, 0), "no audit"),
    ],
)
def test_refusals_name_the_cause(edit, message):
    with pytest.raises(InputError, match=message):
        edit.change(replace(project_of({"A": [[1, 1, 0]] * 6}), truth_coder="A"))

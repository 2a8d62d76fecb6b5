from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.analysis import corpus_map
from lvm_core.analysis.corpus_map import Reach
from lvm_core.analysis.groups import compare_groups
from lvm_core.analysis.remainder import recurring_phrases, themes
from lvm_core.analysis.search.coding import add_with_examples, code_hits
from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.codebook import codebook_of
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.study.audit import draw_audit
from lvm_core.study.project import Project

ROWS = st.lists(
    st.tuples(st.sampled_from("abc"), st.lists(st.sampled_from([-1, 0, 1]), min_size=3, max_size=3)),
    min_size=1,
    max_size=14,
)


def units_of(texts, documents=None):
    return join_sentences(texts, documents or ["d"] * len(texts), [*map(str, range(len(texts)))])


def cells_of(grid):
    found = {cell: grid.rows_in(*cell).tolist() for cell in np.ndindex(grid.counts.shape)}
    assert all(len(rows) == grid.counts[cell] for cell, rows in found.items())
    return found


@given(ROWS, st.sampled_from(Reach))
def test_categories_occur_together_as_enumerated(rows, reach):
    documents, codes = [name for name, _ in rows], np.array([own for _, own in rows], np.int8)
    places = [documents[:row].count(name) for row, name in enumerate(documents)]
    distance, every = {Reach.UNIT: 0, Reach.NEARBY: 2, Reach.DOCUMENT: 99}[reach], range(len(rows))

    def near(row):
        return [
            n for n in every if documents[n] == documents[row] and abs(places[n] - places[row]) <= distance
        ]

    grid = corpus_map.co_occurrence(units_of(["Word."] * len(rows), documents), codes, reach)
    assert cells_of(grid) == {
        (a, b): [row for row in every if codes[row, a] == 1 and 1 in codes[near(row), b]]
        for a, b in np.ndindex(3, 3)
    }
    pairs = corpus_map.commonest_pairs(grid, 9).tolist()
    assert sorted(map(sorted, pairs)) == [[a, b] for a, b in ((0, 1), (0, 2), (1, 2)) if grid.counts[a, b]]


def test_where_a_category_lies_and_where_nobody_looked():
    units = units_of(["Word."] * 12, list("aaaabbbbbbcc"))
    codes = np.array([1, 0, 0, 1, 0, 0, 0, 0, 1, 1, -1, -1], np.int8)
    along = corpus_map.along_the_text(units, codes, units.document_of, 3)
    assert {cell: rows for cell, rows in cells_of(along).items() if rows} == {
        (0, 0): [0],
        (0, 3): [3],
        (1, 3): [8, 9],
    }
    beside = corpus_map.by_group(codes[:, None], units.document_of, 3)
    assert cells_of(beside) == {(0, 0): [0, 3], (1, 0): [8, 9], (2, 0): []}
    assert along.known.any(axis=1).tolist() == beside.known[:, 0].tolist() == [True, True, False]


def test_recurring_phrases_come_whole_and_from_the_remainder_alone():
    fillers = ["apples", "boats", "clouds", "doors", "eagles", "fields"]
    texts = [f"The cost of living hurts {word}." for word in fillers[:3]]
    texts += [f"{word} and the Affordable Care Act" for word in fillers]
    texts += [f"{word} are red, green is not" for word in fillers] + ["A secret garden."] * 4
    leads = recurring_phrases(Corpus(units_of(texts)), np.arange(len(texts)) < 15)
    found = {lead.name: lead.hits.rows.tolist() for lead in leads}
    assert found == {
        "Affordable Care Act": [*range(3, 9)],
        "cost of living": [0, 1, 2],
        "living hurts": [0, 1, 2],
    }
    assert [texts[3][a:b] for a, b in leads[0].hits.spans_in(3)] == ["Affordable Care Act"]


def test_planted_themes_are_found():
    subjects = ["doctor nurse clinic ward", "teacher pupil lesson exam", "soldier tank battle fort"]
    random = np.random.default_rng(0)
    texts = [
        "The " + " and ".join(random.choice(subjects[n % 3].split(), 2, replace=False)) for n in range(75)
    ]
    leads = themes(Corpus(units_of(texts)), np.arange(75) >= 3)
    assert sorted(sorted(lead.examples) for lead in leads) == sorted(sorted(own.split()) for own in subjects)
    assert sorted(sorted(lead.hits.rows.tolist()) for lead in leads) == [
        [*range(n, 75, 3)] for n in (3, 4, 5)
    ]


@pytest.mark.parametrize("texts", [["?!"], ["One"], ["the same words"] * 70, ["景気が良くなった。"] * 3])
@pytest.mark.parametrize("uncoded", [True, False])
def test_a_remainder_with_next_to_nothing_has_no_themes(texts, uncoded):
    corpus, among = Corpus(units_of(texts)), np.full(len(texts), uncoded)
    assert themes(corpus, among) == []
    assert all(lead.name in texts[0] for lead in recurring_phrases(corpus, among))


def test_coded_hits_change_no_score_and_no_share():
    codes = np.where(np.arange(400) < 200, np.arange(400) % 5 == 0, -1).astype(np.int8)[:, None]
    units = units_of(["Word."] * 400, [f"d{row // 10}" for row in range(400)])
    before = Project(Corpus(units, codebook_of(["old"]), {"A": Coding.of(codes)}))
    before = add_with_examples("late", ["word"]).change(before)
    after = before
    for category, rows in (0, np.arange(200, 400, 2)), (1, np.arange(0, 400, 2)):
        after = code_hits(rows, "A", category).change(after)
        assert (after.corpus.training_codes()[rows, category] == 1).all()
    assert np.array_equal(after.corpus.scoring_codes(), before.corpus.scoring_codes())
    shares = [compare_groups(project, None).shares for project in (before, after)]
    np.testing.assert_array_equal(*shares)


@pytest.mark.parametrize("size", [5, 20])
def test_coded_hits_do_not_answer_for_an_audit(size):
    corpus = Corpus(units_of(["Word."] * 20), codebook_of(["only"]))
    project = replace(Project(corpus), audit=draw_audit(corpus, None, np.full((20, 1), 0.5), size, seed=0))
    after = code_hits(np.arange(20), "A", 0).change(project).corpus
    assert len(project.audit.rows_to_code(after, None)) == size
    assert (after.training_codes() == 1).sum() == 20 - size

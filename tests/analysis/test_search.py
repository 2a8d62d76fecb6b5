import csv
import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.analysis.search.narrowing import HasCode, InGroup, counts_by, meeting
from lvm_core.analysis.search.words import search_words
from lvm_core.corpus.building.parts import join_sentences
from lvm_core.errors import InputError
from tests.encoder.real import require_encoder
from tests.study.projects import project_of

TEXTS = [
    "Health care is a right.",
    "We care for America’s health.",
    "Taxes, not health.",
    "Care 📌 costs tax- payers.",
    "景気が良くなった。",
]


def units_of(texts):
    return join_sentences(texts, ["d"] * len(texts), [*map(str, range(len(texts)))])


@pytest.mark.parametrize(
    ("query", "lit"),
    [
        ("CARE health", {0: ["Health", "care"], 1: ["care", "health"]}),
        ('"health care"', {0: ["Health care"]}),
        ("“health care", {0: ["Health care"]}),
        ("health-care", {0: ["Health care"]}),
        ('"right we"', {}),
        ("tax*", {2: ["Taxes"], 3: ["tax- payers"]}),
        ('"care * a"', {0: ["care is a"]}),
        ("health NOT care", {2: ["health"]}),
        ("not health", {2: ["not", "health"]}),
        ("america OR (costs AND NOT right", {1: ["America’s"], 3: ["costs"]}),
        ("NOT (health OR care)", {4: []}),
        ("heal", {}),
        ("良く", {4: ["良く"]}),
    ],
)
def test_what_a_query_finds_and_lights(query, lit):
    hits = search_words(units_of(TEXTS), query)
    assert {row: [TEXTS[row][a:b] for a, b in hits.spans_in(row)] for row in hits.rows.tolist()} == lit


@pytest.mark.parametrize("query", ["", " ?! ", "care OR", "NOT", "a ) b", "()", "(" * 500 + "a"])
def test_an_incomplete_query_says_what_is_missing(query):
    with pytest.raises(InputError, match=r"word|bracket"):
        search_words(units_of(TEXTS), query)


WORD = st.sampled_from(["a", "ab", "b"])
QUERY = st.recursive(
    st.lists(WORD | st.just("a*"), min_size=1, max_size=2).map(lambda words: f'"{" ".join(words)}"'),
    lambda inner: (
        inner.map("NOT {}".format)
        | st.tuples(inner, st.sampled_from(["AND", "OR"]), inner).map(lambda parts: f"({' '.join(parts)})")
    ),
    max_leaves=5,
)


@given(st.lists(st.lists(WORD, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=6), QUERY)
def test_queries_mean_what_they_do_in_python(texts, query):
    def holds(text):
        def value(phrase):
            return str(bool(re.search(rf"\b{phrase[1].replace('*', '[ab]*')}\b", text)))

        return eval(re.sub("AND|OR|NOT", lambda word: word[0].lower(), re.sub('"(.*?)"', value, query)))

    assert search_words(units_of(texts), query).rows.tolist() == [n for n, t in enumerate(texts) if holds(t)]


@given(st.text('ab *"()[?\\良 ORNT', max_size=12))
def test_any_query_gives_hits_within_the_text_or_a_clear_error(query):
    with suppress(InputError):
        rows, starts, ends = search_words(units_of(TEXTS), query).lit
        assert all(0 <= a < b <= len(TEXTS[row]) for row, a, b in zip(rows, starts, ends, strict=True))


def test_narrowing_by_codes_and_variables():
    codes = {"A": [[1, 0, 0], [0, 0, 0], [1, 1, 0]] + [[-1] * 3] * 3, "B": [[0, 0, 0], [1, 0, 0]] * 3}
    project = project_of(codes, party=list("xyzxyz"))

    def rows(*conditions):
        return np.flatnonzero(meeting(conditions, project, None)).tolist()

    assert rows(HasCode(0)) == [0, 2, 3, 5]
    assert rows(HasCode(0, coder="B"), HasCode(0, False, "A")) == [1, 3, 5]
    assert rows(HasCode(0), InGroup("party", "y"), InGroup("party", "z")) == [2, 5]
    assert counts_by(project.corpus, np.array([2, 3, 5])) == [("document 1", 2, 3), ("document 0", 1, 3)]
    assert counts_by(project.corpus, np.array([2, 5]), "party") == [("z", 2, 2), ("x", 0, 2), ("y", 0, 2)]


def searched(lvm, folder, *arguments):
    lines = ["id,document,text,fair", *(f'{n},d,"{text}",{n % 2}' for n, text in enumerate(TEXTS[:4]))]
    (folder / "a.csv").write_text("\n".join(lines), encoding="utf-8")
    assert lvm("search", arguments[0], folder / "a.csv", "--out", folder / "hits.csv", *arguments[1:])[0] == 0
    return list(csv.DictReader((folder / "hits.csv").read_text(encoding="utf-8-sig").splitlines()))


def test_the_command_writes_the_hits_with_their_codes(lvm, tmp_path):
    hits = searched(lvm, tmp_path, "care NOT right")
    assert [(hit["id"], hit["text"], hit["fair"]) for hit in hits] == [
        ("1", TEXTS[1], "1"),
        ("3", TEXTS[3], "1"),
    ]
    assert searched(lvm, tmp_path, "nothing") == []


def test_a_search_by_meaning_needs_no_shared_word(lvm, tmp_path):
    require_encoder()
    hits = searched(lvm, tmp_path, "Everybody is entitled to see a doctor", "--similar", "--top", "3")
    assert (len(hits), hits[0]["text"]) == (3, TEXTS[0])
    assert [hit["similarity"] for hit in hits] == sorted((hit["similarity"] for hit in hits), reverse=True)

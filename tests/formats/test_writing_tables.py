import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from python_calamine import CalamineWorkbook

from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.codebook import codebook_of
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.exporting.coded_table import coded_writer
from lvm_core.exporting.corpus import write_corpus
from lvm_core.exporting.words_table import words_writer
from lvm_core.formats.tabular.writing import write_table
from lvm_core.models.explanation import Triggers

AWKWARD = [
    "=1+1",
    "+44 is ours",
    "- a point",
    "@you",
    "'=quoted",
    "'Tis",
    "It’s <b>fair</b>",
    "📌📌 fair",
    "NA",
]
AWKWARD += ["007", 'a "b", c;\nd', "<r>x</r>", "text", "Total", "_x000D_"]
NAMES = [
    "justice",
    "None",
    "Total",
    "text",
    "p:a",
    "=b",
    "codes",
    "Notes",
    "a, b",
    "value",
    "sentence",
    "file",
]


@st.composite
def corpora(draw):
    texts = draw(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=5))
    names = draw(st.lists(st.sampled_from(NAMES), unique=True, min_size=1, max_size=3))

    def column(*values):
        return draw(st.lists(st.sampled_from(values), min_size=len(texts), max_size=len(texts)))

    layer = arrays(np.int8, (len(texts), len(names)), elements=st.sampled_from([-1, 0, 1]))
    coders = draw(
        st.lists(st.sampled_from(["Ann", "=Bob", "model:lvm", "consensus"]), unique=True, max_size=3)
    )
    variables = draw(
        st.lists(st.sampled_from(["year", "justice", "coder", "labels", "label"]), unique=True, max_size=2)
    )
    rows = st.integers(0, len(texts) - 1)
    corpus = Corpus(
        join_sentences(texts, column("d", "-e"), [f"0{row}" for row in range(len(texts))]),
        codebook_of(names),
        {
            coder: Coding(draw(layer), draw(layer)) if coder == "Ann" else Coding.of(draw(layer))
            for coder in coders
        },
        {
            name: column(*draw(st.sampled_from([("0", "1"), ("", "-3", "=x"), ("a;b", "a", "b")])))
            for name in variables
        },
    ).with_picked([*draw(st.sets(rows))])
    memos = draw(st.dictionaries(rows, st.sampled_from(["Unsure", "1"])))
    return replace(corpus, memos=tuple(corpus.memo_on(*memo) for memo in memos.items()))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".qdpx"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(corpus=corpora())
def test_any_corpus_survives_a_round_trip(suffix, corpus, tmp_path, read, codes):
    def given_codes(corpus, layer):
        return {
            coder: own for coder, own in codes(corpus, layer).items() if {*"".join(own.values())} != {"."}
        }

    write_corpus(tmp_path / f"out{suffix}", corpus)
    back = read(tmp_path / f"out{suffix}").corpus
    assert (back.units.texts, list(back.units.ids)) == (corpus.units.texts, corpus.units.ids)
    assert back.units.documents == corpus.units.documents
    assert (back.categories, back.variables) == (corpus.categories, corpus.variables)
    assert (back.unit_memos, back.picked) == (corpus.unit_memos, corpus.picked)
    for layer in "blind", "informed":
        assert given_codes(back, layer) == given_codes(corpus, layer)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_chunks_of_a_models_codes(tmp_path):
    with coded_writer(tmp_path / "codes.csv") as write:
        for text, probabilities in ("=One", [1.0, 0.0000004]), ("Two", [0.1234567, np.nan]):
            coding = Coding.of(np.array([[text == "=One", 0]], np.int8), np.array([probabilities]))
            chunk = Corpus(join_sentences([text], ["d"], [text[-1]]), variables={"wave": ["1"]})
            write(replace(chunk, categories=codebook_of("ab"), codings={"model:lvm": coding}))
    assert rows_of(tmp_path / "codes.csv") == [
        ["id", "document", "wave", "coder", "text", "a", "b", "p:a", "p:b"],
        ["e", "d", "1", "model:lvm", "'=One", "1", "0", "1.000000", "0.000000"],
        ["o", "d", "1", "model:lvm", "Two", "0", "0", "0.123457", ""],
    ]


def test_triggers(tmp_path):
    sentences = join_sentences(["Skip", "📌📌 not fair"], ["d", "d"], ["1", "2"])
    triggers = Triggers(*map(np.array, ([0, 0], [0, 1], [7, 7], [11, 11], [-1, 3], [-1, 6], [0.5, 0.25])))
    with words_writer(tmp_path / "words.csv", codebook_of("ab")) as write:
        write(sentences, triggers, first_row=1)
    assert rows_of(tmp_path / "words.csv") == [
        ["id", "category", "start", "end", "word", "previous", "probability"],
        ["2", "a", "7", "11", "fair", "", "0.5"],
        ["2", "b", "7", "11", "fair", "not", "0.25"],
    ]


def test_no_cell_is_a_formula(tmp_path):
    row = ["=SUM(A1)", "\t=1", "-2+3", "-2.5", -2.5, None, float("nan"), "{=A1}"]
    for name in "out.csv", "out.xlsx":
        write_table(tmp_path / name, ["@a", *"bcdefgh"], [row])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf'@a,")
    assert rows_of(tmp_path / "out.csv")[1] == [
        "'=SUM(A1)",
        "'\t=1",
        "'-2+3",
        "-2.5",
        "-2.5",
        "",
        "",
        "{=A1}",
    ]
    with CalamineWorkbook.from_path(tmp_path / "out.xlsx") as workbook:
        assert workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()[1] == [
            *row[:5],
            "",
            "",
            "{=A1}",
        ]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_failed_write_leaves_the_old_file_alone(name, tmp_path):
    def rows():
        yield ["one"]
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(InputError, match="No space left"):
        write_table(tmp_path / name, ["a"], rows())
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"old")]


def test_a_table_never_takes_the_name_of_another_format(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        write_table(tmp_path / "out.lvmproj", ["text"], [])


def test_excel_is_never_given_a_text_that_it_would_cut(tmp_path):
    with pytest.raises(InputError, match="row 2: a text is too long for Excel"):
        write_table(tmp_path / "out.xlsx", ["text"], [["a" * 40_000]])

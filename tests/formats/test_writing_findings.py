"""One row for each document, and the task for a language model."""

import json

import pandas as pd
import pyreadstat
import pytest

from lvm_core.corpus.units import Unit
from lvm_core.exporting.corpus import write_corpus
from lvm_core.exporting.per_document import per_document_writer

CODED = """id,document,age,page,coder,text,à la fois: 1,p:à la fois: 1
1,ann,30,1,Eve,One,0,
2,ann,30,2,model:m,Two,1,0.6
3,007,,1,Eve,Three,0,
4,cy,41,1,Eve,Four,0,
5,cy,41,1,,Five,,
"""


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav", ".dta"])
def test_a_row_for_each_document(suffix, lvm, save, tmp_path):
    out = tmp_path / f"out{suffix}"
    assert lvm("convert", save("in.csv", CODED), "--per", "document", "--out", out)[0] == 0
    if suffix in (".sav", ".dta"):
        frame, about = (pyreadstat.read_sav if suffix == ".sav" else pyreadstat.read_dta)(out)
        assert about.column_names_to_labels["a_la_fois_1"] == "à la fois: 1"
        assert about.variable_value_labels == {"a_la_fois_1": {0: "no", 1: "yes"}}
    else:
        frame = (
            pd.read_csv(out)
            if suffix == ".csv"
            else pd.read_excel(out, engine="calamine", dtype={"document": str})
        )
        assert list(frame)[-3:] == ["à la fois: 1", "count:à la fois: 1", "share:à la fois: 1"]
    assert frame.fillna(-1).to_numpy().tolist() == [
        ["ann", 30, 2, 2, 1, 1, 1, 0.3],
        ["007", -1, 1, 1, 1, 0, 0, 0],
        ["cy", 41, 2, 1, 1, -1, 0, 0],
    ]


def test_a_document_may_run_over_several_chunks(read, tmp_path):
    with per_document_writer(tmp_path / "out.csv") as write:
        for rows in "d,One,1\ne,Two,0\n", "d,Three,0\n":
            write(read("document,text,a\n" + rows).corpus)
    assert pd.read_csv(tmp_path / "out.csv")["share:a"].tolist() == [0.5, 0]


@pytest.mark.parametrize("unit", Unit)
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_table_keeps_the_unit(unit, suffix, read, case, tmp_path):
    corpus = read(case("interview.txt"), case("a.txt"), unit=unit).corpus
    write_corpus(tmp_path / f"out{suffix}", corpus)
    back = read(tmp_path / f"out{suffix}").corpus
    assert (back.unit, back.units.texts, list(back.units.ids)) == (
        unit,
        corpus.units.texts,
        list(corpus.units.ids),
    )


@pytest.mark.parametrize(
    "answer",
    [
        "```csv\nid,coder,codes\n1,model:m,care\n3,model:m,0\n```\n",
        "| id | coder | codes |\n|---|---|---|\n| 1 | model:m | Care |\n| 3 | model:m | 0 |\n",
    ],
)
def test_a_language_model_gets_no_codes_and_comes_back_as_a_coder(answer, lvm, read, save, codes, tmp_path):
    coded = save("in.csv", "id,text,age,care,fair\n1,One,33,1,0\n2,Two,33,,\n3,Three,33,0,1\n")
    book = save("book.csv", "category,definition\ncare,Being kind\nfair,What is due\n")
    assert lvm("convert", coded, book, "--task", tmp_path / "task.md", "--sample", 2)[0] == 0
    task = (tmp_path / "task.md").read_text("utf-8")
    assert "**care**: Being kind" in task
    records = [json.loads(line) for line in task.splitlines() if line.startswith("{")]
    assert records == [{"id": "1", "text": "One"}, {"id": "3", "text": "Three"}]
    back = read(save("answer.csv", answer), known=read(coded).corpus).corpus
    assert codes(back)["model:m"] == {"care": "1.0", "fair": "0.0"}


def test_a_workbook_keeps_the_tree(read, save, tmp_path):
    book = save(
        "book.csv", "category,definition,parent,one of\nvalues,,,\ncare,Kind,values,v\nfair,,values,v\n"
    )
    corpus = read("text,care,fair\nOne,1,0\nTwo,0,1\n", codebook=book).corpus
    write_corpus(tmp_path / "out.xlsx", corpus)
    assert read(tmp_path / "out.xlsx").corpus.categories == corpus.categories


def test_a_share_is_corrected_by_the_hand_codes(read, tmp_path):
    """The model says yes to half of everything, where the coder finds a quarter."""
    rows = [f"{n},{'ab'[n >= 400]},model:m,Text {n},{n % 2}\n" for n in range(800)]
    rows += [f"{n},a,Eve,Text {n},{int(n % 4 == 1)}\n" for n in range(400)]
    with per_document_writer(tmp_path / "out.csv") as write:
        write(read("id,document,coder,text,c\n" + "".join(rows)).corpus)
    frame = pd.read_csv(tmp_path / "out.csv")
    assert frame["count:c"].tolist() == [100, 200]
    assert frame["share:c"].tolist() == pytest.approx([0.25, 0.25], abs=0.01)

import csv
import json

import pytest

from lvm_core.errors import InputError
from lvm_core.formats.tabular.phrases import read_inventory

LABELS = """adjective,noun,attribute,coder
hot,tea,temperature,A
hot,tea,temperature,B
big,car,size,A
big,car,weight,B
cold,tea,,A
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    def offline(name=""):
        raise InputError("The encoder could not be downloaded.")

    monkeypatch.setattr("lvm_core.cli.download.ensure_encoder", offline)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "phrases.csv").write_text(
        "Noun;Adjective;note\ntea;Hot;=1\ndebate;hot;\n;big;\nlaw;federal;\n", "utf-8"
    )
    (tmp_path / "labels.csv").write_text(LABELS, "utf-8")
    return tmp_path


def written(folder):
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_table_gains_its_answers(lvm, folder):
    status, _, remarks = lvm("attributes", "phrases.csv", "--out", "out.csv")
    rows = written(folder)
    assert (status, list(rows[0])) == (0, ["Noun", "Adjective", "note", "selected", "ranked"])
    assert [row["selected"] for row in rows] == ["temperature", "emotionality", "", ""]
    assert (len(rows[0]["ranked"].split(";")), rows[0]["note"]) == (5, "'=1")
    assert "skipped 1 line without both words (4)" in remarks


def test_documents_give_phrases_with_offsets(lvm, folder):
    (folder / "coded.csv").write_text("text,care\nThe soup is hot.,1\nWe had a long decline.,0\n", "utf-8")
    status, printed, _ = lvm("attributes", "coded.csv", "--out", "out.csv")
    first = written(folder)[0]
    assert first["text"][int(first["adjective_start"]) : int(first["adjective_end"])] == "hot"
    assert (status, first["selected"]) == (0, "temperature")
    assert ["temperature", "1", "1"] in map(str.split, printed.splitlines())


def test_an_own_corpus_and_an_own_inventory(lvm, folder):
    (folder / "corpus.txt").write_text("A hot mood. The mood of the debate. A federal scope.", "utf-8")
    (folder / "list.txt").write_text("Mood\n\nscope\nxyzzy\nmood\n", "utf-8")
    assert lvm("attributes", "--background", "corpus.txt", "--save-counts", "my.lvmcounts")[0] == 0
    options = (
        "--method",
        "dependencies",
        "--compose",
        "add",
        "--inventory",
        "list.txt",
        "--background",
        "my.lvmcounts",
    )
    _, _, remarks = lvm("attributes", "phrases.csv", "--out", "out.csv", *options)
    assert [row["selected"] for row in written(folder)] == ["Mood", "Mood", "", "scope"]
    assert "no match in the background corpus: xyzzy" in remarks


@pytest.mark.parametrize(
    "text", ["size\nage\n", "size, age", "Attribute\r\nsize\r\nage", "attribute;note\nsize;x\nage;y\n"]
)
def test_inventory_files(folder, text):
    (folder / "list.csv").write_text(text, "utf-8")
    assert read_inventory("list.csv") == ("size", "age")


def test_a_table_of_attributes_must_name_its_column(folder):
    (folder / "list.csv").write_text("name,meaning\nsize,how big\n", "utf-8")
    with pytest.raises(InputError, match="no column “attribute”"):
        read_inventory("list.csv")


def test_learned_works_offline_and_says_so(lvm, folder):
    status, _, remarks = lvm(
        "attributes", "phrases.csv", "--out", "out.csv", "--method", "learned", "--train", "labels.csv"
    )
    assert (status, written(folder)[0]["selected"]) == (0, "temperature")
    assert "without word vectors" in remarks


def test_evaluation(lvm):
    status, printed, _ = lvm(
        "attributes", "labels.csv", "--evaluate", "--inventory", "core", "--sweep-topics", "--json"
    )
    result = json.loads(printed)
    assert (status, result["phrases"], len(result["methods"]), len(result["topics"])) == (0, 2, 13, 5)
    assert result["methods"]["wordnet"]["all"]["f1"] == 1
    assert result["kappa"] == [{"coders": ["A", "B"], "phrases": 2, "value": pytest.approx(1 / 3)}]
    _, printed, _ = lvm("attributes", "--gold", "--evaluate", "--inventory", "core", "--method", "wordnet")
    assert "circular" in printed
    assert "By attribute" in printed


def test_explain(lvm):
    _, printed, _ = lvm("attributes", "--explain", "hot debate")
    assert "The noun “debate” decided" in printed
    assert "heated debate" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("phrases.csv", "Give --out"),
        ("--out out.csv", "Give a table"),
        ("phrases.csv --out phrases.csv", "phrases.csv"),
        ("missing.csv --out out.csv", "missing.csv"),
        ("phrases.csv --out out.csv --method lda", "Choose from"),
        ("phrases.csv --out out.csv --method learned", "--train"),
        ("phrases.csv --out out.csv --inventory cores", "no such file"),
        ("phrases.csv --out out.csv --train phrases.csv", "no column “attribute”"),
        ("phrases.csv --evaluate", "no column “attribute”"),
    ],
)
def test_bad_requests(lvm, folder, arguments, message):
    status, _, remarks = lvm("attributes", *arguments.split())
    assert (status, message in remarks, (folder / "out.csv").exists()) == (2, True, False)


def test_a_table_without_phrases_is_told_so(lvm, folder):
    (folder / "empty.csv").write_text("adjective,noun\n", "utf-8")
    assert "no row has both an adjective and a noun" in lvm("attributes", "empty.csv", "--out", "out.csv")[2]


def test_records_on_one_line_each_get_their_own_answer(lvm, folder):
    records = [{"adjective": "", "noun": "tea"}, *({"adjective": a, "noun": "car"} for a in ("fast", "old"))]
    (folder / "phrases.json").write_text(json.dumps(records), "utf-8")
    lvm("attributes", "phrases.json", "--out", "out.csv")
    assert [row["selected"] for row in written(folder)] == ["", "speed", "age"]

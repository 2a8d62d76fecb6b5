"""What every command owes a script: one plain failure, any console, and no harm to other files."""

import io
import json
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from lvm_core import __version__
from lvm_core.cli.console import allow_any_character
from lvm_core.corpus.coding import Coding
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.formats.model_file import read_model
from lvm_core.importing.corpus import read_corpus
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.study import Study
from tests.evaluation.corpora import corpus_of, planted


@pytest.fixture(autouse=True)
def coded(tmp_path, monkeypatch):
    """Coder A left out the last document and the last category. Coder B coded everything."""
    monkeypatch.chdir(tmp_path)
    corpus = planted(coders="AB")
    codes = corpus.codings["A"].blind.copy()
    codes[140:], codes[:, 2] = -1, -1
    write_coded_table(
        tmp_path / "coded.csv", replace(corpus, codings={**corpus.codings, "A": Coding.of(codes)})
    )


@pytest.mark.parametrize(
    "arguments", ["bogus", "evaluate", "evaluate coded.csv --seed -1", "train coded.csv"]
)
def test_a_mistyped_command_gets_one_line(lvm, arguments):
    status, out, err = lvm(*arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert err.startswith("Error: ")


def test_help_and_version(lvm):
    assert lvm("--version") == (0, f"LVM Explorer {__version__}\n", "")
    status, out, _ = lvm()
    assert status == 0
    assert "agreement" in out


@pytest.mark.parametrize("command", ["evaluate", "agreement", "train --out m.lvm", "report --out r.html"])
def test_a_complaint_about_the_corpus_names_its_file(lvm, command):
    status, _, err = lvm(*command.split(), "coded.csv", "--coder", "C")
    assert status == 2
    assert err.splitlines()[-1].startswith("Error: coded.csv: there is no human coder called “C”")


def test_grouping_by_a_column_of_noughts_and_ones_says_how(lvm):
    assert "name it with --variables" in lvm("evaluate", "coded.csv", "--group", "Wealth")[2]


@pytest.mark.parametrize(
    ("encoding", "expected"), [("ascii", '-0.5 + "\\u6b63"'), ("cp1252", "-0.5 † “\\u6b63”")]
)
def test_a_console_without_unicode_keeps_the_minus_sign(monkeypatch, encoding, expected):
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", console)
    allow_any_character()
    print("−0.5 † “正”", end="", flush=True)
    assert console.buffer.getvalue().decode(encoding) == expected


def test_an_interruption_ends_quietly(lvm, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    for place in "lvm_core.cli.testing.compare", "lvm_core.cli.app.resolve_name":
        monkeypatch.setattr(place, interrupt)
        assert lvm("evaluate", "coded.csv")[:2] == (130, "")


def test_the_results_themselves_say_whose_codes_are_the_truth(lvm):
    truth = "the truth comes from A, then B."
    assert truth in lvm("evaluate", "coded.csv")[1]
    assert any(truth in note for note in json.loads(lvm("evaluate", "coded.csv", "--json")[1])["notes"])


def test_agreement_with_a_model_is_marked_where_it_is_optimistic(lvm, tmp_path):
    write_coded_table(tmp_path / "one.csv", planted(documents=1, coders="AB"))
    arguments = "agreement", "one.csv", "--model", "lvm"
    assert "The scores are optimistic" in lvm(*arguments)[1]
    assert "The scores are optimistic" in " ".join(
        json.loads(lvm(*arguments, "--json")[1])["notes"]["model:lvm"]
    )


def test_a_category_that_the_coder_never_coded_is_not_learned_as_no(lvm, tmp_path):
    assert (
        "no sentence is coded for them: honour"
        in lvm("train", "coded.csv", "--coder", "A", "--out", "m.lvm")[2]
    )
    assert [category.name for category in read_model(tmp_path / "m.lvm").categories] == ["wealth", "justice"]
    write_coded_table(tmp_path / "test.csv", planted(seed=1))
    found = json.loads(lvm("evaluate", "coded.csv", "--coder", "A", "--test", "test.csv", "--json")[1])
    assert found["models"]["lvm"]["categories"]["honour"]["f1"] is None


def test_held_out_codes_hold_only_what_was_predicted(lvm, tmp_path):
    assert "uncoded: 20." in lvm("evaluate", "coded.csv", "--coder", "A", "--out", "codes.csv")[2]
    written, whole = (read_corpus([tmp_path / name]).corpus for name in ("codes.csv", "coded.csv"))
    assert written.units.texts == whole.units.texts[:140]
    assert list(written.variables["party"]) == list(whole.variables["party"])[:140]
    assert (written.codings["model:lvm"].blind == -1).sum(axis=0).tolist() == [0, 0, 140]


def test_a_category_that_the_test_corpus_lacks_can_be_left_out(lvm, tmp_path):
    test = corpus_of({"A": [1, 0]}, texts=["Money.", "River."], names=["Wealth"])
    write_coded_table(tmp_path / "test.csv", test)
    status, out, err = lvm("evaluate", "coded.csv", "--test", "test.csv", "--leave-out", "honour", "--json")
    assert status == 0, err
    assert json.loads(out)["models"]["lvm"]["macro"]["f1"] == 1


@pytest.mark.parametrize("command", ["convert", "train"])
def test_no_command_replaces_a_project_that_was_worked_on(lvm, tmp_path, command):
    for _ in range(2):
        assert lvm("convert", "coded.csv", "--out", "study.lvmproj")[0] == 0
    with closing(Study.open(tmp_path / "study.lvmproj")) as study:
        study.apply(set_unit_memo(0, "A week of work"))
    before = (tmp_path / "study.lvmproj").read_bytes()
    assert lvm(command, "coded.csv", "--out", "study.lvmproj")[0] == 2
    assert (tmp_path / "study.lvmproj").read_bytes() == before


def test_every_command_can_be_told_which_column_holds_the_texts(lvm, tmp_path):
    table, model, codes = (tmp_path / name for name in ("survey.csv", "model.lvm", "codes.csv"))
    rows = [
        f"Some other long answer number {n}.,Fair {'pay' if n % 2 else 'day'} {n}.,{n % 2}\n"
        for n in range(12)
    ]
    table.write_text("Q1,Q2,wealth\n" + "".join(rows), encoding="utf-8")
    for command in (
        ["train", table, "--out", model],
        ["predict", model, table, "--out", codes],
        ["evaluate", table],
        ["agreement", table],
        ["report", table, "--out", tmp_path / "report.html"],
    ):
        status, _, remarks = lvm(*command, "--text", "q2")
        assert (status, "text: Q2" in remarks) == (0, True)

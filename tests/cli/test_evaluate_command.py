import csv
import json

import pytest
from sklearn.metrics import precision_recall_fscore_support

from lvm_core.exporting.coded_table import write_coded_table
from tests.evaluation.corpora import CUES, planted


@pytest.fixture
def coded(tmp_path):
    write_coded_table(tmp_path / "coded.csv", planted(coders="AB"))
    return tmp_path / "coded.csv"


@pytest.fixture
def evaluate(lvm):
    def run(*arguments):
        status, out, err = lvm("evaluate", *arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return run


def read(path, coder):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [[int(row[name]) for name in CUES] for row in csv.DictReader(file) if row["coder"] == coder]


def test_the_scores_are_those_of_the_held_out_codes(evaluate, coded, tmp_path):
    scores = evaluate(coded, "--coder", "b", "--out", tmp_path / "codes.csv")["models"]["lvm"]
    truth, predicted = read(coded, "B"), read(tmp_path / "codes.csv", "model:lvm")
    for average in "micro", "macro":
        expected = precision_recall_fscore_support(truth, predicted, average=average)[:3]
        assert [scores[average][name] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
    low, high = scores["categories"]["wealth"]["intervals"]["f1"]
    assert low < scores["categories"]["wealth"]["f1"] < high


def test_models_are_compared_in_tables_and_in_json(lvm, evaluate, coded):
    arguments = coded, "--model", "svm-words", "--model", "lvm", "--leave-out", "Honour"
    found = evaluate(*arguments)
    first, second = (found["models"][name] for name in ("svm-words", "lvm"))
    gap = found["differences"]["svm-words"]["lvm"]["macro"]["f1"]
    assert gap == pytest.approx(first["macro"]["f1"] - second["macro"]["f1"])
    assert second["macro"]["f1"] == pytest.approx(
        sum(second["categories"][c]["f1"] for c in ("wealth", "justice")) / 2
    )
    out = lvm("evaluate", *arguments)[1]
    for expected in (
        "svm-words minus each other model",
        "† honour",
        "Macro-F1",
        f"{first['macro']['f1']:.3f} (",
    ):
        assert expected in out


@pytest.mark.parametrize(
    ("arguments", "description", "optimistic"),
    [
        (["--folds", "documents"], "8 folds by document", False),
        (["--folds", "99"], "8 folds by document", False),
        (["--group", "PARTY"], "3 folds by party", False),
        (["--group", "sentence"], "10 folds by sentence, dealt 3 times", True),
    ],
)
def test_each_kind_of_fold(evaluate, coded, arguments, description, optimistic):
    found = evaluate(coded, *arguments)
    assert (found["tested_on"], found["optimistic"]) == (description, optimistic)
    assert (found["models"]["lvm"]["macro"]["intervals"]["f1"] is None) == ("party" in description)


def test_a_test_corpus(evaluate, coded, tmp_path):
    test = planted(documents=6, seed=1, noise=0)
    write_coded_table(tmp_path / "test.csv", test)
    found = evaluate(coded, "--test", tmp_path / "test.csv")["models"]["lvm"]
    assert found["categories"]["wealth"]["support"] == test.training_codes()[:, 0].sum()
    assert found["macro"]["f1"] > 0.9


def test_the_papers_preset_reports_its_sweep_and_the_samplers_trace(lvm, evaluate, coded):
    arguments = coded, "--preset", "paper", "--model", "lvm-gibbs", "--sweeps", 30, "--folds", 2
    found = evaluate(*arguments, "--sweep-by-sampler")
    assert [len(sweep["f1"]) for sweep in found["sweeps"]["lvm-gibbs"]] == [5, 5]
    assert [trace[-1][0] for trace in found["traces"]["lvm-gibbs"]] == [30, 30]
    assert any(note.startswith("In the first fit of lvm-gibbs:") for note in found["notes"])
    assert "Gamma 0.9" in lvm("evaluate", *arguments)[1]


def test_the_learning_curve_ends_at_the_reported_score(evaluate, coded):
    found = evaluate(coded, "--learning-curve")
    assert found["learning_curve"][-1]["macro_f1"] == found["models"]["lvm"]["macro"]["f1"]


def test_a_slow_model_is_announced_before_it_starts(lvm, coded, monkeypatch):
    def stop(*_):
        raise SystemExit(1)

    monkeypatch.setattr("lvm_core.cli.testing.compare", stop)
    err = lvm("evaluate", coded, "--model", "lvm", "--model", "lvm-gibbs", "--sweeps", 5_000_000)[2]
    assert "lvm-gibbs will take about" in err
    assert "lvm will take" not in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--folds", "many"], "a number or “documents”"),
        (["--folds", "1"], "at least 2 folds"),
        (["--group", "year"], "no variable called “year”"),
        (["--group", "sentence", "--folds", "documents"], "cannot go with"),
        (["--model", "bert"], "no model called “bert”"),
        (["--coder", "C"], "no human coder called “C”"),
        (["--leave-out", "love"], "no category called “love”"),
        (["--test", "ITSELF", "--folds", "3"], "--test replaces the folds"),
        (["--test", "ITSELF"], "coded.csv: nothing is left to train on"),
        (["--out", "ITSELF"], "one of the inputs"),
        (["--sweep-by-sampler"], "needs --preset paper"),
    ],
)
def test_bad_input_gets_one_plain_message(lvm, coded, arguments, message):
    status, out, err = lvm("evaluate", coded, *(coded if word == "ITSELF" else word for word in arguments))
    assert (status, out) == (2, "")
    assert message in err.splitlines()[-1]

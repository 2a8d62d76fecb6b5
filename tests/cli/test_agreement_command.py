import json

import pytest

from lvm_core.evaluation.versus import model_versus_human
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.importing.corpus import read_corpus
from tests.evaluation.corpora import corpus_of, planted


@pytest.fixture
def agreement(lvm):
    def run(*arguments):
        status, out, err = lvm("agreement", *arguments, "--json")
        assert status == 0, err
        return json.loads(out)["categories"]

    return run


def test_the_known_answers_on_the_manifestos(agreement, shared_data):
    path = shared_data / "uk-manifestos" / "coding.csv"
    found = agreement(path).values()
    assert [round(category["kappa"], 4) for category in found] == [0.8829, 0.9354, 0.8146, 0.7821, 0.6059]
    assert {category["n"] for category in found} == {2099}
    corpus = read_corpus([path]).corpus
    human = model_versus_human(corpus, "model:any", corpus.training_codes()).human
    assert (human.micro.f1.value, human.macro.f1.value) == pytest.approx((0.8490, 0.8361), abs=5e-5)


def test_a_model_joins_the_pairs_and_changes_no_human_coefficient(lvm, agreement, tmp_path):
    coded, codes = tmp_path / "coded.csv", tmp_path / "codes.csv"
    write_coded_table(coded, planted(coders="ABC"))
    lvm("evaluate", coded, "--out", codes)
    alone, trained, imported = (
        agreement(coded, *more)["wealth"] for more in ([], ["--model", "lvm"], [codes])
    )
    assert trained == imported
    assert [trained[name] for name in ("n", "kappa", "alpha")] == [
        alone[name] for name in ("n", "kappa", "alpha")
    ]
    assert (len(alone["pairs"]), len(trained["pairs"])) == (3, 6)
    out = lvm("agreement", coded, codes, "--model", "lvm")[1]
    for expected in "Agreement of A, B and C", "model:lvm as one more coder", "model:lvm (imported) as one":
        assert expected in out


@pytest.mark.parametrize("codings", [{"A": [1, 0, 1, 0]}, {"A": [1, 0, -1, -1], "B": [-1, -1, 1, 0]}])
def test_without_shared_sentences_everything_is_undefined(lvm, agreement, tmp_path, codings):
    write_coded_table(tmp_path / "coded.csv", corpus_of(codings))
    found = agreement(tmp_path / "coded.csv", "--model", "lvm")["value 0"]
    assert (found["n"], found["kappa"], found["alpha"]) == (0, None, None)
    assert found["models"]["model:lvm"]["verdict"] is None
    assert found["undefined"] in lvm("agreement", tmp_path / "coded.csv", "--model", "lvm")[1]


def test_uncoded_text_is_refused(lvm, tmp_path):
    (tmp_path / "speech.txt").write_text("Nobody has coded this.", encoding="utf-8")
    for command in "agreement", "evaluate":
        status, _, err = lvm(command, tmp_path / "speech.txt")
        assert status == 2
        assert "speech.txt: there " in err and "human coder" in err


def test_the_model_is_tested_on_the_folds_that_were_asked_for(lvm, tmp_path):
    write_coded_table(tmp_path / "coded.csv", planted(coders="AB"))
    _, out, _ = lvm("agreement", tmp_path / "coded.csv", "--model", "lvm", "--folds", "3")
    assert "3 folds by document" in out


def test_the_known_answers_of_the_alternative_annotator_test(lvm, shared_data):
    folder = shared_data / "climate-frames"
    found = json.loads(lvm("agreement", folder / "coding.csv", folder / "llm.csv", "--json")[1])["alt_test"]
    for name, expected in ("gpt-4o", (1, 0.929)), ("gemini_pro", (1, 0.902)), ("mistral-v03", (0, 0.790)):
        test = found[f"model:{name}"]
        assert (test["winning_rate"], test["advantage"]) == pytest.approx(expected, abs=5e-4)
        assert test["passes"] is bool(expected[0])


def test_an_imported_model_is_scored_against_a_single_coder(lvm, agreement, tmp_path):
    human, model = [1, 0, 1, 0, 0, 0] * 5, [1, 1, 1, 0, 0, 0] * 5
    write_coded_table(tmp_path / "coded.csv", corpus_of({"A": human, "model:chat": model}))
    found = agreement(tmp_path / "coded.csv")["value 0"]
    assert [found["models"]["model:chat"][name] for name in ("precision", "recall", "f1")] == pytest.approx(
        [2 / 3, 1, 0.8]
    )
    assert found["pairs"][0]["kappa"] == pytest.approx(2 / 3)
    assert "model:chat against the hand codes" in lvm("agreement", tmp_path / "coded.csv")[1]
    assert "--epsilon" in lvm("agreement", tmp_path / "coded.csv", "--epsilon", "15")[2]

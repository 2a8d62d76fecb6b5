import json
from dataclasses import replace

import numpy as np
import pytest

from lvm_core.corpus.coding import Coding
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.importing.corpus import read_corpus
from tests.evaluation.corpora import planted


@pytest.fixture
def groups(lvm, tmp_path):
    def run(corpus, *arguments):
        write_coded_table(tmp_path / "coded.csv", corpus)
        status, out, err = lvm("groups", tmp_path / "coded.csv", *arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return run


def coded_in(corpus, rows, **others):
    codes = np.where(rows[:, None], corpus.training_codes(), -1).astype(np.int8)
    halves = {"half": np.where(rows, "coded", "other").tolist()}
    return replace(
        corpus, codings={"A": Coding.of(codes), **others}, variables={**corpus.variables, **halves}
    )


def test_the_halves_of_moralevents_do_not_differ(groups, shared_data):
    whole = read_corpus([shared_data / "moralevents" / "coding.csv"]).corpus
    coded = np.random.default_rng(0).permutation(474)[whole.units.document_of] % 2 == 0
    found = groups(coded_in(whole, coded), "--by", "half")["categories"]
    for category, truth in zip(found.values(), whole.training_codes()[~coded].mean(axis=0), strict=True):
        low, high = category["differences"]["coded"]["other"]["interval"]
        assert low < 0 < high
        assert category["groups"]["other"]["share"] == pytest.approx(truth, abs=0.025)
        assert [group["hand_coded"] for group in category["groups"].values()] == [1, 0]


def test_what_too_few_codes_cannot_carry_is_null(groups):
    found = groups(coded_in(planted(30), np.arange(600) % 30 == 0), "--by", "party")["categories"]["wealth"]
    assert found["groups"]["party 0"]["interval"] is None
    assert found["differences"]["party 0"]["party 1"] == {"difference": None, "interval": None}
    assert "more random sentences blind" in found["advice"]


def test_an_imported_model_is_corrected_without_training(groups):
    whole = planted(40)
    truth = whole.training_codes()
    eager = truth | (np.random.default_rng(1).random(truth.shape) < 0.3)
    found = groups(coded_in(whole, np.arange(800) % 4 == 0, **{"model:chat": Coding.of(eager)}))
    share = found["categories"]["wealth"]["groups"]["Whole corpus"]
    assert (found["model"], share["basis"]) == ("model:chat", "calibrated")
    assert share["interval"][0] < truth[:, 0].mean() < share["interval"][1] < eager[:, 0].mean()


def test_two_variables_cross_however_they_are_given(groups, lvm, tmp_path):
    corpus = coded_in(planted(30), np.arange(600) < 300)
    found = groups(corpus, "--by", "party,half")
    assert found == groups(corpus, "--by", "Party", "--by", "half")
    assert len(found["categories"]["wealth"]["groups"]) == 6
    assert "3 groups had no hand code" in " ".join(found["notes"])
    assert "party 0 · coded" in lvm("groups", tmp_path / "coded.csv", "--by", "party,half")[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "age"], "no variable"),
        (["--weight", "party"], "cannot be a weight"),
        (["--model", "model:chat"], "no imported coder"),
    ],
)
def test_it_refuses_plainly(lvm, tmp_path, options, message):
    write_coded_table(tmp_path / "coded.csv", planted())
    status, _, error = lvm("groups", tmp_path / "coded.csv", *options)
    assert (status, message in error) == (2, True)

import csv
import json
import zipfile
from contextlib import closing
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core import LatentValueModel
from lvm_core.errors import InputError
from lvm_core.formats.model_file import HEADER, model_from_bytes, model_to_bytes, read_model
from lvm_core.models.latent.tokens import split_pairs
from lvm_core.models.settings import IgnoredWord, ModelSettings
from lvm_core.models.training import train
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import train_run
from lvm_core.study.study import Study
from tests.evaluation.corpora import planted
from tests.models.planted import CATEGORIES, planted_corpus

TEXTS, CODES, GROUPS = planted_corpus()


@pytest.fixture(scope="module")
def saved():
    return model_to_bytes(train(TEXTS, CODES, GROUPS, CATEGORIES, ModelSettings()))


@pytest.fixture
def coded(tmp_path):
    with (tmp_path / "coded.csv").open("w", encoding="utf-8", newline="") as file:
        header = ["document", "text", *(category.name for category in CATEGORIES)]
        csv.writer(file).writerows([header, *zip(map("d{}".format, GROUPS), TEXTS, *CODES.T, strict=True)])
    return tmp_path / "coded.csv"


def rewritten(data, change):
    """`change` takes a member's name and bytes, and gives its new bytes."""
    buffer = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return buffer.getvalue()


def records(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@given(st.floats(0, 1, exclude_max=True))
def test_a_damaged_file_is_refused_or_unharmed(saved, share):
    place = int(share * len(saved))
    for damaged in saved[:place], saved[:place] + bytes([saved[place] ^ 0xFF]) + saved[place + 1 :]:
        try:
            assert model_to_bytes(model_from_bytes(damaged, "m.lvm")) == saved
        except InputError as error:
            assert str(error).startswith("m.lvm: ")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [({"version": 99, "settings": None}, "later version"), ({"thresholds": [0.5]}, "damaged")],
)
def test_a_header_that_does_not_fit_is_refused(saved, edit, cause):
    data = rewritten(saved, lambda name, old: json.dumps(json.loads(old) | edit) if name == HEADER else old)
    with pytest.raises(InputError, match=cause):
        model_from_bytes(data, "m.lvm")


def test_an_array_of_objects_is_never_unpickled(saved):
    array = BytesIO()
    np.save(array, np.array([{}], object))
    with pytest.raises(InputError, match="damaged"):
        model_from_bytes(rewritten(saved, lambda n, old: array.getvalue() if n == "0.npy" else old), "m.lvm")


def test_train_then_predict(lvm, coded, tmp_path):
    model, new, codes, words = (tmp_path / name for name in ("m.lvm", "new.csv", "codes.csv", "words.csv"))
    new.write_text(f"id,party,text\na,red,🙂 The zebra post office river.\nb,blue,{TEXTS[0]}\n", "utf-8")
    assert lvm("train", coded, "--out", model)[:2] == (0, "")
    status, _, said = lvm("predict", model, new, "--out", codes, "--words", words)
    assert status == 0
    assert "trained on 1 of the sentences" in said
    first = records(codes)[0]
    assert [first[name] for name in ("id", "party", "coder", "mail", "wealth")] == [
        "a",
        "red",
        "model:lvm",
        "1",
        "0",
    ]
    expected = read_model(model).scorer.predict_proba([first["text"]])[0, 2]
    assert float(first["p:mail"]) == pytest.approx(expected, abs=1e-6)
    assert ["a", "mail", "17", "23", "office", "post"] in [list(row.values())[:6] for row in records(words)]


def test_train_takes_the_preset_and_a_stop_list(lvm, coded, tmp_path):
    (tmp_path / "stop.txt").write_text("# mine\nThe\r\nMONEY, don’t\n", "utf-8")
    options = "--preset", "paper", "--alpha", 0.2, "--stop-words", tmp_path / "stop.txt"
    assert lvm("train", coded, "--out", tmp_path / "m.lvm", *options)[0] == 0
    model = read_model(tmp_path / "m.lvm")
    assert model.settings.stop_words == {"the", "money", "don't"}
    assert model.scorer.sweep.f1.shape == (1, 5)
    assert model.word_scorer.explain(["Money don’t talk"]).words == ["talk"]


def test_bad_requests_get_one_message_and_change_nothing(lvm, coded, tmp_path):
    before, out = coded.read_bytes(), tmp_path / "out.csv"
    requests = {
        "one of the inputs": ("train", coded, "--out", coded),
        "only for `lvm evaluate`": ("train", coded, "--out", out, "--model", "slda"),
        "no human coder": ("train", coded, "--out", out, "--coder", "Z"),
        "--preset paper": ("train", coded, "--out", out, "--alpha", 1),
        "not a model file": ("predict", coded, coded, "--out", out),
        "a file each": ("predict", coded, coded, "--out", out, "--words", out),
    }
    for cause, request in requests.items():
        status, _, said = lvm(*request)
        assert (status, cause in said) == (2, True), said
    assert (coded.read_bytes(), out.exists()) == (before, False)


def test_a_codebook_and_uncoded_text_give_suggestions_for_each_document(lvm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.csv").write_text("category,definition\nwealth,Money.\nliberty,Freedom.\n", "utf-8")
    Path("new.csv").write_text("document,text\na,Money talks.\na,A table.\nb,Sweet freedom.\n", "utf-8")
    assert lvm("train", "new.csv", "--out", "m.lvm")[0] == 2
    assert "codebook alone" in lvm("train", "new.csv", "--codebook", "book.csv", "--out", "m.lvm")[2]
    assert lvm("predict", "m.lvm", "new.csv", "--out", "codes.csv")[0] == 0
    found = [(row["coder"], row["wealth"], row["liberty"]) for row in records(Path("codes.csv"))]
    assert found == [("model:lvm (suggestions)", *codes) for codes in ("10", "00", "01")]
    assert lvm("predict", "m.lvm", "new.csv", "--per", "document", "--out", "each.csv")[0] == 0
    assert [(row["document"], row["wealth"]) for row in records(Path("each.csv"))] == [("a", "1"), ("b", "0")]


def test_a_project_brings_its_ignored_words_thresholds_and_coder(lvm, tmp_path):
    corpus = planted(coders="AB", noise=0.2)
    settings = ModelSettings(ignored=(IgnoredWord(0, "money"),))
    project = Project(corpus, settings, truth_coder="B", thresholds={1: 0.77}, fold_count=3)
    with closing(Study.new(project)) as study:
        study.save_as(tmp_path / "study.lvmproj")
    results = Results(project, train_run(project))
    assert lvm("train", tmp_path / "study.lvmproj", "--out", tmp_path / "m.lvm")[0] == 0
    assert model_to_bytes(read_model(tmp_path / "m.lvm")) == model_to_bytes(results.model_to_save())
    scores = json.loads(lvm("evaluate", tmp_path / "study.lvmproj", "--json")[1])
    assert scores["models"]["lvm"]["macro"]["f1"] == pytest.approx(results.scores.macro.f1)
    assert any("Tuned" in note for note in scores["notes"])


def test_changed_thresholds_are_saved():
    estimator = LatentValueModel().fit(TEXTS, CODES)
    estimator.thresholds_ = [0.1, 0.2, 0.3]
    estimator.thresholds_[0] = 0.9
    assert model_from_bytes(model_to_bytes(estimator.model_), "m").thresholds.tolist() == [0.9, 0.2, 0.3]


def test_no_sentence_can_be_read_from_a_file():
    secret = "Zelda secretly married Boris yesterday"
    texts, codes = [secret, secret, *TEXTS], np.vstack([CODES[:2], CODES])
    model = train(texts, codes, np.arange(len(texts)), CATEGORIES, ModelSettings())
    scorer = model_from_bytes(model_to_bytes(model), "m").scorer
    assert scorer.stems == sorted(scorer.stems)
    paired = {scorer.stems[word] for words in split_pairs(scorer.pairs) for word in words}
    assert "zelda" in scorer.stems
    assert not paired & {"zelda", "secret", "marri", "bori", "yesterday"}


def test_a_model_codes_new_text_in_the_unit_that_was_chosen_for_it(lvm, coded, tmp_path):
    model, out = tmp_path / "m.lvm", tmp_path / "codes.csv"
    assert lvm("train", coded, "--unit", "document", "--out", model)[0] == 0
    for options, count in ((), 20), (("--unit", "sentence"), len(TEXTS)):
        assert lvm("predict", model, coded, "--out", out, *options)[0] == 0
        assert len(records(out)) == count


def test_a_dictionary_without_words_is_refused(lvm, coded):
    assert "example words" in lvm("evaluate", coded, "--model", "dictionary")[2]

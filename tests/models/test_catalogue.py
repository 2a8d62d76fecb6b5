"""A model that is added as the manual says works everywhere, and nothing else names one."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lvm_core import LatentValueModel
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.models.catalogue import KINDS, Kind
from lvm_core.models.explanation import Explanation
from lvm_core.models.model import Model, WordScorer
from lvm_core.progress import SILENT
from lvm_core.text.words import find_words
from tests.evaluation.corpora import planted

ROOT = Path(__file__).parents[2]


@dataclass
class PureWords(WordScorer):
    words: list[list[str]]

    def explain(self, texts, progress=SILENT):
        forms, starts, ends, bounds = find_words(texts)
        found = np.array([[0.9 * (form.lower() in own) for own in self.words] for form in forms])
        found = found.reshape(-1, len(self.words))
        return Explanation(texts, bounds, starts, ends, np.ones(len(forms), bool), found, found, found)

    def state(self):
        return {"words": self.words}

    @classmethod
    def restore(cls, state, settings):
        return cls(state["words"])


class PureWordTrainer:
    """Learns the words that never occur without the code."""

    def __init__(self, texts, settings, progress):
        self.texts, self.settings = texts, settings

    def fit(self, training, progress=SILENT):
        def words(rows):
            return {
                form.lower() for form in find_words([self.texts[row] for row in training.rows[rows]]).forms
            }

        scorer = PureWords([sorted(words(codes == 1) - words(codes == 0)) for codes in training.codes.T])
        return Model(self.settings, training.categories, scorer, np.full(len(training.categories), 0.5))


def test_one_entry_in_the_catalogue_adds_a_model(lvm, monkeypatch, tmp_path):
    monkeypatch.setitem(
        KINDS, "pure", Kind("Pure words", f"{__name__}:PureWordTrainer", f"{__name__}:PureWords")
    )
    monkeypatch.chdir(tmp_path)
    corpus = planted(noise=0)
    write_coded_table(tmp_path / "coded.csv", corpus)
    for command in (
        "evaluate coded.csv --model pure --model lvm",
        "train coded.csv --model pure --out m.lvm",
        "predict m.lvm coded.csv --out codes.csv --words words.csv",
        "report coded.csv --model pure --out report.html",
    ):
        status, _, err = lvm(*command.split())
        assert status == 0, err
    assert "model:pure" in (tmp_path / "codes.csv").read_text(encoding="utf-8")
    assert "pure words" in (tmp_path / "report.html").read_text(encoding="utf-8")
    fitted = LatentValueModel("pure").fit(corpus.units.texts, corpus.training_codes())
    assert fitted.predict(["money"]).tolist() == [[1, 0, 0]]


def test_no_other_file_names_a_model():
    names = re.compile("|".join(f'"{name}"' for name in KINDS if "-" in name))
    sources = [*(ROOT / "core").rglob("*.py"), *(ROOT / "lvm_gui").rglob("*.py")]
    assert [path.name for path in sources if names.search(path.read_text(encoding="utf-8"))] == [
        "catalogue.py"
    ]

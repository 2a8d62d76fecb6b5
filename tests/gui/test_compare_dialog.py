import numpy as np
import pytest
from pyqtgraph import PlotDataItem

from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.study.edits.settings import set_averaged
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from lvm_gui.dialogs.compare.dialog import CompareDialog
from tests.evaluation.corpora import planted


@pytest.fixture
def dialog(window, settle):
    window.workspace.open(Study.new(Project(planted())))
    window.workspace.requested.emit("compare")
    settle()
    return window.findChild(CompareDialog)


@pytest.fixture
def run(dialog, settle):
    def compare(*models):
        for name, check in dialog.form.models.items():
            check.setChecked(name in models)
        dialog.start.click()
        settle()
        return dialog.findings

    return compare


def test_models_are_compared_on_the_folds_that_train_uses(window, dialog, run, settle):
    workspace = window.workspace
    workspace.requested.emit("train")
    findings = run("lvm", "svm-words")
    assert [row[0].text for row in findings.summary.rows] == ["lvm", "svm-words"]
    assert findings.summary.rows[0][4].value == pytest.approx(workspace.results.scores.macro.f1)
    assert dialog.overview.differences.table.rows[0][0].text == "svm-words"
    workspace.apply(set_averaged(2, False))
    settle()
    assert dialog.overview.summary.table.rows[0][4].value == pytest.approx(workspace.results.scores.macro.f1)
    assert "Left out of the averages: honour." in dialog.overview.notes.text()


def test_a_score_leads_to_its_sentences_and_on_to_the_reader(window, dialog, run, settle):
    held = run("svm-words").comparison.trials["svm-words"].repeats[0]
    dialog.categories.measure.setCurrentText("Precision")
    dialog.categories.table.chosen.emit(1, 2)
    settle()
    given = np.flatnonzero(held.predicted()[:, 1])
    assert dialog.pages.current is dialog.sentences
    assert len(dialog.sentences.table.table.rows) == len(given)
    dialog.sentences.read.click()
    assert sorted(window.workspace.listing.rows) == given.tolist()


def test_the_papers_protocol_shows_its_sweep_and_trace(dialog, run):
    dialog.form.paper.setChecked(True)
    dialog.form.sweeps.setValue(30)
    dialog.form.split.setCurrentText("Folds by party")
    assert run("lvm-gibbs").summary.title == "Models, tested on 3 folds by party"
    assert "of 3." in dialog.sweep.notes.text()
    assert sum(isinstance(item, PlotDataItem) for item in dialog.trace.chart.box.addedItems) == 3


def test_folds_by_sentence_are_marked_as_optimistic(dialog, run):
    dialog.form.split.setCurrentText("Folds by sentence (optimistic)")
    assert run("lvm").comparison.description == "10 folds by sentence, dealt 3 times"
    assert "optimistic" in dialog.overview.warning.text()


def test_a_test_corpus_must_be_chosen_first(dialog, run, settle, monkeypatch, tmp_path):
    test = planted(documents=5, seed=1)
    write_coded_table(tmp_path / "test.csv", test)
    monkeypatch.setattr("lvm_gui.dialogs.compare.form.ask_for_files", lambda *_: [tmp_path / "test.csv"])
    dialog.form.split.setCurrentText("A separate test corpus")
    assert not dialog.start.isEnabled()
    dialog.form.pick.click()
    settle()
    assert len(run("lvm").comparison.corpus) == len(test)
    dialog.overview.summary.chosen.emit(0, 3)
    settle()
    assert dialog.sentences.table.table.rows[0][1].text in test.units.texts
    assert not dialog.sentences.read.isVisible()


def test_a_slow_run_is_announced_and_can_be_cancelled(dialog, settle):
    dialog.form.models["lvm-gibbs"].setChecked(True)
    dialog.form.sweeps.setValue(10_000_000)
    settle()
    assert dialog.wait.text().startswith("This will take about")
    dialog.start.click()
    assert dialog.cancel.isVisible()
    dialog.cancel.click()
    settle()
    assert dialog.findings is None
    assert dialog.start.isVisible()


def test_it_hides_from_a_blind_coder_and_goes_with_its_study(window, dialog, qtbot):
    window.workspace.set_coding("B", blind=True)
    assert not dialog.isVisible()
    window.workspace.open(Study.new())
    qtbot.waitUntil(lambda: window.findChild(CompareDialog) is None)

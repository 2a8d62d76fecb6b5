import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from sklearn.metrics import f1_score

from lvm_core.study.edits.codebook import delete_category, move_category
from lvm_core.study.edits.coding import set_code
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from tests.evaluation.corpora import planted

PRECISION, F1, SUPPORT = 1, 3, 4


@pytest.fixture
def panel(window, settle, open_panel):
    window.workspace.open(Study.new(Project(planted())))
    window.workspace.requested.emit("train")
    settle()
    return open_panel("Metrics")


def pixel(chart, x, y):
    return chart.mapFromScene(chart.box.mapViewToScene(QPointF(x, y)))


def test_the_table_holds_the_held_out_scores_and_leads_to_their_sentences(panel):
    results, table = panel.workspace.results, panel.scores.table
    expected = f1_score(results.truth, results.predicted, average=None)
    assert [row[F1].value for row in table.table.rows[:3]] == pytest.approx(expected)
    assert panel.scores.headline.text() == f"Macro-F1 {expected.mean():.2f}"
    table.chosen.emit(1, PRECISION)
    listing = panel.workspace.listing
    assert (sorted(listing.rows), listing.column) == (np.flatnonzero(results.predicted[:, 1]).tolist(), 1)
    assert np.all(np.diff(results.truth[listing.rows, 1]) >= 0), "false alarms come first"
    table.chosen.emit(4, SUPPORT)
    assert panel.workspace.listing.rows.tolist() == np.flatnonzero(results.truth.any(axis=1)).tolist()


@pytest.mark.parametrize("name", ["curve", "calibration"])
def test_a_drag_recodes_at_once_is_marked_and_is_one_step_to_undo(panel, qtbot, settle, name):
    workspace, page = panel.workspace, panel.threshold
    panel.scores.table.chosen.emit(1, 0)
    settle()
    chart, before = getattr(page, name), workspace.results.predicted
    qtbot.mousePress(chart.viewport(), Qt.MouseButton.LeftButton, pos=pixel(chart, 0.5, 0.2))
    qtbot.mouseMove(chart.viewport(), pixel(chart, 0.2 if name == "curve" else 0.9, 0.9))
    results = workspace.results
    assert not workspace.project.thresholds
    assert results.predicted[:, 1].sum() < before[:, 1].sum()
    qtbot.mouseRelease(chart.viewport(), Qt.MouseButton.LeftButton, pos=pixel(chart, 0.9, 0.9))
    settle()
    assert workspace.project.thresholds == {1: results.hand_set[1]} == {1: page.value.value()}
    assert page.figures.table.rows[0][2].value == pytest.approx(results.scores.categories.f1[1])
    assert "Hand-set" in page.warning.text()
    panel.segments.choose(panel.scores)
    settle()
    names = [row[0].text for row in panel.scores.table.table.rows]
    assert names == ["wealth", "* justice", "honour", "* Micro average", "* Macro average"]
    workspace.undo()
    assert np.array_equal(workspace.results.predicted, before)


def test_a_threshold_can_be_typed_and_given_back(panel, settle):
    page = panel.threshold
    panel.segments.choose(page)
    settle()
    page.value.setValue(0.8)
    settle()
    assert panel.workspace.project.thresholds == {0: 0.8}
    page.figures.chosen.emit(0, 5)
    results = panel.workspace.results
    misses = np.flatnonzero((results.truth[:, 0] == 1) & (results.probabilities[:, 0] < 0.8))
    assert panel.workspace.listing.rows.tolist() == misses.tolist()
    page.reset.click()
    assert not panel.workspace.project.thresholds


def test_a_category_can_leave_the_averages_or_the_codebook(panel, settle):
    panel.scores.table.chosen.emit(2, 0)
    settle()
    panel.threshold.averaged.click()
    panel.segments.choose(panel.scores)
    settle()
    rows = panel.scores.table.table.rows
    assert rows[2][0].text == "† honour"
    assert rows[-1][F1].value == pytest.approx((rows[0][F1].value + rows[1][F1].value) / 2)
    panel.segments.choose(panel.threshold)
    panel.workspace.apply(delete_category(2))
    settle()
    assert panel.threshold.category.currentText() == "wealth"


def test_without_blind_codes_there_is_nothing_to_score(panel, settle):
    corpus = planted()
    panel.workspace.open(Study.new(Project(corpus.with_picked(np.arange(len(corpus))))))
    panel.workspace.requested.emit("train")
    settle()
    assert "nothing to score" in panel.scores.basis.text()
    assert not panel.scores.table.isVisible()
    panel.segments.choose(panel.threshold)
    settle()
    assert panel.threshold.missing.isVisible()


def test_the_learning_curve_ends_at_the_panels_score_and_says_when_it_is_stale(panel, settle):
    page, macro = panel.learning, panel.scores.table.table.rows[-1][F1]
    panel.segments.choose(page)
    settle()
    page.start.click()
    settle()
    assert page.table.table.rows[-1][-1].value == macro.value
    assert not page.start.isVisible()
    changed = 1 - int(panel.workspace.corpus.training_codes()[0, 0])
    panel.workspace.apply(set_code(0, "A", 0, changed, True))
    settle()
    assert "have changed" in page.warning.text()
    assert page.start.isVisible()


def test_sorting_leaves_the_averages_at_the_bottom(example, open_panel):
    view = open_panel("Metrics").scores.table
    view.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    cells = view.model()
    names, f1 = ([cells.index(line, place).data() for line in range(8)] for place in (0, 3))
    assert f1[:6] == sorted(f1[:6], reverse=True)
    assert names[6:] == ["Micro average", "Macro average"]
    assert cells.headerData(3, Qt.Orientation.Horizontal) == "F1 ↓"


def test_each_level_of_a_tree_has_its_own_averages(panel, settle):
    workspace = panel.workspace
    for child in 1, 2:
        workspace.apply(move_category(child, 0))
    workspace.requested.emit("train")
    settle()
    panel.level.setCurrentText("Within wealth")
    settle()
    results, table = workspace.results, panel.scores.table
    expected = f1_score(results.truth[:, 1:], results.predicted[:, 1:], average="macro")
    assert table.table.rows[-1][F1].value == pytest.approx(expected)
    panel.level.setCurrentText("Top level")
    settle()
    assert [row[0].text for row in table.table.rows] == ["wealth", "Micro average", "Macro average"]


def test_an_imported_model_is_scored_with_no_training(load, open_panel):
    human, machine = "11100000", "11010100"
    lines = [
        f"d{n},{coder},Text {n}.,{codes[n]}\n"
        for coder, codes in [("Kim", human), ("model:x", machine)]
        for n in range(8)
    ]
    workspace = load("document,coder,text,care\n" + "".join(lines))
    scores = open_panel("Metrics").scores
    assert [cell.value for cell in scores.table.table.rows[0][1:]] == pytest.approx([2 / 4, 2 / 3, 4 / 7, 3])
    scores.table.chosen.emit(0, PRECISION)
    assert (workspace.run, workspace.listing.rows.tolist()) == (None, [3, 5, 0, 1])

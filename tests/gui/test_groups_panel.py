import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from lvm_core.arrays import MISSING
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.colours import colour_of
from lvm_core.errors import InputError
from lvm_core.study.edits import settings as edits
from lvm_core.study.run import apply_model, train_run
from lvm_core.study.study import Study
from lvm_gui.dialogs import report
from tests.study.projects import project_of

TRUTH = np.array([[row % 2, row % 5 == 0 or row >= 60] for row in range(120)], np.int8)


@pytest.fixture
def project():
    years = [str(2000 + row // 20) for row in range(120)]
    return project_of(
        {"A": TRUTH}, 120, ["fair", "free"], 10, side=["for"] * 60 + ["against"] * 60, year=years
    )


@pytest.fixture
def half_coded(project):
    codes = TRUTH.copy()
    codes[40:] = -1
    return project.with_corpus(codings={"A": Coding.of(codes)})


@pytest.fixture
def pick(settle):
    def choose(choice, text):
        assert choice.findText(text) >= 0
        choice.setCurrentText(text)
        settle()

    return choose


def click(qtbot, chart, x, y):
    place = chart.mapFromScene(chart.box.mapViewToScene(QPointF(x, y)))
    qtbot.mouseMove(chart.viewport(), place)
    qtbot.mouseClick(chart.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_every_view_leads_to_its_sentences(window, project, open_panel, pick, press, qtbot):
    workspace = window.workspace
    workspace.open(Study.new(project))
    panel = open_panel("Groups")
    assert "hand codes alone" in panel.notes.text()
    click(qtbot, panel.bars, 0.1, 1.2)
    assert (workspace.listing.title, workspace.listing.rows.tolist()) == ("free: for", list(range(0, 60, 5)))
    pick(panel.variable, "By year")
    click(qtbot, panel.heat_map, 0, 5)
    assert workspace.listing.rows.tolist() == list(range(101, 120, 2))
    pick(panel.category, "free")
    click(qtbot, panel.time_line, 2001.2, 0.5)
    assert workspace.listing.rows.tolist() == [20, 25, 30, 35]
    press("Documents", panel)
    click(qtbot, panel.bars, 0.5, 0)
    assert workspace.listing.title == "free: document 6"


def test_a_difference_is_in_the_table_with_its_interval(window, project, open_panel, press):
    window.workspace.open(Study.new(project))
    panel = open_panel("Groups")
    press("Differences", panel)
    panel.as_table.click()
    assert [cell.text for cell in panel.table.table.rows[1]] == ["free", "100.0%", "20.0%", "+80.0"]
    assert panel.table.table.rows[1][-1].interval
    assert "documents like these" in panel.notes.text()


def test_an_audit_is_coded_blind_by_keyboard_and_corrects_the_shares(
    window, half_coded, open_panel, settle, qtbot
):
    workspace = window.workspace
    workspace.open(Study.new(half_coded), train_run(half_coded))
    workspace.set_coding("A", blind=False)
    panel = open_panel("Groups")
    assert panel.card.warning.text().startswith("The shares are rough")
    panel.card.start.click()
    settle()
    assert workspace.blind
    assert not panel.bars.isVisible()
    assert sorted(workspace.listing.rows) == list(range(40, 120))
    for row in workspace.listing.rows:
        assert workspace.row == row
        qtbot.keyClicks(window.reader.view, "1" * TRUTH[row, 0] + "2" * TRUTH[row, 1] + " ")
    settle()
    assert (workspace.corpus.scoring_codes() == TRUTH).all()
    panel.card.finish.click()
    settle()
    panel.as_table.click()
    assert panel.card.text.text().startswith("Corrected by an audit of 80")
    assert [cell.text for cell in panel.table.table.rows[1]] == ["free", "100.0%", "20.0%"]


def test_an_audited_sentence_that_was_examined_before_is_not_blind(
    window, half_coded, open_panel, settle, qtbot
):
    workspace = window.workspace
    workspace.open(Study.new(half_coded), train_run(half_coded))
    workspace.set_coding("A", blind=False)
    workspace.show_in_document(50)
    settle()
    seen = set(workspace.rows_in_view.tolist())
    open_panel("Groups").card.start.click()
    settle()
    qtbot.keyClicks(window.reader.view, "0" * 80)
    settle()
    assert (workspace.corpus.training_codes()[40:] == 0).all()
    assert 50 in seen
    assert set((workspace.corpus.scoring_codes() == MISSING).any(axis=1).nonzero()[0].tolist()) == seen


def test_an_audit_by_somebody_whose_codes_do_not_count_is_refused(window, half_coded, open_panel, qtbot):
    window.workspace.open(Study.new(half_coded), train_run(half_coded))
    window.workspace.apply(edits.set_truth_coder("A"))
    window.workspace.set_coding("Zoe", blind=False)
    with pytest.raises(InputError, match="Code as A"):
        open_panel("Groups").card._start()
    assert window.workspace.project.audit is None


def test_a_loaded_models_categories_are_counted_and_can_be_audited(window, project, open_panel, settle):
    workspace, uncoded = window.workspace, project.with_corpus(categories=(), codings={})
    workspace.open(Study.new(uncoded), apply_model(train_run(project).model, uncoded.corpus.units))
    workspace.set_coding("Zoe", blind=False)
    colours = list(map(colour_of, workspace.results.categories))
    panel = open_panel("Groups")
    assert panel.bars.isVisible()
    panel.card.start.click()
    settle()
    assert [category.name for category in workspace.corpus.categories] == ["fair", "free"]
    assert list(map(colour_of, workspace.corpus.categories)) == colours
    assert len(workspace.listing.rows) == 120


def test_the_report_dialog_writes_what_was_chosen(window, project, settle, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "ask_where_to_save", lambda *_: tmp_path / "report.html")
    window.workspace.open(Study.new(project))
    window.workspace.requested.emit("report")
    settle()
    dialog = QApplication.activeModalWidget()
    dialog.no_text.click()
    dialog.variables.item(1).setCheckState(Qt.CheckState.Checked)
    dialog.then_open.click()
    dialog.write()
    settle()
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ("By year" in page, "By side" in page, "document 6" in page) == (True, False, False)


def test_long_names_of_groups_leave_the_figures_in_view(load, open_panel, press):
    sides = [f"{side} the proposed bill in its amended and restated form" for side in ("for", "against")]
    rows = [f"d{n},{sides[n % 2]},Text {n}.,{n % 2},{n // 3}\n" for n in range(6)]
    load("document,side,text,free,fair\n" + "".join(rows))
    panel = open_panel("Groups")
    press("Table", panel)
    assert panel.table.table.header[1:] == sorted(sides)
    assert panel.table.horizontalHeader().length() <= panel.table.viewport().width()


def test_two_variables_cross_with_weights_and_no_identifier_is_offered(window, project, open_panel, pick):
    more = {
        "weight": ["3", "1"] * 60,
        "e-mail": ["a@example.org", "b@example.org"] * 60,
        "sex": list("ffmm") * 30,
    }
    window.workspace.open(Study.new(project.with_corpus(variables={**project.corpus.variables, **more})))
    panel = open_panel("Groups")
    offered = [panel.variable.itemText(line) for line in range(panel.variable.count())]
    assert offered == ["Whole corpus", "By side", "By year", "By sex"]
    pick(panel.crossed, "and sex")
    pick(panel.weight, "Weighted by weight")
    panel.as_table.click()
    assert panel.table.table.header[1:3] == ["against · f", "against · m"]
    assert panel.table.table.rows[0][1].text == "25.0%"


def test_a_report_without_text_keeps_only_the_variables_that_were_ticked_by_hand(window, project, settle):
    window.workspace.open(Study.new(project))
    window.workspace.requested.emit("report")
    settle()
    dialog = QApplication.activeModalWidget()
    assert dialog.options().comparisons == [("side",), ("year",)]
    dialog.no_text.click()
    assert dialog.options().comparisons == []
    dialog.reject()


def test_groups_begin_with_a_few_groups_and_never_with_a_transcripts_clock(load, open_panel):
    lines = [
        f"d{n // 4},{20 + n // 8},{'AB'[n % 2]},0:0{n % 4},{n % 4},Text {n}.,{n % 2}" for n in range(120)
    ]
    load("\n".join(["document,age,speaker,time,turn,text,wealth", *lines]))
    choice = open_panel("Groups").variable
    assert [choice.itemText(n) for n in range(choice.count())] == ["Whole corpus", "By speaker", "By age"]

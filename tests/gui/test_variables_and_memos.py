import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QGuiApplication

from lvm_core.corpus.passages import Memo
from lvm_core.study.edits.memos import set_memo
from lvm_gui.dialogs.memos import MemosDialog
from lvm_gui.dialogs.variables.deriving import BandsDialog, NamesDialog
from lvm_gui.dialogs.variables.dialog import VariablesDialog

TABLE = """document,text,age,speaker,care
2001_george_w_bush_r,We care.,29,A,1
2001_george_w_bush_r,We also vote.,29,B,0
2010_barack_obama_d,They left.,30,A,0
2021_joe_biden_d,They came back.,71,A,0
"""


@pytest.fixture
def dialog(window, load, settle):
    load(TABLE).requested.emit("variables")
    settle()
    return window.findChild(VariablesDialog)


def select(grid, name, *rows):
    grid.clearSelection()
    cells = [grid.cells.index(row, 1 + grid.cells.names.index(name)) for row in rows]
    for cell in cells:
        grid.selectionModel().setCurrentIndex(cell, QItemSelectionModel.SelectionFlag.Select)
    return cells[-1]


def test_typing_pasting_and_clearing_leave_alone_what_varies(qtbot, dialog, settle):
    grid, workspace = dialog.grid, dialog.workspace
    grid.cells.setData(select(grid, "speaker", 0, 1, 2), "Z")
    assert list(workspace.corpus.variables["speaker"]) == ["A", "B", "Z", "Z"]
    settle()
    select(grid, "age", 1)
    QGuiApplication.clipboard().setText("41\r\n52\r\n63\r\n")
    qtbot.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert list(workspace.corpus.variables["age"]) == ["29", "29", "41", "52"]
    qtbot.keyClick(grid, Qt.Key.Key_Delete)
    assert list(workspace.corpus.variables["age"]) == ["29", "29", "", "52"]


def test_a_new_variable_gets_an_empty_column(dialog, press, monkeypatch):
    monkeypatch.setattr("lvm_gui.dialogs.variables.dialog.ask_for_text", lambda *_: "region")
    press("Add a variable…", dialog)
    assert dialog.grid.cells.names[-1] == "region"


def test_variables_from_file_names(dialog, settle, press):
    press("From file names…", dialog)
    names = dialog.findChild(NamesDialog)
    names.names.setText("year, president, party")
    settle()
    assert [cell.text for cell in names.preview.table.rows[0][1:]] == ["2001", "george w bush", "r"]
    press("Add the variables", names)
    assert list(dialog.workspace.corpus.variables["party"]) == ["r", "r", "d", "d"]


@pytest.mark.parametrize("edges", ["30, 60", "30,60", "60; 30"])
def test_ages_are_banded(dialog, settle, press, edges):
    press("Band a number…", dialog)
    bands = dialog.findChild(BandsDialog)
    bands.edges.setText("thirty")
    assert "not a number" in bands.problem.text()
    bands.edges.setText(edges)
    settle()
    expected = ["under 30", "30 to 59", "60 and over"]
    assert [(row[0].text, row[1].value) for row in bands.preview.table.rows] == [(b, 1) for b in expected]
    press("Add the bands", bands)
    assert list(dialog.workspace.corpus.variables["age band"]) == [expected[0], *expected]


def test_memos_are_searched_lead_to_their_text_and_keep_a_blind_coder_blind(window, load, settle):
    workspace = load(TABLE)
    workspace.apply(set_memo(Memo("Surely care", 2, 5, 9, coder="Lee")))
    workspace.apply(set_memo(Memo("Ask about this", 1, coder="Kim")))
    workspace.requested.emit("memos")
    settle()
    memos = window.findChild(MemosDialog)
    memos.search.setText("CARE")
    memos.table.chosen.emit(0, 0)
    assert (workspace.row, tuple(workspace.words)) == (3, (2, 5, 9))
    assert memos.text.toPlainText() == "Surely care\n\n“came”"
    memos.search.clear()
    workspace.set_coding("Kim", blind=True)
    assert [row[0].text for row in memos.table.table.rows] == ["Ask about this"]
    assert memos.text.toPlainText() == ""

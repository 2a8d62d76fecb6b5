import pytest
from PySide6.QtWidgets import QDialog

from lvm_gui.dialogs.importing.dialog import ImportDialog
from lvm_gui.side_panels import PANELS
from lvm_gui.widgets.table import TableView


@pytest.fixture
def ready(load, settle):
    workspace = load("document,text\nd,We must protect our traditions.\nd,Thank you.\n")
    workspace.requested.emit("ready_model")
    settle()
    return workspace


@pytest.mark.parametrize("title", PANELS)
def test_every_panel_opens_with_a_model_and_no_documents(window, settle, open_panel, errors, title):
    window.workspace.requested.emit("ready_model")
    settle()
    assert open_panel(title).isVisible()
    assert errors == []


def test_checking_it_by_hand_takes_its_categories(qtbot, window, load, settle, open_panel, press, answer):
    ready = load("document,text\n" + "".join(f"{n // 2},We protect {n} traditions.\n" for n in range(200)))
    ready.requested.emit("ready_model")
    settle()
    names = [category.name for category in ready.categories]
    answer("Kim")
    assert open_panel("Metrics").isVisible()
    qtbot.waitUntil(lambda: "blind to check" in window.model_status.summary.text())
    press("Code a sample", window.model_status)
    assert [category.name for category in ready.corpus.categories] == names
    assert not window.findChild(QDialog)
    row = ready.row
    qtbot.keyClicks(window.reader.view, "2")
    assert ready.corpus.codings["Kim"].blind[row].tolist() == [0, 1] + [0] * 18


@pytest.mark.parametrize("coder", [None, "Kim"])
def test_the_legend_shows_all_twenty_values(window, ready, settle, answer, coder):
    if coder:
        answer(coder)
        ready.requested.emit("coding")
        settle()
    legend = window.reader.legend
    assert legend.viewport().rect().contains(legend.visualRect(legend.model().index(19)))


def test_the_first_screen_uses_the_most_accurate_one_at_hand(window, settle, answer, small_encoder, tmp_path):
    text = "We must protect our families from terrorists. " + "Thank you. " * 60
    (tmp_path / "speech.txt").write_text(text, encoding="utf-8")
    answer(tmp_path / "speech.txt")
    workspace, previews = window.workspace, []
    workspace.changed.connect(lambda: previews.append(workspace.run and workspace.run.previewed is not None))
    workspace.requested.emit("start_ready")
    settle()
    window.findChild(ImportDialog).import_button.click()
    settle()
    given = [workspace.categories[column].name for column in workspace.results.given(0).nonzero()[0]]
    assert any(name.startswith("Security") for name in given)
    assert (any(previews), previews[-1]) == (True, False)
    assert window.reader.heading.details.text() == "61 sentences"  # An encoder knows no mere share of words.
    [table] = [view for view in window.side.findChildren(TableView) if view.isVisible()]
    assert table.table.header[-1] == "In the sentence"
    assert table.horizontalHeader().length() <= table.viewport().width()

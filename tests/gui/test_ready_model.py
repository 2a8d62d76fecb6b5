import pytest
from PySide6.QtWidgets import QDialog

from lvm_gui.side_panels import PANELS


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
    press("Code a random sample blind", open_panel("Metrics"))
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

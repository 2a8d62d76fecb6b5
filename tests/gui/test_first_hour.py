"""From a codebook and documents to highlights, and on to a first honest score."""

import time

import pytest
from PySide6.QtCore import Qt

from lvm_core.corpus.codebook import Category
from lvm_core.study import choosing
from lvm_core.study.edits.codebook import adopt_codebook
from lvm_core.study.opening import example_project
from lvm_gui.dialogs.codebook.editor import CodebookDialog
from lvm_gui.dialogs.codebook.entry import StartDialog
from lvm_gui.dialogs.importing.dialog import ImportDialog

DEFINITIONS = "Money: Prices, profits and investment.\nFreedom: Free speech and choice."


@pytest.fixture
def start(window, settle, press, answer, tmp_path):
    """Call it to go as far as the click on Import, with the example's texts as documents."""

    def begin():
        (folder := tmp_path / "documents").mkdir()
        for document in example_project().corpus.units.documents[:14]:
            (folder / f"{document.name}.txt").write_text(document.text, encoding="utf-8")
        window.welcome.main_card.click()
        settle()
        dialog = window.findChild(StartDialog)
        dialog.entry.text.setPlainText(DEFINITIONS)
        settle()
        answer(folder)
        press("Choose a folder…", dialog)
        window.findChild(ImportDialog).import_button.click()
        return window.workspace

    return begin


def test_an_example_word_changes_the_highlights_with_no_code_and_no_download(qtbot, window, start, settle):
    workspace = start()
    settle()
    assert window.commands["train"].isEnabled()
    assert workspace.results.predicted.any()
    row = next(row for row, text in enumerate(workspace.corpus.units.texts) if "customers" in text)
    before = workspace.results.probabilities[row, 0]
    window.training.set_automatic(True)
    workspace.requested.emit("codebook")
    settle()
    qtbot.keyClicks(window.findChild(CodebookDialog).details.examples, "customers")
    qtbot.waitUntil(lambda: workspace.run.model.categories[0].examples == ("customers",), timeout=60_000)
    assert workspace.results.probabilities[row, 0] > before


def test_the_screen_is_answered_first_and_the_preview_follows_the_reader(
    qtbot, window, start, settle, small_encoder, monkeypatch
):
    def endless(_encoder, _texts, progress):
        while waiting:
            progress(0.5)
            time.sleep(0.01)

    waiting = [True]
    monkeypatch.setattr(choosing, "encode", endless)
    monkeypatch.setattr(choosing, "_QUICKLY_ENCODED", 0)
    workspace = start()
    qtbot.waitUntil(lambda: workspace.results is not None, timeout=60_000)
    last = int(workspace.corpus.units.rows_of(13)[0])
    assert workspace.run.previewed[[0, last]].tolist() == [True, False]
    workspace.show_document(13)
    qtbot.waitUntil(lambda: bool(workspace.run.previewed[last]), timeout=60_000)
    waiting.clear()
    settle()
    assert (workspace.run.previewed, workspace.run.model.settings.name) == (None, "lvm-context")


def test_the_toolbar_leads_to_a_blind_sample_and_that_to_the_scores(
    qtbot, window, start, settle, press, answer, open_panel
):
    workspace, status, view = start(), window.model_status, window.reader.view
    settle()
    qtbot.waitUntil(lambda: "blind" in status.summary.text())
    assert "F1" not in status.summary.text()
    metrics = open_panel("Metrics")
    assert [row[1].text for row in metrics.standings.table.table.rows] == ["From its definition only"] * 2

    view.repaint()
    seen = workspace.rows_in_view
    answer("Kim")
    press("Code a sample", status)
    rows = workspace.listing.rows
    assert workspace.blind
    assert len(seen)
    assert not set(rows) & set(seen)
    for number in range(len(rows)):
        qtbot.keyClicks(view, "120"[number % 3])
        qtbot.keyClick(view, Qt.Key.Key_Space)
    press("See the score", status)
    assert not (workspace.blind or workspace.results.out_of_date)
    assert (workspace.results.truth[rows] >= 0).all()
    assert metrics.scores.table.isVisible()


def test_a_new_study_opens_on_its_first_highlight(window, settle, load):
    workspace = load("document,text\na,Hello.\na,Sit down.\na,Prices and profits rise.\nb,It rains.\nb,Bye.")
    assert (window.model_status.step.text(), window.model_status.step.isVisible()) == ("Define", True)
    window.training.train_once_possible()
    workspace.apply(adopt_codebook((Category(0, "Money", "Prices, profits and investment."),)))
    settle()
    assert workspace.row == 2


def test_words_lists_what_the_context_model_highlights(start, settle, small_encoder, open_panel):
    workspace = start()
    settle()
    assert workspace.run.model.settings.name == "lvm-context"
    strongest = open_panel("Words").table.table.rows[:5]
    assert len(strongest) == 5
    assert strongest[0][1].value > 0.5

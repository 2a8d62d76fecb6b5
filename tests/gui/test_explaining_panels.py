import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication

from lvm_core.tables.table import Cell, ResultTable, number_cell
from lvm_gui.widgets.table import TableView


def test_why_shows_words_whose_union_is_the_sentences_probability(example, open_panel, settle):
    why = open_panel("Why")
    example.select(6, 5)
    why._more.click()
    settle()
    parts = [row[-1].value for row in why.words.table.rows]
    assert 1 - np.prod(np.subtract(1, parts)) == pytest.approx(example.results.probabilities[6, 5], abs=1e-5)
    assert why.verdict.text().startswith("Given")
    assert "“investment”" in why.verdict.text()
    example.select(6, 1)
    settle()
    assert why.verdict.text().startswith("Not given")


def test_the_sentences_that_taught_a_word_are_never_from_its_own_document(example, open_panel, settle):
    why, sentences = open_panel("Why"), example.corpus.units
    example.select(6, 5)
    settle()
    why.lesson.coded.click()
    rows = example.listing.rows
    assert len(rows) > 3
    assert all("invest" in text.lower() for text in sentences.texts_of(rows))
    assert sentences.document_of[6] not in sentences.document_of[rows]
    assert example.corpus.training_codes()[rows, 5].all()


def test_error_counts_lead_to_their_sentences(example, open_panel, click_cell):
    errors, predicted = open_panel("Errors"), example.results.predicted[:, 0]
    first, second = (coding.blind[:, 0] for coding in example.corpus.codings.values())
    disputed = (second >= 0) & (first != second)
    kinds = [predicted > first, predicted < first, disputed, disputed & (predicted == second)]
    for field, expected in enumerate(kinds, 1):
        assert errors.table.table.rows[0][field].value == expected.sum()
        if expected.any():
            click_cell(errors.table, 0, field)
            assert example.listing.rows.tolist() == np.flatnonzero(expected).tolist()


@pytest.mark.parametrize("view", ["Triggers", "Confusions", "Documents"])
def test_each_view_of_the_errors_lists_as_many_as_it_counts(example, open_panel, press, click_cell, view):
    errors = open_panel("Errors")
    press(view, errors)
    click_cell(errors.table, 0, 2)
    rows, results = example.listing.rows, example.results
    assert len(rows) == errors.table.table.rows[0][2].value > 0
    assert (results.predicted[rows] > results.truth[rows]).any(axis=1).all()


def test_words_are_shown_as_words_with_their_occurrences(qtbot, example, open_panel, settle, click_cell):
    words = open_panel("Words")
    words.category.setCurrentText("wealth")
    qtbot.keyClicks(words.search, "economies")
    settle()
    assert words.table.table.rows[0][0].text == "economy"
    click_cell(words.table, 0, 2)
    expected = [
        row for row, text in enumerate(example.corpus.units.texts) if "economy" in text or "economies" in text
    ]
    assert example.listing.rows.tolist() == expected


def test_an_ignored_word_stops_speaking_and_marks_the_scores(qtbot, window, example, open_panel, settle):
    why = open_panel("Why")
    example.select(6, 5)
    settle()
    why.lesson.ignore.click()
    window.training.train()
    settle()
    assert example.results.explain(["investment"]).probability[0, 5] == 0
    qtbot.waitUntil(lambda: "tuned by hand" in window.model_status.summary.text())
    assert open_panel("Words").rules.text() == "1 ignored word…"


def test_a_copied_table_holds_no_formula_and_no_markup(qtbot, themed):
    view = TableView()
    qtbot.addWidget(view)
    view.show_table(
        ResultTable(
            "", ["Name", "Change"], [[Cell("=1+1"), number_cell(-0.5)], [Cell("<b>\tx"), number_cell(2)]]
        )
    )
    view.copy()
    copied = QGuiApplication.clipboard().mimeData()
    assert copied.text() == "Name\tChange\n'=1+1\t-0.500\n<b> x\t2.000"
    assert "&lt;b&gt; x" in copied.html()
    QGuiApplication.clipboard().clear()

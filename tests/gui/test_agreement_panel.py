import numpy as np
import pytest
from PySide6.QtWidgets import QLabel
from sklearn.metrics import cohen_kappa_score, f1_score

from lvm_core.evaluation.agreement import measure_agreement
from lvm_core.study.edits.settings import set_threshold
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from lvm_core.tables.table import Cell, ResultTable, count_cell
from lvm_gui.widgets.table import TableView
from tests.evaluation.corpora import corpus_of, planted


@pytest.fixture
def show(window, settle, open_panel):
    def open_corpus(corpus, train=True):
        window.workspace.open(Study.new(Project(corpus)))
        if train:
            window.workspace.requested.emit("train")
        settle()
        return open_panel("Agreement")

    return open_corpus


def test_any_pair_can_be_chosen_and_its_kappa_leads_to_its_disputes(show):
    corpus = planted(coders="ABC")
    panel = show(corpus, train=False)
    page, (second, third) = panel.coders, (corpus.training_codes(coder)[:, 1] for coder in "BC")
    assert [page.who.itemText(n) for n in range(page.who.count())] == [
        "All human coders",
        "A and B",
        "A and C",
        "B and C",
    ]
    page.who.setCurrentIndex(3)
    assert page.table.table.rows[1][3].value == pytest.approx(cohen_kappa_score(second, third))
    page.table.chosen.emit(1, 3)
    assert panel.workspace.listing.rows.tolist() == np.flatnonzero(second != third).tolist()
    page.measure.setCurrentText("Raw agreement")
    assert page.table.table.rows[1][3].value == pytest.approx((second == third).mean())
    assert "Train a model" in panel.model.basis.text()


def test_the_model_stands_beside_the_second_coder(show, settle):
    corpus = planted(coders="AB")
    panel = show(corpus)
    panel.segments.choose(page := panel.model)
    first, second = (corpus.training_codes(coder)[:, 0] for coder in "AB")
    model = panel.workspace.results.predicted[:, 0]
    figures = [cell.value for cell in page.table.table.rows[0][1:3]]
    assert figures == pytest.approx([f1_score(first, second), f1_score(first, model)])
    assert "wealth" in page.verdicts["too little double coding to tell"].text()
    for place, wrong in enumerate([first != second, first != model, second != model], 1):
        page.table.chosen.emit(0, place)
        assert panel.workspace.listing.rows.tolist() == np.flatnonzero(wrong).tolist()
    panel.workspace.apply(set_threshold(0, 1))
    settle()
    assert page.verdicts["undefined"].text() == "* wealth"
    assert "Hand-set" in page.notes.text()
    assert "never gives the code" in page.notes.text()


def test_coders_with_nothing_in_common_read_as_undefined(show):
    panel = show(corpus_of({"A": [1, 0, -1, -1], "B": [-1, -1, 1, 0]}))
    assert panel.coders.headline.text() == "Kappa is undefined"
    assert "no blind-coded sentence in common" in panel.coders.notes.text()
    assert "none of these sentences has two coders" in panel.model.notes.text()


def test_a_single_coder_is_told_what_agreement_needs(show):
    assert "two people" in show(planted(), train=False).lacks().text


def test_an_imported_model_is_judged_and_explained_against_one_coder(show, press, open_panel):
    corpus = planted(coders=["A", "model:chat"])
    human, model = (corpus.codings[coder].latest[:, 0] for coder in corpus.codings)
    panel = show(corpus, train=False)
    assert panel.coders.table.table.rows[0][3].value == pytest.approx(cohen_kappa_score(human, model))
    press("Model and human", panel)
    assert panel.model.table.table.rows[0][3].value == pytest.approx(f1_score(human, model))
    press("Explain these codes", panel)
    assert {row[0].text for row in panel.model.explaining.table.table.rows[:3]} == {
        "money",
        "profit",
        "market",
    }
    errors = open_panel("Errors").table.table.rows[0]
    assert [cell.value for cell in errors[1:]] == [(model > human).sum(), (model < human).sum()]


def test_the_open_disputes_are_counted_and_open_with_the_model_hidden(show, press, settle, qtbot, window):
    panel = show(corpus_of({"A": [1, 0, 1, 0], "B": [1, 1, 0, 0]}))
    workspace = panel.workspace
    assert panel.coders.card.text.text() == "2 open disputes"
    panel.coders.card.settle.setFocus()
    press("Settle them", panel)
    assert (workspace.listing.rows.tolist(), workspace.visible_results) == ([1, 2], None)
    qtbot.keyClick(window.focusWidget(), "y")
    settle()
    assert panel.coders.card.text.text() == "1 open dispute, 1 settled"
    assert workspace.corpus.training_codes()[1, 0] == 1


def test_a_narrow_column_does_not_push_the_last_out_of_view(qtbot, themed):
    qtbot.addWidget(view := TableView())
    view.show()
    view.show_table(ResultTable("", ["Category", "n", "Kappa"], [[Cell("a"), count_cell(2), count_cell(1)]]))
    assert view.horizontalHeader().length() <= view.viewport().width()


def test_the_toolbar_says_why_the_model_is_hidden_among_disputes(window, example, open_panel, press):
    open_panel("Agreement")
    press("Settle them")
    assert window.model_status.summary.text() == "Settling disputes: the model is hidden"


def test_two_coders_get_one_alpha_over_all_categories(example, open_panel):
    alpha = measure_agreement(example.corpus).set_alpha.value
    shown = [own.text() for own in open_panel("Agreement").findChildren(QLabel) if own.isVisible()]
    assert any(text.startswith(f"Alpha over all categories: {alpha:.2f}") for text in shown)


def test_a_new_scroll_bar_does_not_cover_the_last_column(example, load, open_panel):
    open_panel("Errors")
    open_panel("Why")
    lines = [
        f"d{n},{coder},Text {n}.," + ",".join(str((n + k + len(coder)) % 2) for k in range(24))
        for coder in ("A", "Bo", "model:x")
        for n in range(12)
    ]
    load("\n".join(["document,coder,text," + ",".join(f"c{k}" for k in range(24)), *lines]))
    [view] = [own for own in open_panel("Errors").findChildren(TableView) if own.isVisible()]
    assert view.verticalScrollBar().isVisible()
    assert view.horizontalHeader().length() <= view.viewport().width()

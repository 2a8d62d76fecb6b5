import re
from zipfile import ZipFile

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QTextLayout

from lvm_core.analysis.search.narrowing import HasCode
from lvm_core.corpus.codebook import Category
from lvm_core.study.edits.codebook import delete_category
from lvm_gui.reader.highlights import Highlight, MarkedText
from lvm_gui.reader.hits import draw_hits
from lvm_gui.theme import theme
from lvm_gui.workspace import Purpose

TEXTS = [
    ("north", "left", "Taxes pay for the doctor.", "1,1"),
    ("north", "left", "The waiting list is long.", "0,1"),
    ("north", "left", "Cut the tax now.", "1,0"),
    ("south", "right", "Our waiting list has a tax rise.", ","),
    ("south", "right", "A waiting list again.", ","),
    ("south", "right", "No tax on bread, and no waiting list.", ","),
    ("taxi rank", "right", "Nothing happened.", "0,0"),
]


@pytest.fixture
def study(load):
    lines = [f'{n},{name},{party},Ann,"{text}",{codes}' for n, (name, party, text, codes) in enumerate(TEXTS)]
    return load("\n".join(["id,document,party,coder,text,money,health", *lines]))


@pytest.fixture
def search(qtbot, window, settle):
    def find(query):
        box = window.documents.search.text
        box.setText(query)
        qtbot.keyClick(box, Qt.Key.Key_Return)
        settle()
        return window.reader.view.rows.tolist()

    return find


@pytest.fixture
def open_map(window, settle):
    def show(name):
        if not window.centre.shows_map:
            window.commands["map"].trigger()
            settle()
        page = getattr(window.centre.map, name)
        window.centre.map.switch.choose(page)
        window.centre.map.refresh()
        settle()
        return page

    return show


def documents_of(window):
    return [window.workspace.corpus.units.documents[n].name for n in window.documents.entries.order]


def test_hits_are_listed_counted_and_stepped_through(qtbot, window, study, search, settle):
    box = window.documents.search
    box.text.setFocus()
    qtbot.keyClicks(box.text, "tax")
    qtbot.waitUntil(lambda: study.listing is not None)
    settle()
    assert (window.reader.view.rows.tolist(), window.focusWidget()) == ([2, 3, 5], box.text)
    assert (documents_of(window), window.documents.entries.hits.tolist()) == (
        ["north", "south", "taxi rank"],
        [1, 2, 0],
    )
    assert search("tax* NOT bread") == [0, 2, 3]
    assert box.summary.text() == "3 sentences in 2 documents"
    qtbot.keyClick(window.reader.view, Qt.Key.Key_Return)
    steps = []
    for name in "next_hit", "next_hit", "next_hit", "previous_hit":
        window.commands[name].trigger()
        steps.append((study.listing, study.document, study.row))
    assert steps == [(None, 0, 2), (None, 1, 3), (None, 0, 0), (None, 1, 3)]
    search("tax OR")
    assert "word on each side" in box.summary.text()
    box.text.clear()
    settle()
    assert (study.hits, len(documents_of(window))) == (None, 3)


def test_an_open_list_is_searched_sorted_and_left(qtbot, window, example, search, settle, press):
    corpus, view = example.corpus, window.reader.view
    example.show_units("Half", np.arange(0, len(corpus), 2), column=5)
    window.reader.list_bar.order.setCurrentText("Most likely first")
    everywhere = [row for row, text in enumerate(corpus.units.texts) if re.search(r"(?i)\binvest", text)]
    assert sorted(search("INVEST*")) == [row for row in everywhere if row % 2 == 0] != []
    assert (np.diff(example.results.probabilities[view.rows, 5]) <= 0).all()
    press("Search everywhere")
    assert view.rows.tolist() == everywhere
    example.show_units("Another", [0, 1])
    settle()
    assert (view.rows.tolist(), window.documents.search.text.text(), example.hits) == ([0, 1], "", None)


def test_a_list_is_narrowed_and_exported(window, study, search, settle, press, click_cell, answer, tmp_path):
    bar = window.reader.list_bar
    search("tax*")
    press("Narrow by code ▾")
    bar.codes.present.choose(False)
    bar.codes.category.setCurrentText("health")
    bar.codes.coder.setCurrentText("by Ann")
    press("Narrow the list")
    assert study.listed.tolist() == [2, 3, 5]
    press("By group ▾")
    bar.counts.variable.setCurrentText("By party")
    settle()
    counts = [[cell.text for cell in line] for line in bar.counts.table.table.rows]
    assert counts == [["right", "2", "4", "50.0%"], ["left", "1", "3", "33.3%"]]
    click_cell(bar.counts.table, 0, 1)
    assert search("tax OR doctor") == [3, 5]
    answer(tmp_path / "hits.docx")
    press("Export…")
    with ZipFile(tmp_path / "hits.docx") as file:
        runs = re.findall(r"<w:t\b[^>]*>([^<]*)", file.read("word/document.xml").decode())
    assert [row for row, own in enumerate(TEXTS) if own[2] in "".join(runs)] == [3, 5]
    assert runs.count("tax") == 2
    study.apply(delete_category(study.corpus.categories[1].id))
    assert bar.conditions == [("party", "right")]


def test_blind_narrowing_offers_only_the_coders_own_codes(window, study, search, settle, press, open_map):
    bar = window.reader.list_bar
    study.show_units("Picks", np.arange(7), purpose=Purpose.PICKS)
    bar.add(HasCode(0))
    settle()
    assert study.listed.tolist() == [0, 2]
    study.set_coding("Bo", True)
    settle()
    assert (bar.conditions, len(study.listed)) == ([], 7)
    press("Narrow by code ▾")
    assert [bar.codes.coder.itemText(n) for n in range(bar.codes.coder.count())] == ["by Bo"]
    press("Narrow the list")
    assert study.listed.tolist() == []
    assert not open_map("together").isVisible()


def test_going_blind_forgets_hits_within_a_list_of_codes(study, search):
    study.show_units("money", [0, 2])
    assert search("tax*") == [0, 2]
    study.set_coding("Bo", True)
    assert (study.listing, study.hits) == (None, None)


def choose(menu, text):
    menu.aboutToShow.emit()
    [action] = [action for action in menu.actions() if action.text() == text]
    action.trigger()


def test_ticked_hits_are_coded_in_one_step_and_never_blind(qtbot, window, study, search, settle):
    study.set_coding("Bo", True)
    before, view = study.corpus, window.reader.view
    assert search('"waiting list"') == [1, 3, 4, 5]
    _, block, top = view.placed()[1]
    place = (view.page.tick_box(block).center() + QPointF(0, top)).toPoint()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    window.commands["next_hit"].trigger()
    qtbot.keyClicks(view, "+")
    choose(window.reader.list_bar.coding, "Code the 2 ticked sentences as…")
    qtbot.keyClicks(window.reader.finder.text, "hea\r")
    settle()
    assert np.argwhere(study.corpus.codings["Bo"].latest != -1).tolist() == [[3, 1], [4, 1]]
    assert np.array_equal(study.corpus.scoring_codes(), before.scoring_codes())
    study.undo()
    settle()
    assert (list(study.corpus.codings), study.corpus.picked) == (["Ann"], set())
    study.select(5)
    qtbot.keyClicks(view, "1")
    assert study.corpus.picked == {5}


def test_all_hits_become_a_new_category(window, study, search, settle, answer, monkeypatch):
    answer("Bo")
    monkeypatch.setattr("lvm_gui.search.bulk.ask_for_text", lambda *_: "levies")
    search("tax*")
    choose(window.reader.list_bar.coding, "Code the 4 sentences as a new category…")
    settle()
    assert study.corpus.categories[2].examples == ("tax", "taxes")
    assert np.flatnonzero(study.corpus.codings["Bo"].latest[:, 2] == 1).tolist() == [0, 2, 3, 5]
    study.undo()
    settle()
    assert len(study.corpus.categories) == 2


def test_more_like_this_and_a_typed_idea(window, study, search, settle, press, small_encoder):
    study.select(1)
    window.commands["more_like_this"].trigger()
    settle()
    assert (study.listed[0], 1 in study.listed) == (4, False)
    assert search("physicians are funded by the state")[0] == 0
    press("Search for the words")
    assert study.listed.tolist() == []


def test_a_declined_download_searches_nothing(window, study, search, press, monkeypatch):
    monkeypatch.setattr("lvm_core.encoder.files.is_present", lambda name: False)
    search("doctor")
    press("Search by meaning")
    assert (study.listed.tolist(), window.documents.search.summary.text()) == (
        [0],
        "1 sentence in 1 document",
    )


def test_the_maps_cells_lead_to_their_text_and_back(window, study, open_map, click_cell, settle):
    click_cell(open_map("together").tiles, 0, 1)
    assert (study.listing.title, study.listed.tolist()) == ("money, with health in the same sentence", [0])
    assert window.reader.isVisible()
    window.commands["back"].trigger()
    settle()
    assert window.centre.shows_map
    where = open_map("where")
    assert where.tiles.picture.rows == ["left", "right"]
    click_cell(where.tiles, 0, 1)
    assert (study.listing.title, study.listed.tolist()) == ("health in left", [0, 1])


def test_a_recurring_phrase_is_read_and_becomes_a_category(window, study, open_map, click_cell):
    click_cell(open_map("uncoded").phrases, 0, 0)
    assert (study.listed.tolist(), study.hits.spans_in(4)) == ([3, 4, 5], [(2, 14)])
    for _ in range(2):
        click_cell(open_map("uncoded").phrases, 0, 2)
    assert [(c.name, c.examples) for c in study.corpus.categories[2:]] == [
        ("waiting list", ("waiting list",))
    ]


def test_a_hit_has_no_fill_where_a_trigger_has_its_tint(themed):
    layout = QTextLayout("tax tax")
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    marked, image = MarkedText("tax tax", layout, QPointF(5, 5)), QImage(200, 50, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        draw_hits(
            painter, marked, [(0, 3), (4, 7)], [Highlight(0, 3, -1, 0, Category(0, "money"), "Mo", 0.9)]
        )
    fills = [image.pixelColor(marked.boxes(at, at + 3)[0].center().toPoint()).name() for at in (0, 4)]
    assert fills == [theme.colours.page, theme.colours.hit]

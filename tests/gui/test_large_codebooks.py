from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from lvm_core.corpus.codebook import Category, codebook_of
from lvm_core.corpus.colours import tags_of
from lvm_core.study.study import Study
from lvm_core.tables.table import Cell, ResultTable, number_cell
from lvm_gui.reader.finder import matching_columns
from lvm_gui.widgets.table import TableView

TREE = (
    *(Category(number, f"Topic {letter}") for number, letter in enumerate("ABCDEFGHIJ")),
    *(Category(n, f"{n} detail", f"About <i>thing</i> {n}.", parent=n % 10) for n in range(10, 190)),
)


@pytest.fixture
def workspace(load, settle):
    workspace = load("document,text\nd,First one.\nd,Second one.\n")
    workspace.open(Study.new(workspace.project.with_corpus(categories=TREE)))
    workspace.set_coding("Kim", blind=True)
    settle()
    return workspace


def test_names_come_before_definitions_and_starts_before_middles():
    names = "Wealth", "Public health", "Health care", "Health", "Doctors"
    categories = tuple(
        replace(c, definition="They heal." * (c.name == "Doctors")) for c in codebook_of(names)
    )
    assert [names[c] for c in matching_columns(categories, "HEALTH")] == [
        "Health",
        "Health care",
        "Public health",
    ]
    assert [names[c] for c in matching_columns(categories, "ealt")] == [*names[:4]]
    assert [names[c] for c in matching_columns(categories, "heal")][-1] == "Doctors"
    assert [names[c] for c in matching_columns(categories, "he pu")] == ["Public health"]


def test_tags_stay_distinct_and_a_numbered_category_is_known_by_its_number():
    tags = tags_of(TREE)
    assert len({*tags}) == len(TREE)
    assert tags[150] == "150"


def test_typing_finds_a_category_and_its_chip_stands_for_its_parent(qtbot, window, workspace, settle):
    reader = window.reader
    qtbot.keyClicks(reader.view, "1")
    qtbot.keyClicks(reader.finder.text, "5")
    qtbot.keyClick(reader.finder.text, Qt.Key.Key_Down)
    assert "Topic A › 150 detail\nAbout <i>thing</i> 150." in reader.finder.definition.toPlainText()
    qtbot.keyClick(reader.finder.text, Qt.Key.Key_Return)
    settle()
    assert workspace.corpus.codings["Kim"].blind[0].nonzero()[0].tolist() == [0, 150]
    assert [chip.column for chip in reader.view.page.margin.chips(reader.view.page.block(0).codes)] == [150]
    assert reader.legend.columns == [150]
    assert reader.finder.isHidden()


def test_a_table_of_a_large_tree_folds_finds_and_copies_all(qtbot, themed, click_cell):
    view = TableView()
    qtbot.addWidget(view)
    rows = [[Cell(name), number_cell(n)] for n, name in enumerate([*(c.name for c in TREE), "Average"])]
    view.show_table(ResultTable("", ["Category", "Count"], rows), categories=TREE)
    view.show()

    def names():
        return [view.model().index(line, 0).data() for line in range(view.model().rowCount())]

    assert names() == [*(category.name for category in TREE[:10]), "Average"]
    click_cell(view, 1, 0)
    assert names()[:4] == ["Topic A", "Topic B", "11 detail", "21 detail"]
    view.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert names()[7:11] == ["Topic C", "Topic B", "181 detail", "171 detail"]
    view.search.setText("153")
    assert names() == ["153 detail", "Average"]
    view.copy()
    assert len(QGuiApplication.clipboard().text().splitlines()) == len(rows) + 1
    QGuiApplication.clipboard().clear()

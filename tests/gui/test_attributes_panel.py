import csv

import pytest
from PySide6.QtCore import Qt

from lvm_core.attributes.choices import Choices
from lvm_core.study.edits.settings import set_attribute_choices
from lvm_core.study.study import Study

TABLE = """document,text,care
d,The soup is hot.,1
d,We drank hot tea and cold tea.,0
d,They like hot tea.,1
d,Go on.,0
"""
LABELS = "adjective,noun,attribute,coder\n" + "".join(
    f"{phrase},{attribute},{coder}\n"
    for coder in "AB"
    for phrase, attribute in [("hot,tea", "temperature"), ("big,car", "size"), ("hot,soup", "taste")]
)


@pytest.fixture
def panel(load, open_panel, monkeypatch):
    monkeypatch.setattr("lvm_core.attributes.prepared.is_present", lambda name: False)
    load(TABLE)
    return open_panel("Attributes")


@pytest.fixture
def show(panel, settle):
    def choose(title):
        panel.show_page(title)
        settle()
        return panel.pages[title]

    return choose


@pytest.fixture
def pick(settle):
    def choose(choice, text):
        choice.setCurrentIndex([choice.itemText(at) for at in range(choice.count())].index(text))
        settle()

    return choose


def texts(view):
    return [[cell.text for cell in row] for row in view.table.rows]


def test_a_clicked_or_typed_phrase_is_explained(panel, window, qtbot, settle):
    window.workspace.choose_phrase("hot", "debate")
    settle()
    page = panel.pages["Phrase"]
    assert page.headline.text() == "hot debate: emotionality"
    assert "The noun" in page.verdict.text()
    assert texts(page.evidence)[0][:2] == ["emotionality", "heated debate"]
    assert all(chart.isVisible() for chart in page.charts)
    for typed, shown, expected in [
        ("the tea is hot", page.headline, "hot tea: temperature"),
        ("<b>xyzzy", page.headline, "b xyzzy: no attribute"),
        ("hot", page.hint, "Type an adjective and a noun"),
    ]:
        page.entry.clear()
        qtbot.keyClicks(page.entry, typed)
        settle()
        assert shown.isVisible()
        assert expected in shown.text()


def test_counts_lead_to_their_sentences(panel, window, show, pick, click_cell):
    page = show("Documents")
    assert texts(page.table) == [
        ["temperature", "tea", "2", "hot, cold"],
        ["temperature", "soup", "1", "hot"],
    ]
    click_cell(page.table, 0, 2)
    assert window.workspace.listing.rows.tolist() == [1, 2]
    pick(page.category, "care")
    assert [row[1:3] for row in texts(page.table)] == [["soup", "1"], ["tea", "1"]]
    pick(page.view, "By category")
    assert texts(page.table) == [["temperature", "3", "2"]]
    click_cell(page.table, 0, 2)
    assert window.workspace.listing.rows.tolist() == [0, 2]


def test_blind_coding_hides_the_categories(panel, window, show, pick, settle):
    pick(show("Documents").view, "By category")
    window.workspace.set_coding("Ann", blind=True)
    settle()
    assert "care" not in panel.pages["Documents"].table.table.header
    assert not panel.pages["Documents"].category.isVisible()


def test_phrases_are_exported(panel, show, answer, settle, tmp_path):
    answer(tmp_path / "phrases.csv")
    show("Documents").export.click()
    settle()
    with (tmp_path / "phrases.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["adjective"] for row in csv.DictReader(file)] == ["hot", "hot", "cold", "hot"]


def test_a_label_is_learned_saved_and_undone(panel, window, qtbot, pick, settle, tmp_path):
    workspace = window.workspace
    pick(panel.form.method, "Learned from labels")
    assert "WordNet stands in" in panel.form.remarks.text()
    workspace.choose_phrase("Hot", "soups")
    settle()
    qtbot.keyClicks(panel.pages["Phrase"].own, "cosiness")
    qtbot.keyClick(panel.pages["Phrase"].own, Qt.Key.Key_Return)
    settle()
    assert "cosiness" in workspace.phrase_selector.attributes
    assert panel.form.download.isVisible()
    workspace.study.save_as(tmp_path / "study.lvmproj")
    saved = Study.open(tmp_path / "study.lvmproj", editing=False)
    assert saved.project.phrase_labels == ((("hot", "soup"), ("cosiness",), ""),)
    saved.close()
    workspace.undo()
    settle()
    assert "cosiness" not in workspace.phrase_selector.attributes
    assert panel.pages["Phrase"].own.text() == ""


def test_imported_labels_are_evaluated(panel, show, pick, answer, settle, click_cell, tmp_path):
    (tmp_path / "labels.csv").write_text(LABELS, "utf-8")
    answer(tmp_path / "labels.csv")
    show("Labels").load.click()
    pick(panel.form.inventory, "10 core attributes")
    assert len(texts(panel.pages["Labels"].table)) == 6
    page = show("Evaluate")
    page.start.click()
    settle()
    assert texts(page.table)[0][:4] == ["semcor", "0.667", "0.667", "0.667"]
    assert "circular" in page.notes.text()
    pick(page.view, "Coders’ agreement")
    assert texts(page.table) == [["A and B", "3", "1.000"]]
    pick(page.view, "Number of topics")
    assert page.chart.isVisible()
    pick(page.view, "Every method")
    click_cell(page.table, 0, 0)
    assert texts(page.table) == [["hot soup", "temperature", "taste"]]
    click_cell(page.table, 0, 0)
    assert panel.pages["Phrase"].headline.text() == "hot soup: temperature"
    pick(panel.form.inventory, "73 properties")
    assert show("Evaluate").warning.isVisible()


def test_an_own_corpus_and_list_reach_the_reader(panel, window, pick, answer, settle, tmp_path):
    (tmp_path / "list.txt").write_text("mood\nscope\n", "utf-8")
    (tmp_path / "corpus.txt").write_text("A hot mood. The mood of the tea. A wide scope.", "utf-8")
    answer(tmp_path / "list.txt")
    pick(panel.form.inventory, "My own list…")
    assert "mood, scope" in panel.form.remarks.text()
    answer(tmp_path / "corpus.txt")
    panel.form.count_files()
    pick(panel.form.method, "Dependencies")
    window.workspace.choose_phrase("hot", "tea")
    settle()
    assert texts(panel.pages["Phrase"].evidence) == [["mood", "hot mood", "1"], ["mood", "mood of tea", "1"]]
    assert window.workspace.phrase_selector.attributes == ("mood", "scope")


def test_a_cancelled_method_is_not_shown_as_chosen(panel, window, settle):
    selector = window.workspace.phrase_selector
    panel.form.method.setCurrentIndex(panel.form.method.findText("C-LDA"))
    window.workspace.tasks.cancel(panel.form)
    settle()
    assert (panel.form.method.value, window.workspace.phrase_selector) == ("semcor", selector)


def test_the_method_and_an_own_list_are_saved_and_undone(panel, window, pick, answer, settle, tmp_path):
    workspace, path = window.workspace, tmp_path / "study.lvmproj"
    (tmp_path / "list.txt").write_text("mood\nscope\n", "utf-8")
    answer(tmp_path / "list.txt")
    pick(panel.form.inventory, "My own list…")
    pick(panel.form.method, "Patterns")
    workspace.undo()
    settle()
    assert (panel.form.method.value, workspace.phrase_selector.rule) == ("semcor", "largest")
    workspace.redo()
    settle()
    workspace.study.save_as(path)
    workspace.open(Study.new())
    settle()
    assert (panel.form.method.value, panel.form.inventory.value) == ("semcor", None)
    workspace.open(Study.open(path))
    settle()
    assert (panel.form.method.value, workspace.phrase_selector.attributes) == ("patterns", ("mood", "scope"))
    assert workspace.study.undo_label is None


def test_the_reader_follows_the_saved_method_before_the_panel_was_opened(load, window, settle):
    load(TABLE)
    workspace = window.workspace
    workspace.apply(set_attribute_choices(Choices(inventory=("taste", "temperature"))))
    workspace.show_attributes = True
    workspace.legend_changed.emit()
    settle()
    marks = window.reader.view.marks
    shown = {mark.attribute for row in range(len(workspace.corpus)) for mark in marks.phrases(row)}
    assert shown == {"temperature"}

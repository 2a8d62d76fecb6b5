import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDropEvent

from lvm_core.corpus.codebook import Category, outline
from lvm_core.errors import InputError
from lvm_core.importing.codebook import read_codebook
from lvm_core.study.edits.codebook import adopt_codebook, delete_category
from lvm_core.study.study import Study
from lvm_gui.dialogs.codebook.editor import CodebookDialog
from lvm_gui.dialogs.codebook.entry import AddDialog
from lvm_gui.dialogs.codebook.merging import MergeDialog

TABLE = "document,coder,text,a,b,c\nd,Kim,One.,1,0,0\nd,Kim,Two.,0,1,0\nd,Kim,Three.,0,0,1\ne,,Four.,,,\n"


@pytest.fixture
def editor(qtbot, window, load, settle):
    load(TABLE).requested.emit("codebook")
    settle()
    dialog = window.findChild(CodebookDialog)
    qtbot.waitActive(dialog)
    return dialog


def shape(editor):
    categories = editor.workspace.corpus.categories
    return " ".join(">" * depth + categories[column].name for column, depth in outline(categories))


def test_typing_is_kept_when_another_category_is_chosen_and_on_closing(qtbot, editor, settle):
    workspace, details = editor.workspace, editor.details
    qtbot.keyClicks(details.definition, "About money ")
    details.save()
    qtbot.keyClicks(details.definition, "and pay")
    qtbot.keyClicks(details.examples, "wage*; cost of living;")
    editor.tree.choose(1)
    assert details.definition.toPlainText() == details.examples.toPlainText() == ""
    qtbot.keyClicks(details.memo, "Too broad?")
    editor.reject()
    first = workspace.corpus.categories[0]
    assert (first.definition, first.examples) == ("About money and pay", ("wage*", "cost of living"))
    assert [(memo.category, memo.text) for memo in workspace.corpus.memos] == [(1, "Too broad?")]


def test_what_is_being_typed_never_lands_elsewhere(qtbot, editor):
    workspace = editor.workspace
    qtbot.keyClicks(editor.details.definition, "Of a")
    workspace.apply(delete_category(0))
    assert editor.details.definition.toPlainText() == ""
    qtbot.keyClicks(editor.details.definition, "Of b")
    workspace.open(Study.new())
    assert (editor.isVisible(), workspace.study.undo_label) == (False, None)


def test_a_name_that_is_taken_is_refused_and_the_old_one_stays(editor):
    editor.details.name.setText("B")
    with pytest.raises(InputError, match="already"):
        editor.details.finish()
    assert editor.details.name.text() == "a"


def test_the_keyboard_rearranges_the_tree(qtbot, editor):
    editor.tree.setFocus()
    editor.tree.choose(2)
    shapes = []
    for key in "Up", "Right", "Left", "Down", "Down":
        qtbot.keyClick(editor.tree, Qt.Key[f"Key_{key}"], Qt.KeyboardModifier.AltModifier)
        shapes.append(shape(editor))
    assert shapes == ["a c b", "a >c b", "a c b", "a b c", "a b c"]
    qtbot.keyClick(editor.tree, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert shape(editor) == "a c b"


@pytest.mark.parametrize(
    ("position", "expected"), [("OnItem", "a >c b"), ("AboveItem", "c a b"), ("BelowItem", "a c b")]
)
def test_a_drop_moves_the_category_and_keeps_its_codes(editor, monkeypatch, position, expected):
    tree = editor.tree
    tree.choose(2)
    monkeypatch.setattr(tree, "dropIndicatorPosition", lambda: tree.DropIndicatorPosition[position])
    place = QPointF(tree.visualItemRect(tree.topLevelItem(0)).topLeft() + QPoint(20, 5))
    left, none = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    tree.dropEvent(QDropEvent(place, Qt.DropAction.MoveAction, data := QMimeData(), left, none))
    del data
    corpus = editor.workspace.corpus
    assert (shape(editor), tree.current_id) == (expected, 2)
    assert corpus.training_codes()[:3, corpus.column_of(2)].tolist() == [0, 0, 1]


def test_selected_categories_join_one_set(qtbot, editor):
    editor.tree.topLevelItem(2).setSelected(True)
    qtbot.keyClicks(editor.details.one_of, "tone")
    qtbot.keyClick(editor.details.one_of, Qt.Key.Key_Return)
    assert [category.one_of for category in editor.workspace.corpus.categories] == ["tone", "", "tone"]


def test_a_merge_shows_its_counts_first(editor, settle, press):
    workspace = editor.workspace
    editor.add()
    next(action for action in editor.tree.actions() if "Merge" in action.text()).trigger()
    settle()
    dialog = editor.findChild(MergeDialog)
    counts = [[cell.value for cell in row[1:]] for row in dialog.counts.table.rows]
    assert (counts, shape(editor)) == ([[0, 0, 4], [1, 2, 1], [1, 2, 1]], "a b c category 1")
    press("Merge", dialog)
    assert (shape(editor), workspace.corpus.training_codes()[:3, 0].tolist()) == ("a b c", [1, 0, 0])


@pytest.mark.parametrize("suffix", [".csv", ".qdc"])
def test_a_pasted_tree_is_added_and_exported(editor, settle, press, answer, tmp_path, suffix):
    press("Import…", editor)
    dialog = editor.findChild(AddDialog)
    dialog.entry.text.setPlainText("a: The first.\nWork: Jobs.\n  Pay: Wages.")
    settle()
    press("Add them", dialog)
    assert shape(editor) == "a b c Work >Pay"
    answer(path := tmp_path / f"codebook{suffix}")
    press("Export…", editor)
    *_, work, pay = read = read_codebook(path)
    assert (read[0].definition, pay.parent, pay.definition) == ("The first.", work.id, "Wages.")


def test_a_search_in_500_categories_keeps_the_parent(editor):
    many = [Category(n, f"topic {n}", parent=None if n < 20 else n % 20) for n in range(497)]
    editor.workspace.apply(adopt_codebook(many))
    editor.search.setText("topic 496")
    tops = [editor.tree.topLevelItem(n) for n in range(editor.tree.topLevelItemCount())]
    [top] = [item for item in tops if not item.isHidden()]
    children = [top.child(n).text(0) for n in range(top.childCount()) if not top.child(n).isHidden()]
    assert (top.text(0), children) == ("topic 16", ["topic 496"])

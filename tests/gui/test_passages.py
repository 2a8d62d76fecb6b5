import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt

from lvm_core.corpus.passages import Memo
from lvm_core.study.edits.memos import set_memo
from lvm_gui.reader.memos import MemoDialog
from lvm_gui.reader.offsets import offset_of, qt_position
from lvm_gui.reader.words import whole_words

TEXTS = ["📌 We don't pay 3.5 fair wages.", "Rents rise again.", "Nobody minds."]
TABLE = (
    "document,coder,text,justice,wealth\n"
    + "".join(f"d,Lee,{text},0,0\n" for text in TEXTS)
    + "e,Lee,Yes.,1,1"
)
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
RIGHT, LEFT, DOWN = Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Down


@pytest.fixture
def workspace(load, settle):
    workspace = load(TABLE)
    workspace.set_coding("Kim", blind=True)
    settle()
    return workspace


def text_of(workspace, stretch):
    return " ".join(workspace.corpus.units.documents[stretch[0]].text[stretch[1] : stretch[2]].split())


def marked(workspace):
    return [(text_of(workspace, p), p.category) for p in workspace.corpus.passages("Kim")]


def middle_of(view, row, word):
    block, top = next((block, top) for _, block, top in view.placed() if block.row == row)
    start = block.marked.text.index(word)
    return (block.marked.boxes(start, start + len(word))[0].center() + QPointF(0, top)).toPoint()


@given(st.text(), st.integers(0, 30))
def test_offsets_come_back_from_qt(text, offset):
    assert offset_of(text, qt_position(text, offset)) == min(offset, len(text))


@pytest.mark.parametrize(
    ("text", "part", "whole"),
    [
        ("we don't pay", "n'", "don't"),
        ("pay 1,200.50 now", "00", "1,200.50"),
        ("यह किताब है", "ता", "किताब"),
        ("景気が悪い", "悪", "悪"),
    ],
)
def test_a_selection_snaps_to_whole_words(text, part, whole):
    assert text[slice(*whole_words(text, text.index(part), text.index(part) + len(part)))] == whole


def test_dragging_over_words_and_pressing_a_key_marks_just_those(qtbot, window, workspace):
    view = window.reader.view
    qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=middle_of(view, 0, "fair"))
    qtbot.mouseMove(view.viewport(), middle_of(view, 1, "rise"))
    qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=middle_of(view, 1, "rise"))
    qtbot.keyClicks(view, "2")
    assert marked(workspace) == [("fair wages. Rents rise", 1)]
    assert workspace.corpus.codings["Kim"].latest[:3].tolist() == [[0, 1], [0, 1], [-1, -1]]
    assert "Kim marked this as wealth" in view.describe(QPointF(middle_of(view, 1, "Rents")))
    qtbot.keyClicks(view, " ")
    assert (workspace.row, workspace.words) == (2, None)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ([(RIGHT, SHIFT)] * 3, "📌 We don't"),
        ([(RIGHT, CONTROL)] * 5 + [(RIGHT, SHIFT)] * 2 + [(LEFT, SHIFT)], "3.5 fair"),
        ([(LEFT, SHIFT)] * 2, "fair wages"),
        ([(DOWN, SHIFT)], " ".join(TEXTS[:2])),
        ([(LEFT, CONTROL), (DOWN, SHIFT), (DOWN, SHIFT)], "wages. Rents rise again."),
    ],
)
def test_words_are_selected_by_keyboard(qtbot, window, workspace, keys, expected):
    for key, held in keys:
        qtbot.keyClick(window.reader.view, key, held)
    qtbot.keyClicks(window.reader.view, "1")
    assert marked(workspace) == [(expected, 0)]


def test_the_same_key_takes_a_passage_back_and_a_whole_unit_has_no_underline(qtbot, window, workspace):
    view = window.reader.view
    qtbot.keyClicks(view, "2")
    qtbot.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=middle_of(view, 0, "fair"))
    qtbot.keyClicks(view, "1")
    assert [(u.column, TEXTS[0][u.start : u.end]) for u in view.page.block(0).underlines] == [(0, "fair")]
    qtbot.keyClicks(view, "1")
    assert marked(workspace) == [(TEXTS[0], 1)]
    workspace.requested.emit("back")
    assert (workspace.row, workspace.words) == (0, None)


def test_selected_words_become_an_example(qtbot, window, workspace):
    view = window.reader.view
    qtbot.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=middle_of(view, 0, "wages"))
    workspace.requested.emit("add_example")
    qtbot.keyClicks(window.reader.finder.text, "we")
    qtbot.keyClick(window.reader.finder.text, Qt.Key.Key_Return)
    assert [category.examples for category in workspace.categories] == [(), ("wages",)]


def test_a_long_memo_is_kept_on_its_passage_and_blind_hides_those_of_others(qtbot, window, workspace):
    view, essay = window.reader.view, "First <b>thought</b>.\n\n" + "More. " * 2000 + "End."
    workspace.apply(set_memo(workspace.corpus.memo_on(0, "Surely justice", "Lee")))
    workspace.apply(set_memo(Memo("All of it is wealth", 0, coder="Lee")))
    qtbot.keyClick(view, LEFT, SHIFT)
    qtbot.keyClicks(view, "2")
    workspace.requested.emit("memo")
    dialog = window.findChild(MemoDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    dialog.editor.setPlainText(essay)
    qtbot.keyClick(dialog.editor, Qt.Key.Key_Return, CONTROL)
    assert [passage.memo for passage in workspace.corpus.passages("Kim")] == [essay]
    assert [placed.note.memo.coder for placed in view.page.block(0).notes] == ["Kim"]
    workspace.set_coding("Kim", blind=False)
    assert [placed.note.memo.coder for placed in view.page.block(0).notes] == ["Lee", "Lee", "Kim"]

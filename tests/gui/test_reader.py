import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage
from PySide6.QtWidgets import QLabel

from lvm_core.study.edits import settings as edits
from lvm_gui.reader.offsets import qt_position
from lvm_gui.theme import theme

FILLERS = ["apples", "rivers", "tables", "clouds", "stones", "lamps"]


def planted(special="a fair deal"):
    """Ten documents in which "fair" and nothing else means justice. The first sentence is the special one."""
    lines = ["document,text,justice", f'<i>d0</i>,"{special}",1']
    for document in range(1, 10):
        for number, filler in enumerate(FILLERS):
            other = FILLERS[(number + document) % 6]
            lines += [
                f"d{document},{filler} fair {other} {document},1",
                f"d{document},{filler} {other} {document},0",
            ]
    return "\n".join(lines)


def point_on(view, row, start, end):
    top = next(top for _, block, top in view.placed() if block.row == row)
    block = view.page.block(int(np.flatnonzero(view.rows == row)[0]))
    return block.marked.boxes(start, end)[0].center() + QPointF(0, top)


@given(st.text(), st.integers(0, 30))
def test_qt_counts_two_units_for_a_character_beyond_the_basic_plane(text, offset):
    assert qt_position(text, offset) == sum(
        2 if ord(character) > 0xFFFF else 1 for character in text[:offset]
    )


def test_emoji_do_not_shift_a_highlight(window, load):
    load(planted("📌📌 fair"), train=True)
    view = window.reader.view
    (highlight,) = view.marks.highlights(0)
    assert (highlight.start, highlight.end) == (3, 7)
    marked, metrics = view.page.block(0).marked, QFontMetricsF(theme.reading_font())
    (box,) = marked.boxes(3, 7)
    assert box.width() == pytest.approx(metrics.horizontalAdvance("fair"), abs=1.5)
    assert box.left() - marked.origin.x() == pytest.approx(metrics.horizontalAdvance("📌📌 "), abs=1.5)


def test_a_trigger_is_tinted_until_the_legend_switches_it_off(window, load, settle, click_cell):
    workspace = load(planted(), train=True)
    view = window.reader.view
    workspace.select(None)
    gap_above_letters = (point_on(view, 0, 3, 4) - QPointF(0, 7)).toPoint()
    assert view.viewport().grab().toImage().pixelColor(gap_above_letters) != QColor(theme.colours.page)
    click_cell(window.reader.legend, 0, 0)
    assert view.viewport().grab().toImage().pixelColor(gap_above_letters) == QColor(theme.colours.page)


def test_markup_stays_text(window, load, open_panel):
    load(planted("It’s <b>fair</b>"), train=True)
    open_panel("Why")
    assert window.reader.view.page.block(0).marked.layout.text() == "It’s <b>fair</b>"
    assert window.reader.heading.title.text() == "<i>d0</i>"
    assert "&lt;i&gt;d0" in window.reader.heading.title.toolTip()
    assert {label.textFormat() for label in window.findChildren(QLabel) if label.text()} == {
        Qt.TextFormat.PlainText
    }


def test_clicking_a_trigger_selects_its_category(qtbot, window, example):
    view = window.reader.view
    row, highlight = next(
        (row, found[0]) for row in view.rows.tolist() if (found := view.marks.highlights(row))
    )
    point = point_on(view, row, highlight.start, highlight.end)
    assert highlight.category.name in view.describe(point)
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point.toPoint())
    assert (example.row, example.column) == (row, highlight.column)


def test_every_code_on_screen_shows_a_word_and_no_other_does(qtbot, window, example, settle):
    view = window.reader.view
    for _ in range(4):
        qtbot.keyClick(view, Qt.Key.Key_PageDown)
        settle()
        for _, block, _ in view.placed():
            shown = {highlight.column for highlight in view.marks.highlights(block.row)}
            assert shown == set(np.flatnonzero(example.results.predicted[block.row]).tolist())


def test_the_selection_stays_on_screen_from_end_to_end(qtbot, window, example):
    view = window.reader.view
    for key in [Qt.Key.Key_Down] * 20 + [Qt.Key.Key_End] + [Qt.Key.Key_Up] * 20 + [Qt.Key.Key_Home]:
        qtbot.keyClick(view, key)
        block, top = next((block, top) for _, block, top in view.placed() if block.row == example.row)
        assert top >= 0
        assert top + block.height <= view.viewport().height()
    assert example.row == 0


def test_a_hand_set_threshold_changes_the_highlights_at_once(window, load):
    workspace = load(planted(), train=True)
    assert window.reader.view.marks.highlights(0)
    workspace.apply(edits.set_threshold(workspace.categories[0].id, 1.0))
    assert not window.reader.view.marks.highlights(0)


def test_highlights_follow_typing(qtbot, window, load, settle):
    load(planted(), train=True)
    trial = window.reader.trial
    qtbot.keyClicks(trial.editor, "zorp fair")
    settle()
    assert [(highlight.start, highlight.end) for highlight in trial.editor.highlights] == [(5, 9)]
    assert "knows 1 of 2 words" in trial.verdict.text()
    qtbot.keyClick(trial.editor, Qt.Key.Key_Backspace)
    settle()
    assert not trial.editor.highlights
    assert trial.verdict.text().startswith("No code")


def test_a_passage_is_saved_as_a_picture(example, answer, tmp_path):
    for name in "passage.svg", "passage.png":
        answer(tmp_path / name)
        example.requested.emit("page_picture")
    assert "Tallgrass" in (tmp_path / "passage.svg").read_text(encoding="utf-8")
    assert QImage(tmp_path / "passage.png").width() > 1500


def test_the_side_arrows_go_from_code_to_code(qtbot, window, example):
    view, given = window.reader.view, example.results.predicted == 1
    example.hidden = {category.id for category in example.categories[1:]}
    first, second, *_ = [row for row in view.rows.tolist() if given[row, 0]]
    visited = []
    for key in Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Left:
        qtbot.keyClick(view, key)
        visited.append(example.row)
    assert visited == [first, second, first, first]


def test_the_selected_sentence_stays_in_view_when_the_reader_shrinks(window, example, settle):
    view = window.reader.view
    example.select(20)
    settle()
    example.set_coding("Kim", blind=False)
    settle()
    assert dict(view.visible_blocks())[20] + view.height_of(20) <= view.viewport().height()

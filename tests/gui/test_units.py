import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from lvm_core.corpus.corpus import Unit
from lvm_core.importing.corpus import read_corpus
from lvm_core.study.edits import documents as edits
from lvm_core.study.edits.codebook import add_category, move_category
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from lvm_gui.reader.deleting import DeleteDialog
from lvm_gui.reader.flow import LEFT_OUT
from lvm_gui.workspace import Purpose

TALK = (
    "document,speaker,time,text,wealth\n"
    "a,Ann,0:01,How do you live?,0\na,Bob,0:04,Rents are high.,1\na,Bob,0:06,We manage.,0\n"
    "a,Ann,0:09,And then?,0\nb,Ann,0:01,Is zorblat dear?,1\nc,Bob,0:02,It rains.,0\n"
)


@pytest.fixture
def read(window, settle, tmp_path):
    """Call it with the texts of some documents, to code them blind for one category."""

    def open_texts(*texts):
        paths = [tmp_path / f"{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        window.workspace.open(Study.new(Project(read_corpus(paths).corpus)))
        window.workspace.apply(add_category("wealth"))
        window.workspace.set_coding("Kim", blind=True)
        settle()
        return window.workspace

    return open_texts


def blocks(view):
    return [view.page.block(number) for number in range(len(view.flow))]


def test_changing_the_unit_keeps_the_place_and_names_the_unit(window, read, settle, qtbot):
    workspace, heading = read("One.", "It is new. It is long.\n\nRents rise. We pay."), window.reader.heading
    workspace.show_in_document(4)
    qtbot.keyClicks(window.reader.view, "1")
    heading.unit.menu().aboutToShow.emit()
    next(action for action in heading.unit.menu().actions() if action.text() == "Paragraph").trigger()
    settle()
    assert workspace.corpus.units.texts[workspace.row] == "Rents rise. We pay."
    assert heading.details.text() == "2 paragraphs"
    assert [(line.start, line.end) for line in blocks(window.reader.view)[1].underlines] == [(12, 19)]


def test_a_long_document_is_laid_out_in_pieces_that_lose_nothing(window, read, settle, qtbot):
    text = "\n\n".join(" ".join(f"Word {p} {s} is here." for s in range(p * 37 % 200 + 1)) for p in range(30))
    workspace, view = read(text, "Next."), window.reader.view
    workspace.apply_large(edits.set_unit(Unit.DOCUMENT))
    settle()
    pieces = blocks(view)
    assert "".join(block.marked.text for block in pieces) == workspace.corpus.units.texts[0]
    assert max(len(block.marked.text) for block in pieces) < 4000
    for number, block in enumerate(pieces):
        assert (
            view.flow.block_of(0, block.stretch.start)
            == view.flow.block_of(0, block.stretch.end - 1)
            == number
        )
    qtbot.keyClicks(view, "1 ")
    assert (workspace.document, workspace.corpus.codings["Kim"].blind.tolist()) == (1, [[1], [-1]])


def test_sentences_are_split_and_joined(window, read, settle, qtbot):
    workspace = read("Rents rise we pay. It rains.")
    for _ in range(3):
        qtbot.keyClick(window.reader.view, Qt.Key.Key_Right, Qt.KeyboardModifier.ControlModifier)
    workspace.requested.emit("split")
    settle()
    assert (workspace.corpus.units.texts, workspace.row) == (["Rents rise", "we pay.", "It rains."], 1)
    workspace.requested.emit("join")
    settle()
    assert workspace.corpus.units.texts == ["Rents rise", "we pay. It rains."]


def test_a_speaker_who_is_left_out_stays_in_view_and_comes_back(window, load, settle, qtbot):
    workspace, view = load(TALK), window.reader.view
    workspace.apply_large(edits.set_speaker_left_out("Ann", True))
    settle()
    assert [(block.row, block.labels, block.marked.text) for block in blocks(view)] == [
        (LEFT_OUT, ("Ann", "0:01"), "How do you live?"),
        (0, ("Bob", "0:04"), "Rents are high."),
        (1, ("", "0:06"), "We manage."),
        (LEFT_OUT, ("Ann", "0:09"), "And then?"),
    ]
    _, block, top = view.placed()[3]
    qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=block.frame.translated(0, top).center().toPoint()
    )
    workspace.requested.emit("bring_back")
    settle()
    assert [block.row for block in blocks(view)] == [LEFT_OUT, 0, 1, 2]


def test_all_of_a_project_can_be_left_out_and_read(window, read, settle):
    workspace = read("Only this.")
    workspace.requested.emit("leave_out")
    settle()
    assert (len(workspace.corpus), [block.row for block in blocks(window.reader.view)]) == (0, [LEFT_OUT])


def test_short_documents_run_on_and_space_goes_to_the_next(window, read, qtbot):
    workspace = read(*(f"Answer {number}." for number in range(8)))
    qtbot.keyClicks(window.reader.view, "1 01 ")
    assert workspace.corpus.codings["Kim"].blind[:4, 0].tolist() == [1, 0, 1, -1]
    assert window.reader.view.rows.tolist() == list(range(8))
    assert workspace.document == window.documents.view.currentIndex().row() == 3


def test_a_sampled_unit_shows_its_neighbours(window, load):
    load(TALK).show_units("Sample", np.array([1, 4]), purpose=Purpose.SAMPLE)
    assert [[placed.note.text for placed in block.notes[1:]] for block in blocks(window.reader.view)] == [
        ["How do you live?", "We manage."],
        [],
    ]


def test_right_to_left_text_aligns_right(window, read):
    read("BBC قالت إن الاقتصاد تحسن.\n\nIt is English.")
    arabic, english = (block.marked.layout.lineAt(0) for block in blocks(window.reader.view))
    assert arabic.naturalTextRect().right() == pytest.approx(arabic.width(), abs=1)
    assert english.naturalTextRect().left() == 0


def test_deleting_and_renaming_other_documents_keeps_the_place(window, load, settle, answer):
    workspace = load(TALK, train=True)
    workspace.show_document(2)
    workspace.apply_large(edits.delete_documents([0]))
    settle()
    answer("Weather")
    workspace.requested.emit("rename_document")
    settle()
    assert (workspace.document, workspace.row, window.reader.heading.title.text()) == (1, 1, "Weather")
    assert len(workspace.results.probabilities) == 2


@pytest.mark.parametrize("final", [False, True])
def test_only_a_final_deletion_cannot_be_undone(window, load, settle, final):
    workspace = load(TALK, train=True)
    workspace.show_document(1)
    workspace.requested.emit("delete_documents")
    dialog = window.findChild(DeleteDialog)
    dialog.final.setChecked(final)
    dialog.delete.click()
    settle()
    assert [document.name for document in workspace.corpus.units.documents] == ["a", "c"]
    assert workspace.results.explain(["zorblat"]).seen.any() != final
    assert workspace.earlier is None
    assert (workspace.study.undo_label is None) == final


def test_the_chosen_category_is_followed_when_the_codebook_is_reordered(example):
    wealth = example.categories[5]
    example.show_units("Some", np.arange(3), column=5)
    example.apply(move_category(wealth.id, None, before=example.categories[0].id))
    assert example.categories[0].name == wealth.name
    assert example.column == example.listing.column == 0


def test_a_change_of_unit_is_taken_back_in_the_background(read, settle):
    workspace = read("It is new. It is long.")
    workspace.apply_large(edits.set_unit(Unit.DOCUMENT))
    settle()
    for step, units in (workspace.undo, 2), (workspace.redo, 1):
        step()
        assert workspace.rewriting
        step()  # A key that is held down must not run ahead of the screen.
        settle()
        assert (len(workspace.corpus), len(workspace.corpus.categories)) == (units, 1)


def test_a_long_document_can_be_finished(window, read, press, qtbot):
    read("Rents rise. " * 1500)
    qtbot.keyClicks(window.reader.view, "1")
    press("Finish document")
    assert "Finished" in [own.text() for own in window.reader.findChildren(QPushButton) if own.isVisible()]

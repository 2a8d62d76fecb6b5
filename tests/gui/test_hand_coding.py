import pytest
from PySide6.QtCore import Qt

from lvm_core.arrays import MISSING
from lvm_gui.dialogs.codebook.editor import CodebookDialog

UNCODED = "document,text\nd,First one.\nd,Second one.\nd,Third one.\nd,Fourth one.\n"


@pytest.fixture
def coding_as_kim(answer):
    answer("Kim")


def test_starting_from_nothing(qtbot, window, load, settle, coding_as_kim):
    workspace = load(UNCODED)
    workspace.requested.emit("coding")
    settle()
    codebook = window.findChild(CodebookDialog)
    for name in "justice", "wealth":
        codebook.add()
        qtbot.keyClicks(codebook.details.name, name)
        qtbot.keyClick(codebook.details.name, Qt.Key.Key_Return)
    codebook.accept()
    qtbot.keyClicks(window.reader.view, "12 0")
    assert [category.name for category in workspace.categories] == ["justice", "wealth"]
    assert workspace.corpus.codings["Kim"].blind.tolist() == [[1, 1], [0, 0], [-1, -1], [-1, -1]]
    qtbot.keyClicks(window.reader.view, "2")
    workspace.requested.emit("finish")
    assert workspace.corpus.codings["Kim"].blind.tolist() == [[1, 1], [0, 0], [0, 1], [0, 0]]
    workspace.requested.emit("undo")
    assert workspace.corpus.codings["Kim"].blind[3].tolist() == [-1, -1]


def test_a_code_records_whether_the_model_was_in_view(qtbot, window, example, settle, coding_as_kim):
    view = window.reader.view
    example.requested.emit("coding")
    qtbot.keyClicks(view, "1")
    example.requested.emit("blind")
    far = int(example.corpus.units.rows_of(3)[0])
    qtbot.keyClicks(view, " 1")
    example.show_in_document(far)
    qtbot.keyClicks(view, "1")
    coding = example.corpus.codings["Kim"]
    assert (coding.blind[0, 0], coding.informed[0, 0]) == (MISSING, 1)
    assert (coding.blind[1, 0], coding.informed[1, 0]) == (MISSING, 1)  # It was on screen too.
    assert (coding.blind[far, 0], coding.informed[far, 0]) == (1, MISSING)


def test_blind_mode_hides_the_model_and_the_other_coders(window, example, settle, open_panel, coding_as_kim):
    why, view = open_panel("Why"), window.reader.view
    example.requested.emit("blind")
    settle()
    assert view.page.margin.names == ["Kim"]
    assert not any(view.marks.highlights(row) for row in view.rows.tolist())
    assert not why.gauges.isVisible()
    assert not window.documents.entries.overview.counts.any()
    assert "F1" not in window.model_status.summary.text()


def test_suggested_sentences_stay_out_of_scores(qtbot, window, load, settle, coding_as_kim):
    coded = [f"d{n % 3},{'fair' if n % 2 else 'dull'} thing {n},{n % 2}" for n in range(30)]
    workspace = load(
        "\n".join(["document,text,justice", *coded, "new,fair or dull,", "new,a thing,"]), train=True
    )
    workspace.requested.emit("blind")
    workspace.requested.emit("unsure")
    settle()
    assert workspace.row in (30, 31)
    qtbot.keyClicks(window.reader.view, "1")
    assert workspace.corpus.training_codes()[workspace.row, 0] == 1
    assert workspace.results.truth[workspace.row, 0] == MISSING


def test_settling_a_dispute_keeps_both_coders_codes(example, open_panel, settle):
    why, (first, second) = open_panel("Why"), example.corpus.codings.values()
    rows, columns = ((first.blind == 0) & (second.blind == 1)).nonzero()
    row, column = int(rows[0]), int(columns[0])
    example.select(row, column)
    settle()
    why.correction.yes.click()
    assert example.corpus.training_codes()[row, column] == 1
    assert [coding.latest[row, column] for coding in example.corpus.codings.values()] == [0, 1, 1]
    assert example.results.out_of_date


def test_a_dispute_shows_no_answer_until_it_is_settled(load, open_panel, press):
    rows = [f"d{n},{coder},Money {n}.,{int(coder == 'A')}\n" for n in range(4) for coder in "AB"]
    load("document,coder,text,wealth\n" + "".join(rows), train=True)
    correction = open_panel("Why").correction
    assert not (correction.yes.isChecked() or correction.no.isChecked())
    press("No", correction)
    assert (correction.yes.isChecked(), correction.no.isChecked()) == (False, True)


@pytest.mark.parametrize("trained", [False, True])
def test_undoing_an_import_while_coding_its_document(window, load, settle, press, answer, tmp_path, trained):
    workspace = load("document,text,wealth\na,Money.,1\nb,Rain.,0\n", train=trained)
    (tmp_path / "speech.txt").write_text("It is new. It is long. It is uncoded.", encoding="utf-8")
    answer(tmp_path / "speech.txt")
    press("Add documents")
    press("Import")
    workspace.set_coding("Kim", blind=False)
    settle()
    workspace.undo()
    settle()
    assert window.reader.view.rows.tolist() == [1]

import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QToolButton

from lvm_core.importing import valueeval
from lvm_core.importing.corpus import read_corpus
from lvm_core.importing.options import Blanks
from lvm_gui.dialogs.importing import flow
from lvm_gui.dialogs.importing.dialog import ImportDialog

TABLE = "Survey\nid;Text;justice;female\n1;It’s <b>fair</b>;x;1\n2;Two;;0\n3;;;1\n"


@pytest.fixture
def start(window, settle, tmp_path):
    """Call it with {name: content} to get the dialog for those files."""

    def open_dialog(files, add=None):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        flow.start_import(window, window.workspace, [tmp_path / name for name in files], add)
        settle()
        return next(dialog for dialog in window.findChildren(ImportDialog) if dialog.isVisible())

    return open_dialog


@pytest.fixture
def finish(window, settle):
    def press_import(dialog):
        settle()
        dialog.import_button.click()
        settle()
        return window.workspace.corpus

    return press_import


@pytest.fixture
def set_role(qtbot, settle):
    def choose(dialog, row, title):
        columns = dialog.table_page.columns
        place = columns.visualRect(columns.model().index(row, 1)).center()
        qtbot.mouseClick(columns.viewport(), Qt.MouseButton.LeftButton, pos=place)
        assert columns.menu.isVisible()
        next(action for action in columns.menu.actions() if action.text() == title).trigger()
        columns.menu.close()
        settle()

    return choose


def pick(choice, text):
    choice.setCurrentIndex(choice.findText(text, Qt.MatchFlag.MatchContains))


def test_an_ordinary_file_takes_one_click(start, finish, answer, settle, tmp_path):
    dialog = start({"a.csv": TABLE.encode("cp1252")})
    assert "It’s <b>fair</b>" in dialog.outcome.units.toPlainText()
    assert "skipped 1 line without a text (5)" in dialog.outcome.summary.toPlainText()
    assert [number.text() for number, _ in dialog.outcome.figures] == ["2", "2", "2", "1", ""]
    answer(tmp_path / "skipped.csv")
    dialog.outcome.save.click()
    assert finish(dialog).training_codes().tolist() == [[1, 1], [0, 0]]
    assert "a.csv,line 5,without a text" in (tmp_path / "skipped.csv").read_text("utf-8")


def test_every_guess_can_be_corrected(start, finish, set_role, qtbot, window):
    dialog = start({"a.csv": TABLE})
    set_role(dialog, 3, "Variable")
    dialog.table_page.blanks.setCurrentIndex(list(Blanks).index(Blanks.NOT_CODED))
    qtbot.keyClicks(dialog.table_page.coder, "Ann")
    pick(dialog.language, "German")
    corpus = finish(dialog)
    assert (corpus.codings["Ann"].blind.tolist(), corpus.variables) == ([[1], [-1]], {"female": ["1", "0"]})
    assert window.workspace.project.settings.language == "de"


def test_another_encoding_is_picked_beside_the_preview(start, settle):
    dialog = start({"a.csv": "text\nСвобода важна\n".encode("cp1251")})
    pick(dialog.encoding, "Cyrillic")
    settle()
    assert "Свобода важна" in dialog.outcome.units.toPlainText()


def test_a_problem_blocks_the_import_until_it_is_put_right(start, set_role, finish):
    rows = "".join(f"{n},We all want thing {n},{n % 2 if n else 2}\n" for n in range(20))
    dialog = start({"a.csv": "n,What do you want?,kids\n" + rows})
    assert dialog.questions.buttons[0].text() == "It is a variable"
    assert not dialog.import_button.isEnabled()
    set_role(dialog, 2, "Variable")
    assert finish(dialog).units.texts[0] == "We all want thing 0"


def test_a_damaged_file_and_cancel_change_nothing(start, load, settle):
    workspace = load("text,a\nOne,1\n")
    before = workspace.project
    dialog = start({"a.docx": "not Word"})
    assert "a.docx: the file is damaged" in dialog.problem.text()
    dialog.reject()
    start({"b.txt": "Fine."}).reject()
    settle()
    assert workspace.project is before


def test_files_are_added_only_when_the_user_says_so(start, finish, load, settle):
    workspace = load("text,a\nOne,1\n")
    opened = start({"talk.txt": "We talk. We listen."})
    assert not opened.destination.value
    opened.reject()
    assert finish(start({"talk.txt": "We talk. We listen."}, add=True)).units.texts == [
        "One",
        "We talk.",
        "We listen.",
    ]
    workspace.undo()
    settle()
    dialog = start({"bob.csv": "text,a\nOne,0\n"})
    assert not dialog.destination.value
    pick(dialog.destination, "Add")
    assert list(finish(dialog).codings) == ["coder", "bob"]


def test_the_choices_for_a_refi_project(start, finish, tmp_path, qtbot):
    selection = '<PlainTextSelection startPosition="5" endPosition="9"><Coding creatingUser="a">'
    xml = f"""<Project origin="NVivo"><Users><User guid="a" name="Ann"/></Users><CodeBook><Codes>
    <Code guid="v" name="Values"><Code guid="j" name="Justice"/></Code><Code guid="x" name="Aside"/></Codes>
    </CodeBook><Sources>
    <TextSource name="d"><PlainTextContent>📌📌 fair. Not so.</PlainTextContent>{selection}
    <CodeRef targetGUID="j"/></Coding></PlainTextSelection></TextSource>
    <TextSource name="e"><PlainTextContent>Read too.</PlainTextContent></TextSource></Sources></Project>"""
    with zipfile.ZipFile(tmp_path / "made.zip", "w") as archive:
        archive.writestr("p.qde", xml)
    dialog = start({"p.qdpx": (tmp_path / "made.zip").read_bytes()})
    page = dialog.project_page
    assert page.passages.document().find("fair").charFormat().fontUnderline()
    page.merge.click()
    page.items["x"].setCheckState(0, Qt.CheckState.Unchecked)
    page.finished.setData(page.finished.index(1, 1), Qt.CheckState.Checked, Qt.ItemDataRole.CheckStateRole)
    corpus = finish(dialog)
    assert [category.name for category in corpus.categories] == ["Values"]
    assert corpus.training_codes().tolist() == [[1], [0], [0]]


def test_the_public_corpus_opens_as_a_project(window, settle, monkeypatch, tmp_path):
    (tmp_path / "a.csv").write_text("text,Face\nOne,1\n", encoding="utf-8")
    monkeypatch.setattr(valueeval, "fetch_valueeval", lambda *_: read_corpus([tmp_path / "a.csv"]))
    monkeypatch.setattr(flow, "confirm", lambda *_: True)
    window.workspace.requested.emit("public_corpus")
    settle()
    assert window.workspace.corpus.units.texts == ["One"]


def test_a_doubt_is_a_question_and_its_answer_can_be_taken_back(start, finish, settle):
    dialog = start({"a.csv": "id,text,person,a\n1,One,ann,1\n1,One,bob,0\n"})
    for take_back in True, False:
        assert dialog.questions.isVisible() and not dialog.import_button.isEnabled()
        next(own for own in dialog.questions.buttons if "names the coder" in own.text()).click()
        settle()
        assert not dialog.questions.isVisible()
        if take_back:
            dialog.ask_again.click()
            settle()
    assert list(finish(dialog).codings) == ["ann", "bob"]


def test_the_unit_and_the_interviewer(start, finish, settle):
    talk = "Interviewer: What matters?\nAnn: Pay. And rest.\nInterviewer: Why?\nAnn: I am tired.\n"
    dialog = start({"talk.txt": talk})
    pick(dialog.unit, "turn")
    dialog.speakers[0].click()
    assert finish(dialog).units.texts == ["Pay. And rest.", "I am tired."]


def test_variables_alone_show_one_figure(start, load):
    load("document,text,a\nd,One,1\n")
    dialog = start({"people.csv": "document,age,job\nd,34,works in a shop\n"}, add=True)
    shown = [(number.text(), noun.text()) for number, noun in dialog.outcome.figures if number.isVisible()]
    assert shown == [("+2", "variables")]


def test_a_question_takes_no_colon_and_an_addition_is_announced(window, load, start, finish):
    load("text,a\nOne,1\n")
    dialog = start({"more.csv": "document,question,text\nr1,Why?,Rents\nr2,Why?,Jobs\n"}, add=True)
    assert "Why? Rents" in dialog.outcome.units.toPlainText()
    finish(dialog)
    assert window.statusBar().currentMessage().startswith("Added")


def test_the_file_dialogs_arrows_show_on_a_dark_page(qtbot, themed):
    qtbot.addWidget(dialog := QFileDialog(options=QFileDialog.Option.DontUseNativeDialog))
    dialog.show()
    for name in "backButton", "forwardButton", "toParentButton":
        image = dialog.findChild(QToolButton, name).icon().pixmap(16, 16).toImage()
        pixels = [image.pixelColor(x, y) for x in range(16) for y in range(16)]
        assert min(pixel.lightness() for pixel in pixels if pixel.alpha() > 200) > 100

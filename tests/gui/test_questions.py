"""Review and disputes, and what counts as having been seen."""

import gc
import weakref

import numpy as np
import pytest

from lvm_core.arrays import MISSING
from lvm_core.study.edits.coding import correct
from lvm_core.study.study import Study
from lvm_gui.workspace import Purpose

FILLER = "and then some more words follow here to make it long " * 4


def two_coders():
    """A and B differ on the last of each document's six sentences."""
    lines = [
        f"d{d},{coder},{'Money' if n % 2 else 'Rain'} {d} {n} {FILLER},{n % 2 * (n < 5 or coder == 'A')}"
        for d in range(4)
        for n in range(6)
        for coder in "AB"
    ]
    return "\n".join(["document,coder,text,wealth", *lines])


@pytest.mark.parametrize("trained", [False, True])
def test_a_consensus_is_scored_unless_the_model_was_on_screen(qtbot, window, load, settle, trained):
    workspace, reader = load(two_coders(), train=trained), window.reader
    workspace.show_in_document(11)
    settle()
    workspace.show_units("Disputes", np.array([11, 17, 23]), purpose=Purpose.DISPUTES)
    settle()
    assert reader.view.page.margin.names == ["A", "B"]
    qtbot.keyClicks(reader.view, "nn")
    assert reader.question_bar.progress.text().startswith("1 dispute left")
    workspace.show_in_document(23)
    settle()
    assert workspace.visible_results is None
    reader.go_back()
    qtbot.keyClicks(reader.view, "y")
    consensus = workspace.corpus.codings["consensus"]
    assert consensus.latest[[11, 17, 23], 0].tolist() == [0, 0, 1]
    assert consensus.blind[[11, 17, 23], 0].tolist() == [MISSING if trained else 0, 0, 1]
    reader.go_back()
    assert (workspace.visible_results is not None) == trained


def test_the_coder_blind_and_what_was_seen_outlast_reopening(qtbot, window, load, settle, tmp_path):
    workspace, path = load(two_coders()), tmp_path / "study.lvmproj"
    workspace.set_coding("Kim", blind=True)
    workspace.study.save_as(path)
    workspace.open(Study.new())
    workspace.open(Study.open(path))
    settle()
    assert (workspace.coder, workspace.blind) == ("Kim", True)
    for row in 1, 7:
        workspace.show_in_document(row)
        qtbot.keyClicks(window.reader.view, "1")
    assert workspace.corpus.codings["Kim"].blind[[1, 7], 0].tolist() == [MISSING, 1]


def test_a_coders_own_codes_on_screen_spoil_nothing(qtbot, window, load):
    workspace = load("document,coder,text,wealth\na,Kim,Money.,0\na,Kim,Rain.,1\n")
    workspace.set_coding("kim", blind=False)
    qtbot.keyClicks(window.reader.view, "1")
    assert workspace.corpus.scoring_codes()[0, 0] == 1


def test_review_asks_for_the_likeliest_and_its_answers_stay_out_of_scores(
    qtbot, window, load, settle, answer
):
    coded = [f"d{n % 3},{'fair' if n % 2 else 'dull'} thing {n},{n % 2},{n % 3 // 2}" for n in range(30)]
    uncoded = [f"new,{'fair' if n % 20 == 7 else 'dull'} matter {n},," for n in range(200)]
    workspace = load("\n".join(["document,text,justice,other", *coded, *uncoded]), train=True)
    answer("Kim")
    workspace.review(0)
    settle()
    asked = []
    for key in "y n":
        asked.append(workspace.row)
        qtbot.keyClicks(window.reader.view, key)
    assert all("fair" in text for text in workspace.corpus.units.texts_of(np.array(asked)))
    assert workspace.corpus.training_codes()[asked].tolist() == [[1, -1], [-1, -1], [0, -1]]
    assert (workspace.corpus.scoring_codes()[30:] == MISSING).all()
    assert workspace.corpus.picked == {asked[0], asked[2]}
    assert window.reader.question_bar.progress.text() == "1 example found in 2 answers"
    workspace.undo()
    assert workspace.row == asked[2]


def test_codes_are_called_suggestions_until_they_are_checked(window, load, open_panel):
    load("document,text,wealth\na,Money.,1\nb,Rain.,0\nc,More money.,\n", train=True)
    assert open_panel("Why").verdict.text().lower().startswith(("suggested", "not suggested"))
    assert window.reader.view.page.margin.names[-1] == "Suggested"


def test_retraining_keeps_no_run_but_the_last_two(window, load, settle, open_panel):
    """The application collects only young garbage while it is in use, so a cycle would be a leak."""
    workspace, runs = load(two_coders(), train=True), []
    open_panel("Why")
    gc.disable()
    try:
        for number in range(5):
            runs.append(weakref.ref(workspace.run))
            workspace.apply(correct(number, "A", 0, not number % 2))
            window.training.train()
            settle()
        assert [run() is not None for run in runs] == [False] * 4 + [True]
    finally:
        gc.enable()

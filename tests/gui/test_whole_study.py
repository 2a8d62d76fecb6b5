"""One study from start to finish, in the real window."""

import csv

import numpy as np
from PySide6.QtCore import Qt

from lvm_core.study.edits.codebook import define_category, rename_category
from lvm_core.study.opening import EXAMPLE_TABLE
from lvm_gui.dialogs.changes import ChangesDialog
from lvm_gui.dialogs.importing.dialog import ImportDialog
from lvm_gui.dialogs.teams.merging import MergeCopyDialog
from lvm_gui.dialogs.teams.sending import SendDialog
from lvm_gui.reader.coding import CODING_KEYS

AUDIT_SIZE = 60


def write_half_coded(path):
    """The example with its last eight documents uncoded. Returns the withheld codes by sentence id."""
    with EXAMPLE_TABLE.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    uncoded = list(dict.fromkeys(row[1] for row in rows))[12:]
    withheld = {row[0]: row[5:] for row in rows if row[1] in uncoded and row[3].startswith("Coder A")}
    kept = [row for row in rows if row[1] not in uncoded or row[3].startswith("Coder A")]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [header, *(r[:5] + [""] * 6 if r[0] in withheld else r for r in kept)]
        )
    return withheld


def test_a_whole_study(qtbot, window, settle, answer, open_panel, click_cell, press, tmp_path):
    workspace, view = window.workspace, window.reader.view

    def request(action, reply=None):
        answer(reply)
        workspace.requested.emit(action)
        settle()

    withheld = write_half_coded(tmp_path / "hearing.csv")
    request("open", tmp_path / "hearing.csv")
    window.findChild(ImportDialog).import_button.click()
    settle()
    assert (len(workspace.corpus), len(workspace.categories)) == (800, 6)

    request("train")
    truth = workspace.results.truth
    click_cell(open_panel("Errors").table, 5, 1)
    row = workspace.row
    assert (truth[row, 5], workspace.results.predicted[row, 5]) == (0, 1)
    assert 5 in [highlight.column for highlight in view.marks.highlights(row)]

    answer("Kim")
    open_panel("Why").correction.yes.click()
    assert (workspace.corpus.training_codes()[row, 5], workspace.results.out_of_date) == (1, True)
    request("undo")
    assert (workspace.corpus.training_codes()[row, 5], workspace.results.out_of_date) == (0, False)
    request("redo")
    request("train")
    assert (workspace.corpus.training_codes()[row, 5], workspace.results.out_of_date) == (1, False)
    assert (workspace.results.truth == truth).all()
    request("changes")
    assert len(window.findChild(ChangesDialog).table.table.rows) == 7

    groups = open_panel("Groups")
    groups.card.size_box.setValue(AUDIT_SIZE)
    groups.card.start.click()
    settle()
    sample = workspace.listing.rows
    assert (len(sample), workspace.blind) == (AUDIT_SIZE, True)
    for sampled in sample:
        codes = withheld[workspace.corpus.units.ids[sampled]]
        qtbot.keyClicks(
            view, "".join(key for key, code in zip(CODING_KEYS, codes, strict=False) if code == "1")
        )
        qtbot.keyClick(view, Qt.Key.Key_Space)
    settle()
    press("Show the corrected shares")
    press("Differences", groups)
    groups.as_table.click()
    settle()
    assert not groups.card.warning.isVisible()
    assert all(any(cell.interval for cell in line) for line in groups.table.table.rows)

    request("export", tmp_path / "codes.csv")
    with (tmp_path / "codes.csv").open(encoding="utf-8-sig", newline="") as file:
        by_model = [line for line in csv.DictReader(file) if line["coder"].startswith("model:lvm")]
    assert [int(line["wealth"]) for line in by_model] == workspace.results.predicted[:, 5].tolist()

    before = workspace.results
    request("save", tmp_path / "hearing.lvmproj")
    request("example")
    request("open", tmp_path / "hearing.lvmproj")
    after = workspace.results
    assert after is not before
    assert np.array_equal(after.probabilities, before.probabilities)
    assert np.array_equal(after.corpus.training_codes(), before.corpus.training_codes())
    assert np.array_equal(workspace.project.audit.rows, before.project.audit.rows)
    assert any(view.marks.highlights(row) for row in view.rows.tolist())

    request("send", tmp_path / "for Lee.lvmproj")
    sending = window.findChild(SendDialog)
    sending.how_many.setValue(2)
    settle()
    press("Save their copy…", sending)
    freedom, wealth = workspace.categories[0], workspace.categories[5]
    workspace.apply(define_category(wealth.id, "Mine"))

    request("open", tmp_path / "for Lee.lvmproj")
    assert (workspace.blind, workspace.corpus.codings, workspace.run) == (True, {}, None)
    assert len(workspace.corpus.units.documents) == 2
    assert workspace.coder == str(tmp_path / "for Lee.lvmproj"), "the answer to the question for a name"
    request("change_coder", "Lee")
    qtbot.keyClicks(view, "1")
    coded = workspace.corpus.units.texts[workspace.row]
    workspace.apply(define_category(wealth.id, "Theirs"))
    workspace.apply(rename_category(freedom.id, "liberty"))

    request("open", tmp_path / "hearing.lvmproj")
    request("add", tmp_path / "for Lee.lvmproj")
    merging = window.findChild(MergeCopyDialog)
    assert (merging.conflicts.rowCount(), merging.confirm.isEnabled()) == (1, False)
    assert "Lee" not in workspace.corpus.codings
    press("All theirs", merging)
    press("Merge", merging)
    corpus = workspace.corpus
    assert (corpus.categories[0].name, corpus.categories[5].definition) == ("liberty", "Theirs")
    assert corpus.codings["Lee"].blind[list(corpus.units.texts).index(coded)].tolist() == [1, 0, 0, 0, 0, 0]
    request("merge_copy", tmp_path / "for Lee.lvmproj")
    assert (workspace.corpus, window.findChild(MergeCopyDialog)) == (corpus, None)

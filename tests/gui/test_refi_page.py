from pathlib import Path

import pytest

from lvm_core.arrays import NO
from lvm_gui.dialogs.importing import flow
from lvm_gui.dialogs.importing.dialog import ImportDialog


@pytest.mark.parametrize(("answer", "noes"), [(0, 1), (1, 98)])
def test_the_dialog_asks_how_far_a_coder_read(answer, noes, window, settle):
    flow.start_import(
        window, window.workspace, [Path(__file__).parents[1] / "formats/cases/partly-coded.qdpx"]
    )
    settle()
    dialog = window.findChild(ImportDialog)
    assert dialog.project_page.blanks.isVisible()
    dialog.project_page.blanks.setCurrentIndex(answer)
    settle()
    dialog.import_button.click()
    settle()
    assert (window.workspace.corpus.codings["Ann"].blind == NO).sum() == noes

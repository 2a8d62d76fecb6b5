"""From five definitions and a folder of documents to highlights, in the real window.

`python -m tests.benchmarks.first_hour ../shared/data/speeches` needs the small encoder, and starts with no
stored vector. Each time runs from the user's act until the new highlights are on screen.
"""

import os
import sys
import tempfile
import time
from functools import partial

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from lvm_core.study.edits.coding import answer
from lvm_core.study.edits.edit import together
from lvm_gui.dialogs.codebook.editor import CodebookDialog
from lvm_gui.dialogs.codebook.entry import StartDialog
from lvm_gui.dialogs.importing.dialog import ImportDialog
from tests.benchmarks.speed.window import Driver

DEFINITIONS = """Health: Doctors, hospitals, illness, insurance and the cost of care.
Education: Schools, teachers, students and college.
Jobs: Work, wages and unemployment.
Security: War, terrorism, the armed forces and keeping the country safe.
Climate: Energy, pollution and the warming of the planet."""
TYPING_MS = 3000
"""Less than anybody needs to paste definitions and find a folder."""


class FirstHour(Driver):
    def timed(self, name, act, done=None):
        spent = time.process_time()
        seconds = self.until(name, act, done)
        spent = time.process_time() - spent
        print(
            f"{name}: {seconds:.2f} s, {spent:.2f} s of CPU, longest pause {1000 * self.pauses[name]:.0f} ms"
        )

    def settle(self, act=lambda: None):
        self.until("", act)

    def shows_highlights(self, word=None):
        results, rows = self.workspace.results, self.workspace.rows_in_view
        if not results or (word and word not in results.run.model.categories[0].examples):
            return False
        highlights = map(self.window.reader.view.marks.highlights, rows.tolist())
        return self.workspace.read_by_model(rows).all() and any(highlights)

    def import_and_read(self, folder):
        def choose_folder():
            next(b for b in dialog.findChildren(QPushButton) if "folder" in b.text()).click()

        def has_imported_and_shown():
            importing = self.window.findChild(ImportDialog)
            if importing and importing.isVisible():
                importing.import_button.click()
            return self.shows_highlights()

        self.window.training.set_automatic(True)
        self.settle(self.window.welcome.main_card.click)
        dialog = self.window.findChild(StartDialog)
        dialog.entry.text.setPlainText(DEFINITIONS)
        typed = time.perf_counter() + TYPING_MS / 1000
        self.until("", lambda: None, lambda: time.perf_counter() > typed and self.workspace.tasks.idle)
        QFileDialog.getExistingDirectory = lambda *_: folder
        self.timed("From choosing the folder to the first screenful", choose_folder, has_imported_and_shown)

    def add_example(self, when, word):
        self.workspace.requested.emit("codebook")
        self.until("", lambda: None, lambda: self.window.findChild(CodebookDialog) is not None)
        field = self.window.findChild(CodebookDialog).details.examples
        type_it = partial(QTest.keyClicks, field, f";{word};")
        self.timed(f"From typing an example, {when}", type_it, partial(self.shows_highlights, word))

    def code_at_random(self, count):
        """The model's own answers serve as codes: only the time counts here."""
        given, categories = self.workspace.results.predicted == 1, self.workspace.corpus.categories
        rows = np.random.default_rng(0).permutation(len(given))[:count]
        edits = (
            answer(rows[given[rows, column] == value], "Benchmark", category.id, value, True)
            for column, category in enumerate(categories)
            for value in (True, False)
        )
        self.workspace.apply(together("Code", *edits))
        self.settle(self.window.training.train)


def main(folder):
    application, driver = QApplication([]), FirstHour()
    driver.import_and_read(folder)
    driver.add_example("while the rest is encoded", "nurses")
    driver.timed("Until the rest is read", lambda: None)
    driver.add_example("with no codes", "medicine")
    for count, word in (100, "patients"), (1000, "vaccine"):
        driver.settle()
        driver.code_at_random(count)
        driver.add_example(f"with {count:,} codes", word)
    driver.window.close()
    application.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LVM_HOME"] = home
        main(sys.argv[1])

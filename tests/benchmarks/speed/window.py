"""The window: `window JOB FILE`. A response lasts from the user's act until its result is painted."""

import os
import statistics
import sys
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from lvm_gui.startup import start
from tests.benchmarks.speed.measure import tell


class Driver:
    """Runs the real event loop, and notes the longest time for which a 1 ms timer was kept waiting."""

    def __init__(self):
        self.window = start()
        self.window.resize(1366, 740)
        self.workspace = self.window.workspace
        self.workspace.tasks.failed.connect(lambda error: sys.exit(repr(error)))
        self.window.training.set_automatic(False)
        self.pauses = {}

    def until(self, name, act, done=None):
        """The time until `done`, or else until nothing is left to do."""
        loop, timer, ticks, calm = (
            QEventLoop(),
            QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer),
            [],
            [],
        )

        def tick():
            ticks.append(time.perf_counter())
            calm.append(done() if done else self.workspace.tasks.idle)
            if len(calm) > 2 and all(calm[-3:]):
                loop.quit()

        timer.timeout.connect(tick)
        ticks.append(time.perf_counter())
        act()
        timer.start()
        loop.exec()
        timer.stop()
        longest = max(after - before for before, after in pairwise(ticks))
        self.pauses[name] = max(longest, self.pauses.get(name, 0))
        return ticks[-2] - ticks[0]

    def once(self, name, act, done=None):
        tell(name, self.until(name, act, done))
        self.until(name, lambda: None)

    def repeatedly(self, name, acts, done=None):
        times = []
        for act in acts:
            times.append(self.until(name, act, done))
            self.until(name, lambda: None)
        tell(name, statistics.median(times))

    def has_highlights(self):
        view = self.window.reader.view
        return any(view.marks.highlights(int(view.rows[block])) for block, _ in view.visible_blocks())

    def request(self, action):
        return lambda: self.workspace.requested.emit(action)

    def keep_default_model(self):
        """Or the window would go on to the context model, which `tests.benchmarks.first_hour` times."""
        from lvm_core.study.edits.settings import set_model_chosen

        self.workspace.apply(set_model_chosen(True))

    def finish(self):
        for name, pause in self.pauses.items():
            tell(f"pause: {name}", pause)
        self.window.close()


def first_start(_file):
    driver, started = Driver(), float(os.environ["STARTED"])
    QApplication.processEvents()
    tell("start to a usable window", time.time() - started)
    driver.until("example", driver.request("example"), driver.has_highlights)
    tell("start to the example's highlights", time.time() - started)
    driver.keep_default_model()
    driver.once("first training", driver.request("train"))
    driver.finish()


def study(table):
    from functools import partial

    import numpy as np

    from lvm_core.study import exporting
    from lvm_core.study.edits import settings as edits
    from lvm_gui.actions.file import open_paths
    from lvm_gui.dialogs.importing.dialog import ImportDialog
    from lvm_gui.side_panels import PANELS

    driver = Driver()
    window, workspace, reader = driver.window, driver.workspace, driver.window.reader

    def imported():
        if (dialog := window.findChild(ImportDialog)) and dialog.isVisible() and workspace.tasks.idle:
            dialog.import_button.click()
        return len(workspace.corpus) > 0

    driver.once("import", lambda: open_paths(window, [table]), imported)
    driver.keep_default_model()
    driver.once("train, with five folds", driver.request("train"))
    for title in PANELS:
        driver.once(f"open {title}", driver.request(title))
    driver.until("open Why", driver.request("Why"))
    typing = [
        partial(reader.trial.editor.insertPlainText, letter) for letter in "several important countries"
    ]
    driver.repeatedly("keystroke in Try a sentence", typing)
    driver.repeatedly("switch document", [partial(workspace.show_document, number) for number in range(1, 9)])
    driver.once(
        "list every sentence", lambda: workspace.show_units("All", np.arange(len(workspace.corpus)), 0)
    )
    search = window.documents.search.text

    def find(word):
        search.setText(word)
        search.returnPressed.emit()

    words = "country", "city", "war", "river", "king", "music", "school"
    driver.repeatedly("filter sentences", [partial(find, word) for word in words])
    workspace.show_document(0)
    driver.repeatedly("filter documents", [partial(find, word) for word in words])
    search.clear()
    workspace.show_document(0)
    metrics = window.side.panels["Metrics"]
    driver.until(
        "open Metrics",
        lambda: (window.side.show_panel("Metrics"), metrics.segments.choose(metrics.threshold)),
    )
    drags = [partial(workspace.preview, edits.set_threshold(0, share / 20)) for share in range(2, 15)]
    driver.repeatedly("drag a threshold", drags, lambda: True)
    driver.until(
        "open Why", lambda: (window.side.show_panel("Why"), workspace.set_coding("Kim", blind=False))
    )
    driver.repeatedly(
        "code a sentence", [partial(reader.view.typed.emit, key) for key in "12 0 3"], lambda: True
    )
    driver.once("label attributes", driver.request("layer"))
    export = partial(
        exporting.export_codes, table.with_name("export.csv"), workspace.corpus, workspace.results
    )
    driver.once("export", lambda: workspace.tasks.start(export))
    driver.once(
        "save",
        lambda: workspace.tasks.start(lambda _: workspace.study.save_as(table.with_suffix(".lvmproj"))),
    )
    driver.finish()


def reopen(table):
    from lvm_gui.actions.file import open_paths

    driver = Driver()
    driver.once(
        "reopen", lambda: open_paths(driver.window, [table.with_suffix(".lvmproj")]), driver.has_highlights
    )
    driver.finish()


if __name__ == "__main__":
    application = QApplication([])
    globals()[sys.argv[1]](Path(sys.argv[2]))

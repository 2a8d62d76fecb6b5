"""Whether the window's cost stays flat.

`python -m tests.benchmarks.reader keys`: a keystroke's processor time, at 1,000 and at 100,000 sentences.
`python -m tests.benchmarks.reader memory TABLE [MODEL]`: resident memory over 200 retrainings. Linux only.
"""

import ctypes
import os
import random
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from lvm_core.importing.corpus import read_corpus
from lvm_core.study.project import Project
from lvm_core.study.run import train_run
from lvm_core.study.study import Study
from tests.benchmarks.speed.window import Driver

SHAPES = {"documents of 200": 200, "one document": 10**9, "short answers": 1}
FIELDS = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"


class Mallinfo(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in FIELDS.split()]


def made_up(folder, sentences, per_document):
    """Every tenth sentence is coded."""
    draw, words = random.Random(0), [f"word{number}" for number in range(2000)]
    lines = ["document,text,first,second,third"]
    for number in range(sentences):
        own = draw.choices(words, k=18)
        codes = [str(int(any(w.endswith(f"{c}1") for w in own))) * (number % 10 == 0) for c in range(3)]
        lines.append(",".join([f"d{number // per_document}", " ".join(own) + ".", *codes]))
    path = Path(folder, "table.csv")
    path.write_text("\n".join(lines), encoding="utf-8")
    return Project(read_corpus([path]).corpus)


def keys(driver, folder):
    view = driver.window.reader.view
    for shape, per_document in SHAPES.items():
        for sentences in 1000, 100_000:
            project = made_up(folder, sentences, per_document)
            driver.workspace.open(Study.new(project), train_run(project))
            driver.until("start", lambda: driver.workspace.set_coding("Kim", blind=False))
            times = []
            for key in "12 0 3 " * 6:
                began = time.thread_time()
                view.typed.emit(key)
                QApplication.processEvents()
                times.append(time.thread_time() - began)
                driver.until("rest", lambda: None)
            print(f"{shape}, {sentences:,} sentences: {1000 * statistics.median(times):.1f} ms", flush=True)


def memory(driver, _folder, table, model="lvm"):
    workspace, view = driver.workspace, driver.window.reader.view
    project = Project(read_corpus([Path(table)]).corpus)
    workspace.open(
        Study.new(replace(project, settings=replace(project.settings, name=model), model_chosen=True))
    )
    workspace.set_coding("Kim", blind=False)
    for number in range(1, 201):
        workspace.show_in_document(number * 7)
        view.typed.emit("1")
        earlier = workspace.run
        driver.until("train", driver.request("train"), lambda old=earlier: workspace.run is not old)
        driver.until("rest", lambda: None)
        if number in (1, 10, 50, 100, 150, 200):
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            print(
                f"after {number}: {resident / 1e6:.0f} MB resident, {allocated() / 1e6:.1f} MB in use",
                flush=True,
            )


def allocated():
    """Resident memory also holds what glibc has been given back and keeps for later."""
    mallinfo = ctypes.CDLL("libc.so.6").mallinfo2
    mallinfo.restype = Mallinfo
    found = mallinfo()
    return found.uordblks + found.hblkhd


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LVM_HOME"] = home
        application = QApplication([])
        driver = Driver()
        {"keys": keys, "memory": memory}[sys.argv[1]](driver, home, *sys.argv[2:])
        driver.window.close()

"""Set up the process so that the window stays responsive, and show it."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from lvm_core.study.choosing import warm_up
from lvm_gui.actions.file import open_paths
from lvm_gui.dialogs.messages import show_error
from lvm_gui.main_window import MainWindow
from lvm_gui.preferences import preferences
from lvm_gui.theme import theme
from lvm_gui.window import Window

_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0002
"""Each of the hundreds of calls into Python in one repaint waits this long behind a busy thread.

Windows may cut less than a millisecond to 0, so that waiting threads spin.
"""
_COLLECT_MS = 200
_WARM_UP_MS = 1500


class Application(QApplication):
    file_opened = Signal(Path)
    """macOS hands over a double-clicked file as an event, rather than on the command line."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def run(files: Sequence[Path]) -> int:
    application = Application(["LVM Explorer"])
    window = start()
    _open_handed_files(application, window)
    sys.excepthook = lambda kind, error, trace: show_error(application.activeModalWidget() or window, error)
    QTimer.singleShot(0, window, lambda: open_paths(window, files))
    return application.exec()


def start() -> Window:
    sys.setswitchinterval(_SWITCH_SECONDS)
    theme.install(str(preferences().value("appearance", "system")))
    window = MainWindow()
    window.show()
    _collect_garbage_on_this_thread(window)
    QTimer.singleShot(_WARM_UP_MS, window, lambda: _warm_up(window))
    return window


def _open_handed_files(application: Application, window: Window) -> None:
    """Files that are dropped on the icon together arrive one by one, and should make one import."""
    paths: list[Path] = []
    pause = QTimer(window, singleShot=True, interval=100)

    def open_all() -> None:
        handed, paths[:] = paths[:], []
        open_paths(window, handed)

    pause.timeout.connect(open_all)
    application.file_opened.connect(paths.append)
    application.file_opened.connect(lambda _: pause.start())


def _collect_garbage_on_this_thread(window: Window) -> None:
    """A collection that a background thread set off would destroy Qt objects on the wrong thread."""
    gc.freeze()
    gc.disable()
    ticks = QTimer(window, interval=_COLLECT_MS)
    ticks.timeout.connect(lambda: gc.collect(1))
    ticks.start()
    # A full collection can take a tenth of a second, so it waits until the user is elsewhere.
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.applicationStateChanged.connect(
        lambda state: state == state.ApplicationInactive and gc.collect()
    )


def _warm_up(window: Window) -> None:
    """While the user is still looking around, so that Train answers at once."""
    window.workspace.tasks.start(
        lambda _: warm_up(),
        failed=lambda error: None,  # Training meets the same cause, and reports it when it matters.
    )

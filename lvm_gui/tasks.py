"""The one way to run work in the background."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from lvm_core.progress import Cancelled, Progress

Result = TypeVar("Result")
_LONGEST_WAIT = 0.2
"""Seconds for which a task lets the window go first."""


@dataclass(eq=False)
class Task:
    title: str
    """Shown with a progress bar and Cancel. Empty for work that the user did not ask for by name."""
    key: Hashable
    owner: QObject | None
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    dropped: Callable[[Any], object]
    essential: bool
    """Its loss would lose the user's work, so it outlasts its project, and the window waits for it."""
    share: float = 0.0
    message: str = ""
    cancelled: bool = False
    thread: threading.Thread = field(init=False)

    def cancel(self) -> None:
        """The work stops at its next report, and its result never lands."""
        self.cancelled = True

    def report(self, share: float, message: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.share, self.message = share, message or self.message


def _build_qt_classes() -> None:
    """PySide builds a class on first use. If a task's import does so, the window may crash on half of one."""
    for module in QtCore, QtGui, QtWidgets:
        for name in dir(module):
            getattr(module, name)


class Tasks(QObject):
    changed = Signal()
    """A task with a title began or ended."""
    failed = Signal(object)
    """With the exception, unless the task has its own `failed`."""
    landed = Signal()
    """Any task has ended, and its result has been taken or dropped."""
    _ended = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        _build_qt_classes()
        self._running: list[Task] = []
        self._may_begin = threading.Event()
        self._may_begin.set()
        self._ended.connect(self._land, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = lambda result: None,
        *,
        title: str = "",
        key: Hashable = None,
        owner: QObject | None = None,
        failed: Callable[[Exception], object] | None = None,
        dropped: Callable[[Result], object] = lambda result: None,
        essential: bool = False,
    ) -> Task:
        """Run `work` on a thread, then `done` on the window's. `work` must not touch a widget.

        A task cancels and outwaits the earlier ones with its key. Its result is dropped if its owner is gone.
        `dropped` gets a result that will never land, to close what it holds open.
        """
        earlier = [task for task in self._running if key is not None and task.key == key]
        self._cancel(earlier)
        task = Task(title, key, owner, done, failed or self.failed.emit, dropped, essential)
        task.thread = threading.Thread(
            target=self._run, args=(task, work, earlier), name=title or "background"
        )
        self._running.append(task)
        task.thread.start()
        if title:
            self.changed.emit()
        return task

    def hold(self) -> None:
        """New tasks wait out the window's present step, which sharing the interpreter would stretch."""
        self._may_begin.clear()
        QTimer.singleShot(0, self, self._may_begin.set)

    @property
    def idle(self) -> bool:
        return not self._running

    @property
    def titled(self) -> list[Task]:
        return [task for task in self.running if task.title]

    @property
    def running(self) -> list[Task]:
        return [task for task in self._running if not task.cancelled]

    def find(self, key: Hashable) -> Task | None:
        return next((task for task in self.running if task.key == key), None)

    def is_running(self, key: Hashable) -> bool:
        return self.find(key) is not None

    def cancel(self, key: Hashable) -> None:
        self._cancel([task for task in self._running if task.key == key])

    def cancel_all(self) -> None:
        """But for the essential ones."""
        self._cancel([task for task in self._running if not task.essential])

    def stop(self) -> None:
        """Cancel everything, and wait for the threads to end."""
        self._cancel(self._running)
        for task in self._running:
            task.thread.join()

    def _cancel(self, tasks: list[Task]) -> None:
        for task in tasks:
            task.cancel()
        if any(task.title for task in tasks):
            self.changed.emit()

    def _run(self, task: Task, work: Callable[[Progress], object], earlier: list[Task]) -> None:
        self._may_begin.wait(_LONGEST_WAIT)
        for other in earlier:  # Or else quick typing would pile up the same slow first step many times over.
            other.thread.join()
        try:
            task.report(0, "")
            outcome = task.done, work(Progress(task.report))
        except Exception as error:
            outcome = task.failed, error
        self._ended.emit(task, outcome)

    def _land(self, task: Task, outcome: tuple[Callable[[Any], object], object]) -> None:
        task.thread.join()
        self._running.remove(task)
        receiver, value = outcome
        try:
            if not task.cancelled and (task.owner is None or isValid(task.owner)):
                receiver(value)
            elif not isinstance(value, Exception):
                task.dropped(value)
        finally:
            self.landed.emit()
            if task.title:
                self.changed.emit()

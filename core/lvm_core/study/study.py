"""An open project: the one path for its edits, their undoing, and their saving."""

import secrets
import threading
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lvm_core.errors import InputError
from lvm_core.folders import data_folder
from lvm_core.storage.corpus_parts import summary_of
from lvm_core.storage.project_file import SUFFIX, ProjectFile, is_open
from lvm_core.study.edits.edit import Edit
from lvm_core.study.project import Project
from lvm_core.study.saving import PHRASES, changed_parts, project_from
from lvm_core.study.undo import Step, teaches_the_same


class Study:
    """Every edit is on disk before it shows in `project`. A failure raises `InputError` and changes nothing.

    Any thread may call any method.
    """

    def __init__(self, file: ProjectFile, project: Project) -> None:
        self._file = file
        self.project = project
        self.notice = ""
        """What its user should know of how it opened."""
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._editing = threading.Lock()
        self._storing = threading.Lock()

    @classmethod
    def new(cls, project: Project | None = None) -> "Study":
        """A study without a name, kept in the application's own folder until it gets one."""
        project = project or Project()
        path = _unnamed_folder() / f"{secrets.token_hex(8)}{SUFFIX}"
        return cls(ProjectFile.create(path, changed_parts(None, project)), project)

    @classmethod
    def open(cls, path: Path, editing: bool = True) -> "Study":
        """Without `editing` it can only be read, and a window may have it open meanwhile."""
        file = ProjectFile.open(path, editing)
        try:
            return cls(file, project_from(file))
        except BaseException:
            file.close()
            raise

    @property
    def path(self) -> Path | None:
        """None while it has no name."""
        return None if self._file.path.parent == _unnamed_folder() else self._file.path

    @property
    def undo_label(self) -> str | None:
        return next((step.label for step in self._done[-1:]), None)

    @property
    def redo_label(self) -> str | None:
        return next((step.label for step in self._undone[-1:]), None)

    def apply(self, edit: Edit) -> Project:
        with self._editing:
            before, after = self.project, edit.change(self.project)
            if after is not before:
                if not teaches_the_same(before, after):
                    # Drawn and not counted, so no undoing, reopening or copying can repeat a revision.
                    after = replace(after, revision=secrets.randbits(53))
                self._move_to(after, edit.label, way_back=self._done)
                self._undone.clear()
            return self.project

    def undo(self) -> Project:
        return self._step(self._done, self._undone)

    def redo(self) -> Project:
        return self._step(self._undone, self._done)

    def store(self, name: str, parts: Mapping[str, bytes]) -> None:
        """Keep a result in place of the last of this name, all of it or none. No parts remove it."""
        with self._storing:
            self._file.store(name, parts)

    def stored(self, name: str) -> dict[str, bytes] | None:
        with self._storing:
            return self._file.stored(name)

    def save_as(self, path: Path) -> None:
        """Carry on in this file. A file that had a name stays behind as it is now."""
        with self._storing, self._editing:
            old, unnamed = self._file, self.path is None
            if path.resolve() == old.path:
                old.write(changed_parts(self.project, self.project))  # Fails if the file has been lost.
                return
            # Written from memory, so that this also rescues a project whose own file was lost.
            self._file = ProjectFile.create(path, changed_parts(None, self.project), results_of=old)
            old.close(delete=unnamed)

    def close(self, discard: bool = False) -> None:
        """An unnamed project stays for `recoverable`, unless it is empty or discarded."""
        with self._storing, self._editing:
            project = self.project
            empty = not (len(project.corpus) or project.corpus.categories or project.phrase_labels)
            self._file.close(delete=self.path is None and (discard or empty))

    def _step(self, steps: list[Step], way_back: list[Step]) -> Project:
        with self._editing:
            if steps:
                self._move_to(steps[-1].taken_from(self.project), steps[-1].label, way_back)
                steps.pop()
            return self.project

    def _move_to(self, project: Project, label: str, way_back: list[Step]) -> None:
        step = Step.towards(self.project, project, label)
        self._file.write(changed_parts(self.project, project))
        way_back.append(step)
        self.project = project


class Unnamed(NamedTuple):
    """A project that was never given a name. `Study.open` takes its path."""

    path: Path
    modified: datetime
    summary: str


def recoverable() -> list[Unnamed]:
    """The unnamed projects that hold something and that no window has open, the latest first."""
    found = []
    for path in _unnamed_folder().glob(f"*{SUFFIX}"):
        if is_open(path):
            continue
        try:
            with closing(ProjectFile.open(path, editing=False)) as file:
                summary = summary_of(file) or ("Labelled phrases" if file.part(PHRASES) else "")
        except InputError:
            summary = "A damaged project"
        if summary:
            found.append(Unnamed(path, datetime.fromtimestamp(path.stat().st_mtime), summary))
    return sorted(found, key=lambda unnamed: unnamed.modified, reverse=True)


def _unnamed_folder() -> Path:
    folder = data_folder() / "unnamed"
    folder.mkdir(exist_ok=True)
    return folder.resolve()

"""An open project: the one path for its edits, their undoing, and their saving."""

import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lvm_core.arrays import Ints
from lvm_core.corpus.copies.revisions import stamped
from lvm_core.errors import InputError
from lvm_core.folders import data_folder
from lvm_core.storage.corpus_parts import summary_of
from lvm_core.storage.database import explained
from lvm_core.storage.packing import Parts
from lvm_core.storage.project_file import SUFFIX, VERSION, ProjectFile, is_open
from lvm_core.study.blinding import Answer, Blinding
from lvm_core.study.edits.edit import Edit
from lvm_core.study.project import Project
from lvm_core.study.saving import PHRASES, blinding_parts, changed_parts, project_from
from lvm_core.study.staleness import loses_text, teaches_the_same
from lvm_core.study.undo import Step

_FOREIGN = "foreign"
"""In the list of a result that has learned nothing from this project's text."""


class Study:
    """Every edit is on disk before it shows in `project`. A failure raises `InputError` and changes nothing.

    Any thread may call any method.
    """

    def __init__(self, file: ProjectFile | None, project: Project) -> None:
        self._file = file
        """None until there is something to keep."""
        self._is_named = file is not None and not _is_unnamed(file.path)
        self.project = project
        self._saved_blinding = project.blinding
        self.notice = ""
        """What its user should know of how it opened."""
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._revisions = {project.revision}
        """Those since text last left the project. What was learned from any other is not stored."""
        self._editing = threading.Lock()
        self._storing = threading.Lock()

    @classmethod
    def new(cls, project: Project | None = None) -> "Study":
        """A study without a name, kept in the application's own folder until it gets one."""
        study = cls(None, project or Project())
        if project:
            study._own_file()
        return study

    @classmethod
    def open(cls, path: Path, editing: bool = True) -> "Study":
        """Without `editing` it can only be read, and a window may have it open meanwhile."""
        file = ProjectFile.open(path, editing)
        try:
            study = cls(file, project_from(file))
            if editing:
                with suppress(InputError):  # It may be read-only.
                    file.sweep()
            return study
        except BaseException:
            file.close()
            raise

    @property
    def path(self) -> Path | None:
        """None while it has no name."""
        return self._file.path if self._file and self._is_named else None

    @property
    def undo_label(self) -> str | None:
        return next((step.label for step in self._done[-1:]), None)

    @property
    def redo_label(self) -> str | None:
        return next((step.label for step in self._undone[-1:]), None)

    def apply(self, edit: Edit, final: bool = False) -> Project:
        """A `final` edit cannot be undone, and nor can any before it. It leaves no stored result."""
        with self._moving():
            before, after = self.project, edit.change(self.project)
            if after is not before:
                after = replace(after, corpus=stamped(before.corpus, after.corpus))
                if not teaches_the_same(before, after):
                    # Drawn and not counted, so no undoing, reopening or copying can repeat a revision.
                    after = replace(after, revision=secrets.randbits(53))
                self._move_to(after, edit.label, self._done, final)
                self._undone.clear()
                if final:
                    self._done.clear()
            return self.project

    def undo(self) -> Project:
        return self._step(self._done, self._undone)

    def redo(self) -> Project:
        return self._step(self._undone, self._done)

    def set_coder(self, coder: str | None, blind: bool) -> Project:
        """Who is at the keyboard, and whether other answers are hidden. It holds after reopening."""
        return self._with_blinding(lambda own: replace(own, coder=coder, blind=blind and coder is not None))

    def note_seen(self, rows: Ints, answer: Answer) -> Project:
        """Whoever is at the keyboard has had this answer for these rows in view."""
        return self._with_blinding(lambda own: own.having_seen(self.project.corpus.units, rows, answer))

    def store(self, name: str, parts: Mapping[str, bytes], revision: int | None = None) -> None:
        """Keep a result in place of the last of this name, all of it or none. No parts remove it.

        One that has learned from a `revision` of the project goes when any of that text does.
        """
        with self._storing:
            with self._editing:
                file, sound = self._own_file(), revision is None or revision in self._revisions
            if sound:
                file.store(name, {**parts, _FOREIGN: b""} if parts and revision is None else parts)

    def stored(self, name: str) -> dict[str, bytes] | None:
        with self._storing:
            parts = self._file.stored(name) if self._file else None
        return parts and {part: data for part, data in parts.items() if part != _FOREIGN}

    def save_as(self, path: Path) -> None:
        """Carry on in this file. A file that had a name stays behind as it is now."""
        with self._storing, self._editing:
            old = self._file
            if old and path.resolve() == old.path:
                self._write(self.project)  # Fails if the file has been lost.
                return
            # Written from memory, so that this also rescues a project whose own file was lost.
            self._file = ProjectFile.create(path, changed_parts(None, self.project), results_of=old)
            if old:
                old.close(delete=not self._is_named)
            self._is_named = True

    def close(self, discard: bool = False) -> None:
        """An unnamed project stays for `recoverable`, unless it is empty or discarded."""
        with self._storing, self._editing:
            corpus = self.project.corpus
            empty = not (corpus.units.documents or corpus.categories or self.project.phrase_labels)
            if self._file:
                self._file.close(delete=not self._is_named and (discard or empty))

    def _own_file(self) -> ProjectFile:
        if self._file is None:
            with explained(Path("The application's data folder"), "could not be written"):
                path = _unnamed_folder() / f"{secrets.token_hex(8)}{SUFFIX}"
            self._file = ProjectFile.create(path, changed_parts(None, self.project))
        return self._file

    def _with_blinding(self, change: Callable[[Blinding], Blinding]) -> Project:
        with self._editing:
            self.project = project = replace(self.project, blinding=change(self.project.blinding))
            if self._file and project.blinding != self._saved_blinding:
                # A look must not fail on a read-only file, nor migrate an old one. The next edit tries again.
                with suppress(InputError):
                    self._file.write(blinding_parts(self._saved_blinding, project.blinding))
                    self._saved_blinding = project.blinding
            return project

    def _step(self, steps: list[Step], way_back: list[Step]) -> Project:
        with self._moving():
            if steps:
                self._move_to(steps[-1].taken_from(self.project), steps[-1].label, way_back)
                steps.pop()
            return self.project

    @contextmanager
    def _moving(self) -> Iterator[None]:
        with self._editing:
            revisions = self._revisions
            yield
        if self._revisions is not revisions:
            with self._storing:  # A result may have been on its way into the file meanwhile.
                self._own_file().write(self._without_results(also_foreign=False))
                self._own_file().sweep()

    def _move_to(self, project: Project, label: str, way_back: list[Step], final: bool = False) -> None:
        step, lost = Step.to(self.project, label), loses_text(self.project.corpus.units, project.corpus.units)
        self._write(project, self._without_results(also_foreign=final) if lost else {})
        way_back.append(step)
        self._revisions = set() if lost else self._revisions
        self._revisions.add(project.revision)

    def _write(self, project: Project, also: Parts | None = None) -> None:
        file = self._own_file()
        whole = file.version < VERSION  # An older file is migrated by its first change, and not by a look.
        parts = changed_parts(None if whole else self.project, project) | (also or {})
        if project.blinding is not self._saved_blinding:
            parts |= blinding_parts(self._saved_blinding, project.blinding)
        file.write(parts, whole)
        self.project, self._saved_blinding = project, project.blinding

    def _without_results(self, also_foreign: bool) -> Parts:
        results = self._own_file().results()
        return {
            f"result/{name}": None for name, parts in results.items() if also_foreign or _FOREIGN not in parts
        }


class Unnamed(NamedTuple):
    """A project that was never given a name. `Study.open` takes its path."""

    path: Path
    modified: datetime
    summary: str


def recoverable() -> list[Unnamed]:
    """The unnamed projects that hold something and that no window has open, the latest first."""
    found, paths = [], []
    with suppress(OSError):  # A folder that cannot be made holds nothing.
        paths = list(_unnamed_folder().glob(f"*{SUFFIX}"))
    for path in paths:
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


def _is_unnamed(path: Path) -> bool:
    return path.parent.name == "unnamed" and path.parent == _unnamed_folder()


def _unnamed_folder() -> Path:
    folder = data_folder() / "unnamed"
    folder.mkdir(exist_ok=True)
    return folder.resolve()

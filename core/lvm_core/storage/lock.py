"""Keep a second window from editing a project."""

import hashlib
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from lvm_core.errors import InputError
from lvm_core.folders import data_folder
from lvm_core.storage.database import connect, explained


class Lock:
    """One window's right to edit a project. The system takes it back when the process ends, however it ends.

    It is a lock on an empty database in the application's folder, which leaves the project open to readers.
    """

    def __init__(self, project: Path) -> None:
        key = hashlib.sha256(os.fsencode(os.path.normcase(project.resolve()))).hexdigest()[:32]
        with explained(project, "could not be opened"):
            self._path = data_folder().resolve() / f"{key}.lock"
            self._lock = connect(self._path, create=True, patience=0)
            try:
                self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                self._lock.close()
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise InputError(f"{project}: open in another window. Close it there first.") from None

    def release(self) -> None:
        self._lock.close()
        with suppress(OSError):
            self._path.unlink()

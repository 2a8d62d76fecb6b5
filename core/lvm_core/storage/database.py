"""Connect to a SQLite file, and say in plain words what went wrong with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from lvm_core.errors import InputError

PATIENCE = 10
"""Seconds to wait for another program that is reading or writing the file."""


def connect(path: Path, create: bool = False, patience: float = PATIENCE) -> sqlite3.Connection:
    uri = f"{uri_of(path)}?mode={'rwc' if create else 'rw'}"
    return sqlite3.connect(uri, uri=True, timeout=patience, isolation_level=None, check_same_thread=False)


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host, so the server of a Windows network drive goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def damaged(path: Path) -> InputError:
    return InputError(
        f"{path}: this project file is damaged. It was left as it is; open a copy if you have one."
    )


def not_a_project(path: Path) -> InputError:
    return InputError(f"{path}: not an LVM Explorer project, or damaged at its start.")


_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk is full. Free some space, or save the project on another disk.",
    sqlite3.SQLITE_IOERR: "The disk is full or cannot be reached.",
    sqlite3.SQLITE_READONLY: "The file is read-only. Save it under another name.",
    sqlite3.SQLITE_CANTOPEN: "Its folder is missing or closed to you.",
    sqlite3.SQLITE_BUSY: "Another program is using it.",
}


@contextmanager
def explained(path: Path, failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {failure}. {error.strerror}.") from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise not_a_project(path) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise damaged(path) from error
        raise InputError(f"{path}: {failure}. {_CAUSES.get(code, error)}") from error

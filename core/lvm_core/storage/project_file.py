"""The project file: named parts with checksums, in one SQLite database.

It uses a rollback journal and not a write-ahead log, so between two edits the one file is the whole project,
and can be copied, synchronised or read by a command. It is connected to for one transaction at a time, since
a lasting connection trusts its own cache even after another file has been copied over this one.
"""

import secrets
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.storage.database import connect, damaged, explained, not_a_project
from lvm_core.storage.lock import Lock
from lvm_core.storage.packing import from_json, to_json

SUFFIX = ".lvmproj"
VERSION = 2
APPLICATION_ID = int.from_bytes(b"LVMP")
PIECE = 1 << 20
"""Bytes of a result to write at a time. An edit waits for one piece at most."""

Changes = Mapping[str, bytes | None]
"""New contents by part. None removes the part."""

_STAMP = "stamp"
"""The part that every write fills with new random bytes, so that a write by anybody else shows."""
_NOT_RESULTS = "name NOT GLOB 'result/*' AND name NOT GLOB 'piece/*'"
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE parts (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
"""


class ProjectFile:
    """An open project file, for any thread to use. Every failure is an `InputError` that names the file."""

    def __init__(self, path: Path, lock: Lock | None) -> None:
        self.path, self._lock = path, lock
        self._turn, self._busy = threading.Lock(), threading.Lock()
        self._stamp: object = None
        with ExitStack() as on_failure:
            if lock:
                on_failure.callback(lock.release)
            with self._transaction("could not be opened") as database:
                self.version: int = self._checked_version(database)
                self._stamp = _stamp_of(database)
            on_failure.pop_all()

    @classmethod
    def open(cls, path: Path, editing: bool) -> "ProjectFile":
        """One window at a time may edit it, and any number of commands may read it meanwhile."""
        if not path.is_file():
            raise InputError(f"{path}: there is no such file.")
        file = cls(path.resolve(), Lock(path) if editing else None)
        if editing:
            _remove_draft(file.path)
        return file

    @classmethod
    def create(cls, path: Path, parts: Changes, results_of: "ProjectFile | None" = None) -> "ProjectFile":
        """In one transaction, so a project that was there stays whole until the new one is."""
        path = path.resolve()
        lock = Lock(path)
        with ExitStack() as on_failure, explained(path, "could not be written"):
            on_failure.callback(lock.release)
            if not _is_database(path):
                _remove(path)
                on_failure.callback(_remove, path)
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as whole:
                whole.executescript(_SCHEMA)
                _put(whole, {**parts, _STAMP: secrets.token_bytes(8)})
                if results_of:
                    # Results can be made again, so their loss must not stop a rescue.
                    with suppress(InputError):
                        _put(whole, results_of._select(f"NOT ({_NOT_RESULTS})"))
                with closing(connect(path, create=True)) as target:
                    whole.backup(target, progress=_refuse_to_wait)
            _remove_draft(path)
            on_failure.pop_all()
        return cls(path, lock)

    def read(self) -> dict[str, bytes]:
        """Every part but the results."""
        return self._select(_NOT_RESULTS)

    def part(self, name: str) -> bytes | None:
        return self._select("name = ?", name).get(name)

    def write(self, changes: Changes, whole: bool = False) -> None:
        """All of them are on disk when this returns, or none.

        With `whole` they are the entire project in today's version, and only the results stay beside them.
        """
        stamp = secrets.token_bytes(8)
        with self._transaction("could not be saved, so the change was not made", writing=True) as database:
            if whole:
                database.execute(f"DELETE FROM parts WHERE {_NOT_RESULTS}")
                database.execute(f"PRAGMA user_version = {VERSION}")
            _put(database, {**changes, _STAMP: stamp})
            database.commit()
            self._stamp, self.version = stamp, VERSION if whole else self.version

    def store(self, name: str, parts: Mapping[str, bytes]) -> None:
        """Write a result piece by piece. It takes the place of the last one only when its list is written."""
        pieces: dict[str, list[str]] = {part: [] for part in parts}
        try:
            for part, data in parts.items():
                for start in range(0, len(data), PIECE):
                    pieces[part].append(f"piece/{secrets.token_hex(8)}")
                    self.write({pieces[part][-1]: data[start : start + PIECE]})
            self.write({f"result/{name}": to_json(pieces) if parts else None})
        finally:
            with suppress(InputError):  # The next result sweeps again.
                self.sweep()

    def stored(self, name: str) -> dict[str, bytes] | None:
        with self._transaction("could not be read") as database, self.decoding():
            for listed in self._verified(database, "name = ?", f"result/{name}").values():
                return {
                    part: b"".join(self._verified(database, "name = ?", piece)[piece] for piece in pieces)
                    for part, pieces in from_json(listed).items()
                }
        return None

    def results(self) -> dict[str, list[str]]:
        """The names of each result's parts."""
        with self.decoding():
            lists = self._select("name GLOB 'result/*'").items()
            return {name.removeprefix("result/"): list(from_json(listed)) for name, listed in lists}

    def sweep(self) -> None:
        """Remove the pieces of replaced and of unfinished results."""
        with self._transaction("could not be read") as database, self.decoding():
            lists = map(from_json, self._verified(database, "name GLOB 'result/*'").values())
            used = {piece for listed in lists for pieces in listed.values() for piece in pieces}
            present = database.execute("SELECT name FROM parts WHERE name GLOB 'piece/*'").fetchall()
        for piece in {name for (name,) in present} - used:
            self.write({piece: None})

    def close(self, delete: bool = False) -> None:
        with self._busy:
            if self._lock:
                if delete:
                    _remove(self.path)
                self._lock.release()
                self._lock = None

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Within this, contents that make no sense are reported as damage."""
        try:
            yield
        except InputError:
            raise
        except (LookupError, ValueError, TypeError, AttributeError, zlib.error) as error:
            raise damaged(self.path) from error

    def _checked_version(self, database: sqlite3.Connection) -> int:
        if _pragma(database, "application_id") != APPLICATION_ID:
            raise not_a_project(self.path)
        if (version := _pragma(database, "user_version")) > VERSION:
            raise InputError(f"{self.path}: made by a later version of LVM Explorer. Update to open it.")
        with self.decoding():
            if _pragma(database, "integrity_check(1)") != "ok":
                raise damaged(self.path)
        return version

    def _select(self, condition: str, *values: str) -> dict[str, bytes]:
        with self._transaction("could not be read") as database:
            return self._verified(database, condition, *values)

    def _verified(self, database: sqlite3.Connection, condition: str, *values: str) -> dict[str, bytes]:
        with self.decoding():
            query = f"SELECT name, checksum, data FROM parts WHERE {condition}"
            rows = database.execute(query, values).fetchall()
            if any(checksum != _checksum(name, data) for name, checksum, data in rows):
                raise damaged(self.path)
        return {name: data for name, _, data in rows}

    @contextmanager
    def _transaction(self, failure: str, writing: bool = False) -> Iterator[sqlite3.Connection]:
        # Whoever waits holds the turn, so a thread that writes piece after piece cannot keep an edit out.
        with self._turn:
            self._busy.acquire()
        try:
            if writing and not self._lock:
                raise InputError(f"{self.path}: {failure}. It is not open for editing.")
            if not self.path.exists():
                raise InputError(
                    f"{self.path}: {failure}. The file was moved or deleted. Save it under another name."
                )
            # Also a reader may have to write: to roll back the edit during which a window was killed.
            with explained(self.path, failure), closing(connect(self.path)) as database:
                database.execute(
                    "PRAGMA secure_delete = ON"
                )  # What is deleted must not travel on in the file.
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                # The lock does not reach another user or computer, nor a copy laid over the file.
                if self._lock and self._stamp is not None and _stamp_of(database) != self._stamp:
                    raise InputError(
                        f"{self.path}: {failure}. Another program has changed this project. "
                        "Open it again, or save your version under another name."
                    )
                yield database
        finally:
            self._busy.release()


def is_open(path: Path) -> bool:
    """Whether some window is editing this project."""
    try:
        Lock(path).release()
    except InputError:
        return True
    return False


def _pragma(database: sqlite3.Connection, name: str) -> Any:
    return database.execute(f"PRAGMA {name}").fetchall()[0][0]


def _stamp_of(database: sqlite3.Connection) -> object:
    """A version 1 file has none until it is written to, and is known by its checksums."""
    stamp = database.execute("SELECT data FROM parts WHERE name = ?", (_STAMP,)).fetchone()
    return (stamp or database.execute("SELECT total(checksum) FROM parts").fetchone())[0]


def _is_database(path: Path) -> bool:
    """Whether it is one that a transaction can replace."""
    if not path.is_file():
        return False
    with closing(connect(path)) as database:
        try:
            return (
                _pragma(database, "application_id") == APPLICATION_ID
                and _pragma(database, "quick_check(1)") == "ok"
            )
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                return False
            raise


def _refuse_to_wait(status: int, _remaining: int, _total: int) -> None:
    """Left alone, a backup tries again for ever."""
    if status == sqlite3.SQLITE_BUSY:
        raise OSError(0, "Another program is using it")


def _put(database: sqlite3.Connection, changes: Changes) -> None:
    for name, data in changes.items():
        if data is None:
            database.execute("DELETE FROM parts WHERE name = ?", (name,))
        else:
            database.execute("REPLACE INTO parts VALUES (?, ?, ?)", (name, _checksum(name, data), data))


def _checksum(name: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(name.encode("utf-8")))


def _remove(path: Path) -> None:
    for file in (path, path.with_name(f"{path.name}-journal")):
        file.unlink(missing_ok=True)


def _remove_draft(path: Path) -> None:
    """A killed Save as of version 1 left a hidden copy of the text beside the project."""
    with suppress(OSError):
        _remove(path.with_name(f".{path.name}.draft"))

"""The project file: named parts with checksums, in one SQLite database.

It uses a rollback journal and not a write-ahead log, so between two edits the one file is the whole project,
and can be copied, synchronised or read by a command.
"""

import json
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

SUFFIX = ".lvmproj"
VERSION = 1
APPLICATION_ID = int.from_bytes(b"LVMP")
PIECE = 1 << 20
"""Bytes of a result to write at a time. An edit waits for one piece at most."""

Changes = Mapping[str, bytes | None]
"""New contents by part. None removes the part."""

_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE parts (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
COMMIT;
"""


class ProjectFile:
    """An open project file, for any thread to use. Every failure is an `InputError` that names the file."""

    def __init__(self, path: Path, lock: Lock | None) -> None:
        self.path, self._lock = path, lock
        self._turn, self._busy = threading.Lock(), threading.Lock()
        with ExitStack() as on_failure, explained(path, "could not be opened"):
            if lock:
                on_failure.callback(lock.release)
            # Also a reader may have to write: to roll back the edit during which a window was killed.
            self._database = connect(f"{path.as_uri()}?mode=rw")
            on_failure.callback(self._database.close)
            self._check()
            self._database.execute(f"PRAGMA query_only = {lock is None}")
            self._data_version = self._pragma("data_version")
            on_failure.pop_all()

    @classmethod
    def open(cls, path: Path, editing: bool) -> "ProjectFile":
        """One window at a time may edit it, and any number of commands may read it meanwhile."""
        if not path.is_file():
            raise InputError(f"{path}: there is no such file.")
        return cls(path.resolve(), Lock(path) if editing else None)

    @classmethod
    def create(cls, path: Path, parts: Changes, results_of: "ProjectFile | None" = None) -> "ProjectFile":
        """A file that was there stays whole until the new one is."""
        path = path.resolve()
        lock, draft = Lock(path), path.with_name(f".{path.name}.draft")
        with ExitStack() as on_failure, explained(path, "could not be written"):
            on_failure.callback(lock.release)
            _remove(draft)
            on_failure.callback(_remove, draft)
            with closing(connect(draft.as_uri())) as database:
                database.executescript(_SCHEMA)
                database.execute("BEGIN")
                _put(database, parts)
                if results_of:
                    # Results can be made again, so their loss must not stop a rescue.
                    with suppress(InputError):
                        _put(database, {**results_of._select("result/*"), **results_of._select("piece/*")})
                database.commit()
            _journal_of(path).unlink(missing_ok=True)
            draft.replace(path)
            on_failure.pop_all()
        return cls(path, lock)

    def read(self) -> dict[str, bytes]:
        """Every part but the results."""
        with self._transaction("BEGIN", "could not be read"):
            return self._verified("name NOT GLOB 'result/*' AND name NOT GLOB 'piece/*'")

    def part(self, name: str) -> bytes | None:
        return self._select(name).get(name)

    def write(self, changes: Changes) -> None:
        """All of them are on disk when this returns, or none."""
        with self._transaction("BEGIN IMMEDIATE", "could not be saved, so the change was not made"):
            # The lock does not reach another user or computer that shares the file.
            if self._pragma("data_version") != self._data_version:
                raise InputError(
                    f"{self.path}: another program has changed this project, so the change was not made. "
                    "Open it again, or save your version under another name."
                )
            _put(self._database, changes)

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
                self._sweep()

    def stored(self, name: str) -> dict[str, bytes] | None:
        with self._transaction("BEGIN", "could not be read"), self.decoding():
            for listed in self._verified("name = ?", f"result/{name}").values():
                return {
                    part: b"".join(self._verified("name = ?", piece)[piece] for piece in pieces)
                    for part, pieces in from_json(listed).items()
                }
        return None

    def close(self, delete: bool = False) -> None:
        with self._busy:
            self._database.close()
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

    def _check(self) -> None:
        if self._pragma("application_id") != APPLICATION_ID:
            raise not_a_project(self.path)
        if self._pragma("user_version") > VERSION:
            raise InputError(f"{self.path}: made by a later version of LVM Explorer. Update to open it.")
        with self.decoding():
            if self._pragma("integrity_check(1)") != "ok":
                raise damaged(self.path)
        self._pragma("secure_delete = FAST")  # A deleted memo or document must not travel on in the file.

    def _sweep(self) -> None:
        """Remove the pieces of replaced and of unfinished results."""
        with self._transaction("BEGIN", "could not be read"), self.decoding():
            lists = [from_json(listed) for listed in self._verified("name GLOB 'result/*'").values()]
            used = {piece for listed in lists for pieces in listed.values() for piece in pieces}
            present = self._database.execute("SELECT name FROM parts WHERE name GLOB 'piece/*'").fetchall()
        for piece in {name for (name,) in present} - used:
            self.write({piece: None})

    def _select(self, pattern: str) -> dict[str, bytes]:
        with self._transaction("BEGIN", "could not be read"):
            return self._verified("name GLOB ?", pattern)

    def _verified(self, condition: str, *values: str) -> dict[str, bytes]:
        with self.decoding():
            query = f"SELECT name, checksum, data FROM parts WHERE {condition}"
            rows = self._database.execute(query, values).fetchall()
            if any(checksum != _checksum(name, data) for name, checksum, data in rows):
                raise damaged(self.path)
        return {name: data for name, _, data in rows}

    def _pragma(self, name: str) -> Any:
        return self._database.execute(f"PRAGMA {name}").fetchall()[0][0]

    @contextmanager
    def _transaction(self, begin: str, failure: str) -> Iterator[None]:
        # Whoever waits holds the turn, so a thread that writes piece after piece cannot keep an edit out.
        with self._turn:
            self._busy.acquire()
        try:
            with explained(self.path, failure), self._database:
                self._database.execute(begin)
                yield
        finally:
            self._busy.release()


def is_open(path: Path) -> bool:
    """Whether some window is editing this project."""
    try:
        Lock(path).release()
    except InputError:
        return True
    return False


def to_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode("ascii")


def from_json(data: bytes) -> Any:
    return json.loads(data.decode("ascii"))


def _put(database: sqlite3.Connection, changes: Changes) -> None:
    for name, data in changes.items():
        if data is None:
            database.execute("DELETE FROM parts WHERE name = ?", (name,))
        else:
            database.execute("REPLACE INTO parts VALUES (?, ?, ?)", (name, _checksum(name, data), data))


def _checksum(name: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(name.encode("utf-8")))


def _journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _remove(path: Path) -> None:
    for file in (path, _journal_of(path)):
        file.unlink(missing_ok=True)

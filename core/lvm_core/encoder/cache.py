"""Vectors kept on disk under hashes of their texts, so that no text is encoded twice.

The cache only saves time. Where it is damaged, locked or cannot be written, the work goes on without it.
"""

import hashlib
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from lvm_core.errors import InputError
from lvm_core.folders import cache_folder

CACHE_LIMIT = 10_000_000_000
"""In bytes, and never over a quarter of the disk's free space. Past it, the oldest vectors go."""

_FILE = "vectors-2.sqlite"
_TABLE = "entries (text BLOB, recipe BLOB, checksum INTEGER, vectors BLOB, PRIMARY KEY (text, recipe))"
_lock = threading.Lock()
_storing = ContextVar("storing", default=True)


class Key(NamedTuple):
    text: bytes
    """Its hash, which is the same for every encoder, so that `forget` needs none of them."""
    recipe: bytes
    """Which encoder read it, and how."""

    @classmethod
    def of(cls, text: str, recipe: bytes = b"") -> "Key":
        return cls(hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest(), recipe)


def cache_size() -> int:
    """In bytes."""
    return sum(path.stat().st_size for path in cache_folder().glob("vectors-*.sqlite"))


def clear_cache() -> None:
    with _lock:
        for path in _files():
            path.unlink(missing_ok=True)


def fetch(keys: Iterable[Key]) -> dict[Key, bytes]:
    """Those of the keys that are in the cache and undamaged, with their vectors."""
    found = {}
    with suppress(sqlite3.Error, OSError), _database() as database:
        query = "SELECT checksum, CAST(vectors AS BLOB) FROM entries WHERE text = ? AND recipe = ?"
        for key in keys:
            checksum, vectors = database.execute(query, key).fetchone() or (None, None)
            if vectors and checksum == _checksum(key, vectors):
                found[key] = vectors
    return found


def holds(keys: Iterable[Key]) -> set[Key]:
    """Those of the keys that are in the cache, without reading their vectors."""
    with suppress(sqlite3.Error, OSError), _database() as database:
        query = "SELECT 1 FROM entries WHERE text = ? AND recipe = ?"
        return {key for key in keys if database.execute(query, key).fetchone()}
    return set()


@contextmanager
def unstored() -> Iterator[None]:
    """What this thread encodes meanwhile is not kept. For typed text, which no deletion could name later."""
    token = _storing.set(False)
    try:
        yield
    finally:
        _storing.reset(token)


def store(entries: Mapping[Key, bytes]) -> None:
    if not _storing.get():
        return
    with suppress(sqlite3.Error, OSError), _database() as database:
        rows = ((*key, _checksum(key, vectors), vectors) for key, vectors in entries.items())
        database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
        database.commit()
        limit = min(CACHE_LIMIT, (shutil.disk_usage(cache_folder()).free + cache_size()) // 4)
        oldest = "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY rowid LIMIT 100)"
        while cache_size() > limit and database.execute(oldest).rowcount:
            database.commit()


def forget(texts: Iterable[str]) -> None:
    """Remove every encoder's vectors of these texts or words, and leave no trace in the cache's files."""
    try:
        with _database() as database:
            database.executemany("DELETE FROM entries WHERE text = ?", (Key.of(text)[:1] for text in texts))
            database.commit()
            database.execute("VACUUM")  # Pages in use can hold stale copies of entries that moved.
    except (sqlite3.Error, OSError):
        try:
            clear_cache()
        except OSError as error:
            raise InputError(
                f"The cache of word vectors could not be cleared: {error.strerror}. "
                "Close any other window of this program, and try again."
            ) from error


def _checksum(key: Key, vectors: bytes) -> int:
    return zlib.crc32(vectors, zlib.crc32(b"".join(key)))


def _files() -> list[Path]:
    """With journals, and the caches of earlier versions."""
    return list(cache_folder().glob("vectors-*.sqlite*"))


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    with _lock:
        path = cache_folder() / _FILE
        for earlier in _files():
            if not earlier.name.startswith(_FILE):
                earlier.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(path)) as database:
                if not cache_size():
                    database.execute("PRAGMA auto_vacuum = FULL")  # The file shrinks as entries go.
                database.execute("PRAGMA secure_delete = ON")
                database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                path.unlink(missing_ok=True)
            raise

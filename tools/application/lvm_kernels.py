"""Ship numba's kernels compiled, for any processor of this kind, so that no training waits for them."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

_BUILD = "build.txt"


class Locator:
    """numba's own locators tie a cache to the source files' paths, which shipping changes."""

    def __init__(self, line: int) -> None:
        self._line = line

    @classmethod
    def from_function(cls, function: Any, _source: str) -> "Locator":
        return cls(function.__code__.co_firstlineno)

    def get_cache_path(self) -> str:
        return os.environ["NUMBA_CACHE_DIR"]

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> int:
        return 0  # Each build has a folder of its own.

    def get_disambiguator(self) -> str:
        return str(self._line)


def compile_into(folder: str) -> None:
    _point_at(Path(folder))
    from lvm_core.models.latent import warm_up

    warm_up()
    Path(folder, _BUILD).write_text(secrets.token_hex(8))


def use(shipped: Path) -> None:
    """From a copy in the user's cache, to which numba can add the kernels of the rarer models."""
    from lvm_core.folders import cache_folder

    _point_at(shipped)
    with suppress(OSError):  # On a full disk, the shipped ones still serve.
        own = cache_folder() / "kernels" / (shipped / _BUILD).read_text()
        if not (own / _BUILD).exists():
            shutil.copytree(shipped, own, dirs_exist_ok=True, ignore=shutil.ignore_patterns(_BUILD))
            shutil.copy(shipped / _BUILD, own)
        _point_at(own)


def _point_at(folder: Path) -> None:
    os.environ.update(
        NUMBA_CACHE_DIR=str(folder),
        NUMBA_CPU_NAME="generic",
        NUMBA_CACHE_LOCATOR_CLASSES=f"{__name__}.Locator",
    )

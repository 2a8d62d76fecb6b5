"""The most that is read. Each limit lies above what studies bring, and below what would exhaust a laptop."""

from pathlib import Path

from lvm_core.errors import InputError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_SENTENCE_LENGTH = 50_000
MAX_COLUMNS = 2000
MAX_PACKED_CELLS = 20_000_000
"""Of an SPSS, Stata or JSON file, which can hold many more cells than bytes."""
MAX_PASSAGE_PIECES = 5_000_000
"""Each passage counts once for every unit that it covers."""
MAX_LISTED_CATEGORIES = 1000
MAX_CODE_CELLS = 1_000_000_000
"""Units times categories times coders."""


def check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: there is no such file.")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, where a file is needed.")
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(
            f"{path.name}: the file has {size // MEGABYTE:,} MB, and the limit is "
            f"{MAX_FILE_BYTES // MEGABYTE:,} MB. Split it into several files."
        )


def too_long(place: str, length: int) -> InputError:
    return InputError(f"{place}: a text has {length:,} characters, and the limit is {MAX_SENTENCE_LENGTH:,}.")


def check_code_cells(source: str, cells: int) -> None:
    if cells > MAX_CODE_CELLS:
        raise InputError(
            f"{source}: units times categories times coders make {cells:,} codes, and the limit is "
            f"{MAX_CODE_CELLS:,}. Choose fewer categories, or check the coder column."
        )

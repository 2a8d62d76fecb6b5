"""Remarks and progress bars. They go to standard error, which leaves standard output to the results."""

import codecs
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress
from lvm_core.wording import listed

_PLAINER = str.maketrans("\N{MINUS SIGN}“”\N{RIGHT SINGLE QUOTATION MARK}†…", '-""\'+.')


def allow_any_character() -> None:
    """Where the console lacks a character, print a plainer one or its number. A minus sign must survive."""
    codecs.register_error("plainer", _plainer)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainer")


def _plainer(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return lacking.translate(_PLAINER).encode("ascii", "backslashreplace").decode(), error.end


@contextmanager
def concerning(paths: Sequence[Path]) -> Iterator[None]:
    """Name these files in a complaint about their corpus, which does not know where it came from."""
    try:
        yield
    except InputError as error:
        cause = str(error)
        raise InputError(
            f"{listed(list(dict.fromkeys(paths)), 3)}: {cause[:1].lower()}{cause[1:]}"
        ) from error


def remark(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield SILENT
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn()
    with bars.Progress(
        *columns, bars.TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(title, total=1)
        yield Progress(lambda done, message: bar.update(task, completed=done, description=message or None))

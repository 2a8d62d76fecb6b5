"""The `lvm` command and its one way to fail."""

import atexit
import gc
import sys
from pkgutil import resolve_name
from typing import Annotated

import typer

from lvm_core import __version__
from lvm_core.cli.console import allow_any_character, remark
from lvm_core.errors import InputError

COMMANDS = (
    "train",
    "predict",
    "evaluate",
    "agreement",
    "groups",
    "attributes",
    "search",
    "convert",
    "report",
)
BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: list[str] | None = None) -> None:
    allow_any_character()
    if arguments is None:
        _collect_garbage_seldom()
    first = (sys.argv[1:] if arguments is None else arguments)[:1]
    try:
        # Given None, typer reads the command line itself, and only then expands "*.csv" on Windows.
        sys.exit(_app(first)(arguments if first else ["--help"], prog_name="lvm", standalone_mode=False) or 0)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (InputError, OSError, typer.TyperException) as error:
        # Scripts read the last line, so the indented options that would settle the error come before it.
        lines = _message(error).split("\n")
        if options := [line for line in lines if line.startswith(" ")]:
            remark("Options that settle the error below:", *options)
        remark(f"Error: {' '.join(line for line in lines if not line.startswith(' '))}")
        sys.exit(BAD_INPUT)


def _collect_garbage_seldom() -> None:
    """Nearly all that a command makes lives until its end, so searching that for cycles only takes time."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _app(asked_for: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_lvm)
    # Importing only the command that was asked for keeps its start short.
    for name in [name for name in asked_for if name in COMMANDS] or COMMANDS:
        app.command(name)(resolve_name(f"{__package__}.{name}:{name}"))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"LVM Explorer {__version__}")
        raise typer.Exit


def _lvm(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Code texts for human values, and see how far to trust the codes."""


def _message(error: Exception) -> str:
    if isinstance(error, typer.TyperException):
        return f"{error.format_message().rstrip('.')}. See --help."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)

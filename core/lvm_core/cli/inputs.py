"""The options and the reading that all commands with a corpus share."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli.console import progress_bar, remark
from lvm_core.corpus.corpus import Corpus
from lvm_core.importing.corpus import Imported, Stream, read_corpus, stream_corpus
from lvm_core.importing.options import ImportOptions

# The help would list an argument with its Python type, so each command's docstring explains it instead.
CodedArgument = Annotated[list[Path], typer.Argument(metavar="CODED", hidden=True)]
INPUT = typer.Argument(metavar="INPUT", hidden=True)
CategoriesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--categories", metavar="A,B", help="The columns or codes that are categories, and no others."
    ),
]
VariablesOption = Annotated[
    list[str] | None,
    typer.Option("--variables", metavar="A,B", help="Columns that are variables, whatever they hold."),
]
TextOption = Annotated[
    str | None, typer.Option("--text", metavar="COLUMN", help="The column that holds the texts.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Needed unless it is UTF-8, UTF-16 or cp1252."),
]
LanguageOption = Annotated[
    str | None, typer.Option("--language", metavar="CODE", help="Such as en or de. Guessed if not given.")
]


def import_options(
    categories: Sequence[str] | None = None,
    variables: Sequence[str] | None = None,
    encoding: str | None = None,
    language: str | None = None,
    text: str | None = None,
) -> ImportOptions:
    return ImportOptions(_names(categories), _names(variables), encoding, language, text)


def _names(given: Sequence[str] | None) -> tuple[str, ...] | None:
    """An option may be repeated, and may list names. A name with a comma needs quotation marks."""
    if not given:
        return None
    return tuple(name for names in csv.reader(given, skipinitialspace=True) for name in names if name.strip())


def import_inputs(paths: Sequence[Path], options: ImportOptions) -> Imported:
    """Read them all, and print how they were read."""
    with progress_bar("Reading") as progress:
        imported = read_corpus(paths, options, progress)
    remark(*imported.summary.lines())
    return imported


def read_inputs(paths: Sequence[Path], options: ImportOptions) -> Corpus:
    return import_inputs(paths, options).corpus


def stream_inputs(paths: Sequence[Path], options: ImportOptions) -> Stream:
    with progress_bar("Reading") as progress:
        stream = stream_corpus(paths, options, progress)
    remark(*stream.summary.lines())
    return stream

"""The options and the reading that all commands with a corpus share."""

import csv
import inspect
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from lvm_core.cli.console import progress_bar, remark
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Unit
from lvm_core.importing.corpus import Imported, Stream, read_corpus, stream_corpus
from lvm_core.importing.options import Blanks, ImportOptions

# The help would list an argument with its Python type, so each command's docstring explains it instead.
CodedArgument = Annotated[list[Path], typer.Argument(metavar="CODED", hidden=True)]
INPUT = typer.Argument(metavar="INPUT", hidden=True)


class Per(StrEnum):
    UNIT = "unit"
    DOCUMENT = "document"


PerOption = Annotated[
    Per, typer.Option("--per", help="What has a row. With documents, --out may be .sav or .dta too.")
]

_NAMES = list[str] | None
_OPTIONS: dict[str, tuple[Any, str | None, str]] = {
    "codebook": (Path | None, "FILE", "A table, .qdc or .dic. Its categories are the study's."),
    "unit": (Unit | None, "UNIT", f"What gets a code: {', '.join(Unit)}."),
    "categories": (_NAMES, "A,B", "The columns or codes that are categories, and no others."),
    "variables": (_NAMES, "A,B", "Columns that are variables, whatever they hold."),
    "text": (_NAMES, "A,B", "The columns that hold the texts."),
    "id_column": (_NAMES, "COLUMN", "The column that tells the texts apart."),
    "document_column": (_NAMES, "COLUMN", "The column that names the document or respondent."),
    "coder_column": (_NAMES, "COLUMN", "The column that names the coder."),
    "code_list": (_NAMES, "A,B", "Columns that together list the codes by name."),
    "ignore": (_NAMES, "A,B", "Columns to leave out."),
    "role": (_NAMES, "COLUMN=ROLE", "Any other role: applies, probability, memo, picked, start or end."),
    "yes": (_NAMES, "A,B", "Marks that mean yes, beside 1, x and the like."),
    "no": (_NAMES, "A,B", "Marks that mean no."),
    "not_coded": (_NAMES, "A,B", "Marks that mean not coded."),
    "skip_table": (_NAMES, "A,B", "Sheets, or tables in a folder, to leave out."),
    "drop_first_row": (bool, None, "A first row that looks like questions or headings is no data."),
    "plain_text": (bool, None, "Read documents as they stand: look for no speakers, times or articles."),
    "leave_out_speaker": (_NAMES, "NAME", "Keep this speaker in view, and out of coding and shares."),
    "blanks": (Blanks, "RULE", f"What a blank says where a code could stand: {', '.join(Blanks)}."),
    "coded_by": (str, "NAME", "The coder of tables that name none."),
    "merge_children": (bool, None, "Give a REFI-QDA code the passages of the codes below it."),
    "encoding": (str | None, "NAME", "Such as utf-8 or cp1251. Detected if not given."),
    "language": (str | None, "CODE", "Such as en or de. Detected if not given."),
    "accept": (_NAMES, "TOPIC", "Go on as guessed, despite the doubts of this topic."),
}
"""The type, placeholder and help of each field of `ImportOptions`."""


def _option(name: str) -> Any:
    kind, metavar, explanation = _OPTIONS[name]
    return Annotated[kind, typer.Option("--" + name.replace("_", "-"), metavar=metavar, help=explanation)]


def reads_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all import options. It receives them as one, in `*, reading: ImportOptions`."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        given.update((name, _names(given[name])) for name in _OPTIONS if _OPTIONS[name][0] == _NAMES)
        command(**arguments, reading=ImportOptions(**given))

    defaults, keyword = ImportOptions(), inspect.Parameter.KEYWORD_ONLY
    parameters = [own for own in inspect.signature(command).parameters.values() if own.name != "reading"]
    for name, (kind, _, _) in _OPTIONS.items():
        default = None if kind == _NAMES else getattr(defaults, name)
        parameters.append(inspect.Parameter(name, keyword, default=default, annotation=_option(name)))
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options


def _names(given: Sequence[str] | None) -> tuple[str, ...]:
    """An option may be repeated, and may list names. A name with a comma needs quotation marks."""
    lists = csv.reader(given or (), skipinitialspace=True)
    return tuple(name for names in lists for name in names if name.strip())


EncodingOption = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help=_OPTIONS["encoding"][2])
]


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

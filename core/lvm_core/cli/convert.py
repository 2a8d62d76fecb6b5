"""`lvm convert`: from any inputs to a coded table, a REFI-QDA project or a project file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli.console import progress_bar, remark
from lvm_core.cli.inputs import (
    INPUT,
    CategoriesOption,
    EncodingOption,
    LanguageOption,
    TextOption,
    VariablesOption,
    import_inputs,
    import_options,
)
from lvm_core.exporting.corpus import WRITABLE, write_corpus
from lvm_core.formats.files import check_output
from lvm_core.formats.summary import write_skipped
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS
from lvm_core.importing.options import Blanks
from lvm_core.wording import counted


def convert(
    inputs: Annotated[list[Path], INPUT],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .tsv, .xlsx, .qdpx or .lvmproj file.")],
    categories: CategoriesOption = None,
    variables: VariablesOption = None,
    encoding: EncodingOption = None,
    language: LanguageOption = None,
    text: TextOption = None,
    blanks: Annotated[
        Blanks, typer.Option(help="What a blank says where a code could stand.")
    ] = Blanks.BY_COLUMN,
    merge_children: Annotated[
        bool,
        typer.Option("--merge-children", help="Give a REFI-QDA code the passages of the codes below it."),
    ] = False,
    skipped: Annotated[Path | None, typer.Option(metavar="TABLE", help="List all that was skipped.")] = None,
) -> None:
    """Join files, and write them in another format.

    INPUT is one or more tables, documents, folders or projects.
    """
    check_output(out, inputs, WRITABLE)
    if skipped:
        check_output(skipped, [*inputs, out], TABLE_OUTPUTS)
    options = import_options(categories, variables, encoding, language, text)
    corpus, summary = import_inputs(inputs, replace(options, blanks=blanks, merge_children=merge_children))
    with progress_bar("Writing") as progress:
        write_corpus(out, corpus, progress)
    if skipped:
        write_skipped(skipped, summary)
    sizes = (len(corpus), "sentence"), (len(corpus.categories), "category"), (len(corpus.codings), "coder")
    remark(f"Wrote {out}: {', '.join(counted(*size) for size in sizes)}.")

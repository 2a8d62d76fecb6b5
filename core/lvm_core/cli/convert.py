"""`lvm convert`: from any inputs to a coded table, a REFI-QDA project or a project file."""

from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli.console import progress_bar, remark
from lvm_core.cli.inputs import INPUT, import_inputs, reads_corpus
from lvm_core.exporting.corpus import WRITABLE, write_corpus
from lvm_core.formats.files import check_output
from lvm_core.formats.summary import write_skipped
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS
from lvm_core.importing.options import ImportOptions
from lvm_core.wording import counted


@reads_corpus
def convert(
    inputs: Annotated[list[Path], INPUT],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .tsv, .xlsx, .qdpx or .lvmproj file.")],
    skipped: Annotated[Path | None, typer.Option(metavar="TABLE", help="List all that was skipped.")] = None,
    *,
    reading: ImportOptions,
) -> None:
    """Join files, and write them in another format.

    INPUT is one or more tables, documents, folders or projects.
    """
    check_output(out, inputs, WRITABLE)
    if skipped:
        check_output(skipped, [*inputs, out], TABLE_OUTPUTS)
    corpus, summary = import_inputs(inputs, reading)
    with progress_bar("Writing") as progress:
        write_corpus(out, corpus, progress)
    if skipped:
        write_skipped(skipped, summary)
    sizes = (len(corpus), "sentence"), (len(corpus.categories), "category"), (len(corpus.codings), "coder")
    remark(f"Wrote {out}: {', '.join(counted(*size) for size in sizes)}.")

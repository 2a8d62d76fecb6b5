"""`lvm convert`: from any inputs to a table, another program's file or a project file."""

from pathlib import Path
from typing import Annotated

import typer

from lvm_core.cli.console import progress_bar, remark
from lvm_core.cli.inputs import INPUT, Per, PerOption, import_inputs, reads_corpus
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.exporting.codebook import CODEBOOK_OUTPUTS, write_codebook
from lvm_core.exporting.coding_task import SAMPLE_SIZE, TASK_OUTPUTS, write_coding_task
from lvm_core.exporting.corpus import WRITABLE, write_corpus
from lvm_core.exporting.passages_table import has_marked_words, write_passages
from lvm_core.exporting.per_document import PER_DOCUMENT_OUTPUTS, write_per_document
from lvm_core.formats.files import check_output
from lvm_core.formats.summary import write_skipped
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS
from lvm_core.importing.options import ImportOptions
from lvm_core.wording import counted


def _file(explanation: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FILE", help=explanation)


@reads_corpus
def convert(
    inputs: Annotated[list[Path], INPUT],
    out: Annotated[Path | None, _file(f"One of {', '.join(WRITABLE)}.")] = None,
    per: PerOption = Per.UNIT,
    passages: Annotated[Path | None, _file("Write a table of the passages, with their offsets.")] = None,
    codebook_out: Annotated[Path | None, _file("Write the codebook, as a table or .qdc.")] = None,
    task: Annotated[
        Path | None, _file("Write the codebook and a sample for a language model, as .md.")
    ] = None,
    sample: Annotated[int, typer.Option(metavar="N", min=1, help="How many texts --task has.")] = SAMPLE_SIZE,
    skipped: Annotated[Path | None, _file("List all that was skipped.")] = None,
    *,
    reading: ImportOptions,
) -> None:
    """Join files, and write them in another format.

    INPUT is one or more tables, documents, folders or projects.
    """
    if not (out or passages or codebook_out or task):
        raise InputError("Name a file to write with --out.")
    taken = [*inputs, *reading.files]
    for path, suffixes in (
        (out, PER_DOCUMENT_OUTPUTS if per is Per.DOCUMENT else WRITABLE),
        (passages, TABLE_OUTPUTS),
        (codebook_out, CODEBOOK_OUTPUTS),
        (task, TASK_OUTPUTS),
        (skipped, TABLE_OUTPUTS),
    ):
        if path:
            check_output(path, taken, suffixes)
            taken.append(path)
    corpus, summary = import_inputs(inputs, reading)
    if out:
        _write(out, corpus, per, has_passages=passages is not None)
    if passages:
        write_passages(passages, corpus)
    if codebook_out:
        write_codebook(codebook_out, corpus.categories)
    if task:
        count = counted(write_coding_task(task, corpus, sample), corpus.unit_name)
        remark(f"Wrote {task}: {count}. Save the model's answer as a .csv, and give it beside these inputs.")
    if skipped:
        write_skipped(skipped, summary)
    remark(*(f"Wrote {path}." for path in (passages, codebook_out) if path))


def _write(out: Path, corpus: Corpus, per: Per, has_passages: bool) -> None:
    if per is Per.DOCUMENT:
        write_per_document(out, corpus)
        remark(f"Wrote {out}: {counted(len(corpus.units.documents), 'document')}.")
        return
    with progress_bar("Writing") as progress:
        write_corpus(out, corpus, progress)
    sizes = (
        (len(corpus), corpus.unit_name),
        (len(corpus.categories), "category"),
        (len(corpus.codings), "coder"),
    )
    remark(f"Wrote {out}: {', '.join(counted(*size) for size in sizes)}.")
    if out.suffix.lower() in (".csv", ".tsv") and not has_passages and has_marked_words(corpus):
        remark("This table does not show which words were marked. To keep them, add --passages FILE.")

"""`lvm search`: the units that have some words, or that are most like an idea."""

from pathlib import Path
from typing import Annotated

import typer

from lvm_core.analysis.search.meaning import USUAL_COUNT, encoder_for, search_meaning
from lvm_core.analysis.search.query import parse
from lvm_core.analysis.search.words import search_words
from lvm_core.arrays import Ints
from lvm_core.cli.console import progress_bar, remark
from lvm_core.cli.download import ensure_encoder
from lvm_core.cli.inputs import INPUT, read_inputs, reads_corpus
from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.corpus import Corpus
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.formats.files import check_output
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS
from lvm_core.importing.options import ImportOptions
from lvm_core.wording import counted


@reads_corpus
def search(
    query: Annotated[str, typer.Argument(metavar="QUERY", hidden=True)],
    inputs: Annotated[list[Path], INPUT],
    out: Annotated[Path, typer.Option(metavar="TABLE", help="A .csv, .tsv or .xlsx file for the hits.")],
    similar: Annotated[bool, typer.Option("--similar", help="Search by meaning, the best first.")] = False,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many, with --similar.")] = USUAL_COUNT,
    encoder: Annotated[str, typer.Option(metavar="NAME", help="small, large or multilingual.")] = "",
    *,
    reading: ImportOptions,
) -> None:
    """Find words or an idea, and write the hits with their codes.

    QUERY has words, "phrases", OR, NOT, brackets and *. With --similar it is any text.
    INPUT is one or more tables, documents, folders or projects.
    """
    check_output(out, inputs, TABLE_OUTPUTS)
    if not similar:
        parse(query)
    corpus = read_inputs(inputs, reading)
    if similar:
        encoder = encoder_for(corpus, encoder)
        ensure_encoder(encoder)
        with progress_bar("Searching") as progress:
            rows, similarities = search_meaning(corpus.units, query, encoder, top, progress=progress)
        hits = _only(corpus, rows, {"similarity": [f"{value:.4f}" for value in similarities.tolist()]})
    else:
        hits = _only(corpus, search_words(corpus.units, query).rows, {})
    write_coded_table(out, hits)
    found = counted(len(hits), corpus.unit_name), counted(len(hits.units.documents), "document")
    remark(f"Wrote {out}: {' in '.join(found)}.")


def _only(corpus: Corpus, rows: Ints, more: dict[str, list[str]]) -> Corpus:
    """These rows in this order, which need not be that of their documents."""
    units, chosen = corpus.units, rows.tolist()
    names = [units.documents[number].name for number in units.document_of[rows].tolist()]
    return Corpus(
        join_sentences(units.texts_of(rows), names, [units.ids[row] for row in chosen]),
        corpus.categories,
        {coder: coding.of_rows(rows) for coder, coding in corpus.codings.items()},
        {name: [values[row] for row in chosen] for name, values in corpus.variables.items()} | more,
        language=corpus.language,
    )

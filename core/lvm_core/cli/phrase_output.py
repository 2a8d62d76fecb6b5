"""`lvm attributes --out`: write the attributes of a table's phrases, or of those found in documents."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from lvm_core.arrays import YES
from lvm_core.attributes.labelling import ascriptions, check_language, label_phrases, rows_by_attribute
from lvm_core.attributes.labels import wordnet_gold
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.selector import Answer, Selector
from lvm_core.cli import inputs
from lvm_core.cli.console import progress_bar, remark
from lvm_core.cli.tables import print_tables
from lvm_core.errors import InputError
from lvm_core.formats.tabular import phrases as phrase_tables
from lvm_core.formats.tabular.tables import SourceTable, read_table
from lvm_core.importing.options import ImportOptions
from lvm_core.tables import attributes as report

_ROWS_PRINTED = 20
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl")


def write_labelled(files: Sequence[Path], out: Path, selector: Selector, encoding: str | None) -> None:
    """Without files, those of WordNet's examples."""
    if not files:
        _label_gold(out, selector)
    elif (table := _phrase_table(files, encoding)) is not None:
        _label_table(table, out, selector)
    else:
        _label_documents(files, out, selector, encoding)


def are_documents(files: Sequence[Path], encoding: str | None) -> bool:
    return bool(files) and _phrase_table(files, encoding) is None


def _label_gold(out: Path, selector: Selector) -> None:
    gold = wordnet_gold()
    answers = _answers([label.phrase for label in gold], selector)
    rows = [(*label.phrase, ";".join(label.attributes)) for label in gold]
    phrase_tables.write_answers(out, phrase_tables.HEADINGS[:3], rows, answers)
    _report_writing(out, answers)


def _label_table(table: SourceTable, out: Path, selector: Selector) -> None:
    """A row that lacks a word stays, with no answer, so that the output lines up with the input."""
    usable, phrases = phrase_tables.phrases_of(table)
    remark(*map(str, usable.skipped))
    answers = _answers(phrases, selector)
    by_line = dict(zip(usable.lines, answers, strict=True))
    every_row = [by_line.get(line, Answer((), ())) for line in table.lines]
    phrase_tables.write_answers(out, table.header, table.rows(), every_row)
    _report_writing(out, answers)


def _answers(phrases: Sequence[Phrase], selector: Selector) -> list[Answer]:
    with progress_bar("Selecting attributes") as progress:
        return selector.answers(phrases, progress)


def _phrase_table(files: Sequence[Path], encoding: str | None) -> SourceTable | None:
    """None for documents and coded tables. Any other table is meant as one of phrases, whatever it lacks."""
    if files[0].suffix.lower() not in _TABLES:
        return None
    table = read_table(files[0], encoding, [*phrase_tables.HEADINGS, "text"])
    if table.find("text") and not (table.find("adjective") and table.find("noun")):
        return None
    if len(files) > 1:
        raise InputError(f"{files[1]}: give one table of phrases at a time.")
    return table


def _label_documents(files: Sequence[Path], out: Path, selector: Selector, encoding: str | None) -> None:
    corpus = inputs.read_inputs(files, ImportOptions(encoding=encoding))
    check_language(corpus.language)
    with progress_bar("Finding phrases") as progress:
        found = label_phrases(corpus.units.texts, selector, progress)
    phrase_tables.write_found(out, corpus.units, found)
    tables = [
        report.ascription_table(dict(islice(ascriptions(found).items(), _ROWS_PRINTED)), corpus.unit_name)
    ]
    if corpus.truth_coders():
        commonest = dict(islice(rows_by_attribute(found).items(), _ROWS_PRINTED))
        names = [category.name for category in corpus.categories]
        tables.append(
            report.category_table(commonest, names, corpus.training_codes() == YES, corpus.unit_name)
        )
    print_tables(tables)
    _report_writing(out, [each.answer for each in found])


def _report_writing(out: Path, answers: Sequence[Answer]) -> None:
    marked = sum(bool(answer.selected) for answer in answers)
    remark(f"Wrote {out}: {marked:,} of {len(answers):,} phrases have an attribute.")

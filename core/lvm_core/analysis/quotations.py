"""Any list of units as quotations, with their sources, codes and highlights."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from lvm_core.arrays import YES, Ints
from lvm_core.corpus.coding import is_model
from lvm_core.corpus.colours import colour_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.formats.documents.quotations import Highlight, Quotation, write_quotations
from lvm_core.identifiers import identifier_kind
from lvm_core.progress import SILENT, Progress
from lvm_core.study.results import Results
from lvm_core.wording import counted

_HIT_COLOUR = "#f0c000"
_CITED = ("speaker", "time", "question", "source", "date")


def export_quotations(
    path: Path,
    corpus: Corpus,
    rows: Ints,
    title: str,
    results: Results | None = None,
    category: int | None = None,
    hits: Iterable[tuple[int, int, int]] = (),
    progress: Progress = SILENT,
) -> None:
    """The rows in this order, as .docx or .xlsx.

    With `results`, the model's codes and triggers are shown too. With a `category` (its id), only that one's
    words are highlighted. A search's `hits` are (row, start, end), with offsets into the unit.
    """
    highlights: dict[int, list[Highlight]] = defaultdict(list)
    kinds = {
        "Underlined: what a coder marked.": [*_marked(corpus, rows, category)],
        "Bold: the words behind the model's codes.": [
            *_triggers(results, rows, category, progress.between(0, 0.6))
        ],
        "Bold on yellow: what the search found.": [
            (row, Highlight(start, end, _HIT_COLOUR)) for row, start, end in hits
        ],
    }
    for row, highlight in (entry for found in kinds.values() for entry in found):
        highlights[row].append(highlight)
    legend = " ".join(
        [f"{counted(len(rows), corpus.unit_name)}.", *(text for text, own in kinds.items() if own)]
    )
    quotations = _quotations(corpus, rows, _codes(corpus, rows, results), highlights)
    write_quotations(path, title, legend, [*quotations], progress.between(0.6, 1))


def _marked(corpus: Corpus, rows: Ints, category: int | None) -> Iterator[tuple[int, Highlight]]:
    """A code on a whole unit marks no words."""
    units = corpus.units
    for coder in filter(lambda coder: not is_model(coder), corpus.codings):
        pieces = corpus.pieces(coder)
        pieces = pieces.part(np.isin(pieces.row, rows))
        for _, row, column, start, end in zip(*(field.tolist() for field in pieces), strict=True):
            own = corpus.categories[column]
            if category in (None, own.id) and end - start < len(units.texts[row]):
                yield row, Highlight(start, end, colour_of(own), is_coders=True)


def _triggers(
    results: Results | None, rows: Ints, category: int | None, progress: Progress
) -> Iterator[tuple[int, Highlight]]:
    if results is None:
        return
    given = (results.predicted == YES) & [category in (None, own.id) for own in results.categories]
    for part, explanation in results.explain_rows(np.unique(rows[given[rows].any(axis=1)]), progress):
        found = explanation.triggers(given[part])
        for number, column, start, end in zip(*(field.tolist() for field in found[:4]), strict=True):
            yield int(part[number]), Highlight(start, end, colour_of(results.categories[column]))


def _codes(corpus: Corpus, rows: Ints, results: Results | None) -> dict[str, list[str]]:
    """By coder, the names of each row's codes. Those who gave none of the rows any are left out."""
    given = {coder: (coding.latest_of(rows), corpus.categories) for coder, coding in corpus.codings.items()}
    if results:
        given[results.coder] = results.predicted[rows], results.categories
    return {
        coder: ["; ".join(categories[column].name for column in np.flatnonzero(own == YES)) for own in codes]
        for coder, (codes, categories) in given.items()
        if (codes == YES).any()
    }


def _quotations(
    corpus: Corpus, rows: Ints, codes: dict[str, list[str]], highlights: dict[int, list[Highlight]]
) -> Iterator[Quotation]:
    """Quotations are handed on, so variables that identify a person stay behind."""
    units, firsts = corpus.units, np.unique(corpus.units.document_of, return_index=True)[1].tolist()
    variables = {
        name: values
        for name, values in corpus.variables.items()
        if name.casefold() in _CITED or not identifier_kind(name, (values[row] for row in firsts))
    }
    for number, row in enumerate(rows.tolist()):
        document, own_id = units.documents[units.document_of[row]].name, units.ids[row]
        values = {name: own[row] for name, own in variables.items()}
        place = own_id.removeprefix(f"{document}:").removesuffix("+")
        cited = [value for name, value in values.items() if name.casefold() in _CITED and value]
        source = ", ".join([document, *cited, *[f"{corpus.unit_name} {place}"] * (own_id != document)])
        remarks = {f"Codes by {coder}": own[number] for coder, own in codes.items()}
        remarks |= {"Memo": corpus.unit_memos.get(row, "")} if corpus.unit_memos else {}
        details = {"document": document, "id": own_id, **values}
        yield Quotation(units.texts[row], highlights.get(row, ()), source, details, remarks)

"""Write a corpus as the coded table: one row for each unit and coder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.coding import is_model
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import QUESTION, SPEAKER, values_of
from lvm_core.exporting.codebook import codebook_table
from lvm_core.exporting.passages_table import HEADER as PASSAGES_HEADER
from lvm_core.exporting.passages_table import has_marked_words, passage_rows
from lvm_core.formats.layers import layers_of
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import (
    BOOKKEEPING,
    CODE_LISTS,
    OWN_HEADINGS,
    PREFIXES,
    PRIVATE_IN_SURVEYS,
    USERS,
    Role,
    heading_key,
)
from lvm_core.formats.tabular.marks import are_few_noes, holds_codes, is_missing
from lvm_core.formats.tabular.row_kinds import kind_of_rows, share_of_several_sentences
from lvm_core.formats.tabular.writing import Cell, Sheets, WriteRows, table_writer
from lvm_core.identifiers import identifier_kind
from lvm_core.progress import SILENT, Progress

DECIMALS = 6
_SAMPLE = 300
_CELLS_A_CHUNK = 50_000


def write_coded_table(path: Path, corpus: Corpus, progress: Progress = SILENT) -> None:
    """A workbook also has the codebook and the passages, where they say more than the codes do."""
    sheets: dict[str, tuple[Sequence[str], Iterable[Sequence[Cell]]]] = {}
    if path.suffix.lower() == ".xlsx":
        if any(c.definition or c.examples or c.one_of or c.parent is not None for c in corpus.categories):
            sheets["Codebook"] = codebook_table(corpus.categories)
        if has_marked_words(corpus):
            sheets["Passages"] = PASSAGES_HEADER, passage_rows(corpus)
            corpus = replace(corpus, memos=tuple(memo for memo in corpus.memos if memo.category is None))
    with coded_writer(path, progress, sheets) as write:
        write(corpus)


@contextmanager
def coded_writer(
    path: Path, progress: Progress = SILENT, sheets: Sheets | None = None
) -> Iterator[Callable[[Corpus], None]]:
    """Yield a function that appends a corpus. Each has the first's variables, categories and coders."""
    with ExitStack() as stack:
        opened: list[WriteRows] = []
        has_unit: list[bool] = []

        def write(corpus: Corpus) -> None:
            rows = _Rows(corpus, has_unit[0] if has_unit else _needs_unit(corpus))
            has_unit.append(rows.has_unit)
            if not opened:
                opened.append(stack.enter_context(table_writer(path, rows.header(), sheets)))
            size = 1 + _CELLS_A_CHUNK // ((len(corpus.categories) + 5) * (len(rows.layers) or 1))
            for chunk in progress.chunks(len(corpus), size, f"Writing {path.name}"):
                opened[0](*rows.of(chunk))

        yield write


class _Rows:
    def __init__(self, corpus: Corpus, has_unit: bool) -> None:
        self.corpus, self.layers, self.has_unit = corpus, layers_of(corpus), has_unit
        self.scored = any(probabilities is not None for _, _, probabilities in self.layers)
        noes, yeses = (np.zeros(len(corpus.categories), np.int64) for _ in range(2))
        for _, codes, _ in self.layers:
            noes += (codes == NO).sum(axis=0)
            yeses += (codes == YES).sum(axis=0)
        # Without a 0 in its column, or with few in the table, a blank would be read back as no.
        has_zeros = noes.any() and not are_few_noes(int(yeses.sum()), int(noes.sum()))
        blank_is_safe = (((noes > 0) | (yeses == 0)) & has_zeros) | (not self.layers)
        self.missing = np.where(blank_is_safe, b",", b",NA")
        self.unused = noes + yeses == 0

    def header(self) -> list[str]:
        corpus = self.corpus
        names = [category.name for category in corpus.categories]
        taken = {*map(name_key, names)}
        variables = [
            PREFIXES[Role.VARIABLE] + name if name_key(name) in taken or self._misleads(name) else name
            for name in corpus.variables
        ]
        categories = [
            PREFIXES[Role.CATEGORY] + name
            if unused or _is_special(name) or BOOKKEEPING.fullmatch(heading_key(name))
            else name
            for name, unused in zip(names, self.unused, strict=True)
        ]
        return [
            *("id", "document", *variables),
            *["coder"] * bool(self.layers),
            "text",
            *[Role.MEMO.value] * bool(corpus.unit_memos),
            *[Role.PICKED.value] * bool(corpus.picked),
            *[Role.UNIT.value] * self.has_unit,
            *categories,
            *[PREFIXES[Role.PROBABILITY] + name for name in names if self.scored],
        ]

    def _misleads(self, variable: str) -> bool:
        """Whether it would be read back as something else. Beside a model's codes alone, few would."""
        kind = identifier_kind(variable, self.corpus.variables[variable][:_SAMPLE])
        if _is_special(variable) or kind not in ("", *PRIVATE_IN_SURVEYS):
            return True
        if self.scored and all(is_model(coder) for coder, _, _ in self.layers):
            return False
        column = Column.of(variable, self.corpus.variables[variable])
        is_empty = all(not value or is_missing(value) for value in column.values)
        has_json = any(value[:1] in ("[", "{") for value in column.values)
        return is_empty or holds_codes(column) or heading_key(variable) in (*CODE_LISTS, *USERS) or has_json

    def of(self, chunk: slice) -> tuple[Iterator[Sequence[Cell]], list[str]]:
        """The lines of these units, and their codes. An uncoded unit has one blank line."""
        shape = chunk.stop - chunk.start, len(self.layers) + 1, len(self.corpus.categories)
        codes, scores = np.full(shape, MISSING, np.int8), np.full(shape, np.nan)
        for number, (_, own, probabilities) in enumerate(self.layers):
            codes[:, number] = own[chunk]
            if probabilities is not None:
                scores[:, number] = probabilities[chunk]
        present = (codes != MISSING).any(axis=2)
        present[:, -1] = ~present.any(axis=1)
        rows, layers = present.nonzero()
        return self._starts(rows + chunk.start, layers), self._tails(codes[present], scores[present])

    def _starts(self, rows: Ints, layers: Ints) -> Iterator[Sequence[Cell]]:
        corpus, units = self.corpus, self.corpus.units
        coders = [*(coder for coder, _, _ in self.layers), ""]
        documents = units.document_of[rows].tolist()
        for row, document, layer in zip(rows.tolist(), documents, layers.tolist(), strict=True):
            line: list[Cell] = [units.ids[row], units.documents[document].name]
            line += [values[row] for values in corpus.variables.values()]
            line += [coders[layer], units.texts[row]] if self.layers else [units.texts[row]]
            if corpus.unit_memos:
                line.append(corpus.unit_memos.get(row))
            if corpus.picked:
                line.append(int(row in corpus.picked))
            yield [*line, corpus.unit.value] if self.has_unit else line

    def _tails(self, codes: Codes, scores: Floats) -> list[str]:
        """Spelled as cells of a fixed width, whose padding is then dropped."""
        parts = [np.select([codes == YES, codes == NO], [b",1", b",0"], self.missing).view(np.uint8)]
        if self.scored:
            rest = (np.nan_to_num(scores).clip(0, 1) * 10**DECIMALS).round().astype(np.int32)
            digits = np.empty((*scores.shape, DECIMALS + 3), np.uint8)
            for place in *range(DECIMALS + 2, 2, -1), 1:
                rest, digit = np.divmod(rest, 10)
                digits[..., place] = digit + ord("0")
            digits[..., 0], digits[..., 2] = b",."
            digits[np.isnan(scores), 1:] = 0
            parts.append(digits.reshape(len(codes), -1))
        lines = np.hstack([*parts, np.full((len(codes), 1), ord("\n"), np.uint8)])
        return lines.tobytes().replace(b"\0", b"").decode().splitlines()


def _needs_unit(corpus: Corpus) -> bool:
    """Whether its rows might be taken for another kind of unit."""
    units, speakers = corpus.units, values_of(corpus.variables, SPEAKER)
    texts, has_questions = [*dict.fromkeys(units.texts)], values_of(corpus.variables, QUESTION) is not None
    several, are_documents = (
        share_of_several_sentences(texts, corpus.language),
        len(units.documents) >= len(texts) > 1,
    )
    return kind_of_rows(several, are_documents, speakers, has_questions) != corpus.unit


def _is_special(name: str) -> bool:
    return heading_key(name) in OWN_HEADINGS or name.casefold().startswith((*PREFIXES.values(),))

"""Write a corpus as the coded table: one row for each sentence and coder."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.coding import is_model
from lvm_core.corpus.corpus import Corpus
from lvm_core.formats.layers import layers_of
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import (
    BOOKKEEPING,
    CODE_LISTS,
    OWN_HEADINGS,
    PREFIXES,
    Role,
    heading_key,
)
from lvm_core.formats.tabular.marks import holds_codes, is_missing
from lvm_core.formats.tabular.writing import Cell, WriteRows, table_writer
from lvm_core.progress import SILENT, Progress

DECIMALS = 6
_CELLS_A_CHUNK = 50_000


def write_coded_table(path: Path, corpus: Corpus, progress: Progress = SILENT) -> None:
    with coded_writer(path, progress) as write:
        write(corpus)


@contextmanager
def coded_writer(path: Path, progress: Progress = SILENT) -> Iterator[Callable[[Corpus], None]]:
    """Yield a function that appends a corpus. Each has the first's variables, categories and coders."""
    with ExitStack() as stack:
        opened: list[WriteRows] = []

        def write(corpus: Corpus) -> None:
            rows = _Rows(corpus)
            if not opened:
                opened.append(stack.enter_context(table_writer(path, rows.header())))
            size = 1 + _CELLS_A_CHUNK // ((len(corpus.categories) + 5) * (len(rows.layers) or 1))
            for chunk in progress.chunks(len(corpus), size, f"Writing {path.name}"):
                opened[0](*rows.of(chunk))

        yield write


class _Rows:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.layers = corpus, layers_of(corpus)
        self.scored = any(probabilities is not None for _, _, probabilities in self.layers)
        said_no, said_yes = (np.zeros(len(corpus.categories), bool) for _ in range(2))
        for _, codes, _ in self.layers:
            said_no |= (codes == NO).any(axis=0)
            said_yes |= (codes == YES).any(axis=0)
        # In a column without a 0, a blank would be read back as no.
        blank_is_safe = said_no | (~said_yes & said_no.any()) | (not self.layers)
        self.missing = np.where(blank_is_safe, b",", b",NA")
        self.unused = ~(said_no | said_yes)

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
            *categories,
            *[PREFIXES[Role.PROBABILITY] + name for name in names if self.scored],
        ]

    def _misleads(self, variable: str) -> bool:
        """Whether it would be read back as something else. Beside a model's codes alone, few would."""
        if _is_special(variable):
            return True
        if self.scored and all(is_model(coder) for coder, _, _ in self.layers):
            return False
        column = Column.of(variable, self.corpus.variables[variable])
        is_empty = all(not value or is_missing(value) for value in column.values)
        return is_empty or holds_codes(column) or heading_key(variable) in CODE_LISTS

    def of(self, chunk: slice) -> tuple[Iterator[Sequence[Cell]], list[str]]:
        """The lines of these sentences, and their codes. An uncoded sentence has one blank line."""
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
        corpus, sentences = self.corpus, self.corpus.units
        coders = [*(coder for coder, _, _ in self.layers), ""]
        documents = sentences.document_of[rows].tolist()
        for row, document, layer in zip(rows.tolist(), documents, layers.tolist(), strict=True):
            line: list[Cell] = [sentences.ids[row], sentences.documents[document].name]
            line += [values[row] for values in corpus.variables.values()]
            line += [coders[layer], sentences.texts[row]] if self.layers else [sentences.texts[row]]
            if corpus.memos:
                line.append(corpus.unit_memos.get(row))
            if corpus.picked:
                line.append(int(row in corpus.picked))
            yield line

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


def _is_special(name: str) -> bool:
    return heading_key(name) in OWN_HEADINGS or name.casefold().startswith((*PREFIXES.values(),))

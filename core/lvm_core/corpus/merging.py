"""Add sentences, categories, codes and variables to a corpus. Rows are appended, and never move."""

import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, Ints
from lvm_core.corpus.building import CHUNK, UNPLACED, join_sentences
from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.coding import Coding, no_codes, overlay
from lvm_core.corpus.corpus import Corpus, Units
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress

_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")

Place = Callable[[int], str]
"""For an error: where the item at this position came from."""


def text_key(text: str) -> str:
    """What two copies of a text have in common after passing through different programs."""
    return unicodedata.normalize("NFC", " ".join(text.split())).translate(_PLAIN_QUOTES)


def two_texts(place: str, document: str, sentence: str) -> InputError:
    where = "" if document == sentence else f" of document “{document}”"
    advice = "" if where else " If ids start again in each document, add a column “document”."
    return InputError(f"{place}: sentence “{sentence}”{where} was given before with another text.{advice}")


class _Block(NamedTuple):
    rows: Ints
    columns: Ints
    coding: Coding
    source: str


class _Index:
    """Rows by a key. It catches up only when asked, so that one large table never pays for it."""

    def __init__(self, key_of: Callable[[int], Hashable]) -> None:
        self._key_of, self._count = key_of, 0
        self._rows: dict[Hashable, list[int]] = {}

    def rows(self, key: Hashable, count: int) -> Sequence[int]:
        for row in range(self._count, count):
            self._rows.setdefault(self._key_of(row), []).append(row)
        self._count = count
        return self._rows.get(key, ())


class CorpusBuilder:
    """Gathers any number of additions in time that grows with their total size.

    A sentence with a known document and id is the same sentence, and gains the added codes. Categories,
    coders and variables match by name. Two texts for a sentence, or two codes by one coder, are an error.
    """

    def __init__(self, base: Corpus) -> None:
        self.base = base
        sentences = base.units
        self.texts, self.ids = list(sentences.texts), list(sentences.ids)
        self.document_names = [sentences.documents[number].name for number in sentences.document_of.tolist()]
        self.categories = list(base.categories)
        self.variables = {name: list(values) for name, values in base.variables.items()}
        self.memos, self.picked = dict(base.memos), set(base.picked)
        self._running = dict(sentences.documents)
        self._placed: list[int] = sentences.starts.tolist()
        self._next_id = max((category.id + 1 for category in base.categories), default=0)
        self._blocks: dict[str, list[_Block]] = {coder: [] for coder in base.codings}
        names, ids, texts = self.document_names, self.ids, self.texts
        self._by_id, self._by_place = _Index(ids.__getitem__), _Index(lambda row: (names[row], ids[row]))
        self._by_text = _Index(lambda row: text_key(texts[row]))
        self._by_document_text = _Index(lambda row: (names[row], text_key(texts[row])))

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def coders(self) -> list[str]:
        return list(self._blocks)

    def row_of(self, document: str, sentence: str) -> int | None:
        rows = self._by_place.rows((document, sentence), len(self))
        return rows[0] if rows else None

    def rows_with_id(self, sentence: str) -> Sequence[int]:
        return self._by_id.rows(sentence, len(self))

    def rows_with_text(self, text: str, document: str | None = None) -> Sequence[int]:
        """In this document, or in any."""
        if document is None:
            return self._by_text.rows(text_key(text), len(self))
        return self._by_document_text.rows((document, text_key(text)), len(self))

    def add_sentences(
        self, documents: Sequence[str], ids: Sequence[str], texts: Sequence[str], place: Place
    ) -> Ints:
        """The row of each of these different sentences, which is a new one unless it is known."""
        rows = np.full(len(ids), -1)
        for number in range(len(ids) if len(self) else 0):
            if (row := self.row_of(documents[number], ids[number])) is not None:
                if texts[number] != self.texts[row] and text_key(texts[number]) != text_key(self.texts[row]):
                    raise two_texts(place(number), documents[number], ids[number])
                rows[number] = row
        new = np.flatnonzero(rows < 0)
        rows[new] = len(self) + np.arange(len(new))
        numbers = new.tolist()
        for ours, theirs in (self.document_names, documents), (self.ids, ids), (self.texts, texts):
            ours.extend([theirs[number] for number in numbers])
        self._placed += [UNPLACED] * len(new)
        return rows

    def add_documents(self, sentences: Units, source: str) -> Ints:
        """Like `add_sentences`, but a document that is new here keeps its running text."""
        count, known = len(self), {*self._running, *self.document_names}
        names = [sentences.documents[number].name for number in sentences.document_of.tolist()]
        rows = self.add_sentences(names, sentences.ids, sentences.texts, lambda _: source)
        self._running |= {name: text for name, text in sentences.documents if name not in known}
        for row, start in zip(rows.tolist(), sentences.starts.tolist(), strict=True):
            if row >= count and self.document_names[row] not in known:
                self._placed[row] = start
        return rows

    def add_categories(self, categories: Codebook) -> Ints:
        """The column of each. A known category keeps what it has, and gains a description if it had none."""
        columns = {name_key(category.name): number for number, category in enumerate(self.categories)}
        for category in categories:
            column = columns.setdefault(name_key(category.name), len(self.categories))
            if column == len(self.categories):
                self.categories.append(replace(category, id=self._next_id))
                self._next_id += 1
            elif not self.categories[column].definition:
                self.categories[column] = replace(self.categories[column], definition=category.definition)
        return np.array([columns[name_key(category.name)] for category in categories], np.int64)

    def add_codes(self, coder: str, rows: Ints, columns: Ints, coding: Coding, source: str) -> None:
        coder = _namesake(coder, list(self._blocks))
        self._blocks.setdefault(coder, []).append(_Block(rows, columns, coding, source))

    def set_variable(self, name: str, rows: Ints, values: Sequence[str]) -> int:
        """Blanks change nothing. Returns how many earlier values were replaced."""
        ours = self.variables.setdefault(_namesake(name, list(self.variables)), [])
        ours += [""] * (len(self) - len(ours))
        replaced = 0
        for row, value in zip(rows.tolist(), values, strict=True):
            if value and value != ours[row]:
                replaced += bool(ours[row])
                ours[row] = value
        return replaced

    def add_memo(self, row: int, memo: str) -> None:
        if memo not in (earlier := self.memos.get(row, "")):
            self.memos[row] = f"{earlier}\n{memo}" if earlier and earlier not in memo else memo

    def add(self, corpus: Corpus, source: str) -> None:
        rows = self.add_documents(corpus.units, source)
        columns = self.add_categories(corpus.categories)
        for coder, coding in corpus.codings.items():
            self.add_codes(coder, rows, columns, coding, source)
        for name, values in corpus.variables.items():
            self.set_variable(name, rows, values)
        for row, memo in corpus.memos.items():
            self.add_memo(int(rows[row]), memo)
        self.picked.update(rows[list(corpus.picked)].tolist())

    def build(self, language: str, progress: Progress = SILENT) -> Corpus:
        sentences = self.base.units
        if len(self) > len(sentences):
            layout = self._running, self._placed, progress.between(0, 0.7)
            sentences = join_sentences(self.texts, self.document_names, self.ids, *layout)
        codings = {coder: self._coding(coder) for coder in progress.between(0.7, 1).over(self.coders)}
        variables = self._variables(slice(0, len(self)))
        return Corpus(
            sentences,
            tuple(self.categories),
            codings,
            variables,
            self.memos,
            frozenset(self.picked),
            language,
        )

    def uncoded_chunks(self, language: str) -> Iterator[Corpus]:
        """The sentences and their variables a few at a time, without ever laying out whole documents."""
        for chunk in SILENT.chunks(len(self), CHUNK):
            sentences = join_sentences(self.texts[chunk], self.document_names[chunk], self.ids[chunk])
            yield Corpus(sentences, variables=self._variables(chunk), language=language)

    def _variables(self, rows: slice) -> dict[str, list[str]]:
        for values in self.variables.values():
            values += [""] * (len(self) - len(values))
        return {name: values[rows] for name, values in self.variables.items()}

    def _coding(self, coder: str) -> Coding:
        shape, blocks = (len(self), len(self.categories)), self._blocks[coder]
        if earlier := self.base.codings.get(coder):
            if not blocks and earlier.blind.shape == shape:
                return earlier
            blocks = [
                _Block(np.arange(len(self.base)), np.arange(len(self.base.categories)), earlier, ""),
                *blocks,
            ]
        blind, informed, probabilities = no_codes(*shape), no_codes(*shape), None
        for block in blocks:
            if block.coding.probabilities is not None and probabilities is None:
                probabilities = np.full(shape, np.nan, block.coding.probabilities.dtype)
            for part in SILENT.chunks(len(block.rows), CHUNK):
                cells = np.ix_(block.rows[part], block.columns)
                for layer, codes in (
                    (blind, block.coding.blind[part]),
                    (informed, block.coding.informed[part]),
                ):
                    known = layer[cells]
                    if (clash := (known != codes) & (known != MISSING) & (codes != MISSING)).any():
                        number, column = np.argwhere(clash)[0]
                        raise self._clash(coder, block, block.rows[part][number], block.columns[column])
                    layer[cells] = overlay(codes, known)
                if probabilities is not None and block.coding.probabilities is not None:
                    given = block.coding.probabilities[part]
                    probabilities[cells] = np.where(np.isnan(given), probabilities[cells], given)
        return Coding(blind, informed, probabilities)

    def _clash(self, coder: str, block: _Block, row: int, column: int) -> InputError:
        return InputError(
            f"{block.source}: coder “{coder}” has coded sentence “{self.ids[row]}” before, and differently "
            f"for “{self.categories[column].name}”. Give each coding its own coder name."
        )


def _namesake(name: str, names: Sequence[str]) -> str:
    return next((other for other in names if name_key(other) == name_key(name)), name)

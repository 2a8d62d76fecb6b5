"""Add texts and their variables to a corpus. Rows are appended, and never move."""

import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.parts import CHUNK, UNPLACED, join_sentences, parts_of
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Unit, Units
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


class RowBuilder:
    """Its rows are the base's units and then the new parts.

    A row with a known document and id is the same row, and must have the same text. Variables match by name.
    """

    def __init__(self, base: Corpus) -> None:
        self.base, units = base, base.units
        self.texts, self.ids = list(units.texts), list(units.ids)
        self.document_names = [units.documents[number].name for number in units.document_of.tolist()]
        self.variables = {name: list(values) for name, values in base.variables.items()}
        self.left_out: set[int] = set()
        """Add the rows that are to stay in view, and out of the analysis."""
        self._running = {document.name: document for document in units.documents}
        self._placed: list[int] = []
        self._kinds: list[Unit] = []
        names, ids, texts = self.document_names, self.ids, self.texts
        self._by_id, self._by_place = _Index(ids.__getitem__), _Index(lambda row: (names[row], ids[row]))
        self._by_text = _Index(lambda row: text_key(texts[row]))
        self._by_document_text = _Index(lambda row: (names[row], text_key(texts[row])))

    def __len__(self) -> int:
        return len(self.texts)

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

    def add_rows(
        self,
        documents: Sequence[str],
        ids: Sequence[str],
        texts: Sequence[str],
        place: Place,
        kind: Unit = Unit.SENTENCE,
    ) -> Ints:
        """The row of each of these different texts, which is a new one unless it is known."""
        rows = np.full(len(ids), -1)
        for number in range(len(ids) if self._running or len(self) else 0):
            if (row := self.row_of(documents[number], ids[number])) is not None:
                if texts[number] != self.texts[row] and text_key(texts[number]) != text_key(self.texts[row]):
                    raise two_texts(place(number), documents[number], ids[number])
                rows[number] = row
            elif (documents[number], ids[number]) in self._parts_that_are_no_rows:
                raise InputError(
                    f"{place(number)}: “{ids[number]}” is in the project, but is no {self.base.unit_name} "
                    "of its own there. Go back to the unit that it was imported in, with nothing left out, "
                    "and try again."
                )
        new = np.flatnonzero(rows < 0)
        rows[new] = len(self) + np.arange(len(new))
        numbers = new.tolist()
        for ours, theirs in (self.document_names, documents), (self.ids, ids), (self.texts, texts):
            ours.extend([theirs[number] for number in numbers])
        self._placed += [UNPLACED] * len(new)
        self._kinds += [kind] * len(new)
        return rows

    def add_documents(self, parts: Units, source: str) -> Ints:
        """Like `add_rows`, but a document that is new here keeps its running text.

        A part gets -1 if its document is here already, and cut in another way. Nothing is added to row -1.
        """
        count, known = len(self), {*self._running, *self.document_names}
        same = {
            d.name
            for d in parts.documents
            if d.name in self._running and self._running[d.name].text == d.text
        }
        names = [parts.documents[number].name for number in parts.document_of.tolist()]
        rows = np.full(len(parts), -1)
        for number in (number for number, name in enumerate(names) if name in same):
            row = self.row_of(names[number], parts.ids[number])
            rows[number] = row if row is not None and self.texts[row] == parts.texts[number] else -1
        others = [number for number, name in enumerate(names) if name not in same]
        given = ([own[number] for number in others] for own in (names, parts.ids, parts.texts))
        rows[others] = self.add_rows(next(given), next(given), next(given), lambda _: source)
        self._running |= {
            document.name: document for document in parts.documents if document.name not in known
        }
        kinds = list(Unit)
        for row, start, level in zip(
            rows.tolist(), parts.starts.tolist(), parts.levels.tolist(), strict=True
        ):
            if row >= count:
                self._kinds[row - len(self.base)] = kinds[level]
                if self.document_names[row] not in known:
                    self._placed[row - len(self.base)] = start
        return rows

    def set_variable(self, name: str, rows: Ints, values: Sequence[str]) -> int:
        """Blanks change nothing. Returns how many earlier values were replaced."""
        ours = self.variables.setdefault(namesake(name, list(self.variables)), [])
        ours += [""] * (len(self) - len(ours))
        replaced = 0
        for row, value in zip(rows.tolist(), values, strict=True):
            if value and row >= 0 and value != ours[row]:
                replaced += bool(ours[row])
                ours[row] = value
        return replaced

    def uncoded_chunks(self, language: str) -> Iterator[Corpus]:
        """The rows and their variables a few at a time, without ever laying out whole documents."""
        for chunk in SILENT.chunks(len(self), CHUNK):
            kept = [row for row in range(chunk.start, chunk.stop) if row not in self.left_out]
            texts, names, ids = (
                [own[row] for row in kept] for own in (self.texts, self.document_names, self.ids)
            )
            variables = {
                name: [own[row - chunk.start] for row in kept] for name, own in self._variables(chunk).items()
            }
            yield Corpus(join_sentences(texts, names, ids), variables=variables, language=language)

    def rows(self) -> Units:
        """The rows so far, at the offsets that they will keep."""
        return self._laid_out(SILENT)[0]

    @cached_property
    def _parts_that_are_no_rows(self) -> set[tuple[str, str]]:
        parts = self.base.units.parts
        names = (
            [] if parts is self.base.units else [parts.documents[n].name for n in parts.document_of.tolist()]
        )
        return set(zip(names, parts.ids, strict=False))

    def _laid_out(self, progress: Progress) -> tuple[Units, Units]:
        """The rows and the parts, in all the documents."""
        old, new = self.base.units, slice(len(self.base), None)
        if len(self) == len(old) and len(self._running) == len(old.documents):
            return old, old.parts
        running = {name: document.text for name, document in self._running.items()}
        layout = running, self._placed, progress, self._kinds
        added = join_sentences(self.texts[new], self.document_names[new], self.ids[new], *layout)
        if not self._running:
            return added, added
        documents = [self._running.get(d.name, d)._replace(text=d.text) for d in added.documents]

        def after(first: Units) -> Units:
            fields = ("document_of", "starts", "ends", "levels")
            *spans, levels = (np.concatenate([getattr(first, f), getattr(added, f)]) for f in fields)
            return parts_of(documents, spans[0], spans[1], spans[2], [*first.ids, *added.ids], levels)

        parts = after(old.parts)
        return parts if old.parts is old else after(old), parts

    def _with_parts(self, corpus: Corpus, rows: Units, parts: Units, unit: Unit) -> Corpus:
        base, by_row = self.base, self._variables(slice(0, len(self)))
        if rows is parts:
            return corpus.with_parts(parts, by_row, unit)
        by_part, (changed, owners) = {}, parts.touching(base.units.lows, base.units.highs)
        for name, values in by_row.items():
            own, before = (
                list(base.part_variables.get(name) or [""] * len(base.units.parts)),
                base.variables.get(name),
            )
            for row, part in zip(changed.tolist(), owners.tolist(), strict=True):
                if values[row] != (before[row] if before else ""):
                    own[part] = values[row]
            by_part[name] = own + values[len(base) :]
        if parts is base.units.parts and unit == base.unit:
            return corpus.with_variables(by_part)
        return corpus.with_parts(parts, by_part, unit)

    def _variables(self, rows: slice) -> dict[str, list[str]]:
        for values in self.variables.values():
            values += [""] * (len(self) - len(values))
        return {name: values[rows] for name, values in self.variables.items()}


def namesake(name: str, names: Sequence[str]) -> str:
    return next((other for other in names if name_key(other) == name_key(name)), name)

"""Documents, their sentences, and all that is known of each sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, Codes, Ints, Mask, bounds_of
from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.coding import Coding, is_consensus, is_model, no_codes, overlay
from lvm_core.errors import InputError


class Document(NamedTuple):
    name: str
    text: str


class Units:
    """The documents and where their sentences lie. A sentence's position here is its *row*.

    Rows keep the order of the input, so the rows of two documents may alternate. Within a document they
    follow the text. Adding documents appends rows, and never moves one.
    """

    def __init__(
        self, documents: Sequence[Document], document_of: Ints, starts: Ints, ends: Ints, ids: Sequence[str]
    ) -> None:
        self.documents = documents
        self.document_of = document_of
        self.starts, self.ends = starts, ends
        self.ids = ids
        spans = zip(document_of.tolist(), starts.tolist(), ends.tolist(), strict=True)
        self.texts = [documents[document].text[start:end] for document, start, end in spans]
        self.by_document = np.argsort(document_of, kind="stable")
        self.bounds = bounds_of(np.bincount(document_of, minlength=len(documents)))

    def __len__(self) -> int:
        return len(self.texts)

    def rows_of(self, document: int) -> Ints:
        return self.by_document[self.bounds[document] : self.bounds[document + 1]]

    def texts_of(self, rows: Ints) -> list[str]:
        return [self.texts[row] for row in rows.tolist()]

    def containing(self, text: str) -> Mask:
        """The rows that have this text, in any letter case, in the sentence or in its document's name."""
        wanted, (names, texts) = text.strip().casefold(), self._casefolded
        named = np.array([wanted in name for name in names], bool)
        return named[self.document_of] | np.frombuffer(bytes([wanted in text for text in texts]), bool)

    @cached_property
    def _casefolded(self) -> tuple[list[str], list[str]]:
        return [document.name.casefold() for document in self.documents], [t.casefold() for t in self.texts]


def _no_units() -> Units:
    none = np.zeros(0, np.int64)
    return Units((), none, none, none, ())


@dataclass(frozen=True, eq=False)
class Corpus:
    """Never changed in place: an edit makes a new one, so background work can keep reading the old."""

    units: Units = field(default_factory=_no_units)
    categories: Codebook = ()
    codings: Mapping[str, Coding] = field(default_factory=dict)
    """By coder. Columns follow `categories`."""
    variables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By name, one value a row; "" is missing. A document's variable is the same on all its rows."""
    memos: Mapping[int, str] = field(default_factory=dict)
    """By row."""
    picked: frozenset[int] = frozenset()
    """Rows coded because the model suggested them. They are no fair sample, so no score uses them."""
    language: str = "en"

    def __len__(self) -> int:
        return len(self.units)

    @property
    def humans(self) -> list[str]:
        """The human coders by name, without their consensus."""
        return sorted((c for c in self.codings if not is_model(c) and not is_consensus(c)), key=name_key)

    def column_of(self, category_id: int) -> int:
        return [category.id for category in self.categories].index(category_id)

    def coder_named(self, name: str) -> str:
        """The spelling under which this coder is known here, or the name itself for a new coder."""
        return next((coder for coder in self.codings if name_key(coder) == name_key(name)), name.strip())

    def truth_coders(self, coder: str | None = None) -> list[str]:
        """Whose codes count as the truth, in order of precedence: this coder's alone, or everybody's."""
        coders = [*filter(is_consensus, self.codings), *self.humans]
        if coder is None:
            return coders
        chosen = [name for name in coders if name_key(name) == name_key(coder)]
        if not chosen:
            known = ", ".join(coders) or "none"
            raise InputError(f"There is no human coder called “{coder}”. The coders are: {known}.")
        return chosen

    def truth_in_words(self, coder: str | None = None) -> str:
        """Whose codes count as the truth, as a whole sentence."""
        names = ["the consensus" if is_consensus(name) else name for name in self.truth_coders(coder)]
        if not names:
            return "No sentence is coded by hand."
        if len(names) == 1:
            return f"The codes of {names[0]} count as the truth."
        shown = ", then ".join(names) if len(names) <= 4 else f"{names[0]}, then the others by name"
        return f"Every coded sentence counts. Where coders overlap, the truth comes from {shown}."

    def training_codes(self, coder: str | None = None) -> Codes:
        """The truth to learn from: the latest codes, however they were made."""
        return self._stack([self.codings[name].latest for name in self.truth_coders(coder)])

    def training_codes_of(self, rows: Ints, coder: str | None = None) -> Codes:
        """These rows of `training_codes`, at a cost that does not grow with the corpus."""
        codes = no_codes(len(rows), len(self.categories))
        for name in self.truth_coders(coder):
            codes = overlay(codes, self.codings[name].latest_of(rows))
        return codes

    def scoring_codes(self, coder: str | None = None) -> Codes:
        """The truth to score against: blind codes, on sentences that the model did not pick."""
        codes = self._stack([self.codings[name].blind for name in self.truth_coders(coder)])
        codes[list(self.picked)] = MISSING
        return codes

    def _stack(self, layers: Sequence[Codes]) -> Codes:
        codes = no_codes(len(self), len(self.categories))
        for layer in layers:
            codes = overlay(codes, layer)
        return codes

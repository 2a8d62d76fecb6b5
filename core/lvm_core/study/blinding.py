"""Who is coding, what they have seen, and so whether their next code is blind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, Ints, Mask
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Span, Units, place, with_stretches

ANYBODY = ""
"""Who saw what was on screen while no coder had given a name. It counts for all who code in this copy."""


class Answer(StrEnum):
    """Whose answer was in view."""

    MODEL = "model"
    CODER = "coder"


class Sight(NamedTuple):
    viewer: str
    answer: Answer
    document: str
    """By identity, which outlasts deleting a document and bringing it back."""


@dataclass(frozen=True)
class Blinding:
    """It is saved with the project, and no undoing takes it back: nobody can unsee an answer."""

    coder: str | None = None
    """Who is at the keyboard, while coding is on."""
    blind: bool = False
    """Whether the model and the other coders are hidden."""
    seen: Mapping[Sight, tuple[Span, ...]] = field(default_factory=dict)

    def having_seen(self, units: Units, rows: Ints, answer: Answer) -> "Blinding":
        """Itself, if that is no news."""
        rows = rows[~self.has_seen(units, rows, self.coder or ANYBODY, answer)]
        added: dict[Sight, list[Span]] = {}
        for row in rows.tolist():
            sight = Sight(
                name_key(self.coder or ANYBODY), answer, units.identity_of(int(units.document_of[row]))
            )
            added.setdefault(sight, []).append((int(units.starts[row]), int(units.ends[row])))
        return self.with_seen(added)

    def with_seen(self, added: Mapping[Sight, Sequence[Span]]) -> "Blinding":
        seen = {sight: with_stretches(self.seen.get(sight, ()), spans) for sight, spans in added.items()}
        news = {sight: spans for sight, spans in seen.items() if spans != self.seen.get(sight)}
        return replace(self, seen={**self.seen, **news}) if news else self

    def has_seen(self, units: Units, rows: Ints, coder: str, *answers: Answer) -> Mask:
        """The rows for any part of which the coder has had one of these answers in view."""
        documents = np.unique(units.document_of[rows]).tolist() if self.seen else []
        spans = [
            (document, *span)
            for document in documents
            for viewer in {name_key(coder), ANYBODY}
            for answer in answers
            for span in self.seen.get(Sight(viewer, answer, units.identity_of(document)), ())
        ]
        if not spans:
            return np.zeros(len(rows), bool)
        owners, starts, ends = np.array(spans).T
        return np.isin(
            rows, units.overlapping(place(owners, starts), place(owners, ends), np.unique(rows))[1]
        )

    def stays_blind(self, corpus: Corpus, rows: Ints, coder: str) -> Mask:
        """Where a code that this coder makes now, with nothing in view, owes nothing to another answer."""
        unseen = ~self.has_seen(corpus.units, rows, coder, *Answer)
        if coding := corpus.codings.get(corpus.coder_named(coder)):
            unseen &= (coding.layers_of(rows).informed == MISSING).all(axis=1)
        return unseen

    def settles_blind(self, corpus: Corpus, rows: Ints) -> Mask:
        """Where a consensus may be scored. It needs the coders' answers, so only the model's spoils it."""
        return ~self.has_seen(corpus.units, rows, self.coder or ANYBODY, Answer.MODEL)

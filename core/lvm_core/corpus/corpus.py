"""Documents, their units, and all that is known of each unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lvm_core.arrays import MISSING, Codes, Ints
from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.coding import Coding, is_consensus, is_model, no_codes, overlay
from lvm_core.corpus.cutting import QUESTION, SPEAKER, VOICES, Variables, cut, values_of, variables_of
from lvm_core.corpus.deriving import pieces_of
from lvm_core.corpus.passages import Making, Memo, Passage
from lvm_core.corpus.pieces import Pieces
from lvm_core.corpus.units import (
    Document,
    Span,
    Unit,
    Units,
    document_at,
    moved,
    offset_at,
    place,
    positions_after,
    with_stretches,
)
from lvm_core.errors import InputError

__all__ = ["Corpus", "Document", "Unit", "Units"]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Never changed in place: an edit makes a new one, so background work can keep reading the old."""

    units: Units = field(default_factory=Units.none)
    categories: Codebook = ()
    codings: Mapping[str, Coding] = field(default_factory=dict)
    """By coder. Rows follow `units` and columns `categories`, also after `replace` has changed those."""
    variables: Variables = field(default_factory=dict)
    """By name, one value a row; "" is missing. A document's variable is the same on all its rows."""
    memos: tuple[Memo, ...] = ()
    picks: frozenset[Span] = frozenset()
    """The places of what was coded because the model suggested it."""
    language: str = "en"
    variables_of_parts: Variables | None = None
    """None while the units are the parts. Read `part_variables`, and change them by `with_variables`."""
    revisions: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each name, definition or the like that was ever edited, a stamp for each edit. See `copies`."""

    def __post_init__(self) -> None:
        codings = {coder: coding.over(self.units, self.categories) for coder, coding in self.codings.items()}
        object.__setattr__(self, "codings", codings)

    def __len__(self) -> int:
        return len(self.units)

    @property
    def unit(self) -> Unit:
        return self.units.unit

    @property
    def unit_name(self) -> str:
        """What to call a unit: "sentence", "paragraph", "turn", "answer" or "document"."""
        asked, spoken = (values_of(self.variables, name) is not None for name in (QUESTION, SPEAKER))
        return "answer" if self.unit == Unit.TURN and asked and not spoken else self.unit.value

    @property
    def part_variables(self) -> Variables:
        return self.variables if self.variables_of_parts is None else self.variables_of_parts

    @cached_property
    def picked(self) -> frozenset[int]:
        """Rows coded because the model suggested them. They are no fair sample, so no score uses them."""
        lows, highs = np.array([*self.picks], np.int64).reshape(-1, 2).T
        return frozenset(self.units.touching(lows, highs)[1].tolist())

    @cached_property
    def memos_by_row(self) -> Mapping[int, list[Memo]]:
        """Each memo on a stretch of text stands at the first unit that it touches."""
        memos = [memo for memo in self.memos if memo.end]
        documents, starts, ends = np.array([memo[1:4] for memo in memos], np.int64).reshape(-1, 3).T
        numbers, rows = self.units.touching(place(documents, starts), place(documents, ends))
        found: dict[int, list[Memo]] = {}
        for first in np.unique(numbers, return_index=True)[1].tolist():
            found.setdefault(int(rows[first]), []).append(memos[numbers[first]])
        return found

    @cached_property
    def unit_memos(self) -> Mapping[int, str]:
        return {row: "\n".join(memo.text for memo in memos) for row, memos in self.memos_by_row.items()}

    def memo_on(self, row: int, text: str, coder: str = "") -> Memo:
        units = self.units
        return Memo(
            text, int(units.document_of[row]), int(units.starts[row]), int(units.ends[row]), None, coder
        )

    def with_picked(self, rows: Ints) -> "Corpus":
        places = zip(self.units.lows[rows].tolist(), self.units.highs[rows].tolist(), strict=True)
        return replace(self, picks=self.picks | {*places})

    def in_unit(self, unit: Unit) -> "Corpus":
        return self if unit == self.unit else self.with_parts(unit=unit)

    def with_parts(
        self, parts: Units | None = None, variables: Variables | None = None, unit: Unit | None = None
    ) -> "Corpus":
        """Cut anew, from these parts of the same documents and their variables. No passage moves."""
        parts = self.units.parts if parts is None else parts
        variables = self.part_variables if variables is None else variables
        units = cut(parts, variables, unit or self.unit, self.language)
        by_part = None if units is parts else variables
        return replace(
            self, units=units, variables=variables_of(units, variables), variables_of_parts=by_part
        )

    def with_documents(self, documents: Sequence[Document]) -> "Corpus":
        """The same texts, with other names, splits, joins or stretches left out."""
        parts = self.units.parts
        spans = parts.document_of, parts.starts, parts.ends
        return self.with_parts(Units(documents, *spans, parts.ids_in(documents), parts.unit, parts.levels))

    def leaving_out(self, lows: Ints, highs: Ints) -> "Corpus":
        """Without these stretches in any unit. Their text and their passages stay."""
        added: dict[int, list[Span]] = {}
        for document, start, end in np.array(
            [document_at(lows), offset_at(lows), offset_at(highs)]
        ).T.tolist():
            added.setdefault(document, []).append((start, end))
        documents = list(self.units.documents)
        for number, spans in added.items():
            left_out = with_stretches(documents[number].left_out, spans)
            documents[number] = documents[number]._replace(left_out=left_out)
        return self.with_documents(documents) if added else self

    def with_values(self, name: str, parts: Ints, values: Sequence[str]) -> "Corpus":
        """With a variable's values on these parts. A variable that is new is missing elsewhere."""
        own = list(self.part_variables.get(name) or [""] * len(self.units.parts))
        for part, value in zip(parts.tolist(), values, strict=True):
            own[part] = value
        return self.with_variables({**self.part_variables, name: own})

    def with_variables(self, by_part: Variables) -> "Corpus":
        if self.units.parts is self.units:
            return replace(self, variables=by_part)
        if all(values_of(by_part, n) == values_of(self.part_variables, n) for n in VOICES):
            return replace(self, variables=variables_of(self.units, by_part), variables_of_parts=by_part)
        return self.with_parts(variables=by_part)

    def only_documents(self, kept: Sequence[int]) -> "Corpus":
        """These documents, in this order, with all that belongs to them."""
        old = self.units.parts
        positions = positions_after(kept, len(old.documents))
        rows = np.flatnonzero(positions[old.document_of] >= 0)
        spans = positions[old.document_of[rows]], old.starts[rows], old.ends[rows]
        ids = [old.ids[row] for row in rows.tolist()]
        parts = Units([old.documents[number] for number in kept], *spans, ids, old.unit, old.levels[rows])
        variables = {name: [own[row] for row in rows.tolist()] for name, own in self.part_variables.items()}
        bare = replace(self, codings={}).with_parts(parts, variables)
        return self.carried_to(bare, positions)

    def carried_to(self, other: "Corpus", positions: Ints, ids: Mapping[int, int] | None = None) -> "Corpus":
        """The other corpus with this one's codes, memos and picks in place of its own.

        `positions` and `ids` say what each document (or -1) and each category is there. The rest is dropped.
        """
        codings = {
            coder: coding.moved(other.units, other.categories, positions, ids)
            for coder, coding in self.codings.items()
        }
        memos = []
        for memo in self.memos:
            document = None if memo.document is None else int(positions[memo.document])
            category = memo.category if ids is None or memo.category is None else ids.get(memo.category)
            if document != -1 and (document, category) != (None, None):
                memos.append(memo._replace(document=document, category=category))
        picks = moved(np.array([*self.picks], np.int64).reshape(-1, 2), positions).tolist()
        kept = frozenset((low, high) for low, high in picks if low >= 0)
        return replace(other, codings=codings, memos=tuple(memos), picks=kept)

    def passages(self, coder: str, rows: Ints | None = None, blind: bool = False) -> list[Passage]:
        """In the order of the text: those that stand now, or with `blind` those that scores use."""
        acts = self.codings[coder].passages(rows, blind)
        numbers, found = self.units.touching(acts["low"], acts["high"])
        picked = {*numbers[np.isin(found, [*self.picked])].tolist()}
        memos = {memo.subject: memo.text for memo in self.memos if memo.category is not None}
        fields = document_at(acts["low"]), offset_at(acts["low"]), offset_at(acts["high"]), acts["category"]
        passages = []
        for number, (document, start, end, category, informed, time) in enumerate(
            zip(*(own.tolist() for own in (*fields, acts["informed"], acts["time"])), strict=True)
        ):
            making = Making.INFORMED if informed else Making.PICKED if number in picked else Making.BLIND
            subject = document, start, end, category, coder
            passages.append(Passage(*subject, making, time, memos.get(subject, "")))
        return passages

    def pieces(self, coder: str, blind: bool = False) -> Pieces:
        """All of a coder's passages as they lie in the units, also in the columns of their ancestors."""
        return pieces_of(self.codings[coder].passages(blind=blind), self.units, self.categories)

    def training_pieces(self, coder: str | None = None) -> Pieces:
        """The passages behind `training_codes`, wherever a yes is more than one code on the whole unit."""
        names, parts, count = self.truth_coders(coder), [Pieces.none()], 0
        if not any(self.codings[name].marks_words for name in names):
            return parts[0]
        decided = np.zeros((len(self), len(self.categories)), bool)
        for name in names:
            own = self.pieces(name)
            parts.append(own._replace(passage=own.passage + count).part(~decided[own.row, own.column]))
            count += int(own.passage.max(initial=-1)) + 1
            decided |= self.codings[name].latest != MISSING
        found = Pieces._make(map(np.concatenate, zip(*parts, strict=True)))
        whole = (found.start == 0) & (found.end == (self.units.ends - self.units.starts)[found.row])
        whole &= np.bincount(found.passage)[found.passage] == 1
        cells = found.row * len(self.categories) + found.column
        return found.part(np.isin(cells, cells[~whole]))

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
            return f"No {self.unit_name} is coded by hand."
        if len(names) == 1:
            return f"The codes of {names[0]} count as the truth."
        shown = ", then ".join(names) if len(names) <= 4 else f"{names[0]}, then the others by name"
        return f"Every coded {self.unit_name} counts. Where coders overlap, the truth comes from {shown}."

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
        """The truth to score against: blind codes, on units that the model did not pick."""
        codes = self._stack([self.codings[name].blind for name in self.truth_coders(coder)])
        codes[list(self.picked)] = MISSING
        return codes

    def _stack(self, layers: Sequence[Codes]) -> Codes:
        codes = no_codes(len(self), len(self.categories))
        for layer in layers:
            codes = overlay(codes, layer)
        return codes

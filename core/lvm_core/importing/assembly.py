"""Put the tables of one import together with what its other sources gave."""

from dataclasses import replace

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import QUESTION
from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.formats.files import encoding_remark
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import groups_of
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.tables.coders import CoderCodes, codes_by_coder, hand_over
from lvm_core.importing.tables.codes import coder_column, has_row_per_code, one_spelling
from lvm_core.importing.tables.details import add_details, add_document_variables
from lvm_core.importing.tables.highlights import are_highlights, find_highlights
from lvm_core.importing.tables.passages import has_spans, listed_stretches, spans_in_texts
from lvm_core.importing.tables.plan import OUTSIDE_CODEBOOK, TablePlan
from lvm_core.importing.tables.stretches import codes_documents, codes_on_stretches
from lvm_core.importing.tables.surveys import by_answer, passages_over_answers
from lvm_core.importing.tables.units import add_rows, find_documents, find_rows, id_column, id_key
from lvm_core.progress import Progress
from lvm_core.wording import counted


class Assembly:
    def __init__(self, known: Corpus, language: str, summary: Summary, keeps_codes: bool) -> None:
        self.builder = CorpusBuilder(known)
        self.language, self.summary, self._keeps_codes = language, summary, keeps_codes
        self.unit: Unit | None = None
        """None for that of the known corpus."""
        self.rows_are_units = True
        self.codebook: Codebook = ()
        """If there is one, its categories are the only ones."""
        self.listing_columns: list[str] = []
        self._codes: list[CoderCodes] = []
        self._textless: set[str] = set()

    def add_table(self, given: TablePlan, kind: Unit, progress: Progress) -> None:
        """A table with texts, each of this kind."""
        self._textless.update(map(id_key, given.textless))
        plan, before = by_answer(given), len(self.builder)
        coders = coder_column(plan)
        readers = coders.index if coders else np.zeros(len(plan.table), np.int64)
        if has_row_per_code(plan):
            readers = groups_of(readers, one_spelling(plan.columns(Role.CODE_LIST)[0]).index)[0]
            readers = groups_of(readers, plan.index(Role.START), plan.index(Role.END))[0]
        progress(0.1)
        rows = add_rows(plan, readers, kind, self.unit, self.builder, self.summary)
        progress(0.6)
        self._add_contents(plan, rows)
        count = int(np.count_nonzero(np.bincount(rows)))
        known = count - (len(self.builder) - before)
        noun = "answer" if kind == Unit.TURN and plan.variable(QUESTION) else kind
        self._account(given, counted(count, noun) + f" ({known:,} known already)" * bool(known))

    def join_table(self, plan: TablePlan) -> bool:
        """A table without texts, about units or documents that are known. False if it names none."""
        table, ids, rows = plan.table, id_column(plan), find_rows(plan, self.builder)
        if ids and (rows >= 0).any():
            for row in np.flatnonzero(rows < 0).tolist():
                if id_key(ids.cell(row)) not in self._textless:
                    raise InputError(f"{table.place(row)}: there is no text for the id “{ids.cell(row)}”.")
            plan, rows = plan.without(rows < 0, "whose text is empty"), rows[rows >= 0]
            self._add_contents(plan, rows)
            self._account(plan, f"joined by id to {counted(len(np.unique(rows)), 'text')}")
            return True
        if (found := find_documents(plan, self.builder)) is None:
            return False
        key, documents = found
        if codes_documents(plan):
            self._code_documents(plan, np.array(documents, object)[key.index])
            return True
        roles = {name: role if role == Role.IGNORED else Role.VARIABLE for name, role in plan.roles.items()}
        named = np.array(documents, object)[key.index]
        plan = replace(plan, roles=roles | {key.name: Role.DOCUMENT}).without(
            named == "", "naming no known document"
        )
        add_document_variables(plan, named[named != ""].tolist(), self.builder, self.summary)
        self._account(plan, f"variables of {counted(len(plan.table), 'document')}")
        return True

    def add_passages(self, plan: TablePlan) -> None:
        """A table of passages, or of highlights, in texts that are known."""
        parts = self.builder.rows()
        if has_offsets := plan.column(Role.START) is not None:
            stretches = listed_stretches(plan, self.builder, parts, self.summary)
        else:
            stretches = find_highlights(plan, parts, self.summary)
        plan, stretches = (
            plan.without(stretches[:, 0] < 0, "not found in a document"),
            stretches[stretches[:, 0] >= 0],
        )
        if len(stretches):
            lists_all = has_offsets or are_highlights(plan)
            self._codes += codes_on_stretches(plan, stretches, parts, lists_all, self.summary)
        roles = {name: Role.IGNORED if role == Role.VARIABLE else role for name, role in plan.roles.items()}
        self._account(replace(plan, roles=roles), counted(len(stretches), "passage"))

    def finish(self) -> None:
        hand_over(self._codes, self.builder, self.summary)

    def _code_documents(self, plan: TablePlan, names: np.ndarray) -> None:
        """Each code is one passage over the whole of the document that its row names."""
        if (names == "").any():
            raise InputError(f"{plan.table.place(int(np.argmax(names == '')))}: there is no such document.")
        parts = self.builder.rows()
        wholes = {own.name: (number, 0, len(own.text)) for number, own in enumerate(parts.documents)}
        stretches = np.array([wholes[name] for name in names])
        self._codes += codes_on_stretches(plan, stretches, parts, False, self.summary)
        if len({*names}) == len(names):
            add_document_variables(plan, names.tolist(), self.builder, self.summary)
        self._account(plan, f"codes on {counted(len({*names}), 'document')}")

    def _add_contents(self, plan: TablePlan, rows: Ints) -> None:
        add_details(plan, rows, self.builder, self.summary, self._keeps_codes)
        if self._keeps_codes:
            markings = (
                spans_in_texts(plan, rows, self.summary) if plan.column(Role.TEXT) and has_spans(plan) else []
            )
            entries = codes_by_coder(plan, rows, markings, self.builder.ids, self.summary)
            self._codes += [passages_over_answers(entry, rows, self.builder) for entry in entries]

    def _account(self, plan: TablePlan, outcome: str) -> None:
        table, summary = plan.table, self.summary
        summary.read += [f"{table.name}: {counted(len(table), 'row')}, {outcome}.", f"  {plan}"]
        summary.read += [
            f"  {c.name}: {table.wordings[c.name]}"
            for c in plan.columns(Role.TEXT)
            if table.wordings.get(c.name, "") not in ("", c.name)
        ]
        summary.remarks += encoding_remark(table.name, table.encoding) if table.encoding else []
        summary.sources.append(table.name)
        summary.skipped += table.skipped
        if {*plan.left_out.values()} - {OUTSIDE_CODEBOOK}:
            summary.hints.append(f"To keep an identifying column of {table.name}, name it in --variables.")
        for reason in dict.fromkeys(plan.left_out.values()):
            summary.skip(
                table.name, reason, "column", [name for name, own in plan.left_out.items() if own == reason]
            )
        self.listing_columns += [column.name for column in plan.columns(Role.CODE_LIST)]

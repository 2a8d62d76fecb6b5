"""Put the sources of one import together into a corpus."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from lvm_core.arrays import MISSING, YES, Ints
from lvm_core.corpus.corpus import Corpus, Document
from lvm_core.corpus.merging import CorpusBuilder, text_key
from lvm_core.errors import InputError
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import Role, bare_name
from lvm_core.formats.tabular.marks import listed_codes
from lvm_core.importing.passages import checked_split
from lvm_core.importing.roles import TablePlan, check_roles
from lvm_core.importing.tables.coders import CoderCodes, hand_over
from lvm_core.importing.tables.codes import (
    checked_marks,
    has_row_per_code,
    one_spelling,
    read_codes,
    spread_codes,
)
from lvm_core.importing.tables.units import (
    add_sentences,
    document_column,
    find_documents,
    find_sentences,
    groups_of,
    id_column,
    id_key,
    occurrences,
)
from lvm_core.progress import Progress
from lvm_core.wording import counted, listed

_MOST_GROUPS = 1000


class Assembly:
    def __init__(self, known: Corpus, language: str, summary: Summary, keeps_codes: bool) -> None:
        self.builder = CorpusBuilder(known)
        self.language, self.summary, self._keeps_codes = language, summary, keeps_codes
        self.listing_columns: list[str] = []
        self._codes: list[CoderCodes] = []
        self._textless: set[str] = set()

    def add_documents(self, documents: Sequence[Document], progress: Progress) -> None:
        documents = self._renamed(documents)
        sentences = checked_split(documents, self.language, progress)
        before = len(self.builder)
        self.builder.add_documents(sentences, "The documents")
        self.summary.read.append(
            f"{counted(len(documents), 'document')} of running text: {self._gained(len(sentences), before)}."
        )

    def add_table(self, plan: TablePlan, progress: Progress) -> None:
        """A table with texts."""
        check_roles(plan)
        self._textless.update(map(id_key, plan.textless))
        before, lists = len(self.builder), [*map(listed_codes, plan.columns(Role.CODE_LIST))]
        coders = self._coders(plan)
        readers = coders.index if coders else np.zeros(len(plan.table), np.int64)
        if has_row_per_code(plan):
            readers = groups_of(readers, one_spelling(plan.columns(Role.CODE_LIST)[0]).index)[0]
        if plan.choices.split or any(span for cells in lists for cell in cells for _, span in cell):
            rows = self._add_rows_as_documents(plan, readers, progress)
        else:
            progress(0.1)
            rows = add_sentences(plan, readers, self.builder, self.summary)
            progress(0.6)
            self._add_codes(plan, rows)
            progress(0.8)
            self._add_details(plan, rows, np.arange(len(rows)))
        self._account(plan, self._gained(int(np.count_nonzero(np.bincount(rows))), before))

    def join_table(self, plan: TablePlan) -> bool:
        """A table without texts, about sentences or documents that are known. False if it names none."""
        check_roles(plan)
        table, rows = plan.table, find_sentences(plan, self.builder)
        if (rows >= 0).any():
            ids = plan.columns(Role.ID)[0]
            for row in np.flatnonzero(rows < 0).tolist():
                if id_key(ids.cell(row)) not in self._textless:
                    raise InputError(f"{table.place(row)}: there is no text for the id “{ids.cell(row)}”.")
            plan, rows = (
                replace(plan, table=table.without(rows < 0, "whose text is empty")),
                rows[rows >= 0],
            )
            self._add_codes(plan, rows)
            self._add_details(plan, rows, np.arange(len(rows)))
            self._account(plan, f"joined by id to {counted(len(np.unique(rows)), 'sentence')}")
            return True
        if found := find_documents(plan, self.builder):
            self._add_document_variables(plan, *found)
        return found is not None

    def finish(self) -> None:
        hand_over(self._codes, self.builder, self.summary)

    def _renamed(self, documents: Sequence[Document]) -> list[Document]:
        """A document is the known one of its name only if it has the same text too."""
        known, result = {d.name: d.text for d in self.builder.base.units.documents}, []
        for name, text, *_ in documents:
            numbered = chain([name], (f"{name} ({number})" for number in count(2)))
            free = next(n for n in numbered if n not in known or text_key(known[n]) == text_key(text))
            if free != name:
                self.summary.remarks.append(f"Another document is called “{name}”, so this one is “{free}”.")
            known[free] = text
            result.append(Document(free, text))
        return result

    def _gained(self, sentences: int, count_before: int) -> str:
        known = sentences - (len(self.builder) - count_before)
        return counted(sentences, "sentence") + (f" ({known:,} known already)" if known else "")

    def _account(self, plan: TablePlan, outcome: str) -> None:
        table = plan.table
        self.summary.read += [f"{table.name}: {counted(len(table), 'row')}, {outcome}.", f"  {plan}"]
        self.summary.sources.append(table.name)
        self.summary.skipped += table.skipped
        self.listing_columns += [column.name for column in plan.columns(Role.CODE_LIST)]

    def _coders(self, plan: TablePlan) -> Column | None:
        column = plan.column(Role.CODER)
        return one_spelling(column) if column and any(column.values) else None

    def _add_codes(self, plan: TablePlan, rows: Ints) -> None:
        coders, documents = self._coders(plan), plan.column(Role.DOCUMENT)
        readers = coders.index if coders else np.zeros(len(rows), np.int64)
        pair, first = groups_of(rows, readers)
        if len(first) < len(rows) and not has_row_per_code(plan):
            row = int(np.argmax(first[pair] != np.arange(len(rows))))
            table, by = plan.table, f" by coder “{coders.cell(row)}”" if coders else ""
            raise InputError(
                f"{table.place(row)}: sentence “{self.builder.ids[rows[row]]}” is given twice{by}, "
                f"here and on {table.row_name} {table.lines[first[pair[row]]]}."
            )
        given = read_codes(plan, coders, documents.index if documents else rows, self.summary)
        if not given.names:
            return
        codes = given.codes[first]
        if len(first) < len(rows):
            np.maximum.at(codes, pair, given.codes)
        order = np.argsort(readers[first], kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(readers[first][order])) + 1):
            coder = coders.cell(first[own[0]]) if coders else plan.choices.coder
            if coder or not coders:
                scores = None if given.probabilities is None else given.probabilities[first[own]]
                scores = None if scores is None or np.isnan(scores).all() else scores
                entry = replace(given, codes=codes[own], probabilities=scores)
                self._codes.append(CoderCodes(coder, plan, rows[first[own]], entry))

    def _add_details(self, plan: TablePlan, rows: Ints, table_rows: Ints) -> None:
        """The variables, memos and picks of these corpus rows, each from its row of the table."""
        name, variables = plan.table.name, plan.columns(Role.VARIABLE)
        # A column such as "category" may be no code at all, so it is not lost where the codes are dropped.
        if not self._keeps_codes and plan.column(Role.CODE_LIST) and len(np.unique(rows)) == len(plan.table):
            variables += plan.columns(Role.CODE_LIST)
        for column in variables:
            values = self._variable(column, name).cells(table_rows[::-1])
            replaced = self.builder.set_variable(bare_name(column.name, Role.VARIABLE), rows[::-1], values)
            if replaced:
                self.summary.remarks.append(
                    f"{name}: “{column.name}” differs {counted(replaced, 'time')} between rows for the same "
                    "sentence. This table's first value is kept."
                )
        if memos := plan.column(Role.MEMO):
            for row, memo in zip(rows.tolist(), memos.cells(table_rows), strict=True):
                self.builder.add_memo(row, memo)
        if picked := plan.column(Role.PICKED):
            self.builder.picked.update(rows[checked_marks(plan, picked)[table_rows] == YES].tolist())

    def _variable(self, column: Column, source: str) -> Column:
        if len(column.values) > _MOST_GROUPS:
            return column
        column = column.with_whole_numbers()
        tidy = one_spelling(column)
        if changed := sorted({*column.values} - {*tidy.values}):
            self.summary.remarks.append(
                f"{source}: “{column.name}” has other spellings of {listed(changed, 5)}."
            )
        return tidy

    def _add_document_variables(self, plan: TablePlan, key: Column, documents: list[str]) -> None:
        roles = {
            name: Role.DOCUMENT if name == key.name else role if role == Role.IGNORED else Role.VARIABLE
            for name, role in plan.roles.items()
        }
        named = np.array(documents, object)[key.index]
        plan = replace(plan, table=plan.table.without(named == "", "naming no known document"), roles=roles)
        table_rows: dict[str, int] = {}
        for row, name in enumerate(named[named != ""]):
            if table_rows.setdefault(name, row) != row:
                raise InputError(f"{plan.table.place(row)}: the document “{name}” has a row already.")
        found = np.array([table_rows.get(name, -1) for name in self.builder.document_names])
        self._add_details(plan, np.flatnonzero(found >= 0), found[found >= 0])
        self._account(plan, f"variables of {counted(len(table_rows), 'document')}")
        if missing := [name for name in dict.fromkeys(self.builder.document_names) if name not in table_rows]:
            self.summary.remarks.append(f"{plan.table.name} has no row for: {listed(missing, 5)}.")

    def _add_rows_as_documents(self, plan: TablePlan, readers: Ints, progress: Progress) -> Ints:
        """Each text is split. A code goes to the sentences that its passage touches, or to all of them."""
        table, texts = plan.table, plan.columns(Role.TEXT)[0]
        keys = [column for column in (document_column(plan, self.summary), id_column(plan)) if column]
        same = [*(column.index for column in keys), texts.index]
        if not id_column(plan):  # Two people may give the same answer.
            same.append(occurrences(groups_of(*same, readers)[0]))
        owner, first = groups_of(*same)
        names = [" ".join(column.cell(row) for column in keys).strip() for row in first.tolist()]
        if "" in names or len({*names}) < len(names):
            names = [f"{name or table.label} {number}" for number, name in enumerate(names, 1)]
        sentences = checked_split([*map(Document, names, texts.cells(first))], self.language, progress)
        rows = self.builder.add_documents(sentences, table.name)
        self._add_details(plan, rows, first[sentences.document_of])
        coders = self._coders(plan)
        given = read_codes(plan, coders, owner, self.summary)
        for coder, codes in spread_codes(plan, given, coders, sentences, owner).items():
            read = (codes != MISSING).any(axis=1)
            entry = replace(given, codes=codes[read], probabilities=None)
            self._codes.append(CoderCodes(coder, plan, rows[read], entry))
        return rows

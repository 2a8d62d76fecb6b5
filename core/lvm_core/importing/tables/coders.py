"""Settle what follows only from all the tables together: who coded each, and what they said no to."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, Ints
from lvm_core.corpus.codebook import codebook_of, name_key
from lvm_core.corpus.coding import MODEL_PREFIX, Coding
from lvm_core.corpus.merging import CorpusBuilder
from lvm_core.formats.layers import PLAIN_CODER, coding_from
from lvm_core.formats.limits import check_code_cells
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.options import Blanks
from lvm_core.importing.roles import TablePlan
from lvm_core.importing.tables.codes import RowCodes
from lvm_core.wording import listed


class CoderCodes(NamedTuple):
    """One coder's codes from one table."""

    coder: str
    """Empty where the table does not say."""
    plan: TablePlan
    rows: Ints
    given: RowCodes


def hand_over(entries: Sequence[CoderCodes], builder: CorpusBuilder, summary: Summary) -> None:
    codebooks = dict.fromkeys(tuple(entry.given.names) for entry in entries)
    entries = [_widened(_with_unlisted(entry, builder, summary), codebooks) for entry in entries]
    placed = [(entry, builder.add_categories(codebook_of(entry.given.names))) for entry in entries]
    unnamed = [(e, columns) for e, columns in placed if not e.coder and e.given.probabilities is None]
    by_file = _are_several_coders(unnamed, builder.base.codings.get(PLAIN_CODER))
    if by_file:
        summary.remarks.append("Tables code the same sentences, so each is read as a coder of its own.")
    labels = [entry.plan.table.label for entry, _ in unnamed]
    for (coder, plan, rows, given), columns in placed:
        table = plan.table
        if not coder and given.probabilities is not None:
            coder = MODEL_PREFIX + table.label
        elif not coder and by_file:
            coder = table.label if labels.count(table.label) == 1 else table.name
        coder, coding = coding_from(coder or PLAIN_CODER, given.codes, given.probabilities)
        builder.add_codes(coder, rows, columns, coding, table.name)
    check_code_cells(listed(summary.sources, 3), len(builder) * len(builder.categories) * len(builder.coders))


def _with_unlisted(entry: CoderCodes, builder: CorpusBuilder, summary: Summary) -> CoderCodes:
    """A list of codes without texts has no row for a sentence that was given none."""
    plan, given = entry.plan, entry.given
    if plan.column(Role.TEXT) or not given.is_list or len(entry.rows) == len(builder):
        return entry
    if plan.blanks not in (Blanks.NO, Blanks.NO_IN_CODED_DOCUMENTS):
        remark = f"{plan.table.name}: sentences that have no row here are read as “not coded”."
        summary.remarks += [remark] * (remark not in summary.remarks)
        return entry
    names, unlisted = builder.document_names, np.setdiff1d(np.arange(len(builder)), entry.rows)
    if plan.blanks == Blanks.NO_IN_CODED_DOCUMENTS:
        read = {names[row] for row in entry.rows.tolist()}
        unlisted = unlisted[[names[row] in read for row in unlisted.tolist()]]
    codes = np.concatenate([given.codes, np.full((len(unlisted), len(given.names)), NO, np.int8)])
    given = replace(given, codes=codes, probabilities=None)
    return entry._replace(rows=np.concatenate([entry.rows, unlisted]), given=given)


def _widened(entry: CoderCodes, codebooks: Collection[Sequence[str]]) -> CoderCodes:
    """A coder who never listed a category that the others used still said no to it."""
    given, own = entry.given, {*map(name_key, entry.given.names)}
    related = [names for names in codebooks if given.is_list and own & {*map(name_key, names)}]
    extra = {name_key(name): name for names in related for name in names if name_key(name) not in own}
    if not extra:
        return entry
    unlisted = np.where((given.codes == MISSING).any(axis=1), MISSING, NO).astype(np.int8)
    codes = np.column_stack([given.codes, *[unlisted] * len(extra)])
    return entry._replace(given=RowCodes([*given.names, *extra.values()], codes, None, is_list=True))


def _are_several_coders(unnamed: Sequence[tuple[CoderCodes, Ints]], known: Coding | None) -> bool:
    """Whether two tables code the same cell, or one contradicts the plain coder's known codes.

    One that only repeats them is the same file again, and must not pass for a second coder who agrees.
    """
    if known and any(_contradicts(entry, columns, known) for entry, columns in unnamed):
        return True
    by_column = defaultdict(list)
    for entry, columns in unnamed:
        for column in columns.tolist():
            by_column[column].append(entry.rows)
    return any(np.bincount(np.concatenate(rows)).max(initial=0) > 1 for rows in by_column.values())


def _contradicts(entry: CoderCodes, columns: Ints, known: Coding) -> bool:
    rows, shared = entry.rows < len(known.blind), columns < known.blind.shape[1]
    ours, theirs = known.blind[np.ix_(entry.rows[rows], columns[shared])], entry.given.codes[rows][:, shared]
    return bool(((ours != theirs) & (ours != MISSING) & (theirs != MISSING)).any())

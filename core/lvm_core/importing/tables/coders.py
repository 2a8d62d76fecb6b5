"""Settle what follows only from all the tables together: who coded each, and what they said no to."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, NO, Ints
from lvm_core.corpus.building.builder import Anchor, CorpusBuilder
from lvm_core.corpus.codebook import codebook_of, name_key
from lvm_core.corpus.coding import MODEL_PREFIX, Coding, is_model
from lvm_core.errors import InputError
from lvm_core.formats.layers import PLAIN_CODER, coding_from
from lvm_core.formats.limits import check_code_cells
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.columns import groups_of
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.options import Blanks
from lvm_core.importing.tables.blanks import remark_on_unread, rows_by_value
from lvm_core.importing.tables.codes import RowCodes, coder_column, has_row_per_code, read_codes, spelling_key
from lvm_core.importing.tables.passages import Marking
from lvm_core.importing.tables.plan import TablePlan
from lvm_core.wording import listed


class Marked(NamedTuple):
    anchor: Anchor
    column: int
    """Among the names of its table's codes."""
    memo: str = ""


class CoderCodes(NamedTuple):
    """One coder's codes from one table."""

    coder: str
    """Empty where the table does not say."""
    plan: TablePlan
    rows: Ints
    given: RowCodes
    passages: Sequence[Marked] = ()
    refines: bool = False
    """Its codes only follow from its passages, and give way to what other files say of the coder."""
    unread: int = 0
    """How many units its coder is taken not to have read."""


def codes_by_coder(
    plan: TablePlan, rows: Ints, markings: Sequence[Marking], ids: Sequence[str], summary: Summary
) -> list[CoderCodes]:
    """`rows` has the corpus row of each of the table's, and `ids` the id of each corpus row."""
    coders, table = coder_column(plan), plan.table
    readers = coders.index if coders else np.zeros(len(rows), np.int64)
    pair, first = groups_of(rows, readers)
    if len(first) < len(rows) and not has_row_per_code(plan):
        row = int(np.argmax(first[pair] != np.arange(len(rows))))
        by = f" by coder “{coders.cell(row)}”" if coders else ""
        raise InputError(
            f"{table.place(row)}: “{ids[rows[row]]}” is given twice{by}, here and on {table.row_name} "
            f"{table.lines[first[pair[row]]]}."
        )
    given = read_codes(plan, coders, summary)
    if not given.names:
        return []
    codes = given.codes[first]
    if len(first) < len(rows):
        np.maximum.at(codes, pair, given.codes)
    columns, passages = {spelling_key(name): n for n, name in enumerate(given.names)}, defaultdict(list)
    for row, name, anchor in markings:
        passages[readers[row]].append(Marked(anchor, columns[spelling_key(name)]))
    entries = []
    for own in rows_by_value(readers[first]):
        coder = coders.cell(first[own[0]]) if coders else plan.choices.coder
        if coder or not coders:
            scores = None if given.probabilities is None else given.probabilities[first[own]]
            scores = None if scores is None or np.isnan(scores).all() else scores
            found = replace(given, codes=codes[own], probabilities=scores)
            entries.append(CoderCodes(coder, plan, rows[first[own]], found, passages[readers[first[own[0]]]]))
    return entries


def hand_over(entries: Sequence[CoderCodes], builder: CorpusBuilder, summary: Summary) -> None:
    codebooks = dict.fromkeys(tuple(entry.given.names) for entry in entries)
    known_names = [category.name for category in builder.categories]
    entries = [_with_unlisted(entry, builder, summary) for entry in entries]
    # A model is given the whole codebook, while a person's list may be older than some categories.
    entries = [_widened(e, [*codebooks, *[known_names] * is_model(e.coder)]) for e in entries]
    placed = [(entry, builder.add_categories(codebook_of(entry.given.names))) for entry in entries]
    for refines in False, True:
        chosen = [(entry, columns) for entry, columns in placed if entry.refines == refines]
        known = {*map(name_key, builder.coders)}
        for name, (entry, columns) in zip(_names(chosen, builder, summary), chosen, strict=True):
            coder, coding = coding_from(name, entry.given.codes, entry.given.probabilities)
            source, informed = entry.plan.table.name, coder != name
            if not (refines and name_key(coder) in known):
                builder.add_codes(coder, entry.rows, columns, coding, source)
                if entry.unread:
                    remark_on_unread(source, entry.unread, "unit", summary)
            for anchor, column, memo in entry.passages:
                builder.add_passage(coder, anchor, int(columns[column]), source, memo, informed)
    check_code_cells(listed(summary.sources, 3), len(builder) * len(builder.categories) * len(builder.coders))


def _names(placed: Sequence[tuple[CoderCodes, Ints]], builder: CorpusBuilder, summary: Summary) -> list[str]:
    """A table that names no coder is the plain coder's, a model's, or that of somebody named like it."""
    unnamed = [(e, columns) for e, columns in placed if not e.coder and e.given.probabilities is None]
    plain, labels = PLAIN_CODER, [entry.plan.table.label for entry, _ in unnamed]
    if len(unnamed) == 1 and unnamed[0][0].refines and builder.coders:
        if builder.coders[1:]:
            raise InputError(
                f"{unnamed[0][0].plan.table.name}: whose passages are these? Add a column “coder”, or give "
                f"--coded-by with one of: {listed(builder.coders, 8)}."
            )
        plain, by_file = builder.coders[0], False
    elif by_file := _are_several_coders(unnamed, builder.base.codings.get(PLAIN_CODER)):
        summary.remarks.append("Tables code the same texts, so each is read as a coder of its own.")

    def name(entry: CoderCodes) -> str:
        table = entry.plan.table
        if entry.given.probabilities is not None:
            return MODEL_PREFIX + table.label
        return plain if not by_file else table.label if labels.count(table.label) == 1 else table.name

    return [entry.coder or name(entry) for entry, _ in placed]


def _with_unlisted(entry: CoderCodes, builder: CorpusBuilder, summary: Summary) -> CoderCodes:
    """A list of codes without texts has no row for a unit that was given none."""
    plan, given = entry.plan, entry.given
    if plan.columns(Role.TEXT, Role.START) or not given.is_list or len(entry.rows) == len(builder):
        return entry
    if plan.blanks not in (Blanks.NO, Blanks.NO_IN_CODED_DOCUMENTS):
        remark = f"{plan.table.name}: texts that have no row here are read as “not coded”."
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

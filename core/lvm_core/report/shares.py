"""The report's section on shares, ready for its template."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.groups import Groups
from lvm_core.corpus.codebook import Category, name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.folds import lacks_documents
from lvm_core.report.charts import Diagram, share_charts
from lvm_core.tables import groups as group_tables
from lvm_core.tables.levels import READABLE, sections
from lvm_core.tables.table import Cell, ResultTable, number_cell

TABLE_CATEGORIES = 6
"""As many as fit across a page."""
MAX_MAPPED_DOCUMENTS = 120
LABEL_WORDS = 3
"""A variable's value with more words than this may well be somebody's text."""


class GroupSection(NamedTuple):
    title: str
    charts: list[Diagram]
    tables: list[ResultTable]
    notes: list[str]
    advice: str
    folded: list[tuple[str, list[ResultTable]]]
    """The lower levels of a long codebook, each under its title."""


class DocumentMap(NamedTuple):
    categories: list[Category]
    rows: list[tuple[str, list[tuple[Cell, float]]]]
    """For each document its shares, each with its strength from 0 to 1."""


def comparison(groups: Groups) -> GroupSection:
    top, *lower = sections(groups.categories)
    drawn, notes = _commonest(groups, top.columns), group_tables.scope_of(groups)
    whole = len(groups.names) == 1 and len(drawn) == len(
        top.columns
    )  # Then the chart needs no table as well.
    if whole:
        notes.append(group_tables.sizes_note(groups, top.columns, [0]))
    if len(drawn) < len(top.columns):
        notes.append(f"The {len(drawn)} commonest categories are drawn. The tables have all.")
    return GroupSection(
        f"By {' and '.join(groups.variables)}" if groups.variables else "The whole corpus",
        share_charts(groups, drawn),
        [] if whole else group_tables.comparison_tables(groups, top.columns, TABLE_CATEGORIES),
        notes,
        group_tables.advice_of(groups, range(len(groups.categories))) if not groups.variables else "",
        [
            (title, group_tables.comparison_tables(groups, columns, TABLE_CATEGORIES))
            for title, columns in lower
        ],
    )


def without_text(groups: Groups, corpus: Corpus) -> Groups:
    """Number the groups where their names could be text from the corpus, or the names of its documents."""
    if not groups.variables or groups.times is not None:
        return groups
    own = {name_key(document.name) for document in corpus.units.documents}
    values = (value for name in groups.variables for value in set(corpus.variables[name]))
    if any(len(value.split()) > LABEL_WORDS or len(value) > 40 or name_key(value) in own for value in values):
        return replace(groups, names=[f"Group {number + 1}" for number in range(len(groups.names))])
    return groups


def heat_map(corpus: Corpus, groups: Groups) -> DocumentMap | None:
    """None for too many documents, and where they are just the units."""
    documents = corpus.units.documents
    if len(documents) > MAX_MAPPED_DOCUMENTS or lacks_documents(corpus):
        return None
    columns = _commonest(groups, sections(groups.categories)[0].columns)
    shares = groups.document_shares(columns)
    strengths = np.nan_to_num(shares) / (np.nan_to_num(shares).max(initial=0) or 1)
    rows = [
        (
            document.name,
            [(number_cell(share, form=".0%"), strength) for share, strength in zip(*own, strict=True)],
        )
        for document, *own in zip(documents, shares.tolist(), strengths.tolist(), strict=True)
    ]
    return DocumentMap([groups.categories[column] for column in columns], rows)


def _commonest(groups: Groups, columns: tuple[int, ...]) -> list[int]:
    """As many as can be taken in at once, in their own order."""
    totals = groups.sizes @ np.nan_to_num(groups.shares.value[:, list(columns)])
    return [columns[place] for place in np.sort(np.argsort(-totals, kind="stable")[:READABLE]).tolist()]

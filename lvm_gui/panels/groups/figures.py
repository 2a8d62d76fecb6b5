"""What the Groups panel can show, worked out in the background. Each figure is both a chart and a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.groups import Groups, document_shares
from lvm_core.arrays import YES, Floats
from lvm_core.corpus.codebook import Category
from lvm_core.corpus.colours import tags_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.intervals import Estimate
from lvm_core.tables import groups as group_tables
from lvm_core.tables.table import Cell, ResultTable, number_cell
from lvm_gui.widgets.links import Link, LinkedTable

MAX_BARS_IN_A_ROW = 4
DOCUMENTS_A_PAGE = 50


class Shape(Enum):
    BARS = auto()
    TIME_LINE = auto()
    HEAT_MAP = auto()


class Figure(NamedTuple):
    shape: Shape
    title: str
    names: Sequence[str]
    """Of its rows."""
    series: Sequence[str]
    """The names of its columns."""
    values: Estimate
    link_at: Callable[[int, int], Link]
    linked: LinkedTable
    notes: Sequence[str]
    form: str = ".1%"
    tags: Sequence[str] = ()
    """In a heat map, the columns' short names."""
    times: Floats | None = None


def shares(groups: Groups, columns: Sequence[int]) -> Figure:
    """Bars side by side for a few groups. For more, one category's bars or time line, or a heat map."""
    single, times = len(columns) == 1, groups.times
    if len(groups.names) <= MAX_BARS_IN_A_ROW and (not single or len(groups.names) == 1):
        return _by_category(groups, columns)
    table = group_tables.shares_table(groups, columns)

    def link_at(group: int, number: int) -> Link:
        return _link(groups, [group], columns[number])

    shape = Shape.HEAT_MAP if not single else Shape.BARS if times is None else Shape.TIME_LINE
    return Figure(
        shape,
        _title("Share of sentences", groups.uncorrected[list(columns)].any()),
        groups.names,
        _names(groups, columns),
        Estimate(*(bound[:, list(columns)] for bound in groups.shares)),
        link_at,
        _linked(table, len(columns), link_at),
        group_tables.scope_of(groups) + ([] if single else ["The table has the intervals."]),
        tags=_tags(groups, columns),
        times=times,
    )


def differences(groups: Groups, first: int, second: int) -> Figure:
    columns = range(len(groups.categories))
    both = group_tables.categories_table(groups, columns, [first, second])
    gap = group_tables.differences_table(groups, [(first, second)], columns)
    rows = [[*own, cell] for own, cell in zip(both.rows, gap.rows[0][1:], strict=True)]
    table = replace(gap, header=[*both.header, "Difference"], rows=rows)
    compared = [first], [second], [first, second]
    return Figure(
        Shape.BARS,
        _title("Difference in percentage points", groups.uncorrected.any()),
        _names(groups, columns),
        [""],
        Estimate(*(100 * bound[:, None] for bound in groups.difference(first, second))),
        lambda column, _: _link(groups, [first, second], column),
        _linked(table, 3, lambda column, at: _link(groups, compared[at], column), groups.categories),
        group_tables.scope_of(groups),
        form="+.1f",
    )


def documents(corpus: Corpus, groups: Groups, columns: Sequence[int], page: int) -> Figure:
    """One category ranks the documents. Several leave them in their order."""
    values = document_shares(corpus, groups.codes[:, list(columns)])
    single = len(columns) == 1
    order = np.argsort(-values[:, 0], kind="stable") if single else np.arange(len(values))
    shown = order[page * DOCUMENTS_A_PAGE : (page + 1) * DOCUMENTS_A_PAGE].tolist()
    names = [corpus.units.documents[document].name for document in shown]

    def link_at(line: int, number: int) -> Link:
        rows, column = corpus.units.rows_of(shown[line]), columns[number]
        title = f"{groups.categories[column].name}: {names[line]}"
        return Link(title, lambda: rows[groups.codes[rows, column] == YES], column)

    rows = [
        [Cell(name), *(number_cell(share, form=".1%", reason="It is not coded.") for share in own)]
        for name, own in zip(names, values[shown].tolist(), strict=True)
    ]
    by_model = groups.by_model[list(columns)].any()
    title = _title("Share of sentences", by_model)
    notes = ["Uncorrected: an audit holds too few sentences of each document to correct it."] * int(by_model)
    table = ResultTable(title, ["Document", *_names(groups, columns)], rows, notes)
    return Figure(
        Shape.BARS if single else Shape.HEAT_MAP,
        title,
        names,
        table.header[1:],
        Estimate(values[shown], *np.full((2, len(shown), len(columns)), np.nan)),
        link_at,
        _linked(table, len(columns), link_at),
        notes,
        tags=_tags(groups, columns),
    )


def _by_category(groups: Groups, columns: Sequence[int]) -> Figure:
    def link_at(number: int, group: int) -> Link:
        return _link(groups, [group], columns[number])

    table = group_tables.categories_table(groups, columns, range(len(groups.names)))
    return Figure(
        Shape.BARS,
        _title("Share of sentences", groups.uncorrected[list(columns)].any()),
        _names(groups, columns),
        groups.names,
        Estimate(*(bound[:, list(columns)].T for bound in groups.shares)),
        link_at,
        _linked(table, len(groups.names), link_at, [groups.categories[column] for column in columns]),
        group_tables.scope_of(groups),
    )


def _link(groups: Groups, chosen: Sequence[int], column: int) -> Link:
    title = f"{groups.categories[column].name}: {' and '.join(groups.names[group] for group in chosen)}"
    return Link(title, lambda: np.concatenate([groups.rows_with(group, column) for group in chosen]), column)


def _linked(
    table: ResultTable, count: int, link_at: Callable[[int, int], Link], categories: Sequence[Category] = ()
) -> LinkedTable:
    """The last `count` columns hold the figures."""
    first = len(table.header) - count
    links = {(row, first + at): link_at(row, at) for row in range(len(table.rows)) for at in range(count)}
    return LinkedTable(table, links, categories)


def _title(measure: str, uncorrected: bool | np.bool_) -> str:
    """It is part of the chart, so that a saved picture still says what it is."""
    return f"{measure}, uncorrected" if uncorrected else measure


def _names(groups: Groups, columns: Sequence[int]) -> list[str]:
    return [groups.categories[column].name for column in columns]


def _tags(groups: Groups, columns: Sequence[int]) -> list[str]:
    tags = tags_of(groups.categories)
    return [tags[column] for column in columns]

"""What the Groups panel can show, worked out in the background. Each figure is both a chart and a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.groups import Groups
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
        _title(group_tables.measure_of(groups), groups, columns),
        groups.names,
        _names(groups, columns),
        Estimate(*(bound[:, list(columns)] for bound in groups.shares)),
        link_at,
        _linked(table, len(columns), link_at),
        [_hand_coded(groups, columns), *_scope(groups, columns, drawn=single)],
        tags=_tags(groups, columns),
        times=times,
    )


def differences(groups: Groups, columns: Sequence[int], first: int, second: int) -> Figure:
    both = group_tables.categories_table(groups, columns, [first, second])
    gap = group_tables.differences_table(groups, [(first, second)], columns)
    rows = [[*own, cell] for own, cell in zip(both.rows, gap.rows[0][1:], strict=True)]
    table = replace(gap, header=[*both.header, "Difference"], rows=rows)
    compared = [first], [second], [first, second]
    return Figure(
        Shape.BARS,
        "Difference in percentage points",
        _names(groups, columns),
        [""],
        Estimate(*(100 * bound[list(columns), None] for bound in groups.difference(first, second))),
        lambda line, _: _link(groups, [first, second], columns[line]),
        _linked(
            table,
            3,
            lambda line, at: _link(groups, compared[at], columns[line]),
            _categories(groups, columns),
        ),
        [group_tables.sizes_note(groups, columns, [first, second]), *_scope(groups, columns)],
        form="+.1f",
    )


def documents(corpus: Corpus, groups: Groups, columns: Sequence[int], page: int) -> Figure:
    """One category ranks the documents. Several leave them in their order."""
    values = groups.document_shares(columns)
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
    by_model = bool(groups.by_model[:, list(columns)].any())
    title = f"Share of {groups.unit}s" + ", estimated" * by_model
    notes = [
        "Where nobody has coded, the model estimates the share. One document's can be far off."
    ] * by_model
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
        _title(group_tables.measure_of(groups), groups, columns),
        _names(groups, columns),
        groups.names,
        Estimate(*(bound[:, list(columns)].T for bound in groups.shares)),
        link_at,
        _linked(table, len(groups.names), link_at, _categories(groups, columns)),
        [group_tables.sizes_note(groups, columns, range(len(groups.names))), *_scope(groups, columns)],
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


def _title(measure: str, groups: Groups, columns: Sequence[int]) -> str:
    """It is part of the chart, so that a saved picture still says what it is."""
    rough, by_model = (own[:, list(columns)].any() for own in (groups.rough, groups.by_model))
    return measure + (" (* rough)" if rough else ", estimated" if by_model else "")


def _scope(groups: Groups, columns: Sequence[int], drawn: bool = True) -> list[str]:
    has_intervals = np.isfinite(groups.shares.low[:, list(columns)]).any()
    if not has_intervals and np.isfinite(groups.shares.low).any():
        return []
    return ["The table has the intervals."] * (bool(has_intervals) and not drawn) + group_tables.scope_of(
        groups
    )


def _hand_coded(groups: Groups, columns: Sequence[int]) -> str:
    parts = groups.hand_coded[:, list(columns)] / groups.sizes[:, None]
    return f"{group_tables.percent_range(parts)} of each group is hand-coded."


def _categories(groups: Groups, columns: Sequence[int]) -> list[Category]:
    return [groups.categories[column] for column in columns]


def _names(groups: Groups, columns: Sequence[int]) -> list[str]:
    return [group_tables.heading(groups, column) for column in columns]


def _tags(groups: Groups, columns: Sequence[int]) -> list[str]:
    tags = tags_of(groups.categories)
    return [tags[column] for column in columns]

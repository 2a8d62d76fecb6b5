"""The report's charts as places between 0 and 100. Its template draws them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.groups import Groups
from lvm_core.arrays import Floats
from lvm_core.corpus.colours import colour_of
from lvm_core.evaluation.intervals import Estimate
from lvm_core.tables.groups import heading, measure_of, share_cell

MAX_TIME_TICKS = 5


class Mark(NamedTuple):
    """A value with its interval. A place is None where it is undefined."""

    name: str
    text: str
    colour: str
    value: float | None
    low: float | None
    high: float | None
    time: float = 0


class Diagram(NamedTuple):
    title: str
    marks: Sequence[Mark]
    ticks: Sequence[tuple[float, str]]
    time_ticks: Sequence[tuple[float, str]] = ()
    """Empty unless it is a time line."""
    rough: bool = False


def mark(name: str, text: str, colour: str, figures: Sequence[float], top: float = 1) -> Mark:
    value, low, high = (None if math.isnan(figure) else round(100 * figure / top, 2) for figure in figures)
    return Mark(name, text, colour, value, low, high)


def share_charts(groups: Groups, columns: Sequence[int]) -> list[Diagram]:
    """A chart for each category, all on one scale; or a single one where there is one group."""
    top, ticks = percent_scale(Estimate(*(bound[:, list(columns)] for bound in groups.shares)))

    def share(name: str, group: int, column: int) -> Mark:
        colour = colour_of(groups.categories[column])
        cell = share_cell(groups, group, column)
        text = str(cell) if len(groups.names) == 1 else cell.text  # One group needs no table as well.
        return mark(name, text, colour, groups.shares.at(group, column), top)

    if len(groups.names) == 1:
        marks = [share(heading(groups, column), 0, column) for column in columns]
        return [Diagram(measure_of(groups), marks, ticks)]
    charts = []
    times = groups.times
    for column in columns:
        marks = [share(name, group, column) for group, name in enumerate(groups.names)]
        chart = Diagram(
            groups.categories[column].name, marks, ticks, rough=bool(groups.rough[:, column].any())
        )
        charts.append(chart if times is None else _over_time(chart, times))
    return charts


def spaced(times: Floats, count: int) -> list[int]:
    """The positions of at most `count` times, far enough apart to be named on an axis."""
    gap = (np.nanmax(times) - np.nanmin(times)) / (count - 0.5)
    chosen: list[int] = []
    for position in np.argsort(times)[: np.isfinite(times).sum()].tolist():
        if not chosen or times[position] - times[chosen[-1]] >= gap:
            chosen.append(position)
    return chosen


def _over_time(chart: Diagram, times: Floats) -> Diagram:
    places = (100 * (times - np.nanmin(times)) / (np.nanmax(times) - np.nanmin(times))).round(2).tolist()
    marks = [own._replace(time=at) for own, at in zip(chart.marks, places, strict=True) if not math.isnan(at)]
    ticks = [(places[group], chart.marks[group].name) for group in spaced(times, MAX_TIME_TICKS)]
    return chart._replace(marks=sorted(marks, key=lambda own: own.time), time_ticks=ticks)


def percent_scale(shares: Estimate) -> tuple[float, list[tuple[float, str]]]:
    """The share at the top of an axis that holds them all, and its ticks."""
    highest = 100 * float(np.nan_to_num(shares).max(initial=0.001))
    step = next((step for step in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20) if 4 * step >= highest), 25)
    count = min(4, math.ceil(highest / step))
    return count * step / 100, [(100 * number / count, f"{number * step:g}%") for number in range(count + 1)]

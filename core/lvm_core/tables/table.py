"""A table of results, for the terminal, the report and the window. Its text is plain, never markup."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

UNDEFINED = "undefined"
_ROUNDING_ERROR = 1e-12


class Cell(NamedTuple):
    text: str
    value: float | None = None
    """The number behind the text, for sorting and aligning. None in a cell of words; NaN where undefined."""
    interval: str = ""
    """Such as "0.71 to 0.78"."""
    reason: str = ""
    """Why it is undefined, as a sentence."""
    bounds: tuple[float, float] = (math.nan, math.nan)
    """The numbers behind the interval."""

    @property
    def undefined(self) -> bool:
        return self.value is not None and math.isnan(self.value)

    def __str__(self) -> str:
        return f"{self.text} ({self.interval})" if self.interval else self.text


@dataclass(frozen=True)
class ResultTable:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    """To show beneath it. They include the reason for each undefined cell."""

    def is_numeric(self, column: int) -> bool:
        return any(row[column].value is not None for row in self.rows)

    def cautioned(self, notes: Sequence[str]) -> "ResultTable":
        """With these notes before its own."""
        return replace(self, notes=[*notes, *self.notes])

    def narrow(self, columns: Mapping[int, str]) -> "ResultTable":
        """Only these columns, under these titles, and with "undefined" cut short."""
        rows = [[row[column] for column in columns] for row in self.rows]
        rows = [[cell._replace(text="undef.") if cell.undefined else cell for cell in row] for row in rows]
        return ResultTable(self.title, list(columns.values()), rows, self.notes)

    def with_rows(self, positions: Iterable[int]) -> "ResultTable":
        return replace(self, rows=[self.rows[position] for position in positions])

    def turned(self, corner: str) -> "ResultTable":
        """With its columns as rows. `corner` heads their names."""
        names, *columns = zip(*self.rows, strict=True)
        rows = [[Cell(name), *cells] for name, cells in zip(self.header[1:], columns, strict=True)]
        return replace(self, header=[corner, *(cell.text for cell in names)], rows=rows)

    def markdown(self) -> str:
        rule = ["---:" if self.is_numeric(column) else "---" for column in range(len(self.header))]
        lines = [
            "| " + " | ".join(str(cell).replace("|", "\\|") for cell in row) + " |"
            for row in (self.header, rule, *self.rows)
        ]
        return "\n\n".join(["\n".join(lines), *self.notes])


def count_cell(count: float) -> Cell:
    return Cell(f"{int(count):,}", int(count))


def number_cell(
    value: float, low: float = math.nan, high: float = math.nan, *, form: str = ".3f", reason: str = ""
) -> Cell:
    """`form` is a format such as ".1%" or "+.3f". The reason is kept only where the value is NaN."""
    if math.isnan(value):
        return Cell(UNDEFINED, math.nan, reason=reason)
    interval = "" if math.isnan(low) else f"{_written(low, form)} to {_written(high, form)}"
    shown = value if _has_digits(value, form) else 0
    return Cell(_written(shown, form), float(value), interval, bounds=(low, high))


def p_cell(p: float) -> Cell:
    return Cell("< 0.001", p) if p < 0.001 else number_cell(p)


def notes_on_undefined(rows: Sequence[Sequence[Cell]]) -> list[str]:
    """One note for each reason, naming the rows by their first cells."""
    names: dict[str, dict[str, None]] = {}
    for row in rows:
        for cell in row:
            if cell.undefined and cell.reason:
                names.setdefault(cell.reason, {})[row[0].text] = None
    return [
        f"{reason} Figures that depend on this are undefined"
        + ("." if len(concerned) == len(rows) else f" for: {_first_few(list(concerned))}.")
        for reason, concerned in names.items()
    ]


def with_intervals(title: str, cells: Iterable[Cell]) -> str:
    """A chart's title, which promises intervals only if it has some."""
    return title + ", with 95% intervals" * any(cell.interval for cell in cells)


def joined(names: Sequence[str]) -> str:
    """Such as "A, B and C"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _first_few(names: Sequence[str], most: int = 12) -> str:
    return "; ".join(names[:most]) + f"; and {len(names) - most:,} more" * (len(names) > most)


def _written(value: float, form: str) -> str:
    """An interval's end keeps its sign however small it is, since a verdict can turn on it."""
    text = format(value, form) if abs(value) > _ROUNDING_ERROR else format(0, form.lstrip("+"))
    return text.replace("-", "\N{MINUS SIGN}")


def _has_digits(value: float, form: str) -> bool:
    return bool(format(value, form).strip("+-0.%"))

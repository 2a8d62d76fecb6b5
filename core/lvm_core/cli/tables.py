"""Print results on standard output: as tables for a reader, or as JSON for a script."""

import json
import math
import sys
from collections.abc import Iterable
from typing import Any

from lvm_core.tables.table import ResultTable

UNLIMITED_WIDTH = 10_000
NOTE_WIDTH = 110


def print_tables(tables: Iterable[ResultTable]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid

    # A file or a pipe gets each row on one line, whatever its length.
    console = Console(
        markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else UNLIMITED_WIDTH
    )
    for table in tables:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column, name in enumerate(table.header):
            grid.add_column(name, justify="right" if table.is_numeric(column) else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(str, row))
        console.print(table.title, style="bold")
        console.print(grid)
        for note in table.notes:
            console.print(note, style="dim", width=min(console.width, NOTE_WIDTH))
        console.print()


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(_with_nulls(result), indent=2, allow_nan=False), flush=True)


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_nulls(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

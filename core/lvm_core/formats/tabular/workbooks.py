"""The raw rows of Excel and OpenDocument workbooks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.formats.files import open_archive
from lvm_core.formats.tabular.extent import check_extent
from lvm_core.formats.tabular.sheets import ROWS_A_REPORT, Row, Sheet, as_text, stripped
from lvm_core.progress import Progress


def workbook_sheets(path: Path, progress: Progress) -> Iterator[Sheet]:
    import python_calamine as calamine

    if path.suffix.lower() != ".xls":
        with open_archive(path, "a workbook") as archive:
            check_extent(archive, path.name)
    has_merges = path.suffix.lower() != ".ods"
    try:
        with calamine.CalamineWorkbook.from_path(path) as workbook:
            entries = workbook.sheets_metadata
            for number, entry in enumerate(entries):
                share = progress.between(number / len(entries), (number + 1) / len(entries))
                is_hidden = entry.visible != calamine.SheetVisibleEnum.Visible
                rows: Iterable[Row] = ()
                if not is_hidden:
                    sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=has_merges)
                    rows = _rows(sheet, has_merges, share)
                name = f"{path.name}, sheet “{entry.name}”"
                yield Sheet(name, entry.name, rows, "row", stripped, is_hidden=is_hidden)
    except calamine.CalamineError as error:
        advice = " Delete the rows and columns beyond the table." * ("Cell limit" in str(error))
        raise InputError(f"{path.name}: the workbook cannot be read ({error}).{advice}") from None


def _rows(sheet: Any, has_merges: bool, progress: Progress) -> Iterator[Row]:
    """A cell that is merged down over several rows is the value of each."""
    if sheet.start is None:
        return
    merged_down = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        merged_down[top].append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[str, int]] = {}
    for number, values in enumerate(sheet.iter_rows(preserve_errors=True)):
        if number % ROWS_A_REPORT == 0:
            progress(number / (sheet.total_height + 1))
        cells = [value if type(value) is str else as_text(value) for value in values]
        for column, (cell, bottom) in carried.items() if any(cells) else ():
            cells[column] = cell if number <= bottom else cells[column]
        for column, bottom in merged_down.get(number, ()):
            if 0 <= column < len(cells):
                carried[column] = cells[column], bottom
        yield number + 1, cells

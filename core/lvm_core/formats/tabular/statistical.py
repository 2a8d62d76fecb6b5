"""The raw rows of SPSS and Stata files, with their labels and missing values."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.formats.limits import MAX_PACKED_CELLS
from lvm_core.formats.tabular.marks import NULL, says_no
from lvm_core.formats.tabular.sheets import Row, Sheet, as_text, stripped


def statistical_sheet(path: Path, encoding: str | None) -> Sheet:
    import pyreadstat

    read: Any = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    settings = {"encoding": encoding, "user_missing": True, "output_format": "dict"}
    try:
        size = read(path, metadataonly=True, **settings)[1]
        most = MAX_PACKED_CELLS // max(size.number_columns, 1)
        # Some files do not state their number of rows.
        if (size.number_rows or 0) <= most:
            data, about = read(path, row_limit=0 if size.number_rows else most + 1, **settings)
        if (size.number_rows or about.number_rows or 0) > most:
            raise InputError(
                f"{path.name}: there are more than {MAX_PACKED_CELLS:,} cells. Save a copy with fewer "
                "variables."
            )
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"{path.name}: the SPSS or Stata file cannot be read ({error}).") from None
    wordings = {name: label for name, label in about.column_names_to_labels.items() if label}
    return Sheet(path.name, path.stem, _rows(data, about), "case", stripped, wordings=wordings)


def _rows(data: dict[str, Sequence[Any]], about: Any) -> Iterator[Row]:
    yield 0, list(data)
    columns = [_cells(name, data.pop(name), about) for name in list(data)]
    yield from enumerate(map(list, zip(*columns, strict=True)), 1)


def _cells(name: str, values: Sequence[Any], about: Any) -> list[str]:
    ranges = [(own["lo"], own["hi"]) for own in about.missing_ranges.get(name, ())]
    ranges += [(tag, tag) for tag in about.missing_user_values.get(name, ())]
    given = {value for value in values if value is not None and value == value}
    missing = {value for value in given if any(_is_within(value, *ends) for ends in ranges)}
    labels = about.variable_value_labels.get(name, {})
    if _are_yes_and_no(given - missing, labels):
        labels = {value: str(int(not says_no(labels.get(value, "no" * (not value))))) for value in given}
    cells = {value: NULL if value in missing else labels.get(value) or as_text(value) for value in given}
    return [cells.get(value, "") for value in values]


def _is_within(value: Any, low: Any, high: Any) -> bool:
    return isinstance(value, str) == isinstance(low, str) and low <= value <= high


def _are_yes_and_no(values: set[Any], labels: Mapping[Any, str]) -> bool:
    """Such as "mentioned" and "not mentioned", but neither "male" and "female" nor "no degree" and more."""
    pair = {0, 1} if 0 in values | {*labels} else {1, 2}
    return values <= pair and sum(says_no(labels.get(value, "")) for value in pair) == 1

"""Write columns with their labels: for SPSS and Stata, or as a table."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from lvm_core.errors import InputError
from lvm_core.formats.files import replacing
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS, Cell, write_table

LABELLED_OUTPUTS = (*TABLE_OUTPUTS, ".sav", ".dta")

_LONGEST_NAME = 28
"""Stata takes 32 bytes, and a number may follow."""
_LONGEST_LABEL = {".sav": 250, ".dta": 80}
_RESERVED = "all and by eq ge gt le lt ne not or to with byte double float if in int long using strl"


class Labelled(NamedTuple):
    name: str
    label: str
    cells: Sequence[Cell]
    value_labels: Mapping[int, str] | None = None


def write_labelled(path: Path, columns: Sequence[Labelled]) -> None:
    """A workbook has the labels on a sheet of their own."""
    suffix = path.suffix.lower()
    if suffix not in _LONGEST_LABEL:
        names = _distinct((column.name for column in columns), "{} ({})".format)
        labels = ("column", "label"), zip(names, (column.label for column in columns), strict=True)
        write_table(path, names, zip(*(column.cells for column in columns), strict=True), {"Legend": labels})
        return
    import pandas as pd
    import pyreadstat

    named = dict(
        zip(_distinct((_plain_name(own.name) for own in columns), "{}_{}".format), columns, strict=True)
    )
    frame = pd.DataFrame({name: pd.Series(own.cells, dtype=_type_of(own)) for name, own in named.items()})
    write: Any = pyreadstat.write_sav if suffix == ".sav" else pyreadstat.write_dta
    cut = [own.label.encode()[: _LONGEST_LABEL[suffix]].decode(errors="ignore") for own in columns]
    values = {name: dict(own.value_labels) for name, own in named.items() if own.value_labels}
    with replacing(path) as temporary:
        try:
            write(frame, temporary, column_labels=cut, variable_value_labels=values)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise InputError(f"{path.name}: the file could not be written ({error}).") from None


def _type_of(column: Labelled) -> Any:
    return object if any(isinstance(cell, str) for cell in column.cells) else float


def _plain_name(name: str) -> str:
    """Letters, digits and underscores, with a letter first."""
    plain = unicodedata.normalize("NFKD", name.replace("ß", "ss")).encode("ascii", "ignore").decode()
    plain = "_".join(re.findall(r"[A-Za-z0-9]+", plain))
    is_allowed = (
        plain[:1].isalpha() and plain.lower() not in _RESERVED.split() and not re.fullmatch(r"str\d+", plain)
    )
    return (plain if is_allowed else f"v_{plain}")[:_LONGEST_NAME].rstrip("_")


def _distinct(names: Iterable[str], numbered: Callable[[str, int], str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        spellings = chain([name], (numbered(name, number) for number in count(2)))
        free = next(own for own in spellings if own.casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())

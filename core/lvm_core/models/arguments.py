"""Check and convert what people hand to the estimator: lists, arrays, data frames and definitions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints
from lvm_core.corpus.codebook import Category, Codebook, codebook_of, match_by_name, outline, parent_columns
from lvm_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Definitions = Mapping[str, str] | Sequence[Category]


def as_categories(definitions: Definitions | None, columns: Iterable[Any] | None, count: int) -> Codebook:
    """Those of the labels, then any others that are defined. Unnamed labels follow the definitions."""
    defined = _as_codebook(definitions)
    if columns is None and defined and count:
        if count != len(defined):
            raise InputError(
                f"There are {len(defined)} definitions, but {count} columns of labels without names."
            )
        return defined
    labelled = codebook_of(map(str, range(count) if columns is None else columns))
    places = match_by_name(labelled, defined)
    first_id = max((category.id for category in defined), default=-1) + 1
    own = [
        replace(category, id=first_id + category.id)
        if place is None
        else replace(defined[place], name=category.name)
        for category, place in zip(labelled, places, strict=True)
    ]
    return (*own, *(category for place, category in enumerate(defined) if place not in places))


def _as_codebook(definitions: Any) -> Codebook:
    if definitions is None:
        return ()
    if isinstance(definitions, Sequence) and all(isinstance(entry, Category) for entry in definitions):
        return tuple(definitions)
    if not hasattr(definitions, "items") or not all(isinstance(text, str) for _, text in definitions.items()):
        raise InputError(
            "definitions must map each category's name to its definition, or come from read_codebook."
        )
    return tuple(Category(number, str(name), text) for number, (name, text) in enumerate(definitions.items()))


def with_ancestors(codes: Codes, categories: Codebook) -> Codes:
    parents = parent_columns(categories)
    for column, depth in reversed(outline(categories)):
        if depth:
            codes[codes[:, column] == YES, parents[column]] = YES
    return codes


def index_of(texts: Any, count: int) -> "pd.Index":
    import pandas as pd

    return texts.index if isinstance(texts, pd.Series | pd.DataFrame) else pd.RangeIndex(count)


def as_texts(texts: Any) -> list[str]:
    if isinstance(texts, str):
        raise InputError("Give a list of texts, not one string.")
    if getattr(texts, "ndim", 1) == 2:  # Iterating a data frame would give the names of its columns.
        if texts.shape[1] != 1:
            raise InputError(f"Give one column of texts, not {texts.shape[1]}.")
        texts = np.asarray(texts)[:, 0]
    listed = list(texts)
    for row, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"Text {row} is {text!r}, which is not a string.")
    return listed


def as_codes(labels: Any) -> Codes:
    problem = "The labels must be a table of 0 and 1, with NaN, None or -1 where a text was not coded."
    try:
        if hasattr(labels, "toarray"):
            labels = labels.toarray()
        elif hasattr(labels, "isna"):  # pandas has a missing value of its own, which is no float.
            labels = np.where(labels.isna(), None, labels.astype(object))
        values = np.array(labels, float)
    except (TypeError, ValueError) as error:
        raise InputError(problem) from error
    values[np.isnan(values)] = MISSING
    if values.ndim not in (1, 2) or not np.isin(values, (YES, NO, MISSING)).all():
        raise InputError(problem)
    return values.astype(np.int8)


def as_numbers(groups: Iterable[Any]) -> Ints:
    numbers: dict[Any, int] = {}
    groups = groups.tolist() if hasattr(groups, "tolist") else groups  # numpy's scalars are slow to hash.
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups], np.int64)

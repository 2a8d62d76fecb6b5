"""Which variables make groups or weights, and the groups and weights that they make."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import SPEAKER
from lvm_core.errors import InputError
from lvm_core.identifiers import identifier_kind

MAX_GROUPS = 300
"""A variable with more values than this names units or documents, and does not group them."""
FEW_GROUPS = 12
NO_VALUE = "(not given)"
_WEIGHT = re.compile(r"weight|gewicht|poids|ponder|peso|wg?h?t(?![a-z])|^wt", re.IGNORECASE)


def grouping_variables(corpus: Corpus) -> list[str]:
    """Those to offer: no identifier, no weight, and none whose many values each belong to one document."""
    weights = weight_variables(corpus)
    return [name for name in corpus.variables if name not in weights and _makes_groups(corpus, name)]


def usual_variables(corpus: Corpus) -> list[str]:
    """Those that a report picks by itself: time lines, and a few groups that are more than single people."""
    chosen = []
    for name in grouping_variables(corpus):
        names, group_of = groups_of(corpus.variables[name])
        shared = len(_by_document(corpus, group_of)) > len(names)
        if times_of(names) is not None or (len(names) <= FEW_GROUPS and shared):
            chosen.append(name)
    return chosen


def fewest_first(corpus: Corpus, variables: Sequence[str]) -> list[str]:
    """Those with few groups, such as gender, go before those with many, such as age."""
    return sorted(variables, key=lambda name: len(set(corpus.variables[name])) > FEW_GROUPS)


def weight_variables(corpus: Corpus) -> list[str]:
    """Those to offer as survey weights: numbers that are called so, or fractions that average about 1."""
    found = []
    for name in corpus.variables:
        with suppress(InputError):
            weights = weights_of(corpus, name)
            if _WEIGHT.search(name) or (np.any(weights % 1) and abs(weights.mean() - 1) < 0.1):
                found.append(name)
    return found


def weights_of(corpus: Corpus, variable: str) -> Floats:
    """By row. 0 where none is given, as statistical programs leave such a case out."""
    values, numbers = corpus.variables[variable], {}
    for value in set(values):
        numbers[value] = _float(value.replace(",", ".")) if value.strip() else 0
        if not 0 <= numbers[value] < math.inf:
            raise InputError(f"“{variable}” cannot be a weight: “{value}” is not a number of 0 or more.")
    # Without a decimal comma anywhere else, "1,250" may as well be a thousand and more.
    commas = [value.strip() for value in numbers if "," in value]
    if commas and all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", value) for value in commas):
        unclear = [number for value, number in numbers.items() if "," not in value and number]
        if any(number >= 100 for number in unclear):
            raise InputError(f"“{variable}” has commas between thousands, as in “{commas[0]}”. Remove them.")
    if not any(numbers.values()):
        raise InputError(f"“{variable}” cannot be a weight: none of its values is above 0.")
    return np.fromiter(map(numbers.__getitem__, values), np.float64, len(values))


def crossed_groups(corpus: Corpus, variables: Sequence[str]) -> tuple[list[str], Ints]:
    """The combinations of values that occur, and each row's. Without a variable, all rows are one group."""
    names: list[tuple[str, ...]] = [()]
    group_of: Ints = np.zeros(len(corpus), np.int64)
    for variable in variables:
        own, places = groups_of(corpus.variables[variable])
        present, group_of = np.unique(group_of * len(own) + places, return_inverse=True)
        names = [(*names[pair // len(own)], own[pair % len(own)]) for pair in present.tolist()]
    if len(names) > MAX_GROUPS:
        by = " and ".join(f"“{variable}”" for variable in variables)
        raise InputError(f"There are {len(names):,} groups by {by}. At most {MAX_GROUPS} can be compared.")
    return [" · ".join(parts) or "Whole corpus" for parts in names], group_of


def groups_of(values: Sequence[str]) -> tuple[list[str], Ints]:
    """Spellings that differ only in case or spacing are one group. Numbers come in order, and blanks last."""
    keys = {value: name_key(value) for value in dict.fromkeys(values)}
    names = {key: value.strip() or NO_VALUE for value, key in reversed(keys.items())}

    def rank(key: str) -> tuple[bool, float, str]:
        return not key, math.inf if math.isnan(_number(key)) else _number(key), key

    places = {key: place for place, key in enumerate(sorted(names, key=rank))}
    numbers = {value: places[key] for value, key in keys.items()}
    return [names[key] for key in places], np.fromiter(
        map(numbers.__getitem__, values), np.int64, len(values)
    )


def times_of(names: Sequence[str]) -> Floats | None:
    """Each group's place on a time line, where they are three or more numbers or dates."""
    times = np.array([_number(name) for name in names])
    named = np.array([name != NO_VALUE for name in names], bool)
    return times if len(set(times[named])) >= 3 and np.isfinite(times[named]).all() else None


def _makes_groups(corpus: Corpus, variable: str) -> bool:
    if len(set(corpus.variables[variable])) > 2 * MAX_GROUPS:
        return False
    names, group_of = groups_of(corpus.variables[variable])
    values = [names[group] for group in _by_document(corpus, group_of) if names[group] != NO_VALUE]
    if not 1 < len(names) <= MAX_GROUPS or identifier_kind(variable, values) or _are_measured(names):
        return False
    if _places_turns(corpus, variable, values):
        return False
    return len(names) <= FEW_GROUPS or len(values) > 1.2 * len(names) or times_of(names) is not None


def _places_turns(corpus: Corpus, variable: str, values: Sequence[str]) -> bool:
    """A transcript's clock and its count of turns, unlike a survey's "time" of 1, 2 or 3."""
    if variable == "time":
        return all(":" in value for value in values)
    return variable == "turn" and SPEAKER in corpus.variables


def _are_measured(names: Sequence[str]) -> bool:
    """Numbers with many decimals make no groups, and may be coordinates under any heading."""
    return 2 * sum(bool(re.fullmatch(r"-?\d+[.,]\d{3,}", name)) for name in names) > len(names)


def _by_document(corpus: Corpus, group_of: Ints) -> list[int]:
    """Each group once for each document that it occurs in."""
    count = int(group_of.max(initial=0)) + 1
    return (np.unique(corpus.units.document_of * count + group_of) % count).tolist()


def _number(name: str) -> float:
    """A number as it is, and a date such as 2010-05 or 2010-05-06 in years. NaN for anything else."""
    with suppress(ValueError):
        day = date.fromisoformat(f"{name}-01"[:10])
        return day.year + (day.timetuple().tm_yday - 1) / 366
    return _float(name)


def _float(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    return math.nan

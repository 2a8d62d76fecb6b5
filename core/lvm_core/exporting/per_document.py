"""Write one row for each document or respondent: its variables, final codes and shares."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats
from lvm_core.corpus.coding import is_model, overlay
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.shares.calibration import calibrated_rates
from lvm_core.exporting.coded_table import DECIMALS
from lvm_core.formats.tabular.labelled import LABELLED_OUTPUTS, Labelled, write_labelled
from lvm_core.formats.tabular.writing import Cell

PER_DOCUMENT_OUTPUTS = LABELLED_OUTPUTS

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


def write_per_document(path: Path, corpus: Corpus) -> None:
    with per_document_writer(path) as write:
        write(corpus)


@contextmanager
def per_document_writer(path: Path) -> Iterator[Callable[[Corpus], None]]:
    """Yield a function that adds a corpus, as `coded_writer` does. A document may run over several."""
    totals = _Totals()
    yield totals.add
    write_labelled(path, totals.columns())


class _Totals:
    def __init__(self) -> None:
        self._last = Corpus()
        self._numbers: dict[str, int] = {}
        self._variables: dict[str, dict[int, str]] = {}
        self._varying: set[str] = set()
        self._parts: list[tuple[list[int], Floats]] = []
        """Documents' numbers, and for each its coded units, codes and expected codes by category.

        A last column has its units that are coded, coded by hand, and there at all.
        """

    def add(self, corpus: Corpus) -> None:
        self._last, units = corpus, corpus.units
        numbers = [self._numbers.setdefault(own.name, len(self._numbers)) for own in units.documents]
        codes, expected = _final(corpus)
        sums = np.zeros((len(numbers), 3, codes.shape[1] + 1))
        for kind, values in enumerate([codes != MISSING, codes == YES, np.nan_to_num(expected)]):
            for column in range(codes.shape[1]):
                sums[:, kind, column] = np.bincount(units.document_of, values[:, column], len(numbers))
        sums[:, 2, -1] = np.diff(units.bounds)
        sums[:, 0, -1] = np.bincount(units.document_of, (codes != MISSING).any(axis=1), len(numbers))
        sums[:, 1, -1] = np.bincount(
            units.document_of, (corpus.training_codes() != MISSING).any(axis=1), len(numbers)
        )
        self._parts.append((numbers, sums))
        for name, cells in corpus.variables.items():
            known = self._variables.setdefault(name, {})
            for document, value in {*zip(units.document_of.tolist(), cells, strict=True)}:
                if value and known.setdefault(numbers[document], value) != value:
                    self._varying.add(name)

    def columns(self) -> list[Labelled]:
        corpus, count = self._last, len(self._numbers)
        sums = np.zeros((count, 3, len(corpus.categories) + 1))
        for numbers, own in self._parts:
            sums[numbers] += own
        units, sizes = f"{corpus.unit_name}s", sums[:, 2, -1]
        columns = [Labelled("document", "Document", list(self._numbers))]
        for name, values in self._variables.items():
            if name not in self._varying:
                columns.append(
                    Labelled(name, name, _typed([values.get(number, "") for number in range(count)]))
                )
        columns += [
            Labelled("units", f"Number of {units}", _whole(sizes)),
            Labelled("units coded", f"Number of {units} coded", _whole(sums[:, 0, -1])),
            Labelled("units coded by hand", f"Number of {units} coded by hand", _whole(sums[:, 1, -1])),
        ]
        codes, counts, shares = [], [], []
        for column, name in enumerate(category.name for category in corpus.categories):
            coded, yeses, expected = sums[:, :, column].T
            # Nobody can say that a document lacks a code before all of it is coded.
            has = np.where(yeses > 0, 1, np.where((coded == sizes) & (coded > 0), 0, np.nan))
            share = np.where(coded > 0, expected / np.maximum(coded, 1), np.nan).round(DECIMALS)
            codes.append(Labelled(name, name, _whole(has), {0: "no", 1: "yes"}))
            counts.append(
                Labelled(
                    f"count:{name}",
                    f"Number of {units} with: {name}",
                    _whole(np.where(coded > 0, yeses, np.nan)),
                )
            )
            shares.append(Labelled(f"share:{name}", f"Share of coded {units} with: {name}", share.tolist()))
        return [*columns, *codes, *counts, *shares]


def _final(corpus: Corpus) -> tuple[Codes, Floats]:
    """The hand code where there is one, or else the first model's; and what each unit adds to a share."""
    codes, truth = corpus.training_codes(), corpus.scoring_codes()
    expected = np.where(codes == MISSING, np.nan, codes)
    for coding in (coding for coder, coding in corpus.codings.items() if is_model(coder)):
        is_given = coding.latest != MISSING
        scores = coding.latest.clip(0).astype(float)
        if coding.probabilities is not None:
            scores = np.where(np.isnan(coding.probabilities), scores, coding.probabilities)
        rates = calibrated_rates(scores, np.where(is_given, truth, MISSING))
        is_open = np.isnan(expected)
        is_open[list(corpus.picked)] = True  # The model's own picks are no fair sample.
        expected, codes = np.where(is_open & is_given, rates, expected), overlay(codes, coding.latest)
    return codes, expected


def _whole(values: Floats) -> list[Cell]:
    return [int(value) if value == value else None for value in values.tolist()]


def _typed(values: list[str]) -> list[Cell]:
    """Numbers as numbers, unless one would change, as 007 does."""
    if not all(_NUMBER.fullmatch(value) for value in {*values} - {""}):
        return [*values]
    return [(float(value) if "." in value else int(value)) if value else None for value in values]

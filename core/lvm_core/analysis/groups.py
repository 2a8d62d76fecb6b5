"""The share of sentences with each category, by any variable and by document."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.coding import is_model, overlay, widened
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.evaluation.intervals import Estimate
from lvm_core.evaluation.prevalence import Grouping, Sample, corrected_shares, counted_shares, difference
from lvm_core.progress import SILENT, Progress
from lvm_core.study.project import Project
from lvm_core.study.results import Results

MAX_GROUPS = 300
"""A variable with more values than this names sentences or documents, and does not group them."""
EVERYTHING, NO_VALUE = "All sentences", "(not given)"


@dataclass(frozen=True, eq=False)
class Groups:
    """Arrays have a line for each group and a column for each category. NaN is undefined."""

    variable: str | None
    names: list[str]
    grouping: Grouping
    categories: Codebook
    codes: Codes
    """Of each sentence: by hand where there is such a code, else the model's."""
    shares: Estimate
    deviations: Floats
    """A line for each cell of the grouping."""
    general: bool
    """Whether the intervals speak of documents like these, and not only of these."""
    corrected: Mask
    """By category: whether an audit corrected its shares."""
    by_model: Mask
    """By category: whether any of its codes is the model's."""
    imported: str | None
    """The model coder from a file whose codes stand in, where there are no results."""
    audited: Ints
    """By group: its sentences in the audit that corrected the shares."""

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.grouping.group_of, minlength=len(self.names))

    @property
    def uncorrected(self) -> Mask:
        return self.by_model & ~self.corrected

    @property
    def times(self) -> Floats | None:
        """Each group's place on a time line, where the variable holds three or more numbers or dates."""
        times = np.array([_number(name) for name in self.names])
        named = np.array([name != NO_VALUE for name in self.names], bool)
        return times if len(set(times[named])) >= 3 and np.isfinite(times[named]).all() else None

    def rows_with(self, group: int, column: int) -> Ints:
        return np.flatnonzero((self.grouping.group_of == group) & (self.codes[:, column] == YES))

    def difference(self, first: int, second: int) -> Estimate:
        """By category, the first group's share minus the second's."""
        ours, theirs = (Estimate(*(bound[group] for bound in self.shares)) for group in (first, second))
        return difference(ours, theirs, self.grouping.correlation(self.deviations, first, second))


def grouping_variables(corpus: Corpus) -> list[str]:
    return [name for name, values in corpus.variables.items() if 1 < len(set(values)) <= MAX_GROUPS]


def imported_model(corpus: Corpus) -> str | None:
    """The first by name of the model coders that came in a file."""
    return min(filter(is_model, corpus.codings), key=name_key, default=None)


def is_audited(project: Project) -> bool:
    return bool(_samples(project))


def compare_groups(
    project: Project,
    results: Results | None,
    variable: str | None = None,
    general: bool = False,
    progress: Progress = SILENT,
) -> Groups:
    """Without a variable, all sentences are one group."""
    corpus = project.corpus
    categories = results.categories if results else corpus.categories
    names, group_of = _groups_of(corpus.variables[variable] if variable else [EVERYTHING] * len(corpus))
    if len(names) > MAX_GROUPS:
        raise InputError(
            f"“{variable}” has {len(names):,} values. At most {MAX_GROUPS} groups can be compared."
        )
    grouping = Grouping(group_of, len(names), corpus.units.document_of)
    by_hand = _hand_codes(project, len(categories))
    imported = None if results else imported_model(corpus)
    predicted = results.predicted if results else corpus.codings[imported].latest if imported else by_hand
    codes = overlay(by_hand, predicted)
    samples = _samples(project)
    shares = np.full((3, len(names), len(categories)), np.nan)
    deviations = np.zeros((len(grouping.group_of_cell), len(categories)), np.float32)
    for column, category in enumerate(progress.over(categories, "Counting shares")):
        if category.id in samples:
            frozen, sample = samples[category.id]
            # A hand code that was corrected since the audit began counts as it is now.
            predictions = np.where(sample.frame | (by_hand[:, column] == MISSING), frozen, by_hand[:, column])
            found = corrected_shares(predictions, sample, grouping, general)
        else:
            found = counted_shares(codes[:, column], grouping, general)
        shares[..., column], deviations[:, column] = found
    sampled = project.audit.rows if project.audit and samples else np.zeros(0, np.int64)
    return Groups(
        variable,
        names,
        grouping,
        categories,
        codes,
        Estimate(*shares),
        deviations,
        general,
        corrected=np.array([category.id in samples for category in categories], bool),
        by_model=(codes != by_hand).any(axis=0),
        imported=imported,
        audited=np.bincount(group_of[sampled], minlength=len(names)),
    )


def document_shares(corpus: Corpus, codes: Codes) -> Floats:
    """Shape (documents, categories), as counted: an audit holds too little of each to correct them."""
    document_of, count = corpus.units.document_of, len(corpus.units.documents)
    shares = np.full((count, codes.shape[1]), np.nan, np.float32)
    for column, own in enumerate(codes.T):
        found, coded = (
            np.bincount(document_of[cells], minlength=count) for cells in (own == YES, own != MISSING)
        )
        np.divide(found, coded, out=shares[:, column], where=coded > 0)
    return shares


def _hand_codes(project: Project, columns: int) -> Codes:
    """Those that shares count, with room for the categories that only a loaded model has.

    A sentence that the model picked counts as if nobody had coded it. Leaving it out altogether would take
    the likeliest cases of a rare category out of its share.
    """
    corpus = project.corpus
    codes = widened(corpus.training_codes(project.truth_coder), columns)
    codes[list(corpus.picked)] = MISSING
    return codes


def _samples(project: Project) -> dict[int, tuple[Floats, Sample]]:
    """By category id, the frozen predictions and the sample of a finished audit."""
    audit = project.audit
    if audit is None or not audit.covers(project.corpus):
        return {}
    codes = audit.codes(project.corpus, project.truth_coder)
    if (codes == MISSING).any():
        return {}
    return {
        category_id: (audit.predictions[:, column], Sample(audit.frame, audit.rows, codes[:, column] * 1.0))
        for column, category_id in enumerate(audit.category_ids)
    }


def _groups_of(values: Sequence[str]) -> tuple[list[str], Ints]:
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


def _number(name: str) -> float:
    """A number as it is, and a date such as 2010-05 or 2010-05-06 in years. NaN for anything else."""
    with suppress(ValueError):
        return float(name)
    with suppress(ValueError):
        day = date.fromisoformat(f"{name}-01"[:10])
        return day.year + (day.timetuple().tm_yday - 1) / 366
    return math.nan

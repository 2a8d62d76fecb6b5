"""The share of units with each category, by any variables and by document."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.model_coders import ModelCoder
from lvm_core.analysis.variables import crossed_groups, times_of, weights_of
from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, outline, parent_columns
from lvm_core.corpus.coding import no_codes, overlay, widened
from lvm_core.evaluation.intervals import MIN_GROUPS, Estimate
from lvm_core.evaluation.scores import ratio
from lvm_core.evaluation.shares.audited import Sample, audited_shares
from lvm_core.evaluation.shares.calibrated import calibrated_shares
from lvm_core.evaluation.shares.calibration import Shortfall, calibrate, shortfall
from lvm_core.evaluation.shares.counted import counted_shares
from lvm_core.evaluation.shares.grouping import Grouping, Shares, difference
from lvm_core.progress import SILENT, Progress
from lvm_core.study.project import Project


class CategoryShares(NamedTuple):
    """One category's shares, and what they rest on. Arrays are by group, but for `by_document`."""

    shares: Shares
    by_document: Floats
    hand_coded: Ints
    """How many units count by their hand code."""
    by_model: Ints
    """How many count by the model's probability. Any others have neither, and stay out."""
    audited: Mask
    rough: Mask
    """Where too little is coded blind for an interval or a difference."""
    checked: int
    """The blind codes that the model was calibrated on, or without a model all blind codes."""
    shortfall: Shortfall


@dataclass(frozen=True, eq=False)
class Groups:
    """Arrays have a line for each group and a column for each category. NaN is undefined."""

    variables: Sequence[str]
    weight: str | None
    unit: str
    """Its name, such as "sentence"."""
    names: list[str]
    grouping: Grouping
    categories: Codebook
    codes: Codes
    """Of each unit: by hand where there is such a code, else the model's."""
    general: bool
    """Whether the intervals hold for documents like these, and not only for these."""
    model: ModelCoder | None
    by_category: Sequence[CategoryShares]

    @cached_property
    def shares(self) -> Estimate:
        bounds = np.reshape([own.shares.estimate for own in self.by_category], (-1, 3, len(self.names)))
        value, low, high = bounds.transpose(1, 2, 0)
        # Each category is estimated by itself, and so a child could come out just above its parent.
        parents = parent_columns(self.categories)
        for column, _ in outline(self.categories):
            if (parent := parents[column]) is not None:
                estimated = self.by_model[:, column] > 0
                value[:, column] = np.minimum(
                    value[:, column], np.fmin(np.where(estimated, value[:, parent], 1), 1)
                )
        return Estimate(value, *np.where(self.rough, np.nan, [np.minimum(low, value), high]))

    @cached_property
    def sizes(self) -> Ints:
        return self.grouping.counts()

    @cached_property
    def hand_coded(self) -> Ints:
        return self._gathered("hand_coded", np.int64)

    @cached_property
    def by_model(self) -> Ints:
        return self._gathered("by_model", np.int64)

    @cached_property
    def audited(self) -> Mask:
        return self._gathered("audited", np.bool_)

    @cached_property
    def rough(self) -> Mask:
        return self._gathered("rough", np.bool_)

    @property
    def calibrated(self) -> Mask:
        return (self.by_model > 0) & ~self.audited & ~self.rough

    @cached_property
    def times(self) -> Floats | None:
        return times_of(self.names)

    def document_shares(self, columns: Sequence[int]) -> Floats:
        """Shape (documents, columns). An audit holds too little of each document to correct them."""
        return np.column_stack([self.by_category[column].by_document for column in columns])

    def rows_with(self, group: int, column: int) -> Ints:
        return np.flatnonzero((self.grouping.group_of == group) & (self.codes[:, column] == YES))

    def difference(self, first: int, second: int) -> Estimate:
        """By category, the first group's share minus the second's. Undefined where either is rough."""
        ours, theirs = (Estimate(*(bound[group] for bound in self.shares)) for group in (first, second))
        gap = difference(ours, theirs, self.grouping.correlation(self._loadings, first, second))
        return gap.only(~(self.rough[first] | self.rough[second]))

    @cached_property
    def _loadings(self) -> Floats:
        return np.array([own.shares.loadings for own in self.by_category], np.float32).T

    def _gathered(self, field: str, kind: type) -> np.ndarray:
        return (
            np.array([getattr(own, field) for own in self.by_category], kind).reshape(-1, len(self.names)).T
        )


def compare_groups(
    project: Project,
    model: ModelCoder | None,
    variables: Sequence[str] = (),
    *,
    weight: str | None = None,
    general: bool | None = None,
    progress: Progress = SILENT,
) -> Groups:
    """Intervals are `general` by default, unless there is an audit or no group has documents enough."""
    corpus = project.corpus
    categories = model.categories if model else corpus.categories
    names, group_of = crossed_groups(corpus, variables)
    weights = weights_of(corpus, weight) if weight else None
    grouping = Grouping(group_of, len(names), corpus.units.document_of, weights)
    samples = _samples(project)
    if general is None:
        general = not samples and bool(np.bincount(grouping.group_of_cell).max() >= MIN_GROUPS)
    by_hand = _hand_codes(project, len(categories))
    blind = widened(corpus.scoring_codes(project.truth_coder), len(categories))
    predicted = model.predicted if model else no_codes(*by_hand.shape)
    found = []
    for column, category in enumerate(progress.over(categories, "Estimating shares")):
        codes, answered = by_hand[:, column], predicted[:, column] != MISSING
        if model and (answered & (codes == MISSING)).any():
            answers = model.probabilities[:, column], answered, model.truth[:, column]
            own = _with_model(codes, *answers, grouping, general)
        else:
            own = _by_hand(codes, blind[:, column], grouping, general)
        if category.id in samples:
            own = _with_audit(own, codes, *samples[category.id], grouping, general)
        found.append(own)
    codes = overlay(by_hand, predicted)
    return Groups(
        variables, weight, corpus.unit_name, names, grouping, categories, codes, general, model, found
    )


def needs_model(project: Project) -> bool:
    """Whether any share would have a unit to estimate."""
    codes = _hand_codes(project, len(project.corpus.categories))
    return not codes.size or bool((codes == MISSING).any())


def _by_hand(codes: Codes, blind: Codes, grouping: Grouping, general: bool) -> CategoryShares:
    coded, lacking = codes != MISSING, shortfall(blind, grouping.document_of)
    hand_coded, nowhere = grouping.counts(coded), np.zeros(grouping.count, np.int64)
    return CategoryShares(
        counted_shares(codes, grouping, general),
        _by_document(codes == YES, coded, grouping),
        hand_coded,
        by_model=nowhere,
        audited=nowhere > 0,
        rough=(hand_coded > 0) & (hand_coded < grouping.counts()) & bool(lacking),
        checked=int(np.count_nonzero(blind != MISSING)),
        shortfall=lacking,
    )


def _with_model(
    codes: Codes, probabilities: Floats, answered: Mask, truth: Codes, grouping: Grouping, general: bool
) -> CategoryShares:
    calibration, coded = (
        calibrate(probabilities, truth, grouping.weights),
        codes != MISSING,
    )
    by_model, lacking = grouping.counts(answered & ~coded), shortfall(truth, grouping.document_of)
    return CategoryShares(
        calibrated_shares(codes, calibration, answered, grouping, general),
        _by_document(np.where(coded, codes, calibration.rates), coded | answered, grouping),
        grouping.counts(coded),
        by_model,
        audited=np.zeros(grouping.count, bool),
        rough=(by_model > 0) & bool(lacking),
        checked=len(calibration.checked),
        shortfall=lacking,
    )


def _with_audit(
    before: CategoryShares, codes: Codes, frozen: Floats, sample: Sample, grouping: Grouping, general: bool
) -> CategoryShares:
    """A group that the audit hardly reached keeps the share that it had."""
    # A hand code that was corrected since the audit began counts as it is now.
    predictions = np.where(sample.frame | (codes == MISSING), frozen, codes)
    estimate, loadings = audited_shares(predictions, sample, grouping, general)
    audited = np.isfinite(estimate.value)
    shares = Shares(
        Estimate(*np.where(audited, estimate, before.shares.estimate)),
        np.where(audited[grouping.group_of_cell], loadings, before.shares.loadings),
    )
    by_model = np.where(audited, grouping.counts() - before.hand_coded, before.by_model)
    return before._replace(shares=shares, by_model=by_model, audited=audited, rough=before.rough & ~audited)


def _by_document(values: np.ndarray, counted: Mask, grouping: Grouping) -> Floats:
    found, size = (np.bincount(grouping.document_of, own * counted) for own in (values, 1))
    return ratio(found, size).astype(np.float32)


def _hand_codes(project: Project, columns: int) -> Codes:
    """Those that shares count, with room for the categories that only a loaded model has.

    A unit that the model picked counts as if nobody had coded it, until every unit is coded. Leaving it out
    altogether would take the likeliest cases of a rare category out of its share. The same holds where a
    search or a review gave a late category to some of the units that were coded before.
    """
    corpus = project.corpus
    codes = widened(corpus.training_codes(project.truth_coder), columns)
    blind = widened(corpus.scoring_codes(project.truth_coder), columns)
    missing, picked = codes == MISSING, np.isin(np.arange(len(corpus)), list(corpus.picked))
    unfinished = missing[~picked & ~missing.all(axis=1)].any(axis=0)
    codes[(picked[:, None] & missing.any(axis=0)) | (unfinished & (blind == MISSING))] = MISSING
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

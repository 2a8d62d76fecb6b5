"""The model as one more coder: it and the second coder, scored against the first on the same units."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Mask
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.coding import no_codes, overlay
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.agreement import Agreement, blind_codes, measure_pair
from lvm_core.evaluation.alternative_annotator import EPSILON, AlternativeAnnotator, alternative_annotator
from lvm_core.evaluation.assessment import Assessment, assess
from lvm_core.evaluation.held_out import scorable
from lvm_core.evaluation.intervals import Estimate, Resamples, scored_rows
from lvm_core.evaluation.scores import Outcomes, Scores
from lvm_core.progress import SILENT, Progress

MARGIN = 0.05
"""Two F1 scores are alike where the whole interval of their difference lies within this of zero."""


class Verdict(Enum):
    BETTER = "better than a human"
    ALIKE = "as good as a human"
    SLIGHTLY_WORSE = "slightly worse than a human"
    WORSE = "worse than a human"
    UNCLEAR = "too little double coding to tell"


@dataclass(frozen=True, eq=False)
class Versus:
    """Where there are several second coders, their units are pooled, and the model's with them."""

    name: str
    unit: str
    first_coders: tuple[str, ...]
    second_coders: tuple[str, ...]
    human: Assessment
    model: Assessment
    truth: Codes
    """The first coder's codes, wherever a second coder and the model both have one."""
    disputed: Mask
    """Where a second coder differs from that."""
    pairs: tuple[Agreement, ...]
    """The model with each human, on all the units that both coded."""
    overall: Assessment
    """The model against all the blind hand codes, whether or not a second coder read them."""
    replacement: AlternativeAnnotator | None

    @cached_property
    def difference(self) -> Assessment:
        return self.model.minus(self.human)

    @cached_property
    def category_differences(self) -> Estimate:
        """The model's F1 minus the human's. Undefined where the model never gives the code."""
        return self.difference.categories.f1.only(self.model.counts.given > 0)

    def z_test(self) -> tuple[float, float]:
        """With one trial a unit, which is what gives the paper's figure for its Table 6."""
        return self.difference.z_test(len(self.model.resamples.rows))


def verdict(low: float, high: float) -> Verdict:
    """From the interval of the model's F1 minus the human's, which is NaN where there is none."""
    if low > 0:
        return Verdict.BETTER
    if high < 0:
        return Verdict.SLIGHTLY_WORSE if low >= -MARGIN else Verdict.WORSE
    return Verdict.ALIKE if low >= -MARGIN and high <= MARGIN else Verdict.UNCLEAR


def model_versus_human(
    corpus: Corpus,
    name: str,
    predicted: Codes,
    first_coder: str | None = None,
    averaged: Mask | None = None,
    progress: Progress = SILENT,
    epsilon: float = EPSILON,
) -> Versus:
    """`predicted` must be held out. By default a unit's first coder is the first by name."""
    humans = blind_codes(corpus)
    candidates = [coder for coder in humans if name_key(coder) == name_key(first_coder or "")] or list(humans)
    first, owner = _first_codes(corpus, humans, candidates, predicted)
    truths = {
        coder: np.where((owner != number) & (codes != MISSING), first, MISSING).astype(np.int8)
        for number, (coder, codes) in enumerate(humans.items())
    }
    truths = {coder: truth for coder, truth in truths.items() if (truth != MISSING).any()}
    truth = no_codes(*first.shape)
    disputed = np.zeros(first.shape, bool)
    for coder, own in truths.items():
        truth = overlay(truth, own)
        disputed |= (own != MISSING) & (own != humans[coder])
    resamples = Resamples(corpus.units.document_of, scored_rows(truth, predicted))
    human, model = np.zeros((2, len(Outcomes._fields), resamples.size, len(corpus.categories)))
    for coder in progress.between(0, 0.5).over(list(truths), "Comparing the model with the coders"):
        human += resamples.counts(truths[coder], humans[coder])
        model += resamples.counts(truths[coder], predicted)
    averaged = np.ones(len(corpus.categories), bool) if averaged is None else averaged
    owners = np.unique(owner[truth != MISSING]).tolist()
    pairs = [
        _with_model(corpus, (coder, name), humans[coder], predicted)
        for coder in progress.between(0.5, 1).over(list(humans))
    ]
    return Versus(
        name,
        corpus.unit_name,
        tuple(list(humans)[number] for number in owners),
        tuple(truths),
        Assessment(resamples, Scores(Outcomes(*human), averaged)),
        Assessment(resamples, Scores(Outcomes(*model), averaged)),
        truth,
        disputed,
        tuple(pair for pair in pairs if pair.documents),
        assess(scorable(corpus.scoring_codes(first_coder)), [predicted], corpus.units.document_of, averaged),
        alternative_annotator(humans, predicted, epsilon),
    )


def _first_codes(
    corpus: Corpus, humans: dict[str, Codes], candidates: list[str], predicted: Codes
) -> tuple[Codes, np.ndarray]:
    """The first candidate's code in each cell that the model has predicted, and that human's position."""
    first = no_codes(len(corpus), len(corpus.categories))
    owner = np.full(first.shape, -1, np.int16)
    for number, (coder, codes) in enumerate(humans.items()):
        if coder in candidates:
            free = (first == MISSING) & (codes != MISSING) & (predicted != MISSING)
            first[free], owner[free] = codes[free], number
    return first, owner


def _with_model(corpus: Corpus, names: tuple[str, str], human: Codes, predicted: Codes) -> Agreement:
    """A model that never gives a code has not been measured on it, so its coefficients are undefined."""
    pair = measure_pair(corpus.units.document_of, names, human, predicted, corpus.unit_name)
    given = ((predicted == YES) & (human != MISSING)).any(axis=0)
    return replace(pair, kappa=pair.kappa.only(given), alpha=pair.alpha.only(given))

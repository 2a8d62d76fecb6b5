"""An audit: frozen predictions, and a uniform sample of units to code by hand."""

from dataclasses import dataclass, replace

import numpy as np

from lvm_core.arrays import MISSING, Codes, Floats, Ints, Mask
from lvm_core.corpus.coding import no_codes, overlay
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError

USUAL_SIZE = 300


@dataclass(frozen=True, eq=False)
class Audit:
    """The sample's codes are ordinary codes in the corpus. Retraining leaves these predictions alone."""

    category_ids: tuple[int, ...]
    """The categories of that time. One that is added later is not audited."""
    predictions: Floats
    """Shape (units, those categories): the blind code where there was one, else the probability."""
    frame: Mask
    """The units that lacked a blind code, and that the sample was drawn from."""
    rows: Ints
    """The sample, in the random order in which it is coded."""
    seed: int

    def covers(self, corpus: Corpus) -> bool:
        """It does not once documents have been added, since their units could not be drawn."""
        return len(self.frame) == len(corpus) and bool(self.category_ids)

    def enlarged(self, count: int) -> "Audit":
        """With this many more units, which leaves the sample uniform."""
        others = np.setdiff1d(np.flatnonzero(self.frame), self.rows)
        drawn = np.random.default_rng([self.seed, len(self.rows)]).permutation(others)[:count]
        return replace(self, rows=np.concatenate([self.rows, drawn]))

    def codes(self, corpus: Corpus, coder: str | None) -> Codes:
        """The sample's codes, in the audit's columns: the blind ones, and others where there is none."""
        latest = corpus.training_codes_of(self.rows, coder)[:, self._columns(corpus)]
        return overlay(self._blind_codes(corpus, coder), latest)

    def rows_to_code(self, corpus: Corpus, coder: str | None) -> Ints:
        return self.rows[(self.codes(corpus, coder) == MISSING).any(axis=1)]

    def rows_not_blind(self, corpus: Corpus, coder: str | None) -> Ints:
        """Units of the sample that were coded with the model in view. Dropping them would bias it."""
        return self.rows[(self._blind_codes(corpus, coder) != self.codes(corpus, coder)).any(axis=1)]

    def _blind_codes(self, corpus: Corpus, coder: str | None) -> Codes:
        codes = no_codes(len(self.rows), len(corpus.categories))
        for name in corpus.truth_coders(coder):
            codes = overlay(codes, corpus.codings[name].blind[self.rows])
        return codes[:, self._columns(corpus)]

    def _columns(self, corpus: Corpus) -> list[int]:
        return [corpus.column_of(category_id) for category_id in self.category_ids]


def audit_frame(corpus: Corpus, coder: str | None) -> Mask:
    """The units that lack a blind code. The others need no estimate."""
    return (corpus.scoring_codes(coder) == MISSING).any(axis=1)


def draw_audit(corpus: Corpus, coder: str | None, probabilities: Floats, size: int, seed: int) -> Audit:
    known, frame = corpus.scoring_codes(coder), audit_frame(corpus, coder)
    if not frame.any():
        raise InputError(f"Every {corpus.unit_name} is coded by hand, so the shares need no audit.")
    if size < 1:
        raise InputError(f"An audit needs at least one {corpus.unit_name}.")
    predictions = np.where(known == MISSING, np.nan_to_num(probabilities), known).astype(np.float16)
    ids = tuple(category.id for category in corpus.categories)
    return Audit(ids, predictions, frame, np.zeros(0, np.int64), seed).enlarged(size)

"""One coder's codes from two copies."""

import numpy as np

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.codebook import Codebook, parent_columns
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.copies.judge import Conflict, Judge
from lvm_core.corpus.copies.revisions import fact
from lvm_core.corpus.log import Log, are_among, shared, union
from lvm_core.corpus.recoding import acts_for_codes


def merged_coding(coder: str, ours: Coding, theirs: Coding, categories: Codebook, judge: Judge) -> Coding:
    """All the acts of both. A code that only one copy has changed since they parted is that copy's."""
    if are_among(theirs.log.acts, ours.log.acts).all():
        return ours
    units, common = ours.units, shared(ours.log.acts, theirs.log.acts)
    base = Coding.from_log(Log().extended(common), units, categories)
    log = Log().extended(union(ours.log.acts, theirs.log.acts))
    merged = Coding.from_log(log, units, categories, ours.estimates or theirs.estimates)
    is_parent = np.isin(np.arange(len(categories)), [c for c in parent_columns(categories) if c is not None])
    chosen: dict[tuple[int, int], bool] = {}
    for layer, informed in ("blind", False), ("latest", True):
        before, own, other = (getattr(coding, layer) for coding in (base, ours, theirs))
        wanted = np.where((own == before) | (own == MISSING), other, own)
        wanted[:, is_parent] = MISSING  # They follow their children.
        clashes = (before == MISSING) & (own != other) & (own != MISSING) & (other != MISSING) & ~is_parent
        for row, column in np.argwhere(clashes).tolist():
            if (row, column) not in chosen:
                category, document = categories[column], int(units.document_of[row])
                key = fact(
                    "code", coder, units.identity_of(document), int(units.starts[row]), category.identity
                )
                subject = f"{coder}'s code “{category.name}” on “{units.texts[row][:200]}”"
                answers = ("yes" if codes[row, column] == YES else "no" for codes in (own, other))
                chosen[row, column] = judge.takes_theirs(Conflict(key, subject, *answers), is_fact=False)
            wanted[row, column] = (other if chosen[row, column] else own)[row, column]
        rows = np.flatnonzero(((wanted != MISSING) & (wanted != getattr(merged, layer))).any(axis=1))
        acts = acts_for_codes(merged, categories, rows, wanted[rows], informed)
        merged = merged.with_log(merged.log.followed_by(acts))
    return merged

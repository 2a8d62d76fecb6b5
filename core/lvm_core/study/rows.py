"""Carry what names rows, the quotations and the audit, over to a corpus with other units."""

from dataclasses import replace

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Units, document_at, moved
from lvm_core.study.audit import Audit
from lvm_core.study.project import Project, ShelvedAudit


def with_rows(project: Project, corpus: Corpus, positions: Ints | None = None) -> Project:
    """`positions` gives each document's new one, or -1, where documents have gone."""
    old, new = project.corpus.units, corpus.units
    if corpus is project.corpus:
        return project
    if new is old:
        return replace(project, corpus=corpus)
    positions = np.arange(len(old.documents)) if positions is None else positions
    lows, highs = moved(old.lows, positions), moved(old.highs, positions)
    numbers, rows = new.overlapping(lows[[*project.quoted]], highs[[*project.quoted]])
    quoted = tuple(dict.fromkeys(rows[np.unique(numbers, return_index=True)[1]].tolist()))
    shelved = project.shelved_audit
    if project.audit:
        shelved = ShelvedAudit(
            project.audit, old.lows[: len(project.audit.frame)], old.highs[: len(project.audit.frame)]
        )
    if shelved:
        shelved = ShelvedAudit(shelved.audit, moved(shelved.lows, positions), moved(shelved.highs, positions))
        shelved = _only(shelved, np.flatnonzero(shelved.lows >= 0))
    audit = shelved and _fitted(shelved, new)
    return replace(
        project, corpus=corpus, quoted=quoted, audit=audit, shelved_audit=None if audit else shelved
    )


def _fitted(shelved: ShelvedAudit, units: Units) -> Audit | None:
    """A uniform sample stays one if units drop out of it and its frame alike, but not if they are recut."""
    rows = units.rows_at(shelved.lows, shelved.highs)
    kept = np.flatnonzero(rows >= 0)
    others = units.document_of[len(kept) :]
    if (
        not np.array_equal(rows[kept], np.arange(len(kept)))
        or np.isin(others, document_at(shelved.lows)).any()
    ):
        return None
    return _only(shelved, kept).audit if len(kept) else None


def _only(shelved: ShelvedAudit, kept: Ints) -> ShelvedAudit:
    audit, lows, highs = shelved
    if len(kept) < len(lows):
        sample = kept.searchsorted(audit.rows[np.isin(audit.rows, kept)])
        audit = replace(audit, predictions=audit.predictions[kept], frame=audit.frame[kept], rows=sample)
    return ShelvedAudit(audit, lows[kept], highs[kept])

"""Send part of a project to another coder, and merge their copy when it comes back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING
from lvm_core.corpus.coding import check_human
from lvm_core.corpus.copies.judge import Conflict
from lvm_core.corpus.copies.merge import merge_copies
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.log import passage_keys
from lvm_core.errors import InputError
from lvm_core.storage.corpus_parts import check_not_worked_on
from lvm_core.storage.project_file import ProjectFile
from lvm_core.study.blinding import ANYBODY, Blinding
from lvm_core.study.edits.codebook import delete_category
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project
from lvm_core.study.rows import with_rows
from lvm_core.study.saving import changed_parts
from lvm_core.wording import counted, listed


def random_overlap(corpus: Corpus, count: int, seed: int) -> list[int]:
    """Documents for a second coder: those that have been coded come first, since agreement needs both."""
    coded = (corpus.training_codes() != MISSING).any(axis=1)
    is_coded = np.bincount(corpus.units.document_of[coded], minlength=len(corpus.units.documents)) > 0
    order = np.random.default_rng(seed).permutation(len(is_coded))
    return sorted(order[np.argsort(~is_coded[order], kind="stable")][:count].tolist())


def send_to_coder(project: Project, path: Path, documents: Sequence[int], coder: str = "") -> None:
    """Write a project with these documents and the codebook, and no code, model or memo on any text.

    It opens in blind mode. Without a coder's name, `blinding.coder` is None there, and the window asks.
    """
    if not documents:
        raise InputError("Choose at least one document to send.")
    guidance = tuple(memo for memo in project.corpus.memos if memo.document is None)
    corpus = replace(project.corpus, codings={}, memos=guidance, picks=frozenset()).only_documents(
        sorted(documents)
    )
    blinding = Blinding(check_human(coder.strip()) if coder.strip() else None, blind=True)
    copy = Project(corpus, replace(project.settings, ignored=()), blinding=blinding)
    check_not_worked_on(path)
    ProjectFile.create(path, changed_parts(None, copy)).close()


class Preview(NamedTuple):
    gains: list[str]
    """In plain words. Empty where merging would change nothing."""
    conflicts: list[Conflict]


def preview_merge(project: Project, theirs: Project) -> Preview:
    """What `merge_copy` would do, and the choices that it needs. Nothing is written."""
    ours = project.corpus
    merged, conflicts, positions = merge_copies(ours, theirs.corpus, {}, project.next_category_id)
    gains, before, after = [], {c.id: c for c in ours.categories}, {c.id: c for c in merged.categories}
    for coder, coding in merged.codings.items():
        own = ours.codings.get(coder)
        earlier = own and own.moved(
            merged.units, merged.categories, positions, {n: n for n in before.keys() & after}
        )
        if changed := int((coding.latest != (earlier.latest if earlier else MISSING)).any(axis=1).sum()):
            gains.append(f"{coder}: new or revised codes on {counted(changed, merged.unit_name)}.")
    kept = {*positions.tolist()}
    documents = ours.units.documents, merged.units.documents
    for heading, names in {
        "New categories": [c.name for c in after.values() if c.id not in before],
        "Revised categories": [c.name for c in after.values() if before.get(c.id, c) != c],
        "Categories that were deleted or merged": [c.name for c in before.values() if c.id not in after],
        "New documents": [d.name for number, d in enumerate(documents[1]) if number not in kept],
        "Revised documents": [
            d.name for d, n in zip(documents[0], positions, strict=True) if n >= 0 and d != documents[1][n]
        ],
        "Documents that were deleted": [
            d.name for d, n in zip(documents[0], positions, strict=True) if n < 0
        ],
    }.items():
        gains += [f"{heading}: {listed(names, 8)}."] * bool(names)
    if memos := len({memo.text for memo in merged.memos} - {memo.text for memo in ours.memos}):
        gains.append(f"{counted(memos, 'new or revised memo')}.")
    if not gains and not _is_same(ours, merged):
        gains.append("Small revisions, such as of variables or of the words that were marked.")
    return Preview(gains, conflicts)


@edit("Merge a copy")
def merge_copy(project: Project, theirs: Project, choices: Mapping[str, bool]) -> Project:
    """`choices` says, by the key of each conflict in the preview, whether theirs is taken."""
    merged, conflicts, positions = merge_copies(
        project.corpus, theirs.corpus, choices, project.next_category_id
    )
    if open_ones := [conflict for conflict in conflicts if conflict.key not in choices]:
        raise InputError(f"Both copies have changed this, so choose one: {open_ones[0].subject}.")
    # Whoever browsed there without a name is not whoever does so here.
    named = {sight: spans for sight, spans in theirs.blinding.seen.items() if sight.viewer != ANYBODY}
    blinding = project.blinding.with_seen(named)
    if _is_same(project.corpus, merged) and blinding is project.blinding:
        return project
    for gone in {c.id for c in project.corpus.categories} - {c.id for c in merged.categories}:
        project = delete_category(gone).change(project)
    return replace(with_rows(project, merged, positions), blinding=blinding)


def _is_same(ours: Corpus, merged: Corpus) -> bool:
    def contents(corpus: Corpus) -> Iterator[object]:
        yield from (corpus.categories, corpus.revisions, list(corpus.units.documents), corpus.variables)
        yield from ({*corpus.memos}, corpus.picks, list(corpus.codings))
        for coding in corpus.codings.values():
            for blind in False, True:
                yield (coding.blind if blind else coding.latest).tobytes()
                yield passage_keys(coding.passages(blind=blind))

    return all(first == second for first, second in zip(contents(ours), contents(merged), strict=True))

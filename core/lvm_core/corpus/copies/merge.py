"""Merge a colleague's copy. Whatever one side alone has revised is taken; true conflicts are listed."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.codebook import lineage
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.copies.codes import merged_coding
from lvm_core.corpus.copies.frame import all_categories, all_parts, renamed_namesakes
from lvm_core.corpus.copies.judge import Conflict, Judge
from lvm_core.corpus.copies.revisions import EXISTS, LAST_CODES, MERGED, all_acts, fact, memo_facts
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.log import READ
from lvm_core.corpus.passages import Memo, gathered
from lvm_core.corpus.recoding import with_merged_category
from lvm_core.corpus.units import document_at, positions_after

_REVIVED = 0
"""The stamp of a category that was merged away, but is all that is left of a circle of merges."""


class Merged(NamedTuple):
    corpus: Corpus
    conflicts: list[Conflict]
    """All of them, also those that a choice has settled."""
    positions: Ints
    """Where each of our documents is now, or -1 if they have deleted it."""


def merge_copies(
    ours: Corpus, theirs: Corpus, choices: Mapping[str, bool], next_id: int | None = None
) -> Merged:
    """In our unit. `choices` says, by a conflict's key, whether theirs is taken; without one, ours is."""
    judge = Judge(ours.revisions, theirs.revisions, choices)
    next_id = max((c.id + 1 for c in ours.categories), default=0) if next_id is None else next_id
    categories = all_categories(ours.categories, theirs.categories, next_id, judge)
    parts, variables, positions = all_parts(ours, theirs, judge)
    frame = replace(ours, categories=categories, codings={})
    same_parts = parts is ours.units.parts
    frame = frame.with_variables(variables) if same_parts else frame.with_parts(parts, variables)
    ids = {category.identity: category.id for category in categories}
    own = _with_merges(replace(frame, codings=ours.codings), judge.histories[0], judge)
    other = theirs.carried_to(frame, positions, {c.id: ids[c.identity] for c in theirs.categories})
    other = _with_merges(other, judge.histories[1], judge)

    codings = dict(own.codings)
    for name, coding in other.codings.items():
        coder = own.coder_named(name)
        codings[coder] = (
            merged_coding(coder, codings[coder], coding, categories, judge) if coder in codings else coding
        )
    merged = replace(own, codings=codings, memos=_memos(own, other, judge), picks=own.picks | other.picks)
    gone = _deleted_documents(merged, len(ours.units.documents), {*positions.tolist()}, judge)
    merged = _without_categories(merged, _deleted_categories(merged, (ours, theirs), judge))
    kept = [number for number in range(len(parts.documents)) if number not in gone]
    merged = _with_distinct_names(merged.only_documents(kept) if gone else merged, judge)
    places = positions_after(kept, len(parts.documents))
    return Merged(
        replace(merged, revisions=judge.revisions), judge.conflicts, places[: len(ours.units.documents)]
    )


def _merges(revisions: Mapping[str, object]) -> dict[str, str]:
    """The category that each was merged into, by identity."""
    prefix = fact(MERGED).removesuffix("]")
    return dict(json.loads(key)[1:] for key in sorted(revisions) if key.startswith(prefix))


def _with_merges(side: Corpus, history: Mapping[str, object], judge: Judge) -> Corpus:
    """With the categories merged that only the other copy has merged, so that their new codes go along."""
    ids, merges = {category.identity: category.id for category in side.categories}, _merges(judge.revisions)
    for source in sorted(merges.keys() - _merges(history).keys() & ids.keys()):
        if (target := _survivor(source, merges)) in ids and target != source:
            first, second = ids[source], ids[target]
            codings: dict[str, Coding] = {
                coder: with_merged_category(coding, side.categories, first, second)
                for coder, coding in side.codings.items()
            }
            memos = gathered(m._replace(category=second) if m.category == first else m for m in side.memos)
            side = replace(side, codings=codings, memos=memos)
    return side


def _survivor(identity: str, merges: Mapping[str, str]) -> str:
    """Where the copies have merged in a circle, the first of the circle by identity."""
    path = [identity]
    while path[-1] in merges:
        if merges[path[-1]] in path:
            return min(path[path.index(merges[path[-1]]) :])
        path.append(merges[path[-1]])
    return path[-1]


def _memos(ours: Corpus, theirs: Corpus, judge: Judge) -> tuple[Memo, ...]:
    def both(first: str, second: str) -> str:
        return gathered(Memo(text) for text in sorted([first, second]))[0].text

    own, other, memos = memo_facts(ours), memo_facts(theirs), []
    for key, memo in {**other, **own}.items():
        first, second = (side[key].text if key in side else "" for side in (own, other))
        if text := judge.between((key,), "", first, second, both):
            memos.append(memo._replace(text=text))
    return tuple(memos)


def _is_deleted(kind: str, identity: str, name: str, lacking: int, times: Ints, judge: Judge) -> bool:
    """For a thing that one copy lacks. It may never have had it, or have deleted it unaware of new codes."""
    key = fact(kind, identity, EXISTS)
    if {*judge.histories[lacking].get(key, ())} <= {*judge.histories[1 - lacking].get(key, ())}:
        return False
    known = judge.revisions.get(codes := fact(kind, identity, LAST_CODES), ())
    if np.isin(times, known).all():
        return True
    answers = ("deleted", "kept, with new codes")[:: -1 if lacking else 1]
    deleted = judge.takes_theirs(Conflict(key, f"The {kind} “{name}”", *answers)) == bool(lacking)
    if deleted:
        judge.revisions[codes] = tuple(sorted({*known, *times.tolist()}))
    return deleted


def _deleted_categories(merged: Corpus, sides: tuple[Corpus, Corpus], judge: Judge) -> set[int]:
    passages, merges = (acts := all_acts(merged))[acts["kind"] != READ], _merges(judge.revisions)
    present, gone = {category.identity for category in merged.categories}, set()
    for lacking, side in enumerate(sides):
        identities = {category.identity for category in side.categories}
        for own in (category for category in merged.categories if category.identity not in identities):
            survivor = _survivor(own.identity, merges)
            key = fact("category", own.identity, EXISTS)
            heirs = (
                c for c in merged.categories if c is not own and _survivor(c.identity, merges) == survivor
            )
            if (
                survivor == own.identity
                and survivor in merges
                and _REVIVED not in judge.revisions[key]
                and any(heirs)
            ):
                judge.revisions[key] += (_REVIVED,)
                continue
            times = passages["time"][passages["category"] == own.id]
            carried = survivor != own.identity and survivor in present
            if _is_deleted(
                "category", own.identity, own.name, lacking, times[:0] if carried else times, judge
            ):
                gone.add(own.id)
    return gone


def _deleted_documents(merged: Corpus, our_count: int, theirs: set[int], judge: Judge) -> set[int]:
    units, acts, gone = merged.units, all_acts(merged), set()
    for number, document in enumerate(units.documents):
        lacks = number >= our_count or number not in theirs
        if lacks and fact("document", identity := units.identity_of(number), EXISTS) in judge.revisions:
            times = acts["time"][document_at(acts["low"]) == number]
            if _is_deleted("document", identity, document.name, int(number < our_count), times, judge):
                gone.add(number)
    return gone


def _without_categories(corpus: Corpus, gone: set[int]) -> Corpus:
    def parent_of(own: int | None) -> int | None:
        return next((above for above in lineage(corpus.categories, own) if above not in gone), None)

    kept = tuple(replace(c, parent=parent_of(c.parent)) for c in corpus.categories if c.id not in gone)
    return replace(corpus, categories=kept, memos=tuple(m for m in corpus.memos if m.category not in gone))


def _with_distinct_names(corpus: Corpus, judge: Judge) -> Corpus:
    categories, documents = list(corpus.categories), list(corpus.units.documents)
    for column, name in renamed_namesakes(categories).items():
        judge.stamp(fact("category", identity := categories[column].identity, "name"))
        categories[column] = replace(categories[column], name=name, origin=identity)
    corpus = replace(corpus, categories=tuple(categories))
    if len({document.name for document in documents}) == len(documents):
        return corpus
    for number, name in renamed_namesakes(documents).items():
        judge.stamp(fact("document", (own := documents[number]).identity, "name"))
        documents[number] = own.renamed(name)
    return corpus.with_documents(documents)

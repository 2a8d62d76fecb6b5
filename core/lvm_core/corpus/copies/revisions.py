"""Stamp each edit of a name, a definition, a memo or the like, so that two copies can tell which is later.

A fact's stamps are its history. One copy's value is the later where its stamps include all of the other's.
"""

import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.codebook import Category, Codebook
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.log import READ, Acts, joined
from lvm_core.corpus.passages import Memo
from lvm_core.corpus.units import document_at

Revisions = Mapping[str, tuple[int, ...]]

CATEGORY_FIELDS = ("name", "definition", "colour", "examples", "parent", "one_of")
DOCUMENT_FIELDS = ("name", "left_out", "splits", "joins")
EXISTS, LAST_CODES = "exists", "codes"
"""The second is no history, but the times of the acts that went with a deleted category or document."""
MERGED = "merged"
_MOST_DOCUMENTS = 200
"""A variable that changes in more documents at once is stamped as a whole."""


def fact(*key: object) -> str:
    return json.dumps(key, separators=(",", ":"))


def new_stamp() -> int:
    return secrets.randbits(48)


def category_facts(categories: Codebook) -> dict[str, dict[str, object]]:
    """By identity. A parent is named by its identity too."""
    identities: dict[int | None, str] = {category.id: category.identity for category in categories}
    return {
        c.identity: {field: getattr(c, field) for field in CATEGORY_FIELDS}
        | {"parent": identities.get(c.parent)}
        for c in categories
    }


def memo_facts(corpus: Corpus) -> dict[str, Memo]:
    identities: dict[int | None, str] = {category.id: category.identity for category in corpus.categories}

    def key(memo: Memo) -> str:
        document = None if memo.document is None else corpus.units.identity_of(memo.document)
        return fact("memo", document, memo.start, memo.end, identities.get(memo.category), memo.coder)

    return {key(memo): memo for memo in corpus.memos}


def act_times(acts: Acts, field: Ints, wanted: int) -> tuple[int, ...]:
    return tuple(np.unique(acts["time"][field == wanted]).tolist())


def all_acts(corpus: Corpus) -> Acts:
    return joined(coding.log.acts for coding in corpus.codings.values())


def note_merge(revisions: Revisions, source: Category, target: Category) -> Revisions:
    return {**revisions, fact(MERGED, source.identity, target.identity): (new_stamp(),)}


def stamped(before: Corpus, after: Corpus) -> Corpus:
    """With a stamp on all that an edit has changed, unless it brought the history of that with it."""
    after = _with_distinct_identities(before, after)
    changes, stamp = {}, new_stamp()
    for key, stamps in _changes(before, after):
        if stamps is not None:
            changes[key] = tuple(sorted({*stamps, *after.revisions.get(key, ())}))
        elif after.revisions.get(key) == before.revisions.get(key):
            changes[key] = (*after.revisions.get(key, ()), stamp)
    return replace(after, revisions={**after.revisions, **changes}) if changes else after


def _with_distinct_identities(before: Corpus, after: Corpus) -> Corpus:
    """A new category may have the name that another had at first, or that a deleted one had."""
    if after.categories is before.categories:
        return after
    known, categories = {category.id for category in before.categories}, list(after.categories)
    taken = {category.identity for category in categories if category.id in known}

    def is_free(identity: str) -> bool:
        key = fact("category", identity, EXISTS)
        was_deleted = key in before.revisions and before.revisions[key] == after.revisions[key]
        return identity not in taken and not was_deleted

    for column, own in enumerate(categories):
        if own.id not in known and not is_free(own.identity):
            categories[column] = replace(
                own, origin=next(filter(is_free, (f"{own.identity} #{n}" for n in count(2))))
            )
        taken.add(categories[column].identity)
    return after if tuple(categories) == after.categories else replace(after, categories=tuple(categories))


def _changes(before: Corpus, after: Corpus) -> Iterator[tuple[str, tuple[int, ...] | None]]:
    if before.categories is not after.categories:
        yield from _category_changes(before, after)
    if before.units.documents is not after.units.documents:
        yield from _document_changes(before, after)
    if before.part_variables is not after.part_variables:
        yield from ((key, None) for key in _variable_changes(before, after))
    if before.memos is not after.memos and before.units is after.units:
        old, new = (
            memo_facts(replace(c, memos=tuple({*c.memos} - {*o.memos})))
            for c, o in ((before, after), (after, before))
        )
        if len(before.categories) <= len(after.categories):  # The memos of a deleted category go with it.
            yield from ((key, None) for key in {*old, *new})


def _category_changes(before: Corpus, after: Corpus) -> Iterator[tuple[str, tuple[int, ...] | None]]:
    old, new = category_facts(before.categories), category_facts(after.categories)
    for category in before.categories:
        if (identity := category.identity) in new:
            changed = (field for field in CATEGORY_FIELDS if old[identity][field] != new[identity][field])
            yield from ((fact("category", identity, field), None) for field in changed)
        else:
            passages = (acts := all_acts(before))[acts["kind"] != READ]
            yield fact("category", identity, EXISTS), None
            yield (
                fact("category", identity, LAST_CODES),
                act_times(passages, passages["category"], category.id),
            )


def _document_changes(before: Corpus, after: Corpus) -> Iterator[tuple[str, tuple[int, ...] | None]]:
    old, new = ({(d.first_name, d.text): d for d in c.units.documents} for c in (before, after))
    acts = None
    for number, own in enumerate(before.units.documents):
        if (other := new.get((own.first_name, own.text))) is None:
            acts = all_acts(before) if acts is None else acts
            yield fact("document", own.identity, EXISTS), None
            yield (
                fact("document", own.identity, LAST_CODES),
                act_times(acts, document_at(acts["low"]), number),
            )
        elif other is not own:
            changed = (field for field in DOCUMENT_FIELDS if getattr(own, field) != getattr(other, field))
            yield from ((fact("document", own.identity, field), None) for field in changed)
    if before.revisions:
        returned = (fact("document", new[key].identity, EXISTS) for key in new.keys() - old.keys())
        yield from ((key, None) for key in returned if key in before.revisions)


def _variable_changes(before: Corpus, after: Corpus) -> Iterator[str]:
    parts, old, new = before.units.parts, before.part_variables, after.part_variables
    if len(after.units.parts) < len(parts) or not len(parts):
        return
    for name in old:
        if name not in new:
            yield fact("variable", name)
        elif new[name] is not old[name]:
            differ = np.array([first != second for first, second in zip(old[name], new[name], strict=False)])
            documents = np.unique(parts.document_of[differ]).tolist()
            if len(documents) > _MOST_DOCUMENTS:
                yield fact("variable", name)
            else:
                yield from (fact("variable", name, parts.identity_of(document)) for document in documents)
    yield from (
        key for name in new.keys() - old.keys() if (key := fact("variable", name)) in before.revisions
    )

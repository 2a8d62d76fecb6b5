"""Edits of the codes.

`blind` says that no other answer is in view now. A code is recorded as blind only if, besides, the coder has
never seen one for that unit.
"""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints, Mask
from lvm_core.corpus.codebook import Codebook, one_of_sets, parent_columns
from lvm_core.corpus.coding import CONSENSUS, Coding, check_human, is_consensus, no_codes
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.deriving import ids_of
from lvm_core.corpus.log import MARK, WITHDRAW, Acts, Log, acts_of, joined, readings_of
from lvm_core.corpus.recoding import acts_for_codes, acts_for_passages
from lvm_core.corpus.units import place
from lvm_core.errors import InputError
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project


@edit("Code")
def set_code(project: Project, row: int, coder: str, category_id: int, value: bool, blind: bool) -> Project:
    """A coder's first code on a unit shows that they read it, so its other categories become "no"."""
    rows = np.array([row])
    codes = _chosen(project.corpus, _read(project.corpus, check_human(coder), rows), category_id, value)
    return _with_codes(project, coder, rows, codes, _blind(project, rows, coder, blind))


@edit("Answer for one category")
def answer(
    project: Project, rows: ArrayLike, coder: str, category_id: int, value: bool, blind: bool
) -> Project:
    """For coding search hits, or a review: the units' other categories stay as they are."""
    rows = np.unique(np.asarray(rows, np.int64))
    codes = _chosen(project.corpus, _codes_by(project.corpus, check_human(coder), rows), category_id, value)
    return _with_codes(project, coder, rows, codes, _blind(project, rows, coder, blind))


@edit("Code passage")
def mark_passage(
    project: Project, document: int, start: int, end: int, coder: str, category_id: int, blind: bool
) -> Project:
    """Like `set_code` on the units that it touches, but the words are kept."""
    corpus, text = project.corpus, project.corpus.units.documents[document].text[start:end]
    start, end = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
    rows = corpus.units.rows_touched(document, start, end)
    if start >= end or not len(rows):
        raise InputError("Select some words to code. Text that is left out of the analysis cannot be coded.")
    informed = not _blind(project, rows, check_human(coder), blind).all()
    codes = _read(corpus, coder, rows)
    read = (codes != MISSING) & (_codes_by(corpus, coder, rows) == MISSING)
    read[:, corpus.column_of(category_id)] = True
    marks = acts_of(MARK, place([document], start), place([document], end), category_id, informed)

    def marked(coding: Coding) -> Acts:
        acts = acts_for_passages(coding, marks, informed)
        places = corpus.units.lows[rows], corpus.units.highs[rows]
        return (
            joined([readings_of(*places, ids_of(corpus.categories), read, informed), acts])
            if len(acts)
            else acts
        )

    project = _with_acts(project, coder, marked)
    codes = _chosen(corpus, _codes_by(project.corpus, coder, rows), category_id, True)
    return _with_codes(project, coder, rows, codes, np.full(len(rows), not informed))


@edit("Remove passage")
def unmark_passage(
    project: Project, document: int, start: int, end: int, coder: str, category_id: int, blind: bool
) -> Project:
    """Withdraw the coder's passages of this category that overlap the stretch, each as a whole."""
    corpus, (low, high) = project.corpus, place(document, [start, end]).tolist()
    coding, units = corpus.codings.get(corpus.coder_named(check_human(coder))), corpus.units
    if coding is None:
        return project
    found = coding.passages(units.rows_touched(document, start, end))
    found = found[(found["category"] == category_id) & (found["low"] < high) & (found["high"] > low)]
    rows = np.unique(units.touching(found["low"], found["high"])[1])
    informed = not _blind(project, rows, coder, blind).all()
    read = np.ones((len(rows), 1), bool)
    readings = readings_of(units.lows[rows], units.highs[rows], np.array([category_id]), read, informed)
    withdrawals = acts_of(WITHDRAW, found["low"], found["high"], category_id, informed)
    return _with_acts(project, coder, lambda _: joined([readings, withdrawals]))


@edit("Code as having no category")
def set_no_value(project: Project, row: int, coder: str, blind: bool) -> Project:
    rows, codes = np.array([row]), np.full((1, len(project.corpus.categories)), NO, np.int8)
    return _with_codes(project, coder, rows, codes, _blind(project, rows, check_human(coder), blind))


@edit("Mark as read")
def mark_read(project: Project, rows: ArrayLike, coder: str, blind: bool) -> Project:
    """Whatever the coder has not coded in these units becomes "no". Their other codes stay."""
    rows = np.unique(np.asarray(rows, np.int64))
    codes = _codes_by(project.corpus, check_human(coder), rows)
    codes[codes == MISSING] = NO
    return _with_codes(project, coder, rows, codes, _blind(project, rows, coder, blind))


@edit("Mark document as finished")
def finish_document(project: Project, document: int, coder: str, blind: bool) -> Project:
    return mark_read(project.corpus.units.rows_of(document), coder, blind).change(project)


def is_finished(corpus: Corpus, document: int, coder: str) -> bool:
    return bool((_codes_by(corpus, coder, corpus.units.rows_of(document)) != MISSING).all())


@edit("Settle dispute")
def settle(project: Project, row: int, category_id: int, value: bool, blind: bool = False) -> Project:
    """Put one code into the consensus. Here `blind` says that the model's answer is hidden.

    The consensus is scored wherever that answer was never seen, before any training or after it.
    """
    corpus, rows = project.corpus, np.array([row])
    codes = _chosen(corpus, _codes_by(corpus, CONSENSUS, rows), category_id, value)
    unseen = blind & project.blinding.settles_blind(corpus, rows)
    if consensus := corpus.codings.get(corpus.coder_named(CONSENSUS)):
        unseen &= (consensus.layers_of(rows).informed == MISSING).all(axis=1)
    return _with_codes(project, CONSENSUS, rows, codes, unseen)


@edit("Correct code")
def correct(project: Project, row: int, coder: str, category_id: int, value: bool) -> Project:
    """Change what the model learns from, with the model in view, whoever coded the unit.

    Another coder's code is not this coder's to change, so it is overruled in the consensus.
    """
    corpus, column = project.corpus, project.corpus.column_of(category_id)
    coder = corpus.coder_named(check_human(coder))
    if project.truth_coder is not None and is_consensus(project.truth_coder):
        return settle(row, category_id, value).change(project)
    if project.truth_coder not in (None, coder):
        raise InputError(
            f"The model learns from the codes of {project.truth_coder} alone, so a correction by {coder} "
            f"would change nothing. Code as {project.truth_coder}, or let everybody's codes count."
        )
    coders = corpus.truth_coders(project.truth_coder)
    source = next((name for name in coders if corpus.codings[name].latest_of(row)[column] != MISSING), coder)
    if source == coder:
        return set_code(row, coder, category_id, value, blind=False).change(project)
    return settle(row, category_id, value).change(project)


@edit("Code suggestion")
def mark_picked(project: Project, rows: ArrayLike) -> Project:
    """Apply it `together` with, and before, a code on units that the model or a search turned up.

    A unit that was coded before that is still part of a fair sample, and stays one.
    """
    corpus, rows = project.corpus, np.ravel(np.asarray(rows, np.int64))
    picked = corpus.with_picked(rows[(corpus.training_codes_of(rows) == MISSING).all(axis=1)])
    return project if picked.picks == corpus.picks else project.with_corpus(picks=picked.picks)


def _codes_by(corpus: Corpus, coder: str, rows: Ints) -> Codes:
    coding = corpus.codings.get(corpus.coder_named(coder))
    return coding.latest_of(rows) if coding else no_codes(len(rows), len(corpus.categories))


def _read(corpus: Corpus, coder: str, rows: Ints) -> Codes:
    codes = _codes_by(corpus, coder, rows)
    codes[(codes == MISSING).all(axis=1)] = NO
    return codes


def _chosen(corpus: Corpus, codes: Codes, category_id: int, value: bool) -> Codes:
    """With this code. A yes is a no to the others of its "one of" set, and of its ancestors' sets."""
    column = corpus.column_of(category_id)
    if value:
        codes[:, _rivals(corpus.categories, column)] = NO
    codes[:, column] = YES if value else NO
    return codes


def _rivals(categories: Codebook, column: int) -> list[int]:
    parents, line = parent_columns(categories), [column]
    while (parent := parents[line[-1]]) is not None:
        line.append(parent)
    sets = [columns for columns in one_of_sets(categories).values() if {*columns} & {*line}]
    return [other for columns in sets for other in columns if other not in line]


def _blind(project: Project, rows: Ints, coder: str, blind: bool) -> Mask:
    return blind & project.blinding.stays_blind(project.corpus, rows, coder)


def _with_codes(project: Project, coder: str, rows: Ints, codes: Codes, blind: Mask) -> Project:
    categories = project.corpus.categories

    def acts(coding: Coding) -> Acts:
        kinds = [(own, informed) for own, informed in ((blind, False), (~blind, True)) if own.any()]
        return joined(
            acts_for_codes(coding, categories, rows[own], codes[own], informed) for own, informed in kinds
        )

    return _with_acts(project, coder, acts)


def _with_acts(project: Project, coder: str, acts_for: Callable[[Coding], Acts]) -> Project:
    corpus = project.corpus
    coder = corpus.coder_named(coder)
    coding = corpus.codings.get(coder) or Coding.from_log(Log(), corpus.units, corpus.categories)
    if not len(acts := acts_for(coding)):
        return project
    log = coding.log.followed_by(acts, time.time_ns() // 1_000_000)
    return project.with_corpus(codings={**corpus.codings, coder: coding.with_log(log)})

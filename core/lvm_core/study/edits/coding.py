"""Edits of the codes. `blind` says that neither the model's answer nor another coder's was in view."""

from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Ints
from lvm_core.corpus.coding import CONSENSUS, Coding, check_human, is_consensus, no_codes
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.study.edits.edit import edit
from lvm_core.study.project import Project


@edit("Code sentence")
def set_code(project: Project, row: int, coder: str, category_id: int, value: bool, blind: bool) -> Project:
    """A coder's first code on a sentence shows that they read it, so its other categories become "no"."""
    rows = np.array([row])
    codes = _codes_by(project.corpus, check_human(coder), rows)
    if (codes == MISSING).all():
        codes[:] = NO
    codes[0, project.corpus.column_of(category_id)] = YES if value else NO
    return _with_codes(project, coder, rows, codes, blind)


@edit("Code sentence as having no value")
def set_no_value(project: Project, row: int, coder: str, blind: bool) -> Project:
    codes = np.full((1, len(project.corpus.categories)), NO, np.int8)
    return _with_codes(project, check_human(coder), np.array([row]), codes, blind)


@edit("Mark sentences as read")
def mark_read(project: Project, rows: Ints, coder: str, blind: bool) -> Project:
    """Whatever the coder has not coded in these sentences becomes "no". Their other codes stay."""
    rows = np.asarray(rows, np.int64)
    codes = _codes_by(project.corpus, check_human(coder), rows)
    codes[codes == MISSING] = NO
    return _with_codes(project, coder, rows, codes, blind)


@edit("Mark document as finished")
def finish_document(project: Project, document: int, coder: str, blind: bool) -> Project:
    return mark_read(project.corpus.units.rows_of(document), coder, blind).change(project)


def is_finished(corpus: Corpus, document: int, coder: str) -> bool:
    return bool((_codes_by(corpus, coder, corpus.units.rows_of(document)) != MISSING).all())


@edit("Settle dispute")
def settle(project: Project, row: int, category_id: int, value: bool, blind: bool = False) -> Project:
    """Put one code into the consensus. Here `blind` says that the model's answer was hidden."""
    rows = np.array([row])
    codes = _codes_by(project.corpus, CONSENSUS, rows)
    codes[0, project.corpus.column_of(category_id)] = YES if value else NO
    return _with_codes(project, CONSENSUS, rows, codes, blind)


@edit("Correct code")
def correct(project: Project, row: int, coder: str, category_id: int, value: bool) -> Project:
    """Change what the model learns from, with the model in view, whoever coded the sentence.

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


@edit("Code suggested sentence")
def mark_picked(project: Project, row: int) -> Project:
    """Apply it `together` with, and before, a code on a sentence that the model suggested.

    A sentence that was coded before it was suggested is still part of a fair sample, and stays one.
    """
    corpus = project.corpus
    if row in corpus.picked or (corpus.training_codes_of(np.array([row])) != MISSING).any():
        return project
    return project.with_corpus(picked=corpus.picked | {int(row)})


def _codes_by(corpus: Corpus, coder: str, rows: Ints) -> Codes:
    coding = corpus.codings.get(corpus.coder_named(coder))
    return coding.latest_of(rows) if coding else no_codes(len(rows), len(corpus.categories))


def _with_codes(project: Project, coder: str, rows: Ints, codes: Codes, blind: bool) -> Project:
    """Make these the coder's latest codes, each recorded in the layer that says how it was made."""
    corpus = project.corpus
    coder = corpus.coder_named(coder)
    changed = codes != _codes_by(corpus, coder, rows)
    if not changed.any():
        return project
    coding = corpus.codings.get(coder) or Coding.of(no_codes(len(corpus), len(corpus.categories)))
    # Whoever has coded a sentence with the model in view cannot unsee it by hiding the model again.
    unseen = blind & (coding.informed[rows] == MISSING).all(axis=1, keepdims=True)

    def written(layer: Codes, cells: np.ndarray) -> Codes:
        if cells.any():
            layer = layer.copy()
            layer[rows] = np.where(cells, codes, layer[rows])
        return layer

    coding = replace(
        coding,
        blind=written(coding.blind, changed & unseen),
        informed=written(coding.informed, changed & ~unseen),
    )
    return project.with_corpus(codings={**corpus.codings, coder: coding})

"""Whose answers and memos a coder may have on screen, and the record of those that they had."""

import numpy as np

from lvm_core.arrays import MISSING, Ints, Mask
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.coding import is_consensus, is_model
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.passages import Memo
from lvm_core.study.blinding import Answer
from lvm_core.study.study import Study


def coders_in_view(corpus: Corpus, coder: str | None, blind: bool, reconciling: bool) -> list[str]:
    """The coder at the keyboard comes last. Blind hides all others, and reconciling hides models."""
    own = [corpus.coder_named(coder)] if coder else []
    if blind:
        return own
    models = [] if reconciling else filter(is_model, corpus.codings)
    everybody = [*corpus.humans, *filter(is_consensus, corpus.codings), *models]
    return [*(name for name in everybody if name not in own), *own]


def memo_in_view(memo: Memo, coder: str | None, blind: bool) -> bool:
    """Another's memo on a text may give their code away. One on a category is part of the codebook."""
    return not blind or memo.document is None or bool(coder and name_key(memo.coder) == name_key(coder))


def coded_by(corpus: Corpus, rows: Ints, coders: list[str]) -> Mask:
    """The rows on which any of these coders has an answer."""
    found = np.zeros(len(rows), bool)
    for coder in coders:
        if coding := corpus.codings.get(coder):
            found |= (coding.latest_of(rows) != MISSING).any(axis=1)
    return found


class Sights:
    """Gathers the answers that were on screen, so that scrolling does not write to the project's file.

    Call `save` whenever answers are hidden, and before the coder or the units change.
    """

    def __init__(self, study: Study) -> None:
        self._study, self._units = study, study.project.corpus.units
        self._rows: dict[Answer, set[int]] = {answer: set() for answer in Answer}

    def add(self, corpus: Corpus, rows: Ints, coders: list[str], answered_by_model: Mask) -> None:
        if corpus.units is not self._units:
            self._units, self._rows = corpus.units, {answer: set() for answer in Answer}
        by_model = answered_by_model | coded_by(corpus, rows, [*filter(is_model, coders)])
        self._rows[Answer.MODEL].update(rows[by_model].tolist())
        self._rows[Answer.CODER].update(rows[coded_by(corpus, rows, self._others(coders))].tolist())

    def save(self) -> None:
        """People's codes wait until the viewer has given a name, since they may be the viewer's own."""
        corpus = self._study.project.corpus
        if corpus.units is not self._units:
            return
        self._note(Answer.MODEL, self._waiting(Answer.MODEL))
        if self._study.project.blinding.coder:
            rows = self._waiting(Answer.CODER)
            self._note(Answer.CODER, rows[coded_by(corpus, rows, self._others([*corpus.codings]))])

    def _others(self, coders: list[str]) -> list[str]:
        own = name_key(self._study.project.blinding.coder or "")
        return [coder for coder in coders if not is_model(coder) and name_key(coder) != own]

    def _waiting(self, answer: Answer) -> Ints:
        return np.array(sorted(self._rows[answer]), np.int64)

    def _note(self, answer: Answer, rows: Ints) -> None:
        if len(rows):
            self._study.note_seen(rows, answer)
        self._rows[answer].clear()

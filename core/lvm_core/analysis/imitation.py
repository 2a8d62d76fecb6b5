"""Explain another program's codes: fit a word model to them, and set its words beside the human coders'."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.word_index import WordIndex, word_index
from lvm_core.arrays import MISSING, Codes, Floats, Ints
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.assessment import Assessment
from lvm_core.evaluation.comparison import Design, compare
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import Learner
from lvm_core.progress import SILENT, Progress
from lvm_core.study.project import Project

LISTED = 15
MIN_UNITS = 5
"""A word in fewer says more about those units than about the coder."""
CLEAR_GAP = 0.2
"""As a share of the category's strongest word, since in a long unit every word is weak."""


class Response(NamedTuple):
    word: str
    theirs: float
    """The chance that it carries the category, as learned from the program's codes."""
    humans: float
    """The same from the hand codes. NaN where no unit has both."""
    rows: Ints
    """The units that have the word."""


@dataclass(frozen=True, eq=False)
class Imitation:
    """The lists have an entry for each of the corpus's categories."""

    fidelity: Assessment
    """The word model's held-out codes, scored against the program's."""
    tested_on: str
    shared: int
    """The units that both the program and a human coded. If any, the words come from these alone."""
    strongest: list[list[Response]]
    stronger: list[list[Response]]
    """The words that the program responds to clearly more than the humans do."""
    weaker: list[list[Response]]


def imitate(project: Project, coder: str, progress: Progress = SILENT) -> Imitation:
    """`coder` is one of the corpus's."""
    corpus = project.corpus
    settings = ModelSettings(
        seed=project.settings.seed, language=corpus.language, stop_words=project.settings.stop_words
    )
    theirs, humans = corpus.codings[coder].latest, corpus.training_codes(project.truth_coder)
    design = Design(project.fold_count, project.fold_variable, seed=settings.seed)
    comparison = compare(_coded_as(corpus, theirs), [settings], design, progress.between(0, 0.6))
    both = (theirs != MISSING) & (humans != MISSING)
    theirs = np.where(both | ~both.any(axis=0), theirs, np.int8(MISSING))
    index = word_index(corpus.units, settings)
    rows, humans = coded_rows(theirs), np.where(both, humans, np.int8(MISSING))
    ours = _strengths(_coded_as(corpus, theirs), settings, index, rows, progress.between(0.6, 0.8))
    human = _strengths(_coded_as(corpus, humans), settings, index, rows, progress.between(0.8, 1))

    floors = CLEAR_GAP * np.nan_to_num(np.fmax(ours, human)).max(axis=0, initial=1e-9)

    def ranked(merits: Floats) -> list[list[Response]]:
        best = np.argsort(-merits, axis=0, kind="stable")[:LISTED].T.tolist()
        return [
            [
                Response(
                    index.names[word],
                    float(ours[word, column]),
                    float(human[word, column]),
                    index.rows_with(word),
                )
                for word in places
                if merits[word, column] >= floors[column]
            ]
            for column, places in enumerate(best)
        ]

    fidelity, shared = comparison.assess()[settings.name], int(both.any(axis=1).sum())
    return Imitation(
        fidelity, comparison.description, shared, *map(ranked, (ours, ours - human, human - ours))
    )


def _coded_as(corpus: Corpus, codes: Codes) -> Corpus:
    """With categories that have no words of their own, so that all that is learned comes from these codes."""
    blank = tuple(replace(c, name=str(c.id), definition="", examples=()) for c in corpus.categories)
    return Corpus(
        corpus.units, blank, {"imitated": Coding.of(codes)}, corpus.variables, language=corpus.language
    )


def _strengths(
    corpus: Corpus, settings: ModelSettings, index: WordIndex, rows: Ints, progress: Progress
) -> Floats:
    """Shape (words, categories): each word's mean probability in these rows. NaN for too few uses."""
    found = np.full((len(index.names), len(corpus.categories)), np.nan)
    if (corpus.training_codes() == MISSING).all():
        return found
    learner = Learner(corpus, settings, progress=progress.between(0, 0.3))
    scorer = learner.fit_all(progress.between(0.3, 0.6)).word_scorer
    sums, (uses, units) = np.zeros((len(found), learner.columns.sum())), np.zeros((2, len(found)))
    for chunk, explanation in scorer.explain_in_chunks(corpus.units.texts_of(rows), progress.between(0.6, 1)):
        words = index.words_at(rows[chunk][explanation.sentence_of], explanation.starts)
        np.add.at(sums, words, explanation.probability)
        uses += np.bincount(words, minlength=len(uses))
        units += np.bincount(
            np.unique(explanation.sentence_of * len(uses) + words) % len(uses), minlength=len(uses)
        )
    found[:, learner.columns] = sums / np.where(units < MIN_UNITS, np.nan, uses)[:, None]
    return found

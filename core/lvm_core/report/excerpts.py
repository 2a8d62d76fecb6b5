"""Units to quote in the report, cut into fragments by the words that the model highlights."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.codebook import Category
from lvm_core.study.project import Project
from lvm_core.study.results import Results

READABLE = range(50, 260)
"""The length of a unit that makes a good example, in characters."""
MAX_EXAMPLES = 12


class Fragment(NamedTuple):
    text: str
    triggers: list[tuple[Category, float]]
    paired: bool
    """Whether it lies between a trigger's end and the start of the previous word that made the difference."""


class Excerpt(NamedTuple):
    document: str
    fragments: list[Fragment]
    by_model: list[tuple[Category, float]] | None
    """With their probabilities. None without a model."""
    by_hand: list[Category] | None
    """None where nobody coded it."""
    memo: str


def excerpts_of(project: Project, results: Results | None) -> list[Excerpt]:
    """The chosen units with all their triggers, or else each category's likeliest with its own."""
    if project.quoted or results is None:
        return [_excerpt(project, results, row) for row in project.quoted]
    return [_excerpt(project, results, row, column) for row, column in _likeliest(results).items()]


def _likeliest(results: Results) -> dict[int, int]:
    """By row, the column that it is an example of."""
    readable = np.array([len(text) in READABLE for text in results.corpus.units.texts], bool)
    given = results.predicted == YES
    rows: dict[int, int] = {}
    for column in np.argsort(-given.sum(axis=0), kind="stable")[:MAX_EXAMPLES].tolist():
        merit = given[:, column] * (results.probabilities[:, column] + readable)
        merit[list(rows)] = 0
        if merit.any():
            rows[int(merit.argmax())] = column
    return rows


def _excerpt(project: Project, results: Results | None, row: int, only: int | None = None) -> Excerpt:
    corpus = project.corpus
    [codes] = corpus.training_codes_of(np.array([row]), project.truth_coder)
    text = corpus.units.texts[row]
    fragments, by_model = [Fragment(text, [], False)], None
    if results:
        fragments = _fragments(results, row, only)
        given = np.flatnonzero(results.given(row)).tolist()
        by_model = [
            (results.categories[column], float(results.probabilities[row, column])) for column in given
        ]
    by_hand = [category for category, code in zip(corpus.categories, codes, strict=True) if code == YES]
    document = corpus.units.documents[corpus.units.document_of[row]].name
    memo = corpus.unit_memos.get(row, "") if project.quoted else ""
    return Excerpt(document, fragments, by_model, None if (codes == MISSING).all() else by_hand, memo)


def _fragments(results: Results, row: int, only: int | None) -> list[Fragment]:
    text = results.corpus.units.texts[row]
    marked = results.given(row) if only is None else np.arange(len(results.categories)) == only
    found = results.explain([text], row).triggers(marked[None])
    has_previous = found.previous_start >= 0
    cuts = sorted(
        {0, len(text), *found.start.tolist(), *found.end.tolist(), *found.previous_start[has_previous]}
    )
    return [
        Fragment(
            text[start:end],
            [
                (results.categories[found.category[at]], float(found.probability[at]))
                for at in np.flatnonzero(found.start == start)
            ],
            bool((has_previous & (found.previous_start <= start) & (end <= found.end)).any()),
        )
        for start, end in pairwise(cuts)
    ]

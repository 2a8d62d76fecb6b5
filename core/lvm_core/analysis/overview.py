"""Each document at a glance: how often it has each category, and who coded it."""

from typing import NamedTuple

import numpy as np

from lvm_core.analysis.search.narrowing import final_codes
from lvm_core.arrays import MISSING, YES, Ints, Mask
from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.coding import no_codes
from lvm_core.corpus.corpus import Units
from lvm_core.progress import SILENT, Progress
from lvm_core.study.project import Project
from lvm_core.study.results import Results


class Overview(NamedTuple):
    units: Units
    categories: Codebook
    counts: Ints
    """Shape (documents, categories): the hand codes, and the model's where there are none."""
    coded: dict[str, Ints]
    """By coder, how many of each document's units they coded."""

    @property
    def at_top(self) -> Mask:
        """The categories without a parent, whose counts include those of all below them."""
        return np.array([category.parent is None for category in self.categories], bool)

    def coders_of(self, document: int) -> list[str]:
        return [coder for coder, counts in self.coded.items() if counts[document]]


def overview_of(
    project: Project, results: Results | None, only: str | None = None, progress: Progress = SILENT
) -> Overview:
    """With `only`, nothing but that coder's own codes."""
    corpus, units = project.corpus, project.corpus.units
    coders = [coder for coder in corpus.humans if only is None or coder == corpus.coder_named(only)]
    categories = results.categories if results else corpus.categories
    if only is None:
        codes = final_codes(project, results)
    else:
        codes = corpus.training_codes(only) if coders else no_codes(len(corpus), len(categories))
    progress(0.3)

    def by_document(chosen: Mask) -> Ints:
        return np.bincount(units.document_of[chosen], minlength=len(units.documents))

    counts = np.zeros((len(units.documents), len(categories)), np.int32)
    for column in progress.over(range(len(categories))):
        counts[:, column] = by_document(codes[:, column] == YES)
    coded = {coder: by_document((corpus.codings[coder].latest != MISSING).any(axis=1)) for coder in coders}
    return Overview(units, categories, counts, coded)


def find_documents(
    overview: Overview, search: tuple[Ints, str] | None, order: str | int
) -> tuple[Ints, Ints | None]:
    """By "name", "length", least "coded", or most of the category with an id; and each document's hits.

    A `search` has the rows that it found, and words to look for in the names. It keeps only those documents.
    """
    documents = overview.units.documents
    sizes = np.maximum(np.diff(overview.units.bounds), 1)
    ids = [category.id for category in overview.categories]
    keys: np.ndarray = np.arange(len(documents))
    if order == "name":
        keys = np.argsort(sorted(keys.tolist(), key=lambda number: documents[number].name.casefold()))
    elif order == "length":
        keys = -sizes
    elif order == "coded":
        keys = np.max([np.zeros_like(sizes), *overview.coded.values()], axis=0) / sizes
    elif isinstance(order, int) and order in ids:
        keys = -overview.counts[:, ids.index(order)] / sizes
    found = np.argsort(keys, kind="stable")
    if search is None:
        return found, None
    hits, words = (
        np.bincount(overview.units.document_of[search[0]], minlength=len(documents)),
        search[1].casefold(),
    )
    named = np.array([bool(words) and words in document.name.casefold() for document in documents], bool)
    return found[(named | (hits > 0))[found]], hits

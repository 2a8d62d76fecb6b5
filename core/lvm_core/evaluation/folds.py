"""Deal the coded documents into folds. The deal depends on which rows are coded, never on their codes."""

import heapq
from dataclasses import dataclass

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError

NO_FOLD = -1
DEFAULT_COUNT = 5
SENTENCE_COUNT, SENTENCE_REPEATS = 10, 3
"""The paper's folds by sentence."""
DOMINANT_SHARE = 0.8
"""A document with more of the coded units would be tested by a model that learned next to nothing."""
_SHARED_DOCUMENTS = "so the model has seen other parts of the documents that it is tested on."


@dataclass(frozen=True, eq=False)
class Folds:
    fold_of: Ints
    """For each row of the corpus. NO_FOLD in a document without a coded row."""
    group_of: Ints
    """For each row, what intervals resample: its document, or its group of the variable."""
    description: str
    """Such as "5 folds by document"."""
    optimism: str = ""
    """Why scores on these folds are better than those on new documents will be. Empty where they are not."""

    @property
    def count(self) -> int:
        return int(self.fold_of.max(initial=NO_FOLD)) + 1


def make_folds(
    corpus: Corpus,
    coded: Ints,
    count: int | None = DEFAULT_COUNT,
    *,
    variable: str | None = None,
    by_sentence: bool = False,
    seed: int = 0,
) -> Folds:
    """At most `count` folds over the coded rows. None leaves out one document, group or sentence a fold."""
    if count is not None and count < 2:
        raise InputError(f"Testing on held-out text needs at least 2 folds, not {count}.")
    if len(coded) < 2:
        raise InputError(f"Testing on held-out text needs at least two coded {corpus.unit_name}s.")
    documents, unit = _document_ranks(corpus), corpus.unit_name
    if by_sentence:
        fold_of = _deal(np.arange(len(corpus)), coded, count, seed)
        optimism = f"Folds by {unit} are optimistic: they split documents, {_SHARED_DOCUMENTS}"
        return _complete(corpus, coded, fold_of, documents, unit, optimism)
    if variable is not None:
        return _by_variable(corpus, coded, count, find_variable(corpus, variable), seed)
    sizes = np.bincount(documents[coded])
    if sizes.max() > DOMINANT_SHARE * len(coded):
        blocks = min(count or DEFAULT_COUNT, len(coded))
        starts = coded[np.arange(1, blocks) * len(coded) // blocks]
        fold_of = starts.searchsorted(np.arange(len(corpus)), "right")
        which = "the one coded document" if sizes.max() == len(coded) else "the document with most codes"
        optimism = f"The scores are optimistic: {which} was cut into blocks, {_SHARED_DOCUMENTS}"
        return _complete(corpus, coded, fold_of, documents, f"block of {unit}s", optimism)
    fold_of = _deal(documents, coded, count, seed)
    if lacks_documents(corpus):
        optimism = f"No documents are named. If several {unit}s come from one, the scores are optimistic."
        return _complete(corpus, coded, fold_of, documents, unit, optimism if unit == "sentence" else "")
    return _complete(corpus, coded, fold_of, documents, "document")


def lacks_documents(corpus: Corpus) -> bool:
    """Whether each unit stands alone, as in a table without a column of documents."""
    return len(corpus.units.documents) == len(corpus)


def find_variable(corpus: Corpus, name: str) -> str:
    """The corpus's own spelling of a variable's name."""
    for variable in corpus.variables:
        if name_key(variable) == name_key(name):
            return variable
    if any(name_key(category.name) == name_key(name) for category in corpus.categories):
        raise InputError(f"“{name}” was read as a category. To group by it, name it with --variables.")
    known = ", ".join(corpus.variables) or "none"
    raise InputError(f"There is no variable called “{name}”. The variables are: {known}.")


def _by_variable(corpus: Corpus, coded: Ints, count: int | None, variable: str, seed: int) -> Folds:
    values = [name_key(value) for value in corpus.variables[variable]]
    ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
    groups = np.array([ranks[value] for value in values])
    documents = _document_ranks(corpus)
    if "" in ranks:  # Documents without a value have nothing in common, so each is a group of its own.
        groups = np.where(groups == ranks[""], len(ranks) + documents, groups)
    if np.ptp(groups[coded]) == 0:
        raise InputError(f"All that is coded has the same “{variable}”, which therefore cannot make folds.")
    fold_of = _deal(groups, coded, count, seed)
    pairs = np.unique(documents[coded] * len(corpus) + fold_of[coded])
    optimism = ""
    if len(pairs) > len(np.unique(documents[coded])):
        optimism = f"These folds are optimistic: “{variable}” varies within documents, {_SHARED_DOCUMENTS}"
    return _complete(corpus, coded, fold_of, groups, variable, optimism)


def _document_ranks(corpus: Corpus) -> Ints:
    """Each row's document, numbered by name, so that the order of a file's rows does not change the deal."""
    names = [document.name for document in corpus.units.documents]
    ranks = np.argsort(sorted(range(len(names)), key=names.__getitem__))
    return ranks[corpus.units.document_of]


def _deal(groups: Ints, coded: Ints, count: int | None, seed: int) -> Ints:
    """Each row's fold. In random order, each group with a coded row joins the smallest fold so far."""
    present, sizes = np.unique(groups[coded], return_counts=True)
    loads = [(0, fold) for fold in range(min(count or len(present), len(present)))]
    fold_of_group = np.full(groups.max() + 1, NO_FOLD)
    for group in np.random.default_rng(seed).permutation(len(present)).tolist():
        load, fold = loads[0]
        fold_of_group[present[group]] = fold
        heapq.heapreplace(loads, (load + int(sizes[group]), fold))
    return fold_of_group[groups]


def _complete(
    corpus: Corpus, coded: Ints, fold_of: Ints, groups: Ints, unit: str, optimism: str = ""
) -> Folds:
    """Give a fold to every row of each document with a coded row, and to no other."""
    document_of = corpus.units.document_of
    fold_of_document = np.full(len(corpus.units.documents), NO_FOLD)
    fold_of_document[document_of[coded]] = fold_of[coded]
    whole = fold_of_document[document_of]
    if optimism:
        whole = np.where((whole == NO_FOLD) | (fold_of == NO_FOLD), whole, fold_of)
    return Folds(whole, groups, f"{whole.max() + 1} folds by {unit}", optimism)

"""How likely an adjective is to concern each of its attributes, learned from uses that people tagged.

WordNet says which attributes an adjective can have. Its tagged uses then vote, the more the closer their noun
or their sentence is to the one at hand, and a logistic regression weighs all of that.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import as_file
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask, bounds_of
from lvm_core.attributes.counts import shipped_counts
from lvm_core.attributes.lexicon import (
    RESOURCES,
    attribute_shares,
    base_adjective,
    base_noun,
    named_inventory,
    plain,
    shipped_rows,
)
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.relations import DESCRIBING
from lvm_core.attributes.wordnet import WordNetSpace

FILE = "semcor.npz"
# How many votes the broader estimate counts for: WordNet's against the adjective's, and that against others.
_WORDNET_VOTES, _ADJECTIVE_VOTES = 4, 0.7


class Uses(NamedTuple):
    """Tagged uses of adjectives. The first three are strings; several attributes are joined by ";"."""

    adjectives: np.ndarray
    nouns: np.ndarray
    attributes: np.ndarray
    vectors: np.ndarray
    """The small encoder's, for the adjective within its sentence, at any scale."""


class Weights(NamedTuple):
    """For `Senses.evidence`, without the sentence and with it."""

    plain: Floats
    in_sentence: Floats


class Senses:
    """Each method takes phrases that share their `entry`, and answers for that entry's `candidates`."""

    def __init__(self, uses: Uses, weights: Weights) -> None:
        self._uses, self._weights = uses, weights
        self._wordnet = WordNetSpace(shipped_counts(), named_inventory("all"))
        self._columns = {attribute: column for column, attribute in enumerate(named_inventory("all"))}
        self._rows = defaultdict(list)
        for row, adjective in enumerate(uses.adjectives.tolist()):
            self._rows[adjective].append(row)

    def usual(self, entry: str) -> Floats:
        """The share of the adjective's uses that concern each candidate."""
        votes = np.ones((1, len(self._rows[entry])))
        return _voted(votes, self._tags(entry), _by_wordnet(entry), _WORDNET_VOTES)[0]

    def chances(self, phrases: Sequence[Phrase], vectors: Floats | None = None) -> Floats:
        weights = self._weights.plain if vectors is None else self._weights.in_sentence
        return 1 / (1 + np.exp(-np.vecdot(self.evidence(phrases, vectors), weights)))

    def evidence(
        self, phrases: Sequence[Phrase], vectors: Floats | None, heard: Mask | bool = True
    ) -> Floats:
        """Shape (phrases, candidates, kinds). `heard`, by phrase and use, says which uses may vote."""
        entry, nouns = entry_of(phrases[0].adjective), [base_noun(phrase.noun) for phrase in phrases]
        rows, tags = self._rows[entry], self._tags(entry)
        votes = np.ones((len(phrases), len(rows))) * heard
        usual = _voted(votes, tags, _by_wordnet(entry), _WORDNET_VOTES)
        likeness = [
            np.array(nouns)[:, None] == self._uses.nouns[rows],
            _likeness(nouns, self._uses.nouns[rows]),
        ]
        if vectors is not None:
            likeness.append(_closeness(vectors, self._uses.vectors[rows]))
        columns = [self._columns[attribute] for attribute in candidates(entry)]
        shares, lifts = (vector[:, columns] for vector in self._wordnet(phrases))
        estimates = [_voted(votes * each, tags, usual, _ADJECTIVE_VOTES) for each in likeness]
        estimates += [_by_wordnet(entry), shares, usual]
        # Where few uses had a noun like this one, what the background corpus says of it must count for more.
        swing = _swing(shares, lifts)
        unfamiliar = 1 / (1 + (votes * likeness[1]).sum(axis=1, keepdims=True))
        return np.stack(np.broadcast_arrays(*map(_logit, estimates), swing, swing * unfamiliar, 1.0), axis=-1)

    def _tags(self, entry: str) -> Floats:
        given = [each.split(";") for each in self._uses.attributes[self._rows[entry]].tolist()]
        return np.array([[attribute in each for each in given] for attribute in candidates(entry)], float).T


@cache
def shipped_senses() -> Senses:
    with as_file(RESOURCES / FILE) as path, np.load(path) as stored:
        return Senses(
            Uses._make(map(stored.get, Uses._fields)), Weights._make(map(stored.get, Weights._fields))
        )


@lru_cache(1 << 14)
def entry_of(adjective: str) -> str:
    """Its entry in WordNet, or "" if it can have no attribute."""
    return next((form for form in (base_adjective(adjective), plain(adjective)) if candidates(form)), "")


def candidates(entry: str) -> list[str]:
    return list(attribute_shares().get(entry, ()))


def _voted(votes: Floats, tags: Floats, prior: Floats, prior_votes: float) -> Floats:
    return (votes @ tags + prior_votes * prior) / (votes.sum(axis=1, keepdims=True) + prior_votes)


def _swing(shares: Floats, lifts: Floats) -> Floats:
    """How far the noun moves the odds of each of the adjective's attributes against its others."""
    moved = shares * lifts
    return _logit(moved / moved.sum(axis=1, keepdims=True)) - _logit(shares / shares[0].sum())


def _logit(share: Floats) -> Floats:
    share = np.minimum(share, 1)
    return np.log((share + 0.01) / (1.01 - share))


@cache
def _by_wordnet(entry: str) -> Floats:
    """The share of the adjective's counted uses, with one more that is spread over all its senses."""
    senses, shares = _sense_counts()[entry], attribute_shares()[entry]
    own = [sum(uses for given, uses in senses if name in given) + share for name, share in shares.items()]
    return np.array(own) / (sum(uses for _, uses in senses) + 1)


@cache
def _sense_counts() -> dict[str, list[tuple[list[str], int]]]:
    return {
        adjective: [(attributes.split(";"), int(uses)) for _, attributes, _, uses, _ in senses]
        for adjective, senses in groupby(shipped_rows("senses"), itemgetter(0))
    }


def _closeness(vectors: Floats, others: Floats) -> Floats:
    """Votes by the cosine of what is left once the adjective's usual vector is taken away."""
    vectors, others = _unit(vectors), _unit(others.astype(np.float32))
    usual = others.sum(axis=0) / (len(others) + 0.1)
    return 8 * np.maximum(_unit(vectors - usual) @ _unit(others - usual).T, 0) ** 2


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _likeness(nouns: Sequence[str], others: np.ndarray) -> Floats:
    """Votes by the cosine of two nouns' profiles."""
    (distinct, rows), (others, columns) = (np.unique(each, return_inverse=True) for each in (nouns, others))
    cosines = np.zeros((len(distinct), len(others)))
    if len(others):
        words, values = zip(*map(_profile, others.tolist()), strict=True)
        bounds = bounds_of(np.array([len(each) for each in words]))
        all_words, all_values = np.concatenate(words), np.concatenate(values)
        filled = np.diff(bounds) > 0
        spread = np.zeros(len(_describing_counts()))
        for row, (own_words, own_values) in enumerate(map(_profile, distinct.tolist())):
            spread[own_words] = own_values
            cosines[row, filled] = np.add.reduceat(spread.take(all_words) * all_values, bounds[:-1][filled])
            spread[own_words] = 0
    return np.minimum(5 * cosines[np.ix_(rows, columns)], 1.5) ** 2


@lru_cache(1 << 14)
def _profile(noun: str) -> tuple[Ints, Floats]:
    """The adjectives that the noun takes more than others do, with their mutual information."""
    links, totals = shipped_counts().links(noun, DESCRIBING), _describing_counts()
    words, places = np.unique(links.words, return_inverse=True)
    counts = np.bincount(places, links.counts, len(words))
    values = np.log(counts / max(counts.sum(), 1) / totals[words]) * np.sqrt(np.log1p(counts))
    return words[values > 0], _unit(values[values > 0])


@cache
def _describing_counts() -> Floats:
    """Each word's share of all that is said of nouns."""
    counts = shipped_counts()
    totals = np.bincount(counts.describing.words, counts.describing.counts, len(counts.words))
    return totals / totals.sum()

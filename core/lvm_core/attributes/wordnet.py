"""The `wordnet` method: WordNet gives the adjective's attributes, and the noun decides among them.

A noun shows its attributes by the other adjectives that it takes: tea is iced and sweet, a debate heated.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.attributes.counts import Counts
from lvm_core.attributes.lexicon import (
    Inventory,
    attribute_shares,
    base_adjective,
    base_noun,
    named_inventory,
    plain,
    wordnet_attributes,
)
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.relations import DESCRIBING

LEAST_SCORE = 0.05
"""Below it, the adjective has the attribute only in a rare sense that the noun does not call for."""
_SMOOTHING, _PASSES, _NOUN_POWER = 0.6, 6, 1.5


class WordNetSpace:
    """An adjective's vector is its share of each attribute; a noun's, how much likelier it makes each."""

    def __init__(self, counts: Counts, inventory: Inventory) -> None:
        self._counts = counts
        known = {attribute: column for column, attribute in enumerate(named_inventory("all"))}
        self._rows = {adjective: row for row, adjective in enumerate(attribute_shares(), 1)}
        self._shares = np.zeros(
            (len(self._rows) + 1, len(known)), np.float32
        )  # Row 0 is for all other words.
        self._row_of_word = np.zeros(len(counts.words), np.int64)
        for adjective, row in self._rows.items():
            for attribute, share in attribute_shares()[adjective].items():
                self._shares[row, known[attribute]] = share
            if adjective in counts.numbers:
                self._row_of_word[counts.numbers[adjective]] = row
        self._to_inventory = np.zeros((len(known), len(inventory)), np.float32)
        for column, attribute in enumerate(inventory):
            self._to_inventory[[known[name] for name in wordnet_attributes(attribute)], column] = 1
        self._usual = self._usual_shares()
        self._noun = lru_cache(1 << 14)(self._noun_vector)

    def __call__(self, phrases: Sequence[Phrase]) -> tuple[Floats, Floats]:
        adjectives = self._shares[[self._row_of(phrase.adjective) for phrase in phrases]] @ self._to_inventory
        return adjectives, np.array([self._noun(base_noun(phrase.noun)) for phrase in phrases])

    def _row_of(self, adjective: str) -> int:
        return self._rows.get(base_adjective(adjective)) or self._rows.get(plain(adjective), 0)

    def _usual_shares(self) -> Floats:
        """Each attribute's share of what is said of all nouns."""
        rows, weights = self._weighed(self._counts.describing.words, self._counts.describing.counts)
        totals = np.bincount(rows, weights, len(self._shares)).astype(np.float32) @ self._shares + 1
        return totals / totals.sum()

    def _weighed(self, words: Ints, counts: Ints) -> tuple[Ints, Floats]:
        """Many different adjectives prove more than one fixed expression, hence the root."""
        rows = self._row_of_word[words]
        return rows[rows > 0], np.sqrt(counts[rows > 0], dtype=np.float32)

    def _noun_vector(self, noun: str) -> Floats:
        """Observed over expected, by EM: the noun's adjectives are ambiguous too, and settle one another."""
        links = self._counts.links(noun, DESCRIBING)
        rows, weights = self._weighed(links.words, links.counts)
        shares = self._shares[rows]
        no_attribute = np.maximum(1 - shares.sum(axis=1), 0)
        expected = (weights @ shares).sum() * self._usual + _SMOOTHING
        lift = np.ones(shares.shape[1], np.float32)
        for _ in range(_PASSES):
            observed = lift * ((weights / (shares @ lift + no_attribute)) @ shares)
            lift = (observed + _SMOOTHING) / expected
        members = self._to_inventory.sum(axis=0)
        return np.where(members > 0, lift**_NOUN_POWER @ self._to_inventory / np.maximum(members, 1), 1)

"""What the background corpus says about a phrase's words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lvm_core.attributes.counts import Counts
from lvm_core.attributes.lexicon import (
    attribute_nouns,
    attribute_shares,
    base_adjective,
    base_noun,
    wordnet_attributes,
)
from lvm_core.attributes.methods import CORPUS_METHODS, Setup
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.relations import DESCRIBING, PATHS, PATTERNS, RELATIONS, Relation

_MOST_WITNESSES = 4
_LEAST_SHARE = 0.2


class Sighting(NamedTuple):
    attribute: str
    wording: str
    times: int


def sightings(setup: Setup, phrase: Phrase, attributes: Sequence[str]) -> list[Sighting]:
    """The counts that the method draws on, for each of the attributes in turn."""
    found: list[Sighting] = []
    for attribute in attributes:
        wordings: Counter[str] = Counter()
        if setup.method not in ("semcor", "wordnet"):
            wordings += _ties(
                setup.background, phrase, attribute, PATTERNS if setup.method == "patterns" else PATHS
            )
        if setup.method not in CORPUS_METHODS:
            wordings += _witnesses(setup.background, base_noun(phrase.noun), attribute)
        found += [Sighting(attribute, wording, times) for wording, times in wordings.most_common()]
    return found


def _ties(counts: Counts, phrase: Phrase, attribute: str, relations: Sequence[Relation]) -> Counter[str]:
    """The phrase's two words beside the attribute's own noun."""
    wordings: Counter[str] = Counter()
    for noun in attribute_nouns(attribute):
        links = counts.links(noun, relations)
        for word, of_adjective in (base_adjective(phrase.adjective), True), (base_noun(phrase.noun), False):
            own = links.words == counts.numbers.get(word, -1)
            for number, times in zip(links.relations[own].tolist(), links.counts[own].tolist(), strict=True):
                if RELATIONS[number].of_adjective == of_adjective:
                    wordings[RELATIONS[number].wording.format(attribute=attribute, word=word)] += times
    return wordings


def _witnesses(counts: Counts, noun: str, attribute: str) -> Counter[str]:
    """The commonest adjectives of this attribute that the noun takes."""
    links, names = counts.links(noun, DESCRIBING), wordnet_attributes(attribute)
    wordings: Counter[str] = Counter()
    for number, times in zip(links.words.tolist(), links.counts.tolist(), strict=True):
        shares = attribute_shares().get(counts.words[number], {})
        if sum(shares.get(name, 0) for name in names) >= _LEAST_SHARE:
            wordings[f"{counts.words[number]} {noun}"] += times
    return Counter(dict(wordings.most_common(_MOST_WITNESSES)))

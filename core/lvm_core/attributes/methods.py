"""The methods by name, and the one way to make a selector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lvm_core.attributes import wordnet
from lvm_core.attributes.choices import Choices
from lvm_core.attributes.counts import Counts, shipped_counts
from lvm_core.attributes.labels import Label, Truth, truth_of
from lvm_core.attributes.learned import Knowledge, LearnedSpace
from lvm_core.attributes.lexicon import (
    NO_ATTRIBUTE,
    Inventory,
    attribute_nouns,
    named_inventory,
    wordnet_attributes,
)
from lvm_core.attributes.relations import PATHS, PATTERNS
from lvm_core.attributes.selector import Selector, Vectorise
from lvm_core.attributes.semcor import semcor_selector
from lvm_core.attributes.senses import shipped_senses
from lvm_core.attributes.spaces import controlled_lda_space, count_space, labelled_lda_space
from lvm_core.attributes.topics import usual_topics
from lvm_core.encoder.encoder import Encoder
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress

CORPUS_METHODS = ("patterns", "dependencies", "c-lda", "l-lda")
"""Hartung and Frank's. The others always multiply, and usually take the largest component."""
METHODS = ("semcor", "wordnet", "learned", *CORPUS_METHODS)
ENCODING_METHODS = ("semcor", "learned")
"""These do better with the small encoder."""


@dataclass(frozen=True)
class Setup(Choices):
    """All that a selector is made from."""

    counts: Counts | None = None
    """None for the shipped ones."""
    seed: int = 0
    labels: Sequence[Label] = ()
    encoder: Encoder | None = None
    use_wordnet: bool = True
    """Whether `learned` may use WordNet's links."""

    @cached_property
    def truth(self) -> Truth:
        return truth_of(self.labels, self.inventory or ())

    @cached_property
    def attributes(self) -> Inventory:
        """`learned` usually chooses among the labels that it was shown, of which "none" may be one."""
        if self.method != "learned":
            return self.inventory or named_inventory("all")
        shown = {attribute for attributes in self.truth.values() for attribute in attributes}
        return (*self.inventory, *shown & {NO_ATTRIBUTE}) if self.inventory else tuple(sorted(shown))

    @property
    def background(self) -> Counts:
        return self.counts or shipped_counts()


def make_selector(setup: Setup, progress: Progress = SILENT) -> Selector:
    if setup.method == "semcor":
        rule = setup.rule or "largest"
        return semcor_selector(shipped_senses(), setup.attributes, setup.encoder, rule, setup.threshold)
    return selector_over(_space(setup, progress), setup)


def selector_over(space: Vectorise, setup: Setup) -> Selector:
    if setup.method in CORPUS_METHODS:
        return Selector(setup.attributes, space, setup.compose, setup.rule or "entropy", setup.threshold)
    floor = wordnet.LEAST_SCORE if setup.method == "wordnet" else 0
    return Selector(setup.attributes, space, "multiply", setup.rule or "largest", setup.threshold, floor)


def knowledge_of(setup: Setup) -> Knowledge:
    embed = setup.encoder.embed if setup.encoder else None
    return Knowledge(setup.background, setup.attributes, embed, setup.use_wordnet)


def setup_remarks(setup: Setup) -> list[str]:
    """What the method cannot use of what it was given."""
    remarks = []
    if setup.counts and setup.counts.dropped:
        remarks.append(f"Left out of the counts, as rare or as no words: {setup.counts.dropped:,} matches.")
    if setup.method not in CORPUS_METHODS and setup.compose != "multiply":
        remarks.append(f"The method “{setup.method}” always multiplies.")
    if setup.method == "semcor" and setup.counts:
        remarks.append("The method “semcor” was learned with the counts from Wikipedia, and keeps to them.")
    if setup.method == "learned":
        unused = [
            str(phrase) for phrase, names in setup.truth.items() if set(names).isdisjoint(setup.attributes)
        ]
        why = "Not learned from, having no attribute in the inventory"
    elif setup.method in ("semcor", "wordnet"):
        unused = [name for name in setup.attributes if not wordnet_attributes(name)]
        why = "Never selected, being no attributes in WordNet (try the method “l-lda” or “learned”)"
    else:
        unused = [name for name in setup.attributes if not _occurs(name, setup.background)]
        why = "Never selected, having no match in the background corpus"
    if unused:
        more = f" and {len(unused) - 5:,} more" if len(unused) > 5 else ""
        remarks.append(f"{why}: {', '.join(unused[:5])}{more}.")
    return remarks


def _occurs(attribute: str, counts: Counts) -> bool:
    return any(len(counts.links(noun, PATHS).words) for noun in attribute_nouns(attribute))


def _space(setup: Setup, progress: Progress) -> Vectorise:
    counts, inventory = setup.background, setup.attributes
    match setup.method:
        case "wordnet":
            return wordnet.WordNetSpace(counts, inventory)
        case "learned" if not inventory:
            raise InputError("The method “learned” needs phrases that a human coder has labelled.")
        case "learned":
            return LearnedSpace(setup.truth, knowledge_of(setup), progress)
        case "patterns":
            return count_space(counts, inventory, PATTERNS)
        case "dependencies":
            return count_space(counts, inventory, PATHS)
        case "l-lda":
            return labelled_lda_space(counts, inventory)
        case "c-lda":
            topics = setup.topics or usual_topics(len(inventory))
            return controlled_lda_space(counts, inventory, topics, setup.seed, progress)
    raise ValueError(setup.method)

"""Every choice that goes into a fit. A model keeps its own, so it always reads text as it learned to."""

from dataclasses import dataclass
from typing import NamedTuple

from lvm_core.text.words import EDITION


class IgnoredWord(NamedTuple):
    """A user's rule: no word with this word's stem ever speaks for the category with this id."""

    category: int
    word: str


@dataclass(frozen=True)
class ModelSettings:
    name: str = "lvm"
    seed: int = 0
    language: str = "en"
    stop_words: frozenset[str] | None = None
    """None for the language's function words."""
    ignored: tuple[IgnoredWord, ...] = ()
    edition: int = EDITION
    """Of the rules for reading text."""

    paper: bool = False
    """The paper's protocol: Porter stems, its priors, no back-off, thresholds of 0.5, no long sentences."""
    alpha: float | None = None
    """The paper's concentration. Where it or `gamma` is None, the paper's protocol sweeps for it."""
    gamma: float | None = None
    """The paper's prior share of words that carry nothing."""
    sweep_by_sampler: bool = False
    """The paper's own way to sweep, which can take days. Otherwise the variational fit does it."""
    sweeps: int = 50_000
    burn_in: float = 0.3
    thinning: int = 3

    encoder: str = ""
    """A Hugging Face name or a folder. Empty for the default encoder."""
    in_sentence_vectors: bool = True
    """False encodes each distinct word once, and no sentence: for corpora too large to encode."""

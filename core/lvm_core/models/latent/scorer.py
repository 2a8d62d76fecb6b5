"""A fitted latent value model: it reads texts, and gives every word's probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import dist
from typing import Any, NamedTuple

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask
from lvm_core.models.explanation import Explanation
from lvm_core.models.latent.counts import Counts, Prior, Tempering, log_misses, word_probabilities
from lvm_core.models.latent.priors import CONCENTRATION
from lvm_core.models.latent.seeds import Seeds
from lvm_core.models.latent.tokens import (
    NO_PAIR,
    SLOTS,
    UNSEEN,
    Forms,
    Reader,
    Tokens,
    join_pairs,
    pair_keys,
    slots_of_keys,
    split_pairs,
)
from lvm_core.models.model import WordScorer
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT, Progress

PAPER_FAVOURITE = 0.2, 0.9
_TABLE_ROWS = 2048
"""Worked out at a time: few enough to stay in the processor's cache."""


class Block(NamedTuple):
    """Categories that were coded on the same sentences, and so were fitted together."""

    columns: Ints
    prior: Prior
    counts: Counts


class Sweep(NamedTuple):
    """How the paper's two meta-parameters did on a held-out part of the training data."""

    alphas: tuple[float, ...]
    gammas: tuple[float, ...]
    f1: Floats
    """Micro-F1, shape (alphas, gammas). NaN where that part had no code to find."""

    @property
    def best(self) -> tuple[float, float]:
        """Among equals, the nearest to the pair that the paper chose most often."""
        points = zip(np.nan_to_num(self.f1).ravel(), product(self.alphas, self.gammas), strict=True)
        return min(points, key=lambda point: (-point[0], dist(point[1], PAPER_FAVOURITE)))[1]


@dataclass(frozen=True, eq=False)
class LatentScorer(WordScorer):
    settings: ModelSettings
    stems: list[str]
    """By word number. The first stands for any unseen word."""
    pairs: Ints
    """By pair number, its key. They are sorted, and the first stands for no pair."""
    blocks: Sequence[Block] = ()
    ignored: Sequence[tuple[int, int]] = ()
    """Each a word's number, and the column that it never speaks for."""
    tempering: Tempering = field(default_factory=Tempering)
    trace: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """Of the sampler: in each row a number of sweeps, and the log probability of the sample after them."""
    sweep: Sweep | None = None
    forms: Forms | None = None
    seeds: Seeds = field(default_factory=Seeds.none)
    """The part of the counts that came from the codebook."""

    def with_block(self, block: Block, trace: Floats) -> "LatentScorer":
        """Blocks are independent, so the log probabilities in their traces add up."""
        if self.blocks:
            trace = np.column_stack([trace[:, 0], trace[:, 1] + self.trace[:, 1]])
        return replace(self, blocks=[*self.blocks, block], trace=trace)

    def explain(self, texts: Sequence[str], progress: Progress = SILENT) -> Explanation:
        tokens, starts, ends = self._read(texts)
        if self.settings.paper:
            alone, paired = self._untempered(tokens)
        else:
            logs = self._table.take([tokens.words, self._table_rows(tokens)], axis=0)
            alone, paired = self.tempering.probabilities(logs, tokens.lengths)
        self._ignore(tokens, range(alone.shape[1]), alone, paired)
        return Explanation(
            texts,
            tokens.bounds,
            starts,
            ends,
            tokens.words != UNSEEN,
            alone,
            paired,
            paired,
            self._defined(tokens),
        )

    def _read(self, texts: Sequence[str]) -> tuple[Tokens, Ints, Ints]:
        words, starts, ends, bounds = self._reader.read(texts)
        keys, pairs = pair_keys(words, bounds), np.zeros(len(words), np.int64)
        # Most pairs are new, and a filter spares them the search.
        maybe = self._pair_filter.take(slots_of_keys(keys)).nonzero()[0]
        found = self.pairs.searchsorted(keys[maybe], "right") - 1
        pairs[maybe] = found * (self.pairs.take(found) == keys[maybe])
        return Tokens(words, pairs, bounds), starts, ends

    @cached_property
    def _pair_filter(self) -> Mask:
        taken = np.zeros(SLOTS, bool)
        taken[slots_of_keys(self.pairs[1:])] = True
        return taken

    def _table_rows(self, tokens: Tokens) -> Ints:
        return np.where(tokens.pairs, len(self.stems) + tokens.pairs, tokens.words)

    def _defined(self, tokens: Tokens) -> Floats | None:
        return self._seed_table.take(tokens.words, axis=0) if len(self.seeds.words) else None

    @cached_property
    def _seed_table(self) -> Floats:
        """Each word's probabilities before any code."""
        table = np.zeros((len(self.stems), self._table.shape[1]), np.float32)
        table[self.seeds.words, self.seeds.columns] = self.seeds.counts / CONCENTRATION
        for word, column in self.ignored:
            table[word, column] = 0
        return table

    def probabilities(self, block: Block, tokens: Tokens) -> tuple[Floats, Floats]:
        """Alone and paired, before tempering."""
        alone, paired = word_probabilities(block.counts, block.prior, tokens, not self.settings.paper)
        self._ignore(tokens, block.columns.tolist(), alone, paired)
        return alone, paired

    def _untempered(self, tokens: Tokens) -> Floats:
        """Alone and paired, for all categories."""
        both = np.zeros((2, len(tokens.words), sum(len(block.columns) for block in self.blocks)), np.float32)
        for columns, prior, counts in self.blocks:
            both[0][:, columns], both[1][:, columns] = word_probabilities(
                counts, prior, tokens, not self.settings.paper
            )
        return both

    def _ignore(self, tokens: Tokens, columns: Sequence[int], alone: Floats, paired: Floats) -> None:
        """An ignored word neither speaks nor moves the word after it."""
        for word, column in self.ignored:
            if column in columns:
                found, place = np.flatnonzero(tokens.words == word), columns.index(column)
                following = np.setdiff1d(found + 1, tokens.bounds)
                paired[following, place] = alone[following, place]
                alone[found, place] = paired[found, place] = 0

    @cached_property
    def _table(self) -> Floats:
        """The log misses of every word, then of every pair. With back-off, nothing else can occur."""
        words = np.append(np.arange(len(self.stems)), split_pairs(self.pairs)[1])
        pairs = np.append(np.full(len(self.stems), NO_PAIR), np.arange(len(self.pairs)))
        parts = (slice(first, first + _TABLE_ROWS) for first in range(0, len(words), _TABLE_ROWS))
        no_sentences = np.zeros(1, np.int64)
        return np.concatenate(
            [
                log_misses(self._untempered(Tokens(words[part], pairs[part], no_sentences))[1])
                for part in parts
            ]
        )

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.settings, self.stems, self.forms)

    def __getstate__(self) -> dict[str, Any]:
        # scikit-learn copies estimators between processes. What holds a lock is made again.
        return {name: value for name, value in vars(self).items() if name not in ("_reader", "forms")}

    def state(self) -> dict[str, Any]:
        """With the stems in alphabetical order: in order of first use, they would spell out the sentences."""
        old_word = np.array(sorted(range(len(self.stems)), key=self.stems.__getitem__))
        new_word = old_word.argsort()
        keys = join_pairs(*(new_word[words] for words in split_pairs(self.pairs)))
        old_pair = keys.argsort()
        blocks = [
            {
                "columns": columns,
                "prior": prior._asdict(),
                "counts": counts.reordered(old_word, old_pair)._asdict(),
            }
            for columns, prior, counts in self.blocks
        ]
        return {
            "stems": sorted(self.stems),
            "pairs": keys[old_pair],
            "blocks": blocks,
            "ignored": [[new_word[word], column] for word, column in self.ignored],
            "tempering": self.tempering._asdict(),
            "trace": self.trace,
            "sweep": self.sweep,
            "seeds": self.seeds._replace(words=new_word[self.seeds.words])._asdict(),
        }

    @classmethod
    def restore(cls, state: dict[str, Any], settings: ModelSettings) -> "LatentScorer":
        blocks = [Block(b["columns"], Prior(**b["prior"]), Counts(**b["counts"])) for b in state["blocks"]]
        for _, _, counts in blocks:
            if (len(counts.word_uses), len(counts.pair_uses)) != (len(state["stems"]), len(state["pairs"])):
                raise ValueError("the counts do not match the vocabulary")
        ignored = [(word, column) for word, column in state["ignored"]]
        tempering = Tempering(**state["tempering"])
        sweep = state["sweep"] and Sweep(
            tuple(state["sweep"][0]), tuple(state["sweep"][1]), state["sweep"][2]
        )
        seeds = Seeds(**state["seeds"]) if "seeds" in state else Seeds.none()  # Version 1 has none.
        return cls(
            settings,
            state["stems"],
            state["pairs"],
            blocks,
            ignored,
            tempering,
            state["trace"],
            sweep,
            seeds=seeds,
        )

"""From tokens and codes to counts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, outline
from lvm_core.corpus.pieces import Pieces
from lvm_core.models.latent import sampler, variational
from lvm_core.models.latent.bags import Bags, bags_of
from lvm_core.models.latent.counts import Counts
from lvm_core.models.latent.expectations import Expectations
from lvm_core.models.latent.priors import paper_prior, prevalence_prior
from lvm_core.models.latent.scorer import Block
from lvm_core.models.latent.seeds import Seeds
from lvm_core.models.latent.states import MAX_CODES, lay_out, marginals, state_counts_of
from lvm_core.models.latent.tokens import Tokens
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import Progress

CODES_PER_WORD = 2
PASSES = 3
"""Stopping early is deliberate: later passes pin each code on one chance word, and held-out scores fall."""
PAPER_PASSES = 12
MAX_ENTRIES = 20_000_000
"""States of all tokens in one block: about 700 MB."""


class Evidence(NamedTuple):
    """What a fit goes by."""

    tokens: Tokens
    codes: Codes
    categories: Codebook
    sizes: tuple[int, int]
    """The numbers of words and of pairs."""
    marked: Pieces = Pieces.none()
    """With offsets in tokens."""
    seeds: Seeds = Seeds.none()


class Fit(NamedTuple):
    block: Block
    rows: Ints
    """The units that it learned from."""
    tokens: Tokens
    """Theirs."""
    left_out: Ints
    """The units with more codes than their words can carry."""
    bag_units: Ints
    expectations: Expectations
    trace: Floats

    def counts_without(self, units: slice) -> Counts:
        return self.expectations.counts(slice(*self.bag_units.searchsorted([units.start, units.stop])))


def fit_blocks(
    evidence: Evidence, settings: ModelSettings, sampled: bool, progress: Progress
) -> Iterator[Fit]:
    """Fit categories together where they were coded on the same units, and on those units alone."""
    done, total = 0, len(evidence.categories)
    waiting = _coded_together(evidence.codes, evidence.categories)[::-1]
    while waiting:
        columns = waiting.pop()
        given, known = evidence.codes[:, columns] == YES, evidence.codes[:, columns[0]] != MISSING
        explicable = _explicable(given, evidence.tokens)
        rows = np.flatnonzero(known & explicable)
        own = evidence.tokens.take(rows)
        bags = bags_of(own, given[rows], _in_block(evidence.marked, rows, columns))
        bags = bags.take(_explicable(bags.given, bags.tokens))
        if len(columns) > 1 and _is_too_large(bags):
            waiting += np.array_split(columns, 2)[::-1]
            continue
        share = progress.between(done / total, (done := done + len(columns)) / total)
        share(0, "Learning from the codes")
        if settings.paper and settings.alpha and settings.gamma:
            prior = paper_prior(len(columns), settings.alpha, settings.gamma)
        else:
            prior = prevalence_prior(bags.given, len(bags.tokens.words))
        seeds = evidence.seeds.of_columns(columns)
        layout, tallies = lay_out(bags.tokens, bags.given, prior, evidence.sizes, seeds)
        if sampled:
            posterior, trace = sampler.sample(layout, tallies, settings, share)
        else:
            passes = PAPER_PASSES if settings.paper else PASSES
            posterior, trace = variational.infer(layout, tallies, passes, share), np.zeros((0, 2))
        paired, carried = marginals(layout, posterior)
        del layout, tallies, posterior  # The largest arrays of a fit.
        expectations = Expectations(bags.tokens, bags.given, evidence.sizes, paired, carried, seeds)
        block = Block(columns, prior.by_category(), expectations.counts())
        yield Fit(block, rows, own, np.flatnonzero(~explicable), bags.unit, expectations, trace)


def _explicable(given: Mask, tokens: Tokens) -> Mask:
    return given.sum(axis=1) <= CODES_PER_WORD * tokens.lengths


def _is_too_large(bags: Bags) -> bool:
    """A token's states grow with the square of its bag's codes, so long documents need narrower blocks."""
    code_counts = bags.given.sum(axis=1)
    entries = int(state_counts_of(code_counts) @ bags.tokens.lengths)
    return entries > MAX_ENTRIES or int(code_counts.max(initial=0)) > MAX_CODES


def _in_block(marked: Pieces, rows: Ints, columns: Ints) -> Pieces:
    if not len(marked.row):
        return marked
    own = marked.part(np.isin(marked.column, columns)).within(rows)
    return own._replace(column=columns.searchsorted(own.column))


def _coded_together(codes: Codes, categories: Codebook) -> list[Ints]:
    """Each level of the tree has blocks of its own, so that one word can carry a whole line of descent."""
    blocks: dict[tuple[int, bytes], list[int]] = {}
    depths = dict(outline(categories))
    for column, missing in enumerate((codes == MISSING).T):
        blocks.setdefault((depths[column], missing.tobytes()), []).append(column)
    return [np.array(columns) for columns in blocks.values()]

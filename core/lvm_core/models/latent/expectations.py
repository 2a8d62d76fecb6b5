"""Add up what inference expects of each token into counts, for all sentences or without some."""

import numpy as np

from lvm_core.arrays import Floats, Ints, Mask, bounds_of, runs
from lvm_core.models.latent.counts import Counts
from lvm_core.models.latent.seeds import Seeds
from lvm_core.models.latent.states import slots_of
from lvm_core.models.latent.tokens import NO_PAIR, Tokens


class Expectations:
    def __init__(
        self,
        tokens: Tokens,
        given: Mask,
        sizes: tuple[int, int],
        paired: Floats,
        carried: Floats,
        seeds: Seeds,
    ) -> None:
        """`sizes` are the numbers of words and of pairs; `paired` and `carried` are the marginals."""
        lengths, code_counts, categories = tokens.lengths, given.sum(axis=1), given.nonzero()[1]
        codes_of_token = code_counts.repeat(lengths)
        category = categories[runs(bounds_of(code_counts)[:-1].repeat(lengths), codes_of_token)]
        word_cells = tokens.words.repeat(codes_of_token) * np.int64(given.shape[1]) + category
        self._pair_cells = slots_of(tokens.pairs, sizes[1], lengths, categories, code_counts)
        self._shape, self._seeds = (sizes[0], given.shape[1]), seeds

        by_token, by_code = tokens.bounds, bounds_of(code_counts * lengths)
        # For each of the counts in turn: its size, the rows of each sentence, and their places and amounts.
        self._sums: list[tuple[int, Ints, Ints, Floats]] = [
            (sizes[0], by_token, tokens.words, 1 - paired),
            (sizes[0] * given.shape[1], by_code, word_cells, carried[:, 0]),
            (sizes[1], by_token, tokens.pairs, (tokens.pairs != NO_PAIR).astype(np.float32)),
            (sizes[1], by_token, tokens.pairs, paired),
            (len(self._pair_cells.items), by_code, self._pair_cells.of_entry, carried[:, 1]),
        ]
        self._totals = [np.bincount(places, amounts, size) for size, _, places, amounts in self._sums]

    def counts(self, without: slice = slice(0, 0)) -> Counts:
        """Leaving sentences out is no refit: they have had their say in how the others were explained."""
        arrays = []
        for total, (_, bounds, places, amounts) in zip(self._totals, self._sums, strict=True):
            rows = slice(bounds[without.start], bounds[without.stop])
            # Summed in the same order as the total, so a count with no other source comes to exactly 0.
            own = np.bincount(places[rows], amounts[rows], len(total))
            arrays.append((total - own).astype(np.float32))
        uses, carried, pair_occurrences, pair_uses, pair_carried = arrays
        _, categories, bounds = self._pair_cells
        carried = carried.reshape(self._shape)
        carried[self._seeds.words, self._seeds.columns] += self._seeds.counts
        return Counts(uses, carried, pair_occurrences, pair_uses, pair_carried, categories, bounds)

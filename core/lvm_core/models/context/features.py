"""The units of one fit, with their words numbered as if no others had been read."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from lvm_core.arrays import Floats, Ints, Mask, bounds_of, runs
from lvm_core.encoder.vectors import Vectors
from lvm_core.models.context.reading import Reading, find_pairs, log_lengths, pair_keys
from lvm_core.models.context.weights import Weights
from lvm_core.models.context.whitening import Whitening
from lvm_core.progress import MAX_THREADS, SILENT, Result, in_parallel

MIN_PAIR_UNITS = 2
"""A pair needs this many different units. Those of a single unit would spell it out in a saved model."""
BATCH = 32
"""Categories that are worked on together. More would take more memory, and save no time."""
BATCH_CELLS = 20_000_000
"""Words times categories. In a very large corpus, a batch is smaller."""
BLOCK = 400
"""Words whose vectors fit the processor's cache as floats."""
MANY_VECTORS = 30_000


class Features:
    """Stems and pairs come from coded units alone. Number 0 stands for any other, and keeps a weight of 0."""

    def __init__(self, reading: Reading, rows: Ints, coded: Mask) -> None:
        self.lengths = np.diff(reading.bounds)[rows]
        self.bounds = bounds_of(self.lengths)
        self.row_of = np.arange(len(rows), dtype=np.int32).repeat(self.lengths)
        self.places = runs(reading.bounds[rows], self.lengths)
        """Where each word's in-sentence vector lies. Fits share those, which are too large to copy."""
        self.starts, self.ends = reading.starts[self.places], reading.ends[self.places]
        self.in_sentence, self.gist = reading.in_sentence, reading.gist.take(rows)

        uses = np.bincount(reading.form_of[self.places], minlength=len(reading.forms))
        used = np.array(sorted(np.flatnonzero(uses).tolist(), key=reading.forms.__getitem__), np.int64)
        ranks = np.zeros(len(uses), np.int32)
        ranks[used] = np.arange(len(used))
        self.form_of = ranks[reading.form_of[self.places]]
        self.forms = [reading.forms[form] for form in used.tolist()]
        self.alone = reading.alone.take(used)

        in_coded = coded[self.row_of]
        self.coded_uses = np.bincount(self.form_of[in_coded], minlength=len(used))
        """By form."""
        stems = [reading.stems[form] for form in used.tolist()]
        self.stems = sorted({stems[form] for form in np.flatnonzero(self.coded_uses).tolist()})
        """From stem 1 on."""
        numbers = {stem: number for number, stem in enumerate(self.stems, 1)}
        self.stem_of_form = np.array([numbers.get(stem, 0) for stem in stems], np.int32)

        keys = pair_keys(self.stem_of_form[self.form_of], self.bounds)
        self.pairs = self._common_pairs(keys, in_coded)
        self.pair_of = find_pairs(keys, self.pairs)

        logs = log_lengths(self.bounds)
        self.usual_log_length = float(logs.sum()) / max(len(logs), 1)
        self.relative_lengths = logs - np.float32(self.usual_log_length)
        self.whitenings = {
            "alone": Whitening.of(self.alone, np.arange(len(used))),
            "in_sentence": Whitening.of(self.in_sentence, self.places),
            "gist": Whitening.of(self.gist, np.arange(len(rows))),
        }

    @property
    def has_word_network(self) -> bool:
        """Whether a multilingual encoder's second network read the words in their sentences."""
        return self.in_sentence.values.shape[1] not in (0, self.alone.values.shape[1])

    def words_of(self, rows: Ints) -> Ints:
        return runs(self.bounds[rows], self.lengths[rows])

    def batches(self, columns: Ints) -> list[Ints]:
        size = min(BATCH, BATCH_CELLS // (len(self.row_of) + 1) + 1)
        return np.array_split(columns, -(-len(columns) // size))

    def _common_pairs(self, keys: Ints, in_coded: Mask) -> Ints:
        """Units with the same pairs, such as copies of one text, count once."""
        pairs, pair_of = np.unique(keys[in_coded], return_inverse=True)
        rows = self.row_of[in_coded]
        signatures = np.bincount(rows, np.random.default_rng(0).integers(1 << 30, size=len(pairs))[pair_of])
        kinds = np.unique(signatures, return_inverse=True)[1]
        uses = np.sort(pair_of.astype(np.int64) << 32 | kinds[rows])
        units = np.bincount(uses[np.diff(uses, prepend=-1) > 0] >> 32, minlength=len(pairs))
        return np.union1d(pairs[units >= MIN_PAIR_UNITS], [0])


class WordMatrix:
    """The features of some of the words, as a matrix that multiplies weights. Examples are not among them."""

    def __init__(self, features: Features, words: Ints) -> None:
        self._in_sentence, self._places = features.in_sentence, features.places[words]
        forms, form_of = _renumbered(features.form_of[words], len(features.forms))
        rows, row_of = _renumbered(features.row_of[words], len(features.lengths))
        self._alone, self._gist = features.alone.take(forms), features.gist.take(rows)
        self._lengths = features.relative_lengths[rows, None]
        self._stems = indicators(features.stem_of_form[forms, None], len(features.stems) + 1)
        self._cuts = len(forms), len(forms) + len(rows)
        sources = np.column_stack([form_of, row_of + len(forms), features.pair_of[words] + self._cuts[1]])
        self._sources = indicators(sources, self._cuts[1] + len(features.pairs))
        """Each word's form, unit and pair."""

    def logits(self, weights: Weights) -> Floats:
        """Shape (words, categories)."""
        by_form = project(self._alone, weights.alone) + self._stems @ weights.stem.T
        by_row = project(self._gist, weights.gist) + self._lengths * weights.length.T + weights.bias.T
        logits = project(self._in_sentence, weights.in_sentence, self._places)
        logits += self._sources @ np.vstack([by_form, by_row, weights.pair.T])
        return logits

    def gradient(self, by_word: Floats) -> Weights:
        """In the weights, from that in the logits."""
        by_form, by_row, by_pair = np.split(self._sources.T @ by_word, self._cuts)
        by_pair[0] = 0
        return Weights(
            bias=by_row.sum(axis=0)[:, None],
            stem=(self._stems.T @ by_form).T,
            pair=by_pair.T,
            alone=weighted_sums(self._alone, by_form),
            in_sentence=weighted_sums(self._in_sentence, by_word, self._places),
            gist=weighted_sums(self._gist, by_row),
            length=by_row.T @ self._lengths,
            example=np.zeros((by_word.shape[1], 1), np.float32),
        )


def project(vectors: Vectors, directions: Floats, places: Ints | None = None) -> Floats:
    """Shape (vectors, directions), for all the vectors or those in these places."""
    columns = np.ascontiguousarray(directions.T, np.float32)
    scales = vectors.scales if places is None else vectors.scales[places]
    found = np.empty((len(scales), len(directions)), np.float32)

    def work(starts: range) -> None:
        for block, values in _blocks(vectors, places, starts):
            np.matmul(values, columns, out=found[block])

    _in_parts(work, len(scales))
    found *= scales[:, None]
    return found


def weighted_sums(vectors: Vectors, weights: Floats, places: Ints | None = None) -> Floats:
    """Shape (columns of the weights, width)."""
    scaled = weights * (vectors.scales if places is None else vectors.scales[places])[:, None]

    def work(starts: range) -> Floats:
        total = np.zeros((weights.shape[1], vectors.values.shape[1]), np.float32)
        for block, values in _blocks(vectors, places, starts):
            total += scaled[block].T @ values
        return total

    return np.sum(_in_parts(work, len(scaled)), axis=0)


def _in_parts(work: Callable[[range], Result], count: int) -> list[Result]:
    """Many vectors are shared among threads, in the same parts on every computer."""
    starts = range(0, count, BLOCK)
    if count < MANY_VECTORS:
        return [work(starts)]
    return in_parallel(lambda part, _: work(starts[part::MAX_THREADS]), range(MAX_THREADS), SILENT)


def _blocks(vectors: Vectors, places: Ints | None, starts: range) -> Iterator[tuple[slice, Floats]]:
    for start in starts:
        block = slice(start, start + BLOCK)
        values = vectors.values[block] if places is None else vectors.values.take(places[block], 0)
        yield block, values.astype(np.float32)


def _renumbered(numbers: Ints, count: int) -> tuple[Ints, Ints]:
    """The numbers that occur, and each one's place among those."""
    occurs = np.bincount(numbers, minlength=count) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[numbers]


def indicators(columns: Ints, width: int) -> csr_array:
    """A matrix with a line for each line of `columns`, and 1 in those columns."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), (len(columns), width))

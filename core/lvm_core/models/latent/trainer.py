"""Fit the latent value model to any part of some texts that were read once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from lvm_core.arrays import MISSING, YES, Codes, Floats, Ints
from lvm_core.corpus.pieces import Pieces
from lvm_core.errors import InputError
from lvm_core.models.explanation import union
from lvm_core.models.latent import tuning
from lvm_core.models.latent.fitting import Evidence, Fit, fit_blocks
from lvm_core.models.latent.scorer import LatentScorer, Sweep
from lvm_core.models.latent.seeds import COMMON_UNITS, Seeds, prior_counts
from lvm_core.models.latent.tokens import UNSEEN, Reader, Tokens, stems_for
from lvm_core.models.latent.vocabulary import Vocabulary, read_texts
from lvm_core.models.model import Model, TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.models.thresholds import (
    DEFAULT_THRESHOLD,
    MIN_POSITIVES,
    inner_parts,
    rows_to_learn,
    thresholds_for,
    training_scores,
)
from lvm_core.progress import SILENT, Progress
from lvm_core.wording import counted, listed

PAPER_LONGEST = 40
PAPER_GRID = (0.05, 0.1, 0.2, 0.5, 0.9)
SWEEP_PARTS = 5


class LatentTrainer:
    with_pairs, sampled = True, False

    def __init__(self, texts: Sequence[str], settings: ModelSettings, progress: Progress = SILENT) -> None:
        _check(settings)
        self._texts, self._settings = texts, settings
        self._vocabulary, self._tokens = read_texts(texts, settings, progress, self.with_pairs)

    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model:
        if self._settings.paper:
            return self._fit_by_the_paper(training.part(training.coded), progress)
        order, parts = rows_to_learn(training, tuning.HELD_OUT_PARTS, self._settings.seed)
        codes = training.against_uncoded[order]
        vocabulary, tokens, seeds = self._read(training, order)
        marked = self._in_tokens(training).within(order)
        evidence = Evidence(tokens, codes, training.categories, vocabulary.sizes, marked, seeds)
        scorer = replace(self._blank_scorer(vocabulary, training, self._settings), seeds=seeds)
        logs, left_out = np.zeros(codes.shape, np.float32), set[int]()
        learning = progress.between(0, 0.9)
        for fit in fit_blocks(evidence, self._settings, self.sampled, learning):
            scorer = _with_fit(scorer, fit, left_out)
            done = sum(len(block.columns) for block in scorer.blocks) / codes.shape[1]
            held_out = tuning.held_out_log_misses(scorer, fit, parts[fit.rows], learning.between(done, done))
            logs[np.ix_(fit.rows, fit.block.columns)] = held_out

        tempering = tuning.choose_tempering(logs, tokens.lengths, codes, progress.between(0.9, 1))
        scorer = replace(scorer, tempering=tempering)
        held_out = tuning.sentence_scores(logs, tokens.lengths, tempering)
        scores = training_scores(scorer, self._texts, training, order, held_out)
        remarks = _left_out(len(left_out), training.unit) + _too_rare(training)
        return Model(self._settings, training.categories, scorer, thresholds_for(scores, training), remarks)

    def _read(self, training: TrainingSet, learned: Ints) -> tuple[Vocabulary, Tokens, Seeds]:
        """The words of the rows to be learned from and of the codebook, numbered afresh."""
        known, numbers = self._vocabulary.stems, self._numbers
        uses = np.zeros(len(known))
        if any(category.definition or category.examples for category in training.categories):
            uses += np.bincount(self._tokens.take(training.rows).words, minlength=len(known))
        counts = prior_counts(
            training.categories,
            training.learnable,
            stems_for(self._settings),
            lambda start: [stem for stem in known if stem.startswith(start) and uses[numbers[stem]]],
            lambda stem: uses[numbers.get(stem, UNSEEN)] / max(len(training.rows), COMMON_UNITS),
        )
        stems = [stem for own in counts for stem in own]
        tokens = self._tokens.take(training.rows[learned]).without_single_pairs()
        vocabulary, tokens = self._vocabulary.restricted_to(tokens, [numbers.get(s, UNSEEN) for s in stems])
        vocabulary.stems.extend(sorted(set(stems) - numbers.keys()))
        wanted = set(stems)
        renumbered = {stem: number for number, stem in enumerate(vocabulary.stems) if stem in wanted}
        seeds = Seeds(
            np.array([renumbered[stem] for stem in stems], np.int64),
            np.arange(len(counts)).repeat([len(own) for own in counts]),
            np.array([count for own in counts for count in own.values()], np.float32),
        )
        return vocabulary, tokens, seeds

    def _in_tokens(self, training: TrainingSet) -> Pieces:
        """The marked pieces, with offsets that count their unit's tokens."""
        marked = training.marked
        if not len(marked.row):
            return marked
        rows, places = np.unique(marked.row, return_inverse=True)
        texts = [self._texts[row] for row in training.rows[rows].tolist()]
        _, starts, ends, bounds = Reader(self._settings, []).read(texts)
        unit_of, own = np.arange(len(rows)).repeat(np.diff(bounds)) << 32, places << 32
        first = (unit_of | ends).searchsorted(own | marked.start, "right")
        stop = (unit_of | starts).searchsorted(own | marked.end)
        return marked._replace(start=first - bounds[places], end=np.maximum(stop, first) - bounds[places])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self._vocabulary.stems, range(len(self._vocabulary.stems)), strict=True))

    def sweep(self, training: TrainingSet, progress: Progress = SILENT) -> Sweep:
        """Try the paper's alphas and gammas, where not set: fit on four fifths, and score on the rest."""
        settings = self._settings
        alphas, gammas = ((given,) if given else PAPER_GRID for given in (settings.alpha, settings.gamma))
        training = self._short(training)
        tested = inner_parts(training.groups, SWEEP_PARTS, settings.seed) == 0
        # The vocabulary may keep the tested words: by the paper's formula they count as unseen all the same.
        vocabulary, tokens = self._vocabulary.restricted_to(self._tokens.take(training.rows))
        learned, test = tokens.take(np.flatnonzero(~tested)), tokens.take(np.flatnonzero(tested))
        evidence = Evidence(learned, training.codes[~tested], training.categories, vocabulary.sizes)
        grid = [replace(settings, paper=True, alpha=a, gamma=g) for a, g in product(alphas, gammas)]
        blank = self._blank_scorer(vocabulary, training, grid[0])
        scores = []
        for number, point in enumerate(grid):
            share = progress.between(number / len(grid), (number + 1) / len(grid))
            found = np.zeros(training.codes[tested].shape)
            for fit in fit_blocks(evidence, point, settings.sweep_by_sampler, share):
                found[:, fit.block.columns] = union(blank.probabilities(fit.block, test)[1], test.bounds)
            scores.append(_micro_f1(found, training.codes[tested]))
        return Sweep(alphas, gammas, np.reshape(scores, (len(alphas), len(gammas))))

    def _fit_by_the_paper(self, training: TrainingSet, progress: Progress) -> Model:
        settings, sweep, short = self._settings, None, self._short(training)
        remarks = []
        if settings.alpha is None or settings.gamma is None:
            share = 0.05 if self.sampled and not settings.sweep_by_sampler else 0.95
            sweep, progress = self.sweep(short, progress.between(0, share)), progress.between(share, 1)
            settings = replace(settings, alpha=sweep.best[0], gamma=sweep.best[1])
            remarks.append(f"The sweep chose alpha = {settings.alpha:g} and gamma = {settings.gamma:g}.")
        if long := len(training.rows) - len(short.rows):
            remarks.append(
                f"{_were(long, training.unit)} left out of training, for having over {PAPER_LONGEST} words."
            )
        if settings.stop_words is None:
            remarks.append("The stop words are the built-in ones. The paper used the SMART list.")

        vocabulary, tokens = self._vocabulary.restricted_to(self._tokens.take(short.rows))
        scorer = replace(self._blank_scorer(vocabulary, short, settings), sweep=sweep)
        evidence, left_out = Evidence(tokens, short.codes, short.categories, vocabulary.sizes), set[int]()
        for fit in fit_blocks(evidence, settings, self.sampled, progress):
            scorer = _with_fit(scorer, fit, left_out)
        remarks += _left_out(len(left_out), training.unit)
        thresholds = np.full(len(short.categories), DEFAULT_THRESHOLD)
        return Model(settings, short.categories, scorer, thresholds, tuple(remarks))

    def _short(self, training: TrainingSet) -> TrainingSet:
        return training.part(self._tokens.lengths[training.rows] <= PAPER_LONGEST)

    @staticmethod
    def _blank_scorer(vocabulary: Vocabulary, training: TrainingSet, settings: ModelSettings) -> LatentScorer:
        """One that knows the words and the user's rules, and has no counts yet."""
        columns = {category.id: column for column, category in enumerate(training.categories)}
        stems = vocabulary.stems
        reader = Reader(settings, stems if settings.ignored else [])
        ignored = [
            (word, columns[rule.category])
            for rule in settings.ignored
            for word in reader.read([rule.word])[0].tolist()
            if rule.category in columns and word != UNSEEN
        ]
        return LatentScorer(settings, stems, vocabulary.pairs, ignored=ignored, forms=vocabulary.forms)


class SingleWordTrainer(LatentTrainer):
    with_pairs = False


class GibbsTrainer(LatentTrainer):
    sampled = True


def _with_fit(scorer: LatentScorer, fit: Fit, left_out: set[int]) -> LatentScorer:
    left_out.update(fit.left_out.tolist())
    return scorer.with_block(fit.block, fit.trace)


def _check(settings: ModelSettings) -> None:
    rules = {
        "Alpha must lie between 0.001 and 1,000.": settings.alpha is None or 1e-3 <= settings.alpha <= 1e3,
        "Gamma must lie between 0.001 and 0.999.": settings.gamma is None or 1e-3 <= settings.gamma <= 0.999,
        "The sweeps must number between 1 and 10,000,000.": 1 <= settings.sweeps <= 10_000_000,
        "The thinning must be at least 1.": settings.thinning >= 1,
        "The burn-in must be at least 0 and below 1.": 0 <= settings.burn_in < 1,
    }
    for message, holds in rules.items():
        if not holds:
            raise InputError(message)


def _micro_f1(probabilities: Floats, codes: Codes) -> float:
    given, true = (probabilities >= DEFAULT_THRESHOLD) & (codes != MISSING), codes == YES
    return float(2 * (given & true).sum() / (given.sum() + true.sum())) if true.any() else np.nan


def _left_out(count: int, unit: str) -> tuple[str, ...]:
    reason = "for having over two codes to a word (stop words do not count)"
    return (f"{_were(count, unit)} left out of training, {reason}.",) if count else ()


def _too_rare(training: TrainingSet) -> tuple[str, ...]:
    counts = (training.codes == YES).sum(axis=0)
    names = [c.name for c, count in zip(training.categories, counts, strict=True) if count < MIN_POSITIVES]
    remark = f"Too few examples (under {MIN_POSITIVES}) for a threshold of their own: {listed(names, 10)}."
    return (remark,) if names and training.coded.any() else ()


def _were(count: int, unit: str) -> str:
    return f"{counted(count, unit)} {'was' if count == 1 else 'were'}"

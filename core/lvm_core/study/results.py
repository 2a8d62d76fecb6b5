"""A run as it bears on the project now, with today's codebook, codes and hand-set thresholds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, match_by_name
from lvm_core.corpus.coding import Coding, widened
from lvm_core.corpus.colours import colour_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.folds import NO_FOLD
from lvm_core.evaluation.held_out import scorable
from lvm_core.evaluation.scores import Scores, score
from lvm_core.models.catalogue import kind_of
from lvm_core.models.decision import OneOf, Rules
from lvm_core.models.explanation import Explanation, Triggers
from lvm_core.models.methods import methods_of
from lvm_core.models.model import CHUNK, Model
from lvm_core.models.settings import IgnoredWord
from lvm_core.progress import SILENT, Progress
from lvm_core.study.project import Project
from lvm_core.study.run import Run
from lvm_core.study.suggestions import least_sure, most_doubted, reserved_rows
from lvm_core.wording import counted, listed

CHECKED_UNITS, CHECKED_EXAMPLES = 30, 5


@dataclass(frozen=True, eq=False)
class Results:
    """Every array has a column for each of `categories`, so the first columns are those of the corpus."""

    project: Project
    run: Run

    @property
    def corpus(self) -> Corpus:
        return self.project.corpus

    @property
    def coder(self) -> str:
        return self.run.model.coder()

    @property
    def out_of_date(self) -> bool:
        return self.run.revision not in (None, self.project.revision)

    @cached_property
    def categories(self) -> Codebook:
        """The corpus's, then those that only a loaded model has."""
        own, learned = self.corpus.categories, self.run.model.categories
        if self.run.revision is not None:
            return own
        namesakes = match_by_name(learned, own)
        lacking = (c for c, namesake in zip(learned, namesakes, strict=True) if namesake is None)
        # Each has the colour that it would get in the codebook, and an id that cannot meet any there.
        extra = (replace(c, id=n) for n, c in enumerate(lacking, self.project.next_category_id))
        return (*own, *(replace(c, id=-1 - n, colour=colour_of(c)) for n, c in enumerate(extra)))

    @cached_property
    def sources(self) -> Ints:
        """For each category, its position among the model's, or -1."""
        learned = self.run.model.categories
        if self.run.revision is None:
            found = match_by_name(self.categories, learned)
        else:
            positions = {category.id: number for number, category in enumerate(learned)}
            found = [positions.get(category.id) for category in self.categories]
        return np.array([-1 if position is None else position for position in found], np.int64)

    @property
    def known(self) -> Mask:
        """The categories that the model has learned."""
        return self.sources >= 0

    @cached_property
    def probabilities(self) -> Floats:
        return self._aligned(self.run.probabilities)

    @cached_property
    def hand_set(self) -> dict[int, float]:
        """The thresholds that the user has set, by column."""
        by_id = self.project.thresholds
        return {column: by_id[c.id] for column, c in enumerate(self.categories) if c.id in by_id}

    @property
    def ignored(self) -> tuple[IgnoredWord, ...]:
        """The rules that were made with this corpus's results in view. A loaded model's were not."""
        return () if self.run.revision is None else self.run.model.settings.ignored

    @cached_property
    def thresholds(self) -> Floats:
        """Shape (models, categories); index it with a row's fold. The final model's come last."""
        thresholds = np.where(self.known, self.run.thresholds[:, self.sources], np.inf)
        thresholds[:, list(self.hand_set)] = list(self.hand_set.values())
        return thresholds

    @property
    def tuned(self) -> bool:
        """Whether the user has shaped the codes with these results in view, which flatters the scores."""
        return bool(self.hand_set or self.ignored)

    @property
    def tuning_note(self) -> str:
        """To stand beside every score where `tuned` holds. Otherwise empty."""
        parts = []
        if names := [self.categories[column].name for column in self.hand_set]:
            parts.append(f"the threshold of {listed(names, 3)}")
        if self.ignored:
            parts.append(counted(len(self.ignored), "ignored word"))
        return f"Tuned by hand ({'; '.join(parts)}), so scores may be optimistic." if parts else ""

    def decide(self, probabilities: Floats, row: int | None = None) -> Mask:
        """The codes that this row's model gives for these probabilities, of shape (units, categories)."""
        return self._decide(probabilities, self._fold(row))

    def given(self, rows: Ints | slice | int) -> Mask:
        """The codes that the model gives these rows."""
        if "predicted" in vars(self):
            return self.predicted[rows] == YES
        # The window asks for a few rows after each edit, which must not cost a pass over the corpus.
        probabilities, folds = (
            np.atleast_2d(self.probabilities[rows]),
            np.atleast_1d(self.run.folds.fold_of[rows]),
        )
        given = np.zeros(probabilities.shape, bool)
        for fold in np.unique(folds).tolist():
            given[folds == fold] = self._decide(probabilities[folds == fold], fold)
        return given if np.ndim(self.run.folds.fold_of[rows]) else given[0]

    @cached_property
    def predicted(self) -> Codes:
        """MISSING for a category that the model has not learned, and a row that a preview has not read."""
        codes = self.given(slice(None)).view(np.int8)
        codes[:, ~self.known] = MISSING
        if self.run.previewed is not None:
            codes[~self.run.previewed] = MISSING
        return codes

    def held_out_codes(self) -> Codes:
        """The model as one more coder: in the corpus's categories, on sentences that it has not seen."""
        codes = self.predicted[:, : len(self.corpus.categories)].copy()
        codes[self.run.seen] = MISSING
        return codes

    @cached_property
    def truth(self) -> Codes:
        """What the model is scored against: blind codes, on units that it has not seen.

        A category with almost no "no" has none.
        """
        codes = widened(self.corpus.scoring_codes(self.project.truth_coder), len(self.categories))
        codes[self.run.seen] = MISSING
        codes[:, ~self.known] = MISSING
        if self.run.previewed is not None:
            codes[:] = MISSING
        return scorable(codes)

    @cached_property
    def checked(self) -> Mask:
        """The categories with enough held-out blind codes, of both kinds, for a score to mean anything."""
        given, refused = (self.truth == YES).sum(axis=0), (self.truth == NO).sum(axis=0)
        return (np.minimum(given, refused) >= CHECKED_EXAMPLES) & (given + refused >= CHECKED_UNITS)

    @property
    def are_suggestions(self) -> bool:
        """Whether its codes should be called so, because most categories have yet to be checked."""
        return bool(2 * self.checked.sum() < max(self.known.sum(), 1))

    @property
    def averaged(self) -> Mask:
        return np.array([category.id not in self.project.unaveraged for category in self.categories], bool)

    @cached_property
    def scores(self) -> Scores:
        return score(self.truth, self.predicted, self.averaged)

    def model_of(self, row: int | None) -> Model:
        """The model that reads a row, or for None any text from outside the corpus."""
        return self.run.models[self._fold(row)]

    def thresholds_of(self, row: int | None) -> Floats:
        return self.thresholds[self._fold(row)]

    def explain(
        self, texts: Sequence[str], row: int | None = None, progress: Progress = SILENT
    ) -> Explanation:
        """The texts as the model of this row reads them."""
        return self.model_of(row).word_scorer.explain(texts, progress).with_columns(self._aligned)

    def explain_rows(self, rows: Ints, progress: Progress = SILENT) -> Iterator[tuple[Ints, Explanation]]:
        """Some of the rows at a time, each by its own model."""
        folds = self.run.folds.fold_of[rows]
        by_fold = [rows[folds == fold] for fold in np.unique(folds)]
        parts = [part[start : start + CHUNK] for part in by_fold for start in range(0, len(part), CHUNK)]
        for number, part in enumerate(progress.over(parts)):
            share = progress.between(number / len(parts), (number + 1) / len(parts))
            yield part, self.explain(self.corpus.units.texts_of(part), int(part[0]), share)

    def triggers(self, column: int | None = None, progress: Progress = SILENT) -> Triggers:
        """Those of every code that the model gives, or of one category's, with `sentence` as the row."""
        given = self.predicted == YES
        if column is not None:
            given &= np.arange(len(self.categories)) == column
        parts = [self.explain([]).triggers(given[:0])]
        for rows, explanation in self.explain_rows(np.flatnonzero(given.any(axis=1)), progress):
            found = explanation.triggers(given[rows])
            parts.append(found._replace(sentence=rows[found.sentence]))
        joined = Triggers._make(np.concatenate(field) for field in zip(*parts, strict=True))
        return joined.part(np.argsort(joined.sentence, kind="stable"))

    def coded_corpus(self) -> Corpus:
        """The corpus with the model as one more coder, for export."""
        own = Coding.of(self.predicted, np.where(self.known, self.probabilities, np.nan))
        codings = {**self.corpus.codings, self.run.model.coder(self.are_suggestions): own}
        return replace(self.corpus, categories=self.categories, codings=codings)

    def least_sure_rows(self, count: int) -> Ints:
        """Uncoded units worth coding next, but for those of the samples that must stay fair."""
        codes = self.corpus.training_codes(self.project.truth_coder)
        codes[reserved_rows(self.project)] = NO
        return least_sure(*self._own_answers(), codes, count).rows

    def most_doubted_rows(self, count: int) -> Ints:
        codes = self.corpus.training_codes(self.project.truth_coder)
        codes[self.run.seen] = MISSING
        return most_doubted(*self._own_answers(), codes, count).rows

    def model_to_save(self) -> Model:
        """The final model as it codes here: under today's names, and with the thresholds set by hand."""
        model = self.run.model
        categories, thresholds = list(model.categories), model.thresholds.astype(np.float64)
        ids = {
            self.categories[column].id: categories[self.sources[column]].id
            for column in np.flatnonzero(self.known)
        }
        for column in np.flatnonzero(self.known).tolist():
            source, own = self.sources[column], self._tree[column]
            categories[source] = replace(own, id=ids[own.id], parent=ids.get(own.parent))  # type: ignore[arg-type]
            thresholds[source] = self.thresholds_of(None)[column]
        return replace(model, categories=tuple(categories), thresholds=thresholds)

    def methods(self) -> list[str]:
        """The model as a methods section describes it."""
        return list(methods_of(self.run.model, self.corpus.unit_name, self.run.revision is not None))

    def description(self) -> list[str]:
        """Paragraphs on what the model is, and on how its codes here came about."""
        run, model, unit = self.run, self.run.model, self.corpus.unit_name
        lines = [f"{model.settings.name}: {kind_of(model.settings.name).summary.lower()}.", model.description]
        if run.revision is not None and not len(model.fingerprints):
            lines.append("It knows the categories from the codebook alone, and has not been tested.")
        elif run.revision is not None:
            lines += [
                f"It learned from {counted(len(model.fingerprints), 'different ' + unit)}.",
                self.corpus.truth_in_words(self.project.truth_coder),
                f"Each coded {unit} is read by a model that never saw it ({run.folds.description})."
                * bool(run.folds.count),
                run.folds.optimism,
            ]
        elif seen := int(run.seen.sum()):
            lines.append(f"{seen:,} of these {unit}s come from its training documents, and are never scored.")
        return [line for line in (*lines, *run.remarks) if line]

    @cached_property
    def _tree(self) -> Codebook:
        """The categories, related as today's codebook says, or else as a loaded model has them."""
        learned = self.run.model.categories
        ours = {
            learned[source].id: c.id
            for c, source in zip(self.categories, self.sources, strict=True)
            if source >= 0
        }
        known, related = set(ours.values()), []
        for column, (category, source) in enumerate(zip(self.categories, self.sources, strict=True)):
            parent, one_of = category.parent, category.one_of
            if self.run.revision is None and source >= 0:
                if parent is None or column >= len(self.corpus.categories):
                    parent = ours.get(learned[source].parent)
                one_of = one_of or learned[source].one_of
            related.append(replace(category, parent=parent if parent in known else None, one_of=one_of))
        return tuple(related)

    @cached_property
    def _rules(self) -> list[Rules]:
        """For each model. All have the same categories."""
        ours = {
            self.run.model.categories[s].id: c.id
            for c, s in zip(self.categories, self.sources, strict=True)
            if s >= 0
        }

        def translated(ids: tuple[int, ...], always: bool, inferred: bool) -> OneOf:
            kept = tuple(ours[id_] for id_ in ids if id_ in ours)
            return OneOf(kept, always and len(kept) == len(ids), inferred)

        return [Rules(self._tree, [translated(*own) for own in model.one_of]) for model in self.run.models]

    def _decide(self, probabilities: Floats, fold: int) -> Mask:
        return self._rules[fold].decide(probabilities, self.thresholds[fold])

    def _own_answers(self) -> tuple[Floats, Floats]:
        own = slice(len(self.corpus.categories))
        probabilities = np.where(self.known[own], self.probabilities[:, own], np.nan)
        return probabilities, np.minimum(self.thresholds_of(None)[own], 1)

    def _fold(self, row: int | None) -> int:
        return NO_FOLD if row is None else int(self.run.folds.fold_of[row])

    def _aligned(self, values: Floats) -> Floats:
        """From the model's columns to ours, with 0 where it has none."""
        if np.array_equal(self.sources, np.arange(values.shape[1])):
            return values
        return values[:, self.sources] * self.known

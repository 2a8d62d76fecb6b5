"""Any model as a coder: the one at hand, and each whose codes came in a file."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lvm_core.arrays import MISSING, Codes, Floats, Ints, Mask
from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.coding import MODEL_PREFIX, is_model
from lvm_core.evaluation.alternative_annotator import EPSILON
from lvm_core.evaluation.assessment import Assessment, assess
from lvm_core.evaluation.held_out import scorable
from lvm_core.evaluation.versus import Versus, model_versus_human
from lvm_core.models.catalogue import KINDS
from lvm_core.progress import SILENT, Progress
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import Run, can_train

FROM_A_FILE = "An imported model's figures are fair only if it was not trained or tuned on these documents."


@dataclass(frozen=True, eq=False)
class ModelCoder:
    """Arrays have a column for each of `categories`, of which the first are the corpus's."""

    name: str
    categories: Codebook
    predicted: Codes
    """MISSING where it gave no answer."""
    probabilities: Floats
    """Where a file gave none, its codes as 0 and 1."""
    truth: Codes
    """The blind hand codes, wherever it has an answer that it did not learn from them."""
    held_out: Codes
    """`predicted` in the corpus's categories, without the units that it learned from."""
    group_of: Ints
    """By row, what intervals resample."""
    averaged: Mask
    results: Results | None = None
    """None for a coder from a file."""

    @cached_property
    def assessment(self) -> Assessment | None:
        """None where nothing can be scored."""
        if (self.truth == MISSING).all():
            return None
        return assess(self.truth, [self.predicted], self.group_of, self.averaged)

    def versus(self, project: Project, epsilon: float = EPSILON, progress: Progress = SILENT) -> Versus:
        corpus, averaged = project.corpus, self.averaged[: self.held_out.shape[1]]
        return model_versus_human(
            corpus, self.name, self.held_out, project.truth_coder, averaged, progress, epsilon
        )

    @property
    def cautions(self) -> list[str]:
        """To stand beside each of its scores."""
        if self.results is None:
            return [FROM_A_FILE]
        return [note for note in (self.results.run.folds.optimism, self.results.tuning_note) if note]

    @property
    def hand_set(self) -> list[int]:
        """The corpus's columns whose thresholds the user has set."""
        width = self.held_out.shape[1]
        return [column for column in self.results.hand_set if column < width] if self.results else []


def model_names(project: Project, results: Results | None) -> dict[str, str | None]:
    """The one at hand comes first. Each name leads to its coder in the corpus, or to None for that one."""
    names: dict[str, str | None] = {results.coder: None} if results else {}
    for coder in sorted(filter(is_model, project.corpus.codings), key=name_key):
        names[coder + " (imported)" * (coder in names)] = coder
    return names


def model_coders(project: Project, results: Results | None) -> list[ModelCoder]:
    return [model for name in model_names(project, results) if (model := model_coder(project, results, name))]


def model_coder(project: Project, results: Results | None, name: str | None = None) -> ModelCoder | None:
    """The one of this name among `model_names`, or else the first. None where there is none."""
    names = model_names(project, results)
    name = name if name in names else next(iter(names), None)
    if name is None:
        return None
    if (coder := names[name]) is not None:
        return _imported(project, name, coder)
    assert results
    answers = results.predicted, results.probabilities, results.truth, results.held_out_codes()
    return ModelCoder(
        name, results.categories, *answers, results.run.folds.group_of, results.averaged, results
    )


def usual_import(project: Project) -> str | None:
    """The imported coder to use in place of training: the first that leaves a model nothing to do.

    Our own models are passed over, since their exported codes may be of their training data.
    """
    own, corpus = {MODEL_PREFIX + name for name in KINDS}, project.corpus
    foreign = [name for name in model_names(project, None) if name_key(name).split(" (")[0] not in own]
    uncoded = corpus.training_codes(project.truth_coder) == MISSING
    useful = (name for name in foreign if (corpus.codings[name].latest[uncoded] != MISSING).any())
    return next(useful if uncoded.any() else iter(foreign), None)


def needs_training(project: Project, run: Run | None) -> bool:
    """Whether figures need a new run. With nothing but an imported model's codes, those stand."""
    if run is not None:
        return run.previewed is not None or Results(project, run).out_of_date
    return can_train(project) and bool(project.corpus.truth_coders() or not model_names(project, None))


def _imported(project: Project, name: str, coder: str) -> ModelCoder:
    corpus = project.corpus
    coding = corpus.codings[coder]
    codes, given = coding.latest, coding.probabilities
    probabilities = (codes > 0).astype(np.float32)
    if given is not None:
        probabilities = np.where(np.isnan(given), probabilities, given)
    truth = np.where(codes == MISSING, MISSING, corpus.scoring_codes(project.truth_coder)).astype(np.int8)
    averaged = np.array([category.id not in project.unaveraged for category in corpus.categories], bool)
    return ModelCoder(
        name,
        corpus.categories,
        codes,
        probabilities,
        scorable(truth),
        codes,
        corpus.units.document_of,
        averaged,
    )

"""How far each category has come, and the one thing to do next for it."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import MISSING, YES, Ints
from lvm_core.study.blinding import ANYBODY, Answer
from lvm_core.study.project import Project
from lvm_core.study.results import CHECKED_EXAMPLES, CHECKED_UNITS, Results
from lvm_core.study.suggestions import random_order
from lvm_core.wording import counted

SAMPLE_SIZE = CHECKED_UNITS
"""Units to ask for at a time."""
ENOUGH_EXAMPLES = 20
"""Below this, finding examples does more for a category than reading at random."""


class Stage(Enum):
    UNKNOWN = auto()
    DEFINED = auto()
    LEARNING = auto()
    CHECKED = auto()


class Step(Enum):
    DEFINE = auto()
    TRAIN = auto()
    REVIEW = auto()
    SAMPLE = auto()
    NONE = auto()


class Standing(NamedTuple):
    stage: Stage
    summary: str
    step: Step
    advice: str
    examples: int
    """Units that were given the code by hand."""


class Headline(NamedTuple):
    text: str
    step: Step
    column: int | None = None
    """The category that the step is for, unless it is for all."""


def standings(project: Project, results: Results | None) -> list[Standing]:
    """For each of the corpus's categories."""
    corpus, unit = project.corpus, project.corpus.unit_name
    codes = corpus.training_codes(project.truth_coder)
    examples, unread = (codes == YES).sum(axis=0).tolist(), (codes == MISSING).any(axis=0)
    scored = (results.truth != MISSING).sum(axis=0).tolist() if results else [0] * len(examples)
    found = []
    for column, (category, count) in enumerate(zip(corpus.categories, examples, strict=True)):
        known, described = bool(results and results.known[column]), category.definition or category.examples
        if results and results.checked[column]:
            stage, summary = Stage.CHECKED, f"Checked on {counted(scored[column], 'blind code')}"
        elif not known:
            stage, summary = Stage.UNKNOWN, "Not learned yet"
        elif results and results.run.revision is None:
            stage, summary = Stage.LEARNING, "From a model that was trained elsewhere"
        elif count:
            stage, summary = Stage.LEARNING, f"Learning from {counted(count, 'example')}"
        else:
            stage, summary = Stage.DEFINED, f"From its {'definition' if described else 'name'} only"

        if not (described or count or stage is Stage.LEARNING):
            step, advice = Step.DEFINE, f"Define {category.name}, or give it a few example words."
        elif not known:
            step, advice = Step.TRAIN, f"Train the model, so that it learns {category.name}."
        elif count < ENOUGH_EXAMPLES and unread[column]:
            step = Step.REVIEW
            advice = (
                f"Find about {counted(ENOUGH_EXAMPLES - count, 'more example')} of {category.name} in Review."
            )
        elif stage is Stage.CHECKED:
            step, advice = Step.NONE, f"Metrics says how well {category.name} is coded."
        elif unread[column]:
            step, advice = Step.SAMPLE, f"Code {SAMPLE_SIZE} random {unit}s blind, to check {category.name}."
        else:
            step = Step.NONE
            advice = f"Checking {category.name} takes {CHECKED_EXAMPLES} blind codes of both kinds."
        found.append(Standing(stage, summary, step, advice, count))
    return found


def headline(results: Results) -> Headline:
    """The score where there is an honest one, and otherwise what to code next."""
    project = results.project
    if not results.are_suggestions and np.isfinite(f1 := float(results.scores.macro.f1)):
        marks = ["tuned by hand"] * results.tuned + ["optimistic"] * bool(results.run.folds.optimism)
        return Headline(", ".join([f"held-out macro-F1 {f1:.2f}", *marks]), Step.NONE)
    sample = blind_sample(project)
    wanted = counted(len(sample), f"random {project.corpus.unit_name}")
    ask = Headline(f"Suggestions so far. Code {wanted} blind to check them.", Step.SAMPLE)
    if len(sample) and (results.truth != MISSING).any(axis=1).sum() < CHECKED_UNITS:
        return ask
    wanting = [
        (own.examples, column, own)
        for column, own in enumerate(standings(project, results))
        if own.step in (Step.DEFINE, Step.REVIEW)
    ]
    if wanting:
        _, column, own = min(wanting)
        return Headline(f"Suggestions so far. {own.advice}", own.step, column)
    return (
        ask
        if len(sample)
        else Headline("Suggestions: there are too few blind codes to check them.", Step.NONE)
    )


def blind_sample(project: Project) -> Ints:
    """What is left to code of the current batch. The batches follow one random order, whatever is coded.

    A unit whose answer was in view can no longer be coded blind, and the next in the order takes its place.
    """
    corpus, order = project.corpus, random_order(project)
    uncoded = (corpus.training_codes(project.truth_coder)[order] == MISSING).any(axis=1)
    seen = project.blinding.has_seen(corpus.units, order, project.blinding.coder or ANYBODY, *Answer)
    blind = (corpus.scoring_codes(project.truth_coder)[order] != MISSING).all(axis=1)
    if not corpus.categories:  # Those of a ready model come with the first code.
        uncoded[:], blind[:] = True, False
    open_to = uncoded & ~seen & ~np.isin(order, list(corpus.picked))
    places = np.flatnonzero(open_to[blind | open_to])
    return order[open_to][places // SAMPLE_SIZE == places[:1] // SAMPLE_SIZE]

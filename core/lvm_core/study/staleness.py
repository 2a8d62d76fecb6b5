"""What a change to a project means for the runs that learned from it."""

import numpy as np

from lvm_core.corpus.log import READ, Log, joined
from lvm_core.corpus.units import Units
from lvm_core.study.project import Project


def teaches_the_same(before: Project, after: Project) -> bool:
    """Whether a run on either project would give the same models and probabilities."""
    if not same_rows(before.corpus.units, after.corpus.units) or _recipe(before) != _recipe(after):
        return False
    old, new, units = before.corpus.codings, after.corpus.codings, after.corpus.units
    teachers = {name for p in (before, after) for name in p.corpus.truth_coders(p.truth_coder)}
    logs = ([own[name].log if name in own else Log() for own in (old, new)] for name in teachers)
    acts = joined(first.difference(second) for first, second in logs if first is not second)
    passages = acts[acts["kind"] != READ]
    if (units.rows_at(passages["low"], passages["high"]) < 0).any():
        return False
    rows = np.unique(units.overlapping(acts["low"], acts["high"])[1])
    taught, teaches = (p.corpus.training_codes_of(rows, p.truth_coder) for p in (before, after))
    return np.array_equal(taught, teaches)


def same_rows(first: Units, second: Units) -> bool:
    return first is second or (np.array_equal(first.lows, second.lows) and first.texts == second.texts)


def loses_text(before: Units, after: Units) -> bool:
    """Whether a model that learned from the first may know words that the project no longer holds."""
    if before.documents is after.documents:
        return False
    kept: dict[str, list[str]] = {}
    for document in after.documents:
        kept.setdefault(document.first_name, []).append(document.text)
    return not all(
        any(text.startswith(d.text) for text in kept.get(d.first_name, ())) for d in before.documents
    )


def _recipe(project: Project) -> tuple[object, ...]:
    corpus = project.corpus
    fold_groups = corpus.variables.get(project.fold_variable or "")
    codebook = [(c.id, c.name, c.definition, c.examples, c.parent, c.one_of) for c in corpus.categories]
    choices = project.settings, project.model_chosen, project.truth_coder, project.fold_count, fold_groups
    return codebook, corpus.language, corpus.picks, *choices

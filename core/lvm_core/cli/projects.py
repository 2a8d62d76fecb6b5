"""A command's inputs as a project, so that a project file brings its own choices."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lvm_core.cli.console import remark
from lvm_core.cli.inputs import read_inputs
from lvm_core.corpus.codebook import match_by_name
from lvm_core.importing.options import ImportOptions
from lvm_core.models.settings import ModelSettings
from lvm_core.storage.project_file import SUFFIX
from lvm_core.study.project import Project


def read_project(paths: Sequence[Path], reading: ImportOptions) -> Project:
    """All the inputs, with the settings, coder, folds and thresholds of the first project file among them."""
    corpus = read_inputs(paths, reading)
    path = next((path for path in paths if path.suffix.lower() == SUFFIX), None)
    if path is None:
        return Project(corpus)
    from lvm_core.study.study import Study

    with closing(Study.open(path, editing=False)) as study:
        saved = study.project
    places = zip(
        saved.corpus.categories, match_by_name(saved.corpus.categories, corpus.categories), strict=True
    )
    ids = {category.id: corpus.categories[place].id for category, place in places if place is not None}
    ignored = tuple(
        rule._replace(category=ids[rule.category]) for rule in saved.settings.ignored if rule.category in ids
    )
    return Project(
        corpus,
        settings=replace(saved.settings, ignored=ignored),
        truth_coder=saved.truth_coder,
        fold_count=saved.fold_count,
        fold_variable=saved.fold_variable,
        thresholds={ids[id_]: value for id_, value in saved.thresholds.items() if id_ in ids},
        unaveraged=frozenset(ids[id_] for id_ in saved.unaveraged if id_ in ids),
    )


def thresholds_for(project: Project, settings: ModelSettings) -> Mapping[int, float]:
    """Those set by hand, unless another model is asked for: its probabilities are on another scale."""
    if project.thresholds and settings.name != project.settings.name:
        remark(f"The project's hand-set thresholds belong to {project.settings.name}, and are not used.")
        return {}
    return project.thresholds

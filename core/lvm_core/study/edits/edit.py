"""What an edit is.

Each function that `edit` decorates is called without its first argument, and returns an `Edit` for
`Study.apply`. Categories are named by id, documents by position and units by row.
"""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec

from lvm_core.study.project import Project

Arguments = ParamSpec("Arguments")


class Edit(NamedTuple):
    label: str
    """Follows "Undo" in a menu."""
    change: Callable[[Project], Project]
    """Pure. It returns the project itself where there is nothing to change."""


def edit(
    label: str,
) -> Callable[[Callable[Concatenate[Project, Arguments], Project]], Callable[Arguments, Edit]]:
    """Turn a function of a project and some arguments into one that makes an `Edit` from those arguments."""

    def decorate(change: Callable[Concatenate[Project, Arguments], Project]) -> Callable[Arguments, Edit]:
        @wraps(change)
        def make(*arguments: Arguments.args, **options: Arguments.kwargs) -> Edit:
            return Edit(label, lambda project: change(project, *arguments, **options))

        return make

    return decorate


def together(label: str, *edits: Edit) -> Edit:
    """Several edits that are saved and undone as one."""

    def change(project: Project) -> Project:
        for step in edits:
            project = step.change(project)
        return project

    return Edit(label, change)

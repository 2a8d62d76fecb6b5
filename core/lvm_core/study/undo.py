"""The steps of undo and redo, kept small enough for thousands of keystrokes."""

from dataclasses import dataclass, replace

from lvm_core.study.project import Project


@dataclass(frozen=True, eq=False)
class Step:
    """An earlier or later project. Its codings keep their logs, which are shared, and no arrays."""

    label: str
    project: Project

    @classmethod
    def to(cls, project: Project, label: str) -> "Step":
        codings = {coder: coding.bare() for coder, coding in project.corpus.codings.items()}
        return cls(label, project.with_corpus(codings=codings))

    def taken_from(self, present: Project) -> Project:
        neighbours = present.corpus.codings
        codings = {
            coder: own.like(neighbours.get(coder)) for coder, own in self.project.corpus.codings.items()
        }
        # An id that an undone category had may live on in a stored result, so it stays taken.
        project = replace(
            self.project, highest_category_id=present.next_category_id - 1, blinding=present.blinding
        )
        return project.with_corpus(codings=codings)

"""Edits of a project, without the window: `edits TABLE`."""

import sys
from pathlib import Path

from lvm_core.corpus.units import Unit
from lvm_core.importing.corpus import read_corpus
from lvm_core.study.edits.coding import set_code
from lvm_core.study.edits.documents import set_unit
from lvm_core.study.project import Project
from lvm_core.study.teams import merge_copy, preview_merge
from tests.benchmarks.speed.measure import tell, timed

RETURNED_CODES = 100


def main(table):
    project = Project(read_corpus([table]).corpus)
    category = project.corpus.categories[0].id
    theirs = project
    for row in range(RETURNED_CODES):
        theirs = set_code(row, "Kim", category, True, True).change(theirs)

    tell("code one unit", timed(lambda: set_code(200, "A", category, True, True).change(project))[0])
    tell("preview the merge of a copy", timed(lambda: preview_merge(project, theirs))[0])
    for name, edit in {
        "merge a copy": merge_copy(theirs, {}),
        "change the unit": set_unit(Unit.DOCUMENT),
    }.items():
        tell(name, timed(lambda edit=edit: edit.change(project).corpus.training_codes())[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))

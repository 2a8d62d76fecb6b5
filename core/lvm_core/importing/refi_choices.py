"""What is taken from a REFI-QDA project unless the user says otherwise."""

from collections.abc import Collection

from lvm_core.corpus.codebook import MAX_CATEGORIES, name_key
from lvm_core.formats.layers import PLAIN_CODER
from lvm_core.formats.refi.project import QdaPassage, QdaProject
from lvm_core.importing.options import ImportOptions, ProjectChoices


def choices_for(project: QdaProject, options: ImportOptions) -> ProjectChoices:
    """In the options, a code is named alone or after its parent, as in "Values > Justice"."""
    wanted = {name_key(name.rpartition(" > ")[2]) for name in options.categories}
    wanted |= {*map(name_key, options.categories)}
    codes = frozenset(code.guid for code in project.codes.values() if name_key(code.name) in wanted)
    return options.projects.get(project.name) or ProjectChoices(codes or None, options.merge_children)


def usual_codes(project: QdaProject, merge_children: bool) -> frozenset[str]:
    """The whole tree, or the top codes for merging. Of more than a codebook holds, those that are in use."""
    if merge_children:
        offered = {code.guid for code in project.codes.values() if code.parent is None}
    else:
        offered = {code.guid for code in project.codes.values() if code.is_codable}
    targets = targets_of(project, offered if merge_children else project.codes, merge_children)
    used = {targets[passage.code] for passage in project.passages if passage.code in targets}
    chosen = _with_parents(project, used | offered)
    is_too_many = used and len(chosen) > MAX_CATEGORIES and not project.record
    return _with_parents(project, used) if is_too_many else chosen


def _with_parents(project: QdaProject, guids: set[str]) -> frozenset[str]:
    for code in reversed(project.codes.values()):
        if code.guid in guids and code.parent is not None:
            guids.add(code.parent)
    return frozenset(guids)


def targets_of(project: QdaProject, chosen: Collection[str], merge_children: bool) -> dict[str, str]:
    """For each code whose passages count, the chosen code that they count for."""
    targets: dict[str, str] = {}
    for code in project.codes.values():
        if code.guid in chosen:
            targets[code.guid] = code.guid
        elif merge_children and code.parent in targets:
            targets[code.guid] = targets[code.parent]
    return targets


def signed_passages(project: QdaProject) -> list[QdaPassage]:
    """Those that a person or a model coded. If none names a coder, all are the plain coder's."""
    signed = [passage for passage in project.passages if passage.coder]
    return signed or [passage._replace(coder=PLAIN_CODER) for passage in project.passages]


def usual_finished(project: QdaProject) -> frozenset[tuple[str, str]]:
    return frozenset((p.coder, project.documents[p.document].name) for p in signed_passages(project))

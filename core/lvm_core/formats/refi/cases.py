"""Variables from a project's cases and document groups."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from lvm_core.corpus.cutting import SPEAKER
from lvm_core.formats.refi.elements import guid_in, name_of, referred_to
from lvm_core.formats.refi.project import QdaCode, QdaProject, QdaValue

GROUP = "document group"
_MOST_MEMBERSHIPS = 1_000_000

Stretch = tuple[int, int, int]
"""The document, the start and the end."""


def values_in(element: Any, variables: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The name and the value of each of the element's own variables."""
    for entry in element.iterchildren("{*}VariableValue"):
        variable = variables.get(guid_in(entry.find("{*}VariableRef"), "targetGUID"))
        if variable and (value := "".join(entry.itertext()).strip()):
            yield variable, value


def add_cases(
    project: QdaProject, root: Any, variables: Mapping[str, str], stretches: Mapping[str, Stretch]
) -> None:
    """A code that stands for a case is a participant: its passages say who speaks, and are no codes."""
    coded = defaultdict(list)
    for passage in project.passages:
        coded[passage.code].append(passage[:3])
    participants = set()
    for case in root.iterfind("{*}Cases/{*}Case"):
        codes = [guid for guid in {guid_in(case), *referred_to(case, "CodeRef")} if guid in project.codes]
        participants.update(codes)
        spoken = [stretches[guid] for guid in referred_to(case, "SelectionRef") if guid in stretches]
        spoken += [stretch for code in codes for stretch in coded.pop(code, ())]
        sources = [stretches[guid] for guid in referred_to(case, "SourceRef") if guid in stretches]
        values, name = [*values_in(case, variables)], name_of(case)
        for role, own in (SPEAKER, spoken), ("case", sources):
            named = [(role, name)] * bool(name) + values
            project.values += [QdaValue(*stretch, *value) for stretch in own for value in named]
    if participants:
        passages = [passage for passage in project.passages if passage.code not in participants]
        project.coding_count -= len(project.passages) - len(passages)
        project.passages, project.codes = passages, _without(project.codes, participants)
        project.remarks.append(
            f"{len(participants):,} of its codes are cases, and give the variable “{SPEAKER}”."
        )


def _without(codes: Mapping[str, QdaCode], gone: set[str]) -> dict[str, QdaCode]:
    nearest: dict[str | None, str | None] = {None: None}
    for code in codes.values():
        nearest[code.guid] = nearest[code.parent] if code.guid in gone else code.guid
    return {
        guid: code._replace(parent=nearest[code.parent]) for guid, code in codes.items() if guid not in gone
    }


def group_values(root: Any, stretches: Mapping[str, Stretch]) -> Iterator[QdaValue]:
    """A group called "Gender::Female" is a value. Others are values of one variable, unless they overlap."""
    named: dict[tuple[Stretch, str], list[str]] = defaultdict(list)
    plain: dict[str, set[Stretch]] = defaultdict(set)
    for group in root.iterfind("{*}Sets/{*}Set"):
        variable, _, value = map(str.strip, name_of(group, "group").partition("::"))
        for source in {stretches[guid] for guid in referred_to(group, "MemberSource") if guid in stretches}:
            if variable and value:
                named[source, variable].append(value)
            else:
                plain[variable or value].add(source)
    yield from (
        QdaValue(*source, variable, "; ".join(values)) for (source, variable), values in named.items()
    )
    overlap = max(Counter(source for sources in plain.values() for source in sources).values(), default=0) > 1
    grouped = sorted({source for sources in plain.values() for source in sources})
    if overlap and len(grouped) * len(plain) <= _MOST_MEMBERSHIPS:
        for name, sources in plain.items():
            yield from (QdaValue(*source, name, "yes" if source in sources else "no") for source in grouped)
    else:
        for name, sources in plain.items():
            yield from (QdaValue(*source, name if overlap else GROUP, name) for source in sorted(sources))

"""The columns that identify people, which an import leaves out unless they are asked for."""

from collections.abc import Collection, Mapping

from lvm_core.formats.tabular.headings import PRIVATE_IN_SURVEYS, Role
from lvm_core.formats.tabular.tables import SourceTable
from lvm_core.identifiers import identifier_kind
from lvm_core.importing.tables.questions import is_survey

_SAMPLE = 300


def identifying_columns(
    table: SourceTable, roles: Mapping[str, Role], named: Collection[str]
) -> dict[str, str]:
    """By heading, what each holds, as in "of e-mail addresses"."""
    if table.header[:2] == ["id", "document"] and (table.encoding == "utf-8-sig" or table.row_name == "row"):
        return {}  # Tables are written so here, with the variables that somebody has kept.
    found, asks_people = {}, is_survey(table, roles)
    for column in table.columns:
        if roles[column.name] == Role.VARIABLE and column.name not in named:
            cells = [cell[:200] for cell in column.cells(slice(_SAMPLE))]
            wording = table.wordings.get(column.name, "")
            kind = identifier_kind(column.name, cells) or identifier_kind(wording, ())
            if kind and (asks_people or kind not in PRIVATE_IN_SURVEYS):
                found[column.name] = f"of {kind}"
    return found

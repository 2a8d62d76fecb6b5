"""Try an import, so that the user can see how it would go, and correct it."""

from dataclasses import replace
from typing import NamedTuple

from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.corpus import Imported, import_sources
from lvm_core.importing.options import ImportOptions, TableChoices
from lvm_core.importing.roles import TablePlan, likely_text, plan_table
from lvm_core.importing.sources import Sources
from lvm_core.progress import Progress


class Preview(NamedTuple):
    plans: list[TablePlan]
    imported: Imported | None
    problem: str
    """Why nothing could be imported."""


def try_import(sources: Sources, options: ImportOptions, known: Corpus, progress: Progress) -> Preview:
    plans = [plan_table(table, options) for table in progress.between(0, 0.1).over(sources.tables)]
    try:
        return Preview(plans, import_sources(sources, options, progress.between(0.1, 1), known), "")
    except InputError as error:
        return Preview(plans, None, str(error))


def with_likely_texts(sources: Sources, options: ImportOptions) -> ImportOptions:
    """Where no heading names the text, take the column that reads like it: the user is there to see it."""
    plans = [plan_table(table, options) for table in sources.tables if not table.is_aside]
    if sources.documents or any(plan.column(Role.TEXT) for plan in plans):
        return options
    longest = max((len(plan.table) for plan in plans), default=0)
    # A much shorter sheet holds notes or the codebook.
    found = {plan.table.name: likely_text(plan) for plan in plans if 5 * len(plan.table) >= longest}
    guesses = {name: TableChoices({column.name: Role.TEXT}) for name, column in found.items() if column}
    return replace(options, tables={**guesses, **options.tables})


def stands_alone(sources: Sources, options: ImportOptions) -> bool:
    """Whether the files bring both texts and codes, and so are likelier a study than an addition to one."""
    plans = [plan_table(table, options) for table in sources.tables if not table.is_aside]
    has_texts = bool(sources.documents) or any(plan.column(Role.TEXT) for plan in plans)
    is_project = bool(sources.saved) or any(project.passages for project in sources.projects)
    return is_project or (has_texts and any(plan.has_codes for plan in plans))

"""Try an import, so that the user can see how it would go, and correct it."""

from dataclasses import replace
from typing import NamedTuple

from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.corpus import Imported, import_sources
from lvm_core.importing.options import ImportOptions, TableChoices
from lvm_core.importing.roles import Layout, lay_out, likely_text
from lvm_core.importing.sources import Sources
from lvm_core.progress import Progress


class Preview(NamedTuple):
    layouts: list[Layout]
    imported: Imported | None
    problem: str
    """Why nothing could be imported."""


def try_import(sources: Sources, options: ImportOptions, known: Corpus, progress: Progress) -> Preview:
    layouts = [lay_out(table, options) for table in progress.between(0, 0.1).over(sources.tables)]
    try:
        return Preview(layouts, import_sources(sources, options, progress.between(0.1, 1), known), "")
    except InputError as error:
        return Preview(layouts, None, str(error))


def with_likely_texts(sources: Sources, options: ImportOptions) -> ImportOptions:
    """Where no heading names the text, take the column that reads like it: the user is there to see it."""
    layouts = [lay_out(table, options) for table in sources.tables if not table.is_aside]
    if sources.documents or any(layout.column(Role.TEXT) for layout in layouts):
        return options
    longest = max((len(layout.table) for layout in layouts), default=0)
    # A much shorter sheet holds notes or the codebook.
    found = {layout.table.name: likely_text(layout) for layout in layouts if 5 * len(layout.table) >= longest}
    guesses = {name: TableChoices({column.name: Role.TEXT}) for name, column in found.items() if column}
    return replace(options, tables={**guesses, **options.tables})


def stands_alone(sources: Sources, options: ImportOptions) -> bool:
    """Whether the files bring both texts and codes, and so are likelier a study than an addition to one."""
    layouts = [lay_out(table, options) for table in sources.tables if not table.is_aside]
    has_texts = bool(sources.documents) or any(layout.column(Role.TEXT) for layout in layouts)
    is_project = bool(sources.saved) or any(project.passages for project in sources.projects)
    return is_project or (has_texts and any(layout.has_codes for layout in layouts))

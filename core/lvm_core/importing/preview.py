"""Try an import, so that the user can see how it would go, and correct it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lvm_core.corpus.building.builder import CorpusBuilder
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.formats.doubts import Answer, Doubt, DoubtError
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.corpus import Imported, import_sources
from lvm_core.importing.options import ImportOptions, TableChoices
from lvm_core.importing.sources import Sources
from lvm_core.importing.tables.plan import TablePlan, plan_tables
from lvm_core.importing.tables.questions import prose_columns
from lvm_core.importing.tables.sorting import is_codebook_table
from lvm_core.importing.tables.units import find_documents
from lvm_core.progress import Progress


class Preview(NamedTuple):
    plans: list[TablePlan]
    imported: Imported | None
    problem: str = ""
    """Why nothing could be imported."""
    doubts: Sequence[Doubt] = ()


def try_import(sources: Sources, options: ImportOptions, known: Corpus, progress: Progress) -> Preview:
    plans = plan_tables(progress.between(0, 0.1).over(sources.tables), options)
    plans = [plan for plan in plans if plan.table.is_aside or not is_codebook_table(plan)]
    try:
        return Preview(plans, import_sources(sources, options, progress.between(0.1, 1), known))
    except DoubtError as error:
        return Preview(plans, None, doubts=error.doubts)  # Its problem may go with the answers.
    except InputError as error:
        return Preview(plans, None, str(error))


def with_likely_texts(sources: Sources, options: ImportOptions, known: Corpus) -> ImportOptions:
    """Where no heading names the text, take the column that reads like it: the user is there to see it."""
    plans = plan_tables([table for table in sources.tables if not table.is_aside], options)
    if sources.documents or any(plan.column(Role.TEXT) for plan in plans):
        return options
    longest, guesses = max((len(plan.table) for plan in plans), default=0), {}
    for plan in plans:
        found = prose_columns(plan.columns(Role.VARIABLE))
        is_about_known = len(known) and find_documents(plan, CorpusBuilder(known))
        # A much shorter sheet holds notes or the codebook.
        if (
            len(found) == 1
            and 5 * len(plan.table) >= longest
            and not (is_codebook_table(plan) or is_about_known)
        ):
            guesses[plan.table.name] = TableChoices({found[0].name: Role.TEXT})
    return replace(options, tables={**guesses, **options.tables})


def with_answer(options: ImportOptions, answer: Answer) -> ImportOptions:
    """It overrules any role that was chosen for its columns."""
    tables = {
        name: replace(own, roles={key: role for key, role in own.roles.items() if key not in answer.values})
        for name, own in options.tables.items()
    }
    return replace(options, tables=tables).answered(answer)

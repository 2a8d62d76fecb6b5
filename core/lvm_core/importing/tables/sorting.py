"""Sort an import's tables by what they give, and add them in the order in which they need each other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.formats.doubts import Answer, Doubt
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import Role
from lvm_core.formats.tabular.margins import lacks_headings
from lvm_core.importing.assembly import Assembly
from lvm_core.importing.categories import relevant_part
from lvm_core.importing.codebook import codebook_of_table, is_codebook
from lvm_core.importing.options import ImportOptions
from lvm_core.importing.tables.evidence import doubts_about
from lvm_core.importing.tables.highlights import are_highlights, quotes_known_texts
from lvm_core.importing.tables.kinds import kinds_and_unit
from lvm_core.importing.tables.passages import has_spans, lists_passages, untrimmed
from lvm_core.importing.tables.plan import TablePlan, check_roles
from lvm_core.importing.tables.questions import prose_columns
from lvm_core.progress import Progress
from lvm_core.wording import counted, listed


@dataclass
class SortedTables:
    optional: Collection[str]
    """The names of those that came along in a folder or a workbook, and may be of no use."""
    with_texts: list[TablePlan] = field(default_factory=list)
    of_passages: list[TablePlan] = field(default_factory=list)
    to_join: list[TablePlan] = field(default_factory=list)
    codebooks: dict[str, Codebook] = field(default_factory=dict)
    asides: list[TablePlan] = field(default_factory=list)
    """Codebooks that came along with the data. They only describe the categories that those have."""


def sort_tables(
    plans: Sequence[TablePlan],
    optional: Collection[str],
    options: ImportOptions,
    summary: Summary,
    keeps_codes: bool,
) -> SortedTables:
    _check_headings(plans, options)
    tables = SortedTables(optional)
    for plan in plans:
        table = plan.table
        if table.is_aside and table.name not in options.tables and is_codebook(table) and keeps_codes:
            tables.asides.append(plan)
        elif plan.choices.leave_out:
            reason = "of a codebook or of notes" if table.is_aside else "left out by choice"
            summary.skip(table.name, reason, table.row_name, table.lines.tolist())
        elif is_codebook_table(plan):
            tables.codebooks[table.name] = codebook_of_table(table)
        else:
            check_roles(plan)
            if lists_passages(plan):
                tables.of_passages += [plan] * keeps_codes
            else:
                (tables.with_texts if plan.column(Role.TEXT) else tables.to_join).append(plan)
            if plan.columns(Role.TEXT, Role.ID, Role.START):
                summary.doubts += doubts_about(plan, keeps_codes)
    if tables.of_passages or any(map(has_spans, tables.with_texts)):
        tables.with_texts = [*map(untrimmed, tables.with_texts)]
    if keeps_codes and all(plan.has_codes for plan in tables.with_texts):
        # A table that says less of its texts can find them in one that says more, and not the reverse.
        tables.with_texts.sort(key=lambda plan: (not plan.column(Role.DOCUMENT), not plan.column(Role.ID)))
    return tables


def is_codebook_table(plan: TablePlan) -> bool:
    defines = plan.table.find("definition") is not None
    return is_codebook(plan.table) and (defines or not plan.columns(Role.TEXT, Role.ID, Role.DOCUMENT))


def add_tables(
    assembly: Assembly, tables: SortedTables, chosen: Unit | None, has_documents: bool, progress: Progress
) -> None:
    builder, summary = assembly.builder, assembly.summary
    for plan in tables.with_texts:
        if not len(plan.table) and plan.table.name not in tables.optional:
            raise InputError(f"{plan.table.name}: there are no rows with a text below the header.")
    plans = [plan for plan in tables.with_texts if len(plan.table)]
    parts = builder.rows()
    quoting = [plan for plan in plans if quotes_known_texts(plan, builder, parts, has_documents)]
    # Highlights may also lie in the texts of another table.
    plans = sorted((plan for plan in plans if plan not in quoting), key=are_highlights)
    kinds, assembly.unit = kinds_and_unit(plans, assembly.language, chosen, assembly.unit, has_documents)
    assembly.rows_are_units &= {*kinds, *[Unit.SENTENCE] * has_documents} <= {assembly.unit}
    for number, (plan, kind) in enumerate(zip(plans, kinds, strict=True)):
        follows_texts = are_highlights(plan) and not are_highlights(plans[0])
        if follows_texts and quotes_known_texts(plan, builder, builder.rows(), has_documents):
            quoting.append(plan)
        else:
            assembly.add_table(plan, kind, progress.between(number / len(plans), (number + 1) / len(plans)))
    unused = [plan for plan in tables.to_join if not assembly.join_table(plan)]
    for plan in sorted(unused, key=lambda plan: -len(plan.table)):
        if not (len(builder) or summary.doubts) or plan.table.name not in tables.optional:
            _ask_for_texts(plan, len(builder) > 0, summary)
        summary.skip(
            plan.table.name, "of a table without texts", plan.table.row_name, plan.table.lines.tolist()
        )
    for plan in [*tables.of_passages, *quoting]:
        assembly.add_passages(plan)
    assembly.finish()
    for plan in tables.asides:
        _describe(plan, assembly)


def _check_headings(plans: Sequence[TablePlan], options: ImportOptions) -> None:
    """A misspelt heading must not leave its column to a guess."""
    known = {name_key(heading) for plan in plans for heading in plan.table.header}
    texts = options.text if known & {*map(name_key, options.text)} else ()
    others = [name for name, role in options.named_roles.items() if role not in (Role.TEXT, Role.VARIABLE)]
    for name in [*texts, *others] if plans else ():
        if name_key(name) not in known:
            raise InputError(f"{plans[0].table.name}: there is no column “{name}”. {_the_columns(plans[0])}")


def _describe(plan: TablePlan, assembly: Assembly) -> None:
    table, builder = plan.table, assembly.builder
    try:
        found = relevant_part(codebook_of_table(table), [category.name for category in builder.categories])
    except InputError:
        found = ()  # Nobody asked for it to be read as a codebook.
    if found:
        builder.add_categories(found)
        assembly.summary.read.append(f"{table.name}: describes {counted(len(found), 'category')}.")
    else:
        assembly.summary.skip(table.name, "of a codebook or of notes", table.row_name, table.lines.tolist())


def _ask_for_texts(plan: TablePlan, has_texts: bool, summary: Summary) -> None:
    table = plan.table
    if table.header_line and lacks_headings(table.header):
        raise InputError(
            f"{table.name}: the table has no headings. Add a first row with “text” and the other names."
        )
    cause = f"no column is called “text”. {_the_columns(plan)}"
    if names := [column.name for column in prose_columns(plan.columns(Role.VARIABLE))]:
        answers = [Answer(f"“{name[:40]}” holds the texts", "text", [name]) for name in names[:3]]
        answers += [Answer("Each holds the answers to a question", "text", names)] * bool(names[1:])
        summary.doubts.append(Doubt("text", table.name, cause, answers))
    elif has_texts:
        raise InputError(
            f"{table.name}: {cause} Nor does a column “id” or “document” name anything in the other files."
        )
    else:
        raise InputError(f"{table.name}: {cause} Name it with --text, or give the file with the texts too.")


def _the_columns(plan: TablePlan) -> str:
    return f"The columns are: {listed([name[:40] for name in plan.table.header], 12)}."

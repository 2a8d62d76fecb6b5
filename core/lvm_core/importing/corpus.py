"""Read any mix of tables, documents, folders and REFI-QDA projects as one corpus: all of it, or nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.formats.doubts import DoubtError
from lvm_core.formats.refi.project import QdaProject
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.assembly import Assembly
from lvm_core.importing.options import ImportOptions, ProjectChoices
from lvm_core.importing.refi import project_corpus
from lvm_core.importing.roles import TablePlan, likely_text, plan_table
from lvm_core.importing.sources import Sources, open_sources
from lvm_core.progress import SILENT, Progress
from lvm_core.text.languages import LANGUAGES, guess_language, language_code
from lvm_core.wording import counted, listed

_AS_GUESSED, _NOTHING = ImportOptions(), Corpus()


class Imported(NamedTuple):
    corpus: Corpus
    summary: Summary


@dataclass(frozen=True)
class Stream:
    count: int
    ids_repeat: bool
    """Whether an id needs its document to name one sentence."""
    summary: Summary
    chunks: Iterator[Corpus]


def read_corpus(
    paths: Sequence[Path],
    options: ImportOptions = _AS_GUESSED,
    progress: Progress = SILENT,
    known: Corpus = _NOTHING,
) -> Imported:
    """The known corpus with all that the files add to it."""
    # Nothing holds on to the sources here, which frees their memory before the documents are laid out.
    assembly = _assemble(
        open_inputs(paths, options, progress.between(0, 0.6)), options, progress.between(0.6, 0.85), known
    )
    return _built(assembly, options, progress.between(0.85, 1))


def import_sources(
    sources: Sources, options: ImportOptions, progress: Progress = SILENT, known: Corpus = _NOTHING
) -> Imported:
    """Like `read_corpus`, for trying other options on files that are open already."""
    assembly = _assemble(sources, options, progress.between(0, 0.7), known)
    return _built(assembly, options, progress.between(0.7, 1))


def stream_corpus(
    paths: Sequence[Path], options: ImportOptions = _AS_GUESSED, progress: Progress = SILENT
) -> Stream:
    """The sentences with their ids, documents and variables, in chunks. All input is checked first."""
    assembly = _assemble(
        open_inputs(paths, options, progress.between(0, 0.6)),
        options,
        progress.between(0.6, 1),
        _NOTHING,
        keeps_codes=False,
    )
    builder = assembly.builder
    _check_names(options.variables, list(builder.variables), "variable", assembly.summary)
    ids_repeat = len({*builder.ids}) < len(builder)
    return Stream(len(builder), ids_repeat, assembly.summary, builder.uncoded_chunks(assembly.language))


def open_inputs(paths: Sequence[Path], options: ImportOptions, progress: Progress) -> Sources:
    sources = open_sources(paths, options.encoding, progress)
    if paths and not (sources.tables or sources.documents or sources.projects or sources.saved):
        causes = [
            f"{listed(places, 5)}: a file {reason}." for _, reason, _, places in sources.summary.skipped
        ]
        raise InputError(" ".join(causes) or f"{listed(paths)}: the folder is empty.")
    return sources


def _assemble(
    sources: Sources, options: ImportOptions, progress: Progress, known: Corpus, keeps_codes: bool = True
) -> Assembly:
    """An error may follow from a wrong guess, so it is told together with the doubts."""
    opened, problem = sources.summary, ""
    summary = Summary(remarks=[*opened.remarks], skipped=[*opened.skipped], doubts=[*opened.doubts])
    try:
        assembly = _read_all(sources, options, summary, progress, known, keeps_codes)
    except InputError as error:
        problem = str(error)
    summary.doubts = [d for d in summary.doubts if not (d.as_guessed and d.topic in options.accept)]
    if summary.doubts:
        raise DoubtError(summary.doubts, problem)
    if problem:
        raise InputError(problem)
    return assembly


def _read_all(
    sources: Sources,
    options: ImportOptions,
    summary: Summary,
    progress: Progress,
    known: Corpus,
    keeps_codes: bool,
) -> Assembly:
    plans = [plan_table(table, options) for table in progress.between(0, 0.2).over(sources.tables)]
    left_out = [plan.table for plan in plans if plan.choices.leave_out]
    plans = [plan for plan in plans if not plan.choices.leave_out]
    with_text = [plan for plan in plans if plan.column(Role.TEXT)]
    if keeps_codes and all(plan.has_codes for plan in with_text):
        # A table that says less of its sentences can find them in one that says more, and not the reverse.
        with_text.sort(key=lambda plan: (not plan.column(Role.DOCUMENT), not plan.column(Role.ID)))
    for table in left_out:
        reason = "of a codebook or of notes" if table.is_aside else "left out by choice"
        summary.skip(table.name, reason, table.row_name, table.lines.tolist())
    saved = dict(sources.saved)
    summary.read += [f"{name}: {counted(len(corpus), 'sentence')}." for name, corpus in saved.items()]
    if saved and not (len(known) or known.categories):
        known = saved.pop(next(iter(saved)))  # Its categories keep their ids, and with them their colours.
    assembly = Assembly(known, _language(sources, with_text, options, known, summary), summary, keeps_codes)
    for name, corpus in saved.items():
        assembly.builder.add(corpus, name)
    for project in sources.projects:
        choices = options.projects.get(project.name) or _named_codes(project, options)
        corpus = project_corpus(project, choices, assembly.language, summary, progress.between(0.2, 0.4))
        assembly.builder.add(corpus, project.name)
    if sources.documents:
        assembly.add_documents(sources.documents, progress.between(0.4, 0.6))
    for number, plan in enumerate(with_text):
        share = progress.between(0.6, 1).between(number / len(with_text), (number + 1) / len(with_text))
        if len(plan.table):
            assembly.add_table(plan, share)
        else:
            _pass_over(plan, "there are no rows with a text below the header.", sources, summary)
    unused = [plan for plan in plans if plan not in with_text and not assembly.join_table(plan)]
    for plan in unused:
        _pass_over(plan, _lack_of_text(plan, len(assembly.builder) > 0), sources, summary)
    if not len(assembly.builder) and not assembly.builder.categories:
        names = [table.name for table in sources.tables] + [project.name for project in sources.projects]
        cause = f"{unused[0].table.name}: {_lack_of_text(unused[0], False)}" if unused else ""
        raise InputError(cause or f"{listed([*names, *sources.saved])}: there are no sentences.")
    assembly.finish()
    return assembly


def _named_codes(project: QdaProject, options: ImportOptions) -> ProjectChoices:
    """A code is named alone, or after its parent, as in "Values > Justice"."""
    wanted = {name_key(name.rpartition(" > ")[2]) for name in options.categories}
    codes = frozenset(code.guid for code in project.codes.values() if name_key(code.name) in wanted)
    return ProjectChoices(codes or None, options.merge_children)


def _pass_over(plan: TablePlan, cause: str, sources: Sources, summary: Summary) -> None:
    table = plan.table
    if table.name not in sources.optional:
        raise InputError(f"{table.name}: {cause}")
    summary.skip(table.name, "of a table without texts", table.row_name, table.lines.tolist())


def _lack_of_text(plan: TablePlan, has_sentences: bool) -> str:
    headings = [name[:40] for name in plan.table.header]
    cause = f"no column is called “text”. The columns are: {listed(headings, 12)}."
    if likely := likely_text(plan):
        return f"{cause} If “{likely.name[:40]}” holds the sentences, call it “text”."
    if has_sentences:
        return f"{cause} Nor does a column “id” or “document” name anything in the other files."
    return f"{cause} If the texts are in another file, give that too."


def _language(
    sources: Sources, plans: list[TablePlan], options: ImportOptions, known: Corpus, summary: Summary
) -> str:
    if options.language:
        return language_code(options.language)
    if len(known):
        return known.language
    if records := [project.record for project in sources.projects if project.record]:
        return records[0].corpus.language
    documents = [*sources.documents, *(d for project in sources.projects for d in project.documents)]
    texts = [document.text for document in documents]
    for plan in plans:
        values = plan.columns(Role.TEXT)[0].values
        texts += values[:: len(values) // 500 + 1]
    language = guess_language(texts)
    if language != "en":
        summary.remarks.append(f"The language is taken to be: {LANGUAGES[language].name}.")
    return language


def _built(assembly: Assembly, options: ImportOptions, progress: Progress) -> Imported:
    corpus, summary = assembly.builder.build(assembly.language, progress), assembly.summary
    _check_names(options.variables, list(corpus.variables), "variable", summary)
    if options.categories:
        corpus = _only_categories(corpus, options.categories, assembly.listing_columns, summary)
    return Imported(corpus, summary)


def _check_names(wanted: Sequence[str], found: Sequence[str], kind: str, summary: Summary) -> None:
    for name in wanted:
        if name_key(name) not in map(name_key, found):
            source = listed(summary.sources, 3) or "The input"
            raise InputError(f"{source}: there is no column or {kind} called “{name}”.")


def _only_categories(corpus: Corpus, names: Sequence[str], lists: list[str], summary: Summary) -> Corpus:
    """A name may also be that of a column which lists codes, and then stands for all of them."""
    _check_names(names, [*(category.name for category in corpus.categories), *lists], "category", summary)
    wanted = {*map(name_key, names)}
    keep = [number for number, category in enumerate(corpus.categories) if name_key(category.name) in wanted]
    if wanted & {*map(name_key, lists)} or len(keep) == len(corpus.categories):
        return corpus
    others = [category.name for category in corpus.categories if name_key(category.name) not in wanted]
    summary.skip(listed(summary.sources, 3) or "The input", "not chosen", "category", others)
    return replace(corpus, categories=tuple(corpus.categories[number] for number in keep))

"""Read any mix of tables, documents, folders and projects as one corpus: all of it, or nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.copies.merge import merge_copies
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Unit, Units
from lvm_core.errors import InputError
from lvm_core.formats.doubts import Answer, DoubtError, open_doubts
from lvm_core.formats.limits import MAX_SENTENCE_LENGTH, too_long
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import Role
from lvm_core.importing.assembly import Assembly
from lvm_core.importing.categories import only_categories
from lvm_core.importing.codebook import read_codebook
from lvm_core.importing.documents import add_running_texts
from lvm_core.importing.options import ImportOptions
from lvm_core.importing.refi import project_corpus
from lvm_core.importing.sources import Sources, open_sources
from lvm_core.importing.speakers import interviewers, leave_out_speakers
from lvm_core.importing.tables.plan import TablePlan, plan_tables
from lvm_core.importing.tables.sorting import add_tables, sort_tables
from lvm_core.progress import SILENT, Progress
from lvm_core.text.detection import languages_in
from lvm_core.text.languages import LANGUAGES, language_code
from lvm_core.wording import counted, listed

_AS_GUESSED, _NOTHING = ImportOptions(), Corpus()


class Imported(NamedTuple):
    corpus: Corpus
    summary: Summary


@dataclass(frozen=True)
class Stream:
    count: int
    ids_repeat: bool
    """Whether an id needs its document to name one unit."""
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
    """The units with their ids, documents and variables, in chunks. All input is checked first."""
    assembly = _assemble(
        open_inputs(paths, options, progress.between(0, 0.6)),
        options,
        progress.between(0.6, 1),
        _NOTHING,
        keeps_codes=False,
    )
    builder, summary = assembly.builder, assembly.summary
    if assembly.rows_are_units and not builder.left_out:
        ids = builder.ids
        unit = assembly.unit or Unit.SENTENCE
        chunks = (_as_units_of(chunk, unit) for chunk in builder.uncoded_chunks(assembly.language))
    else:
        whole = builder.build(assembly.language, SILENT, assembly.unit)
        ids = list(whole.units.ids)
        chunks = (own for own in [Corpus(whole.units, variables=whole.variables, language=whole.language)])
    return Stream(len(ids), len({*ids}) < len(ids), summary, chunks)


def _as_units_of(chunk: Corpus, unit: Unit) -> Corpus:
    own = chunk.units
    return replace(chunk, units=Units(own.documents, own.document_of, own.starts, own.ends, own.ids, unit))


def open_inputs(paths: Sequence[Path], options: ImportOptions, progress: Progress) -> Sources:
    sources = open_sources(paths, options, progress)
    if paths and not (
        sources.tables or sources.documents or sources.projects or sources.saved or sources.codebooks
    ):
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
    summary.doubts = open_doubts(summary.doubts, options.accept)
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
    codebook: Codebook = read_codebook(options.codebook, options.encoding) if options.codebook else ()
    plans = plan_tables(progress.between(0, 0.2).over(sources.tables), options, codebook)
    tables = sort_tables(plans, sources.optional, options, summary, keeps_codes)
    codebooks = sources.codebooks | tables.codebooks
    summary.read += [f"{name}: {counted(len(own), own.unit_name)}." for name, own in sources.saved.items()]
    summary.read += [
        f"{name}: a codebook of {counted(len(own), 'category')}." for name, own in codebooks.items()
    ]
    for name, corpus in sources.saved.items():
        known = _merged(known, corpus, name) if len(known) or known.categories else corpus
    assembly = Assembly(
        known, _language(sources, tables.with_texts, options, known, summary), summary, keeps_codes
    )
    assembly.codebook, builder = codebook, assembly.builder
    for categories in codebook, *codebooks.values():
        builder.add_categories(categories)
    corpora = {}
    for project in sources.projects:
        corpora[project.name] = project_corpus(
            project, options, assembly.language, summary, progress.between(0.2, 0.4)
        )
    for name, corpus in corpora.items():
        builder.add(corpus, name)
    if sources.documents:
        add_running_texts(builder, sources.documents, assembly.language, summary, progress.between(0.4, 0.6))
    given = next((corpus.unit for corpus in (known, *corpora.values()) if len(corpus)), None)
    assembly.unit = options.unit or given
    assembly.rows_are_units = not (len(known) or corpora) and options.unit is None
    add_tables(assembly, tables, options.unit, bool(sources.documents), progress.between(0.6, 1))
    if not (len(builder) or builder.categories or summary.doubts):
        names = [table.name for table in sources.tables] + [project.name for project in sources.projects]
        raise InputError(f"{listed([*names, *sources.saved])}: there are no texts.")
    _check_names(options.variables, list(builder.variables), "variable", summary)
    leave_out_speakers(options.leave_out_speaker, builder, summary)
    for name in () if options.leave_out_speaker else interviewers(sources)[:3]:
        summary.hints.append(
            f"To leave “{name}” out of coding and shares, add {Answer('', 'leave_out_speaker', [name])}."
        )
    return assembly


def _merged(ours: Corpus, theirs: Corpus, source: str) -> Corpus:
    """Two projects merge by identity, so that a renamed category stays one."""
    merged = merge_copies(ours, theirs, {})
    if merged.conflicts:
        shown = [f"\n    {own.subject}: {own.ours}; or {own.theirs}" for own in merged.conflicts[:20]]
        raise InputError(
            f"{source}: the copies have {counted(len(merged.conflicts), 'conflict')}. Merge them in the "
            f"window, where you can choose.{''.join(shown)}"
        )
    return merged.corpus


def _language(
    sources: Sources, plans: list[TablePlan], options: ImportOptions, known: Corpus, summary: Summary
) -> str:
    if options.language:
        return language_code(options.language)
    if len(known):
        return known.language
    if records := [project.record for project in sources.projects if project.record]:
        return records[0].corpus.language
    texts = [document.text for document in sources.documents]
    texts += [document.text for project in sources.projects for document in project.documents]
    for column in (column for plan in plans for column in plan.columns(Role.TEXT)):
        texts += column.values[:: len(column.values) // 500 + 1]
    if (found := languages_in(texts)) != ["en"]:
        names = listed([LANGUAGES[language].name for language in found])
        summary.remarks.append(f"The {'languages are' if found[1:] else 'language is'} taken to be: {names}.")
    return found[0]


def _built(assembly: Assembly, options: ImportOptions, progress: Progress) -> Imported:
    builder, summary, lists = assembly.builder, assembly.summary, assembly.listing_columns
    corpus = builder.build(assembly.language, progress, assembly.unit)
    lengths = corpus.units.ends - corpus.units.starts
    if corpus.unit == Unit.SENTENCE and lengths.max(initial=0) > MAX_SENTENCE_LENGTH:
        raise too_long(f"Sentence “{corpus.units.ids[int(lengths.argmax())]}”", lengths.max())
    if len(corpus) != len(builder):
        summary.read.append(f"In all: {counted(len(corpus), corpus.unit_name)}.")
    if assembly.codebook:
        names = [category.name for category in assembly.codebook]
        corpus = only_categories(corpus, names, "outside the codebook", summary)
    _check_names(options.categories, [*(c.name for c in corpus.categories), *lists], "category", summary)
    # The name of a column that lists codes stands for all of them.
    if options.categories and not {*map(name_key, options.categories)} & {*map(name_key, lists)}:
        corpus = only_categories(corpus, options.categories, "not chosen", summary)
    return Imported(corpus, summary)


def _check_names(wanted: Sequence[str], found: Sequence[str], kind: str, summary: Summary) -> None:
    for name in wanted:
        if name_key(name) not in map(name_key, found):
            source = listed(summary.sources, 3) or "The input"
            raise InputError(f"{source}: there is no column or {kind} called “{name}”.")

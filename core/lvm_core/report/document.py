"""The report: one HTML file that needs nothing else, and prints well."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lvm_core import __version__
from lvm_core.analysis.groups import compare_groups, grouping_variables, is_audited
from lvm_core.corpus.colours import colour_of, tags_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.evaluation.agreement import measure_agreement
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.formats.files import replacing
from lvm_core.progress import SILENT, Progress
from lvm_core.report import sections
from lvm_core.report.methods import data_hash, methods_paragraph
from lvm_core.report.passages import passages_of
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import Run, train_run
from lvm_core.tables import groups as group_tables
from lvm_core.tables.scores import MACRO, MICRO
from lvm_core.wording import counted

MAX_BARS = 12


@dataclass(frozen=True)
class ReportOptions:
    title: str
    variables: Sequence[str] | None = None
    """To compare groups by. None for `usual_variables`."""
    general: bool | None = None
    """Whether intervals of shares speak of documents like these. None: unless an audit corrected them."""
    with_text: bool = True
    """False leaves out passages, memos, ignored words, documents' names and wordy values of variables."""


def write_report(
    path: Path, project: Project, run: Run | None, options: ReportOptions, progress: Progress = SILENT
) -> None:
    """It trains first where the run is missing or out of date, so that the report describes one state."""
    if not len(project.corpus):
        raise InputError("There is nothing to report: the project has no sentences.")
    if needs_training(project, run):
        run = train_run(project, progress.between(0, 0.7))
    results = Results(project, run.over(project.corpus.units, progress.between(0.7, 0.7))) if run else None
    page = render_report(project, results, options, progress.between(0.7, 1))
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def needs_training(project: Project, run: Run | None) -> bool:
    if run is not None:
        return Results(project, run).out_of_date
    return len(coded_rows(project.corpus.training_codes(project.truth_coder))) > 1


def usual_variables(corpus: Corpus) -> list[str]:
    """Those with few enough values for a bar each, and those that make a time line."""
    project = Project(replace(corpus, categories=(), codings={}))
    layouts = [compare_groups(project, None, variable) for variable in grouping_variables(corpus)]
    return [own.variable or "" for own in layouts if len(own.names) <= MAX_BARS or own.times is not None]


def render_report(
    project: Project, results: Results | None, options: ReportOptions, progress: Progress
) -> str:
    corpus = project.corpus
    categories = results.categories if results else corpus.categories
    progress(0, "Writing the report")
    scores = sections.assessment(results)
    agreement = measure_agreement(corpus, progress.between(0, 0.5))
    general = not is_audited(project) if options.general is None else options.general
    variables = usual_variables(corpus) if options.variables is None else options.variables
    groupings = [
        compare_groups(project, results, variable, general, progress.between(0.5, 0.5))
        for variable in [None, *variables]
        if results or corpus.codings
    ]
    overall = groupings[0] if groupings and groupings[0].categories else None
    context = {
        "title": options.title,
        "today": f"{date.today().day} {date.today():%B %Y}",
        "version": __version__,
        "corpus": corpus,
        "with_text": options.with_text,
        "headline": sections.headline(project, results, scores),
        "methods": methods_paragraph(project, results, agreement, scores, overall),
        "hash": data_hash(corpus),
        "coders": sections.coders_table(corpus),
        "codebook": sections.codebook(project, results),
        "agreement": sections.agreement_tables(project, results, agreement, progress.between(0.5, 0.9)),
        "results": results,
        "scores": results and scores and sections.score_parts(results, scores),
        "overall": overall,
        "basis": overall and group_tables.basis_of(project, overall),
        "comparisons": [
            sections.comparison(own if options.with_text else sections.without_text(own, corpus))
            for own in groupings
            if overall
        ],
        "unshown": [name for name in corpus.variables if name not in variables],
        "heat": sections.heat_map(corpus, overall.codes) if overall and options.with_text else None,
        "passages": passages_of(project, results) if options.with_text else [],
        "chosen": bool(project.quoted),
        "tags": dict(zip(categories, tags_of(categories), strict=True)),
    }
    return _environment().get_template("report.html").render(context)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lvm_core.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"colour": colour_of, "counted": counted}
    environment.globals["averages"] = MICRO, MACRO
    return environment

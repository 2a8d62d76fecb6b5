"""The report: one HTML file that needs nothing else, and prints well."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lvm_core import __version__
from lvm_core.analysis.groups import compare_groups
from lvm_core.analysis.model_coders import model_coder, model_coders, needs_training
from lvm_core.analysis.variables import usual_variables
from lvm_core.corpus.colours import colour_of, tags_of
from lvm_core.errors import InputError
from lvm_core.evaluation.agreement import measure_agreement
from lvm_core.evaluation.alternative_annotator import EPSILON
from lvm_core.formats.files import replacing
from lvm_core.progress import SILENT, Progress
from lvm_core.report import sections, shares
from lvm_core.report.excerpts import excerpts_of
from lvm_core.report.methods import data_hash, methods_paragraph
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import Run, train_run
from lvm_core.tables import groups as group_tables
from lvm_core.tables.scores import MACRO, MICRO
from lvm_core.wording import counted


@dataclass(frozen=True)
class ReportOptions:
    title: str
    comparisons: Sequence[Sequence[str]] | None = None
    """For each, the variables that make its groups. None for `usual_variables`, or for none without text."""
    weight: str | None = None
    general: bool | None = None
    """Whether intervals of shares are for documents like these. None for `compare_groups` to decide."""
    with_text: bool = True
    """False leaves out passages, memos, ignored words, documents' names and wordy values of variables."""
    imported: str | None = None
    """An imported coder to report on, in place of any model of our own."""
    epsilon: float = EPSILON


def write_report(
    path: Path, project: Project, run: Run | None, options: ReportOptions, progress: Progress = SILENT
) -> None:
    """It trains first where the run is missing or out of date, so that the report describes one state."""
    if not len(project.corpus):
        raise InputError("There is nothing to report: the project has no text.")
    if options.imported:
        run = None
    elif needs_training(project, run):
        run = train_run(project, progress.between(0, 0.7))
    results = Results(project, run.over(project.corpus.units, progress.between(0.7, 0.7))) if run else None
    page = render_report(project, results, options, progress.between(0.7, 1))
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def render_report(
    project: Project, results: Results | None, options: ReportOptions, progress: Progress
) -> str:
    corpus, with_text = project.corpus, options.with_text
    model = model_coder(project, results, options.imported)
    categories = model.categories if model else corpus.categories
    progress(0, "Writing the report")
    agreement = measure_agreement(corpus, progress.between(0, 0.3))
    contests = sections.contests(
        project, model_coders(project, results), options.epsilon, progress.between(0.3, 0.6)
    )
    comparisons = options.comparisons
    if comparisons is None:
        comparisons = [[name] for name in usual_variables(corpus)] if with_text else []
    compare = partial(
        compare_groups,
        project,
        model,
        weight=options.weight,
        general=options.general,
        progress=progress.between(0.6, 0.6),
    )
    overall = compare() if categories and (model or corpus.codings) else None
    groupings = [overall, *(compare(own) for own in comparisons)] if overall else []
    shown = {name for variables in comparisons for name in variables} | {options.weight}
    context = {
        "title": options.title,
        "today": f"{date.today().day} {date.today():%B %Y}",
        "version": __version__,
        "corpus": corpus,
        "unit": corpus.unit_name,
        "with_text": with_text,
        "headline": sections.headline(project, model),
        "methods": methods_paragraph(project, model, agreement, [own for _, own in contests], groupings),
        "hash": data_hash(corpus),
        "coders": sections.coders_table(corpus),
        "codebook": sections.codebook(project, results),
        "agreement": sections.agreement_tables(corpus, agreement, contests, progress.between(0.6, 0.9)),
        "replacement": any(versus.replacement for _, versus in contests),
        "results": results,
        "model": model,
        "scores": model and sections.score_parts(model),
        "overall": overall,
        "basis": [*dict.fromkeys(note for own in groupings for note in group_tables.basis_of(project, own))],
        "audited": any(own.audited.any() for own in groupings),
        "comparisons": [
            shares.comparison(own if with_text else shares.without_text(own, corpus)) for own in groupings
        ],
        "unshown": [name for name in corpus.variables if name not in shown and with_text],
        "heat": shares.heat_map(corpus, overall) if overall and with_text else None,
        "excerpts": excerpts_of(project, results) if with_text else [],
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

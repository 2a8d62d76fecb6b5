"""What each section of the report holds, ready for its template."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.model_coders import ModelCoder
from lvm_core.arrays import MISSING, YES
from lvm_core.corpus.codebook import Category, Codebook, outline
from lvm_core.corpus.colours import colour_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.agreement import Agreement, measure_words
from lvm_core.evaluation.folds import lacks_documents
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.evaluation.marked_words import marked_words
from lvm_core.evaluation.versus import Versus
from lvm_core.progress import Progress
from lvm_core.report.charts import Diagram, mark
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.standing import standings
from lvm_core.tables.agreement import agreement_table
from lvm_core.tables.levels import READABLE, sections
from lvm_core.tables.scores import score_table
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_core.tables.versus import replacement_table, versus_table


class Folded(NamedTuple):
    """A table by category, whose lower levels stay out of view in a long codebook."""

    table: ResultTable
    subcategories: ResultTable | None = None


class CodebookLine(NamedTuple):
    """A category in the codebook."""

    category: Category
    depth: int
    folded: bool
    standing: str
    found: int
    coded: int
    threshold: float | None
    hand_set: bool
    ignored: list[str]


def headline(project: Project, model: ModelCoder | None) -> list[tuple[str, Cell]]:
    corpus = project.corpus
    figures = [("Documents", count_cell(len(corpus.units.documents)))] * (not lacks_documents(corpus))
    figures += [
        (f"{corpus.unit_name.capitalize()}s", count_cell(len(corpus))),
        ("Coded by hand", count_cell(len(coded_rows(corpus.training_codes())))),
        ("Categories", count_cell(len(corpus.categories))),
    ]
    results = model and model.results
    if results and results.are_suggestions:
        figures.append(("The model's codes", Cell("suggestions")))
    elif model and model.assessment:
        marks = (
            ["tuned"] * results.tuned + ["optimistic"] * bool(results.run.folds.optimism) if results else []
        )
        name = "Held-out macro-F1" if results and not marks else ", ".join(["Macro-F1", *marks])
        figures.append((name, number_cell(*model.assessment.macro.f1.at(), form=".2f")))
    return figures


def coders_table(corpus: Corpus) -> ResultTable:
    rows = []
    for coder in corpus.truth_coders():
        coding = corpus.codings[coder]
        coded, blind, informed = map(coded_rows, (coding.latest, coding.blind, coding.informed))
        documents = np.unique(corpus.units.document_of[coded])
        rows.append([Cell(coder), *(count_cell(len(own)) for own in (documents, coded, blind, informed))])
    header = (
        "Coder",
        "In documents",
        f"{corpus.unit_name.capitalize()}s coded",
        "With blind codes",
        "With informed codes",
    )
    note = "Informed codes were made with the model's or another coder's answer in view."
    return ResultTable("Who coded what", header, rows, [note])


def codebook(project: Project, results: Results | None) -> list[CodebookLine]:
    categories = results.categories if results else project.corpus.categories
    codes, summaries = project.corpus.training_codes(project.truth_coder), standings(project, results)
    found, coded = (codes == YES).sum(axis=0).tolist(), (codes != MISSING).sum(axis=0).tolist()
    in_view, entries = set(sections(categories)[0].columns), []
    for column, depth in outline(categories):
        own = column < len(found)
        yes, read = (found[column], coded[column]) if own else (0, 0)
        standing = summaries[column].summary if own and results else ""
        entry = CodebookLine(
            categories[column], depth, column not in in_view, standing, yes, read, None, False, []
        )
        if results and results.known[column]:
            model = results.run.model
            learned = model.categories[results.sources[column]].id
            entry = entry._replace(
                threshold=float(results.thresholds_of(None)[column]),
                hand_set=column in results.hand_set,
                ignored=[rule.word for rule in model.settings.ignored if rule.category == learned],
            )
        entries.append(entry)
    return entries


def contests(
    project: Project, models: Sequence[ModelCoder], epsilon: float, progress: Progress
) -> list[tuple[ModelCoder, Versus]]:
    if len(project.corpus.humans) < 2:
        return []
    return [(model, model.versus(project, epsilon)) for model in progress.over(models)]


def agreement_tables(
    corpus: Corpus, agreement: Agreement, contests: Sequence[tuple[ModelCoder, Versus]], progress: Progress
) -> list[Folded]:
    if not agreement.documents:
        return []
    tables = [agreement_table(corpus.categories, agreement, digits=2)]
    if len((words := marked_words(corpus)).row_of):
        tables.append(agreement_table(corpus.categories, measure_words(corpus, words, progress), digits=2))
    tables += [
        versus_table(corpus.categories, versus, model.hand_set, digits=2).cautioned(model.cautions)
        for model, versus in contests
        if versus.second_coders
    ]
    folded = [_folded(table, corpus.categories) for table in tables]
    replacement = replacement_table([versus for _, versus in contests])
    return [*folded, Folded(replacement)] if replacement.rows else folded


def score_parts(model: ModelCoder) -> tuple[Diagram | None, Folded] | None:
    if not (scores := model.assessment):
        return None
    categories, results = model.categories, model.results
    title = "Precision, recall and F1" + " (tuned)" * bool(results and results.tuned)
    table = score_table(
        title, categories, scores, results.hand_set if results else (), model.cautions, digits=2
    )
    figures = {
        categories[column]: scores.categories.f1.at(column) for column in sections(categories)[0].columns
    }
    marks = [
        mark(category.name, number_cell(f1[0], form=".2f").text, colour_of(category), f1)
        for category, f1 in figures.items()
    ]
    chart = Diagram("F1 by category", marks, [(place, f"{place / 100:g}") for place in range(0, 101, 25)])
    return chart if len(marks) <= READABLE else None, _folded(table, categories)


def _folded(table: ResultTable, categories: Codebook) -> Folded:
    """The table has a row for each category, and then any averages."""
    top = sections(categories)[0].columns
    lower = [column for column, _ in outline(categories) if column not in top]
    first = table.with_rows([*top, *range(len(categories), len(table.rows))])
    return Folded(first, replace(table.with_rows(lower), title="", notes=()) if lower else None)

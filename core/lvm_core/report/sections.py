"""What each section of the report holds, ready for its template."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.groups import Groups, document_shares
from lvm_core.arrays import MISSING, YES, Codes
from lvm_core.corpus.codebook import Category, name_key
from lvm_core.corpus.colours import colour_of
from lvm_core.corpus.corpus import Corpus
from lvm_core.evaluation.agreement import Agreement
from lvm_core.evaluation.assessment import Assessment, assess
from lvm_core.evaluation.held_out import coded_rows
from lvm_core.evaluation.versus import model_versus_human
from lvm_core.progress import Progress
from lvm_core.report.charts import Chart, mark, share_charts
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.tables import groups as group_tables
from lvm_core.tables.agreement import agreement_table, versus_table
from lvm_core.tables.scores import score_table
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell

TABLE_CATEGORIES = 6
"""As many as fit across a page."""
MAX_MAPPED_DOCUMENTS = 120
LABEL_WORDS = 3
"""A variable's value with more words than this may well be somebody's text."""
TUNED_NOTE = "Tuned: words were ignored with these results in view, so the scores may be optimistic."


class Comparison(NamedTuple):
    title: str
    charts: list[Chart]
    tables: list[ResultTable]
    notes: list[str]


class Entry(NamedTuple):
    """A category in the codebook."""

    category: Category
    found: int
    coded: int
    threshold: float | None
    hand_set: bool
    ignored: list[str]


def assessment(results: Results | None) -> Assessment | None:
    if results is None or (results.truth == MISSING).all():
        return None
    return assess(results.truth, [results.predicted], results.run.folds.group_of, results.averaged)


def headline(project: Project, results: Results | None, scores: Assessment | None) -> list[tuple[str, Cell]]:
    corpus = project.corpus
    figures = [
        ("Documents", count_cell(len(corpus.units.documents))),
        ("Sentences", count_cell(len(corpus))),
        ("Coded by hand", count_cell(len(coded_rows(corpus.training_codes())))),
        ("Categories", count_cell(len(corpus.categories))),
    ]
    if results and scores:
        marks = ["tuned"] * bool(results.hand_set or results.ignored)
        marks += ["optimistic"] * bool(results.run.folds.optimism)
        name = ", ".join(["Macro-F1", *marks]) if marks else "Held-out macro-F1"
        figures.append((name, number_cell(*scores.macro.f1.at(), form=".2f")))
    return figures


def coders_table(corpus: Corpus) -> ResultTable:
    rows = []
    for coder in corpus.truth_coders():
        coding = corpus.codings[coder]
        coded, blind, informed = map(coded_rows, (coding.latest, coding.blind, coding.informed))
        documents = np.unique(corpus.units.document_of[coded])
        rows.append([Cell(coder), *(count_cell(len(own)) for own in (documents, coded, blind, informed))])
    header = "Coder", "Documents", "Sentences", "With blind codes", "With informed codes"
    note = "Informed codes were made with the model's or another coder's answer in view."
    return ResultTable("Who coded what", header, rows, [note])


def codebook(project: Project, results: Results | None) -> list[Entry]:
    codes = project.corpus.training_codes(project.truth_coder)
    found, coded = (codes == YES).sum(axis=0).tolist(), (codes != MISSING).sum(axis=0).tolist()
    if results is None:
        return [
            Entry(*own, None, False, []) for own in zip(project.corpus.categories, found, coded, strict=True)
        ]
    model, entries = results.run.model, []
    for column, category in enumerate(results.categories):
        own, known = column < len(found), results.known[column]
        learned = model.categories[results.sources[column]].id if known else None
        entries.append(
            Entry(
                category,
                found[column] if own else 0,
                coded[column] if own else 0,
                float(results.thresholds_of(None)[column]) if known else None,
                column in results.hand_set,
                [rule.word for rule in model.settings.ignored if rule.category == learned],
            )
        )
    return entries


def agreement_tables(
    project: Project, results: Results | None, agreement: Agreement, progress: Progress
) -> list[ResultTable]:
    corpus = project.corpus
    if not agreement.documents:
        return []
    tables = [agreement_table(corpus.categories, agreement, digits=2)]
    if results:
        held_out, averaged = results.held_out_codes(), results.averaged[: len(corpus.categories)]
        versus = model_versus_human(corpus, "The model", held_out, project.truth_coder, averaged, progress)
        if versus.second_coders:
            hand_set = [column for column in results.hand_set if column < len(averaged)]
            table = versus_table(corpus.categories, versus, hand_set, digits=2)
            tables.append(table.cautioned(_cautions(results)))
    return tables


def score_parts(results: Results, scores: Assessment) -> tuple[Chart, ResultTable]:
    title = "Precision, recall and F1" + (" (tuned)" if results.ignored else "")
    table = score_table(title, results.categories, scores, results.hand_set, _cautions(results), digits=2)
    figures = [scores.categories.f1.at(column) for column in range(len(results.categories))]
    marks = [
        mark(category.name, number_cell(f1[0], form=".2f").text, colour_of(category), f1)
        for category, f1 in zip(results.categories, figures, strict=True)
    ]
    return Chart("F1 by category", marks, [(place, f"{place / 100:g}") for place in range(0, 101, 25)]), table


def comparison(groups: Groups) -> Comparison:
    count = len(groups.categories)
    pages = [
        range(start, min(start + TABLE_CATEGORIES, count)) for start in range(0, count, TABLE_CATEGORIES)
    ]
    if len(groups.names) == 1:
        tables = []
    elif len(groups.names) <= group_tables.ALL_PAIRS:
        tables = [group_tables.categories_table(groups, range(count), range(len(groups.names)))]
    else:
        tables = [group_tables.shares_table(groups, columns) for columns in pages]
    if len(groups.names) > 1 and groups.times is None:
        pairs = group_tables.usual_pairs(groups)
        tables += [group_tables.differences_table(groups, pairs, columns) for columns in pages]
    title = f"By {groups.variable}" if groups.variable else "The whole corpus"
    return Comparison(title, share_charts(groups), tables, group_tables.scope_of(groups))


def without_text(groups: Groups, corpus: Corpus) -> Groups:
    """Number the groups where their names could be text from the corpus, or the names of its documents."""
    if groups.variable is None or groups.times is not None:
        return groups
    own = {name_key(document.name) for document in corpus.units.documents}
    if any(
        len(name.split()) > LABEL_WORDS or len(name) > 40 or name_key(name) in own for name in groups.names
    ):
        return replace(groups, names=[f"Group {number + 1}" for number in range(len(groups.names))])
    return groups


def heat_map(corpus: Corpus, codes: Codes) -> list[tuple[str, list[tuple[Cell, float]]]]:
    """For each document its shares, each with its strength from 0 to 1. Empty for too many documents."""
    documents = corpus.units.documents
    if len(documents) > MAX_MAPPED_DOCUMENTS:
        return []
    shares = document_shares(corpus, codes)
    strengths = np.nan_to_num(shares) / (np.nan_to_num(shares).max(initial=0) or 1)
    return [
        (
            document.name,
            [(number_cell(share, form=".0%"), strength) for share, strength in zip(*own, strict=True)],
        )
        for document, *own in zip(documents, shares.tolist(), strengths.tolist(), strict=True)
    ]


def _cautions(results: Results) -> list[str]:
    return [note for note in (results.run.folds.optimism, TUNED_NOTE * bool(results.ignored)) if note]

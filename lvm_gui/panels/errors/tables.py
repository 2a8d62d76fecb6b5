"""The four ways to look at errors. `column` narrows each to one category."""

from functools import partial
from typing import Any

import numpy as np

from lvm_core.analysis.mistakes import confusions, culprits, find_mistakes
from lvm_core.arrays import MISSING, Ints, Mask
from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import Progress
from lvm_core.study.results import Results
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_gui.widgets.links import Link, LinkedTable, link_to

_LONGEST = 200
_KINDS = {
    "False\nalarms": "False alarms",
    "Misses": "Misses",
    "Coder\ndisputes": "Coder disputes",
    "Sides with\n2nd coder": "The model sides with the second coder",
}


def by_category(corpus: Corpus, results: Results | None) -> LinkedTable:
    kinds = list(zip(_KINDS.items(), find_mistakes(corpus, results), strict=True))
    several_coders = len(corpus.humans) > 1
    kinds = [
        kind
        for kind, shown in zip(
            kinds, (results, results, several_coders, results and several_coders), strict=True
        )
        if shown
    ]
    names = [*(category.name for category in corpus.categories), "Any category"]
    rows, links = [[Cell(name)] for name in names], {}
    for field, ((_, title), cells) in enumerate(kinds, 1):
        for row, count in enumerate([*cells.sum(axis=0), cells.any(axis=1).sum()]):
            rows[row].append(count_cell(count))
            column = row if row < len(corpus.categories) else None
            links[row, field] = link_to(title if column is None else f"{title}: {names[row]}", cells, column)
    note = "A false alarm is a code that only the model gave; a miss, one that only the coder gave."
    header = ["Category", *(heading for (heading, _), _ in kinds)]
    return LinkedTable(ResultTable("Errors by category", header, rows, [note]), links, corpus.categories)


def by_trigger(results: Results, column: int | None, progress: Progress) -> LinkedTable:
    found = culprits(results, column, _LONGEST, progress)
    rows, links = [], {}
    for row, (word, category, wrong, right) in enumerate(found):
        name = results.categories[category].name
        rows.append([Cell(name), Cell(word), count_cell(len(wrong)), count_cell(len(right))])
        links[row, 2] = Link(f"False alarms for {name} from “{word}”", wrong.copy, category)
        links[row, 3] = Link(f"Rightly coded {name} from “{word}”", right.copy, category)
    note = "Each code is put down to its strongest trigger. Why and Words let you ignore a misleading one."
    table = ResultTable(
        "Triggers of false alarms", ["Category", "Trigger", "False alarms", "Right"], rows, [note]
    )
    return LinkedTable(table, links, [results.categories[culprit.column] for culprit in found])


def by_confusion(results: Results, column: int | None, progress: Progress) -> LinkedTable:
    mistakes, categories = find_mistakes(results.corpus, results), results.categories
    counts = confusions(mistakes)
    pairs = [pair for pair in np.argwhere(counts).tolist() if column in (None, *pair)]
    pairs = sorted(pairs, key=lambda pair: -counts[*pair])[:_LONGEST]

    def confused(missed: int, given: int) -> Ints:
        return np.flatnonzero(mistakes.misses[:, missed] & mistakes.false_alarms[:, given])

    rows, links = [], {}
    for row, (missed, given) in enumerate(pairs):
        names = categories[missed].name, categories[given].name
        rows.append([*map(Cell, names), count_cell(counts[missed, given])])
        links[row, 2] = Link("{} taken for {}".format(*names), partial(confused, missed, given), given)
    note = "Sentences in which the model missed one category and wrongly gave another."
    table = ResultTable(
        "Confused categories", ["The coder gave", "The model gave", "Sentences"], rows, [note]
    )
    return LinkedTable(table, links, [categories[missed] for missed, _ in pairs])


def by_document(results: Results, column: int | None, progress: Progress) -> LinkedTable:
    sentences, mistakes = results.corpus.units, find_mistakes(results.corpus, results)
    columns = slice(None) if column is None else [column]
    kinds: dict[str, Any] = {
        "False alarms": mistakes.false_alarms[:, columns].any(axis=1),
        "Misses": mistakes.misses[:, columns].any(axis=1),
    }

    def count(chosen: Mask) -> Ints:
        return np.bincount(sentences.document_of[chosen], minlength=len(sentences.documents))

    def within(document: int, chosen: Mask) -> Ints:
        return (rows := sentences.rows_of(document))[chosen[rows]]

    scored = count((results.truth[:, columns] != MISSING).any(axis=1))
    share = count(kinds["False alarms"] | kinds["Misses"]) / np.maximum(scored, 1)
    worst = [document for document in np.lexsort((-scored, -share))[:_LONGEST].tolist() if scored[document]]
    rows, links = [], {}
    for row, document in enumerate(worst):
        name = sentences.documents[document].name
        counts = [count_cell(len(within(document, chosen))) for chosen in kinds.values()]
        rows.append([Cell(name), number_cell(share[document], form=".0%"), *counts])
        for field, (title, chosen) in enumerate(kinds.items(), 2):
            links[row, field] = Link(f"{title} in {name}", partial(within, document, chosen), column)
    note = "“Wrong” is the share of a document's scored sentences that have a false alarm or a miss."
    return LinkedTable(ResultTable("Errors by document", ["Document", "Wrong", *kinds], rows, [note]), links)

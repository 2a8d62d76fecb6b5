"""The four ways to look at errors. `column` narrows each to one category."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from lvm_core.analysis.mistakes import confusions, culprits, find_mistakes
from lvm_core.analysis.model_coders import ModelCoder
from lvm_core.arrays import MISSING, Ints, Mask
from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import Progress
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_gui.widgets.links import Link, LinkedTable, link_to

_LONGEST = 200
_KINDS = {
    "False\nalarms": "False alarms",
    "Misses": "Misses",
    "Coders\ndiffer": "The coders differ",
    "Disputed\nerrors": "Errors in which another coder agrees with the model",
}


def by_category(corpus: Corpus, model: ModelCoder | None, columns: Sequence[int]) -> LinkedTable:
    several_coders = len(corpus.humans) > 1
    shown = model, model, several_coders, model and several_coders
    kinds = list(compress(zip(_KINDS.items(), find_mistakes(corpus, model), strict=True), shown))
    categories = [corpus.categories[column] for column in columns]
    rows, links = [[Cell(name)] for name in [*(c.name for c in categories), "Any of these"]], {}
    for field, ((_, title), cells) in enumerate(kinds, 1):
        own = cells[:, list(columns)]
        for row, count in enumerate([*own.sum(axis=0), own.any(axis=1).sum()]):
            rows[row].append(count_cell(count))
        for row, category in enumerate(categories):
            links[row, field] = link_to(f"{title}: {category.name}", cells, columns[row])
        links[len(columns), field] = link_to(title, own, None)
    notes = ["A false alarm is a code that only the model gave; a miss, one that only the coder gave."]
    notes += ["In a disputed error, another coder agrees with the model."] * several_coders
    header = ["Category", *(heading for (heading, _), _ in kinds)]
    return LinkedTable(
        ResultTable("Errors by category", header, rows, notes if model else []), links, categories
    )


def by_trigger(corpus: Corpus, model: ModelCoder, column: int | None, progress: Progress) -> LinkedTable:
    assert model.results
    found = culprits(model.results, column, _LONGEST, progress)
    rows, links = [], {}
    for row, (word, category, wrong, right) in enumerate(found):
        name = model.categories[category].name
        rows.append([Cell(name), Cell(word), count_cell(len(wrong)), count_cell(len(right))])
        links[row, 2] = Link(f"False alarms for {name} from “{word}”", wrong.copy, category)
        links[row, 3] = Link(f"Rightly coded {name} from “{word}”", right.copy, category)
    note = "Each code is put down to its strongest trigger. Why and Words let you ignore a misleading one."
    table = ResultTable(
        "Triggers of false alarms", ["Category", "Trigger", "False alarms", "Right"], rows, [note]
    )
    return LinkedTable(table, links, [model.categories[culprit.column] for culprit in found])


def by_confusion(corpus: Corpus, model: ModelCoder, column: int | None, progress: Progress) -> LinkedTable:
    mistakes, categories = find_mistakes(corpus, model), model.categories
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
    units = f"{corpus.unit_name.capitalize()}s"
    note = f"{units} in which the model missed one category and wrongly gave another."
    table = ResultTable("Confused categories", ["The coder gave", "The model gave", units], rows, [note])
    return LinkedTable(table, links, [categories[missed] for missed, _ in pairs])


def by_document(corpus: Corpus, model: ModelCoder, column: int | None, progress: Progress) -> LinkedTable:
    units, mistakes = corpus.units, find_mistakes(corpus, model)
    columns = slice(None) if column is None else [column]
    kinds: dict[str, Any] = {
        "False alarms": mistakes.false_alarms[:, columns].any(axis=1),
        "Misses": mistakes.misses[:, columns].any(axis=1),
    }

    def count(chosen: Mask) -> Ints:
        return np.bincount(units.document_of[chosen], minlength=len(units.documents))

    def within(document: int, chosen: Mask) -> Ints:
        return (rows := units.rows_of(document))[chosen[rows]]

    scored = count((model.truth[:, columns] != MISSING).any(axis=1))
    share = count(kinds["False alarms"] | kinds["Misses"]) / np.maximum(scored, 1)
    worst = [document for document in np.lexsort((-scored, -share))[:_LONGEST].tolist() if scored[document]]
    rows, links = [], {}
    for row, document in enumerate(worst):
        name = units.documents[document].name
        counts = [count_cell(len(within(document, chosen))) for chosen in kinds.values()]
        rows.append([Cell(name), number_cell(share[document], form=".0%"), *counts])
        for field, (title, chosen) in enumerate(kinds.items(), 2):
            links[row, field] = Link(f"{title} in {name}", partial(within, document, chosen), column)
    note = (
        f"“Wrong” is the share of a document's scored {corpus.unit_name}s that have a false alarm or a miss."
    )
    return LinkedTable(ResultTable("Errors by document", ["Document", "Wrong", *kinds], rows, [note]), links)

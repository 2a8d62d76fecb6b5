"""A category's vocabulary as tables."""

from functools import partial

import numpy as np

from lvm_core.analysis.words import Entries, Vocabulary
from lvm_core.tables.table import Cell, ResultTable, count_cell, number_cell
from lvm_gui.widgets.links import Link, LinkedTable

_LONGEST = 300
_WEAKEST = 0.02
_NEVER = Cell("–", np.nan, reason="Undefined: it was never a trigger in held-out, hand-coded text.")


def found_entries(vocabulary: Vocabulary, pairs: bool, text: str) -> Entries:
    """Without a search, only those that speak for the category."""
    entries = vocabulary.telling_pairs() if pairs else vocabulary.words
    if not text.strip():
        return entries.part(np.flatnonzero(entries.strength >= _WEAKEST)[:_LONGEST])
    for part in text.casefold().split():
        matches = np.array([*(part in name for name in vocabulary.index.names), False])
        if (same_stem := vocabulary.index.word_of(part)) >= 0:
            matches[same_stem] = True
        entries = entries.part(matches[entries.word] | matches[entries.previous])
    return entries.part(np.arange(len(entries.word))[:_LONGEST])


def entries_table(vocabulary: Vocabulary, entries: Entries, column: int) -> LinkedTable:
    rows, links = [], {}
    for row, (previous, word, strength, count, right, wrong) in enumerate(_lines(entries)):
        name, fired = vocabulary.name(previous, word), right + wrong
        precision = (
            number_cell(right / fired, form=".0%")._replace(reason=f"Right in {right} of {fired}")
            if fired
            else _NEVER
        )
        rows.append([Cell(name), number_cell(strength, form=".0%"), count_cell(count), precision])
        links[row, 2] = Link(
            f"Wherever “{name}” occurs", partial(vocabulary.rows_with, previous, word), column
        )
    return LinkedTable(
        ResultTable("Words", ["Word", "Strength", "Occurs", "Held-out\nprecision"], rows), links
    )


def previous_words_table(vocabulary: Vocabulary, word: int, column: int) -> LinkedTable:
    """How each previous word changes one word, the largest change first."""
    alone = float(vocabulary.words.strength[vocabulary.words.word == word][0])
    entries = vocabulary.pairs.part(vocabulary.pairs.word == word)
    entries = entries.part(
        np.lexsort((-entries.occurrences, -np.abs(entries.strength - alone).round(2)))[:_LONGEST]
    )
    rows, links = [], {}
    for row, (previous, _, strength, count, _, _) in enumerate(_lines(entries)):
        name = vocabulary.name(previous, word)
        change = number_cell(strength - alone, form="+.0%")
        rows.append([Cell(name), number_cell(strength, form=".0%"), change, count_cell(count)])
        links[row, 3] = Link(
            f"Wherever “{name}” occurs", partial(vocabulary.rows_with, previous, word), column
        )
    return LinkedTable(
        ResultTable("Previous words", ["After another word", "Strength", "Change", "Occurs"], rows), links
    )


def _lines(entries: Entries) -> list[tuple]:
    return list(zip(*(field.tolist() for field in entries), strict=True))

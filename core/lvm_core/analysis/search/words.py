"""Search by words."""

import re
from fnmatch import translate
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.concordance import Concordance, concordance_of
from lvm_core.analysis.search.query import Phrase, Query, parse
from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.units import Span, Units
from lvm_core.progress import SILENT, Progress
from lvm_core.text.words import find_words, is_unspaced, normalise

_STAR = "\N{LATIN LETTER INVERTED GLOTTAL STOP}"
"""A letter that stands in for *, so that a pattern is cut into words just as the text was."""


class Hits(NamedTuple):
    rows: Ints
    """In the corpus's order, or from a search by meaning the best first."""
    lit: Ints = np.zeros((3, 0), np.int32)
    """Shape (3, occurrences): the row, start and end of the words that were asked for, sorted."""

    def spans_in(self, row: int) -> list[Span]:
        first, last = self.lit[0].searchsorted(np.array([row, row + 1], self.lit.dtype))
        return list(zip(*self.lit[1:, first:last].tolist(), strict=True))

    def among(self, rows: Ints) -> "Hits":
        """Those that are in a list, in its order."""
        return Hits(rows[np.isin(rows, self.rows)], self.lit[:, np.isin(self.lit[0], rows)])


def search_words(units: Units, query: str, progress: Progress = SILENT) -> Hits:
    """Whole words, in any letter case. Raises InputError for a query that is not complete."""
    parsed = parse(query)
    matches, lit = _matches(parsed, units, concordance_of(units, progress))
    found = lit[0] if len(lit) == 1 else np.concatenate([np.zeros((3, 0), np.int32), *lit], axis=1)
    if not (kept := matches.take(found[0])).all():
        found = found.compress(kept, axis=1)
    if len(lit) > 1:
        found = found[:, np.argsort(found[0].astype(np.int64) << 32 | found[1], kind="stable")]
    return Hits(np.flatnonzero(matches), found)


def _matches(query: Query, units: Units, concordance: Concordance) -> tuple[Mask, list[Ints]]:
    if isinstance(query, Phrase):
        lit = (
            _in_characters(query.text, units)
            if is_unspaced(query.text)
            else _in_words(query.text, concordance)
        )
        matches = np.zeros(len(units), bool)
        matches[lit[0]] = True
        return matches, [lit]
    masks, found = zip(*(_matches(part, units, concordance) for part in query.parts), strict=True)
    if query.operator == "NOT":
        return ~masks[0], []
    combine = np.logical_or if query.operator == "OR" else np.logical_and
    return combine.reduce(masks), [lit for own in found for lit in own]


def _in_words(phrase: str, concordance: Concordance) -> Ints:
    patterns = [
        normalise(form).replace(_STAR, "*") for form in find_words([phrase.replace("*", _STAR)]).forms
    ]
    words, rows, last = concordance.words, concordance.rows, len(patterns) - 1
    if not patterns:
        return np.zeros((3, 0), np.int32)
    firsts = np.flatnonzero(_spelled(patterns[0], concordance).take(words[: max(len(words) - last, 0)]))
    for step, pattern in enumerate(patterns[1:], 1):
        firsts = firsts[
            _spelled(pattern, concordance)[words[firsts + step]] & (rows[firsts + step] == rows[firsts])
        ]
    return np.array([rows[firsts], concordance.starts[firsts], concordance.ends[firsts + last]])


def _spelled(pattern: str, concordance: Concordance) -> Mask:
    """Which of the distinct words fit. "America" also finds "America's"."""
    fits = np.zeros(len(concordance.spellings), bool)
    if "*" in pattern:
        fits[:] = [*map(bool, map(re.compile(translate(pattern)).match, concordance.spellings))]
    else:
        fits[
            [concordance.numbers[word] for word in (pattern, pattern + "'s") if word in concordance.numbers]
        ] = True
    return fits


def _in_characters(phrase: str, units: Units) -> Ints:
    """Where a script has no spaces, a reader expects any run of characters to be found."""
    pattern = re.compile(re.escape(phrase.strip("* ")).replace(r"\*", r"\w{0,10}?"), re.IGNORECASE)
    found = [(row, *match.span()) for row, text in enumerate(units.texts) for match in pattern.finditer(text)]
    return np.array(found, np.int32).reshape(-1, 3).T

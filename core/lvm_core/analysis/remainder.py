"""What recurs in the units that have no category: phrases, and themes."""

import re
import warnings
from collections import Counter
from typing import NamedTuple

import numpy as np

from lvm_core.analysis.concordance import Concordance, concordance_of
from lvm_core.analysis.search.words import Hits
from lvm_core.arrays import Ints, Mask
from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import SILENT, Progress
from lvm_core.text.languages import function_words
from lvm_core.text.stems import Stems

FEWEST_UNITS = 3
"""In which a phrase, a theme or a theme's word occurs."""
_MOST_PHRASES, _MOST_THEMES = 60, 20
_UNITS_A_THEME, _FITTED_UNITS = 20, 10_000
_NAMING_WORDS, _EXAMPLE_WORDS = 3, 6
_COMMONEST_SHARE = 0.25
_WEAKEST = 0.25
"""A unit belongs to a theme if its weight is at least this share of the theme's heaviest."""
# The models read these, since they say who does what. They name no subject, though.
_EMPTY_IN_ENGLISH = """
we us our ours you your those who not no nor all more most many much other own same every each both one two
must may let get got make made like well now only even still yet ever never again always really said say says
up down out over under off through after before because between without within against during since until yes
yeah okay ok oh um uh mm hmm mm-hmm know think going go way thing things lot new
gonna maybe something anything kind little bit actually mr mrs ms
"""
_WITHOUT_CONTENT = re.compile(r"\d+|[a-z]|\w+n't|[ぁ-ゖ]+")
"""Numbers, single letters, "don't" and the like, and the hiragana of Japanese endings."""


class Lead(NamedTuple):
    """Something that might become a category."""

    name: str
    examples: tuple[str, ...]
    hits: Hits


def recurring_phrases(corpus: Corpus, among: Mask, progress: Progress = SILENT) -> list[Lead]:
    """Two or three words that begin and end with a content word, by Dunning's log-likelihood ratio."""
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
    from nltk.probability import FreqDist

    concordance = concordance_of(corpus.units, progress)
    words, inside = concordance.words, among[concordance.rows]
    content = inside & _content_words(concordance, corpus.language)[words]
    places = _runs(concordance, content, 2) | _runs(concordance, content, 3)
    progress(0.5)
    # nltk scores pairs, so three words are the first and the rest. It wants the counts of both parts.
    singles = np.bincount(words[inside], minlength=len(concordance.spellings))
    parts = FreqDist({(word,): count for word, count in enumerate(singles.tolist()) if count})
    total, rests = parts.N(), np.sort(words[:-1][inside[:-1]].astype(np.int64) << 32 | words[1:][inside[:-1]])
    for _, middle, last in (run for run in places if len(run) == 3):
        key = middle << 32 | last
        parts[middle, last] = int(rests.searchsorted(key, "right") - rests.searchsorted(key))
    finder = BigramCollocationFinder(parts, FreqDist({(r[:1], r[1:]): len(own) for r, own in places.items()}))
    finder.N = total
    finder.apply_ngram_filter(lambda a, b: finder.ngram_fd[a, b] * total <= parts[a] * parts[b])
    fragments = _fragments(places)
    finder.apply_ngram_filter(lambda a, b: a + b in fragments)
    leads = []
    for first, rest in finder.nbest(BigramAssocMeasures.likelihood_ratio, _MOST_PHRASES):
        own = places[first + rest]
        lit = np.array([concordance.rows[own], concordance.starts[own], concordance.ends[own + len(rest)]])
        spellings = Counter(" ".join(corpus.units.texts[row][a:b].split()) for row, a, b in lit.T.tolist())
        name = spellings.most_common(1)[0][0]
        leads.append(Lead(name, (name,), Hits(np.unique(lit[0]).astype(np.int64), lit)))
    return sorted(leads, key=lambda lead: -len(lead.hits.rows))


def themes(corpus: Corpus, among: Mask, progress: Progress = SILENT) -> list[Lead]:
    """Words that occur together: a non-negative factorisation of the stems' tf-idf. The largest first."""
    from scipy.sparse import csr_array
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import TfidfTransformer

    concordance = concordance_of(corpus.units, progress)
    stems, stem_of = np.unique(Stems(corpus.language).of(concordance.spellings), return_inverse=True)
    content = among[concordance.rows] & _content_words(concordance, corpus.language)[concordance.words]
    places, rows = np.flatnonzero(content), np.flatnonzero(among)
    words = concordance.words[places]
    cells = rows.searchsorted(concordance.rows[places]).astype(np.int32), stem_of[words].astype(np.int32)
    counts = csr_array((np.ones(len(places), np.float32), cells), (len(rows), len(stems)))
    spread = np.bincount(counts.indices, minlength=len(stems))
    kept = np.flatnonzero((spread >= FEWEST_UNITS) & (spread <= _COMMONEST_SHARE * len(rows)))
    count = min(len(rows) // _UNITS_A_THEME, len(kept) // _NAMING_WORDS, _MOST_THEMES)
    if count < 2:
        return []
    # Without the norm a unit counts by what it says, so "Thank you" makes no theme.
    weights = TfidfTransformer(norm=None).fit_transform(counts[:, kept].sign())
    weights = weights.multiply(1 / np.sqrt(np.maximum(np.diff(weights.indptr), 12))[:, None]).tocsr()
    progress(0.3)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = NMF(count, init="nndsvd", random_state=0).fit(weights[:: 1 + len(rows) // _FITTED_UNITS])
        progress(0.8)
        loadings = model.transform(weights) * np.linalg.norm(model.components_, axis=1)
    frequency, leads = np.bincount(words, minlength=len(stem_of)), []
    for theme, (own, component) in enumerate(zip(loadings.T, model.components_, strict=True)):
        top = np.argsort(-component)[:_EXAMPLE_WORDS]
        top = kept[top[component[top] > 0.05 * component.max()]]
        members = np.flatnonzero((loadings.argmax(axis=1) == theme) & (own > _WEAKEST * own.max()))
        members = rows[members[np.argsort(-own[members], kind="stable")]]
        lit = places[np.isin(cells[1], top)]
        hits = Hits(
            members, np.array([concordance.rows[lit], concordance.starts[lit], concordance.ends[lit]])
        )
        names = [concordance.spellings[np.argmax(frequency * (stem_of == stem))] for stem in top]
        if len(members) >= FEWEST_UNITS:
            leads.append(Lead(", ".join(names[:_NAMING_WORDS]), tuple(names), hits.among(members)))
    return sorted(leads, key=lambda lead: -len(lead.hits.rows))


def _content_words(concordance: Concordance, language: str) -> Mask:
    """Of the distinct words."""
    empty = {word.casefold() for word in function_words(language)}
    empty.update(_EMPTY_IN_ENGLISH.split() if language == "en" else ())

    def has_content(word: str) -> bool:
        uncontracted = word.partition("'")[0] if language == "en" else word
        return uncontracted.casefold() not in empty and not _WITHOUT_CONTENT.fullmatch(word)

    return np.array([*map(has_content, concordance.spellings)], bool)


def _runs(concordance: Concordance, content: Mask, length: int) -> dict[tuple[int, ...], Ints]:
    """Where each recurring run of so many words begins. A comma or the like ends a run."""
    rows, starts, ends = concordance.rows, concordance.starts, concordance.ends
    joined = (rows[1:] == rows[:-1]) & (starts[1:] - ends[:-1] <= 1)
    firsts = np.flatnonzero(content[: 1 - length] & content[length - 1 :])
    for step in range(length - 1):
        firsts = firsts[joined[firsts + step]]
    runs = np.array([concordance.words[firsts + step] for step in range(length)])
    order = np.lexsort(runs)
    firsts, runs = firsts[order], runs[:, order]
    bounds = np.flatnonzero(np.diff(runs, prepend=-1, append=-1).any(axis=0))
    often = np.flatnonzero(np.diff(bounds) >= FEWEST_UNITS)
    found = {tuple(runs[:, bounds[n]].tolist()): firsts[bounds[n] : bounds[n + 1]] for n in often.tolist()}
    return {run: own for run, own in found.items() if len({*rows[own].tolist()}) >= FEWEST_UNITS}


def _fragments(places: dict[tuple[int, ...], Ints]) -> set[tuple[int, ...]]:
    """The pairs that mostly occur within one run of three words, as "Affordable Care" does."""
    return {
        pair
        for run, own in places.items()
        for pair in (run[:2], run[1:])
        if len(run) == 3 and pair in places and 3 * len(own) >= 2 * len(places[pair])
    }

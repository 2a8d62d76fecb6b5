"""Find the words of many texts at once, with their offsets."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from lvm_core.arrays import Ints, Mask, runs

EDITION = 2
"""Of the rules for reading text. A saved model keeps the edition that it learned with.

The first took each character of an unspaced script for a word, and had other lists of function words.
"""
GLUE = "\N{SOFT HYPHEN}"
_BASE, _USUAL_BITS = 0x9E3779B97F4A7C15, 18
_UNCLASSIFIED, _GAP, _LETTER, _IDEOGRAPH = range(4)
# Filled in as characters are met: classifying all of Unicode would slow every start.
_KINDS = np.zeros(sys.maxunicode + 1, np.uint8)
# "in- tractable" is one word that a line end broke; "pre- and post-war" is not.
_BROKEN_HYPHEN = re.compile(r"-(?<=[^\W\d_]{2}-)\s{1,3}(?!(?:and|or|to|und|oder|en|och|og)\b)(?=[a-zß-ÿ])")
_INNER_APOSTROPHE = re.compile(r"'(?<=\w')(?=[^\W\d_])")
# Chinese, Japanese, Thai, Lao, Burmese and Khmer.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff]+"
)
_KANA = re.compile("[ぁ-ヿ]")
# ICU parts a Japanese verb's one character from its ending, and a noun from a suffix of one character.
_LOOSE_END = re.compile(
    r"(?<=\b[一-鿿]) (?![はをにとでものやへだ]|(?:が|から|まで|より|など|な|か)\b)(?=[ぁ-ゖ])"
    r"|(?<=[一-鿿々]{2}) (?=[一-鿿](?:$| [はをにとでものやへ]| が(?! [っりるら])| [^ぁ-ゖ]))"
)


class Words(NamedTuple):
    """The words of text i are those from `bounds[i]` to `bounds[i + 1]`. Offsets count its code points."""

    forms: list[str]
    starts: Ints
    ends: Ints
    bounds: Ints


class Scan:
    """Where the words of some texts lie. Making a string of each costs most, so that is on demand."""

    def __init__(self, texts: Sequence[str], edition: int = EDITION) -> None:
        # Each replacement keeps the length, and with it the offsets.
        joined = "\0".join(["", *texts, ""]).replace("’", "'")
        joined = _BROKEN_HYPHEN.sub(lambda match: GLUE * len(match[0]), joined)
        joined = _INNER_APOSTROPHE.sub("\N{MODIFIER LETTER APOSTROPHE}", joined)
        self._points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        kinds = _kinds_of(self._points)
        inside, letter = kinds != _GAP, kinds == _LETTER
        edge = ~(letter[1:] & letter[:-1])
        if edition > 1 and not joined.isascii() and (kinds == _IDEOGRAPH).any():
            edge = _with_dictionary(joined, edge) | ~(inside[1:] & inside[:-1])
        # The place before each word, and its last. The joined text begins with a gap.
        self._before, self._last = (edge & inside[1:]).nonzero()[0], (edge & inside[:-1]).nonzero()[0]
        self._text_starts = np.array([0, *accumulate([len(text) + 1 for text in texts])])

    def forms(self, chosen: Ints | slice) -> list[str]:
        before = self._before[chosen]
        lengths = self._last[chosen] - before + 1
        points = self._points.take(runs(before, lengths))
        points[lengths.cumsum() - lengths] = ord(" ")  # One split is quicker than a slice for each word.
        return points.tobytes().decode("utf-32-le").split(" ")[1:]

    def offsets(self, chosen: Ints | slice) -> tuple[Ints, Ints, Ints]:
        """The chosen words' starts, ends and bounds, as in `Words`."""
        starts = self._before[chosen]
        bounds = starts.searchsorted(self._text_starts)
        shift = self._text_starts[:-1].repeat(bounds[1:] - bounds[:-1])
        return starts - shift, self._last[chosen] - shift, bounds

    def hashes(self) -> Ints:
        """64 bits for each word, the same wherever its form occurs: a polynomial in its code points."""
        powers, inverses = _powers(max(len(self._points).bit_length(), _USUAL_BITS))
        sums = self._points * powers[: len(self._points)]
        sums.cumsum(out=sums)
        return (sums[self._last] - sums[self._before]) * inverses[self._before]


def find_words(texts: Sequence[str], edition: int = EDITION) -> Words:
    """A word is a run of letters and digits, or what a dictionary finds in a script without spaces.

    `normalise` gives a form's plain spelling.
    """
    scan = Scan(texts, edition)
    return Words(scan.forms(slice(None)), *scan.offsets(slice(None)))


def is_unspaced(text: str) -> bool:
    """Whether any of it is in a script that puts no spaces between words."""
    return not text.isascii() and _UNSPACED.search(text) is not None


def normalise(form: str) -> str:
    """Mended, and in lower case."""
    return form.lower() if form.isascii() else mend(form).lower()


def mend(form: str) -> str:
    """Without ligatures or broken hyphens, and with one kind of apostrophe."""
    plain = form.replace(GLUE, "").replace("\N{MODIFIER LETTER APOSTROPHE}", "'")
    return unicodedata.normalize("NFKC", plain)


def _with_dictionary(text: str, edge: Mask) -> Mask:
    """`edge[i]` says that no word runs on from character i to the next. ICU decides that in unspaced text."""
    from icu4py.breakers import WordBreaker

    for run in _UNSPACED.finditer(text):
        edge[run.start() : run.end()] = False
        words = " ".join(WordBreaker(run[0], ""))
        if _KANA.search(words):
            words = _LOOSE_END.sub("", words)
        edge[list(accumulate(map(len, words.split(" ")), initial=run.start() - 1))] = True
    return edge


@lru_cache(3)
def _powers(bits: int) -> tuple[Ints, Ints]:
    """The first powers of the base and of its inverse, modulo 2 ** 64."""
    powers, inverses = (
        np.full(1 << bits, base, np.uint64).cumprod() for base in (_BASE, pow(_BASE, -1, 1 << 64))
    )
    return powers, inverses


def _kinds_of(points: Ints) -> Ints:
    kinds = _KINDS.take(points)
    if not kinds.all():
        for point in np.unique(points[kinds == _UNCLASSIFIED]).tolist():
            _KINDS[point] = _classify(chr(point))
        kinds = _KINDS.take(points)
    return kinds


def _classify(character: str) -> int:
    name = unicodedata.name(character, "")
    if character.isalnum():
        unspaced = name.startswith(("CJK", "HIRAGANA", "THAI", "LAO", "KHMER", "MYANMAR"))
        return _IDEOGRAPH if unspaced else _LETTER
    is_mark = unicodedata.category(character) in ("Mn", "Mc") and not name.startswith("VARIATION")
    return _LETTER if is_mark or character == GLUE else _GAP

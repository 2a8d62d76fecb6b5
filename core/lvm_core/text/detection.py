"""Tell which languages some texts are in."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from lvm_core.text.languages import LANGUAGES, OTHER

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

LEAST_SHARE = 0.1
"""Of the text. Less of a language than this is taken for quotations."""
_ODDS = 100
"""A language must be this many times as likely as the expected one, since a few words can look like any."""
_SAMPLE_TEXTS, _SAMPLE_LENGTH, _SHORT = 401, 1000, 30
_SAME_AS = {"ary": "ar", "arz": "ar", "nn": "no", "pcm": "en", "wuu": "zh", "yue": "zh", "zxx": "en"}
_ENGLISH = re.compile(
    r"\b(?:the|and|that|with|this|you|your|our|it|they|their|from|which|what|not|has|been|were|would)\b"
)


def languages_in(texts: Sequence[str]) -> list[str]:
    """The commonest first. Texts that show no language count as English."""
    count = min(len(texts), _SAMPLE_TEXTS)
    # Steps of the golden ratio cannot fall in with a pattern of the rows, as even steps could.
    spread = sorted({int(step * 0.6180339887 % 1 * len(texts)) for step in range(count)})
    sample = [_start(texts[row]) for row in (spread if count < len(texts) else range(count))]
    short = " ".join(dict.fromkeys(text for text in sample if len(text.encode()) < _SHORT))
    sample = [short, *(text for text in sample if len(text.encode()) >= _SHORT)]
    total = sum(len(text.encode()) for text in sample)
    doubtful = [text for text in sample if not _is_plainly_english(text)]
    shares = Counter(en=total - sum(len(text.encode()) for text in doubtful))
    if shares["en"] >= (1 - LEAST_SHARE) * total:
        return ["en"]
    for text in doubtful:
        shares[_detected(text, "en")] += len(text.encode())
    (first, _), *others = shares.most_common()
    return [first, *(language for language, size in others if size >= LEAST_SHARE * total)]


def language_of(text: str, usual: str) -> str:
    """Of one document, in a project whose documents are mostly in the usual language."""
    text = _start(text)
    if len(text.encode()) < 3 * _SHORT:
        return usual
    return "en" if _is_plainly_english(text) else _detected(text, usual)


def _start(text: str) -> str:
    return text[:_SAMPLE_LENGTH].encode("utf-8", "replace").decode()


def _is_plainly_english(text: str) -> bool:
    """This spares an English import the half second and the 100 MB that loading the detector takes."""
    return 150 * len(_ENGLISH.findall(text.lower())) >= len(text.encode())


def _detected(text: str, expected: str) -> str:
    chances: Counter[str] = Counter()
    for code, chance in _detector().rank(text):
        chances[_SAME_AS.get(code, code)] += chance
    ((best, chance),) = chances.most_common(1)
    if chance < _ODDS * chances[expected]:
        return expected
    return best if best in LANGUAGES else OTHER


@cache
def _detector() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

"""What each language needs: a stemmer and a list of function words."""

import json
import unicodedata
from collections import Counter
from functools import cache
from typing import NamedTuple

from lvm_core.errors import InputError
from lvm_core.text.words import EDITION
from lvm_resources import RESOURCES

OTHER = "other"


class Language(NamedTuple):
    code: str
    name: str
    stemmer: str | None

    @property
    def function_words(self) -> frozenset[str]:
        return function_words(self.code)


# "We", "you", "those" and "who" are read: they say whom a sentence speaks of, and they raise held-out scores.
_ENGLISH = """
a about also am an and any are as at be been being but by can could did do does doing for from had has have
having he her here hers him his how i if in into is it it's its itself just me might my of on onto or shall
she should so some such than that that's the their theirs them then there these they this to too upon very
was were what when where whether which while whom whose why will with would
"""

_STEMMED = {
    "en": "English", "ar": "Arabic", "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German",
    "el": "Greek", "es": "Spanish", "et": "Estonian", "eu": "Basque", "fa": "Persian", "fi": "Finnish",
    "fr": "French", "ga": "Irish", "hi": "Hindi", "hu": "Hungarian", "hy": "Armenian", "id": "Indonesian",
    "it": "Italian", "lt": "Lithuanian", "ne": "Nepali", "nl": "Dutch", "no": "Norwegian", "pl": "Polish",
    "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sr": "Serbian", "sv": "Swedish", "ta": "Tamil",
    "tr": "Turkish",
}  # fmt: skip
_UNSTEMMED = {
    "af": "Afrikaans", "bg": "Bulgarian", "bn": "Bengali", "gl": "Galician", "he": "Hebrew", "hr": "Croatian",
    "ja": "Japanese", "ko": "Korean", "lv": "Latvian", "ms": "Malay", "sk": "Slovak", "sl": "Slovenian",
    "sw": "Swahili", "th": "Thai", "tl": "Tagalog", "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese",
    "zh": "Chinese", OTHER: "Other",
}  # fmt: skip

LANGUAGES = {
    code: Language(code, name, name.lower() if code in _STEMMED else None)
    for code, name in (_STEMMED | _UNSTEMMED).items()
}
"""By ISO 639-1 code."""


@cache
def function_words(language: str, edition: int = EDITION) -> frozenset[str]:
    """Articles, pronouns, prepositions, conjunctions and auxiliaries, without negations."""
    if language == "en":
        return frozenset(_ENGLISH.split())
    lists = json.loads((RESOURCES / "languages" / f"function-words-{edition}.json").read_bytes())
    return frozenset(lists.get(language, "").split())


def language_code(name: str) -> str:
    """From a code or an English name."""
    for code, language in LANGUAGES.items():
        if name.strip().casefold() in (code, language.name.casefold()):
            return code
    raise InputError(f"There is no language called “{name}”. The languages are: {', '.join(LANGUAGES)}.")


def is_right_to_left(text: str) -> bool:
    """By most of its first letters, so that a foreign name at the start does not turn it round."""
    directions = Counter(map(unicodedata.bidirectional, text[:300]))
    return directions["R"] + directions["AL"] > directions["L"]

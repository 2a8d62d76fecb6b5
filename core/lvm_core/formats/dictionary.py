"""A word-count dictionary in LIWC's format, which most published dictionaries use."""

import re
from pathlib import Path

from lvm_core.errors import InputError
from lvm_core.formats.files import read_text

_CATEGORY = re.compile(r"(\d{1,9})\s+(\S.*)")
_CONDITION = re.compile(r"[(<][^()<>]*[)>]\d+/?")
"""As in "like (02 134)125/464": after certain words, another category. The last number is the usual one."""


def read_dictionary(path: Path, encoding: str | None = None) -> list[tuple[str, list[str]]]:
    """Each category's name and words."""
    categories: dict[int, tuple[str, list[str]]] = {}
    dividers = 0
    for number, line in enumerate(map(str.strip, read_text(path, encoding).split("\n")), 1):
        place = f"{path.name}, line {number}"
        if line == "%":
            dividers += 1
        elif line and dividers == 1:
            if not (found := _CATEGORY.fullmatch(line)) or int(found[1]) in categories:
                raise InputError(f"{place}: a category needs a number of its own, and then a name.")
            categories[int(found[1])] = " ".join(found[2].split()), []
        elif line and dividers:
            word, keys = _entry(line)
            if not keys or not categories.keys() >= {*keys}:
                raise InputError(
                    f"{place}: “{word[:60]}” needs the number of a category that is listed above."
                )
            for key in keys:
                categories[key][1].append(word)
    if not categories:
        raise InputError(f"{path.name}: a dictionary lists its categories between two lines of “%”.")
    return list(categories.values())


def _entry(line: str) -> tuple[str, list[int]]:
    """A word or phrase may itself end in a number, so a tab, where there is one, says where it ends."""
    head, _, tail = line.partition("\t")
    words, keys = [head, *_CONDITION.sub(" ", tail).split()] if tail else line.split(), []
    while words[1:] and re.fullmatch(r"\d{1,9}", words[-1]):
        keys.append(int(words.pop()))
    return " ".join(words).strip(), keys

"""The text of an RTF file, as it reads with all changes accepted."""

import re
from collections.abc import Iterator
from pathlib import Path

from lvm_core.errors import InputError
from lvm_core.formats.files import read_text

_TOKEN = re.compile(r"(?s)\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+")
_SWITCHES = frozenset(("v", "deleted"))
_LONGEST_FONT_TABLE = 200_000  # striprtf's time grows with its square.
_UNSEEN_GROUPS = ("fldinst", "upr")
"""A link's address, and the plainer copy of a text that follows in Unicode."""


def rtf_text(path: Path) -> str:
    from striprtf.striprtf import rtf_to_text

    source = read_text(path, "latin-1")
    if "{\\rtf" not in source[:20]:
        raise InputError(f"{path.name}: this is not an RTF file.")
    try:
        text = rtf_to_text("".join(_visible(source)))
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise InputError(f"{path.name}: the RTF file cannot be read ({error}).") from None
    # RTF gives an emoji as its two UTF-16 halves.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return "\n\n".join(line.strip() for line in text.split("\n") if line.strip())


def _visible(source: str) -> Iterator[str]:
    """The source without hidden and deleted text, which striprtf would keep. Each cell ends a paragraph."""
    from striprtf.striprtf import specialchars

    hidden_by: list[frozenset[str]] = [frozenset()]  # For each group that is open.
    fonts_depth, fonts_end, has_binary = 0, 0, "\\bin" in source
    for token in _TOKEN.finditer(source):
        text, word, causes = token[0], token[1], hidden_by[-1]
        if word == "fonttbl" and not fonts_end:
            fonts_depth, fonts_end = len(hidden_by), token.end() + _LONGEST_FONT_TABLE
        elif len(hidden_by) < fonts_depth:
            fonts_depth = 0
        elif fonts_depth and token.end() > fonts_end:
            raise ValueError("its table of fonts is too long")
        if text == "{":
            hidden_by.append(causes)
        elif text == "}":
            del hidden_by[max(1, len(hidden_by) - 1) :]
        elif word in _SWITCHES or word in _UNSEEN_GROUPS:
            hidden_by[-1], text = causes - {word} if token[2] == "0" else causes | {word}, ""
        elif word == "plain":
            hidden_by[-1] = causes - _SWITCHES
        elif word == "ud":
            hidden_by[-1], text = causes - {"upr"}, ""
        elif word in ("cell", "nestcell"):
            text = "\\par "
        elif text == "\\*":
            text = "" if source.startswith("\\ud", token.end()) else text
        elif causes and (word in (None, "u") or word in specialchars):
            text = ""
        elif word is None and not text.isascii() and not has_binary:
            # Bytes beyond ASCII are in the file's own code page, like escaped ones.
            text = re.sub(r"[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", text)
        # A word's own end may have been the backslash of one that is dropped.
        yield f"{text.rstrip()} " if word and text else text

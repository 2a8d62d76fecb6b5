"""The text of Markdown, without its markup."""

import html
import re
from collections.abc import Callable

_MARKUP: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\A---\n(?:[\w-]+:.*\n|[ \t]+.*\n)+---\n", ""),
    (r"(?m)^ {0,3}(?:```.*|~~~.*|[-=*_]{3,}[ \t]*|\[[^\]\n]+\]: \S+.*)$", ""),
    (r"<!--(?:(?!<!--|-->)[\s\S])*+-->", ""),
    (r"(?m)^\|[-:| ]+\|[ \t]*$", ""),
    (r"(?m)^\|.*\|[ \t]*$", lambda row: "\n\n".join(map(str.strip, re.split(r"(?<!\\)\|", row[0])))),
    (r"(?m)^ {0,3}#{1,6}[ \t]+(.*)$", r"\n\1\n"),
    (r"(?m)^(?: {0,3}> ?)+", ""),
    (r"!?\[([^\[\]\n]*)\]\([^()\n]*\)", r"\1"),
    (r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_`])([^*_`]{1,500}?)(?<=[^\s\\])\1(?![\w*])", r"\2"),
    (r"\\([*_`#|\[\]])", r"\1"),
    (r"\n{3,}", "\n\n"),
)


def without_markup(text: str) -> str:
    for pattern, replacement in _MARKUP:
        text = re.sub(pattern, replacement, text)
    return re.sub(r"&#?\w+;", lambda match: html.unescape(match[0]), text)

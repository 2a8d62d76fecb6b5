"""Part a download from Nexis, Factiva or ProQuest into its articles."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lvm_core.formats.documents.source import SourceDocument

_MONTHS = (
    "jan|ene", "feb|f[ée]v", "m[aä]r", "a[pvb]r", "ma[yi]|mei", "jun|juin",
    "jul|juil", "aug|ao[uû]|ago", "sep", "o[ck]t", "nov", "d[eéi][cz]",
)  # fmt: skip
_DATE = re.compile(
    r"(?:[^\W\d]+,? )?(?:(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]{3,})\.?(?: de)?"
    r"|(?P<month_first>[^\W\d]{3,})\.? (?P<day_second>\d\d?),?) (?P<year>\d{4})\b"
)
_FIELD = re.compile(r"([^\W\d][\w /-]{1,30}):\s*(.*)", re.DOTALL)
_VARIABLES = {
    "byline": "author", "author": "author", "section": "section",
    "publication title": "source", "publication date": "date",
}  # fmt: skip
_NEXIS_HEAD = re.compile(r"(?i)(?:byline|section|length|dateline|highlight):")
_NEXIS_TAIL = re.compile(r"(?i)load-date:|(?-i:LANGUAGE:|GRAPHIC:)|(?:classification|graphic)$")
_FACTIVA_LENGTH = re.compile(r"(?:WC\s+)?[\d,.]+ (?:words|Wörter|mots|palabras|parole)")
_FACTIVA_TAG = re.compile(
    r"(HD|BY|WC|PD|ET|SN|SC|ED|PG|LA|CY|LP|TD|SE|CR|CO|IN|NS|RE|IPC|IPD|PUB|AN|ART|RF|CT)"
)
_PROQUEST_TAIL = re.compile(
    r"(?:Subject|Business indexing term|Location|People|Company / organization|Title|Publication title"
    r"|Credit): "
)
_LONGEST_NAME = 80


class _Article(NamedTuple):
    headline: str
    body: list[str]
    variables: dict[str, str]


def articles_in(name: str, text: str, unwrap: Callable[[str], str]) -> list[SourceDocument]:
    """No articles if the text is no such download. Each is named after its headline."""
    text = text.replace("\xa0", " ")
    for divider, parse in _DOWNLOADS:
        pieces = re.split(rf"\n *+(?:{divider}) *+(?=\n)", f"\n{text}\n")
        articles = [parse(_lines(unwrap(piece))) for piece in pieces] if pieces[1:] else []
        # A cover page comes before the articles, and a notice after. Anything else would be lost.
        if any(articles) and all(articles[1:-1]) and (articles[-1] or len(pieces[-1]) < 2000):
            return [_document(name, article) for article in articles if article]
    return []


def _lines(text: str) -> list[str]:
    return [*filter(None, map(str.strip, text.split("\n")))]


def _document(name: str, article: _Article) -> SourceDocument:
    variables = {**article.variables, "date": _iso_date(article.variables.get("date", ""))}
    title = " ".join(article.headline.split())[:_LONGEST_NAME].strip() or name
    return SourceDocument(title, "\n\n".join([article.headline, *article.body]).strip(), (), variables)


def _iso_date(text: str) -> str:
    """As it stands, if it is in no form that is known."""
    if date := _DATE.match(text):
        for number, month in enumerate(_MONTHS, 1):
            if re.match(month, (date["month"] or date["month_first"]).lower()):
                return f"{date['year']}-{number:02}-{int(date['day'] or date['day_second']):02}"
    return text


def _find(lines: list[str], matches: Callable[[str], object], start: int = 0) -> int:
    """The first such line's number, or the number of lines."""
    return next((number for number in range(start, len(lines)) if matches(lines[number])), len(lines))


def _fields(lines: list[str]) -> dict[str, str]:
    found = (field for line in lines if (field := _FIELD.fullmatch(line)))
    return {_VARIABLES[field[1].lower()]: field[2] for field in found if field[1].lower() in _VARIABLES}


def _nexis_uni(lines: list[str]) -> _Article | None:
    """The headline, the source, the date, some fields, and "Body"."""
    body = _find(lines, "Body".__eq__)
    dates = [number for number in range(2, body) if _DATE.match(lines[number])]
    if body == len(lines) or not dates:
        return None
    # The first article may follow a list of all, with their dates.
    date = next((number for number in dates if number > body - 12), dates[-1])
    variables = {"source": lines[date - 1], "date": lines[date], **_fields(lines[date:body])}
    return _Article(lines[date - 2], lines[body + 1 : _find(lines, _NEXIS_TAIL.match, body)], variables)


def _lexis_nexis(lines: list[str]) -> _Article | None:
    """The source, the date, the headline, and fields in capitals."""
    date, head = _find(lines, _DATE.match), _find(lines, _NEXIS_HEAD.match)
    if not 0 < date < head < len(lines) or not any(line.startswith("LENGTH:") for line in lines):
        return None
    body = _find(lines, lambda line: not _NEXIS_HEAD.match(line), head)
    variables = {"source": lines[date - 1], "date": lines[date], **_fields(lines[head:body])}
    headline = lines[head - 1] if head - 1 > date else ""
    return _Article(headline, lines[body : _find(lines, _NEXIS_TAIL.match, body)], variables)


def _factiva(lines: list[str]) -> _Article | None:
    """The headline, the author, the length, the date, the source, and details down to the copyright."""
    length = _find(lines, _FACTIVA_LENGTH.fullmatch)
    if not 0 < length < len(lines) - 3:
        return None
    if "HD" in lines[:length]:
        return _tagged_factiva(lines)
    details = [
        line for line in lines[length + 1 : length + 12] if not re.fullmatch(r"\d\d?:\d\d.{0,8}", line)
    ]
    body = _find(lines[: length + 14], re.compile(r"(?i)©|\(c\)|copyright").search, length) + 1
    if not details[1:] or not _DATE.match(details[0]) or body > min(len(lines), length + 14):
        return None
    headline = max(
        lines[max(0, length - 3) : length], key=lambda line: (not line.startswith("By "), len(line))
    )
    return _Article(headline, lines[body:], {"source": details[1], "date": details[0]})


def _tagged_factiva(lines: list[str]) -> _Article:
    """With its indexing, each field follows a tag."""
    fields: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if _FACTIVA_TAG.fullmatch(line):
            current = fields.setdefault(line, [])
        else:
            current.append(line)
    tags = {"source": "SN", "date": "PD", "author": "BY", "section": "SE"}
    variables = {name: " ".join(fields[tag]) for name, tag in tags.items() if tag in fields}
    return _Article(" ".join(fields["HD"]), fields.get("LP", []) + fields.get("TD", []), variables)


def _proquest(lines: list[str]) -> _Article | None:
    """The headline, then fields, of which one is the full text."""
    variables = _fields(lines)
    if "source" not in variables:
        return None
    start = _find(lines, lambda line: line.startswith("Full text:"))
    body = [
        line.removeprefix("Full text:").strip()
        for line in lines[start : _find(lines, _PROQUEST_TAIL.match, start)]
    ]
    return _Article(lines[0], [line for line in body if line not in ("", "Not available.")], variables)


_DOWNLOADS = (
    ("End of Document", _nexis_uni),
    (r"\d+ of \d+ DOCUMENTS?", _lexis_nexis),
    ("Do[ck]umento? [A-Za-z0-9]{20,30}", _factiva),
    ("_{40,}", _proquest),
)
"""The line between articles, and how to read one."""

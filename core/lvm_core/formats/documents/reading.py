"""The running text of plain text, Markdown, Word, PDF and RTF files, with its paragraphs kept."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lvm_core.errors import InputError
from lvm_core.formats.documents.pdf import pdf_text
from lvm_core.formats.files import open_archive, parse_xml, read_text
from lvm_core.formats.limits import check_file
from lvm_core.progress import SILENT, Progress
from lvm_core.text.wrapping import unwrap

MARKDOWN = (".md", ".markdown")
DOCUMENTS = (".txt", ".text", *MARKDOWN, ".docx", ".pdf", ".rtf")

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\ufeff\ufffe\uffff]")
# striprtf skips a group from a starred word on. It would keep deleted text, and a link's address.
_RTF_UNSEEN = re.compile(r"(\{(?:\\[a-z]++-?\d*+|\\\*|\s)*?)(\\(?:deleted|fldinst)\b)")
_RTF_CELL_END = re.compile(r"(?<!\\)\\(?:nest)?cell\b")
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


class DocumentText(NamedTuple):
    text: str
    """Empty for a file without any, such as a scanned PDF."""
    scanned_pages: Sequence[int]


def read_document(path: Path, encoding: str | None = None, progress: Progress = SILENT) -> DocumentText:
    check_file(path)
    scanned: list[int] = []
    match path.suffix.lower():
        case ".docx":
            text = unwrap(_word_text(path))
        case ".pdf":
            text, scanned = pdf_text(path, progress)
            text = unwrap(text, always=True)
        case ".rtf":
            text = _rtf_text(path)
        case suffix if suffix in MARKDOWN:
            text = unwrap(_without_markup(read_text(path, encoding)), always=True)
        case _:
            text = unwrap(read_text(path, encoding))
    return DocumentText(_CONTROLS.sub("", text).replace("\f", "\n").replace("\v", "\n").strip(), scanned)


def _without_markup(text: str) -> str:
    for pattern, replacement in _MARKUP:
        text = re.sub(pattern, replacement, text)
    return re.sub(r"&#?\w+;", lambda match: html.unescape(match[0]), text)


def _word_text(path: Path) -> str:
    """As it reads with all changes accepted: the body with its tables and text boxes, then the notes."""
    with open_archive(path, "a Word file") as archive:
        bodies = [name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name)]
        notes = [name for name in ("word/footnotes.xml", "word/endnotes.xml") if name in archive.namelist()]
        if not bodies:
            raise InputError(f"{path.name}: this is not a Word file.")
        parts = [parse_xml(archive.read(name), path.name) for name in [bodies[0], *notes]]
    text = "".join(piece for part in parts for piece in _word_pieces(part))
    return "\n\n".join(paragraph.strip() for paragraph in text.split("\f") if paragraph.strip())


def _word_pieces(element: Any) -> Iterator[str]:
    """A form feed stands between paragraphs."""
    marks = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
    for child in element:
        tag = child.tag.rpartition("}")[2]
        if tag == "t":
            yield child.text or ""
        elif tag in marks:
            yield marks[tag]
        elif tag not in ("del", "moveFrom", "Fallback", "pPr", "rPr", "rt") and not _is_hidden(child):
            yield "\f" * (tag == "txbxContent")
            yield from _word_pieces(child)
            if tag == "p" and child.find("{*}pPr/{*}rPr/{*}del") is None:
                yield "\f"


def _is_hidden(run: Any) -> bool:
    mark = run.find("{*}rPr/{*}vanish")
    return mark is not None and not {"0", "false", "off"} & {*mark.values()}


def _rtf_text(path: Path) -> str:
    from striprtf.striprtf import rtf_to_text

    source = read_text(path, "latin-1")
    if "{\\rtf" not in source[:20]:
        raise InputError(f"{path.name}: this is not an RTF file.")
    source = _RTF_CELL_END.sub(r"\\par", _RTF_UNSEEN.sub(r"\1\\*\2", source))
    try:
        text = rtf_to_text(source)
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path.name}: the RTF file cannot be read ({error}).") from None
    # RTF gives an emoji as its two UTF-16 halves.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return "\n\n".join(line.strip() for line in text.split("\n") if line.strip())

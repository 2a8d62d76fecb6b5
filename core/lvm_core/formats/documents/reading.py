"""The documents in a file of text, Markdown, Word, PDF, RTF or captions, with their paragraphs kept."""

import re
from functools import partial
from pathlib import Path

from lvm_core.errors import InputError
from lvm_core.formats.documents.captions import captions_in
from lvm_core.formats.documents.markdown import without_markup
from lvm_core.formats.documents.news import articles_in
from lvm_core.formats.documents.pdf import pdf_text
from lvm_core.formats.documents.rtf import rtf_text
from lvm_core.formats.documents.source import SourceDocument
from lvm_core.formats.documents.transcripts import transcript_in, without_times
from lvm_core.formats.documents.word import WordFile
from lvm_core.formats.files import decode, detect_encoding, encoding_remark, plain_line_ends
from lvm_core.formats.limits import check_file
from lvm_core.formats.summary import Summary
from lvm_core.progress import SILENT, Progress
from lvm_core.text.wrapping import unwrap
from lvm_core.wording import counted

SCANNED = "with no text, probably scanned and in need of text recognition (OCR)"

_MARKDOWN, _CAPTIONS = (".md", ".markdown"), (".vtt", ".srt")
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\ufeff\ufffe\uffff]")
"""With a terminal's colours, which speech recognisers print."""


def read_documents(
    path: Path,
    name: str,
    encoding: str | None,
    summary: Summary,
    progress: Progress = SILENT,
    as_plain_text: bool = False,
) -> list[SourceDocument]:
    """One, or each article of a news download, or none if the file has no text.

    `as_plain_text` looks for no speakers, times or articles.
    """
    suffix, text = path.suffix.lower(), file_text(path, encoding, summary, progress)
    join_lines = str if suffix == ".rtf" else partial(unwrap, always=suffix in (".pdf", *_MARKDOWN))
    if as_plain_text and suffix not in _CAPTIONS:
        return [SourceDocument(name, join_lines(text).strip())] if text else []
    found = captions_in(name, text, suffix in _CAPTIONS)
    if not found and suffix in _CAPTIONS and text.partition("\n")[2]:
        raise InputError(f"{path.name}: no caption has its times, as in “00:00:01.000 --> 00:00:04.000”.")
    if not found and (articles := articles_in(name, text, join_lines)):
        summary.remarks.append(f"{path.name}: a news download of {counted(len(articles), 'article')}.")
        return [article for article in articles if article.text]
    if suffix not in _CAPTIONS:
        found = (
            found
            or transcript_in(name, text, join_lines)
            or SourceDocument(name, join_lines(without_times(text)).strip())
        )
    return [found] if found and found.text else []


def file_text(path: Path, encoding: str | None, summary: Summary, progress: Progress = SILENT) -> str:
    """With its lines as they are."""
    check_file(path)
    match path.suffix.lower():
        case ".docx":
            file = WordFile(path)
            if file.has_embedded_files():
                raise InputError(
                    f"{path.name}: it holds text in another format. Open it in Word, and save it."
                )
            text = file.text()
        case ".pdf":
            text, scanned = pdf_text(path, progress)
            summary.skip(path.name, SCANNED, "page", scanned if text else ())
        case ".rtf":
            text = rtf_text(path)
        case suffix:
            data = path.read_bytes()
            encoding = encoding or detect_encoding(data, path.name)
            text = plain_line_ends(decode(data, path.name, encoding))
            summary.remarks += encoding_remark(path.name, encoding)
            text = without_markup(text) if suffix in _MARKDOWN else text
    return _CONTROLS.sub("", text).replace("\f", "\n").replace("\v", "\n").strip()

"""The text of a PDF, without what only belongs to its pages."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.formats.documents.right_to_left import RIGHT_TO_LEFT, reordered_lines
from lvm_core.formats.files import plain_line_ends
from lvm_core.progress import Progress

_PDFIUM = threading.Lock()  # It is not safe on two threads at once.
_FEWEST_LETTERS, _MOST_UNNAMED = 0.05, 0.005
"""Of a page, to be read from the right; and of such letters, to be read at all."""
_HYPHEN_AT_LINE_END = re.compile(r"[\x02\ufffe]\n?")


def pdf_text(path: Path, progress: Progress) -> tuple[str, list[int]]:
    """Its lines, and the numbers of the pages that have pictures and no text."""
    import pypdfium2

    pages, scanned = [], []
    try:
        with _PDFIUM, pypdfium2.PdfDocument(path) as pdf:
            for number in progress.over(range(len(pdf))):
                with closing(pdf[number]) as page:
                    pages.append(_page_lines(page))
                    if not pages[-1] and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                        scanned.append(number + 1)
    except pypdfium2.PdfiumError:
        raise InputError(f"{path.name}: the file is damaged, has a password, or is not a PDF.") from None
    text = "\n".join(line for lines in _without_running_heads(pages) for line in lines)
    if text.count("\ufffd") > _MOST_UNNAMED * len(RIGHT_TO_LEFT.findall(text)) > 0:
        raise InputError(
            f"{path.name}: its fonts do not say which letters they draw, so words would be garbled. Use "
            f"the file "
            "that the PDF was made from, or text recognition (OCR)."
        )
    return text, scanned


def _page_lines(page: Any) -> list[str]:
    text_page = page.get_textpage()
    text = plain_line_ends(text_page.get_text_range()).strip()
    if _FEWEST_LETTERS * len(text) < len(RIGHT_TO_LEFT.findall(text)) and not page.get_rotation():
        text = "\n".join(reordered_lines(text_page))
    return _HYPHEN_AT_LINE_END.sub("-\n", text).splitlines()


def _without_running_heads(pages: list[list[str]]) -> Iterator[list[str]]:
    """A page's number, or a line that heads or ends most pages, would cut a sentence that runs on."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    edges = Counter(edge for lines in pages if lines[6:] for edge in {*map(shape, lines[:2] + lines[-2:])})
    running = {"0", *(edge for edge, times in edges.items() if times >= max(3, len(pages) / 2))}
    running = {edge for edge in running if not edge.endswith((".", "!", "?"))}
    for lines in pages:
        yield [line for n, line in enumerate(lines) if 2 <= n < len(lines) - 2 or shape(line) not in running]

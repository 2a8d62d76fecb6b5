"""Write quotations with their sources and highlights, as a Word file or a workbook."""

import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lvm_core.errors import InputError
from lvm_core.formats.documents.right_to_left import RIGHT_TO_LEFT
from lvm_core.formats.documents.xml_text import DECLARATION, element, escaped
from lvm_core.formats.files import check_output, replacing
from lvm_core.progress import SILENT, Progress

QUOTATION_OUTPUTS = (".docx", ".xlsx")

_EXCEL_ROWS, _EXCEL_CELL_LENGTH = 1_048_576, 32_767
_SCHEMAS = "http://schemas.openxmlformats.org"
_WORD = {"xmlns:w": f"{_SCHEMAS}/wordprocessingml/2006/main"}
_TYPEFACE = '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>'
_USUAL_SIZE = '<w:sz w:val="22"/>'
_STYLES = {
    "Title": ('<w:spacing w:after="160"/>', '<w:b/><w:sz w:val="36"/>'),
    "Quote": ('<w:keepNext/><w:spacing w:before="280" w:after="40"/><w:ind w:left="567" w:right="567"/>', ""),
    "Source": (
        '<w:spacing w:after="20"/><w:ind w:left="567"/>',
        '<w:color w:val="555555"/><w:sz w:val="18"/>',
    ),
}


class Highlight(NamedTuple):
    start: int
    end: int
    colour: str
    is_coders: bool = False
    """What a coder marked is underlined. Any other highlight is bold."""


class Quotation(NamedTuple):
    text: str
    highlights: Sequence[Highlight]
    source: str
    """As it would be cited."""
    details: Mapping[str, str]
    """The same headings for every quotation. Only a workbook has them."""
    remarks: Mapping[str, str]
    """Likewise: each coder's codes, and the memos."""


class _Run(NamedTuple):
    text: str
    colour: str = ""
    is_bold: bool = False
    is_underlined: bool = False


def write_quotations(
    path: Path, title: str, legend: str, quotations: Sequence[Quotation], progress: Progress = SILENT
) -> None:
    check_output(path, suffixes=QUOTATION_OUTPUTS)
    with replacing(path) as temporary:
        if path.suffix.lower() == ".docx":
            _write_word(temporary, title, legend, quotations, progress)
        else:
            _write_workbook(temporary, path.name, quotations, progress)


def _runs(quotation: Quotation) -> Iterator[_Run]:
    """Where highlights overlap, the shortest gives the colour."""
    waiting, present = sorted(quotation.highlights, reverse=True), list[Highlight]()
    edges = {0, len(quotation.text), *(edge for highlight in waiting for edge in highlight[:2])}
    for start, end in pairwise(sorted(edges)):
        while waiting and waiting[-1].start <= start:
            present.append(waiting.pop())
        present = [highlight for highlight in present if highlight.end > start]
        colour = min(present, key=lambda own: own.end - own.start).colour if present else ""
        kinds = {highlight.is_coders for highlight in present}
        yield _Run(quotation.text[start:end], colour, False in kinds, True in kinds)


def _mixed(colour: str, shade: int, share: float) -> str:
    """As "rrggbb", with this share of black (0) or white (255)."""
    return bytes(round(part + share * (shade - part)) for part in bytes.fromhex(colour[1:])).hex()


def _write_word(
    path: Path, title: str, legend: str, quotations: Sequence[Quotation], progress: Progress
) -> None:
    body = [_paragraph("Title", [_Run(title)]), _paragraph("Normal", [_Run(legend)])]
    for quotation in progress.over(quotations, "Writing the passages"):
        notes = [quotation.source, *(f"{name}: {text}" for name, text in quotation.remarks.items() if text)]
        body += [
            _paragraph("Quote", [*_runs(quotation)]),
            *(_paragraph("Source", [_Run(note)]) for note in notes),
        ]
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name}"><w:name w:val="{name}"/><w:qFormat/>'
        f"<w:pPr>{layout}</w:pPr><w:rPr>{_TYPEFACE}{font or _USUAL_SIZE}</w:rPr></w:style>"
        for name, (layout, font) in {"Normal": ("", ""), **_STYLES}.items()
    )
    kinds = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = (
        element(
            "Default",
            Extension="rels",
            ContentType="application/vnd.openxmlformats-package.relationships+xml",
        )
        + element("Override", PartName="/word/document.xml", ContentType=f"{kinds}.document.main+xml")
        + element("Override", PartName="/word/styles.xml", ContentType=f"{kinds}.styles+xml")
    )
    members = {
        "[Content_Types].xml": element("Types", types, xmlns=f"{_SCHEMAS}/package/2006/content-types"),
        "_rels/.rels": _relationship("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": _relationship("styles", "styles.xml"),
        "word/styles.xml": element("w:styles", styles, **_WORD),
        "word/document.xml": element("w:document", element("w:body", "".join(body)), **_WORD),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in members.items():
            archive.writestr(name, DECLARATION + xml)


def _relationship(kind: str, target: str) -> str:
    link = element(
        "Relationship", Id="rId1", Type=f"{_SCHEMAS}/officeDocument/2006/relationships/{kind}", Target=target
    )
    return element("Relationships", link, xmlns=f"{_SCHEMAS}/package/2006/relationships")


def _paragraph(style: str, runs: Sequence[_Run]) -> str:
    first_letter = next((letter for run in runs for letter in run.text if letter.isalpha()), "")
    is_reversed = bool(RIGHT_TO_LEFT.match(first_letter))
    xml = f'<w:pPr><w:pStyle w:val="{style}"/>{"<w:bidi/>" * is_reversed}</w:pPr>'
    for run in runs:
        font = "<w:b/><w:bCs/>" * run.is_bold + '<w:u w:val="single"/>' * run.is_underlined
        font += (
            f'<w:shd w:val="clear" w:color="auto" w:fill="{_mixed(run.colour, 255, 0.7)}"/>'
            if run.colour
            else ""
        )
        font += "<w:rtl/>" * bool(is_reversed and RIGHT_TO_LEFT.search(run.text))
        lines = (f'<w:t xml:space="preserve">{escaped(line)}</w:t>' for line in run.text.split("\n"))
        xml += f"<w:r><w:rPr>{font}</w:rPr>{'<w:br/>'.join(lines)}</w:r>"
    return element("w:p", xml)


def _write_workbook(path: Path, name: str, quotations: Sequence[Quotation], progress: Progress) -> None:
    import xlsxwriter

    cells = (text for own in quotations for text in (own.text, *own.details.values(), *own.remarks.values()))
    if len(quotations) >= _EXCEL_ROWS or any(len(text) > _EXCEL_CELL_LENGTH for text in cells):
        raise InputError(f"{name}: the passages are too many or too long for Excel. Write a .docx instead.")
    try:
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
            _fill(workbook, quotations, progress)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _fill(workbook: Any, quotations: Sequence[Quotation], progress: Progress) -> None:
    sheet, wrapped = (
        workbook.add_worksheet("Passages"),
        workbook.add_format({"text_wrap": True, "valign": "top"}),
    )

    @cache
    def font(colour: str, is_bold: bool, is_underlined: bool) -> Any:
        shade = f"#{_mixed(colour or '#000000', 0, 0.35)}"  # Excel cannot tint a part of a cell.
        return workbook.add_format({"font_color": shade, "bold": is_bold, "underline": is_underlined})

    header = ["text", *quotations[0].details, *quotations[0].remarks] if quotations else ["text"]
    sheet.set_column(0, 0, 80)
    sheet.set_column(1, len(header), 20)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(quotations), len(header) - 1)

    def write(row: int, column: int, runs: Sequence[_Run]) -> None:
        # A rich string needs two pieces, and only in one is a text such as "<r>…</r>" safe from XlsxWriter.
        first, *rest = runs
        pieces = [
            run
            for run in (first._replace(text=first.text[:1]), first._replace(text=first.text[1:]), *rest)
            if run.text
        ]
        if pieces[1:] and (first.colour or first.is_bold or rest or first.text.startswith("<r>")):
            fragments = (part for run in pieces for part in (font(*run[1:]), run.text))
            sheet.write_rich_string(row, column, *fragments, wrapped)
        elif first.text:
            sheet.write_string(row, column, first.text, wrapped)

    for column, heading in enumerate(header):
        write(0, column, [_Run(heading, is_bold=True)])
    for row, quotation in enumerate(progress.over(quotations, "Writing the passages"), 1):
        write(row, 0, [*_runs(quotation)] or [_Run("")])
        for column, text in enumerate([*quotation.details.values(), *quotation.remarks.values()], 1):
            write(row, column, [_Run(text)])

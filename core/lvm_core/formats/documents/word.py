"""The text of a Word file, as it reads with all changes accepted."""

import re
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.formats.files import open_archive, parse_member

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "rt")


class WordFile:
    def __init__(self, path: Path) -> None:
        with open_archive(path, "a Word file") as archive:
            names = archive.namelist()
            bodies = [name for name in names if re.fullmatch(r"word/document\d*\.xml", name)]
            if not bodies:
                raise InputError(f"{path.name}: this is not a Word file.")
            notes = [name for name in ("word/footnotes.xml", "word/endnotes.xml") if name in names]
            self._body, *self._notes = (
                parse_member(archive, name, path.name) for name in [bodies[0], *notes]
            )
            styles = parse_member(archive, "word/styles.xml", path.name) if "word/styles.xml" in names else ()
        self._hidden_styles = {_attribute(s, "styleId") for s in styles if _is_on(s.find("{*}rPr/{*}vanish"))}

    def text(self) -> str:
        """The body with its tables and text boxes, then the notes."""
        return "\n\n".join(p for part in (self._body, *self._notes) for p in self._paragraphs(part))

    def table_rows(self) -> list[list[str]]:
        rows = self._body.iterfind("{*}body/{*}tbl/{*}tr")
        return [["\n".join(self._paragraphs(cell)) for cell in row.iterfind("{*}tc")] for row in rows]

    def has_embedded_files(self) -> bool:
        """Word takes their text in only once it has opened and saved the file."""
        return any(_attribute(chunk, "id") for chunk in self._body.iter("{*}altChunk"))

    def _paragraphs(self, root: Any) -> list[str]:
        """A text box follows the paragraph that holds it, so as not to cut a sentence."""
        from lxml import etree

        pieces: list[list[str]] = [[]]  # Of the body, and of each text box that is open.
        boxes: list[list[str]] = [[]]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag = element.tag.rpartition("}")[2]
            if event == "end":
                if tag == "txbxContent":
                    box = pieces.pop() + boxes.pop()
                    boxes[-1] += box
                elif tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None:
                    pieces[-1] += ["\f", *boxes[-1]]
                    boxes[-1] = []
            elif tag == "t" or tag in _MARKS:
                pieces[-1].append(_MARKS.get(tag, element.text or ""))
            elif tag == "txbxContent":
                pieces.append([])
                boxes.append([])
            elif tag in _UNSEEN or (tag in ("r", "p", "sdt") and self._is_hidden(element)):
                walk.skip_subtree()
        return [*filter(None, map(str.strip, "".join([*pieces[0], "\f", *boxes[0]]).split("\f")))]

    def _is_hidden(self, element: Any) -> bool:
        """Hidden text, or a form's prompt such as "Click here to enter text"."""
        if (own := element.find("{*}rPr/{*}vanish")) is not None:
            return _is_on(own)
        styles = (
            element.find(path) for path in ("{*}rPr/{*}rStyle", "{*}pPr/{*}pStyle") if self._hidden_styles
        )
        return _is_on(element.find("{*}sdtPr/{*}showingPlcHdr")) or any(
            style is not None and _attribute(style, "val") in self._hidden_styles for style in styles
        )


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _is_on(switch: Any) -> bool:
    return switch is not None and _attribute(switch, "val") not in ("0", "false", "off")

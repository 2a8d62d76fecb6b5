"""Parse a REFI-QDA project or codebook, leniently."""

import codecs
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Document
from lvm_core.errors import InputError
from lvm_core.formats.files import decode, open_archive, parse_member, parse_xml, plain_line_ends
from lvm_core.formats.limits import MAX_UNPACKED_BYTES, check_file
from lvm_core.formats.refi.offsets import StoredText, best_counting, locate
from lvm_core.formats.refi.project import EXAMPLES, ONE_OF, Code, Fact, Passage, QdaProject
from lvm_core.formats.refi.record import NOTE_NAME, ORIGIN, parse_record
from lvm_core.progress import SILENT, Progress

_PROGRAMS = re.compile(r"(nvivo|atlas\.?ti|maxqda)[\s\d.]*", re.IGNORECASE)
_COLOUR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})")
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


def read_project(path: Path, encoding: str | None = None, progress: Progress = SILENT) -> QdaProject:
    if path.suffix.lower() == ".qdc":
        check_file(path)
        return QdaProject(
            path.name, _codebook(_root(parse_xml(path.read_bytes(), path.name), path.name), path.name)
        )
    with open_archive(path, "a REFI-QDA project") as archive:
        found = [n for n in archive.namelist() if n.lower().endswith(".qde") and "__MACOSX" not in n]
        if len(found) != 1:
            raise InputError(
                f"{path.name}: a REFI-QDA project holds one .qde file, and this has {len(found)}."
            )
        root = _root(parse_member(archive, found[0], path.name), path.name)
        return _Reader(root, archive, path.name, encoding).project(progress)


def _root(root: Any, name: str) -> Any:
    if _tag(root) not in ("Project", "CodeBook"):
        raise InputError(f"{name}: this is not a REFI-QDA project or codebook.")
    return root


def _tag(element: Any) -> str:
    return element.tag.rpartition("}")[2]


def _guid(element: Any, attribute: str = "guid") -> str:
    return "" if element is None else element.get(attribute, "").strip("{} ").lower()


def _name(element: Any, unnamed: str) -> str:
    return " ".join(element.get("name", "").split()) or unnamed


def _codebook(root: Any, source: str) -> dict[str, Code]:
    codes: dict[str, Code] = {}
    sets = {
        _guid(member) or _guid(member, "targetGUID"): name.removeprefix(ONE_OF)
        for member in root.iterfind("{*}Sets/{*}Set/{*}MemberCode")
        if (name := _name(member.getparent(), "")).startswith(ONE_OF)
    }
    for element in root.iter("{*}Code"):
        parent = _guid(element.getparent()) if _tag(element.getparent()) == "Code" else None
        colour = _COLOUR.fullmatch(element.get("color", "").lower())
        description = plain_line_ends(element.findtext("{*}Description", ""))
        definition, _, examples = f"\n\n{description}".partition(f"\n\n{EXAMPLES}")
        code = Code(
            _guid(element),
            parent,
            _name(element, "unnamed code"),
            definition.strip(),
            examples,
            "#" + "".join(digit * (6 // len(colour[1])) for digit in colour[1]) if colour else "",
            element.get("isCodable", "").lower() not in ("false", "0"),
            sets.get(_guid(element), ""),
        )
        if codes.setdefault(code.guid, code) is not code:
            raise InputError(f"{source}: the codes “{codes[code.guid].name}” and “{code.name}” share a GUID.")
    return codes


class _Source(NamedTuple):
    element: Any
    selections: list[Any]
    stored: StoredText


class _Reader:
    def __init__(self, root: Any, archive: zipfile.ZipFile, name: str, encoding: str | None) -> None:
        self.root, self.archive = root, archive
        self.result = QdaProject(name, _codebook(root, name))
        self.is_ours = root.get("origin") == ORIGIN
        self.encoding = "utf-8" if self.is_ours else encoding
        self.members = {_file_name(member.filename): member for member in archive.infolist()}
        self.unpacked = 0
        self.users = self._users()
        self.variables = {_guid(e): _name(e, "variable") for e in root.iterfind("{*}Variables/{*}Variable")}
        self.places: dict[str, tuple[int, int, int]] = {}
        """The document, start and end of each source and selection, by GUID."""

    def project(self, progress: Progress) -> QdaProject:
        result, elements = self.result, self.root.findall("{*}Sources/*")
        sources = [s for e in progress.between(0, 0.5).over(elements) for s in self._sources_of(e)]
        if not self.is_ours:
            result.counting = best_counting(
                [source.stored for source in sources], self.root.get("origin", "")
            )
        for source in progress.between(0.5, 1).over(sources):
            self._add(source)
        for case in self.root.iterfind("{*}Cases/{*}Case"):
            for reference in (*case.iterfind("{*}SourceRef"), *case.iterfind("{*}SelectionRef")):
                if place := self.places.get(_guid(reference, "targetGUID")):
                    self._add_facts(case, place)
        result.coding_count = sum(1 for element in elements for _ in element.iter("{*}Coding"))
        for note in self.root.iterfind("{*}Notes/{*}Note"):
            if note.get("name") == NOTE_NAME and (stored := self._text(note)):
                result.record = parse_record(stored[0], result.documents, result.name)
                if not result.record:
                    result.remarks.append(
                        f"its documents changed after {ORIGIN} wrote it, so sentences are found anew. Which "
                        "of them were read, or picked by the model, is no longer known."
                    )
        return result

    def _users(self) -> dict[str, str]:
        """Two people of one name are told apart by a number."""
        users, seen = {}, Counter[str]()
        for number, user in enumerate(self.root.iterfind("{*}Users/{*}User"), 1):
            name = _name(user, user.get("id") or f"coder {number}")
            seen[name_key(name)] += 1
            if self.is_ours or not _PROGRAMS.fullmatch(name):
                users[_guid(user)] = name if seen[name_key(name)] == 1 else f"{name} ({seen[name_key(name)]})"
        return users

    def _text(self, element: Any) -> tuple[str, bool] | None:
        """The text, and whether it had a byte-order mark. Only the archive is ever looked in."""
        path = element.get("plainTextPath", "")
        is_inside = path.lower().startswith("internal:") or ":" not in path
        if path and is_inside and (member := self.members.get(_file_name(path))):
            self.unpacked += member.file_size
            if self.unpacked > MAX_UNPACKED_BYTES:
                raise InputError(f"{self.result.name}: its sources together are past the limit on size.")
            data = self.archive.read(member)
            place = f"{self.result.name}, source “{_name(element, path)}”"
            return decode(data, place, self.encoding), data.startswith(_BYTE_ORDER_MARKS)
        content = element.findtext("{*}PlainTextContent")
        return None if content is None else (content.removeprefix("\ufeff"), content.startswith("\ufeff"))

    def _sources_of(self, element: Any) -> Iterator[_Source]:
        holders = [element, *element.iterfind("{*}Representation"), *element.iterfind("{*}Transcript")]
        texts = [(holder, found) for holder in holders if (found := self._text(holder))]
        texts = [(holder, found) for holder, found in texts if found[0].strip() or self.is_ours]
        name, used = _name(element, "unnamed"), set()
        for holder, (text, had_mark) in texts:
            selections = [
                *holder.iterfind("{*}PlainTextSelection"),
                *holder.iterfind("{*}TranscriptSelection"),
            ]
            points = {_guid(point): point.get("position") for point in holder.iterfind("{*}SyncPoint")}
            spans = np.array([_span(selection, points) for selection in selections], np.int64).reshape(-1, 2)
            used |= {element, holder, *selections}
            yield _Source(holder, selections, StoredText(text, had_mark, spans))
        if not texts:
            self.result.skipped["source", "with no text inside the project"].append(name)
        reason = "of a picture, a recording or a part of a page" if texts else "in a source with no text"
        for coding in element.iter("{*}Coding"):
            if coding.getparent() not in used:
                self.result.skipped["coding", reason].append(f"in {name}")

    def _add(self, source: _Source) -> None:
        holder, text = source.element, source.stored.text
        owners = [holder] if _tag(holder) == "TextSource" else [holder.getparent(), holder]
        document, name = len(self.result.documents), _name(owners[0], "unnamed")
        spans = source.stored.spans
        if not self.is_ours:
            text, spans = plain_line_ends(text), locate(source.stored, self.result.counting)[0]
        self.result.documents.append(Document(name, text))
        stretches = zip(
            [*owners, *source.selections], [(0, len(text))] * len(owners) + spans.tolist(), strict=True
        )
        for element, (start, end) in stretches:
            self.places[_guid(element)] = document, start, end
            self._add_facts(element, (document, start, end))
            for coding in element.iterfind("{*}Coding"):
                code = _guid(coding.find("{*}CodeRef"), "targetGUID")
                # A selection's maker stands in only for a coding that names nobody.
                user = _guid(coding, "creatingUser") or _guid(element, "creatingUser")
                self.result.passages.append(Passage(document, start, end, code, self.users.get(user, "")))

    def _add_facts(self, element: Any, place: tuple[int, int, int]) -> None:
        for entry in element.iterfind("{*}VariableValue"):
            variable = self.variables.get(_guid(entry.find("{*}VariableRef"), "targetGUID"))
            value = "".join(entry.itertext()).strip()
            if variable and value:
                self.result.facts.append(Fact(*place, variable, value))


def _file_name(path: str) -> str:
    return PurePosixPath(unquote(path).replace("\\", "/")).name.casefold()


def _span(selection: Any, points: dict[str, str]) -> list[int]:
    """Empty where the offsets make no sense."""
    start = selection.get("startPosition") or points.get(_guid(selection, "fromSyncPoint")) or ""
    end = selection.get("endPosition") or points.get(_guid(selection, "toSyncPoint")) or ""
    edges = [edge.strip() for edge in (start, end)]
    return [*map(int, edges)] if all(re.fullmatch(r"\+?[0-9]{1,12}", edge) for edge in edges) else [0, 0]

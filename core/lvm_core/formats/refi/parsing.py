"""Parse a REFI-QDA project or codebook, leniently."""

import codecs
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Document
from lvm_core.errors import InputError
from lvm_core.formats.files import (
    decode,
    open_archive,
    parse_member,
    parse_xml,
    plain_line_ends,
    unpacking_limit,
)
from lvm_core.formats.limits import check_file
from lvm_core.formats.refi.cases import Stretch, add_cases, group_values, values_in
from lvm_core.formats.refi.elements import description_of, guid_in, name_of, referred_to, tag_of
from lvm_core.formats.refi.offsets import StoredText, best_counting, locate
from lvm_core.formats.refi.project import (
    EXAMPLES,
    ONE_OF,
    ORIGIN,
    QdaCode,
    QdaMemo,
    QdaPassage,
    QdaProject,
    QdaValue,
)
from lvm_core.formats.refi.record import NOTE_NAME, parse_record
from lvm_core.progress import SILENT, Progress

_PROGRAMS = re.compile(r"(nvivo|atlas\.?ti|maxqda)[\s\d.]*", re.IGNORECASE)
_COLOUR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})")
_OFFSETS = re.compile(r"\s*\+?([0-9]{1,12})\s*,\s*\+?([0-9]{1,12})\s*")
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


def read_refi(path: Path, encoding: str | None = None, progress: Progress = SILENT) -> QdaProject:
    if path.suffix.lower() == ".qdc":
        check_file(path)
        return QdaProject(path.name, _codebook(parse_xml(path.read_bytes(), path.name), path.name))
    with open_archive(path, "a REFI-QDA project") as archive:
        found = [n for n in archive.namelist() if n.lower().endswith(".qde") and "__MACOSX" not in n]
        if len(found) != 1:
            raise InputError(
                f"{path.name}: a REFI-QDA project holds one .qde file, and this has {len(found)}."
            )
        return _Reader(parse_member(archive, found[0], path.name), archive, path, encoding).project(progress)


def _codebook(root: Any, source: str) -> dict[str, QdaCode]:
    if tag_of(root) not in ("Project", "CodeBook"):
        raise InputError(f"{source}: this is not a REFI-QDA project or codebook.")
    codes: dict[str, QdaCode] = {}
    sets = {
        guid_in(member) or guid_in(member, "targetGUID"): name.removeprefix(ONE_OF)
        for member in root.iterfind("{*}Sets/{*}Set/{*}MemberCode")
        if (name := name_of(member.getparent())).startswith(ONE_OF)
    }
    for element in root.iter("{*}Code"):
        colour = _COLOUR.fullmatch(element.get("color", "").lower())
        description = plain_line_ends(description_of(element))
        definition, _, examples = f"\n\n{description}".partition(f"\n\n{EXAMPLES}")
        code = QdaCode(
            guid_in(element),
            guid_in(element.getparent()) if tag_of(element.getparent()) == "Code" else None,
            name_of(element, "unnamed code"),
            definition.strip(),
            examples,
            "#" + "".join(digit * (6 // len(colour[1])) for digit in colour[1]) if colour else "",
            element.get("isCodable", "").lower() not in ("false", "0"),
            sets.get(guid_in(element), ""),
        )
        if codes.setdefault(code.guid, code) is not code:
            raise InputError(f"{source}: the codes “{codes[code.guid].name}” and “{code.name}” share a GUID.")
    return codes


class _Source(NamedTuple):
    element: Any
    selections: list[Any]
    stored: StoredText


class _Reader:
    def __init__(self, root: Any, archive: zipfile.ZipFile, path: Path, encoding: str | None) -> None:
        self.root, self.archive = root, archive
        self.result = QdaProject(path.name, _codebook(root, path.name))
        self.is_ours = root.get("origin") == ORIGIN
        self.encoding = "utf-8" if self.is_ours else encoding
        self.members = {_file_name(member.filename): member for member in archive.infolist()}
        self.bytes_left = unpacking_limit(path)
        self.users = self._users()
        self.variables = {
            guid_in(e): name_of(e, "variable") for e in root.iterfind("{*}Variables/{*}Variable")
        }
        self.stretches: dict[str, Stretch] = {}
        """Of each source and selection, by GUID."""
        notes = root.findall("{*}Notes/{*}Note")
        self.notes = {guid_in(note): note for note in notes if note.get("name") != NOTE_NAME}
        self.records = [note for note in notes if note.get("name") == NOTE_NAME]
        self.used_notes: dict[str, str] = {}
        self.linked: dict[str, list[str]] = defaultdict(list)
        for link in root.iterfind("{*}Links/{*}Link"):
            ends = guid_in(link, "originGUID"), guid_in(link, "targetGUID")
            for note, other in ends, ends[::-1]:
                self.linked[other] += [note] * (note in self.notes)

    def project(self, progress: Progress) -> QdaProject:
        result, elements = self.result, self.root.findall("{*}Sources/*")
        sources = [s for e in progress.between(0, 0.5).over(elements) for s in self._sources_of(e)]
        if not self.is_ours:
            stored = [source.stored for source in sources]
            result.counting = best_counting(stored, self.root.get("origin", ""))
        for source in progress.between(0.5, 1).over(sources):
            self._add(source)
        result.coding_count = sum(1 for element in elements for _ in element.iter("{*}Coding"))
        add_cases(result, self.root, self.variables, self.stretches)
        result.values += group_values(self.root, self.stretches)
        for code in self.root.iter("{*}Code"):
            self._add_notes(code, QdaMemo(None, 0, 0, guid_in(code), "", ""))
        unused = [
            name_of(note, "unnamed") for guid, note in self.notes.items() if guid not in self.used_notes
        ]
        result.skipped["memo", "on no text and no code"] += unused
        for stored_record in filter(None, map(self._text, self.records[:1])):
            result.record = parse_record(stored_record[0], result)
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
            name = name_of(user, user.get("id") or f"coder {number}")
            seen[key := name_key(name)] += 1
            if self.is_ours or not _PROGRAMS.fullmatch(name):
                users[guid_in(user)] = name if seen[key] == 1 else f"{name} ({seen[key]})"
        return users

    def _maker(self, element: Any) -> str:
        return self.users.get(guid_in(element, "creatingUser"), "")

    def _spend(self, size: int) -> None:
        """Many sources may name one file, and many selections one note."""
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise InputError(
                f"{self.result.name}: its sources and memos together are past the limit on size."
            )

    def _text(self, element: Any) -> tuple[str, bool] | None:
        """The text, and whether it had a byte-order mark. Only the archive is ever looked in."""
        path = element.get("plainTextPath", "")
        is_inside = path.lower().startswith("internal:") or ":" not in path
        if path and is_inside and (member := self.members.get(_file_name(path))):
            self._spend(member.file_size)
            data = self.archive.read(member)
            place = f"{self.result.name}, source “{name_of(element, path)}”"
            return decode(data, place, self.encoding), data.startswith(_BYTE_ORDER_MARKS)
        content = element.findtext("{*}PlainTextContent")
        return None if content is None else (content.removeprefix("\ufeff"), content.startswith("\ufeff"))

    def _sources_of(self, element: Any) -> Iterator[_Source]:
        holders = [element, *element.iterfind("{*}Representation"), *element.iterfind("{*}Transcript")]
        texts = [(holder, found) for holder in holders if (found := self._text(holder))]
        texts = [(holder, found) for holder, found in texts if found[0].strip() or self.is_ours]
        name, used = name_of(element, "unnamed"), set()
        for holder, (text, had_mark) in texts:
            selections = [*holder.iterchildren("{*}PlainTextSelection", "{*}TranscriptSelection")]
            points = {guid_in(point): point.get("position") for point in holder.iterfind("{*}SyncPoint")}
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
        owners = [holder] if tag_of(holder) == "TextSource" else [holder.getparent(), holder]
        document, spans = len(self.result.documents), source.stored.spans.clip(max=len(text))
        if not self.is_ours:
            text, spans = plain_line_ends(text), locate(source.stored, self.result.counting)[0]
        self.result.documents.append(Document(name_of(owners[0], "unnamed"), text))
        for owner in owners:
            self._add_stretch(owner, (document, 0, len(text)), is_whole=True)
        for selection, (start, end) in zip(source.selections, spans.tolist(), strict=True):
            self._add_stretch(selection, (document, start, end))

    def _add_stretch(self, element: Any, stretch: Stretch, is_whole: bool = False) -> None:
        """A memo on a selection that has one coding is on that passage."""
        result, passages, says_more = self.result, [], False
        self.stretches[guid_in(element)] = stretch
        for child in element:
            if tag_of(child) != "Coding":
                says_more = True
                continue
            # A selection's maker stands in only for a coding that names nobody.
            user = guid_in(child, "creatingUser") or guid_in(element, "creatingUser")
            code = next((guid_in(own, "targetGUID") for own in child if own.tag.endswith("CodeRef")), "")
            passages.append(QdaPassage(*stretch, code, self.users.get(user, "")))
            if self.notes:
                self._add_notes(child, QdaMemo(*passages[-1], ""))
        result.passages += passages
        if says_more or self.linked:
            result.values += [QdaValue(*stretch, *value) for value in values_in(element, self.variables)]
            if is_whole:
                subject = QdaMemo(stretch[0], 0, 0, "", "", "")
            else:
                only = passages[0][3:] if len(passages) == 1 else ("", self._maker(element))
                subject = QdaMemo(*stretch, only[0], only[1], "")
            if description := plain_line_ends(description_of(element)).strip():
                result.memos.append(subject._replace(text=description))
            self._add_notes(element, subject)

    def _add_notes(self, element: Any, subject: QdaMemo) -> None:
        """NVivo ties an annotation to its selection by a link."""
        for guid in (*referred_to(element, "NoteRef"), *self.linked.get(guid_in(element), ())):
            if (note := self.notes.get(guid)) is None:
                continue
            if guid not in self.used_notes:
                texts = description_of(note), (self._text(note) or ("",))[0]
                self.used_notes[guid] = plain_line_ends("\n".join(filter(None, texts))).strip()
            else:
                self._spend(len(self.used_notes[guid]))
            if text := self.used_notes[guid]:
                self.result.memos.append(
                    subject._replace(text=text, coder=subject.coder or self._maker(note))
                )


def _file_name(path: str) -> str:
    return PurePosixPath(unquote(path).replace("\\", "/")).name.casefold()


def _span(selection: Any, points: dict[str, str]) -> list[int]:
    """Empty where the offsets make no sense."""
    start = selection.get("startPosition") or points.get(guid_in(selection, "fromSyncPoint")) or ""
    end = selection.get("endPosition") or points.get(guid_in(selection, "toSyncPoint")) or ""
    edges = _OFFSETS.fullmatch(f"{start},{end}")
    return [int(edges[1]), int(edges[2])] if edges else [0, 0]

"""Write a corpus as a REFI-QDA project. Offsets count code points.

QualCoder takes the coder from the selection, and needs a date on each note. So every coder has selections of
their own, and everything is dated.
"""

import io
import uuid
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import SPEAKER, values_of
from lvm_core.corpus.passages import Memo
from lvm_core.corpus.units import document_at, offset_at
from lvm_core.formats.documents.xml_text import DECLARATION, element, escaped, start_tag
from lvm_core.formats.files import replacing
from lvm_core.formats.layers import INFORMED
from lvm_core.formats.refi.project import ORIGIN
from lvm_core.formats.refi.record import NOTE_NAME, record_text
from lvm_core.formats.refi.writing import (
    code_guid,
    codes_xml,
    guid_of,
    sets_xml,
    shown_passages,
    unless_empty,
)
from lvm_core.progress import SILENT, Progress


def write_refi(path: Path, corpus: Corpus, progress: Progress = SILENT) -> None:
    """A model's codes are written like any coder's, under a name that says it is a model."""
    project = _Project(corpus)
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive:
        with io.TextIOWrapper(archive.open("project.qde", "w"), "utf-8", newline="") as file:
            file.writelines(project.xml(path.stem, progress.between(0, 0.8)))
        for document in progress.between(0.8, 1).over(corpus.units.documents):
            archive.writestr(
                f"sources/{guid_of('source', document.name)}.txt", document.text.encode(errors="replace")
            )
        for name, text in project.notes.items():
            archive.writestr(f"sources/{guid_of('note', name)}.txt", text.encode(errors="replace"))


@dataclass(slots=True)
class _Selection:
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))
    categories: list[int] = field(default_factory=list)
    memos: list[Memo] = field(default_factory=list)


class _Project:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.now = corpus, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.codes = {category.id: code_guid(category) for category in corpus.categories}
        self.users = {coder: guid_of("user", coder) for coder in corpus.codings}
        self.selections: dict[int, dict[tuple[int, int, str, int], _Selection]] = defaultdict(
            lambda: defaultdict(_Selection)
        )
        """By document, and then by start, end, user, and the category of a passage that has a memo, or -1."""
        self.memos: dict[tuple[int | None, int | None], list[Memo]] = defaultdict(list)
        """Those on a whole document or on a category."""
        self._gather()
        self.cases = self._speakers()
        self.about = {f"Memo on {c.name}": c.id for c in corpus.categories if (None, c.id) in self.memos}
        self.notes = {name: _texts(self.memos[None, category]) for name, category in self.about.items()}
        self.notes[NOTE_NAME] = record_text(corpus)

    def _gather(self) -> None:
        on_passages = {memo.subject: memo for memo in self.corpus.memos}
        for coder, coding in self.corpus.codings.items():
            for user, acts in zip((coder, coder + INFORMED), shown_passages(coding.log.acts), strict=True):
                if len(acts):
                    self.users[user] = guid_of("user", user)
                fields = (
                    document_at(acts["low"]),
                    offset_at(acts["low"]),
                    offset_at(acts["high"]),
                    acts["category"],
                )
                for document, start, end, category in zip(*(own.tolist() for own in fields), strict=True):
                    memo = on_passages.pop((document, start, end, category, coder), None)
                    selection = self.selections[document][start, end, user, category if memo else -1]
                    selection.categories.append(category)
                    selection.memos += [memo] if memo else []
        for memo in on_passages.values():
            if memo.document is not None and memo.end:
                user = memo.coder if memo.coder in self.users else ""
                self.selections[memo.document][memo.start, memo.end, user, -1].memos.append(memo)
            else:
                self.memos[memo.document, None if memo.document is not None else memo.category].append(memo)

    def _speakers(self) -> dict[str, list[str]]:
        """Each speaker is a case, with a selection for each turn: the text does not say who speaks."""
        parts, cases = self.corpus.units.parts, defaultdict(list)
        if speakers := values_of(self.corpus.part_variables, SPEAKER):
            for document in range(len(parts.documents)):
                for speaker, run in groupby(parts.rows_of(document).tolist(), speakers.__getitem__):
                    if speaker and (rows := list(run)):
                        span = int(parts.starts[rows[0]]), int(parts.ends[rows[-1]])
                        cases[speaker].append(self.selections[document][*span, "", -1].guid)
        return cases

    def xml(self, name: str, progress: Progress) -> Iterator[str]:
        yield DECLARATION
        yield start_tag("Project", xmlns="urn:QDA-XML:project:1.0", name=name, origin=ORIGIN)
        yield from self._declarations()
        if count := len(self.corpus.units.documents):
            yield "<Sources>\n"
            for document in range(count):
                yield from self._source(document, progress.between(document / count, (document + 1) / count))
            yield "</Sources>"
        yield element("Notes", "".join(f"{self._file('Note', 'note', name)}</Note>" for name in self.notes))
        links = (
            element(
                "Link", guid=uuid.uuid4(), originGUID=guid_of("note", name), targetGUID=self.codes[category]
            )
            for name, category in self.about.items()
        )
        yield unless_empty("Links", "".join(links))
        yield f"{sets_xml(self.corpus.categories, 'targetGUID')}</Project>\n"

    def _declarations(self) -> Iterator[str]:
        users = (element("User", guid=guid, name=name) for name, guid in self.users.items())
        yield unless_empty("Users", "".join(users))
        yield unless_empty("CodeBook", codes_xml(self.corpus.categories))
        variables = (
            element("Variable", guid=guid_of("variable", name), name=name, typeOfVariable="Text")
            for name in self.corpus.part_variables
        )
        yield unless_empty("Variables", "".join(variables))
        cases = ""
        for name, guids in self.cases.items():
            turns = "".join(element("SelectionRef", targetGUID=guid) for guid in guids)
            cases += element("Case", turns, guid=guid_of("case", name), name=name)
        yield unless_empty("Cases", cases)

    def _file(self, tag: str, kind: str, name: str) -> str:
        guid = guid_of(kind, name)
        return start_tag(
            tag, guid=guid, name=name, plainTextPath=f"internal://{guid}.txt", creationDateTime=self.now
        )

    def _source(self, document: int, progress: Progress) -> Iterator[str]:
        parts = self.corpus.units.parts
        yield self._file("TextSource", "source", parts.documents[document].name)
        yield unless_empty("Description", escaped(_texts(self.memos.get((document, None), ()))))
        selections = self.selections.pop(document, {})
        keys = sorted(selections)
        for chunk in progress.chunks(len(keys), 500, "Writing the project"):
            yield "".join(self._selection(*key[:3], selections[key]) for key in keys[chunk])
        rows = parts.rows_of(document).tolist()
        for variable, values in self.corpus.part_variables.items():
            if len({values[row] for row in rows}) == 1 and values[rows[0]]:
                reference = element("VariableRef", targetGUID=guid_of("variable", variable))
                yield element("VariableValue", reference + element("TextValue", escaped(values[rows[0]])))
        yield "</TextSource>\n"

    def _selection(self, start: int, end: int, user: str, selection: _Selection) -> str:
        made = f' creatingUser="{self.users[user]}"' if user else ""
        made += f' creationDateTime="{self.now}"'
        codings = "".join(
            f'<Coding guid="{uuid.uuid4()}"{made}><CodeRef targetGUID="{self.codes[category]}"/></Coding>'
            for category in selection.categories
        )
        description = element("Description", escaped(_texts(selection.memos))) if selection.memos else ""
        return (
            f'<PlainTextSelection guid="{selection.guid}" startPosition="{start}" endPosition="{end}"{made}>'
            f"{description}{codings}</PlainTextSelection>"
        )


def _texts(memos: Iterable[Memo]) -> str:
    return "\n\n".join(memo.text for memo in memos)

"""Write a corpus as a REFI-QDA project. Each coded sentence is a selection, and offsets count code points."""

import io
import re
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from lvm_core.arrays import YES
from lvm_core.corpus.corpus import Corpus
from lvm_core.formats.files import replacing
from lvm_core.formats.layers import layers_of
from lvm_core.formats.refi.record import NOTE_NAME, ORIGIN, record_text
from lvm_core.progress import SILENT, Progress

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def write_refi(path: Path, corpus: Corpus, progress: Progress = SILENT) -> None:
    """A model's codes are written like any coder's, under a name that says it is a model."""
    project = _Project(corpus)
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive:
        with io.TextIOWrapper(archive.open("project.qde", "w"), "utf-8", newline="") as file:
            file.writelines(project.xml(path.stem, progress.between(0, 0.8)))
        for document in progress.between(0.8, 1).over(corpus.units.documents):
            archive.writestr(f"sources/{_guid('source', document.name)}.txt", document.text)
        archive.writestr(f"sources/{project.note}.txt", record_text(corpus, project.codes))


def _guid(kind: str, name: str) -> str:
    """The same from one export to the next, so that other programs can merge them."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{ORIGIN}/{kind}/{name}"))


def _text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), _ESCAPES)


def _start(tag: str, **attributes: object) -> str:
    given = "".join(f' {name}="{_text(str(value))}"' for name, value in attributes.items() if value != "")
    return f"<{tag}{given}>"


def _element(tag: str, content: str = "", **attributes: object) -> str:
    return f"{_start(tag, **attributes)}{content}</{tag}>"


def _unless_empty(tag: str, content: str) -> str:
    """The schema allows no empty list."""
    return _element(tag, content) if content else ""


class _Project:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.layers = corpus, layers_of(corpus)
        self.users = [_guid("user", coder) for coder, _, _ in self.layers]
        self.codes = [_guid("code", category.name) for category in corpus.categories]
        self.note = str(uuid.uuid4())

    def xml(self, name: str, progress: Progress) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n'
        yield _start("Project", xmlns="urn:QDA-XML:project:1.0", name=name, origin=ORIGIN)
        yield from self._declarations()
        if count := len(self.corpus.units.documents):
            yield "<Sources>\n"
            for document in range(count):
                yield from self._source(document, progress.between(document / count, (document + 1) / count))
            yield "</Sources>"
        note = _element("Note", guid=self.note, name=NOTE_NAME, plainTextPath=f"internal://{self.note}.txt")
        yield f"<Notes>{note}</Notes></Project>\n"

    def _declarations(self) -> Iterator[str]:
        users = zip(self.users, self.layers, strict=True)
        yield _unless_empty(
            "Users", "".join(_element("User", guid=guid, name=layer[0]) for guid, layer in users)
        )
        codes = ""
        for guid, category in zip(self.codes, self.corpus.categories, strict=True):
            description = _unless_empty("Description", _text(category.definition))
            codes += _element(
                "Code", description, guid=guid, name=category.name, isCodable="true", color=category.colour
            )
        yield _unless_empty("CodeBook", _unless_empty("Codes", codes))
        variables = (
            _element("Variable", guid=_guid("variable", name), name=name, typeOfVariable="Text")
            for name in self.corpus.variables
        )
        yield _unless_empty("Variables", "".join(variables))

    def _source(self, document: int, progress: Progress) -> Iterator[str]:
        sentences = self.corpus.units
        name, rows = sentences.documents[document].name, sentences.rows_of(document).tolist()
        guid = _guid("source", name)
        yield _start("TextSource", guid=guid, name=name, plainTextPath=f"internal://{guid}.txt")
        for chunk in progress.chunks(len(rows), 500, "Writing the project"):
            yield from map(self._selection, rows[chunk])
        for variable, values in self.corpus.variables.items():
            if len({values[row] for row in rows}) == 1 and values[rows[0]]:
                reference = _element("VariableRef", targetGUID=_guid("variable", variable))
                yield _element("VariableValue", reference + _element("TextValue", _text(values[rows[0]])))
        yield "</TextSource>\n"

    def _selection(self, row: int) -> str:
        content = _unless_empty("Description", _text(self.corpus.unit_memos.get(row, "")))
        for user, (_, codes, _) in zip(self.users, self.layers, strict=True):
            for column in np.flatnonzero(codes[row] == YES).tolist():
                content += (
                    f'<Coding guid="{uuid.uuid4()}" creatingUser="{user}">'
                    f'<CodeRef targetGUID="{self.codes[column]}"/></Coding>'
                )
        sentences = self.corpus.units
        return content and _element(
            "PlainTextSelection",
            content,
            guid=uuid.uuid4(),
            name=sentences.ids[row],
            startPosition=sentences.starts[row],
            endPosition=sentences.ends[row],
        )

"""What REFI-QDA has no place for, kept in a note: the sentences, and which of them each coder read."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lvm_core.arrays import MISSING, Mask
from lvm_core.corpus.corpus import Corpus, Document, Units
from lvm_core.errors import InputError
from lvm_core.formats.layers import layers_of
from lvm_core.text.languages import LANGUAGES

ORIGIN = "LVM Explorer"
NOTE_NAME = "LVM Explorer record"
VERSION = 1


@dataclass(frozen=True, eq=False)
class Record:
    corpus: Corpus
    """Without categories or codes. Those are in the project itself, where other programs see them."""
    codes: list[str]
    """By GUID."""
    read: dict[str, Mask]
    """By coder: for each sentence and each of `codes`, whether there is a yes or a no."""


def _checksums(documents: Sequence[Document]) -> list[int]:
    return [zlib.crc32(document.text.encode()) for document in documents]


def record_text(corpus: Corpus, codes: Sequence[str]) -> str:
    sentences = corpus.units
    fields = {
        "version": VERSION,
        "language": corpus.language,
        "names": [document.name for document in sentences.documents],
        "checksums": _checksums(sentences.documents),
        "ids": list(sentences.ids),
        "spans": [part.tolist() for part in (sentences.document_of, sentences.starts, sentences.ends)],
        "codes": list(codes),
        "read": {
            coder: base64.b64encode(np.packbits(given != MISSING).tobytes()).decode()
            for coder, given, _ in layers_of(corpus)
        },
        "variables": {name: list(values) for name, values in corpus.variables.items()},
        "memos": list(corpus.unit_memos.items()),
        "picked": sorted(corpus.picked),
    }
    return json.dumps(fields, ensure_ascii=False, default=int)


def parse_record(text: str, documents: Sequence[Document], source: str) -> Record | None:
    """None if another program has changed the documents or the note since."""
    try:
        fields = json.loads(text)
        version = int(fields["version"])
        if version == VERSION:
            return _record(fields, documents)
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, OverflowError, RecursionError):
        return None
    raise InputError(f"{source}: the project was written by a later version of {ORIGIN}. Update to open it.")


def _record(fields: dict, documents: Sequence[Document]) -> Record:
    named = [
        Document(str(name), text) for name, (_, text, *_) in zip(fields["names"], documents, strict=True)
    ]
    document_of, starts, ends = np.array(fields["spans"], np.int64).reshape(3, -1)
    ids, codes, count = [*map(str, fields["ids"])], [*map(str, fields["codes"])], len(starts)
    variables = {name: [*map(str, values)] for name, values in fields["variables"].items()}
    memos, picked = (
        {int(row): str(memo) for row, memo in fields["memos"]},
        frozenset(map(int, fields["picked"])),
    )
    lengths = np.array([len(document.text) for document in documents], np.int64)
    if not (
        fields["checksums"] == _checksums(documents)
        and fields["language"] in LANGUAGES
        and ((starts >= 0) & (starts <= ends) & (ends <= lengths[document_of])).all()
        and all(len(values) == count for values in (ids, *variables.values()))
        and all(0 <= row < count for row in (*memos, *picked))
    ):
        raise ValueError("the record is about other documents")
    read = {}
    for coder, packed in fields["read"].items():
        bits = np.unpackbits(np.frombuffer(base64.b64decode(packed), np.uint8))
        read[coder] = bits[: count * len(codes)].reshape(count, len(codes)).astype(bool)
    sentences = Units(named, document_of, starts, ends, ids)
    corpus = Corpus(sentences, variables=variables, language=fields["language"]).with_picked(
        np.array([*picked], int)
    )
    return Record(replace(corpus, memos=tuple(corpus.memo_on(*memo) for memo in memos.items())), codes, read)

"""What REFI-QDA has no place for, kept in a note: units, what is left out, and what each coder read."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Ints
from lvm_core.corpus.building.parts import parts_of
from lvm_core.corpus.codebook import category_from_json, codebook_of, outline
from lvm_core.corpus.coding import Coding, no_codes
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.log import ACT, WITHDRAW, Log
from lvm_core.corpus.passages import Memo
from lvm_core.corpus.units import Document, Unit, Units, document_at, offset_at, place, with_stretches
from lvm_core.errors import InputError
from lvm_core.formats.layers import INFORMED
from lvm_core.formats.limits import check_code_cells
from lvm_core.formats.refi.offsets import check_overlap
from lvm_core.formats.refi.project import ORIGIN, QdaProject, Record
from lvm_core.formats.refi.writing import code_guid
from lvm_core.text.languages import LANGUAGES

NOTE_NAME = "LVM Explorer record"
VERSION = 2


def record_text(corpus: Corpus) -> str:
    """Without documents' earlier names, since people rename them to hide who spoke."""
    parts = corpus.units.parts
    fields = {
        "version": VERSION,
        "language": corpus.language,
        "unit": corpus.unit,
        "names": [document.name for document in parts.documents],
        "checksums": _checksums(parts.documents),
        "edits": [[d.left_out, d.splits, d.joins] for d in parts.documents],
        "ids": list(parts.ids),
        "spans": [own.tolist() for own in (parts.document_of, parts.starts, parts.ends)],
        "levels": parts.levels.tolist(),
        "variables": {name: list(values) for name, values in corpus.part_variables.items()},
        "codes": [*map(code_guid, corpus.categories)],
        "categories": [*map(asdict, corpus.categories)],
        "acts": {coder: b64encode(own.log.acts.tobytes()).decode() for coder, own in corpus.codings.items()},
        "memos": corpus.memos,
        "picks": sorted(corpus.picks),
    }
    return json.dumps(fields, separators=(",", ":"), default=int)


def parse_record(text: str, project: QdaProject) -> Record | None:
    """None if another program has changed the documents or the note since."""
    try:
        fields = json.loads(text)
        if (version := int(fields["version"])) <= VERSION:
            corpus = _uncoded(fields, project.documents)
            coders = fields["read" if version == 1 else "acts"]
            check_code_cells(project.name, len(corpus) * len(fields["codes"]) * len(coders))
            corpus = (
                _version_1(corpus, fields, project)
                if version == 1
                else _version_2(corpus, fields, project.name)
            )
            ids = [category.id for category in corpus.categories]
            return Record(corpus, dict(zip(map(str, fields["codes"]), ids, strict=True)))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    raise InputError(f"{project.name}: it was written by a later version of {ORIGIN}. Update to open it.")


def _checksums(documents: Sequence[Document]) -> list[int]:
    return [zlib.crc32(document.text.encode(errors="replace")) for document in documents]


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("the record is about other documents")


def _require_within(documents: Sequence[Document], lows: Ints, highs: Ints) -> None:
    lengths, owners = np.array([len(document.text) for document in documents]), document_at(lows)
    _require(np.all((lows >= 0) & (lows <= highs) & (owners == document_at(highs))))
    _require(np.all(offset_at(highs) <= lengths[owners]))


def _uncoded(fields: dict, texts: Sequence[Document]) -> Corpus:
    """The parts, as the units."""
    _require(fields["checksums"] == _checksums(texts) and fields["language"] in LANGUAGES)
    documents = [Document(str(name), own.text) for name, own in zip(fields["names"], texts, strict=True)]
    _require(len({document.name for document in documents}) == len(documents))
    for number, (left_out, splits, joins) in enumerate(fields.get("edits", ())):
        name, text = documents[number][:2]
        stretches = with_stretches((), [(int(start), int(end)) for start, end in left_out])
        _require(all(0 <= start <= end <= len(text) for start, end in stretches))
        cuts = (tuple(sorted(map(int, offsets))) for offsets in (splits, joins))
        documents[number] = Document(name, text, "", stretches, *cuts)
    document_of, starts, ends = np.array(fields["spans"], np.int64).reshape(3, -1)
    _require_within(documents, place(document_of, starts), place(document_of, ends))
    ids, levels = [*map(str, fields["ids"])], np.array(fields.get("levels", [0] * len(starts)), np.int8)
    variables = {name: [*map(str, values)] for name, values in fields["variables"].items()}
    _require(all(len(values) == len(starts) for values in (ids, *variables.values())))
    _require(levels.shape == starts.shape and np.all((levels >= 0) & (levels < len(Unit))))
    order = np.argsort(document_of, kind="stable")
    _require(np.all(place(document_of, ends)[order[:-1]] <= place(document_of, starts)[order[1:]]))
    parts = parts_of(documents, document_of, starts, ends, ids, levels)
    return Corpus(parts, variables=variables, language=fields["language"])


def _version_2(corpus: Corpus, fields: dict, source: str) -> Corpus:
    corpus, categories = (
        corpus.with_parts(unit=Unit(fields["unit"])),
        (*map(category_from_json, fields["categories"]),),
    )
    documents, ids = corpus.units.documents, {category.id for category in categories}
    _require(len(ids) == len(outline(categories)) == len(categories))
    _require(
        all(isinstance(c.id, int) and 0 <= c.id < 2**31 and isinstance(c.origin, str) for c in categories)
    )
    _require(all(isinstance(text, str) for c in categories for text in (c.definition, c.colour, *c.examples)))
    codings = {}
    for coder, packed in fields["acts"].items():
        acts = np.frombuffer(b64decode(packed), ACT)
        _require_within(documents, acts["low"], acts["high"])
        _require(
            np.all((acts["kind"] >= 0) & (acts["kind"] <= WITHDRAW) & (acts["informed"].view(np.uint8) < 2))
        )
        _require(np.all((acts["kind"] == 0) | np.isin(acts["category"], [*ids])))
        check_overlap(corpus.units, acts["low"], acts["high"], source)
        codings[coder] = Coding.from_log(Log().extended(acts), corpus.units, categories)
    memos = tuple(
        Memo(str(text), document, int(start), int(end), category, str(coder))
        for text, document, start, end, category, coder in fields["memos"]
    )
    _require(all(memo.category is None or memo.category in ids for memo in memos))
    placed = [memo[1:4] for memo in memos if memo.document is not None or memo.category is None or memo.end]
    _require(all(isinstance(document, int) for document, *_ in placed))
    owners, starts, ends = np.array(placed, np.int64).reshape(-1, 3).T
    _require_within(documents, place(owners, starts), place(owners, ends))
    picks = np.array(fields["picks"], np.int64).reshape(-1, 2)
    _require_within(documents, *picks.T)
    return replace(
        corpus,
        categories=categories,
        codings=codings,
        memos=memos,
        picks=frozenset((low, high) for low, high in picks.tolist()),
    )


def _version_1(corpus: Corpus, fields: dict, project: QdaProject) -> Corpus:
    """It says which sentences each user read. The selections, each a whole sentence, are the yeses."""
    units, columns = corpus.units, {str(guid): column for column, guid in enumerate(fields["codes"])}
    shape = len(units), len(columns)
    layers: dict[str, list[np.ndarray]] = {}
    for user, packed in fields["read"].items():
        bits = np.unpackbits(np.frombuffer(b64decode(packed), np.uint8))[: shape[0] * shape[1]]
        codes = np.where(bits.reshape(shape), np.int8(NO), np.int8(MISSING))
        given = [(*p[:3], columns[p.code]) for p in project.passages if p.coder == user and p.code in columns]
        codes[_cells(units, np.array(given, np.int64).reshape(-1, 4))] = YES
        pair = layers.setdefault(user.removesuffix(INFORMED), [no_codes(*shape), no_codes(*shape)])
        pair[user.endswith(INFORMED)] = codes
    rows = [*(int(row) for row, _ in fields["memos"]), *map(int, fields["picked"])]
    _require(all(0 <= row < len(units) for row in rows))
    return replace(
        corpus.with_picked(np.array(fields["picked"], np.int64)),
        categories=codebook_of(columns),
        codings={coder: Coding(*pair) for coder, pair in layers.items()},
        memos=tuple(corpus.memo_on(int(row), str(text)) for row, text in fields["memos"]),
    )


def _cells(units: Units, given: Ints) -> tuple[Ints, Ints]:
    documents, starts, ends, columns = given.T
    rows = units.rows_at(place(documents, starts), place(documents, ends))
    return rows[rows >= 0], columns[rows >= 0]

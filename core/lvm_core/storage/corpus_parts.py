"""A corpus as parts of a project file, cut so that a small edit rewrites only small parts."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from lvm_core.arrays import MISSING, YES, bounds_of
from lvm_core.corpus.codebook import category_from_json
from lvm_core.corpus.coding import Coding, differing_rows, no_codes
from lvm_core.corpus.corpus import Corpus, Document, Units
from lvm_core.errors import InputError
from lvm_core.storage.project_file import ProjectFile, from_json, to_json

BLOCK = 512
"""Rows of one coder's codes in one part. A block with no codes is not stored."""
CHOICES = "choices"
"""The part that every edit writes, so a project that was only converted lacks it."""

Parts = dict[str, bytes | None]


def read_project_corpus(path: Path) -> Corpus:
    with closing(ProjectFile.open(path, editing=False)) as file, file.decoding():
        return corpus_from(file.read())


def write_project_corpus(corpus: Corpus, path: Path) -> None:
    """A new project with the usual settings. It never replaces one that may hold somebody's work."""
    if path.is_file() and path.stat().st_size:
        with closing(ProjectFile.open(path, editing=True)) as file:
            if file.part(CHOICES):
                raise InputError(
                    f"{path}: this project has been worked on. Choose another name, or delete it first."
                )
    ProjectFile.create(path, changed_corpus_parts(None, corpus)).close()


def summary_of(file: ProjectFile) -> str:
    """What a project holds, in a few words and without reading it all. Empty where it holds nothing."""
    with file.decoding():
        outline = from_json(file.part("outline") or b"")
        counts = [("Documents", outline["documents"]), ("sentences", outline["sentences"])]
        counts.append(("categories", len(outline["categories"])))
        if not any(count for _, count in counts):
            return ""
        summary = ", ".join(f"{noun}: {count:,}" for noun, count in counts)
        return f"{summary}, starting with “{outline['first']}”" if outline["first"] else summary


def changed_corpus_parts(before: Corpus | None, after: Corpus) -> Parts:
    """What to write so that a file that holds `before` holds `after`."""
    parts: Parts = {"outline": _outline(after)}
    if before is not None and parts["outline"] == _outline(before):
        parts.clear()
    for field, encode in _ENCODERS.items():
        if before is None or getattr(before, field) is not getattr(after, field):
            parts |= encode(after)
    old = before.codings if before is not None else {}
    for coder in {*old, *after.codings}:
        parts |= _changed_coding_parts(coder, old.get(coder), after.codings.get(coder))
    return parts


def corpus_from(parts: Mapping[str, bytes]) -> Corpus:
    outline = from_json(parts["outline"])
    shape = outline["sentences"], len(outline["categories"])
    sentences = _sentences_from(parts, shape[0])
    variables = {name: _shared(values) for name, values in from_json(parts["variables"]).items()}
    memos, picked = dict(from_json(parts["memos"])), frozenset(from_json(parts["picked"]))
    if any(len(values) != shape[0] for values in (sentences.ids, *variables.values())) or not all(
        0 <= row < shape[0] for row in (*memos, *picked)
    ):
        raise ValueError("the parts do not fit together")
    return Corpus(
        sentences,
        tuple(category_from_json(category) for category in outline["categories"]),
        {coder: _coding_from(parts, coder, shape) for coder in outline["coders"]},
        variables,
        memos,
        picked,
        outline["language"],
    )


def packed(array: np.ndarray, dtype: DTypeLike) -> bytes:
    return zlib.compress(np.ascontiguousarray(array, dtype).tobytes(), level=1)


def unpacked(data: bytes, dtype: DTypeLike, shape: tuple[int, ...]) -> np.ndarray:
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(zlib.decompressobj().decompress(data, size + 1), dtype).reshape(shape)


def _outline(corpus: Corpus) -> bytes:
    documents = corpus.units.documents
    return to_json(
        {
            "documents": len(documents),
            "first": documents[0].name if documents else "",
            "sentences": len(corpus),
            "language": corpus.language,
            "categories": [asdict(category) for category in corpus.categories],
            "coders": list(corpus.codings),
        }
    )


def _sentence_parts(corpus: Corpus) -> Parts:
    sentences = corpus.units
    return {
        "documents": to_json([(document.name, len(document.text)) for document in sentences.documents]),
        "text": b"".join(document.text.encode("utf-8", "surrogatepass") for document in sentences.documents),
        "spans": packed(np.array([sentences.document_of, sentences.starts, sentences.ends]), "<i4"),
        "ids": to_json(list(sentences.ids)),
    }


def _sentences_from(parts: Mapping[str, bytes], count: int) -> Units:
    listed, text = from_json(parts["documents"]), parts["text"].decode("utf-8", "surrogatepass")
    spans = pairwise(bounds_of(np.array([length for _, length in listed], np.int64)).tolist())
    documents = [
        Document(name, text[start:end]) for (name, _), (start, end) in zip(listed, spans, strict=True)
    ]
    document_of, starts, ends = unpacked(parts["spans"], "<i4", (3, count)).astype(np.int64)
    return Units(documents, document_of, starts, ends, from_json(parts["ids"]))


_ENCODERS: dict[str, Callable[[Corpus], Parts]] = {
    "units": _sentence_parts,
    "variables": lambda corpus: {"variables": to_json({n: list(v) for n, v in corpus.variables.items()})},
    "memos": lambda corpus: {"memos": to_json([(int(row), memo) for row, memo in corpus.memos.items()])},
    "picked": lambda corpus: {"picked": to_json(sorted(map(int, corpus.picked)))},
}


def _shared(values: list[str]) -> list[str]:
    """One string for each distinct value, however many rows have it."""
    distinct: dict[str, str] = {}
    return [distinct.setdefault(value, value) for value in values]


def _changed_coding_parts(coder: str, before: Coding | None, after: Coding | None) -> Parts:
    parts: Parts = {}
    probabilities = after.probabilities if after else None
    if probabilities is not (before.probabilities if before else None):
        name = _name("probabilities", coder)
        parts[name] = None if probabilities is None else packed(probabilities, "<f8")
    if before and (not after or before.blind.shape != after.blind.shape):
        parts |= {_name("codes", coder, start): None for start in range(0, len(before.blind), BLOCK)}
        before = None
    if after:
        for start in _changed_blocks(before, after):
            block = np.array([after.blind[start : start + BLOCK], after.informed[start : start + BLOCK]])
            parts[_name("codes", coder, start)] = None if (block == MISSING).all() else packed(block, "i1")
    return parts


def _changed_blocks(before: Coding | None, after: Coding) -> Iterator[int]:
    for block in np.unique(differing_rows(before, after) // BLOCK).tolist():
        yield block * BLOCK


def _coding_from(parts: Mapping[str, bytes], coder: str, shape: tuple[int, int]) -> Coding:
    blind, informed = no_codes(*shape), no_codes(*shape)
    for start in range(0, shape[0], BLOCK):
        if data := parts.get(_name("codes", coder, start)):
            rows = slice(start, start + BLOCK)
            block = unpacked(data, "i1", (2, *blind[rows].shape))
            if block.min() < MISSING or block.max() > YES:
                raise ValueError("not codes")
            blind[rows], informed[rows] = block
    data = parts.get(_name("probabilities", coder))
    return Coding(blind, informed, unpacked(data, "<f8", shape) if data else None)


def _name(kind: str, *key: str | int) -> str:
    return f"{kind}/{to_json(key).decode('ascii')}"

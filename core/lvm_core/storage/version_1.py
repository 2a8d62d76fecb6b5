"""Read the corpus of a version 1 project, in which every code is a cell of a sentence-by-category table."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lvm_core.arrays import MISSING, YES, bounds_of
from lvm_core.corpus.codebook import category_from_json
from lvm_core.corpus.coding import Coding, no_codes
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Document, Units
from lvm_core.storage.packing import from_json, interned, part_name, unpacked

_BLOCK = 512


def corpus_from(parts: Mapping[str, bytes]) -> Corpus:
    outline = from_json(parts["outline"])
    shape = outline["sentences"], len(outline["categories"])
    units = _units_from(parts, shape[0])
    variables = {name: interned(values) for name, values in from_json(parts["variables"]).items()}
    memos, picked = dict(from_json(parts["memos"])), from_json(parts["picked"])
    if any(len(values) != shape[0] for values in (units.ids, *variables.values())) or not all(
        0 <= row < shape[0] for row in (*memos, *picked)
    ):
        raise ValueError("the parts do not fit together")
    corpus = Corpus(
        units,
        tuple(category_from_json(category) for category in outline["categories"]),
        {coder: _coding_from(parts, coder, shape) for coder in outline["coders"]},
        variables,
        language=outline["language"],
    )
    corpus = replace(corpus, memos=tuple(corpus.memo_on(row, text) for row, text in memos.items()))
    return corpus.with_picked(np.array(picked, np.int64))


def _units_from(parts: Mapping[str, bytes], count: int) -> Units:
    listed, text = from_json(parts["documents"]), parts["text"].decode("utf-8", "surrogatepass")
    spans = pairwise(bounds_of(np.array([length for _, length in listed], np.int64)).tolist())
    documents = [
        Document(name, text[start:end]) for (name, _), (start, end) in zip(listed, spans, strict=True)
    ]
    document_of, starts, ends = unpacked(parts["spans"], "<i4", (3, count)).astype(np.int64)
    return Units(documents, document_of, starts, ends, from_json(parts["ids"]))


def _coding_from(parts: Mapping[str, bytes], coder: str, shape: tuple[int, int]) -> Coding:
    blind, informed = no_codes(*shape), no_codes(*shape)
    for start in range(0, shape[0], _BLOCK):
        if data := parts.get(part_name("codes", coder, start)):
            rows = slice(start, start + _BLOCK)
            block = unpacked(data, "i1", (2, *blind[rows].shape))
            if block.min() < MISSING or block.max() > YES:
                raise ValueError("not codes")
            blind[rows], informed[rows] = block
    data = parts.get(part_name("probabilities", coder))
    return Coding(blind, informed, unpacked(data, "<f8", shape) if data else None)

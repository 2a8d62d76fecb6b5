"""A corpus as parts of a project file, cut so that a small edit rewrites only small parts."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from lvm_core.arrays import bounds_of
from lvm_core.corpus.codebook import Codebook, category_from_json
from lvm_core.corpus.coding import Coding, Estimates
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import variables_of
from lvm_core.corpus.log import ACT, BLOCK, Block, Log
from lvm_core.corpus.passages import Memo
from lvm_core.corpus.units import Document, Unit, Units
from lvm_core.errors import InputError
from lvm_core.storage import version_1
from lvm_core.storage.packing import Parts, from_json, interned, packed, part_name, to_json, unpacked
from lvm_core.storage.project_file import ProjectFile

CHOICES = "choices"
"""The part that every edit writes, so a project that was only converted lacks it."""


def read_project_corpus(path: Path) -> Corpus:
    with closing(ProjectFile.open(path, editing=False)) as file, file.decoding():
        return corpus_from(file.read(), file.version)


def write_project_corpus(corpus: Corpus, path: Path) -> None:
    """A new project with the usual settings."""
    check_not_worked_on(path)
    ProjectFile.create(path, changed_corpus_parts(None, corpus)).close()


def check_not_worked_on(path: Path) -> None:
    """Refuse to replace a project that may hold somebody's work."""
    if path.is_file() and path.stat().st_size:
        with closing(ProjectFile.open(path, editing=True)) as file:
            if file.part(CHOICES):
                raise InputError(
                    f"{path}: this project has been worked on. Choose another name, or delete it first."
                )


def summary_of(file: ProjectFile) -> str:
    """What a project holds, in a few words and without reading it all. Empty where it holds nothing."""
    with file.decoding():
        outline = from_json(file.part("outline") or b"")
        units = outline["sentences" if file.version == 1 else "units"]
        counts = [("Documents", outline["documents"]), (f"{outline.get('unit', 'sentence')}s", units)]
        counts.append(("categories", len(outline["categories"])))
        if not any(count for _, count in counts):
            return ""
        summary = ", ".join(f"{noun}: {count:,}" for noun, count in counts)
        return f"{summary}, starting with “{outline['first']}”" if outline["first"] else summary


def changed_corpus_parts(before: Corpus | None, after: Corpus) -> Parts:
    """What to write so that a file that holds `before` holds `after`."""
    parts: Parts = {}
    if before is None or _outline(before) != _outline(after):
        categories = [asdict(category) for category in after.categories]
        parts["outline"] = to_json(_outline(after) | {"categories": categories})
    for field, encode in _ENCODERS.items():
        if before is None or getattr(before, field) is not getattr(after, field):
            parts |= encode(after)
    old = before.codings if before is not None else {}
    for coder in {*old, *after.codings}:
        parts |= _changed_coding_parts(coder, old.get(coder), after.codings.get(coder))
    return parts


def corpus_from(parts: Mapping[str, bytes], version: int) -> Corpus:
    if version == 1:
        return version_1.corpus_from(parts)
    outline = from_json(parts["outline"])
    categories = tuple(category_from_json(category) for category in outline["categories"])
    units = _units_from(parts, Unit(outline["unit"]))
    variables = {name: interned(values) for name, values in from_json(parts["variables"]).items()}
    if any(len(values) != len(units.parts) for values in variables.values()):
        raise ValueError("the parts do not fit together")
    corpus = Corpus(
        units,
        categories,
        {coder: _coding_from(parts, coder, units, categories) for coder in outline["coders"]},
        variables_of(units, variables),
        tuple(Memo(*memo) for memo in from_json(parts["memos"])),
        frozenset(map(tuple, from_json(parts["picks"]))),
        outline["language"],
        revisions={fact: tuple(stamps) for fact, stamps in from_json(parts["revisions"]).items()},
    )
    for coding in corpus.codings.values():
        coding.layers  # noqa: B018 (derived now, so that the first keystroke need not)
    return corpus if units.parts is units else replace(corpus, variables_of_parts=variables)


def _outline(corpus: Corpus) -> dict[str, object]:
    documents = corpus.units.documents
    return {
        "documents": len(documents),
        "first": documents[0].name if documents else "",
        "units": len(corpus),
        "unit": corpus.unit,
        "language": corpus.language,
        "categories": corpus.categories,
        "coders": list(corpus.codings),
    }


def _unit_parts(corpus: Corpus) -> Parts:
    """The units are stored beside the parts, so that a later sentence splitter leaves them as they are."""
    units, parts = corpus.units, corpus.units.parts
    return {
        "documents": to_json([document._replace(text=len(document.text)) for document in units.documents]),  # type: ignore[arg-type]
        "text": b"".join(document.text.encode("utf-8", "surrogatepass") for document in units.documents),
        "parts": packed(np.array([parts.document_of, parts.starts, parts.ends, parts.levels]), "<i4"),
        "part ids": to_json([parts.unit, list(parts.ids)]),
        "units": None
        if units is parts
        else packed(np.array([units.document_of, units.starts, units.ends]), "<i4"),
        "unit ids": None if units is parts else to_json(list(units.ids)),
    }


def _units_from(stored: Mapping[str, bytes], unit: Unit) -> Units:
    listed, text = from_json(stored["documents"]), stored["text"].decode("utf-8", "surrogatepass")
    spans = pairwise(bounds_of(np.array([entry[1] for entry in listed], np.int64)).tolist())
    documents = [
        Document(name, text[start:end], origin, tuple(map(tuple, left_out)), tuple(splits), tuple(joins))
        for (name, _, origin, left_out, splits, joins), (start, end) in zip(listed, spans, strict=True)
    ]
    kind, ids = from_json(stored["part ids"])
    document_of, starts, ends, levels = unpacked(stored["parts"], "<i4", (4, len(ids))).astype(np.int64)
    parts = Units(documents, document_of, starts, ends, ids, Unit(kind), levels.astype(np.int8))
    if "units" not in stored:
        return parts
    ids = from_json(stored["unit ids"])
    document_of, starts, ends = unpacked(stored["units"], "<i4", (3, len(ids))).astype(np.int64)
    return Units(documents, document_of, starts, ends, ids, unit, parts=parts)


_ENCODERS: dict[str, Callable[[Corpus], Parts]] = {
    "units": _unit_parts,
    "part_variables": lambda c: {"variables": to_json({n: list(v) for n, v in c.part_variables.items()})},
    "memos": lambda corpus: {"memos": to_json(corpus.memos)},
    "picks": lambda corpus: {"picks": to_json(sorted(corpus.picks))},
    "revisions": lambda corpus: {"revisions": to_json(corpus.revisions)},
}


def _changed_coding_parts(coder: str, before: Coding | None, after: Coding | None) -> Parts:
    parts: Parts = {}
    if before is after:
        return parts
    estimates = after and after.estimates
    if estimates is not (before and before.estimates):
        parts |= dict.fromkeys(part_name(kind, coder) for kind in ("estimated", "estimates"))
        if estimates:
            lows, highs, ids, values = estimates
            parts[part_name("estimated", coder)] = to_json([lows.tolist(), highs.tolist(), ids.tolist()])
            parts[part_name("estimates", coder)] = packed(values, "<f8")
    old, new = (coding.log if coding else Log() for coding in (before, after))
    for number in range(old.shared_blocks(new), max(len(old.blocks), len(new.blocks))):
        block = new.blocks[number] if number < len(new.blocks) else None
        parts[part_name("acts", coder, number)] = block and packed(block.acts, ACT)
    return parts


def _coding_from(parts: Mapping[str, bytes], coder: str, units: Units, categories: Codebook) -> Coding:
    blocks: list[Block] = []
    while data := parts.get(part_name("acts", coder, len(blocks))):
        blocks.append(Block.of(unpacked(data, ACT, (BLOCK,), at_most=True)))
    estimates = None
    if data := parts.get(part_name("estimated", coder)):
        lows, highs, ids = (np.array(own, np.int64) for own in from_json(data))
        values = unpacked(parts[part_name("estimates", coder)], "<f8", (len(lows), len(ids)))
        estimates = Estimates(lows, highs, ids, values)
    return Coding.from_log(Log(tuple(blocks)), units, categories, estimates)

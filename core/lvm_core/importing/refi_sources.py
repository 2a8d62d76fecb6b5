"""Which of a REFI-QDA project's sources are one document, and the sentences and variables of each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import SPEAKER
from lvm_core.corpus.units import Document, Units, place
from lvm_core.errors import InputError
from lvm_core.formats.documents.transcripts import labels_in
from lvm_core.formats.refi.cases import GROUP
from lvm_core.formats.refi.offsets import check_overlap
from lvm_core.formats.refi.project import QdaProject, QdaValue
from lvm_core.importing.codebook_entries import unused_name
from lvm_core.importing.documents import checked_split
from lvm_core.progress import Progress
from lvm_core.text.wrapping import unwrap_in_place
from lvm_core.wording import listed

_SHORT_ANSWER = 200
_MOST_VALUES = 100_000_000
_SEVERAL_SENTENCES = re.compile(r"[.!?。]\s*\w")


def without_copies(project: QdaProject) -> QdaProject:
    """Teams may keep a copy of a document for each coder. Those become one, and names are made unique."""
    if project.record:
        return replace(project, documents=list(project.record.corpus.units.documents))
    original, names = _originals(project), dict[str, int]()
    documents: list[Document] = []
    moved: dict[int | None, int | None] = {None: None}
    for number, source in enumerate(project.documents):
        moved[number] = moved.get(original[number], len(documents))
        if original[number] == number:
            documents.append(Document(unused_name(source.name, names), source.text))
    copies = [source.name for number, source in enumerate(project.documents) if original[number] != number]
    remarks = [f"these have the same text as another source, and are joined with it: {listed(copies, 5)}."]

    def placed(items: list[Any]) -> list[Any]:
        return [item._replace(document=moved[item.document]) for item in items] if copies else items

    return replace(
        project,
        documents=documents,
        passages=placed(project.passages),
        values=placed(project.values),
        memos=placed(project.memos),
        remarks=project.remarks + remarks * bool(copies),
    )


def _originals(project: QdaProject) -> list[int]:
    """For each source, the first of its copies. Respondents who give the same answer are different people."""
    sources, same_text = project.documents, defaultdict(list)
    coders: dict[int, set[str]] = defaultdict(set)
    values: dict[int, dict[str, str]] = defaultdict(dict)
    for number, source in enumerate(sources):
        same_text[source.text].append(number)
    for passage in project.passages:
        coders[passage.document].add(passage.coder)
    for document, start, end, variable, value in project.values:
        if (start, end) == (0, len(sources[document].text)) and variable != GROUP:
            values[document][variable] = value
    everybody = {passage.coder for passage in project.passages}
    padding = {word for name in ("copy of", *everybody) for word in re.findall(r"[^\W_]+", name_key(name))}

    def bare_name(number: int) -> list[str]:
        return [w for w in re.findall(r"[^\W_]+", name_key(sources[number].name)) if w not in padding]

    def are_copies(first: int, second: int) -> bool:
        text, ours, theirs = sources[first].text, coders[first], coders[second]
        if len(text) >= _SHORT_ANSWER:
            return ours != theirs or all(
                values[second].get(name, own) == own for name, own in values[first].items()
            )
        is_coded_twice = bool(ours and theirs and ours != theirs)
        is_document = bool(_SEVERAL_SENTENCES.search(text)) or bare_name(first) == bare_name(second)
        return is_coded_twice and is_document and values[first] == values[second]

    original = list(range(len(sources)))
    for numbers in same_text.values():
        # More of them than coders, and one to spare, is a form letter.
        for first, second in combinations(numbers, 2) if len(numbers) <= min(len(everybody), 100) + 1 else ():
            if original[second] == second and are_copies(first, second):
                original[second] = original[first]
    return original


def uncoded_corpus(project: QdaProject, language: str, progress: Progress) -> Corpus:
    """Every offset holds: wrapped lines are joined in place, and speakers' labels are only left out."""
    # The first value that reaches a sentence stays: that of the shortest stretch, and lastly a label's.
    documents, values = [], sorted(project.values, key=lambda value: value.end - value.start)
    for number, (name, text, *_) in enumerate(project.documents):
        labels, joined = labels_in(text), unwrap_in_place(text)
        starts = [label.start for label in labels]
        turns = (
            joined[start : end - 1] for start, end in pairwise([0, *filter(None, starts), len(text) + 1])
        )
        documents.append(Document(name, "\n".join(turns), left_out=tuple(label[:2] for label in labels)))
        for label, end in zip(labels, [*starts[1:], len(text)], strict=False):
            own = {SPEAKER: label.speaker, "time": label.time}
            values += [QdaValue(number, label.start, end, *value) for value in own.items() if value[1]]
    found = checked_split([Document(d.name, d.analysed) for d in documents], language, progress)
    sentences = Units(documents, found.document_of, found.starts, found.ends, found.ids)
    return Corpus(
        sentences, variables=_variables(values, sentences, project.name), language=language
    ).with_parts()


def _variables(values: list[QdaValue], sentences: Units, source: str) -> dict[str, list[str]]:
    by_name = defaultdict(list)
    for value in values:
        by_name[value.variable].append(value)
    if (count := len(by_name) * len(sentences)) > _MOST_VALUES:
        raise InputError(
            f"{source}: sentences times variables make {count:,}, and the limit is {_MOST_VALUES:,}."
        )
    variables = {}
    for name, own in by_name.items():
        check_overlap(sentences, *(places := places_of(own)), source)
        numbers, rows = sentences.touching(*places)
        first = np.full(len(sentences), len(own))
        np.minimum.at(first, rows, numbers)
        variables[name] = np.array([*(value.value for value in own), ""], object)[first].tolist()
    return variables


def places_of(stretches: Sequence[tuple]) -> tuple[Ints, Ints]:
    """Of passages, values or memos, which all begin with the document, the start and the end."""
    documents, starts, ends = np.array([stretch[:3] for stretch in stretches], np.int64).reshape(-1, 3).T
    return place(documents, starts), place(documents, np.maximum(starts, ends))

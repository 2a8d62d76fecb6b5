"""Which of a REFI-QDA project's sources are one document, and the sentences and variables of each."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from lvm_core.corpus.codebook import name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.cutting import SPEAKER
from lvm_core.corpus.units import Document, Units, place
from lvm_core.errors import InputError
from lvm_core.formats.documents.transcripts import labels_in
from lvm_core.formats.refi.cases import GROUP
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
    documents, values = [], list(project.values)
    for number, (name, text, *_) in enumerate(project.documents):
        labels = labels_in(text)
        documents.append(Document(name, unwrap_in_place(text), left_out=tuple(label[:2] for label in labels)))
        for label, end in zip(labels, [*(label.start for label in labels[1:]), len(text)], strict=False):
            own = {SPEAKER: label.speaker, "time": label.time}
            values += [QdaValue(number, label.start, end, *value) for value in own.items() if value[1]]
    found = checked_split([Document(d.name, d.analysed) for d in documents], language, progress)
    sentences = Units(documents, found.document_of, found.starts, found.ends, found.ids)
    if (count := len({value.variable for value in values}) * len(sentences)) > _MOST_VALUES:
        raise InputError(
            f"{project.name}: sentences times variables make {count:,}, and the limit is {_MOST_VALUES:,}."
        )
    corpus = Corpus(
        sentences, variables=_variables(values, sentences, len(project.values)), language=language
    )
    return corpus.with_parts()


def _variables(values: list[QdaValue], sentences: Units, given: int) -> dict[str, list[str]]:
    """The first `given` values are the project's own, and prevail. Among them, the shortest stretch does."""
    variables = {name: [""] * len(sentences) for name in dict.fromkeys(value.variable for value in values)}
    ordered = sorted(values[:given], key=lambda value: value.end - value.start) + values[given:]
    ordered = list({value[:4]: value for value in reversed(ordered)}.values())[::-1]
    documents, starts, ends = np.array([value[:3] for value in ordered], np.int64).reshape(-1, 3).T
    numbers, rows = sentences.touching(place(documents, starts), place(documents, ends))
    for number, row in zip(numbers.tolist(), rows.tolist(), strict=True):
        own = variables[ordered[number].variable]
        own[row] = own[row] or ordered[number].value
    return variables

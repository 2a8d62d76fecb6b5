"""From a REFI-QDA project's passages to codes on sentences."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from lvm_core.arrays import MISSING, NO, YES, Codes
from lvm_core.corpus.codebook import MAX_CATEGORIES, Category, Codebook, name_key
from lvm_core.corpus.coding import no_codes
from lvm_core.corpus.corpus import Corpus, Document, Units
from lvm_core.corpus.merging import CorpusBuilder
from lvm_core.formats.layers import PLAIN_CODER, coding_from
from lvm_core.formats.limits import check_code_cells
from lvm_core.formats.refi.offsets import STANDARD
from lvm_core.formats.refi.project import Passage, QdaProject
from lvm_core.formats.summary import Summary
from lvm_core.importing.options import ProjectChoices
from lvm_core.importing.passages import checked_split, rows_touched
from lvm_core.progress import Progress
from lvm_core.text.wrapping import unwrap_in_place
from lvm_core.wording import counted, listed

_SHORT_ANSWER = 200


def without_copies(project: QdaProject) -> QdaProject:
    """Identical texts become one document, as teams may keep a copy for each coder. Names are made unique."""
    if project.record:
        return replace(project, documents=list(project.record.corpus.units.documents))
    facts = defaultdict(list)
    for fact in project.facts:
        facts[fact.document].append(fact[1:])
    first: dict[object, int] = {}
    documents: list[Document] = []
    names: dict[str, int] = {}
    moved, copies = [], []
    for number, (name, text, *_) in enumerate(project.documents):
        # Two people may give the same short answer.
        key = (text, *facts[number]) if len(text) < _SHORT_ANSWER else text
        moved.append(first.setdefault(key, len(documents)))
        if moved[-1] < len(documents):
            copies.append(name)
        else:
            documents.append(Document(_unused(name, names), unwrap_in_place(text)))
    remarks = [f"these have the same text as another source, and are joined with it: {listed(copies, 5)}."]
    return replace(
        project,
        documents=documents,
        passages=[passage._replace(document=moved[passage.document]) for passage in project.passages],
        facts=[fact._replace(document=moved[fact.document]) for fact in project.facts],
        remarks=project.remarks + remarks * bool(copies),
    )


def _unused(name: str, taken: dict[str, int]) -> str:
    """The name, numbered if it is taken. `taken` holds the last number tried for each."""
    result = name
    while name_key(result) in taken:
        taken[name_key(name)] += 1
        result = f"{name} ({taken[name_key(name)]})"
    taken[name_key(result)] = 1
    return result


def usual_codes(project: QdaProject, merge_children: bool) -> frozenset[str]:
    """All codes, or the top ones for merging. Of more than a model can learn, those that are in use."""
    codes = [c.guid for c in project.codes.values() if (c.parent is None if merge_children else c.is_codable)]
    targets = targets_of(project, codes if merge_children else project.codes, merge_children)
    used = {targets[passage.code] for passage in project.passages if passage.code in targets}
    return frozenset(used if used and len(codes) > MAX_CATEGORIES and not project.record else used | {*codes})


def targets_of(project: QdaProject, chosen: Collection[str], merge_children: bool) -> dict[str, str]:
    """For each code whose passages count, the chosen code that they count for."""
    targets: dict[str, str] = {}
    for code in project.codes.values():
        if code.guid in chosen:
            targets[code.guid] = code.guid
        elif merge_children and code.parent in targets:
            targets[code.guid] = targets[code.parent]
    return targets


def signed_passages(project: QdaProject) -> list[Passage]:
    """Those that a person or a model coded. If none names a coder, all are the plain coder's."""
    signed = [passage for passage in project.passages if passage.coder]
    return signed or [passage._replace(coder=PLAIN_CODER) for passage in project.passages]


def usual_finished(project: QdaProject) -> frozenset[tuple[str, str]]:
    return frozenset((p.coder, project.documents[p.document].name) for p in signed_passages(project))


def project_corpus(
    project: QdaProject, choices: ProjectChoices, language: str, summary: Summary, progress: Progress
) -> Corpus:
    if project.record:
        uncoded = project.record.corpus
    else:
        sentences = checked_split(project.documents, language, progress.between(0, 0.5))
        uncoded = Corpus(sentences, variables=_variables(project, sentences), language=language)
    chosen = usual_codes(project, choices.merge_children) if choices.codes is None else choices.codes
    guids = [guid for guid in project.codes if guid in chosen]
    targets = targets_of(project, chosen, choices.merge_children)
    skipped = defaultdict(list, {key: list(places) for key, places in project.skipped.items()})
    skipped["code", "not chosen"] = [code.name for code in project.codes.values() if code.guid not in targets]
    given = _given(project, uncoded.units, guids, targets, skipped, progress.between(0.5, 1))
    builder = CorpusBuilder(uncoded)
    columns = builder.add_categories(_categories(project, guids))
    for name, codes in _with_noes(project, uncoded.units, guids, given, choices, summary).items():
        coder, coding = coding_from(name, codes)
        builder.add_codes(coder, np.arange(len(uncoded)), columns, coding, project.name)
    _account(project, len(uncoded), len(guids), skipped, summary)
    return builder.build(language)


def _categories(project: QdaProject, guids: Sequence[str]) -> Codebook:
    """Codes that share a name are told apart by their parents."""
    codes, categories = [project.codes[guid] for guid in guids], []
    taken: dict[str, int] = {}
    uses = Counter(name_key(code.name) for code in codes)
    for number, code in enumerate(codes):
        parent = project.codes[code.parent].name if code.parent and uses[name_key(code.name)] > 1 else ""
        name = _unused(f"{parent} > {code.name}" if parent else code.name, taken)
        categories.append(Category(number, name, code.definition, code.colour))
    return tuple(categories)


def _variables(project: QdaProject, sentences: Units) -> dict[str, list[str]]:
    variables: dict[str, list[str]] = defaultdict(lambda: [""] * len(sentences))
    for document, start, end, variable, value in project.facts:
        for row in rows_touched(sentences, document, start, end).tolist():
            variables[variable][row] = variables[variable][row] or value
    return dict(variables)


def _given(
    project: QdaProject,
    sentences: Units,
    guids: Sequence[str],
    targets: dict[str, str],
    skipped: dict[tuple[str, str], list[str]],
    progress: Progress,
) -> dict[str, Codes]:
    """By coder, yes wherever a passage says so, and otherwise missing."""
    passages, columns = signed_passages(project), {guid: number for number, guid in enumerate(guids)}
    coders = dict.fromkeys([*(project.record.read if project.record else ()), *(p.coder for p in passages)])
    check_code_cells(project.name, len(sentences) * len(guids) * len(coders))
    given = {coder: no_codes(len(sentences), len(guids)) for coder in coders}

    def skip(passage: Passage, reason: str) -> None:
        skipped["coding", reason].append(f"in {project.documents[passage.document].name} at {passage.start}")

    for passage in project.passages if len(passages) < len(project.passages) else ():
        if not passage.coder:
            skip(passage, "by a program, or by nobody")
    for chunk in progress.chunks(len(passages), 2000, "Placing the codes"):
        for passage in passages[chunk]:
            if passage.code not in targets:
                skip(
                    passage, "of a code not chosen" if passage.code in project.codes else "of an unknown code"
                )
            elif passage.start < passage.end and len(rows := rows_touched(sentences, *passage[:3])):
                given[passage.coder][rows, columns[targets[passage.code]]] = YES
            else:
                skip(passage, "on no sentence")
    return given


def _with_noes(
    project: QdaProject,
    sentences: Units,
    guids: Sequence[str],
    given: dict[str, Codes],
    choices: ProjectChoices,
    summary: Summary,
) -> dict[str, Codes]:
    """Where a coder read a sentence and did not give a code, the code is no."""
    finished = usual_finished(project) if choices.finished is None else choices.finished
    record, result = project.record, {}
    for coder, codes in given.items():
        done = np.array([(coder, document.name) in finished for document in sentences.documents], bool)
        read = np.repeat(done[sentences.document_of, None], len(guids), axis=1)
        if record and coder in record.read:
            for column, guid in enumerate(guids):
                read[:, column] = guid in record.codes and record.read[coder][:, record.codes.index(guid)]
        else:
            summary.remarks.append(
                f"{project.name}: {coder} is taken to have finished {done.sum():,} of "
                f"{counted(len(done), 'document')}. Only there does a sentence without a code count as “no”."
            )
        result[coder] = np.where(read & (codes == MISSING), np.int8(NO), codes)
    return result


def _account(
    project: QdaProject,
    sentences: int,
    categories: int,
    skipped: dict[tuple[str, str], list[str]],
    summary: Summary,
) -> None:
    unused = sum(len(places) for (unit, _), places in skipped.items() if unit == "coding")
    summary.sources.append(project.name)
    summary.read.append(
        f"{project.name}: {counted(len(project.documents), 'document')}, {counted(sentences, 'sentence')}, "
        f"{categories:,} of {counted(len(project.codes), 'code')}, "
        f"{project.coding_count - unused:,} of {counted(project.coding_count, 'coding')}."
    )
    remarks = [
        *project.remarks,
        *[f"offsets are read as {project.counting}."] * (project.counting != STANDARD),
    ]
    summary.remarks += [f"{project.name}: {remark}" for remark in remarks]
    for (unit, reason), places in skipped.items():
        summary.skip(project.name, reason, unit, places)

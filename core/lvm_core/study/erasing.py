"""Delete documents for good, as a withdrawn consent needs."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from lvm_core.corpus.copies.revisions import fact
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.units import Unit
from lvm_core.encoder.cache import clear_cache, forget
from lvm_core.progress import SILENT, Progress
from lvm_core.study.edits.documents import delete_documents
from lvm_core.study.edits.edit import Edit
from lvm_core.study.edits.settings import with_rules
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from lvm_core.text.words import find_words, normalise


def erase_documents(study: Study, documents: Collection[int], progress: Progress = SILENT) -> list[str]:
    """Leave no word that only they had in the project's file, and none of their vectors in the cache.

    It cannot be undone, and every stored model goes: whoever holds a run must drop it too. Returns the
    codebook's examples that went, for quoting these documents alone. Definitions and memos elsewhere stay.
    """
    corpus, unwanted = study.project.corpus, {*documents}
    erased = corpus.only_documents(sorted(unwanted))
    texts = [document.text for document in erased.units.documents]
    others = [
        document.text for number, document in enumerate(corpus.units.documents) if number not in unwanted
    ]
    words = _words_in(texts)
    for chunk in progress.between(0, 0.5).chunks(len(others), 50, "Finding the words that only they have"):
        words -= _words_in(others[chunk])
    whole = normalise("\n".join(texts))
    quotations = [
        e for c in corpus.categories for e in c.examples if _words_in([e]) & words and normalise(e) in whole
    ]
    progress(0.5, "Erasing")  # The last chance to cancel.
    _forget_vectors(erased, {*words, *quotations})

    def change(project: Project) -> Project:
        project = with_rules(project, (rule for rule in project.settings.ignored if rule.word not in words))
        labels = tuple(label for label in project.phrase_labels if not _words_in(label.phrase) & words)
        categories = tuple(
            replace(c, examples=tuple(e for e in c.examples if e not in quotations))
            for c in project.corpus.categories
        )
        project = replace(project.with_corpus(categories=categories), phrase_labels=labels)
        return delete_documents(unwanted).change(project)

    study.apply(Edit("Delete documents for good", change), final=True)
    return quotations


def _words_in(texts: Iterable[str]) -> set[str]:
    return {*map(normalise, {*find_words(list(texts)).forms})}


def _forget_vectors(erased: Corpus, words: set[str]) -> None:
    edits = (
        fact("document", d.identity, field)
        for d in erased.units.documents
        for field in ("left_out", "splits", "joins")
    )
    if any(key in erased.revisions for key in edits):
        clear_cache()  # They have been cut in ways that can no longer be listed.
    else:
        forget(
            {
                *words,
                *erased.units.parts.texts,
                *(text for unit in Unit for text in erased.in_unit(unit).units.texts),
            }
        )

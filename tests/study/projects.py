"""Small projects, and a comparison of all that two projects hold."""

from dataclasses import fields

import numpy as np

from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.codebook import codebook_of
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.importing.corpus import read_corpus
from lvm_core.study.edits.documents import with_import
from lvm_core.study.project import Project


def project_of(codes=None, sentences=6, categories=("fair", "free", "rich"), per_document=3, **variables):
    """`codes` maps each coder to their blind codes."""
    texts = [f"Sentence {row} is 📌 <b>fair</b>." for row in range(sentences)]
    documents = [f"document {row // per_document}" for row in range(sentences)]
    codings = {coder: Coding.of(np.array(own, np.int8)) for coder, own in (codes or {}).items()}
    joined = join_sentences(texts, documents, [f"s{row}" for row in range(sentences)])
    return Project(Corpus(joined, codebook_of(categories), codings, variables))


def edited(project, *edits):
    for edit in edits:
        project = edit.change(project)
    return project


def after_import(project, corpus, folder):
    write_coded_table(folder / "added.csv", corpus)
    return edited(
        project, with_import(project.corpus, read_corpus([folder / "added.csv"], known=project.corpus).corpus)
    )


def contents(project):
    """Plain values, but for the highest category id, which undoing does not lower."""
    corpus, sentences, audit = project.corpus, project.corpus.units, project.audit
    apart = ("corpus", "audit", "highest_category_id")
    return {
        **{field.name: getattr(project, field.name) for field in fields(project) if field.name not in apart},
        "documents": list(sentences.documents),
        "sentences": (sentences.texts, list(sentences.ids), sentences.document_of.tolist()),
        "corpus": (
            corpus.categories,
            corpus.memos,
            corpus.picks,
            dict(corpus.revisions),
            corpus.unit,
            corpus.language,
        ),
        "variables": {name: list(values) for name, values in corpus.variables.items()},
        "codes": {
            coder: [
                None if a is None else np.nan_to_num(a, nan=-9).tolist()
                for a in (c.blind, c.informed, c.probabilities)
            ]
            for coder, c in corpus.codings.items()
        },
        "audit": audit and [np.asarray(getattr(audit, field.name)).tolist() for field in fields(audit)],
    }

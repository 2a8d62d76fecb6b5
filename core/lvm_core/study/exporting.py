"""Write a study's codes and triggers. The writers are imported late, to keep the window's start short."""

from pathlib import Path

from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import SILENT, Progress
from lvm_core.study.results import Results


def export_codes(path: Path, corpus: Corpus, results: Results | None, progress: Progress = SILENT) -> None:
    """Every coder's codes, and the model's where there is one."""
    from lvm_core.exporting.corpus import write_corpus

    write_corpus(path, results.coded_corpus() if results else corpus, progress)


def export_triggers(path: Path, results: Results, progress: Progress = SILENT) -> None:
    from lvm_core.exporting.words_table import words_writer

    sentences = results.corpus.units
    triggers = results.triggers(progress=progress.between(0, 0.5))
    with words_writer(
        path, results.categories, with_documents=len(set(sentences.ids)) < len(sentences)
    ) as write:
        for chunk in progress.between(0.5, 1).chunks(len(triggers.sentence), 5000):
            write(sentences, triggers.part(chunk))

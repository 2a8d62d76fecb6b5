"""Write a study's codes and triggers. The writers are imported late, to keep the window's start short."""

from pathlib import Path

from lvm_core.corpus.corpus import Corpus
from lvm_core.progress import SILENT, Progress
from lvm_core.study.results import Results


def export_codes(path: Path, corpus: Corpus, results: Results | None, progress: Progress = SILENT) -> None:
    """Every coder's codes, and the model's where there is one."""
    from lvm_core.exporting.corpus import write_corpus

    write_corpus(path, results.coded_corpus() if results else corpus, progress)


def export_passages(path: Path, corpus: Corpus) -> None:
    from lvm_core.exporting.passages_table import write_passages

    write_passages(path, corpus)


def export_per_document(path: Path, corpus: Corpus, results: Results | None) -> None:
    """The final codes: by hand where there are any, and otherwise the model's."""
    from lvm_core.exporting.per_document import write_per_document

    write_per_document(path, results.coded_corpus() if results else corpus)


def export_coding_task(path: Path, corpus: Corpus) -> int:
    """The codebook and a sample, for a language model. Returns the size of the sample."""
    from lvm_core.exporting.coding_task import write_coding_task

    return write_coding_task(path, corpus)


def export_triggers(path: Path, results: Results, progress: Progress = SILENT) -> None:
    from lvm_core.exporting.words_table import words_writer

    units = results.corpus.units
    triggers = results.triggers(progress=progress.between(0, 0.5))
    with words_writer(path, results.categories, with_documents=len(set(units.ids)) < len(units)) as write:
        for chunk in progress.between(0.5, 1).chunks(len(triggers.sentence), 5000):
            write(units, triggers.part(chunk))

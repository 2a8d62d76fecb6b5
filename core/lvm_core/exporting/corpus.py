"""Write a corpus in the format that the file's suffix names."""

from pathlib import Path

from lvm_core.corpus.corpus import Corpus
from lvm_core.exporting.codebook import write_codebook
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.exporting.doccano import write_doccano
from lvm_core.exporting.refi import write_refi
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS
from lvm_core.progress import SILENT, Progress
from lvm_core.storage import project_file
from lvm_core.storage.corpus_parts import write_project_corpus

WRITABLE = (*TABLE_OUTPUTS, ".jsonl", ".qdpx", ".qdc", project_file.SUFFIX)


def write_corpus(path: Path, corpus: Corpus, progress: Progress = SILENT) -> None:
    match path.suffix.lower():
        case ".jsonl":
            write_doccano(path, corpus, progress)
        case ".qdc":
            write_codebook(path, corpus.categories)
        case ".qdpx":
            write_refi(path, corpus, progress)
        case project_file.SUFFIX:
            write_project_corpus(corpus, path)
        case _:
            write_coded_table(path, corpus, progress)

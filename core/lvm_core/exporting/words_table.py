"""Write the triggers of predicted codes, one to a row."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.corpus import Units
from lvm_core.exporting.coded_table import DECIMALS
from lvm_core.formats.tabular.writing import Cell, WriteRows, table_writer
from lvm_core.models.explanation import Triggers

HEADER = ("id", "category", "start", "end", "word", "previous", "probability")


@dataclass(frozen=True)
class WordsWriter:
    write: WriteRows
    categories: Codebook
    with_documents: bool

    def __call__(self, sentences: Units, triggers: Triggers, first_row: int = 0) -> None:
        """The triggers number their sentences from `first_row`."""
        self.write(self._rows(sentences, triggers._replace(sentence=triggers.sentence + first_row)))

    def _rows(self, sentences: Units, triggers: Triggers) -> Iterator[list[Cell]]:
        entries = zip(*(field.tolist() for field in triggers), strict=True)
        for row, category, start, end, previous_start, previous_end, probability in entries:
            text = sentences.texts[row]
            cells = [sentences.ids[row], self.categories[category].name, start, end, text[start:end]]
            cells += [text[previous_start:previous_end], round(probability, DECIMALS)]
            if self.with_documents:
                cells.append(sentences.documents[sentences.document_of[row]].name)
            yield cells


@contextmanager
def words_writer(path: Path, categories: Codebook, with_documents: bool = False) -> Iterator[WordsWriter]:
    """Where ids repeat between documents, `with_documents` adds the column that tells them apart."""
    with table_writer(path, (*HEADER, "document") if with_documents else HEADER) as write:
        yield WordsWriter(write, categories, with_documents)

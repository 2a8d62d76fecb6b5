"""`lvm predict`: code new text with a saved model, a chunk at a time."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from lvm_core.cli import inputs, options
from lvm_core.cli.console import progress_bar, remark
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.exporting.coded_table import coded_writer
from lvm_core.exporting.per_document import per_document_writer
from lvm_core.exporting.words_table import WordsWriter, words_writer
from lvm_core.formats.files import check_output
from lvm_core.formats.model_file import read_model
from lvm_core.importing.options import ImportOptions
from lvm_core.models.catalogue import restore_scorer
from lvm_core.models.fingerprints import among
from lvm_core.models.model import Model
from lvm_core.progress import Progress


@inputs.reads_corpus
def predict(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", hidden=True)],
    paths: Annotated[list[Path], inputs.INPUT],
    out: Annotated[Path, typer.Option("--out", metavar="CODES.csv", help="The table of codes to write.")],
    words: Annotated[
        Path | None, typer.Option("--words", metavar="WORDS.csv", help="Also write each code's triggers.")
    ] = None,
    per: inputs.PerOption = inputs.Per.UNIT,
    encoder: options.EncoderOption = "",
    *,
    reading: ImportOptions,
) -> None:
    """Code text with a saved model.

    MODEL is a file saved by `lvm train`. INPUT is one or more documents, tables or folders.
    """
    check_output(out, [model_file, *paths, *reading.files])
    if words:
        check_output(words, [model_file, *paths, *reading.files])
        if words.resolve() == out.resolve():
            raise InputError(f"{out}: --out and --words need a file each.")
    model = _load(model_file, encoder)
    reading = replace(
        reading, language=reading.language or model.settings.language, unit=reading.unit or model.unit
    )
    stream = inputs.stream_inputs(paths, reading)

    coder = _ChunkCoder(model)
    with progress_bar("Coding") as progress, ExitStack() as files:
        write = files.enter_context(
            per_document_writer(out) if per is inputs.Per.DOCUMENT else coded_writer(out)
        )
        if words:
            coder.write_words = files.enter_context(words_writer(words, model.categories, stream.ids_repeat))
        for chunk in stream.chunks:
            start, total = coder.units, max(stream.count, 1)
            write(coder.code(chunk, progress.between(start / total, (start + len(chunk)) / total)))
    remark(*coder.summary(), f"Wrote {out}" + (f" and {words}." if words else "."))


def _load(path: Path, encoder: str) -> Model:
    model = read_model(path)
    if encoder:
        settings = replace(model.settings, encoder=encoder)
        model = replace(model, settings=settings, scorer=restore_scorer(model.word_scorer.state(), settings))
    options.fetch_what_it_needs(model.settings)
    return model


@dataclass
class _ChunkCoder:
    """Codes one chunk after another, and counts what it meets."""

    model: Model
    write_words: WordsWriter | None = None
    unit: str = "sentence"
    units: int = 0
    coded: int = 0
    learned: int = 0
    words: int = 0
    known_words: int = 0

    def code(self, chunk: Corpus, progress: Progress) -> Corpus:
        model, texts = self.model, chunk.units.texts
        probabilities = np.zeros((len(texts), len(model.categories)))
        for rows, explanation in model.word_scorer.explain_in_chunks(texts, progress):
            probabilities[rows] = explanation.sentence_probabilities()
            if self.write_words:
                triggers = explanation.triggers(model.decide(probabilities[rows]))
                self.write_words(chunk.units, triggers, rows.start)
            self.words += len(explanation.seen)
            self.known_words += int(explanation.seen.sum())
        given = model.decide(probabilities)
        self.unit = chunk.unit_name
        self.units += len(texts)
        self.coded += int(given.any(axis=1).sum())
        self.learned += int(among(texts, model.fingerprints).sum())
        coding = Coding.of(given.astype(np.int8), probabilities)
        return replace(
            chunk,
            categories=model.categories,
            codings={model.coder(suggesting=not len(model.fingerprints)): coding},
        )

    def summary(self) -> list[str]:
        lines = [f"{self.unit.capitalize()}s with at least one code: {self.coded:,} of {self.units:,}."]
        if not len(self.model.fingerprints):
            lines.append("These codes are suggestions: the model knows the codebook, and no hand code.")
        elif self.words:
            lines.append(f"The model knows {self.known_words / self.words:.0%} of the words that it read.")
        if self.learned:
            lines.append(
                f"It was trained on {self.learned:,} of the {self.unit}s, so their codes are not held out."
            )
        return lines

"""How the commands choose folds and averages, and test models on them."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import typer

from lvm_core.arrays import Mask
from lvm_core.cli.console import progress_bar, remark
from lvm_core.corpus.codebook import Codebook, name_key
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.evaluation.comparison import Comparison, Design, compare
from lvm_core.evaluation.durations import SLOW, expected_seconds, roughly
from lvm_core.evaluation.folds import DEFAULT_COUNT, SENTENCE_COUNT, SENTENCE_REPEATS
from lvm_core.models.settings import ModelSettings

FoldsOption = Annotated[
    str | None,
    typer.Option(
        "--folds",
        metavar="N|documents",
        help=f"{DEFAULT_COUNT} by default. “documents” leaves out one document, or one group, at a time.",
    ),
]
GroupOption = Annotated[
    str | None,
    typer.Option(
        "--group",
        metavar="COLUMN|sentence",
        help="A variable whose groups stay together in a fold. “sentence” is optimistic.",
    ),
]
LeaveOutOption = Annotated[
    list[str] | None,
    typer.Option(
        "--leave-out", metavar="CATEGORY", help="Keep a category out of the averages. Repeat for more."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


def design_of(
    folds: str | None, group: str | None, repeats: int | None, seed: int | None, coder: str | None
) -> Design:
    by_sentence = name_key(group or "") == "sentence"
    variable = None if by_sentence or name_key(group or "document") == "document" else group
    count = _fold_count(folds) if folds else SENTENCE_COUNT if by_sentence else DEFAULT_COUNT
    if by_sentence and count is None:
        raise InputError(
            "--folds documents keeps each document whole, so it cannot go with --group sentence."
        )
    return Design(
        count, variable, by_sentence, repeats or (SENTENCE_REPEATS if by_sentence else 1), seed or 0, coder
    )


def averaged_of(categories: Codebook, left_out: Sequence[str] | None, others: Codebook = ()) -> Mask:
    """`others` are not scored, but naming one is no mistake."""
    known = {name_key(category.name): category.name for category in (*others, *categories)}
    for name in left_out or ():
        if name_key(name) not in known:
            names = "; ".join(known.values())
            raise InputError(
                f"There is no category called “{name}” to leave out. The categories are: {names}."
            )
    unwanted = {name_key(name) for name in left_out or ()}
    return np.array([name_key(category.name) not in unwanted for category in categories], bool)


def run_comparison(corpus: Corpus, models: list[ModelSettings], design: Design) -> Comparison:
    """Say first how long the slow models will take."""
    seconds = expected_seconds(corpus, models, design)
    for model, wait in zip(models, seconds, strict=True):
        if wait >= SLOW:
            remark(f"{model.name} will take {roughly(wait)}.")
    with progress_bar("Testing") as progress:
        return compare(corpus, models, design, progress, seconds)


def _fold_count(folds: str) -> int | None:
    if name_key(folds) in ("documents", "document"):
        return None
    if not folds.strip().isdecimal():
        raise InputError(f"--folds takes a number or “documents”, not “{folds}”.")
    return int(folds)

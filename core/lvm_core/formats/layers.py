"""How files that know nothing of blind codes name a coder's blind and informed ones."""

import numpy as np

from lvm_core.arrays import MISSING, Codes, Floats
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus

PLAIN_CODER = "coder"
"""Stands in where a file names no coder."""
INFORMED = " (informed)"
"""After a coder's name, it marks the codes that they made with the model's or another coder's in view."""

Layer = tuple[str, Codes, Floats | None]


def layers_of(corpus: Corpus) -> list[Layer]:
    """Each coder's blind codes, and their informed ones under a name that says so."""
    layers: list[Layer] = []
    for coder, coding in corpus.codings.items():
        layers.append((coder, coding.blind, coding.probabilities))
        if coding.informed.max(initial=MISSING) != MISSING:
            layers.append((coder + INFORMED, coding.informed, None))
    return layers


def coding_from(name: str, codes: Codes, probabilities: Floats | None = None) -> tuple[str, Coding]:
    """The coder and the coding that a layer of this name stands for."""
    if name.casefold().endswith(INFORMED):
        return name[: -len(INFORMED)], Coding(np.full_like(codes, MISSING), codes)
    return name, Coding.of(codes, probabilities)

"""The options that choose a model and its settings, shared by the commands that train one."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from lvm_core.cli.download import ensure_encoder
from lvm_core.encoder.choices import NAMED
from lvm_core.errors import InputError
from lvm_core.formats.stop_words import read_stop_words
from lvm_core.models.catalogue import DEFAULT, KINDS, WORD_MODELS, for_language, heeding, kind_of
from lvm_core.models.settings import ModelSettings


class Preset(StrEnum):
    PAPER = "paper"


def _for(setting: str) -> str:
    return ", ".join(heeding(setting))


ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="NAME", help=f"{', '.join(WORD_MODELS)}. By default {DEFAULT}, or a project's own."
    ),
]
ModelsOption = Annotated[
    list[str] | None, typer.Option("--model", metavar="NAME", help=f"Repeat to compare: {', '.join(KINDS)}.")
]
CoderOption = Annotated[
    str | None, typer.Option("--coder", metavar="NAME", help="Use this coder's codes alone.")
]
SeedOption = Annotated[
    int | None, typer.Option("--seed", metavar="N", min=0, help="The same seed gives the same result.")
]
PresetOption = Annotated[
    Preset | None, typer.Option("--preset", case_sensitive=False, help="Follow Takayama et al.'s protocol.")
]
StopWordsOption = Annotated[
    Path | None,
    typer.Option("--stop-words", metavar="FILE", help="Words to skip, instead of the built-in list."),
]
EncoderOption = Annotated[
    str,
    typer.Option(
        "--encoder",
        metavar="NAME|FOLDER",
        help=f"For {_for('encoder')}: {', '.join(NAMED)}, or any other by its name or folder.",
    ),
]
WordsAloneOption = Annotated[
    bool,
    typer.Option(
        "--words-alone",
        help=f"For {_for('in_sentence_vectors')}: encode words without their sentences, for speed.",
    ),
]
AlphaOption = Annotated[
    float | None, typer.Option("--alpha", metavar="X", help="For the preset: fix the concentration.")
]
GammaOption = Annotated[
    float | None, typer.Option("--gamma", metavar="X", help="For the preset: fix the share of “nothing”.")
]
SweepsOption = Annotated[
    int | None, typer.Option("--sweeps", metavar="N", help=f"For {_for('sweeps')}: the sampler's sweeps.")
]
DEFAULTS = ModelSettings()


def model_settings(
    name: str | None = None,
    language: str = DEFAULTS.language,
    seed: int | None = None,
    preset: Preset | None = None,
    stop_words: Path | None = None,
    encoder: str = "",
    words_alone: bool = False,
    alpha: float | None = None,
    gamma: float | None = None,
    sweeps: int | None = None,
    base: ModelSettings = DEFAULTS,
    texts: Sequence[str] = (),
) -> ModelSettings:
    """`base` with the given options. It may download an encoder, so call it outside a progress bar."""
    if not (preset or base.paper) and (alpha, gamma) != (None, None):
        raise InputError("--alpha and --gamma belong to the paper's protocol. Add --preset paper.")
    given: dict[str, Any] = {
        "name": name,
        "seed": seed,
        "paper": True if preset else None,
        "stop_words": read_stop_words(stop_words) if stop_words else None,
        "encoder": encoder or None,
        "in_sentence_vectors": False if words_alone else None,
        "alpha": alpha,
        "gamma": gamma,
        "sweeps": sweeps,
    }
    chosen = replace(base, **{field: value for field, value in given.items() if value is not None})
    settings = for_language(chosen, language, texts)
    fetch_what_it_needs(settings)
    return settings


def fetch_what_it_needs(settings: ModelSettings) -> None:
    if kind_of(settings.name).needs_encoder:
        ensure_encoder(settings.encoder)

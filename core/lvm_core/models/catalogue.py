"""The kinds of model, by name, with all that other code needs to know of each.

A kind's own code is imported when it is first used.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any, NamedTuple

from lvm_core.encoder.choices import default_encoder
from lvm_core.errors import InputError
from lvm_core.models.model import Trainer, WordScorer
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import MAX_THREADS, SILENT, Progress
from lvm_core.text.detection import languages_in
from lvm_core.text.words import EDITION

DEFAULT = "lvm"
"""For the commands and Python. It needs no download."""
MOST_ACCURATE = "lvm-context"

_ALWAYS = frozenset({"name", "seed", "language", "edition"})
_BASELINE = frozenset({"stop_words", "paper"})
_LATENT = _BASELINE | {"ignored", "alpha", "gamma"}
_SAMPLER = frozenset({"sweeps", "burn_in", "thinning", "sweep_by_sampler"})


class Cost(NamedTuple):
    """Seconds on one core for a million characters of training text in six categories."""

    fit: float = 1
    growth: float = 1
    """The power of the number of categories that a fit grows with."""
    reading: float = 0.2
    threads: int = MAX_THREADS
    by_the_paper: float = 1
    """How many times as long a fit takes under the paper's protocol, apart from any sweep."""


@dataclass(frozen=True)
class Kind:
    summary: str
    trainer: str
    """As "module:class". It is called with the texts, the settings and a progress."""
    scorer: str | None = None
    """Has `restore(state, settings)`. None for a baseline, which is not saved and highlights nothing."""
    settings: frozenset[str] = frozenset()
    """The fields of `ModelSettings` that it heeds, beside the name, the seed and the language."""
    needs_codes: bool = True
    """False where the codebook's words are enough to start from."""
    needs_examples: bool = False
    """True where it goes by the codebook's examples alone, and learns nothing from codes."""
    uses_uncoded: bool = True
    """Whether its fits get a sample of the uncoded text."""
    cost: Cost = Cost()  # noqa: RUF009
    methods: str = ""
    """What a methods section should say of it, beyond its summary and its settings."""
    libraries: tuple[str, ...] = ("numpy",)
    """The distributions whose versions its results depend on."""
    usual_rival: bool = False
    """Whether a comparison includes it unless told otherwise."""

    @property
    def needs_encoder(self) -> bool:
        return "encoder" in self.settings

    @property
    def samples(self) -> bool:
        """Whether it is fitted by a sampler, which is slow and leaves a trace."""
        return "sweeps" in self.settings


def _latent(summary: str, trainer: str, cost: Cost, settings: frozenset[str] = _LATENT, **more: Any) -> Kind:
    return Kind(
        summary,
        f"{__package__}.latent.trainer:{trainer}",
        f"{__package__}.latent.scorer:LatentScorer",
        settings,
        needs_codes=False,
        cost=cost,
        methods=(
            "The words of each category's name, definition and examples served as prior counts. "
            "Each threshold was chosen for F1 within the training data, as far as its hand codes allowed."
        ),
        libraries=("numpy", "numba", "PyStemmer"),
        **more,
    )


def _baseline(
    summary: str, trainer: str, cost: Cost, settings: frozenset[str] = _BASELINE, **more: Any
) -> Kind:
    return Kind(summary, f"{__package__}.baselines.{trainer}", None, settings, cost=cost, **more)


KINDS = {
    "lvm": _latent("Words and their previous words", "LatentTrainer", Cost(0.08), usual_rival=True),
    "lvm-context": Kind(
        "Words, their meaning and their sentence",
        f"{__package__}.context.trainer:ContextTrainer",
        f"{__package__}.context.scorer:ContextScorer",
        frozenset({"ignored", "encoder", "in_sentence_vectors"}),
        needs_codes=False,
        cost=Cost(2, 0.7, reading=60),
        methods=(
            "Each word's probability is a logistic function of its stem, its previous word and these vectors."
            " The weights started from the similarity with each category's name, definition and examples, "
            "and were fitted to any hand codes by penalised likelihood. Thresholds follow from the F1 that "
            "the model expects on the training text."
        ),
        libraries=("numpy", "scipy", "PyStemmer", "onnxruntime", "tokenizers"),
    ),
    "lvm-words": _latent("Single words only", "SingleWordTrainer", Cost(0.06), usual_rival=True),
    "lvm-gibbs": _latent(
        "Words and their previous words, by the paper's sampler",
        "GibbsTrainer",
        Cost(500, 0.6),
        _LATENT | _SAMPLER,
    ),
    "svm-words": _baseline(
        "Support vector machine on words, degree-2 kernel", "svm:WordSvmTrainer", Cost(3, 0.4, threads=1)
    ),
    "svm-bigrams": _baseline(
        "Linear support vector machine on words and pairs",
        "svm:BigramSvmTrainer",
        Cost(1.6, 0.7, threads=1, by_the_paper=3),
        usual_rival=True,
    ),
    "slda": _baseline("Supervised topic model", "slda:SldaTrainer", Cost(16, 0.5)),
    "logistic-vectors": _baseline(
        "Logistic regression on sentence vectors",
        "vectors:VectorTrainer",
        Cost(4, reading=50),
        frozenset({"encoder"}),
    ),
    "dictionary": _baseline(
        "The codebook's example words alone",
        "dictionary:DictionaryTrainer",
        Cost(0.01),
        frozenset(),
        needs_codes=False,
        needs_examples=True,
        uses_uncoded=False,
    ),
}
WORD_MODELS = tuple(name for name, kind in KINDS.items() if kind.scorer)


def kind_of(name: str) -> Kind:
    if name not in KINDS:
        raise InputError(f"There is no model called “{name}”. The models are: {', '.join(KINDS)}.")
    return KINDS[name]


def heeding(setting: str) -> list[str]:
    """The names of the models that heed this field of the settings."""
    return [name for name, kind in KINDS.items() if setting in kind.settings]


def best_at_hand(has_encoder: bool) -> str:
    """The most accurate model that needs no download."""
    return MOST_ACCURATE if has_encoder else DEFAULT


def in_force(settings: ModelSettings) -> ModelSettings:
    """With the default for every setting that this model does not heed."""
    heeded = _ALWAYS | kind_of(settings.name).settings
    return ModelSettings(**{name: value for name, value in vars(settings).items() if name in heeded})


def for_language(settings: ModelSettings, language: str, texts: Sequence[str] = ()) -> ModelSettings:
    """For a new fit. Unless an encoder is chosen, it gets one for this language and those of the texts."""
    encoder = settings.encoder
    if kind_of(settings.name).needs_encoder and not encoder:
        encoder = default_encoder([language, *(languages_in(texts) if texts else ())])
    return replace(settings, language=language, encoder=encoder, edition=EDITION)


def is_quick(settings: ModelSettings) -> bool:
    """Whether it may be trained again without being asked for."""
    return not (kind_of(settings.name).samples or in_force(settings).paper)


def reads_codebook(settings: ModelSettings) -> bool:
    """Whether it learns from names, definitions and examples, and so can do without codes."""
    return not (kind_of(settings.name).needs_codes or in_force(settings).paper)


def make_trainer(texts: Sequence[str], settings: ModelSettings, progress: Progress = SILENT) -> Trainer:
    return resolve_name(kind_of(settings.name).trainer)(texts, settings, progress)


def restore_scorer(state: dict[str, Any], settings: ModelSettings) -> WordScorer:
    return resolve_name(kind_of(settings.name).scorer or "").restore(state, settings)

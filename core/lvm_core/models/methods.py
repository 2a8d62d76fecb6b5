"""A model as a methods section describes it."""

from collections.abc import Iterator
from pathlib import PurePath

from lvm_core.encoder.files import title_of
from lvm_core.models.catalogue import in_force, kind_of
from lvm_core.models.decision import sets_in_words
from lvm_core.models.model import Model
from lvm_core.models.settings import ModelSettings
from lvm_core.text.languages import LANGUAGES, function_words
from lvm_core.wording import counted


def methods_of(model: Model, unit: str, trained_here: bool) -> Iterator[str]:
    """Whole sentences. `unit` is what gets a code, such as "paragraph"."""
    kind, settings = kind_of(model.settings.name), in_force(model.settings)
    origin = "trained on other data"
    if trained_here:
        origin = "trained on these codes" if len(model.fingerprints) else "from the codebook alone"
    yield (
        f"{unit.capitalize()}s were coded automatically by a word-level model after Takayama et al. (2014), "
        f"{origin} (“{settings.name}”: {kind.summary.lower()}; seed {settings.seed})."
    )
    yield _preprocessing(settings)
    if kind.needs_encoder:
        name = title_of(settings.encoder)
        # A folder's path would give away the user's name and says nothing to a reader.
        encoder = PurePath(name).name if PurePath(name).is_absolute() else name
        where = f"alone and in its {unit}" if settings.in_sentence_vectors else "alone"
        yield f"Each word was also represented by its vector from the frozen encoder {encoder}, {where}."
    if kind.samples:
        yield (
            f"The Gibbs sampler ran {settings.sweeps:,} sweeps, with a burn-in of {settings.burn_in:.0%} "
            f"and a thinning of {settings.thinning}."
        )
    if settings.paper:
        priors = f"alpha = {settings.alpha:g}, gamma = {settings.gamma:g}"
        yield f"We followed that paper's protocol, with thresholds of 0.5 and priors of {priors}."
    elif trained_here:
        yield from filter(None, [kind.methods])
    else:
        yield "Each category's threshold came with the model."
    yield from sets_in_words(model.one_of, model.categories, unit)


def _preprocessing(settings: ModelSettings) -> str:
    language, steps = LANGUAGES[settings.language], "put in lower case"
    if settings.paper and settings.language == "en":
        steps += " and stemmed with Porter's stemmer"
    elif language.stemmer:
        steps += f" and stemmed with the Snowball stemmer for {language.name}"
    stop_words = (
        function_words(settings.language, settings.edition)
        if settings.stop_words is None
        else settings.stop_words
    )
    if "stop_words" not in kind_of(settings.name).settings or not stop_words:
        return f"Words were {steps}, and none was removed."
    noun = "function word" if settings.stop_words is None else "stop word"
    return f"Words were {steps}, and a list of {counted(len(stop_words), noun)} was removed."

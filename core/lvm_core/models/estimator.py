"""The word models as a scikit-learn estimator over raw texts."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from lvm_core.arrays import NO, YES, Floats, Ints
from lvm_core.corpus.coding import widened
from lvm_core.encoder.files import download
from lvm_core.errors import InputError
from lvm_core.models.arguments import (
    Definitions,
    as_categories,
    as_codes,
    as_numbers,
    as_texts,
    index_of,
    with_ancestors,
)
from lvm_core.models.catalogue import DEFAULT, KINDS, WORD_MODELS, for_language, kind_of
from lvm_core.models.explained import ExplainedSentence, Trigger, explained_sentences
from lvm_core.models.model import Model
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from lvm_core.text.languages import language_code
from lvm_core.text.words import normalise

if TYPE_CHECKING:
    import pandas as pd


class LatentValueModel(ClassifierMixin, BaseEstimator):
    """Learns which words carry each category from codes on whole sentences (Takayama et al. 2014).

    Parameters
    ----------
    model : the name of a model that highlights words; see `models.catalogue`
    definitions : what the categories mean: a mapping from name to definition, or what `read_codebook` gives
    language : a code such as "en", which chooses the stemmer and the function words
    stop_words : words to skip instead of the language's function words
    preset : "paper" for the paper's protocol
    alpha, gamma : the preset's priors; one that is None is chosen by a sweep
    sweeps : of the sampler
    encoder : "small", "large", "multilingual", a Hugging Face name or a folder; "" suits the language
    random_state : the seed; the same one gives the same model

    Attributes
    ----------
    categories_ : the categories' names: a data frame's columns, or else their positions
    thresholds_ : shape (categories,); a code is given where the probability reaches it
    model_ : the fitted `Model`, with its `remarks`; `formats.model_file.write_model` saves it
    """

    def __init__(
        self,
        model: str = DEFAULT,
        *,
        definitions: Definitions | None = None,
        language: str = "en",
        stop_words: Collection[str] | None = None,
        preset: str | None = None,
        alpha: float | None = None,
        gamma: float | None = None,
        sweeps: int = ModelSettings.sweeps,
        encoder: str = "",
        random_state: int | None = 0,
    ) -> None:
        self.model = model
        self.definitions = definitions
        self.language = language
        self.stop_words = stop_words
        self.preset = preset
        self.alpha = alpha
        self.gamma = gamma
        self.sweeps = sweeps
        self.encoder = encoder
        self.random_state = random_state

    def fit(self, texts: Iterable[str], labels: Any = None, groups: Iterable[Any] | None = None) -> Self:
        """`labels` is (texts, categories) or (texts,), of 0 and 1, with NaN, None or -1 where not coded.

        With `definitions`, it may be None. `groups` names each text's document, so that thresholds are
        chosen on whole documents held out.
        """
        texts = as_texts(texts)
        settings = for_language(self._settings(), language_code(self.language), texts)
        codes = np.zeros((len(texts), 0), np.int8) if labels is None else as_codes(labels)
        numbers = np.arange(len(texts)) if groups is None else as_numbers(groups)
        for name, count in ("rows of labels", len(codes)), ("groups", len(numbers)):
            if count != len(texts):
                raise InputError(f"There are {len(texts)} texts, but {count} {name}.")
        self._is_binary = codes.ndim == 1
        codes = codes[:, None] if self._is_binary else codes
        categories = as_categories(self.definitions, getattr(labels, "columns", None), codes.shape[1])
        codes = with_ancestors(widened(codes, len(categories)), categories)
        if kind_of(settings.name).needs_encoder:
            download(settings.encoder)
        self.model_ = train(texts, codes, numbers, categories, settings)
        self.categories_ = [category.name for category in categories]
        self.classes_ = np.array([NO, YES] if self._is_binary else [[NO, YES]] * len(categories))
        return self

    @property
    def thresholds_(self) -> Floats:
        """Those of `model_`, so that a change to them is also saved with it."""
        return self._fitted().thresholds

    @thresholds_.setter
    def thresholds_(self, thresholds: Any) -> None:
        values = np.array(thresholds, float)
        if values.shape not in ((), self.thresholds_.shape) or not (values > 0).all():
            raise InputError(f"thresholds_ takes one number above 0, or {len(self.thresholds_)} of them.")
        self.model_ = replace(self.model_, thresholds=np.full(self.thresholds_.shape, values))

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Shape (texts, categories). After a fit to a single column of labels: (texts, 2), for no and yes."""
        probabilities = self._fitted().scorer.predict_proba(as_texts(texts))
        return np.hstack([1 - probabilities, probabilities]) if self._is_binary else probabilities

    def predict(self, texts: Iterable[str]) -> Ints:
        """0 or 1, in the shape that the labels had."""
        given = self._fitted().predict(as_texts(texts)).astype(int)
        return given[:, 0] if self._is_binary else given

    @overload
    def explain(self, texts: str) -> ExplainedSentence: ...  # type: ignore[overload-overlap]
    @overload
    def explain(self, texts: Iterable[str]) -> list[ExplainedSentence]: ...
    def explain(self, texts: Iterable[str]) -> ExplainedSentence | list[ExplainedSentence]:
        """The codes, their triggers and every word's probabilities: for one text, or a list for several."""
        parts = self._fitted().word_scorer.explain_in_chunks(
            as_texts([texts] if isinstance(texts, str) else texts)
        )
        found = [
            s for _, part in parts for s in explained_sentences(part, self.categories_, self.model_.decide)
        ]
        return found[0] if isinstance(texts, str) else found

    def codes_frame(self, texts: Iterable[str]) -> "pd.DataFrame":
        """A row for each text, under the texts' own index, and a column of 0 and 1 for each category."""
        return self._frame(self._fitted().predict(as_texts(texts)).astype(int), texts)

    def probabilities_frame(self, texts: Iterable[str]) -> "pd.DataFrame":
        return self._frame(self._fitted().scorer.predict_proba(as_texts(texts)), texts)

    def triggers_frame(self, texts: Iterable[str]) -> "pd.DataFrame":
        """A row for each trigger of each code, under the index of its text."""
        import pandas as pd

        explained = self.explain(as_texts(texts))
        index = index_of(texts, len(explained)).repeat([len(own.triggers) for own in explained])
        return pd.DataFrame(
            [trigger for own in explained for trigger in own.triggers], index, Trigger._fields
        )

    def _frame(self, values: np.ndarray, texts: Iterable[str]) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(values, index_of(texts, len(values)), self.categories_)

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError("This LatentValueModel is not fitted yet. Call fit first.")
        return self.model_

    def _settings(self) -> ModelSettings:
        if self.model not in KINDS or not KINDS[self.model].scorer:
            raise InputError(f"model must be one of {', '.join(WORD_MODELS)}, not {self.model!r}.")
        if self.preset not in (None, "paper"):
            raise InputError(f"preset must be 'paper' or None, not {self.preset!r}.")
        if self.preset is None and (self.alpha, self.gamma) != (None, None):
            raise InputError("alpha and gamma belong to the paper's protocol. Add preset='paper'.")
        if isinstance(self.stop_words, str):
            raise InputError("stop_words must be a list of words, not one string.")
        return ModelSettings(
            self.model,
            seed=self.random_state or 0,
            stop_words=None if self.stop_words is None else frozenset(map(normalise, self.stop_words)),
            paper=self.preset == "paper",
            alpha=self.alpha,
            gamma=self.gamma,
            sweeps=self.sweeps,
            encoder=self.encoder,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_class, tags.classifier_tags.multi_label = False, True
        return tags

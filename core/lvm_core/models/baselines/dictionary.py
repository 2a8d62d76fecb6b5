"""A word-count dictionary: a unit gets a category wherever it has one of that category's examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lvm_core.arrays import Floats
from lvm_core.corpus.codebook import Codebook
from lvm_core.models.context.examples import find_examples
from lvm_core.models.model import CHUNK, Model, Scorer, TrainingSet
from lvm_core.models.settings import ModelSettings
from lvm_core.models.thresholds import DEFAULT_THRESHOLD
from lvm_core.progress import SILENT, Progress
from lvm_core.text.words import find_words, normalise
from lvm_core.wording import listed


@dataclass(frozen=True, eq=False)
class DictionaryScorer(Scorer):
    categories: Codebook

    def predict_proba(self, texts: Sequence[str], progress: Progress = SILENT) -> Floats:
        found = np.zeros((len(texts), len(self.categories)))
        examples = [category.examples for category in self.categories]
        for chunk in progress.chunks(len(texts), CHUNK):
            words, numbers = find_words(texts[chunk]), dict[str, int]()
            form_of = np.array(
                [numbers.setdefault(normalise(form), len(numbers)) for form in words.forms], int
            )
            matched, columns = find_examples(examples, list(numbers), form_of, words.bounds)
            found[chunk.start + words.bounds.searchsorted(matched, "right") - 1, columns] = 1
        return found


class DictionaryTrainer:
    """It learns nothing from the codes."""

    def __init__(self, texts: Sequence[str], settings: ModelSettings, progress: Progress = SILENT) -> None:
        self._settings = settings

    def fit(self, training: TrainingSet, progress: Progress = SILENT) -> Model:
        categories = training.categories
        wordless = [category.name for category in categories if not category.examples]
        remarks = (f"Never given, for having no example words: {listed(wordless, 10)}.",) if wordless else ()
        thresholds = np.full(len(categories), DEFAULT_THRESHOLD)
        return Model(self._settings, categories, DictionaryScorer(categories), thresholds, remarks)

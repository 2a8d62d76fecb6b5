"""Where each category's name, definition and examples point, among the encoder's vectors."""

import re
from collections import Counter

import numpy as np

from lvm_core.arrays import Floats
from lvm_core.corpus.codebook import Category, Codebook, parent_columns
from lvm_core.encoder.encoder import Encoder
from lvm_core.models.context.features import Features
from lvm_core.models.context.reading import Reading, read
from lvm_core.models.settings import ModelSettings
from lvm_core.progress import SILENT
from lvm_core.text.languages import LANGUAGES

MAX_EXAMPLES = 60
"""Of a dictionary's entries, this many give the meaning. All of them are matched."""
CONTRAST = 0.8
"""So much of the mean over categories is taken away, since what all definitions share tells nothing."""
RELEVANCE = 0.3
"""A word of a definition counts by its likeness to the whole, to this power."""
KINSHIP = 0.5
"""The weight of a parent's definition in its child's, and of the children's in their parent's."""
ALONE_WHITENING = 0.4

_EXCLUSION = re.compile(
    r"(\bbut not|(^|(?<=[.;(\n]))\s*(exclude|exclusions?( criteria)?:|(do not|don't) (code|include|use)))"
    r"(?!\w)[^.\n]*",
    re.IGNORECASE,
)


def directions_of(
    categories: Codebook, features: Features, settings: ModelSettings, encoder: Encoder
) -> dict[str, Floats]:
    """Of unit length, for each kind of vector. They are 0 for a category that has no word of its own."""
    texts = list(map(_described, categories))
    reading = read(texts, settings, encoder, SILENT)
    whitenings = features.whitenings
    alone = _unit(reading.alone.floats(reading.form_of) - whitenings["alone"].centre)
    in_sentence = _unit(reading.in_sentence.floats() - whitenings["in_sentence"].centre)
    wholes = _contrasted(encoder.embed(texts))
    weights = _word_weights(reading, settings.language)
    found = {term: np.zeros((len(texts), len(each.centre)), np.float32) for term, each in whitenings.items()}
    for column, text in enumerate(texts):
        own = slice(*reading.bounds[column : column + 2])
        if weights[own].any():
            likeness = np.maximum(alone[own] @ wholes[column], 0.005)
            found["alone"][column] = weights[own] * likeness**RELEVANCE @ alone[own]
            found["in_sentence"][column] = weights[own] * likeness**RELEVANCE @ in_sentence[own]
            if settings.in_sentence_vectors:
                found["gist"][column] = encoder.embed(_phrases(text)).sum(axis=0)
    found = {term: _contrasted(_with_kin(_unit(each), categories)) for term, each in found.items()}
    return found | {"alone": _unit(whitenings["alone"].whiten(found["alone"], ALONE_WHITENING))}


def _described(category: Category) -> str:
    """Without what a definition rules out, which an encoder would take for more of the same."""
    examples = category.examples[:: len(category.examples) // MAX_EXAMPLES + 1]
    name = category.name.replace("_", " ")
    parts = "" if name in category.definition else name, _EXCLUSION.sub("", category.definition)
    return ": ".join(part for part in (*parts, ", ".join(examples).replace("*", "")) if part)


def _phrases(text: str) -> list[str]:
    return [
        phrase.strip() for phrase in re.split(r"[,;:.\n、。，；：]", text) if any(map(str.isalpha, phrase))
    ]


def _word_weights(reading: Reading, language: str) -> Floats:
    """A content word counts once in a definition, and the less the more definitions have it."""
    count = len(reading.bounds) - 1
    uses = list(
        zip(np.arange(count).repeat(np.diff(reading.bounds)).tolist(), reading.form_of.tolist(), strict=True)
    )
    repeats = Counter(uses)
    sharers = Counter(form for _, form in repeats)
    skipped = LANGUAGES[language].function_words | LANGUAGES["en"].function_words
    telling = [
        form not in skipped
        and any(map(str.isalpha, form))
        and len(form.encode()) > 1
        and sharers[number] < max(count, 3)
        for number, form in enumerate(reading.forms)
    ]
    return np.array([telling[use[1]] / repeats[use] / sharers[use[1]] for use in uses], np.float32)


def _with_kin(directions: Floats, categories: Codebook) -> Floats:
    from_parent, from_children = np.zeros_like(directions), np.zeros_like(directions)
    for column, parent in enumerate(parent_columns(categories)):
        if parent is not None:
            from_parent[column] = directions[parent]
            from_children[parent] += directions[column]
    return _unit(directions + KINSHIP * (from_parent + _unit(from_children)))


def _contrasted(directions: Floats) -> Floats:
    described = directions.any(axis=1, keepdims=True)
    return _unit(directions - CONTRAST * directions.sum(axis=0) / max(int(described.sum()), 1)) * described


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

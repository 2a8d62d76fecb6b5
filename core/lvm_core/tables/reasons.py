"""Put one sentence's explanation for one category into words."""

import numpy as np

from lvm_core.arrays import Ints
from lvm_core.models.explanation import PREVIOUS_WORD_MARGIN, Explanation
from lvm_core.tables.table import Cell, ResultTable, number_cell

_FACTORS = 3
_NEGLIGIBLE = 0.005


def ranked_words(explanation: Explanation, column: int) -> Ints:
    """The strongest first. A word that its previous word held back ranks by what it would have had."""
    probabilities = explanation.probability[:, column]
    strength = np.where(_suppressed(explanation, column), explanation.alone[:, column], probabilities)
    return np.lexsort((-strength, probabilities < probabilities.max(initial=0)))


def verdict(
    explanation: Explanation, column: int, threshold: float, hand_set: bool, given: bool | None = None
) -> str:
    """`given` is the model's decision, which the codebook's tree and sets can turn against the threshold."""
    probability = float(explanation.sentence_probabilities()[0, column])
    digits = next((n for n in range(4) if f"{probability:.{n}%}" != f"{threshold:.{n}%}"), 0)
    bar = f"the threshold of {threshold:.{digits}%}" + (", which was set by hand" if hand_set else "")
    if given and probability < threshold:
        why = "a category below it is given, or it is the likeliest of a set that always gets a code"
        return (
            f"Given, although {probability:.{digits}%} is below {bar}: {why}. {_cause(explanation, column)}"
        )
    if given is False and probability >= threshold:
        why = "only one of its set can be given, and another is likelier, or its parent is not given"
        return f"Not given, although {probability:.{digits}%} reaches {bar}: {why}."
    if probability >= threshold:
        return f"Given: {probability:.{digits}%} reaches {bar}. {_cause(explanation, column)}"
    return f"Not given: {probability:.{digits}%} is below {bar}. {_obstacle(explanation, column)}"


def words_table(explanation: Explanation, column: int, order: Ints) -> ResultTable:
    words, knows_sentence = explanation.words, not np.array_equal(explanation.paired, explanation.probability)
    stages = [explanation.alone, explanation.paired, *([explanation.probability] if knows_sentence else [])]
    header = ["Word", "Alone", "Previous word", "After it", *(["In context"] if knows_sentence else [])]
    rows = []
    for word in order.tolist():
        alone, *later = (number_cell(float(stage[word, column]), form=".1%") for stage in stages)
        name = words[word] if explanation.seen[word] else f"{words[word]} (new)"
        rows.append([Cell(name), alone, Cell(words[word - 1] if word else ""), *later])
    return ResultTable("Each word's part", header, rows)


def arithmetic(explanation: Explanation, column: int) -> str:
    """The sentence's probability from its words', as a reader can check it."""
    probabilities = np.sort(explanation.probability[:, column][explanation.probability[:, column] > 0])[::-1]
    if not len(probabilities):
        return ""
    factors = [f"(1\xa0−\xa0{probability:.3f})" for probability in probabilities[:_FACTORS]]
    product = " × ".join([*factors, "…"] if len(probabilities) > _FACTORS else factors)
    total = explanation.sentence_probabilities()[0, column]
    return f"The chance that at least one word carries it: 1\xa0−\xa0{product} =\xa0{total:.3f}"


def _cause(explanation: Explanation, column: int) -> str:
    words, word = explanation.words, int(explanation.probability[:, column].argmax())
    if word and explanation.paired[word, column] - explanation.alone[word, column] >= PREVIOUS_WORD_MARGIN:
        return f"The strongest word is “{words[word]}”, because it follows “{words[word - 1]}”."
    return f"The strongest word is “{words[word]}”."


def _obstacle(explanation: Explanation, column: int) -> str:
    words, probabilities = explanation.words, explanation.probability[:, column]
    if not words:
        return "The text has no word that the model reads."
    if (suppressed := _suppressed(explanation, column)).any():
        word = int(np.where(suppressed, explanation.alone[:, column], 0).argmax())
        return f"“{words[word]}” would speak for it, but less so after “{words[word - 1]}”."
    if probabilities.max() >= _NEGLIGIBLE:
        return f"“{words[int(probabilities.argmax())]}” comes closest."
    return "No word speaks for it." if explanation.seen.any() else "The model never saw any of these words."


def _suppressed(explanation: Explanation, column: int) -> np.ndarray:
    return explanation.alone[:, column] - explanation.paired[:, column] >= PREVIOUS_WORD_MARGIN

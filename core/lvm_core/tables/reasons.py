"""Put one sentence's explanation for one category into words."""

import numpy as np

from lvm_core.arrays import Floats, Ints
from lvm_core.models.explanation import PREVIOUS_WORD_MARGIN, Explanation, union
from lvm_core.tables.table import Cell, ResultTable, number_cell

_FACTORS = 3
_NEGLIGIBLE = 0.005


def ranked_words(explanation: Explanation, column: int) -> Ints:
    """The strongest first. A word that its previous word held back ranks by what it would have had."""
    probabilities = explanation.probability[:, column]
    strength = np.where(_suppressed(explanation, column), explanation.alone[:, column], probabilities)
    return np.lexsort((-strength, probabilities < probabilities.max(initial=0)))


def verdict(
    explanation: Explanation,
    column: int,
    threshold: float,
    hand_set: bool,
    given: bool | None = None,
    suggested: bool = False,
) -> str:
    """`given` is the model's decision, which the codebook's tree and sets can turn against the threshold."""
    probability = float(explanation.sentence_probabilities()[0, column])
    digits = next((n for n in range(4) if f"{probability:.{n}%}" != f"{threshold:.{n}%}"), 0)
    reaches, yes = probability >= threshold, "suggested" if suggested else "given"
    bar = f"the threshold of {threshold:.{digits}%}" + (", which was set by hand" if hand_set else "")
    position = f"{probability:.{digits}%} {'reaches' if reaches else 'is below'} {bar}"
    if given and not reaches:
        why = f"a category below it is {yes}, or it is the likeliest of a set that always gets a code"
        return f"{yes.capitalize()}, although {position}: {why}. {_cause(explanation, column)}"
    if given is False and reaches:
        return f"Not {yes}, although {position}: another of its set is likelier, or its parent is not {yes}."
    if reaches:
        return f"{yes.capitalize()}: {position}. {_cause(explanation, column)}"
    return f"Not {yes}: {position}. {_obstacle(explanation, column)}"


def from_definition(explanation: Explanation, column: int) -> str:
    """What the codebook alone makes of the text. Empty where the model read none."""
    if explanation.defined is None or not explanation.words:
        return ""
    own = explanation.defined[:, column]
    before, after = (
        union(explanation.defined, explanation.bounds)[0, column],
        explanation.sentence_probabilities()[0, column],
    )
    because = f", mostly for “{explanation.words[own.argmax()]}”" if own.max() >= _NEGLIGIBLE else ""
    moved = f" Hand codes brought it to {after:.0%}." if f"{before:.0%}" != f"{after:.0%}" else ""
    return f"From the name, definition and examples alone it would be {before:.0%}{because}.{moved}"


def words_table(
    explanation: Explanation, column: int, order: Ints, unit_name: str = "sentence"
) -> ResultTable:
    """With only those stages of the model that make a difference here."""

    def shares(stage: Floats) -> list[Cell]:
        return [number_cell(share, form=".1%") for share in stage[order, column].tolist()]

    words, places = explanation.words, order.tolist()
    columns = {"Word": [Cell(words[word] + " (new)" * (not explanation.seen[word])) for word in places]}
    if explanation.defined is not None:
        columns["From the\ndefinition"] = shares(explanation.defined)
    columns["By itself"] = shares(explanation.alone)
    if not np.array_equal(explanation.paired, explanation.probability):  # That includes the word before.
        columns[f"In the {unit_name}"] = shares(explanation.probability)
    elif not np.array_equal(explanation.paired[order, column], explanation.alone[order, column]):
        columns["Word before"] = [Cell(words[word - 1] if word else "") for word in places]
        columns["As a pair"] = shares(explanation.paired)
    return ResultTable(
        "Each word's part", list(columns), list(map(list, zip(*columns.values(), strict=True)))
    )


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
    return f"No word speaks for it{'' if explanation.seen.any() else ', and none was in the coded text'}."


def _suppressed(explanation: Explanation, column: int) -> np.ndarray:
    return explanation.alone[:, column] - explanation.paired[:, column] >= PREVIOUS_WORD_MARGIN

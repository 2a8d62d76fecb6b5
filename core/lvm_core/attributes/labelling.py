"""Label the phrases of running text, and sum up what is ascribed to which nouns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from lvm_core.attributes.methods import Setup, make_selector
from lvm_core.attributes.phrases import Phrase, find_phrases
from lvm_core.attributes.selector import Answer, Selector
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress
from lvm_core.text.languages import LANGUAGES


class LabelledPhrase(NamedTuple):
    """An occurrence with its answer. `sentence` is a position among the texts that were given."""

    sentence: int
    phrase: Phrase
    adjective_span: tuple[int, int]
    noun_span: tuple[int, int]
    answer: Answer

    @property
    def attributes(self) -> tuple[str, ...]:
        return self.answer.selected


@cache
def default_selector() -> Selector:
    """Without the encoder."""
    return make_selector(Setup())


def label_phrases(
    texts: Sequence[str], selector: Selector | None = None, progress: Progress = SILENT
) -> list[LabelledPhrase]:
    """Every phrase in the order of the text. One without attributes stays unmarked."""
    found = find_phrases(texts, progress.between(0, 0.6))
    answers = (selector or default_selector()).in_texts(texts, found, progress.between(0.6, 1))
    return [
        LabelledPhrase(
            occurrence.sentence, occurrence.phrase, occurrence.adjective_span, occurrence.noun_span, answer
        )
        for occurrence, answer in zip(found, answers, strict=True)
    ]


def ascriptions(phrases: Iterable[LabelledPhrase]) -> dict[tuple[str, str], list[LabelledPhrase]]:
    """The phrases behind each attribute and noun, commonest first."""
    groups = defaultdict(list)
    for labelled in phrases:
        for attribute in labelled.attributes:
            groups[attribute, labelled.phrase.lemmas().noun].append(labelled)
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


def rows_by_attribute(phrases: Iterable[LabelledPhrase]) -> dict[str, list[int]]:
    """The sentences in which each attribute is ascribed, commonest first."""
    groups = defaultdict(set)
    for labelled in phrases:
        for attribute in labelled.attributes:
            groups[attribute].add(labelled.sentence)
    return {
        name: sorted(groups[name]) for name in sorted(groups, key=lambda name: (-len(groups[name]), name))
    }


def check_language(language: str) -> None:
    if language != "en":
        raise InputError(
            f"Phrases are found in English only, and these documents are in {LANGUAGES[language].name}."
        )

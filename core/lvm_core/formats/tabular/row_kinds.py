"""What a table's rows are: sentences, paragraphs, turns or whole documents."""

from collections.abc import Sequence
from itertools import islice

from lvm_core.corpus.units import Unit
from lvm_core.text.sentences import find_sentences

_SAMPLE, _LONGEST, _MOST_TURNS = 100, 600, 2000


def share_of_several_sentences(texts: Sequence[str], language: str) -> float:
    sample = texts[:: len(texts) // _SAMPLE + 1]
    several = sum(len([*islice(find_sentences(text[:_LONGEST], language), 2)]) > 1 for text in sample)
    return several / max(len(sample), 1)


def kind_of_rows(
    several: float, are_documents: bool, speakers: Sequence[str] | None, has_questions: bool
) -> Unit:
    """`several` is the share of the texts that have more than one sentence."""
    changes = sum(map(str.__ne__, speakers[:_MOST_TURNS], speakers[1:_MOST_TURNS])) if speakers else 0
    if has_questions or (speakers and not are_documents and changes > 0.6 * min(len(speakers), _MOST_TURNS)):
        return Unit.TURN
    if several <= 0.5:
        return Unit.SENTENCE
    return Unit.DOCUMENT if are_documents else Unit.PARAGRAPH

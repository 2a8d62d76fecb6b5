"""Split a document's text into sentences."""

import re
from collections.abc import Iterator

import sentencex

from lvm_core.text.languages import function_words

Span = tuple[int, int]

_LINE = re.compile(r"[^\n\r\u2028\u2029]+")
_ENCLOSING = re.compile(r"[\"“”„«»‘’‚‹›'`()\[\]{}<>「」『』《》]")
_WORD = re.compile(r"\s*(\w+)")
_HAS_WORD = re.compile(r"[^\W\d_]")
# These languages write "21st" as "21.". After one of these words it is an ordinal, even before a capital.
_BEFORE_ORDINAL = dict.fromkeys(["et", "fi", "hr", "lv", "pl", "sl", "sr"], "") | {
    "cs": "dne|ve?|na|od|do|ze?|po|ke?",
    "sk": "dňa|vo?|na|od|do|zo?|po|ku?",
    "da": "de[nt]|d\\.",
    "no": "de[nt]",
    "hu": "az?",
    "tr": "",
    "de": "das|die|ins|zur|ab|bis|seit|und|oder|ein|[msd]ein|ihr|unser|(?:a|i|vo|zu|bei)m|[a-zäöüß]*e[mnrs]?",
}
_ORDINAL = re.compile(r"(?:(\S+)\s+)?(?<![\w,.])\(?(?:\d{1,3}|[IVX]+)\.\s*$")
_BEFORE_AMOUNT = {"über", "unter", "waren", "wurden", "werden", "haben", "gegen", "etwa"}
# The splitter holds the interpreter while it works, and slows down on long texts.
_WINDOW = 5000
_LONGEST_QUOTATION = 300


def find_sentences(text: str, language: str) -> Iterator[Span]:
    """The start and end of each sentence, in code points, without the white space around it.

    No sentence runs across a line break, so wrapped lines must have been joined.
    """
    for line in _LINE.finditer(text):
        yield from _with_words(text, _line_sentences(text, *line.span(), language))


def _line_sentences(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    size = _WINDOW
    while start < end:
        spans = _segment(text[start : min(end, start + size)], start, language)
        if start + size >= end:
            start = end
        elif len(spans) > 1:
            start, size = spans.pop()[0], _WINDOW
        else:
            size *= 4
            continue
        for first, last in spans:
            if last - first <= _LONGEST_QUOTATION:
                yield first, last
            else:
                # The splitter keeps a quotation whole, even one of many sentences or one that never closes.
                yield from _segment(text[first:last], first, language, ignore_quotes=True)


def _segment(piece: str, offset: int, language: str, ignore_quotes: bool = False) -> list[Span]:
    shown = piece.encode("utf-8", "replace").decode()
    if ignore_quotes:
        shown = _ENCLOSING.sub(" ", shown)
    boundaries = sentencex.get_sentence_boundaries(language, shown)[:-1]
    cuts = [0, *sorted({_beside_marks(piece, boundary["end_index"]) for boundary in boundaries})]
    cuts = [cut for cut in cuts if not _follows_ordinal(piece, cut, language)]
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(piece)], strict=True):
        if sentence := piece[start:end].strip():
            start = offset + piece.index(sentence, start)
            spans.append((start, start + len(sentence)))
    return spans


def _follows_ordinal(text: str, cut: int, language: str) -> bool:
    ordinal = language in _BEFORE_ORDINAL and _ORDINAL.search(text[max(cut - 40, 0) : cut])
    following = _WORD.match(text, cut)
    if not (ordinal and following):
        return False
    if not following[1][0].isupper():
        return True
    before = ordinal[1] or "-"
    if before.lower() in function_words(language):  # Other capitals begin nouns: "Seite 3."
        before = before.lower()
    is_announced = re.fullmatch(_BEFORE_ORDINAL[language], before) and before not in _BEFORE_AMOUNT
    return bool(is_announced) and following[1].lower() not in function_words(language)


def _beside_marks(text: str, cut: int) -> int:
    """Move a cut past the quotation marks that close a sentence, or before those that open the next."""
    start = end = cut
    while start and _ENCLOSING.match(text, start - 1):
        start -= 1
    while _ENCLOSING.match(text, end):
        end += 1
    return start if text[start - 1 : start].isspace() else end if text[end : end + 1].isspace() else cut


def _with_words(text: str, spans: Iterator[Span]) -> Iterator[Span]:
    """A list's number joins the sentence after it, and a line's last marks join the one before."""
    pending: Span | None = None
    loose: Span | None = None
    for start, end in spans:
        start = loose[0] if loose else start
        if _HAS_WORD.search(text, loose[1] if loose else start, end):
            if pending:
                yield pending
            pending, loose = (start, end), None
        else:
            loose = start, end
    if last := loose or pending:
        yield (pending or last)[0], last[1]

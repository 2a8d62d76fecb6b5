"""The headings that say what a column is for."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    TEXT = "text"
    ID = "id"
    DOCUMENT = "document"
    CODER = "coder"
    CATEGORY = "category"
    CODE_LIST = "list of codes"
    APPLIES = "whether the code applies"
    START = "start of the passage"
    END = "end of the passage"
    VARIABLE = "variable"
    PROBABILITY = "probability"
    MEMO = "memo"
    PICKED = "picked by model"
    UNIT = "unit"
    IGNORED = "ignored"


def _names(names: str) -> tuple[str, ...]:
    return tuple(names.split(", "))


HEADINGS = {
    Role.TEXT: _names(
        "text, sentence text, sentence, premise, segment, passage, quotation, quotation content, quote, "
        "excerpt, excerpt copy, statement, answer, response, utterance, tweet, texts, sentences, answers, "
        "responses, texte, texto, tekst, testo, satz, content, data"
    ),
    Role.ID: _names("id, sentence id, sentenceid, sent id, argument id, text id, segment id"),
    Role.DOCUMENT: _names(
        "document, document id, document name, doc, doc id, docid, dokument, dokumentname, documento, "
        "media title, file, file name, filename"
    ),
    Role.CODER: _names(
        "coder, coder id, coder name, coded by, annotator, annotator id, rater, rater id, codierer, "
        "kodierer, codeur, codificador, completed by"
    ),
    Role.MEMO: ("memo",),
    Role.PICKED: (Role.PICKED.value,),
    Role.UNIT: ("unit",),
}
"""In order of preference."""
ONE_CODE = _names("code, label, category, tag, theme, value, code name, coding")
CODE_LISTS = _names("codes, labels, categories, tags, themes, values, entities, cats")
APPLIES = _names("value, present, applies, applied, coded, score")
OFFSETS = {
    Role.START: _names("start, start offset, start char, start position, begin"),
    Role.END: _names("end, end offset, end char, end position"),
}
UTF_16_OFFSETS = "offsets", "utf-16"
"""A field and its value, which settle how a record's offsets count."""
HIGHLIGHTS = _names("segment, passage, quotation, quotation content, quote, excerpt, excerpt copy, content")
"""Other programs export marked text under these."""
USERS = _names("username, user, user name, user id, worker, worker id, workerid, labeler, labeller")
"""They may name a text's coder or its author."""
RESPONDENTS = _names(
    "responseid, response id, respondent id, respondentid, respondent, participant id, participant"
)
QUESTION_NUMBER = re.compile(r"(q|question|frage) ?\d+[a-z]?( \d+)*( text)?")
PRIVATE_IN_SURVEYS = ("names", "identity numbers", "web addresses")
"""Kinds of identifier that elsewhere are a speech's speaker or an article's source."""
NOTES = re.compile(r"note|comment|remark")
ABOUT_CODING = re.compile(
    r"annotation id|(creat|updat|modifi)ed( at| by| on)?|lead time|time ?stamp|weight score|colou?r|area"
    r"|coverage.*|beginning|end|code alias|(code|tag) (id|colou?r)"
)
"""What coding programs record of each act of coding, and not of its text."""
BOOKKEEPING = re.compile(r"(column|unnamed:) \d+|total|sum|finished|weight score|index")
"""What spreadsheets, pandas, Qualtrics and MAXQDA add. It may hold 0 and 1 alone, and is no category."""
PREFIXES = {Role.PROBABILITY: "p:", Role.CATEGORY: "category:", Role.VARIABLE: "variable:"}
"""Before a heading, each settles the column's role."""

_ALSO_IN_TITLES = _names("file, file name, memo, data, content, coded by")
EXPECTED = frozenset(name for names in HEADINGS.values() for name in names if name not in _ALSO_IN_TITLES)
"""The headings by which a header is known."""
OWN_HEADINGS = frozenset([*(names[0] for names in HEADINGS.values()), *HEADINGS[Role.CODER]])
"""Those that a variable or a category cannot bear in a table that is written here."""


@lru_cache(4096)
def heading_key(heading: str) -> str:
    """What the spellings of one heading have in common, such as "Sentence ID" and "sentence_id"."""
    return re.sub(r"[\s_.\-]+", " ", unicodedata.normalize("NFKC", heading)).strip().casefold()


def bare_name(heading: str, role: Role) -> str:
    prefix = PREFIXES[role]
    return heading[len(prefix) :].strip() or heading if heading.casefold().startswith(prefix) else heading

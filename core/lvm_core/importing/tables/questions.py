"""Whether a table is a survey's, and which of its columns hold people's own words."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from lvm_core.formats.tabular.columns import Column
from lvm_core.formats.tabular.headings import (
    QUESTION_NUMBER,
    Role,
    heading_key,
)
from lvm_core.formats.tabular.tables import SourceTable

_SAMPLE = 200
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{2}")
_WORD = re.compile(r"[^\W\d_]+")


def is_survey(table: SourceTable, roles: Mapping[str, Role]) -> bool:
    """Whether its rows are respondents, and the columns of texts their answers."""
    texts = [heading_key(name) for name, role in roles.items() if role == Role.TEXT]
    if texts == ["text"] and table.header[:2] == ["id", "document"]:
        return False
    if len(texts) > 1 or table.find("responseid") or table.find("response id"):
        return True
    if texts and texts[0] in ("answer", "answers", "response", "responses"):
        return True
    return texts != ["text"] and (bool(table.wordings) or any(map(QUESTION_NUMBER.fullmatch, texts)))


def about_question(heading: str, questions: Sequence[str]) -> tuple[str, str]:
    """The question that a heading such as "Q1_fairness" or "fairness (Q1)" names, if any, and its rest."""
    for question in sorted(questions, key=len, reverse=True) if questions[1:] else ():
        name = re.escape(question)
        for pattern in rf"{name}[\s_:.\-]+(.*[^\W\d].*)", rf"(.*?[^\W\d].*?)[\s_:.\-(]+{name}\)?":
            if found := re.fullmatch(pattern, heading, re.IGNORECASE):
                return question, found[1]
    return "", heading


def prose_columns(columns: Iterable[Column], typed: Collection[str] = ()) -> list[Column]:
    """Those with several words to a cell, and mostly different ones. Less proof is needed if `typed`."""

    def words(column: Column) -> float:
        sample = [value for value in column.values[:_SAMPLE] if value and value[0] not in "[{"]
        count = sum(len(_WORD.findall(value)) + len(_UNSPACED.findall(value)) for value in sample)
        return count / max(1, len(sample))

    def is_varied(column: Column) -> bool:
        return len(column.values) > min(20, 0.5 * column.filled.sum())

    return [c for c in columns if (words(c) >= 1.5 if c.name in typed else is_varied(c) and words(c) >= 3)]

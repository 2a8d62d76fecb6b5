"""Every kind of file that can be imported, by its suffix."""

from enum import StrEnum
from pathlib import Path


class Kind(StrEnum):
    """In the words of a file dialog."""

    DOCUMENT = "Documents and transcripts"
    TABLE = "Tables"
    CODEBOOK = "Codebooks"
    EXCHANGE = "Projects of NVivo, MAXQDA or ATLAS.ti"
    PROJECT = "Projects"


SEPARATED = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
RECORDS = (".jsonl", ".ndjson", ".json")
STATISTICAL = (".sav", ".zsav", ".dta")
SUFFIXES = {
    Kind.DOCUMENT: (".txt", ".text", ".md", ".markdown", ".docx", ".pdf", ".rtf", ".vtt", ".srt"),
    Kind.TABLE: (*SEPARATED, *WORKBOOKS, *RECORDS, *STATISTICAL),
    Kind.CODEBOOK: (".qdc", ".dic"),
    Kind.EXCHANGE: (".qdpx",),
    Kind.PROJECT: (".lvmproj",),
}
READABLE = tuple(suffix for kind in Kind if kind is not Kind.PROJECT for suffix in SUFFIXES[kind])
"""What a folder is searched for."""

_ADVICE = {
    **dict.fromkeys((".doc", ".odt"), "Save it as .docx."),
    **dict.fromkeys(
        (".nvp", ".nvpx", ".mx22", ".mx24", ".mqda", ".atlproj"), "Export it as REFI-QDA (.qdpx)."
    ),
}


def kind_of_file(path: Path) -> Kind | None:
    """A file without a suffix is plain text."""
    return next((kind for kind in Kind if (path.suffix.lower() or ".txt") in SUFFIXES[kind]), None)


def why_unreadable(path: Path) -> str:
    advice = _ADVICE.get(path.suffix.lower(), f"These are: {', '.join(READABLE)}.")
    return f"{path.name}: this is not a kind of file that can be read. {advice}"

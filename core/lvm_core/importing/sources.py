"""Open the files of an import, and the folders that hold them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lvm_core.corpus.codebook import Codebook
from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.formats.documents.reading import SCANNED, read_documents
from lvm_core.formats.documents.source import SourceDocument
from lvm_core.formats.limits import check_file
from lvm_core.formats.refi.parsing import read_refi
from lvm_core.formats.refi.project import QdaProject
from lvm_core.formats.registry import READABLE, Kind, kind_of_file, why_unreadable
from lvm_core.formats.summary import Summary
from lvm_core.formats.tabular.headings import EXPECTED, HEADINGS, Role, heading_key
from lvm_core.formats.tabular.tables import SourceTable, read_tables
from lvm_core.importing.codebook import read_codebook
from lvm_core.importing.options import ImportOptions
from lvm_core.importing.refi_sources import without_copies
from lvm_core.progress import SILENT, Progress
from lvm_core.storage.corpus_parts import read_project_corpus

_TEXT_HEADING = re.compile(rb'(?i)(^|[\t,;])"?text"? *(\t|[,;]\S)|[\t,;]"?text"? *$')
_ASIDE = re.compile(
    r"\b(code ?book|codebuch|cod(e|ing) (list|scheme|frame|guide)|read ?me|instructions|legend)\b"
    r"|^(notes|about|key|definitions|(data )?dictionary)$"
)


@dataclass
class Sources:
    tables: list[SourceTable] = field(default_factory=list)
    documents: list[SourceDocument] = field(default_factory=list)
    projects: list[QdaProject] = field(default_factory=list)
    codebooks: dict[str, Codebook] = field(default_factory=dict)
    saved: dict[str, Corpus] = field(default_factory=dict)
    """The corpora of project files, by the file's name."""
    optional: set[str] = field(default_factory=set)
    """The tables that came along in a folder or a workbook, and may have nothing to do with the corpus."""
    summary: Summary = field(default_factory=Summary)
    """Of what was skipped, remarked or doubted in opening them."""


def files_in(paths: Sequence[Path]) -> list[Path]:
    """The files, and those at any depth in the folders, each once."""
    files = [file for path in paths for file in (_walk(path) if path.is_dir() else [path])]
    return list({file.resolve(): file for file in files}.values())


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_natural_order):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _natural_order(path: Path) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), path.name.casefold())


def open_sources(paths: Sequence[Path], options: ImportOptions, progress: Progress = SILENT) -> Sources:
    sources, named, encoding = Sources(), {*paths}, options.encoding
    files = files_in(paths)
    unknown = [file for file in files if file not in named and file.suffix.lower() not in READABLE]
    files = [file for file in files if file in named or file.suffix.lower() in READABLE]
    stems, names = _distinct_names(files, with_suffix=False), _distinct_names(files, with_suffix=True)
    empty = []
    for number, path in enumerate(files):
        share = progress.between(number / len(files), (number + 1) / len(files))
        share(0, f"Reading {path.name}")
        check_file(path)
        kind = kind_of_file(path)
        if kind is Kind.CODEBOOK:
            sources.codebooks[names[path]] = read_codebook(path, encoding)
        elif kind is Kind.EXCHANGE:
            sources.projects.append(
                replace(without_copies(read_refi(path, encoding, share)), name=names[path])
            )
        elif kind is Kind.PROJECT:
            sources.saved[names[path]] = read_project_corpus(path)
        elif kind is Kind.TABLE or _is_table_text(path):
            tables = read_tables(path, encoding, EXPECTED, share)
            tables = [replace(table, name=table.name.replace(path.name, names[path], 1)) for table in tables]
            sources.tables += tables
            sources.optional |= {table.name for table in tables if tables[1:] or path not in named}
        elif kind is None:
            raise InputError(why_unreadable(path))
        elif found := read_documents(
            path, stems[path], encoding, sources.summary, share, as_plain_text=options.plain_text
        ):
            sources.documents += found
        else:
            empty.append(path)
    sources.tables = _with_asides(sources.tables, sources.optional)
    scans = [names[path] for path in empty if path.suffix.lower() == ".pdf"]
    sources.summary.skip("Files", SCANNED, "file", scans)
    sources.summary.skip(
        "Files", "with no text", "file", [names[p] for p in empty if p.suffix.lower() != ".pdf"]
    )
    sources.summary.skip("Files", "of a kind that cannot be read", "file", [path.name for path in unknown])
    return sources


def _is_table_text(path: Path) -> bool:
    """Excel and R save tables as .txt."""
    if path.suffix.lower() != ".txt":
        return False
    with path.open("rb") as file:
        # Without zeros and byte-order marks, a heading has the same bytes in every encoding.
        start = file.read(4000).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return any(map(_TEXT_HEADING.search, start.splitlines()[:1]))


def _with_asides(tables: list[SourceTable], optional: set[str]) -> list[SourceTable]:
    """A codebook has ids, codes and quotations too, which must not pass for a coder's work."""

    def explains(table: SourceTable) -> bool:
        defines = table.find("definition") and not table.find("text")
        return table.name in optional and bool(defines or _ASIDE.search(heading_key(table.label)))

    has_texts = any(any(map(table.find, HEADINGS[Role.TEXT])) for table in tables if not explains(table))
    return [replace(t, is_aside=explains(t) and (has_texts or not t.find("text"))) for t in tables]


def _distinct_names(files: Sequence[Path], with_suffix: bool) -> dict[Path, str]:
    """Each file's name, with as much more of its path as tells it from the others."""

    def spellings(file: Path) -> list[str]:
        parts = file.resolve().parent.parts
        last = [file.name] if with_suffix else [file.stem, file.name]
        return [
            "/".join([*parts[len(parts) - depth :], end]) for depth in range(len(parts) + 1) for end in last
        ]

    options = {file: spellings(file) for file in files}
    kind = {file: with_suffix or kind_of_file(file) is Kind.TABLE for file in files}
    uses = Counter((kind[file], name) for file, names in options.items() for name in {*names})
    return {
        file: next((n for n in names if uses[kind[file], n] == 1), names[-1])
        for file, names in options.items()
    }

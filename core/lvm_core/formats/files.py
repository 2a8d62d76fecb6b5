"""What all formats share: bytes to text, archives within the limits, and writing that never half succeeds."""

import codecs
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lvm_core.errors import InputError
from lvm_core.formats.limits import MAX_UNPACKED_BYTES, MEGABYTE, check_file

# With every encoding that it knows, chardet takes a quarter of short Western texts for rare ones.
_COMMON = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874",
    "iso8859-2", "iso8859-7", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949",
)  # fmt: skip
_ALWAYS_UNPACKED, _MOST_COMPRESSION = 50 * MEGABYTE, 100
_ALWAYS_PARSED, _NODES_A_BYTE = 3_000_000, 2


def detect_encoding(data: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_COMMON)
    if found["encoding"] is None:
        raise InputError(f"{name}: this does not look like text. If it is, name its encoding.")
    if not (encoding := found["encoding"].lower()).startswith(("utf-16", "utf-32")):
        _check_stray_bytes(data, name)
    return encoding


def _check_stray_bytes(data: bytes, name: str) -> None:
    """One byte pasted into UTF-8 makes it valid only in encodings that garble all its other letters."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        valid = data.decode(errors="ignore")
        if len(valid) - len(valid.encode("ascii", "ignore")) >= len(data) - len(valid.encode()):
            lines = plain_line_ends(data[: error.start].decode()).split("\n")
            raise InputError(
                f"{name}, line {len(lines)}: the file is in UTF-8, but the character after "
                f"“{lines[-1][-30:]}” "
                "is not. Type it again, and save the file as UTF-8."
            ) from None


def encoding_remark(name: str, encoding: str) -> list[str]:
    """For the summary. Nothing for UTF-8, which is never mistaken."""
    is_plain = not encoding or codecs.lookup(encoding).name in ("utf-8", "utf-8-sig", "ascii")
    return [] if is_plain else [f"{name}: read as {encoding}. If letters look wrong, name its encoding."]


@contextmanager
def decoding(name: str, encoding: str) -> Iterator[None]:
    """Explain a failure to decode."""
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding called “{encoding}”. Try utf-8 or cp1252.") from None
    try:
        yield
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        words = plain_line_ends(before.decode(encoding, "ignore")).rpartition("\n")[2][-30:]
        place = f", after “{words}”" if words else ""
        raise InputError(f"{name}{place}: the text is not in {encoding}. Name its encoding.") from None


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text without its byte-order mark, and with its line ends as they are."""
    encoding = encoding or detect_encoding(data, name)
    with decoding(name, encoding):
        return data.decode(encoding).removeprefix("\ufeff")


def read_text(path: Path, encoding: str | None = None) -> str:
    check_file(path)
    return plain_line_ends(decode(path.read_bytes(), path.name, encoding))


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unpacking_limit(path: Path) -> int:
    return min(MAX_UNPACKED_BYTES, max(_ALWAYS_UNPACKED, _MOST_COMPRESSION * path.stat().st_size))


@contextmanager
def open_archive(path: Path, kind: str) -> Iterator[zipfile.ZipFile]:
    """Members are only ever read into memory, and never past the size that the archive declares."""
    check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if any(member.header_offset < 0 for member in members):  # Bytes are missing from its middle.
                raise zipfile.BadZipFile
            if any(member.flag_bits & 1 for member in members):
                raise InputError(f"{path.name}: the file has a password. Save a copy without one.")
            limit = unpacking_limit(path)
            if (size := sum(member.file_size for member in members)) > limit:
                raise InputError(
                    f"{path.name}: the file unpacks to {size // MEGABYTE:,} MB, and the limit for a file "
                    f"of its "
                    f"size is {limit // MEGABYTE:,} MB."
                )
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise InputError(f"{path.name}: the file is damaged, has a password, or is not {kind}.") from None


def check_output(out: Path, inputs: Iterable[Path] = (), suffixes: Sequence[str] = ()) -> None:
    """Refuse, before any long work, an output that could not be written or would replace an input."""
    if suffixes and out.suffix.lower() not in suffixes:
        raise InputError(f"{out}: the name must end in one of {', '.join(suffixes)}.")
    if out.is_dir():
        raise InputError(f"{out}: this is a folder. Name a file to write.")
    if not out.parent.is_dir():
        raise InputError(f"{out}: there is no folder {out.parent}.")
    files = (file for path in inputs for file in (path.rglob("*") if path.is_dir() else [path]))
    if any(_is_same(out, file) for file in files):
        raise InputError(f"{out}: this is one of the inputs. Choose another name for the output.")
    try:
        if out.is_file():
            out.open("rb+").close()
    except OSError as error:
        raise _unwritable(out, error) from None


def _unwritable(path: Path, error: OSError) -> InputError:
    """Windows denies access to a file that Excel or Word has open."""
    hint = " Close it in any other program, and check that it is not read-only." * isinstance(
        error, PermissionError
    )
    return InputError(f"{path}: the file could not be written: {error.strerror or error}.{hint}")


def _is_same(first: Path, second: Path) -> bool:
    return (
        first.samefile(second) if first.exists() and second.exists() else first.resolve() == second.resolve()
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write and close. It takes the place of `path` only if all goes well."""
    check_output(path)
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: this is not an ordinary file.")
    temporary = target.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        temporary.unlink(missing_ok=True)


def parse_member(archive: zipfile.ZipFile, member: str, name: str) -> Any:
    return parse_xml(archive.read(member), name, archive.getinfo(member).compress_size)


def parse_xml(data: bytes, name: str, packed_size: int = 0) -> Any:
    """The root element. No entity is ever expanded or fetched."""
    from lxml import etree

    # Each takes over 100 bytes of memory, and a small archive can hold a hundred million.
    limit = max(_ALWAYS_PARSED, _NODES_A_BYTE * packed_size)
    if (nodes := data.count(b"<") + data.count(b"=")) > limit:
        raise InputError(
            f"{name}: the XML in it has {nodes:,} tags and attributes, and the limit is {limit:,}."
        )
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: the XML in it is damaged ({error.msg}).") from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError(f"{name}: the XML in it declares entities or a document type, which are not read.")
    return root

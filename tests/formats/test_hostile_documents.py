"""Whatever is in a file, its reader ends with a result or a clear error, and soon."""

import io
import os
import random
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from lvm_core.errors import InputError
from lvm_core.exporting.refi import write_refi
from lvm_core.importing.codebook import parse_codebook, read_codebook
from tests.formats.test_documents import NEWS
from tests.formats.test_transcripts import LAYOUTS, laid_out

CASES = Path(__file__).parent / "cases"
ROUNDS = int(os.environ.get("LVM_FUZZ", "25"))
PIECES = [
    *'\n\t:{}\\"<>[]%-|0',
    "\n\n",
    "-1",
    "null",
    "[]",
    "9" * 20,
    " --> ",
    "00:00:01",
    "\\u",
    "\\v ",
    "📌",
    "\0",
    "Body",
]
TEXTS = {
    **{
        f"{number}.txt": "\n".join(laid_out(layout)) for number, layout in enumerate([*LAYOUTS.values()][::3])
    },
    **{
        f"news {number}.txt": 2 * layout.format(headline="A", body="B.")
        for number, layout in enumerate(NEWS.values())
    },
    **{name: (CASES / name).read_text() for name in ("call.vtt", "call.srt", "hidden-text.rtf", "words.dic")},
}


def mutated(text, chance):
    tokens = re.findall(r"(?s)\w+|.", text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(tokens) + 1)
        others = [
            [],
            [chance.choice(PIECES)],
            chance.sample(tokens, min(1, len(tokens))),
            tokens[at : at + 8] * 2,
        ]
        tokens[at : at + chance.choice([0, 1, 1, 1, 8])] = chance.choice(others)
    return "".join(tokens)


def mutated_xml(text, chance):
    """Still well formed, so that it gets past the library."""
    found = chance.choice([*re.finditer(r' (?!xml|version|encoding)[\w:]+="[^"]*"|<[^<>]*/>', text)])
    name, is_attribute, _ = found[0].partition("=")
    value = chance.choice(["", "-1", "5", "9" * 12, *re.findall(r'="([^"]*)"', text)])
    other = f'{name}="{value}"' if is_attribute and name[0] == " " else found[0] * 2
    return text[: found.start()] + chance.choice(["", other, other]) + text[found.end() :]


@pytest.mark.parametrize("name", TEXTS)
def test_fuzzed_text(name, read, save):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        path = save(name, mutated(TEXTS[name], chance))
        with suppress(InputError):
            if name.endswith(".dic"):
                assert read_codebook(path, "utf-8")
            else:
                assert all(map(str.strip, read(path, encoding="utf-8", language="en").corpus.units.texts))


@pytest.mark.parametrize(
    "text", ["1. A: b\n  - C (d)\nExamples: e, f\n## G\nH.", 'code\tparent\n"A"\tB\nB\t\n', "|a|b|\n|-|-|"]
)
def test_fuzzed_definitions(text):
    chance = random.Random(text)
    for _ in range(10 * ROUNDS):
        with suppress(InputError):
            assert all(category.name for category in parse_codebook(mutated(text, chance)))


@pytest.mark.parametrize(
    "name", ["nvivo-cases.qdpx", "memos.qdpx", "document-groups.qdpx", "text-box.docx", "ours", "version 1"]
)
def test_fuzzed_archives(name, read, save, tmp_path):
    path = CASES.parent / "samples/version-1.qdpx" if name == "version 1" else CASES / name
    if name == "ours":
        write_refi(path := tmp_path / "ours.qdpx", read(CASES / "memos.qdpx", CASES / "interview.txt").corpus)
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member).decode() for member in archive.namelist()}
    chance, parsed = (
        random.Random(name),
        [member for member, text in members.items() if text.startswith(("<", "{"))],
    )
    for _ in range(2 * ROUNDS):
        chosen, content = chance.choice(parsed), io.BytesIO()
        change = mutated if members[chosen].startswith("{") or "=" not in members[chosen] else mutated_xml
        with zipfile.ZipFile(content, "w") as archive:
            for member, text in members.items():
                archive.writestr(member, change(text, chance) if member == chosen else text)
        with suppress(InputError):
            corpus = read(save(f"fuzzed{path.suffix}", content.getvalue()), language="en").corpus
            assert all(len(coding.latest) == len(corpus) for coding in corpus.codings.values())


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize(
    ("name", "member", "piece", "count", "message"),
    [
        ("a.docx", "word/document.xml", b"<p/>", 10_000_000, "tags and attributes"),
        ("a.qdpx", "a.qde", b" ", 100_000_000, "unpacks to 100 MB"),
    ],
)
def test_a_small_archive_that_would_fill_the_memory_is_refused(name, member, piece, count, message, tmp_path):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr(member, b"<Project>" + piece * count + b"</Project>")
    program = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (700_000_000,) * 2)\n"
        "from lvm_core.cli.app import main; main()"
    )
    command = [sys.executable, "-c", program, "convert", tmp_path / name, "--out", tmp_path / "out.csv"]
    assert message in " ".join(
        subprocess.run(command, capture_output=True, text=True, timeout=120).stderr.split()
    )

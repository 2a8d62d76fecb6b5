"""Whatever is done to a table, it is read or refused with a message."""

import json
import random
import zipfile
from contextlib import suppress

import pytest

from lvm_core.errors import InputError

ROUNDS = 80
SAMPLES = ["a-highlights.csv", "doccano-emoji.jsonl", "doccano-usernames.jsonl", "label-studio.csv"]
SAMPLES += ["label-studio-full.json", "label-studio-min.json", "qualtrics.csv", "usernames.csv"]
PIECES = [
    *',;\t"\n\r[]{}:\0 -0',
    "",
    "text",
    "id",
    "start,end",
    "😀",
    "9" * 30,
    "```",
    "#NULL!",
    "coder",
    "unit",
]
VALUES = [
    None,
    True,
    -1,
    10**30,
    1.5,
    "",
    "x",
    [],
    {},
    [[]],
    [None],
    [{}],
    {"label": []},
    [[5, 2, "a"]],
    "\ud83d",
]


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 1, 1, 8, 40]) :]
    return text


def changed(value, chance):
    if chance.random() < 0.06:
        return chance.choice(VALUES)
    if isinstance(value, dict):
        return {key: changed(own, chance) for key, own in value.items() if chance.random() > 0.03}
    return [changed(own, chance) for own in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(name, read, save, case):
    text, chance = case(name).read_text("utf-8")[:1800], random.Random(name)
    with_document = [case("a.txt")] * ("highlights" in name)
    for number in range(ROUNDS):
        content = damaged(text, chance)
        if ".json" in name and number % 2:
            content = json.dumps(changed(json.loads(text.splitlines()[0]), chance))
        with suppress(InputError):
            assert all(
                read(*with_document, save(name, content), encoding="utf-8", language="en").corpus.units.texts
            )


def test_damaged_passages(read, save):
    texts, chance = save("texts.csv", "id,document,text\n1,d,Be kind.\n2,d,Go home.\n"), random.Random(0)
    text = "id,document,coder,category,start,end,passage\n1,d,A,care,3,11,kind. Go\n,d,B,care,0,2,Be\n"
    for _ in range(ROUNDS):
        with suppress(InputError):
            assert len(read(texts, damaged(text, chance), encoding="utf-8", language="en").corpus) >= 2


def test_a_stray_cell_is_named_before_the_sheet_is_read(read, case, tmp_path):
    with pytest.raises(InputError, match="the cell CQ1048576 is filled"):
        read(case("stray-cell.xlsx"))
    cell = '<table:table-cell office:value-type="string"/>'
    far = '<table:table-row table:number-rows-repeated="99998"/><table:table-row>'
    far += f'<table:table-cell table:number-columns-repeated="99"/>{cell}'
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("content.xml", f"<table:table><table:table-row>{cell}</table:table-row>{far}")
    with pytest.raises(InputError, match="the cell CV100000 is filled"):
        read(tmp_path / "a.ods")


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("importing.tables.stretches.MAX_PASSAGE_PIECES", "b.csv", "document,category,start,end\na,x,0,90\n"),
        ("formats.tabular.records.MAX_PACKED_CELLS", "b.jsonl", "".join(f'{{"k{n}": 1}}' for n in range(20))),
    ],
    ids=["passages", "fields"],
)
def test_a_small_file_that_would_unfold_past_a_limit(limit, name, content, read, save, case, monkeypatch):
    monkeypatch.setattr(f"lvm_core.{limit}", 2)
    with pytest.raises(InputError, match=r"b\.\w+: its .* 2\b"):
        read(case("a.txt"), save(name, content))

"""Tables of passages, highlights, and the exports of doccano and Label Studio."""

import csv
import json

import pytest

from lvm_core.errors import InputError
from lvm_core.formats.doubts import DoubtError

FAIR, FREE = "Everyone deserves a hearing.", "Let people choose their school."
CODED = f"id,document,text,justice\n1,d,  {FAIR},1\n2,d,{FREE},0\n"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_spans_take_the_place_of_the_whole_unit(read, save, marked, codes):
    spans = save("spans.csv", "id,category,start,end\n1,justice,11,19\n1,Justice,22,29\n")
    expected = [("coder", "justice", "deserves"), ("coder", "justice", "hearing")]
    for corpus in read(spans, CODED).corpus, read(spans, known=read(CODED).corpus).corpus:
        assert (marked(corpus), codes(corpus)) == (expected, {"coder": {"justice": "10"}})


def test_passages_alone_say_what_was_read(read, save, codes, marked):
    texts = save("a.txt", f"{FAIR} {FREE} It rained."), save("b.txt", "Not opened. Ever.")
    corpus = read(*texts, "document,coder,category,start,end\na.txt,Ann,justice,20,39\n").corpus
    assert codes(corpus) == {"Ann": {"justice": "110.."}}
    assert marked(corpus) == [("Ann", "justice", "hearing. Let people")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("9,justice,0,3", "line 2: there is no text for “9”"),
        ("1,justice,20,99", "line 2: “justice” from 20 to 99 lies outside"),
        ("1,justice,5,5", "lies outside"),
        ("1,justice,0,x", "must be whole numbers"),
        ("2,justice,0,3", "their other codes say has none"),
        ("1,justice,3,9\n" * 5, "begin or end within a word"),
    ],
)
def test_bad_passages_are_named(rows, message, read, save):
    with pytest.raises(InputError, match=message):
        read(CODED, save("spans.csv", "id,category,start,end\n" + rows))


def test_times_are_no_offsets(read):
    corpus = read(f"text,start,end,label\n{FAIR},0,2400,justice\n{FREE},2400,5100,freedom\n").corpus
    assert list(corpus.variables) == ["start", "end"]


def test_all_german_spans_survive_every_format_to_the_character(lvm, shared_data, tmp_path):
    def spans(path):
        return sorted(
            tuple(row[key] for key in ("id", "coder", "category", "start", "end")) for row in rows_of(path)
        )

    folder = shared_data / "de-manifestos"
    inputs, expected = [folder / "coding.csv", folder / "spans.csv"], spans(folder / "spans.csv")
    assert len(expected) == 2486
    for name in "a.lvmproj", "b.qdpx", "c.jsonl", "d.xlsx", "e.csv", "f.csv":
        out, passages = tmp_path / name, tmp_path / f"{name}-passages.csv"
        assert lvm("convert", *inputs, "--out", out, "--passages", passages)[0] == 0
        assert spans(passages) == expected, f"on the way to {name}"
        inputs = [out, passages] if name.endswith(".csv") else [out]
    texts = {row["id"]: row["text"] for row in rows_of(folder / "coding.csv")}
    assert all(
        row["passage"].removeprefix("'") == texts[row["id"]][int(row["start"]) : int(row["end"])]
        for row in rows_of(passages)
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_passages_over_paragraphs_and_emoji_come_back(suffix, read, save, lvm, marked, codes, tmp_path):
    text = save("a.txt", "😀😀 Be kind.\n\nGo home now. 📌 Stay there.")
    spans = save(
        "spans.csv", "document,coder,category,start,end,memo\na,Ann,care,7,15,Odd\na,Bob,care,28,31,\n"
    )
    out, passages = tmp_path / f"out{suffix}", tmp_path / "passages.csv"
    assert lvm("convert", text, spans, "--out", out, "--passages", passages)[0] == 0
    back = read(out, *[passages] * (suffix == ".csv")).corpus
    assert [" ".join(own.split()) for *_, own in marked(back)] == ["ind. Go", "Sta"]
    if suffix != ".jsonl":
        assert codes(back) == codes(read(text, spans).corpus)
        assert back.passages("Ann")[0].memo == "Odd"


def test_highlights_are_found_in_their_document(read, case, codes, marked):
    corpus = read(case("a.txt"), case("a-highlights.csv")).corpus
    assert codes(corpus) == {"coder": {"justice": "1000", "freedom": "0100"}}
    assert marked(corpus) == [("coder", "freedom", "choose their school"), ("coder", "justice", FAIR)]


def test_maxqdas_segments_find_a_text_with_other_typography(read, save, marked):
    known = read(save("Talk 1.txt", "It’s only fair.\n\nWe all  agree – mostly. Unfair, no.")).corpus
    segments = "Color,Document name,Code,Comment,Segment\n"
    segments += (
        "●,Talk 1.docx,justice,Hm,It's only fair. We all agree - mostly\n●,Talk 1.docx,care,,<p>fair</p>\n"
    )
    corpus = read(segments, known=known).corpus
    assert (len(corpus), corpus.variables, corpus.passages("coder")[0].memo) == (3, {}, "Hm")
    assert [" ".join(text.split()) for *_, text in marked(corpus)] == [
        "fair",
        "It’s only fair. We all agree – mostly",
    ]


def test_lost_and_ambiguous_highlights_are_doubts(read, save, codes):
    inputs = save("a.txt", "Be kind. Go. Be kind."), "document,tag,content\na,care,Be kind\na,care,Be fair\n"
    with pytest.raises(DoubtError) as raised:
        read(*inputs)
    assert [doubt.topic for doubt in raised.value.doubts] == ["unfound", "ambiguous"]
    assert codes(read(*inputs, accept=("unfound", "ambiguous")).corpus) == {"coder": {"care": "100"}}
    assert codes(read(inputs[0], inputs[1].replace("fair", "kind")).corpus) == {"coder": {"care": "101"}}


def test_users_are_coders_where_they_share_texts(read, case, codes):
    assert codes(read(case("usernames.csv")).corpus) == {"ann": {"justice": "1"}, "bob": {"justice": "0"}}
    assert codes(read(case("doccano-usernames.jsonl")).corpus) == {
        "ann": {"justice": "1", "freedom": "0"},
        "bob": {"justice": "0", "freedom": "1"},
    }
    assert list(read(f"id,text,username,a\n1,{FAIR},ann,1\n2,{FAIR},bob,1\n").corpus.codings) == ["coder"]


def test_doccano_with_a_file_for_each_user(read, save, marked):
    files = [
        save(f"{name}.jsonl", json.dumps({"id": 1, "text": FAIR, "label": [span], "Comments": []}))
        for name, span in (("ann", [0, 8, "care"]), ("bob", [9, 17, "care"]))
    ]
    assert marked(read(*files).corpus) == [("ann", "care", "Everyone"), ("bob", "care", "deserves")]


def test_doccano_counts_an_emoji_twice(read, case, codes, marked):
    corpus = read(case("doccano-emoji.jsonl")).corpus
    assert (codes(corpus), marked(corpus)) == ({"coder": {"care": "010"}}, [("coder", "care", "Be kind.")])


def test_label_studio(read, case, codes, marked):
    assert codes(read(case("label-studio.csv")).corpus) == {"1": {"justice": "1010", "freedom": "0110"}}
    assert marked(read(case("label-studio-min.json")).corpus) == [
        ("1", "freedom", "Let people"),
        ("1", "justice", FAIR),
    ]
    assert codes(read(case("label-studio-full.json")).corpus) == {
        coder: {"justice": "1111"} for coder in "12"
    }


def test_label_studios_skipped_tasks_and_other_answers(read, save, codes):
    span = {"type": "labels", "value": {"start": 0, "end": 3, "text": "Let", "labels": ["freedom"]}}
    note = {"type": "textarea", "value": {"text": ["Hm"]}}
    annotations = [
        [{"completed_by": {"id": 1, "email": "ann"}, "result": [span, note]}],
        [{"completed_by": {"id": 1, "email": "ann"}, "result": []}],
        [{"completed_by": {"id": 1, "email": "ann"}, "result": [], "was_cancelled": True}],
        [],
    ]
    tasks = [
        {"id": n, "data": {"text": FREE}, "annotations": own, "drafts": [{"a": 1}]}
        for n, own in enumerate(annotations)
    ]
    assert codes(read(save("all.json", json.dumps(tasks))).corpus) == {"ann": {"freedom": "10.."}}

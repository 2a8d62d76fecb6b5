import json

import numpy as np
import pytest

from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.importing.corpus import stream_corpus
from lvm_core.importing.options import Blanks

SHAPES = {
    "zeros and ones": "text,justice,freedom\nOne,1,1\nTwo,0,1\nThree,0,0\n",
    "crosses": "text,justice,freedom\nOne,x,X\nTwo,,x\nThree,,\n",
    "ones alone": "text,justice,freedom\nOne,1,1\nTwo,,1\nThree,-,\n",
    "two spellings": "text,justice,freedom,Justice \nOne,1,1,\nTwo,,1,0\nThree,0,0,0\n",
    "list": "text,codes\nOne,justice; freedom\nTwo,Freedom \nThree,\n",
    "list with a zero": "text,codes\nOne,justice; freedom\nTwo,freedom\nThree,0\n",
    "list from ATLAS.ti": 'Quotation Content,Codes\nOne,"justice\nfreedom"\nTwo,freedom\nThree,\n',
    "list with commas": 'text,label\nOne,"justice, freedom"\nTwo,freedom\nThree,\n',
    "list from doccano": "text,label\nOne,justice#freedom\nTwo,freedom\nThree,\n",
    "list from pandas": "text,labels\nOne,\"['justice', 'freedom']\"\nTwo,['freedom']\nThree,[]\n",
    "numbered lists": "text,Code 1,Code 2\nOne,justice,freedom\nTwo,freedom,\nThree,,\n",
    "row per code": "id,text,code\n1,One,justice\n1,One,freedom\n2,Two,freedom\n3,Three,\n",
    "row per code, text once": "id,text,code\n1,One,justice\n1,,freedom\n2,Two,freedom\n3,Three,\n4,,justice",
    "row per code without ids": "text,code\nOne,justice\nOne,freedom\nTwo,freedom\nThree,\n",
    "row per code and answer": "id,text,category,value\n"
    + "1,One,justice,1\n1,One,freedom,1\n2,Two,justice,0\n"
    + "2,Two,freedom,1\n3,Three,justice,0\n3,Three,freedom,0",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_codes(shape, read, codes):
    corpus = read(SHAPES[shape]).corpus
    assert corpus.units.texts == ["One", "Two", "Three"]
    assert codes(corpus) == {"coder": {"justice": "100", "freedom": "110"}}
    assert not corpus.variables


def test_a_comma_inside_a_name_does_not_split_it(read, codes):
    corpus = read('text,label\nOne,"organisation, public"\nTwo,None\n').corpus
    assert codes(corpus) == {"coder": {"organisation, public": "10", "None": "01"}}


@pytest.mark.parametrize(
    ("blanks", "crosses", "numbers"),
    [
        (Blanks.BY_COLUMN, "1000", ".0.."),
        (Blanks.NO, "1000", "0000"),
        (Blanks.NOT_CODED, "1...", ".0.."),
        (Blanks.NO_IN_CODED_ROWS, "10..", "00.."),
        (Blanks.NO_IN_CODED_DOCUMENTS, "100.", "000."),
    ],
)
def test_readings_of_a_blank(blanks, crosses, numbers, read, codes):
    corpus, summary = read("document,text,a,b\nd,One,x,\nd,Two,,0\nd,Three,,\ne,Four,,\n", blanks=blanks)
    assert codes(corpus) == {"coder": {"a": crosses, "b": numbers}}
    assert any("blanks are read as" in remark for remark in summary.remarks)


def test_a_slip_among_codes_names_its_cell_and_a_count_is_a_variable(read):
    table = "text,a\n" + "".join(f"Text {n},{n % 2}\n" for n in range(20))
    with pytest.raises(InputError, match=r"table\.csv, line 22, column “a”: “2” is not 0 or 1"):
        read(table + "Last,2\n")
    assert list(read(table + "Last,2\n", variables=("A",)).corpus.variables) == ["a"]
    corpus = read("text,wave,group,kids\nA a,1,X,0\nB b,1,Y,1\nC c,1,X,2\nD d,2,Y,3\n").corpus
    assert list(corpus.variables) == ["wave", "group", "kids"]


def test_named_categories_and_variables_override_the_guess(read):
    table = "text,justice,female,topic\nOne,1,0,tax\nTwo,0,1,war\n"
    for options in {"categories": ("Justice",)}, {"variables": ("female",)}:
        corpus = read(table, **options).corpus
        assert ([c.name for c in corpus.categories], list(corpus.variables)) == (
            ["justice"],
            ["female", "topic"],
        )
    assert [c.name for c in read(table, categories=("topic",)).corpus.categories] == ["tax", "war"]
    assert [c.name for c in read(SHAPES["list"], categories=("freedom",)).corpus.categories] == ["freedom"]
    for options in {"categories": ("honour",)}, {"variables": ("honour",)}:
        with pytest.raises(InputError, match=r"table\.csv: there is no column or .* called “honour”"):
            read(table, **options)


def test_without_ids_the_nth_copy_is_the_same_sentence(read, codes):
    rows = "d,A,Yes.,1\nd,A,Yes.,0\nd,B,Yes.,0\ne,B,Yes.,1\nd,b,Yes.,1\nd,B,Yes.,1\n"
    corpus = read("document,coder,text,a\n" + rows).corpus
    assert list(corpus.units.ids) == ["d:1", "d:2", "e:1", "d:3"]
    assert codes(corpus) == {"A": {"a": "10.."}, "B": {"a": "0111"}}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,A,One,1\n1,B,Other,0\n", "line 3: sentence “1” was given before with another text"),
        ("1,A,One,1\n1,A,One,1\n", "line 3: “1” is given twice by coder “A”, here and on line 2"),
        ("1,A,One,1\n2,,Two,0\n", "line 3: there are codes, but no coder"),
        ("1,A,One,1\n,A,Two,0\n", "line 3: the cell under “id” is empty"),
    ],
)
def test_contradictions_are_errors(rows, message, read):
    with pytest.raises(InputError, match=message):
        read("id,coder,text,a\n" + rows)


def test_a_document_named_only_on_its_first_row(read):
    corpus = read("document,text\nd,One.\n,Two.\ne,Three.\n,Four.\n").corpus
    assert [document[:2] for document in corpus.units.documents] == [
        ("d", "One. Two."),
        ("e", "Three. Four."),
    ]


def test_a_file_or_a_sheet_for_each_coder(read, save, codes):
    ann = [["text", "Justice", "freedom"], ["One", "x", "x"], ["Two", "", ""]]
    bob = [["text", "justice ", "freedom"], ["Two", "x", ""], ["One", "", ""]]
    expected = {"ann": {"Justice": "10", "freedom": "10"}, "bob": {"Justice": "01", "freedom": "00"}}
    files = [
        save(f"{name}.csv", "\n".join(map(",".join, rows))) for name, rows in (("ann", ann), ("bob", bob))
    ]
    assert codes(read(*files).corpus) == expected
    assert codes(read(save("book.xlsx", {"ann": ann, "bob": bob})).corpus) == expected
    lists = (
        save("ann.csv", "text,codes\nOne,Justice;freedom\nTwo,"),
        save("bob.csv", "text,codes\nOne,\nTwo,justice"),
    )
    assert codes(read(*lists).corpus) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_two_coders_files_meet_in_either_order_whatever_the_typography(order, read, save, codes):
    ann = save("ann.csv", "id,document,text,Liberté\n1,d,It’s fair.,1\n")
    bob = save("bob.csv", "text,Liberte\u0301\nIt's fair.,0\n")
    assert codes(read(*[ann, bob][::order]).corpus) == {"ann": {"Liberté": "1"}, "bob": {"Liberté": "0"}}


def test_a_file_without_any_mark_has_not_been_coded(read, save, codes):
    files = save("ann.csv", "text,a,b\nOne,x,\nTwo,,x\n"), save("bob.csv", "text,a,b\nOne,,\nTwo,,\n")
    assert codes(read(*files).corpus) == {"coder": {"a": "10..", "b": "01.."}}


def test_files_of_different_sentences_are_one_coders(read, save, codes):
    corpus = read(save("a/part.csv", "text,a\nOne,1\n"), save("b/part.csv", "text,a\nTwo,0\n")).corpus
    assert codes(corpus) == {"coder": {"a": "10"}}
    assert len({*corpus.units.ids}) == 2


def test_adding_a_second_coders_file_to_a_project(read, save, codes):
    known = read("document,text,a\nd,One.,1\nd,Two.,0\n").corpus
    corpus = read(save("bob.csv", "text,a\nTwo.,1\n"), known=known).corpus
    assert corpus.units is known.units
    assert codes(corpus) == {"coder": {"a": "10"}, "bob": {"a": ".1"}}
    assert codes(read(save("again.csv", "text,a\nTwo.,0\n"), known=known).corpus) == codes(known)


def test_texts_and_labels_are_joined_by_id(read, save, codes):
    texts, labels = save("t.csv", "id,text\n1,One\n2,Two\n3,Three\n"), save("l.csv", "ID,a\n2,1\n1,0\n")
    assert codes(read(labels, texts).corpus) == {"coder": {"a": "01."}}
    listed = save("l.csv", "id,code\n2,a\n")
    assert codes(read(texts, listed).corpus) == {"coder": {"a": ".1."}}
    assert codes(read(texts, listed, blanks=Blanks.NO).corpus) == {"coder": {"a": "010"}}
    with pytest.raises(InputError, match=r"l\.csv, line 3: there is no text for the id “9”"):
        read(texts, save("l.csv", "id,a\n1,0\n9,1\n"))


def test_labels_find_ids_that_lost_their_zeros_and_pass_over_empty_answers(read, save, codes):
    corpus, summary = read(save("t.csv", "id,text\n01,One\n02,\n03,Three\n"), "id,a\n1,1\n2,0\n3,0\n")
    assert (list(corpus.units.ids), codes(corpus)) == (["01", "03"], {"coder": {"a": "10"}})
    assert summary.lines()[-1] == "table.csv: skipped 1 line whose text is empty (3)."


def test_maxqdas_coded_segments(read, codes):
    rows = "d,justice,0,One\nd,freedom,0,One\nd,freedom,0,Two\n"
    corpus = read("Document name,Code,Weight score,Segment\n" + rows).corpus
    assert codes(corpus) == {"coder": {"justice": "10", "freedom": "11"}}


def test_valueeval_in_its_makers_layout(read, shared_data, codes):
    folder = shared_data / "valueeval"
    ours = read(
        folder / "original/arguments-validation.tsv", folder / "original/labels-validation.tsv"
    ).corpus
    theirs = read(folder / "validation.csv").corpus
    assert (len(ours), codes(ours)) == (1896, codes(theirs))
    assert ours.units.documents == theirs.units.documents


def test_the_manifestos(read, shared_data):
    corpus = read(shared_data / "uk-manifestos/coding.csv").corpus
    a, b = ((corpus.codings[coder].blind >= 0).all(axis=1) for coder in "AB")
    assert (len(corpus), a.sum(), b.sum(), (a & b).sum()) == (6334, 4178, 4255, 2099)


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl"])
def test_doccanos_samples(suffix, read, shared_data, codes):
    corpus = read(shared_data / f"doccano/export_classification.{suffix}").corpus
    assert codes(corpus) == {"coder": {"negative": "100", "positive": "011"}}


@pytest.mark.parametrize(
    "spans",
    [
        {"label": [[15, 19, "justice"]]},
        {"entities": [{"label": "justice", "start_offset": 15, "end_offset": 19}]},
    ],
)
def test_spans_code_the_sentences_that_they_touch(spans, read, save, codes):
    records = [
        {"text": "📌 Hello. It is fair. Bye now.", **spans},
        {"text": "Nothing.", next(iter(spans)): []},
    ]
    corpus = read(save("all.jsonl", "\n".join(map(json.dumps, records)))).corpus
    assert codes(corpus) == {"coder": {"justice": "0100"}}
    with pytest.raises(InputError, match="record 1: “justice” from 15 to 19 lies outside"):
        read(save("all.jsonl", json.dumps({**records[0], "text": "Short."})))


def test_a_code_on_a_long_row_is_one_passage_in_any_unit(read, codes):
    table = "id,body,year,a\np,Go now. Come back.,1999,1\nq,Stay. Do.,2000,0\n"
    assert read(table, text=("body",)).corpus.unit == Unit.DOCUMENT
    corpus = read(table, text=("body",), coded_by="Ann", unit=Unit.SENTENCE).corpus
    assert (corpus.variables, codes(corpus)) == (
        {"year": ["1999"] * 2 + ["2000"] * 2},
        {"Ann": {"a": "1100"}},
    )
    assert [passage[:3] for passage in corpus.passages("Ann")] == [(0, 0, 18)]


def test_the_same_answer_by_two_people_is_two_documents(read):
    corpus = read("text,age\nNo idea.,30\nNo idea.,40\n", unit=Unit.DOCUMENT).corpus
    assert (len(corpus.units.documents), corpus.variables) == (2, {"age": ["30", "40"]})


def test_a_models_file(read):
    corpus = read("id,wave,coder,text,a,p:a\n1,1,model:lvm,One,1,0.75\n2,0,model:lvm,Two,0,\n").corpus
    assert (corpus.humans, corpus.variables) == ([], {"wave": ["1", "0"]})
    np.testing.assert_equal(corpus.codings["model:lvm"].probabilities, [[0.75], [np.nan]])
    with pytest.raises(InputError, match="line 2, column “p:a”: “7” is not a probability"):
        read("text,a,p:a\nOne,1,7\n")


def test_the_summary_accounts_for_every_row(read):
    summary = read(
        "Title\ntext,party,a\nOne,Labour,1\n,Labour,0\nTwo,labour,0\n ,Labour,1\nThree,Labour,0\n"
    ).summary
    assert summary.lines() == [
        "table.csv: 3 rows, 3 sentences.",
        "  text: text; categories: a; variables: party",
        "table.csv: “party” has other spellings of labour.",
        "table.csv: skipped 1 line above the header (1).",
        "table.csv: skipped 2 lines without a text (4, 6).",
    ]


def test_a_stream_keeps_a_column_that_may_be_no_code(save):
    (chunk,) = stream_corpus([save("a.csv", "text,category,value\nOne,news,5\nTwo,blog,7\n")]).chunks
    assert chunk.variables == {"value": ["5", "7"], "category": ["news", "blog"]}


def test_a_stream_has_each_sentence_once_in_order(save, monkeypatch):
    monkeypatch.setattr("lvm_core.corpus.building.rows.CHUNK", 2)
    rows = "1,d,x1,A,One,1\n1,d,x1,B,One,0\n1,e,x2,A,Two,1\n2,d,x1,A,Three,0\n"
    stream = stream_corpus([save("a.csv", "id,document,party,coder,text,a\n" + rows)])
    chunks = [(chunk.units.texts, chunk.variables["party"]) for chunk in stream.chunks]
    assert chunks == [(["One", "Two"], ["x1", "x2"]), (["Three"], ["x1"])]
    assert (stream.count, stream.ids_repeat) == (3, True)

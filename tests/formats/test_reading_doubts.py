"""An import that meets evidence against its guess stops, and each answer that it offers settles the doubt."""

import shlex

import pytest

from lvm_core.errors import InputError
from lvm_core.formats.doubts import DoubtError

FAIR, FREE = "Everyone deserves a hearing.", "Let people choose their school."
DOUBTFUL = {
    "variable": f"id,text,person,a\n1,{FAIR},ann,1\n1,{FAIR},bob,0\n",
    "json": f'text,extra,a\n{FAIR},"{{""who"": 1}}",1\n{FREE},,0\n',
    "first-row": f"Q1,age,text,a\nTown,How old?,What matters?,a\nx1,30,{FAIR},1\nx2,40,{FREE},0\n",
    "repeats": f"text,round,a\n{FAIR},7,1\n{FREE},7,0\n{FAIR},8,0\n{FREE},8,0\n",
    "codes": f"text,a,b,c\n{FAIR},1,2,2\n{FREE},2,1,1\n",
    "marks": "text,a\n" + "".join(f"Text {n},{n % 2 if n else '?'}\n" for n in range(20)),
    "text": f"n,what for,why not\n1,{FAIR},{FREE}\n2,{FREE},It costs too much.\n",
}


def doubts_of(read, *inputs, **options):
    with pytest.raises(DoubtError) as raised:
        read(*inputs, **options)
    return raised.value.doubts


@pytest.mark.parametrize("topic", DOUBTFUL)
def test_the_first_option_in_the_message_settles_the_doubt(topic, read, lvm, save, tmp_path):
    doubt = doubts_of(read, DOUBTFUL[topic])[0]
    assert doubt.topic == topic
    command = "convert", save("in.csv", DOUBTFUL[topic]), "--out", tmp_path / "out.csv"
    status, _, message = lvm(*command)
    assert (status, str(doubt.choices[0]) in message, (tmp_path / "out.csv").exists()) == (2, True, False)
    assert lvm(*command, *shlex.split(str(doubt.choices[0])))[0] == 0


def test_what_the_answers_give(read, codes):
    assert codes(read(DOUBTFUL["variable"], coder_column=("person",)).corpus) == {
        "ann": {"a": "1"},
        "bob": {"a": "0"},
    }
    assert codes(read(DOUBTFUL["codes"], yes=("2",), no=("1",)).corpus)["coder"] == {
        "a": "01",
        "b": "10",
        "c": "10",
    }
    assert codes(read(DOUBTFUL["marks"], not_coded=("?",)).corpus)["coder"]["a"].startswith(".10")
    assert read(DOUBTFUL["first-row"], drop_first_row=True).corpus.units.texts == [FAIR, FREE]
    assert len(read(DOUBTFUL["repeats"], accept=("repeats",)).corpus) == 4


def test_all_doubts_come_at_once(read, save):
    rows = "".join(
        f'Text {n},{n % 2 if n else 7},{n % 2 if n else "maybe"},"{{""n"": 1}}"\n' for n in range(20)
    )
    found = doubts_of(read, "text,a,b,extra\n" + rows, save("other.csv", DOUBTFUL["variable"]))
    assert sorted(doubt.topic for doubt in found) == ["json", "marks", "marks", "variable"]


def test_a_misspelt_heading_is_no_guess(read):
    with pytest.raises(InputError, match="there is no column “persn”"):
        read(DOUBTFUL["variable"], coder_column=("persn",))


def test_a_question_in_the_first_row_of_an_interview_is_a_text(read):
    assert len(read(f"speaker,text\nAnn,What matters to you?\nBob,{FAIR}\nBob,{FREE}\n").corpus) == 3


def test_notes_and_timestamps_may_differ_between_coders(read):
    corpus = read(f"id,text,coder,created_at,notes,a\n1,{FAIR},A,noon,Hm,1\n1,{FAIR},B,night,Sure,0\n").corpus
    assert (corpus.variables, corpus.unit_memos) == ({}, {0: "Hm\nSure"})


@pytest.mark.parametrize(
    "name",
    [
        "annomi",
        "anes-issues",
        "cap-sotu",
        "climate-frames",
        "ja-economy-watchers",
        "moralevents",
        "values-in-ml",
    ],
)
def test_real_corpora_raise_none_and_keep_their_unit(name, read, shared_data):
    units = {
        "annomi": "turn",
        "anes-issues": "answer",
        "climate-frames": "document",
        "ja-economy-watchers": "paragraph",
    }
    assert read(shared_data / name / "coding.csv").corpus.unit_name == units.get(name, "sentence")


def test_a_table_without_headings(read, case):
    for table in case("no-header.csv"), f"1,{FAIR},1\n2,{FREE},0\n":
        with pytest.raises(InputError, match="the table has no headings"):
            read(table)


def test_letters_as_marks_in_a_sheet_for_each_document(read, case, codes):
    path, named = case("letter-marks.xlsx"), ("novelty", "fairness")
    for options in {}, {"categories": named}:
        (doubt,) = doubts_of(read, path, **options)
        assert str(doubt.answers[0]) == "--yes e,i"
    corpus = read(path, categories=named, yes=("e", "i")).corpus
    assert codes(corpus) == {"coder": {"novelty": "01010", "fairness": "10010"}}
    assert [document.name for document in corpus.units.documents] == ["paper1", "paper2"]
    assert len(read(path, yes=("e", "i"), skip_table=("paper2",)).corpus) == 3

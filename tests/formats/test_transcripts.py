import csv
from itertools import groupby
from pathlib import Path

import pytest

from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.formats.documents.reading import read_documents
from lvm_core.formats.summary import Summary
from lvm_core.importing.documents import likely_interviewers
from tests.formats.document_files import paragraphs, table, word_file

SAID = [
    ("Ann Field", 3, "What does fairness mean at work?"),
    ("Bob van Dam", 16, "Equal pay. Note: that is not all."),
    ("Ann Field", 74, "And outside work?"),
    ("Bob van Dam", 80, "Yes"),
    ("Ann Field", 91, "Why is that?"),
    ("Bob van Dam", 99, "We meet at 10:30 & talk."),
]


def turns(path):
    (document,) = read_documents(path, "talk", None, Summary())
    return [(turn.speaker, turn.time, document.text[turn.start : turn.end]) for turn in document.turns]


def long(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def laid_out(layout, said=SAID):
    return [
        layout.format(
            who=who, t=long(at), end=long(at + 1), short=f"{at // 60}:{at % 60:02}", said=words, n=number
        )
        for number, (who, at, words) in enumerate(said, 1)
    ]


def expected(layout):
    return [
        (who, long(at) if "{t}" in layout or "{short}" in layout else "", words) for who, at, words in SAID
    ]


LAYOUTS = {
    "typed": "{who}: {said}",
    "typed, with the name above": "{who}:\n{said}",
    "numbered": "{n}\t{who}:\t{said}",
    "time first": "[{t}] {who}: {said}",
    "bare time first": "{t} {who}: {said}",
    "time above": "{t}\n{who}: {said}",
    "time after the name": "{who} ({short}):\n{said}",
    "time after the colon": "{who}: [{t}] {said}",
    "Otter": "{who}  {short}  \n{said}",
    "Teams": "{who}   {short}\n{said}",
    "Teams, on one line": "{who}   {short} {said}",
    "Teams, older": "{t}.0 --> {end}.50\n{who}\n{said}",
    "Teams, copied": "{who}\n{short}\n{said}",
    "Zoom's captions": "[{who}] {t}\n{said}",
    "Zoom": "{n}\n{t}.000 --> {end}.000\n{who}: {said}",
    "Word's own": "{t} {who}\n{said}",
    "Whisper with speakers": "[{t}.000 --> {end}.000] [{who}]: {said}",
    "tabs": "{who}\t{said}",
    "tabs with times": "{t}\t{who}\t{said}",
    "names alone": "{who}\n{said}",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_usual_layouts_in_text_and_word(name, save, tmp_path):
    blocks = ["Team meeting, 12 March", *laid_out(LAYOUTS[name])]
    for path in (
        save("a.txt", "\r\n\r\n".join(blocks)),
        save("b.txt", "\n".join(blocks)),
        word_file(tmp_path / "a.docx", paragraphs(*blocks)),
        word_file(tmp_path / "b.docx", paragraphs(*"\n".join(blocks).split("\n"))),
    ):
        assert turns(path) == expected(LAYOUTS[name]), path.name


@pytest.mark.parametrize("layout", ["{who}|{said}", "{t}|{who}|{said}", "{who}|{t}|{said}"])
def test_a_table_in_word(layout, tmp_path):
    rows = [row.split("|") for row in laid_out(layout)]
    assert turns(word_file(tmp_path / "a.docx", table(*rows))) == expected(layout)


@pytest.mark.parametrize(
    ("name", "start", "layout"),
    [
        ("zoom.vtt", "WEBVTT", "{n}\n{t}.000 --> {end}.000\n{who}: {said}"),
        (
            "teams.vtt",
            "WEBVTT\n\nNOTE made\nby us",
            "a1-b2/{n}-0\n{t}.000 --> {end}.000 align:left\n<v {who}>{said}</v>",
        ),
        ("otter.srt", "", "{n}\n{t},000 --> {end},000\n{who}: <i>{said}</i>"),
    ],
)
def test_captions(name, start, layout, save):
    assert turns(save(name, "\n\n".join([start, *laid_out(layout)]))) == expected(layout)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.vtt",
            "WEBVTT\n\n00:01.000 --> 00:04.000\nI think that\n\n00:04.000 --> 00:06.000\nall\nare equal. "
            "Do you?",
        ),
        (
            "a.txt",
            "[00:01.000 --> 00:04.000]  I think that\n[00:04.000 --> 00:06.000]  all are equal. Do you?",
        ),
        ("a.txt", "0:01\nI think that\n0:04\nall are equal. Do you?"),
    ],
)
def test_a_recording_without_speakers_is_running_text(name, text, save):
    (document,) = read_documents(save(name, text), "", None, Summary())
    assert document.text == "I think that all are equal. Do you?"
    assert [(turn.start, turn.speaker, turn.time) for turn in document.turns] == [
        (0, "", "00:00:01"),
        (13, "", "00:00:04"),
    ]


def test_what_stands_around_the_speech_is_none_of_it(save):
    text = (
        "Interviewer: Kim Lee\nParticipant: P04\nDate: 12 March\n\n"
        "I: How is it? #00:00:03-1#\nP: Good. [00:00:09] Mostly.\nNote: she laughs.\nI: And?\nMaria: May I "
        "add?\n"
        "P: No.\nI: Thanks.\n\nTranscribed by https://otter.ai"
    )
    assert [(who, said) for who, _, said in turns(save("a.txt", text))] == [
        ("I", "How is it?"),
        ("P", "Good. Mostly.\nNote: she laughs."),
        ("I", "And?"),
        ("Maria", "May I add?"),
        ("P", "No."),
        ("I", "Thanks."),
    ]


def test_wrapped_lines_of_a_turn_are_joined(save):
    text = (
        "[00:00:01] Interviewer: What did you think of\nMonday's meeting, and of all that was said in\nit "
        "by the others?\n"
        "[00:00:09] Respondent: It was long, and nobody\nlistened to what the people from the north of\n"
        "the town said."
    )
    assert ["\n" in said for _, _, said in turns(save("a.txt", text))] == [False, False]


@pytest.mark.parametrize(
    "text",
    [
        "Justice: what is due.\nCare: kindness.\nFreedom: being left alone.",
        "Agenda\n09:00 Welcome\nBy the chair.\n10:30 Coffee\nIn the hall.\n11:00 Budget\nAll of it.",
        "John 3:16\nA verse.\nJohn 3:17\nAnother.",
        "Problem: it leaks.\nSolution: mend it.\nProblem: it is cold.\nSolution: heat it.",
        "Note: one.\nSome text.\nNote: two.\nSource: a book.\nSource: another.",
        "Yes\nNo\nMore parking\nYes\nNothing\nFair pay\nNothing\nNo",
        "She said: go.\nHe did.\nShe said: stay.\nHe did not.",
        "A long article. " * 200 + "\nAnn: Yes.\nBob: No.\nAnn: Yes.\nBob: No.",
    ],
    ids=range(8),
)
def test_other_texts_have_no_speakers(text, save):
    assert turns(save("a.txt", text)) == []


def test_the_speeches_have_no_speakers(shared_data):
    speeches = sorted((shared_data / "speeches").glob("*.txt"))
    assert [turns(path) for path in speeches] == [[]] * 22


@pytest.mark.parametrize("suffix", [".docx", ".vtt"])
def test_counselling_interviews_come_back_with_their_turns(suffix, shared_data, tmp_path, save):
    with (shared_data / "annomi/coding.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}.values()
    count = 0
    for name, own in groupby(rows, lambda row: row["document"]):
        said = [(row["speaker"], 5 * number, " ".join(row["text"].split())) for number, row in enumerate(own)]
        if suffix == ".docx":
            path = word_file(tmp_path / f"{name}.docx", paragraphs(*laid_out(LAYOUTS["typed"], said)))
        else:
            path = save(f"{name}.vtt", "\n\n".join(["WEBVTT", *laid_out(LAYOUTS["Zoom"], said)]))
        assert [(who, words) for who, _, words in turns(path)] == [(who, words) for who, _, words in said]
        count += len(said)
    assert count == 9699


def test_odd_spaces_and_a_terminals_colours_change_nothing(save):
    layout = LAYOUTS["Zoom"].replace("{who}: ", "\x1b[32m{who}:\xa0\x1b[0m")
    assert turns(save("a.txt", "\n\n".join(laid_out(layout)).encode("utf-8-sig"))) == expected(layout)


def test_a_transcript_can_be_read_as_plain_text(save):
    text = "\n".join(laid_out(LAYOUTS["typed"]))
    (document,) = read_documents(save("a.txt", text), "", None, Summary(), as_plain_text=True)
    assert (document.text, document.turns) == (text, ())


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.txt", "Speaker 1  0:00\nI talk alone.", {"Speaker 1": "I talk alone."}),
        (
            "a.txt",
            "I:Is it fair? (00:03)\nR:It is.\nHowever: not always.",
            {"I": "Is it fair?", "R": "It is.\nHowever: not always."},
        ),
        ("a.txt", "Ann [00:00:01] Hello.\nBob [00:00:05] Hi.", {"Ann": "Hello.", "Bob": "Hi."}),
        ("a.srt", "00:01,0 --> 00:04,0\nRemember this: be kind.", {"": "Remember this: be kind."}),
        (
            "a.vtt",
            "WEBVTT\n\n00:01.0 --> 00:04.0\nKim Lee (she/her): No: never.\n\n00:04.0 --> 00:06.0\n+44 123: "
            "Yes.",
            {"Kim Lee (she/her)": "No: never.", "+44 123": "Yes."},
        ),
    ],
    ids=range(5),
)
def test_short_and_odd_transcripts(name, text, said, save):
    assert [(who, words) for who, _, words in turns(save(name, text))] == [*said.items()]


def test_times_in_running_speech_are_no_words(read, save):
    assert read(save("a.txt", "I grew up here. [00:01:14] It was fine.")).corpus.units.texts == [
        "I grew up here.",
        "It was fine.",
    ]


def test_captions_without_times_are_refused(save):
    with pytest.raises(InputError, match="no caption has its times"):
        turns(save("a.srt", "1\nHello."))


def test_the_one_who_asks_is_taken_for_the_interviewer(save):
    documents = read_documents(save("a.txt", "\n".join(laid_out(LAYOUTS["typed"]))), "", None, Summary())
    assert likely_interviewers(documents) == ["Ann Field"]


def test_an_interview_has_turns_and_its_interviewer_can_be_left_out(read):
    path = Path(__file__).parent / "cases/interview.txt"
    corpus = read(path).corpus.in_unit(Unit.TURN)
    assert corpus.variables["speaker"] == ["Interviewer", "Respondent"] * 2
    assert corpus.variables["time"] == ["00:00:03", "00:00:16", "00:01:14", "00:01:20"]
    assert corpus.units.texts[2:] == [
        "And outside work?",
        "I want to be left alone. Note: that is not the same as being lonely.",
    ]
    answers = read(path, leave_out_speaker=("interviewer",)).corpus
    assert ({*answers.variables["speaker"]}, len(answers)) == ({"Respondent"}, 5)
    assert "And outside work?" in answers.units.documents[0].text


def test_successive_turns_of_one_speaker_stay_apart(read, save):
    corpus = read(save("a.txt", "Ann: One. Two.\nBob: Three.\nBob: Four.\nAnn: Five."), unit=Unit.TURN).corpus
    assert corpus.units.texts == ["One. Two.", "Three.", "Four.", "Five."]

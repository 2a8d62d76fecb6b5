import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.errors import InputError
from lvm_core.formats.refi.offsets import Counting, StoredText, locate
from lvm_core.formats.refi.parsing import read_refi
from lvm_core.importing.options import Blanks, ProjectChoices

CASES = Path(__file__).parent / "cases"
CODES = """<CodeBook><Codes><Code guid="V" name="Values" isCodable="false">
<Code guid="J" name="Justice" isCodable="true" color="#F00"><Description>What is due</Description></Code>
<Code guid="O1" name="Other" isCodable="true"/></Code><Code guid="O2" name="Other" isCodable="true"/>
</Codes></CodeBook>"""
USERS = '<Users><User guid="A" name="Ann"/><User guid="B" name="Bob"/><User guid="N" name="NVivo"/></Users>'


def coding(code="j", user="a"):
    return f'<Coding creatingUser="{user}"><CodeRef targetGUID="{code}"/></Coding>'


def selection(start, end, *codings):
    content = "".join(codings or [coding()])
    return f'<PlainTextSelection startPosition="{start}" endPosition="{end}">{content}</PlainTextSelection>'


def source(name, *content, path=None):
    path = path or f"internal://{name}.txt"
    return f'<TextSource guid="{name}" name="{name}" plainTextPath="{path}">{"".join(content)}</TextSource>'


@pytest.fixture
def project(tmp_path):
    def write(sources, origin="", more="", **texts):
        with zipfile.ZipFile(tmp_path / "p.qdpx", "w") as archive:
            body = f"{USERS}{CODES}{more}<Sources>{sources}</Sources>"
            archive.writestr(
                "Study.qde", f'<Project xmlns="urn:QDA-XML:project:1.0" origin="{origin}">{body}</Project>'
            )
            for name, text in texts.items():
                archive.writestr(f"Sources/{name}.txt", text)
        return tmp_path / "p.qdpx"

    return write


@pytest.mark.parametrize(
    ("origin", "text", "span"),
    [
        ("", "\ufeffa\r\nfair", (3, 7)),
        ("NVivo 12", "\ufeffa\r\nfair", (3, 7)),
        ("", "📌📌 fair", (3, 7)),
        ("", "📌📌 fair", (5, 9)),
        ("NVivo 12", "📌📌 fair", (5, 9)),
        ("NVivo 12", "📌📌 fair", (3, 7)),
        ("ATLAS.ti 9", "a\r\nb\r\nfair play", (4, 8)),
        ("MAXQDA", "a\r\nb\r\nfair play", (4, 8)),
        ("NVivo 12", "📌📌📌📌📌 word fair play", (16, 20)),
        ("", "📌📌📌📌📌 word fair play", (11, 15)),
    ],
)
def test_a_selection_lands_on_its_word(origin, text, span, project):
    parsed = read_refi(project(source("d", selection(*span)), origin, d=text))
    assert [parsed.documents[0].text[p.start : p.end] for p in parsed.passages] == ["fair"]


@given(
    st.lists(st.sampled_from(["a", " ", "é", "📌", "\r\n", "\n"])),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)
def test_offsets_against_the_encoders_own_count(pieces, utf16, one_for_break, counts_mark):
    before = "".join(pieces)
    counted = "\ufeff" * counts_mark + (before.replace("\r\n", "\n") if one_for_break else before)
    start = len(counted.encode("utf-16-le")) // 2 if utf16 else len(counted)
    stored = StoredText(before + "fair!", True, np.array([[start, start + 4]]))
    spans, exact = locate(stored, Counting(utf16, 1 if one_for_break else None, counts_mark))
    assert (spans.tolist(), exact.all()) == ([[len(pieces), len(pieces) + 4]], True)


TEXT = "It is fair. It is odd. It is late."


@pytest.fixture
def study(project):
    sources = source(
        "d",
        selection(6, 14, coding(), coding("o1", "b")),
        selection(10, 21, coding("o2")),
        selection(5, 5),
        selection(23, 34, coding(user="n"), coding("gone")),
    )
    sources += source("copy", selection(29, 33, coding(user="b"))) + source("e", coding("o1")) + source("f")
    sources += f'<PictureSource name="photo">{coding()}</PictureSource>'
    variable = '<VariableValue><VariableRef targetGUID="Y"/><IntegerValue>1999</IntegerValue></VariableValue>'
    more = f'<Variables><Variable guid="y" name="year"/></Variables><Cases><Case>{variable}'
    more += '<SourceRef targetGUID="E"/></Case></Cases>'
    return project(sources, more=more, d=TEXT, copy=TEXT, e="All of it.", f="Never read.")


def test_passages_become_codes_where_the_coder_finished(study, read, codes):
    corpus, summary = read(study)
    assert codes(corpus) == {
        "Ann": {"Values": "1101.", "Justice": "1100.", "Values > Other": "0001.", "Other": "0100."},
        "Bob": {"Values": "111..", "Justice": "001..", "Values > Other": "110..", "Other": "000.."},
    }
    assert (corpus.categories[1].colour, corpus.categories[1].definition) == ("#ff0000", "What is due")
    assert corpus.variables == {"year": ["", "", "", "1999", ""]}
    assert "5 of 9 codings" in summary.read[0]
    assert sum(len(skipped.places) for skipped in summary.skipped if skipped.noun == "coding") == 4


def test_choosing_merging_and_finishing(study, read, codes):
    assert codes(read(study, merge_children=True).corpus)["Bob"] == {"Values": "111..", "Other": "000.."}
    assert codes(read(study, categories=("justice",)).corpus)["Bob"] == {"Justice": "001.."}
    choices = ProjectChoices(frozenset("j"), finished=frozenset({("Bob", "f")}))
    assert codes(read(study, projects={"p.qdpx": choices}).corpus)["Bob"] == {"Justice": "..1.0"}


def test_a_pdfs_text_is_its_representation(project, read, codes):
    text = (
        "Every person who lives here deserves a fair\nhearing before the court that is nearest to\nthem. Yes."
    )
    inner = f"<Representation><PlainTextContent>{text}</PlainTextContent>{selection(39, 43)}</Representation>"
    corpus = read(project(f'<PDFSource name="law">{inner}</PDFSource>')).corpus
    assert (corpus.units.documents[0].name, codes(corpus)["Ann"]["Justice"]) == ("law", "10")


def test_no_path_leads_out_of_the_archive(project, read, save):
    outside = save("outside.txt", "Private.")
    paths = "internal://../outside.txt", "relative:///outside.txt", f"absolute://{outside}", str(outside)
    sources = "".join(source(f"s{number}", path=path) for number, path in enumerate(paths))
    corpus, summary = read(project(sources + source("d"), d="Inside."))
    assert (corpus.units.texts, summary.skipped[0].places) == (["Inside."], ["s0", "s1", "s2", "s3"])


def test_an_archive_that_lost_some_bytes_is_named(study, read):
    study.write_bytes(study.read_bytes()[20:])
    with pytest.raises(InputError, match=r"p\.qdpx: the file is damaged"):
        read(study)


def test_a_codebook_alone(read, save):
    corpus = read(save("book.qdc", CODES)).corpus
    assert [(c.name, c.parent) for c in corpus.categories] == [
        ("Values", None),
        ("Justice", 0),
        ("Values > Other", 0),
        ("Other", None),
    ]


def test_a_real_nvivo_export(read, shared_data):
    corpus = read(shared_data / "refi-qda/nvivo_project.qdpx").corpus
    assert len({category.name for category in corpus.categories}) == 262


def test_cases_are_participants_and_no_categories(read, codes):
    corpus = read(CASES / "nvivo-cases.qdpx").corpus
    assert codes(corpus) == {"Kim": {"justice": "10.."}}
    assert corpus.variables == {"speaker": ["Anna", "Anna", "Bob", "Bob"], "Gender": ["F", "F", "M", "M"]}


def test_document_groups_are_variables(read, project):
    assert read(CASES / "document-groups.qdpx").corpus.variables == {"Gender": ["Female", "Female", "", ""]}

    def variables(**groups):
        members = {
            name: "".join(f'<MemberSource targetGUID="{s}"/>' for s in own) for name, own in groups.items()
        }
        sets = "".join(f'<Set name="{name}">{own}</Set>' for name, own in members.items())
        return read(
            project(source("d") + source("e"), more=f"<Sets>{sets}</Sets>", d="One.", e="Two.")
        ).corpus.variables

    assert variables(North="d", South="e") == {"document group": ["North", "South"]}
    assert variables(North="d", Young="de") == {"North": ["yes", "no"], "Young": ["yes", "yes"]}


def test_memos_are_kept(read, project):
    (passage,) = read(CASES / "memos.qdpx").corpus.passages("Ann")
    assert (passage.start, passage.end, passage.memo) == (0, 18, "Unsure, ask Bob.\nIrony?")
    notes = "".join(
        f'<Note guid="{n}" name="{n}"><PlainTextContent>{n}</PlainTextContent></Note>' for n in "xyz"
    )
    links = '<Link originGUID="x" targetGUID="s"/><Link originGUID="J" targetGUID="y"/>'
    content = (
        '<Description>Late</Description><PlainTextSelection guid="s" startPosition="6" endPosition="10"/>'
    )
    corpus, summary = read(
        project(source("d", content), more=f"<Notes>{notes}</Notes><Links>{links}</Links>", d=TEXT)
    )
    assert [memo[:5] for memo in corpus.memos] == [
        ("Late", 0, 0, 0, None),
        ("x", 0, 6, 10, None),
        ("y", None, 0, 0, 1),
    ]
    assert [(skipped.noun, skipped.places) for skipped in summary.skipped] == [("memo", ["z"])]


@pytest.mark.parametrize(
    ("blanks", "expected"),
    [
        (Blanks.BY_COLUMN, "101" + "." * 97),
        (Blanks.NO_IN_CODED_DOCUMENTS, "101" + "0" * 97),
        (Blanks.NOT_CODED, "1.1" + "." * 97),
    ],
    ids=range(3),
)
def test_a_long_stretch_without_codes_is_not_coded(blanks, expected, read, codes):
    assert codes(read(CASES / "partly-coded.qdpx", blanks=blanks).corpus) == {"Ann": {"care": expected}}


def test_equal_answers_are_different_respondents(read, codes, project):
    assert codes(read(CASES / "respondents.qdpx").corpus) == {"Ann": {"fair": "1.1.."}}
    assert codes(read(CASES / "respondents.qdpx", blanks=Blanks.NO).corpus) == {"Ann": {"fair": "10100"}}
    shared_out = source("R1", coding()) + source("R2", coding(user="b"))
    assert len(read(project(shared_out, R1="Fair pay.", R2="Fair pay.")).corpus) == 2
    letters = {f"R{number}": "Stop the road. " * 20 for number in range(4)}
    assert (
        len(read(project("".join(source(n, coding()) for n in letters), **letters)).corpus.units.documents)
        == 4
    )


def test_a_transcripts_labels_are_no_words_and_move_no_passage(read, project):
    text = "[00:00:03] Interviewer: Is it fair?\n[00:00:09] Respondent: It is. Mostly."
    corpus = read(project(source("d", selection(30, 34)), d=text)).corpus
    assert corpus.units.texts == ["Is it fair?", "It is.", "Mostly."]
    assert corpus.variables["speaker"] == ["Interviewer", "Respondent", "Respondent"]
    assert [corpus.units.documents[0].text[p.start : p.end] for p in corpus.passages("Ann")] == ["fair"]


def test_selections_that_all_cover_everything_are_refused(read, project):
    text = "It is. " * 3000
    with pytest.raises(InputError, match="cover sentences 9,000,000 times"):
        read(project(source("d", *[selection(0, len(text))] * 3000), d=text))

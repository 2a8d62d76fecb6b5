import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.exporting.refi import write_refi
from lvm_core.formats.refi.offsets import Counting, StoredText, locate
from lvm_core.formats.refi.parsing import read_project
from lvm_core.importing.options import ProjectChoices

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
    parsed = read_project(project(source("d", selection(*span)), origin, d=text))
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
        "Ann": {"Justice": "1100.", "Values > Other": "0001.", "Other": "0100."},
        "Bob": {"Justice": "001..", "Values > Other": "110..", "Other": "000.."},
    }
    assert (corpus.categories[0].colour, corpus.categories[0].definition) == ("#ff0000", "What is due")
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
    assert [category.name for category in corpus.categories] == ["Justice", "Values > Other", "Other"]


def test_a_real_nvivo_export(read, shared_data):
    corpus = read(shared_data / "refi-qda/nvivo_project.qdpx").corpus
    assert len({category.name for category in corpus.categories}) == 262


TABLE = "document,year,coder,text,a,memo\nd,1,Ann,📌📌 fair,1,Hm\x0bm\n"
TABLE += "d,1,model:lvm,It’s <b>fair</b>,1,\ne,3,Ann,No.,0,\n"


def test_what_is_written_passes_the_schema(read, tmp_path, shared_data):
    schema = etree.XMLSchema(file=shared_data / "refi-qda/Project.xsd")
    coded = read(TABLE).corpus
    coloured = replace(coded, categories=(replace(coded.categories[0], colour="#112233", definition="<&>"),))
    for corpus in coloured, read("text\nUncoded\n").corpus, Corpus():
        write_refi(tmp_path / "out.qdpx", corpus)
        with zipfile.ZipFile(tmp_path / "out.qdpx") as archive:
            schema.assertValid(etree.fromstring(archive.read("project.qde")))


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, change(text))


def test_after_another_program_has_changed_it_the_model_is_still_no_human(read, tmp_path):
    path = tmp_path / "out.qdpx"
    write_refi(path, read(TABLE).corpus)
    rewrite(path, lambda text: text.replace('origin="LVM Explorer"', 'origin="X"').replace("No.", "Edited."))
    parsed = read_project(path)
    assert [parsed.documents[0].text[p.start : p.end] for p in parsed.passages] == [
        "📌📌 fair",
        "It’s <b>fair</b>",
    ]
    corpus, summary = read(path)
    assert (corpus.humans, list(corpus.codings)) == (["Ann"], ["Ann", "model:lvm"])
    assert any("its documents changed" in remark for remark in summary.remarks)


def test_a_later_version_is_refused(read, tmp_path):
    write_refi(tmp_path / "out.qdpx", read(TABLE).corpus)
    rewrite(tmp_path / "out.qdpx", lambda text: text.replace('"version": 1', '"version": 2'))
    with pytest.raises(InputError, match="later version"):
        read(tmp_path / "out.qdpx")

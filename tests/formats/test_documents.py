import textwrap
import zipfile
from pathlib import Path

import pytest

from lvm_core.errors import InputError
from lvm_core.formats import files
from lvm_core.formats.documents.reading import read_documents
from lvm_core.formats.stop_words import read_stop_words
from lvm_core.formats.summary import Summary
from lvm_core.importing.codebook import read_codebook
from lvm_core.text.words import find_words, normalise
from tests.formats.document_files import paragraphs, pdf, table, word_file

CASES = Path(__file__).parent / "cases"
WRAPPED = """On Fairness

We hold that every person who lives here deserves an ef-
fective remedy, and that no one should wait for it. Mr.
Smith agrees with us. The long-term view is that a long-
term plan is best for all of the people in the land.
Ann: I could not agree more with all that has been said
Bob: Nor could I.
- first point
- second point
"""


def text_of(path):
    return "\n".join(document.text for document in read_documents(path, "", None, Summary()))


def test_wrapped_lines_are_joined_and_paragraphs_kept(read, save):
    sentences = read(save("talk.txt", WRAPPED.replace("\n", "\r\n"))).corpus.units
    assert sentences.texts == [
        "On Fairness",
        "We hold that every person who lives here deserves an effective remedy, "
        "and that no one should wait for it.",
        "Mr. Smith agrees with us.",
        "The long-term view is that a long-term plan is best for all of the people in the land.",
        "Ann: I could not agree more with all that has been said",
        "Bob: Nor could I.",
        "- first point",
        "- second point",
    ]
    assert sentences.documents[0].text.startswith("On Fairness\n\nWe hold")


@pytest.mark.parametrize(
    "lines",
    [
        ["more money for the schools in our town", "fewer cars on the roads near my home", "peace"],
        ["We want more money for our schools.", "There should be far fewer cars here", "Peace matters most."],
    ],
)
def test_an_answer_to_a_line_stays_so(lines, read, save):
    assert read(save("answers.txt", "\n".join(lines))).corpus.units.texts == lines


def test_a_ligature_stays_in_the_text_and_is_mended_for_the_model(read, save):
    texts = read(save("a.txt", "It is eﬀective.")).corpus.units.texts
    assert (texts, normalise(find_words(texts).forms[-1])) == (["It is eﬀective."], "effective")


def test_markdown_loses_its_markup(save):
    text = "---\ntitle: x\n---\n# Aims\nIt’s <b>fair</b>, "
    text += "**very** [free](a.html) and\n_open_ to snake_case_names.\n"
    assert text_of(save("a.md", text)) == "Aims\n\nIt’s <b>fair</b>, very free and open to snake_case_names."


def test_word_keeps_tables_and_insertions_and_drops_deletions(tmp_path):
    body = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>We are </t></r><del><r><delText>not </delText></r></del>"
        "<ins><r><t>very </t></r></ins><hyperlink><r><t>fair.</t></r></hyperlink></p>"
        "<tbl><tr><tc><p><r><t>In a cell</t></r></p></tc><tc><p><r><t>And another</t></r></p></tc></tr></tbl>"
        "<p><r><rPr><vanish/></rPr><t>Hidden.</t></r></p>"
        "<p><r><instrText>PAGE</instrText></r><moveFrom><r><t>Gone. </t></r></moveFrom><r><t>End.</t></r></p>"
    )
    assert (
        text_of(word_file(tmp_path / "a.docx", body))
        == "We are very fair.\n\nIn a cell\n\nAnd another\n\nEnd."
    )


def test_entities_and_huge_archives_are_refused(tmp_path, save, monkeypatch):
    prologue = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{save("outside.txt", "private").as_uri()}">]>'
    with pytest.raises(InputError, match="declares entities"):
        text_of(word_file(tmp_path / "a.docx", "<p><r><t>&e;</t></r></p>", prologue))
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        text_of(word_file(tmp_path / "a.docx", "<p/>" * 1000))


def test_rtf_with_accents_and_emoji(save):
    path = save("a.rtf", r"{\rtf1\ansi\ansicpg1252 Caf\'e9 \u-10179?\u-9012? fair.\par Next.}")
    assert text_of(path) == "Café 📌 fair.\n\nNext."


def test_rtf_loses_deletions_and_addresses_and_keeps_cells_apart(save):
    link = r'{\field{\*\fldinst{HYPERLINK "notes.html"}}{\fldrslt{\ul fair}}}'
    body = r"It is {\cf2 \deleted\revauthdel1 not }" + link + r".\par\trowd\cellx9 Ann\cell We care.\cell\row"
    assert text_of(save("a.rtf", r"{\rtf1 " + body + "}")) == "It is fair.\n\nAnn\n\nWe care."


def test_markdown_tables_and_comments(save):
    text = "<!-- to\ndo -->\n| Who | Said |\n|:--|--|\n| Ann | We care. |\n"
    assert text_of(save("a.md", text)).split("\n\n") == ["Who", "Said", "Ann", "We care."]


@pytest.mark.parametrize(
    ("sentence", "width"),
    [
        ("我们希望建立一个公平的社会，让每个人都能够自由地生活和工作，并且得到应有的尊重。", 23),
        ("אנחנו רוצים חברה הוגנת שבה כל אדם יכול לחיות ולעבוד בחופשיות ובכבוד. ", 50),
    ],
)
def test_wrapped_lines_in_scripts_without_capitals(sentence, width, read, save):
    path = save("a.txt", textwrap.fill(sentence * 4, width))
    assert read(path).corpus.units.texts == [sentence.strip()] * 4


def test_a_narrow_column_below_a_wide_abstract(read, save):
    sentence = "The Court And The Crown Owe Every One Of Us A Fair And Open Hearing."
    lines = [line for width in (90, 40) for line in textwrap.wrap(f"{sentence} " * 8, width)]
    assert read(save("a.pdf", pdf(lines))).corpus.units.texts[-6:] == [sentence] * 6


def test_a_pdf_sentence_runs_across_lines_and_pages(read, save):
    first = [
        "Aims",
        "Every person who lives here deserves an ef-",
        "fective remedy, and nobody should have to",
        "1",
    ]
    corpus = read(save("a.pdf", pdf(first, ["wait for it. That is all."]))).corpus
    assert corpus.units.texts == [
        "Aims",
        "Every person who lives here deserves an effective remedy, and nobody should have to wait for it.",
        "That is all.",
    ]


def test_a_pdf_loses_its_running_head(save):
    pages = [
        [f"Report, page {n}", *[f"words that run on and on about {word}"] * 7] for n, word in enumerate("abc")
    ]
    text = text_of(save("a.pdf", pdf(*pages)))
    assert ("Report" in text, "\n" in text, text.count("words")) == (False, False, 21)


def test_a_scan_is_named(read, save):
    scan = save("scan.pdf", pdf([]))
    with pytest.raises(InputError, match=r"scan.pdf: a file with no text, probably scanned"):
        read(scan)
    assert "scanned" in read(scan, save("a.txt", "Words.")).summary.lines()[-1]
    (skipped,) = read(save("part.pdf", pdf(["A cover."], [], []))).summary.skipped
    assert (skipped.noun, skipped.places) == ("page", [2, 3])


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.rtf", "a.qdpx", "a.qdc", "a.xls", "a.ods"])
def test_one_damaged_file_stops_the_whole_import(name, read, save):
    with pytest.raises(InputError, match=name):
        read(save("good.txt", "Words."), save(name, "Not what it says."))


def test_a_folder_with_a_table_of_variables(read, save, tmp_path):
    for name in (
        "talk10.txt",
        "talk2.md",
        "x/same.txt",
        "y/same.txt",
        ".hidden.txt",
        "~$lock.docx",
        "photo.png",
    ):
        save(f"all/{name}", "We talk. We listen.")
    save("all/people.csv", "name,female,year\nTalk2.md,1,1999\ntalk10,0,2000\nnobody,1,2001\n")
    corpus, summary = read(tmp_path / "all")
    assert [document.name for document in corpus.units.documents] == [
        "talk2",
        "talk10",
        "x/same",
        "y/same",
    ]
    assert corpus.variables["female"] == ["1", "1", "0", "0", "", "", "", ""]
    assert [(s.reason, s.places) for s in summary.skipped] == [
        ("of a kind that cannot be read", ["photo.png"]),
        ("naming no known document", [4]),
    ]


@pytest.mark.parametrize("table", ["id,year\n7,1999\n", "year,interview\n1999,07.txt\n"])
def test_a_document_is_found_by_its_number_or_in_a_later_column(table, read, save):
    assert read(save("07.txt", "We talk."), table).corpus.variables == {"year": ["1999"]}


def test_a_coded_table_may_call_a_document_by_its_file(read, save, codes):
    corpus = read(save("talk.txt", "We talk. We care."), "document,text,a\ntalk.txt,We care.,1\n").corpus
    assert codes(corpus) == {"coder": {"a": ".1"}}


def test_a_namesake_of_a_known_document_is_numbered_unless_it_is_the_same(read, save):
    known = read(save("talk.txt", "First.")).corpus
    assert len(read(save("talk.txt", "First."), known=known).corpus) == 1
    corpus = read(save("talk.txt", "Second."), known=known).corpus
    assert [d[:2] for d in corpus.units.documents] == [("talk", "First."), ("talk (2)", "Second.")]


def test_stop_words_lose_their_comments(save):
    path = save("stop.txt", "# Ours\nThe, it’s\nme  | object form\n")
    assert read_stop_words(path) == {"the", "it's", "me"}


def test_the_language_is_guessed_and_selects_the_sentence_rules(read, save):
    path = save("rede.txt", "Wir treffen uns am 3. Oktober in der Stadt. Das ist für uns und die Kinder gut.")
    corpus = read(path).corpus
    assert (corpus.language, len(corpus)) == ("de", 2)
    assert read(path, language="French").corpus.language == "fr"


ARABIC = [
    "الحرية حق لكل إنسان في هذه المدينة.",
    "نريد العدالة والسلام للجميع.",
    "المدرسة قريبة من البيت الكبير.",
    "ذهب الطلاب إلى المكتبة في الصباح.",
    "كان الطقس جميلا في ذلك اليوم.",
    "قال المعلم إن العمل مهم.",
]


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        ("arabic-lines.pdf", ARABIC),
        ("arabic-paragraph.pdf", ARABIC * 2),
        ("arabic-ligature.pdf", ARABIC),
        (
            "arabic-mixed.pdf",
            [
                "شكرا لكم، لقد تعلم الطلاب كثيرا.",
                "زار الطلاب مدينة New York في عام 2019 (مع المعلم).",
                "ارتفعت الأسعار بنسبة 25.5 في المئة.",
            ],
        ),
        ("text-box.docx", ["We believe that all are equal.", "Box text.", "Added."]),
        ("hidden-text.rtf", ["Visible text.", "Kept.", "end.", "UNI"]),
        ("call.srt", ["I think that everyone deserves a hearing."]),
        ("call.vtt", ["I think that everyone deserves a hearing."]),
        (
            "german-ordinals.txt",
            [
                "Die Schule muss im 21. Jahrhundert für alle offen sein.",
                "Das gilt auch nach dem 18. Lebensjahr der Kinder.",
            ],
        ),
    ],
)
def test_files_that_are_easily_misread(name, sentences, read):
    assert read(CASES / name).corpus.units.texts == sentences


def test_a_pdf_whose_font_names_no_letters_is_refused():
    with pytest.raises(InputError, match="do not say which letters"):
        text_of(CASES / "arabic-unnamed.pdf")


def test_word_styles_that_hide_and_boxes_in_boxes(tmp_path):
    inner = f"<txbxContent>{paragraphs('Inner.')}</txbxContent>"
    box = f"<txbxContent><p><r><t>Out</t>{inner}<t>er.</t></r></p></txbxContent>"
    body = f'<p><r><t>Bo</t>{box}<t>dy.</t></r><r><rPr><rStyle val="Aside"/></rPr><t>Secret.</t></r></p>'
    path = word_file(tmp_path / "a.docx", "<ins>" * 1500 + body + "</ins>" * 1500)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(
            "word/styles.xml", '<styles><style styleId="Aside"><rPr><vanish/></rPr></style></styles>'
        )
    assert text_of(path) == "Body.\n\nOuter.\n\nInner."


@pytest.mark.parametrize(
    "body",
    [
        r"We {\v not\par {\b hidden \u8217?\'e9} }care.",
        r"We \v not \v0 care.",
        r"We \b\deleted not \plain care.",
        r"{\v\deleted x\v0 y}We{\*\bkmkstart a\v0} care.",
    ],
)
def test_rtf_hides_text_until_its_group_or_a_switch_ends(body, save):
    assert text_of(save("a.rtf", r"{\rtf1 " + body + "}")) == "We care."


def test_rtf_with_bytes_of_its_code_page(save):
    assert text_of(save("a.rtf", r"{\rtf1\ansi\ansicpg1251 Свобода.}".encode("cp1251"))) == "Свобода."


def test_a_codebook_in_a_word_table(tmp_path):
    rows = ["Code", "Description", "Examples"], ["Care", "Kindness.", "kind*\nhelp"]
    (care,) = read_codebook(word_file(tmp_path / "a.docx", paragraphs("Our codes") + table(*rows)))
    assert (care.name, care.definition, care.examples) == ("Care", "Kindness.", ("kind*", "help"))


NEWS = {
    "Nexis Uni": (
        "{headline}\n\nThe Example Post\n\nMarch 3, 2020 Tuesday\n\nCopyright 2020 Example Ltd\n\n"
        "Section:\xa0NEWS; Pg. 4\n\nLength:\xa09 words\n\nBody\n\n{body}\n\nClassification\n\nLanguage: "
        "ENGLISH\n\n"
        "Load-Date:\xa0March 4, 2020\n\nEnd of Document\n\n"
    ),
    "LexisNexis": (
        "      1 of 2 DOCUMENTS\n\n     The Example Post\n\n     March 3, 2020 Tuesday\n\n{headline}\n\n"
        "SECTION: NEWS\n\nLENGTH: 9 words\n\n{body}\n\nLOAD-DATE: March 4, 2020\n\n   Copyright 2020\n\n"
    ),
    "Factiva": (
        "News\n{headline}\nBy Kim Lee\n9 words\n3 March 2020\n09:15\nThe Example Post\nEXPOST\nEnglish\n"
        "© 2020 Example Ltd\n\n{body}\n\nDocument EXPOST0020200303eg3300001\n\n"
    ),
    "Factiva, with indexing": (
        "HD\n{headline}\nWC\n9 words\nPD\n3 March 2020\nSN\nThe Example Post\nLP\n{body}\nNS\ngcat : News\n"
        "AN\n"
        "Document EXPOST0020200303eg3300001\n\n"
    ),
    "ProQuest": (
        "_" * 60 + "\n\n{headline}\n\nAuthor: Lee, Kim\n\nFull text: {body}\n\nSubject: Towns\n\n"
        "Publication title: The Example Post\n\nPublication date: Mar 3, 2020\n\n"
    ),
}


@pytest.mark.parametrize("name", NEWS)
def test_a_news_download_is_parted_into_its_articles(name, read, save):
    articles = {
        "Town opens a library": "Everyone deserves one.\n\nIt is free.",
        "Bus fares go up": "Nobody is glad.",
    }
    text = "".join(NEWS[name].format(headline=headline, body=body) for headline, body in articles.items())
    corpus = read(save("news.txt", text)).corpus
    assert {d.name: d.text for d in corpus.units.documents} == {
        h: f"{h}\n\n{body}" for h, body in articles.items()
    }
    assert ({*corpus.variables["source"]}, {*corpus.variables["date"]}) == (
        {"The Example Post"},
        {"2020-03-03"},
    )


def test_a_news_download_in_word(read):
    corpus = read(CASES / "news-bundle.docx").corpus
    assert corpus.units.texts[1::2] == ["Everyone deserves a hearing.", "Let people choose their school."]
    assert corpus.variables == {"source": ["The Example Post"] * 4, "date": ["2020-03-03"] * 4}


def test_a_text_that_only_has_a_divider_stays_whole(save):
    text = "One.\nEnd of Document\nTwo.\n" + "_" * 60 + "\nThree."
    assert text_of(save("a.txt", text)) == text

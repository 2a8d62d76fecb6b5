import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lvm_core.text.detection import language_of, languages_in
from lvm_core.text.languages import LANGUAGES, is_right_to_left
from lvm_core.text.sentences import find_sentences
from lvm_core.text.stems import Stems
from lvm_core.text.words import find_words
from lvm_core.text.wrapping import unwrap, unwrap_in_place

PIECES = [
    "word",
    "Word",
    "Mr.",
    ". ",
    "? ",
    " ",
    "\n",
    "\r\n",
    '"',
    "“",
    "(",
    "📌",
    "é",
    "1.",
    "。",
    "-\n",
    "\ud83d",
]
TEXTS = st.lists(st.sampled_from([*PIECES, "It goes on and on. " * 20]), max_size=40).map("".join)


def sentences(text, language="en"):
    return [text[start:end] for start, end in find_sentences(text, language)]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["📌📌 Dr. Lee paid $3.50 in the U.S. for it.", "Was it fair?", "It was."]),
        ("en", ["1. Be fair.", "2. Be free."]),
        ("en", ["She said “Go. Now.” and left.", "We stayed. 📌"]),
        ("zh", ["我们要公平。", "我们要自由！"]),
        ("other", ["One thing.", "Another thing."]),
    ],
)
def test_known_sentences(language, expected):
    assert sentences(" ".join(expected), language) == expected


def test_a_long_quotation_is_split():
    found = sentences("“" + " ".join(["We want it all, and soon."] * 30) + "” “So do we.”")
    assert (len(found), found[0], found[-2]) == (
        31,
        "“We want it all, and soon.",
        "We want it all, and soon.”",
    )


def test_a_closing_mark_stays_with_its_sentence():
    found = sentences('"' + "We want it all, and soon. " * 30 + 'We do." Then he left. "Good," we said.')
    assert found[-3:] == ['We do."', "Then he left.", '"Good," we said.']


def test_a_long_line_is_split_as_its_parts_are():
    expected = [f"Mr. Lee has {number} good reasons." for number in range(1000)]
    assert sentences(" ".join(expected)) == expected


@settings(max_examples=200)
@given(TEXTS, st.sampled_from(["en", "de", "zh"]))
def test_sentences_are_in_order_and_lose_only_space(text, language):
    found, edges = (
        sentences(text, language),
        [edge for span in find_sentences(text, language) for edge in span],
    )
    assert edges == sorted(edges)
    assert all(sentence == sentence.strip() != "" for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@given(TEXTS, st.booleans())
def test_unwrapping_loses_only_space_and_hyphens(text, always):
    assert "".join(unwrap(text, always).replace("-", "").split()) == "".join(text.replace("-", "").split())
    assert unwrap_in_place(text).replace("\n", " ") == text.replace("\n", " ")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "We believe that a fair society gives all of its people a chance."),
        ("en", "a die"),
        ("en", "We want a fair deal. " * 30),
        ("en", "Their sign read 自由平等公正法治, meaning several values."),
        (
            "de",
            "Wir glauben, dass eine gerechte Gesellschaft den Menschen und ihren Kindern eine Chance gibt.",
        ),
        ("fr", "Nous croyons que la société doit donner une chance à tous les enfants dans notre pays."),
        (
            "es",
            "Creemos que una sociedad justa da a todos los niños y sus familias una oportunidad en el país.",
        ),
        ("nl", "Wij geloven dat een eerlijke samenleving aan alle mensen van het land een kans geeft."),
        ("ru", "Мы верим, что справедливое общество даёт шанс всем, кто в нём живёт, и это для нас важно."),
        ("ja", "私たちは公平な社会がすべての人に機会を与えると信じています。"),
        ("ko", "우리는 공정한 사회를 믿습니다"),
        ("uk", "Ми віримо, що справедливе суспільство дає шанс усім, хто в ньому живе."),
        ("sw", "Tunaamini kwamba jamii yenye haki inampa kila mtu nafasi."),
        ("zh", "我们相信公平的社会给每个人机会。"),
        ("other", "Rydym yn credu bod cymdeithas deg yn rhoi cyfle i bawb."),
        ("en", ""),
        ("en", "12 345 6.7 \ud800"),
    ],
)
def test_the_language_is_guessed(language, text):
    assert languages_in([text]) == [language]


def test_mixed_languages_are_found_and_a_stray_quotation_is_not():
    english, german = (
        "We want a society that is fair to all of its people.",
        "Die Bürger müssen endlich gehört werden.",
    )
    assert languages_in([english, german, german] * 400) == ["de", "en"]
    assert languages_in([english] * 50 + [german]) == ["en"]
    assert languages_in(["Arbeitslosigkeit", "Rente", "Gesundheit", "die Mieten", "weiß nicht"]) == ["de"]
    assert languages_in(["economy", "Iraq", "jobs", "gas prices", "dunno"]) == ["en"]
    assert [language_of(text, "fr") for text in (english * 3, german * 3, "Taxi")] == ["en", "de", "fr"]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Sie muss im 21. Jahrhundert offen sein.", "Das gilt nach dem 18. Lebensjahr der Kinder."]),
        ("de", ["Der 1. und 2. Weltkrieg prägten das frühe 20. Jahrhundert.", "Er ist 18.", "Das ist gut."]),
        (
            "de",
            ["Es steht auf Seite 3.", "Kinder sind unter 18.", "Deshalb kam er 1990.", "Niemand sah ihn."],
        ),
        ("da", ["Skolen i det 21. århundrede er åben.", "Den 5. Maj kom han.", "Han er 18.", "Det er godt."]),
        ("cs", ["Ve 21. století přišel dne 5. 6. 2020.", "Žije v 2. Ulici.", "Je mu 18.", "To je dobře."]),
        ("en", ["He lives at the 21.", "Nobody knows."]),
    ],
)
def test_an_ordinal_ends_no_sentence(language, sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in find_sentences(text, language)] == sentences


def test_direction_goes_by_most_letters():
    assert all(map(is_right_to_left, ["الحرية حق لكل إنسان", "BBC: שלום לכל העולם", "1948 שלום"]))
    assert not any(map(is_right_to_left, ["", "12", "שלום means peace"]))


def test_the_first_edition_reads_as_it_did():
    assert find_words(["来客数がホテル"], edition=1).forms == ["来", "客", "数", "が", "ホテル"]
    assert Stems("de", edition=1).of(["sowie", "nicht", "jeder"]) == ["", "nicht", "jed"]
    assert Stems("de").of(["sowie", "nicht", "jeder"]) == ["sowi", "nicht", ""]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_its_stemmer_and_drops_its_function_words(language):
    stems = Stems(language)
    assert stems("xyz") == "xyz"
    assert not any(map(stems, LANGUAGES[language].function_words))

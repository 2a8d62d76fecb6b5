from pathlib import Path

import pytest

from lvm_core.errors import InputError
from lvm_core.formats.files import decode

LEGACY = {
    "Wolność słowa jest ważna dla każdego.": ["cp1250", "iso8859-2"],
    "Svoboda slova je důležitá pro každého člověka.": ["cp1250"],
    "Свобода слова важна для каждого человека.": ["cp1251", "koi8-r", "utf-16", "utf-32"],
    "Η ελευθερία του λόγου είναι σημαντική για όλους.": ["cp1253", "iso8859-7"],
    "İfade özgürlüğü herkes için önemlidir, değil mi?": ["cp1254"],
    "חופש הביטוי חשוב לכל אדם.": ["cp1255"],
    "حرية التعبير مهمة لكل إنسان.": ["cp1256"],
    "Žodžio laisvė yra svarbi kiekvienam žmogui.": ["cp1257"],
    "言論の自由はすべての人にとって大切です。": ["cp932", "euc-jp"],
    "言论自由对每个人都很重要。": ["gb18030"],
    "言論自由對每個人都很重要。": ["big5"],
    "언론의 자유는 모든 사람에게 중요합니다.": ["cp949"],
    "เสรีภาพในการพูดมีความสำคัญสำหรับทุกคน": ["cp874"],
    "La liberté est précieuse pour les élèves.": ["cp1252", "mac-roman", "utf-16-le"],
}
WESTERN = [
    "We don’t agree – at all.",
    "A café for everyone.",
    "It costs £5.",
    "El niño está aquí.",
    "A educação é um direito.",
    "“Fair” is the word.",
    "Größe zählt.",
    "Frihed på lige vilkår.",
    "€20 is too much…",
    "Zoë agrees",
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, name) for text, names in LEGACY.items() for name in names),
        *((text, "cp1252") for text in WESTERN),
    ],
)
def test_one_sentence_is_enough(text, encoding):
    assert decode(f"{text}\n".encode(encoding), "a.txt") == f"{text}\n"


@pytest.mark.parametrize(
    ("name", "sentence", "encoding"),
    [
        ("polish.txt", "Wolność słowa jest ważna dla każdego.", "windows-1250"),
        ("mac-roman.csv", "Die Bürger müssen gehört werden.", "macroman"),
    ],
)
def test_the_summary_names_the_encoding(name, sentence, encoding, read):
    corpus, summary = read(Path(__file__).parent / "cases" / name)
    assert corpus.units.texts[0] == sentence
    assert f"{name}: read as {encoding}." in " ".join(summary.lines())


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_stray_byte_in_utf_8_is_located(name, read, save):
    path = save(name, "text\r\nIt’s fair.\r\nA caf".encode() + b"\xe9 for all.\r\n")
    with pytest.raises(InputError, match=r"line 3: .* after “A caf”"):
        read(path)
    with pytest.raises(InputError, match="after “A caf”: the text is not in utf-8"):
        read(path, encoding="utf-8")


def test_plain_text_needs_no_remark(read, save):
    assert read(save("a.txt", "It is fair."), save("b.txt", "It’s fair.")).summary.remarks == []

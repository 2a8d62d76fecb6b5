import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.text.stems import Stems
from lvm_core.text.words import Scan, find_words, normalise


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Well-being, in 2020!", ["well", "being", "in", "2020"]),
        ("It’s 'quoted' and isn't", ["it's", "quoted", "and", "isn't"]),
        ("in- tractable and ef\u00adﬁcient", ["intractable", "and", "efficient"]),
        ("pre- and post-war", ["pre", "and", "post", "war"]),
        ("cafe\u0301 🙂 नमस्ते", ["café", "नमस्ते"]),
        ("自由 is free", ["自由", "is", "free"]),
        ("ホテルの客は増えた。3年・人々", ["ホテル", "の", "客", "は", "増え", "た", "3", "年", "人々"]),
        ("来客数が減って、変わらない", ["来客数", "が", "減って", "変わら", "ない"]),
        ("我们相信公平的社会", ["我们", "相信", "公平", "的", "社会"]),
        ("ประเทศไทยมีเสรีภาพ", ["ประเทศไทย", "มี", "เสรีภาพ"]),
        ("a\0b\ud800c", ["a", "b", "c"]),
    ],
)
def test_words(text, words):
    assert list(map(normalise, find_words([text]).forms)) == words


@given(st.lists(st.text(st.sampled_from("ab -'’自🙂\0\n") | st.characters(), max_size=12), max_size=5))
def test_texts_read_together_are_read_as_they_are_alone(texts):
    forms, starts, ends, bounds = find_words(texts)
    for number, text in enumerate(texts):
        own, alone = slice(bounds[number], bounds[number + 1]), find_words([text])
        assert (forms[own], starts[own].tolist()) == (alone.forms, alone.starts.tolist())
        assert [len(text[start:end]) for start, end in zip(starts[own], ends[own], strict=True)] == [
            len(form) for form in alone.forms
        ]


def test_stems_join_forms_and_drop_only_function_words():
    stems = Stems("en")
    assert stems.of(["The", "Rights", "right", "against", "not"]) == ["", "right", "right", "against", "not"]
    assert Stems("en", frozenset(["right"]), "porter").of(["the", "Right", "fairly"]) == ["the", "", "fairli"]


@given(st.lists(st.text("abA' é📌", max_size=12), max_size=8))
def test_two_words_share_a_hash_just_where_they_share_their_form(texts):
    hashes = [value for part in (texts, texts[::-1]) for value in Scan(part).hashes().tolist()]
    forms = [form for part in (texts, texts[::-1]) for form in find_words(part).forms]
    assert len(set(hashes)) == len(set(forms)) == len(set(zip(hashes, forms, strict=True)))

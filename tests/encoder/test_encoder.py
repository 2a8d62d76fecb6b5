import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from lvm_core.encoder import cache, network, transformers, vectors
from lvm_core.encoder.choices import default_encoder
from lvm_core.encoder.encoder import encoding_seconds, load_encoder, load_recorded
from lvm_core.encoder.files import locate
from lvm_core.encoder.layers import with_inner_output
from lvm_core.errors import InputError
from lvm_core.folders import cache_folder
from lvm_core.progress import Cancelled, Progress
from lvm_core.text.words import find_words
from tests.encoder.real import require_encoder

TEXTS = ["Pensioners deserve dignity.", "", "The bank of the river, the bank that lends.", "?!", "Yes"]


@pytest.fixture(scope="module")
def encoder():
    require_encoder()
    return load_encoder()


@pytest.fixture
def copy(encoder, tmp_path):
    shutil.copy(locate()[0].tokenizer, tmp_path / "tokenizer.json")
    shutil.copy(locate()[0].network, tmp_path / "model.onnx")
    return tmp_path


def in_sentence(encoder, texts):
    return encoder.in_sentence(texts, find_words(texts).bounds)[0].floats()


def forbid_encoding(monkeypatch):
    monkeypatch.setattr(network.Network, "_run", lambda *_: pytest.fail("encoded again"))


def test_vectors_are_the_networks_own(encoder):
    tokenizer = Tokenizer.from_file(locate()[0].tokenizer).compile()
    text = "Well, pensioners vote."
    ids = np.array([tokenizer.encode(text, padding=None).ids])
    assert [tokenizer.id_to_token(int(token)) for token in ids[0, 3:5]] == ["pension", "##ers"]
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    extended, name = with_inner_output(locate()[0].network.read_bytes())
    assert "layer.3/" in name
    states = transformers.start_session(extended).run([name], inputs)[0][0]

    expected = [states[1], states[3:5].mean(axis=0), states[5]]
    np.testing.assert_allclose(in_sentence(encoder, [text]), expected, atol=np.abs(states).max() / 250)
    mean = transformers.start_session(locate()[0].network.read_bytes()).run(None, inputs)[0][0].mean(axis=0)
    np.testing.assert_allclose(encoder.embed([text])[0], mean / np.linalg.norm(mean), atol=0.002)


def test_the_vector_of_a_whole_text_comes_with_its_words(encoder):
    _, wholes = encoder.in_sentence(TEXTS, find_words(TEXTS).bounds)
    assert np.array_equal(wholes.floats(), encoder.embed(TEXTS))
    assert np.array_equal(wholes.floats(), encoder.sentences(TEXTS))


def test_a_network_whose_layers_have_other_names_gives_its_last(encoder, monkeypatch):
    assert with_inner_output(b"/transformer/block.0/output") == (b"/transformer/block.0/output", None)
    monkeypatch.setattr(transformers, "with_inner_output", lambda content: (content, None))
    inner, last = network.Network(*locate())._states(np.array([[2000, 3000]]))
    assert np.array_equal(inner, last)
    assert np.array_equal(last, encoder._texts.network._states(np.array([[2000, 3000]]))[1])


def test_a_text_does_not_depend_on_its_batch(encoder):
    together = in_sentence(encoder, TEXTS), encoder.embed(TEXTS)
    cache.clear_cache()
    assert np.array_equal(together[0], np.concatenate([in_sentence(encoder, [text]) for text in TEXTS]))
    assert np.array_equal(together[1], np.concatenate([encoder.embed([text]) for text in TEXTS]))


@given(st.text(st.characters(), max_size=30))
def test_any_text_gets_a_finite_vector_for_each_word(encoder, text):
    found = in_sentence(encoder, [text])
    assert len(found) == len(find_words([text]).forms)
    assert np.isfinite(found).all()


def test_spelling_from_a_pdf_is_mended(encoder):
    broken, clean = "An eﬃcient but in- tractable method", "An efficient but intractable method"
    assert np.array_equal(in_sentence(encoder, [broken]), in_sentence(encoder, [clean]))


@pytest.mark.parametrize("count", [253, 254, 255, 444, 445, 1500])
def test_each_token_of_a_long_text_is_read_with_its_neighbours(encoder, monkeypatch, count):
    def run(_self, tokens):
        """Each token's vector says which token it is, and how many lay on either side of it."""
        (tokens,) = tokens
        states = np.zeros((len(tokens) + 2, encoder.width))
        states[1:-1, :3] = np.column_stack([tokens, range(len(tokens)), range(len(tokens))[::-1]])
        assert len(tokens) <= network.WINDOW
        return np.array([[states], [states]])

    monkeypatch.setattr(network.Network, "_run", run)
    token, before, after = encoder._texts.network._states(np.arange(count)[None])[0, 0, 1:-1, :3].T
    assert token.tolist() == list(range(count))
    assert (before >= np.minimum(token, network.MARGIN)).all()
    assert (after >= np.minimum(token[::-1], network.MARGIN)).all()


def test_cached_vectors_equal_fresh_ones_and_hold_no_text(encoder, monkeypatch):
    fresh = in_sentence(encoder, TEXTS), encoder.embed(TEXTS)
    forbid_encoding(monkeypatch)
    assert np.array_equal(in_sentence(encoder, TEXTS), fresh[0])
    assert np.array_equal(encoder.embed(TEXTS), fresh[1])
    stored = b"".join(path.read_bytes() for path in cache_folder().iterdir())
    assert len(stored) == cache.cache_size() > 0
    assert b"dignity" not in stored
    cache.clear_cache()
    assert cache.cache_size() == 0


def test_the_cache_keeps_to_its_limit_by_dropping_the_oldest(monkeypatch):
    monkeypatch.setattr(cache, "CACHE_LIMIT", 1_000_000)
    keys = [cache.Key.of(str(number)) for number in range(1000)]
    for start in range(0, 1000, 100):
        cache.store(dict.fromkeys(keys[start : start + 100], bytes(3000)))
        assert cache.cache_size() <= 1_000_000
    assert not cache.fetch(keys[:100])
    assert len(cache.fetch(keys[-100:])) == 100


def test_a_damaged_cache_is_made_again(encoder, monkeypatch):
    fresh = encoder.embed(TEXTS)
    (path,) = cache_folder().iterdir()
    path.write_bytes(b"not a database" * 100)
    assert np.array_equal(encoder.embed(TEXTS), fresh)
    forbid_encoding(monkeypatch)
    assert np.array_equal(encoder.embed(TEXTS), fresh)


@pytest.mark.parametrize("damage", ["zeroblob(length(vectors))", "substr(vectors, 9)", "NULL", "7"])
def test_a_damaged_entry_is_noticed_and_replaced(encoder, monkeypatch, damage):
    fresh = in_sentence(encoder, TEXTS)
    with closing(sqlite3.connect(*cache_folder().iterdir())) as database, database:
        database.execute(f"UPDATE entries SET vectors = {damage} WHERE rowid = 1")
    assert np.array_equal(in_sentence(encoder, TEXTS), fresh)
    forbid_encoding(monkeypatch)
    assert np.array_equal(in_sentence(encoder, TEXTS), fresh)


def test_forgetting_leaves_no_trace_for_any_encoder():
    draws = np.random.default_rng(0)
    texts = [f"text {number}" for number in range(300)]
    keys = [cache.Key.of(text, recipe) for text in texts for recipe in (b"one encoder", b"another")]
    entries = {key: draws.bytes(draws.choice([388, 9000])) for key in keys}
    cache.store(entries)
    (cache_folder() / "vectors-1.sqlite").write_bytes(entries[keys[0]])
    cache.forget(texts[::3])
    stored = b"".join(path.read_bytes() for path in cache_folder().iterdir())
    gone = {key for key in keys if key.text in {cache.Key.of(text).text for text in texts[::3]}}
    assert not any(
        trace in stored for key in gone for trace in (key.text, entries[key][:16], entries[key][-16:])
    )
    assert cache.fetch(keys) == {key: entries[key] for key in keys if key not in gone}


def test_forgetting_covers_sentences_and_words_read_alone(encoder):
    encoder.sentences(TEXTS), encoder.embed(["dignity"])
    cache.forget([*TEXTS, "dignity"])
    with closing(sqlite3.connect(*cache_folder().iterdir())) as database:
        assert database.execute("SELECT count(*) FROM entries").fetchone() == (0,)


def test_typed_text_can_stay_out_of_the_cache(encoder):
    with cache.unstored():
        typed = encoder.sentences(["A secret."])
    assert encoder.unread(["A secret."]) == ["A secret."]
    assert np.array_equal(encoder.sentences(["A secret."]), typed)
    assert encoder.unread(["A secret."]) == []


def test_many_vectors_lie_on_disk_and_are_the_same(encoder, monkeypatch):
    bounds = find_words(TEXTS).bounds
    in_memory, _ = encoder.in_sentence(TEXTS, bounds)
    monkeypatch.setattr(vectors, "MOST_IN_MEMORY", 1000)
    monkeypatch.setattr("lvm_core.encoder.cached.CHUNK", 50)
    on_disk, _ = encoder.in_sentence(TEXTS, bounds)
    assert isinstance(on_disk.values.base, np.memmap)
    assert np.array_equal(on_disk.floats(), in_memory.floats())


def test_stopped_encoding_keeps_what_it_has_done(encoder, monkeypatch):
    def report(done, _message):
        if done > 0.5:
            raise Cancelled

    texts = [f"Sentence {number}." for number in range(40)]
    monkeypatch.setattr("lvm_core.encoder.cached.CHUNK", 200)
    monkeypatch.setattr("lvm_core.encoder.pace.tokens_a_second", lambda: 100)
    at_first = encoding_seconds("small", texts)
    with pytest.raises(Cancelled):
        encoder.sentences(texts, Progress(report))
    assert 0.4 < encoding_seconds("small", texts) / at_first < 0.7
    encoder.sentences(texts)
    assert encoding_seconds("small", texts) == 0


def test_the_names_of_the_small_encoder(encoder):
    assert load_encoder("small") is load_encoder("Xenova/all-MiniLM-L6-v2") is load_encoder("")
    assert encoder.fingerprint == "cdac830411c9500aa45531edcdc32a268a30624cc59d2d4b41a81fcdf00805c6"
    assert [*map(default_encoder, (["en"], ["de"], ["en", "ja"]))] == [
        "small",
        "multilingual",
        "multilingual",
    ]


def test_telemetry_is_off_before_onnxruntime_loads():
    script = """
import os, sys
def watch(event, details):
    if event == "import" and details[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"])
sys.addaudithook(watch)
import lvm_core.encoder.network
"""
    variables = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=variables).split() == [b"1"]


def test_work_goes_on_without_a_cache(encoder, tmp_path, monkeypatch):
    fresh = encoder.embed(TEXTS)
    (tmp_path / "file").touch()
    monkeypatch.setenv("LVM_HOME", str(tmp_path / "file"))
    assert np.array_equal(encoder.embed(TEXTS), fresh)


def test_encoding_can_be_cancelled(encoder):
    def report(done, _message):
        if done > 0.05:
            raise Cancelled

    with pytest.raises(Cancelled):
        encoder.embed([f"word {number}" for number in range(200)], Progress(report))
    assert cache.cache_size() < 50_000


def test_an_encoder_is_known_by_its_contents(encoder, copy):
    assert load_recorded(str(copy), encoder.fingerprint).width == 384
    with (copy / "tokenizer.json").open("a", encoding="utf-8") as file:
        file.write("\n")
    with pytest.raises(InputError, match="trained with another encoder"):
        load_recorded(str(copy), encoder.fingerprint)


@pytest.mark.parametrize("file", ["tokenizer.json", "model.onnx"])
def test_damaged_files_get_a_plain_message(copy, file):
    (copy / file).write_bytes((copy / file).read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        load_encoder(str(copy))

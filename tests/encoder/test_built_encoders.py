"""Graphs built from published weights, on tiny networks with random ones."""

import json
import math
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

from lvm_core.encoder import cache
from lvm_core.encoder.encoder import load_encoder
from lvm_core.errors import InputError
from lvm_core.text.words import find_words

WIDTH, HEADS, LAYERS = 64, 4, 3
TOKENS = ["<s>", "<pad>", "</s>", "<unk>", "▁We", "▁care", "▁for", "▁all", "s", ",", "."]
ATTENTION = {
    "mpnet": ["attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"],
    "xlm-roberta": ["self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"],
}
ATTENTION["bert"] = ATTENTION["xlm-roberta"]


@pytest.fixture(params=ATTENTION)
def folder(request, tmp_path):
    draws, weights = np.random.default_rng(0), {}

    def add(name, *shape):
        weights[f"{name}.weight"] = draws.normal(0, shape[-1] ** -0.5, shape) + (len(shape) == 1)
        weights[f"{name}.bias"] = draws.normal(0, 0.1, shape[0])

    for name, rows in ("word", len(TOKENS)), ("position", 260), ("token_type", 2):
        add(f"embeddings.{name}_embeddings", rows, WIDTH)
    add("embeddings.LayerNorm", WIDTH)
    weights["encoder.relative_attention_bias.weight"] = draws.normal(0, 3, (32, HEADS))
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for part in ATTENTION[request.param]:
            add(f"{layer}.attention.{part}", *[WIDTH] * (1 if "Norm" in part else 2))
        add(f"{layer}.intermediate.dense", 2 * WIDTH, WIDTH)
        add(f"{layer}.output.dense", WIDTH, 2 * WIDTH)
        add(f"{layer}.output.LayerNorm", WIDTH)
    save_file(
        {name: array.astype(np.float32) for name, array in weights.items()}, tmp_path / "model.safetensors"
    )
    sizes = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    config = {"model_type": request.param, "hidden_act": "gelu", "layer_norm_eps": 1e-5, "pad_token_id": 1}
    (tmp_path / "config.json").write_text(json.dumps(config | sizes))
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "post_processor": {"type": "RobertaProcessing", "sep": ["</s>", 2], "cls": ["<s>", 0]},
        "model": {"type": "Unigram", "unk_id": 3, "vocab": [[token, -1.0] for token in TOKENS]},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    return tmp_path


def plain_layers(folder, tokens):
    """Each layer's output, by the papers' formulas in full precision."""
    weights = load_file(folder / "model.safetensors")
    kind = json.loads((folder / "config.json").read_text())["model_type"]

    def dense(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def bucket(ahead):
        far = abs(ahead) if abs(ahead) < 8 else min(15, 8 + int(math.log(abs(ahead) / 8, 16) * 8 + 1e-9))
        return far + 16 * (ahead > 0)

    places = np.arange(len(tokens))
    x = weights["embeddings.word_embeddings.weight"][tokens]
    x += weights["embeddings.position_embeddings.weight"][places + (0 if kind == "bert" else 2)]
    x += weights["embeddings.token_type_embeddings.weight"][0] * (kind != "mpnet")
    bias = weights["encoder.relative_attention_bias.weight"][
        [[bucket(b - a) for b in places] for a in places]
    ]
    x = norm("embeddings.LayerNorm", x)
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        *projections, output, normalisation = (f"{layer}.attention.{part}" for part in ATTENTION[kind])
        query, key, value = (dense(name, x).reshape(len(x), HEADS, -1) for name in projections)
        scores = np.einsum("ahd,bhd->abh", query, key) / math.sqrt(WIDTH / HEADS) + bias * (kind == "mpnet")
        mixed = np.einsum("abh,bhd->ahd", softmax(scores, axis=1), value).reshape(x.shape)
        x = norm(normalisation, x + dense(output, mixed))
        wide = dense(f"{layer}.intermediate.dense", x)
        wide *= (1 + erf(wide / math.sqrt(2))) / 2
        yield (x := norm(f"{layer}.output.LayerNorm", x + dense(f"{layer}.output.dense", wide)))


def read(encoder, texts):
    return [part.floats() for part in encoder.in_sentence(texts, find_words(texts).bounds)]


def test_vectors_follow_the_formulas_and_the_text_is_read_as_written(folder):
    words, (whole,) = read(load_encoder(str(folder)), ["We cares,  for all.\n" * 20])
    _, inner, last = plain_layers(folder, [0, *[4, 5, 8, 9, 6, 7, 10] * 20, 2])
    np.testing.assert_allclose(words[:4], [inner[1], inner[2:4].mean(0), inner[5], inner[6]], atol=0.1)
    np.testing.assert_allclose(whole, last.mean(0) / np.linalg.norm(last.mean(0)), atol=0.01)


def test_a_text_does_not_depend_on_its_batch(folder):
    encoder, draws = load_encoder(str(folder)), np.random.default_rng(1)
    texts = [" ".join(draws.choice(["We", "care", "for", "all"], size)) for size in [0, 1, 300, *[5, 9] * 9]]
    together = read(encoder, texts)
    cache.clear_cache()
    for joint, apart in zip(
        together, zip(*(read(encoder, [text]) for text in texts), strict=True), strict=True
    ):
        assert np.array_equal(joint, np.concatenate(apart))


def test_a_second_network_reads_the_words(folder, tmp_path_factory):
    texts, both = ["We care for all.", "We care."], tmp_path_factory.mktemp("both")
    for place in both, both / "words":
        shutil.copytree(folder, place, dirs_exist_ok=True)
    weights = load_file(folder / "model.safetensors")
    save_file({name: -array for name, array in weights.items()}, both / "model.safetensors")
    alone, paired = load_encoder(str(folder)), load_encoder(str(both))
    words, wholes = read(paired, texts)
    assert np.array_equal(words, read(alone, texts)[0])
    assert np.array_equal(wholes, paired.sentences(texts))
    assert not np.allclose(wholes, alone.sentences(texts), atol=0.01)
    assert paired.fingerprint != alone.fingerprint


def test_an_unknown_architecture_is_named(folder):
    (folder / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(InputError, match=r"“gpt2”.*model\.onnx"):
        load_encoder(str(folder))

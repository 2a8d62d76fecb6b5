"""The encoders that have a name of their own. docs/reference/encoders.md says why these."""

from collections.abc import Iterable
from typing import NamedTuple

SMALL, LARGE, MULTILINGUAL = "small", "large", "multilingual"


class Source(NamedTuple):
    """A network on Hugging Face."""

    repository: str
    revision: str | None
    """Saved models refuse other weights, so a name must not follow changes to its repository."""
    sizes: dict[str, int]
    """Of its files, in bytes: the tokenizer, the network, and the network's configuration if it has one."""


class NamedEncoder(NamedTuple):
    summary: str
    cost: float
    """The time that it takes for a token, where a base-size network takes 1."""
    sources: tuple[Source, ...]
    """A second network reads the words within their sentences."""


_MINILM = Source(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {"tokenizer.json": 711_661, "onnx/model_quantized.onnx": 22_972_370},
)
_MPNET = Source(
    "sentence-transformers/all-mpnet-base-v2",
    "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    {"tokenizer.json": 466_021, "model.safetensors": 437_971_872, "config.json": 571},
)
_MULTILINGUAL_MINILM = Source(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {"tokenizer.json": 9_081_518, "model.safetensors": 470_641_600, "config.json": 645},
)
_MDEBERTA = Source(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    {"tokenizer.json": 16_316_151, "model.safetensors": 557_652_046, "config.json": 1093},
)
NAMED = {
    SMALL: NamedEncoder("English, and quick", 0.2, (_MINILM,)),
    LARGE: NamedEncoder("English, and more accurate", 1, (_MPNET,)),
    MULTILINGUAL: NamedEncoder("About 50 languages, also mixed", 1.3, (_MULTILINGUAL_MINILM, _MDEBERTA)),
}


def named(name: str) -> NamedEncoder | None:
    """None for a folder or another Hugging Face name. The empty name, and its repository's, mean `small`."""
    return NAMED.get(SMALL if name in ("", _MINILM.repository) else name)


def default_encoder(languages: Iterable[str]) -> str:
    """For a corpus in these languages, by their codes."""
    return SMALL if set(languages) <= {"en"} else MULTILINGUAL

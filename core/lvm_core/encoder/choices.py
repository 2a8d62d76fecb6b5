"""The encoders that have a name of their own. docs/encoders.md says why these."""

from collections.abc import Iterable
from typing import NamedTuple

SMALL, LARGE, MULTILINGUAL = "small", "large", "multilingual"


class NamedEncoder(NamedTuple):
    summary: str
    repository: str
    revision: str
    """Saved models refuse other weights, so a name must not follow changes to its repository."""
    sizes: dict[str, int]
    """Of its files, in bytes: the tokenizer, the network, and the network's configuration if it has one."""
    cost: float
    """The time that it takes for a token, where a base-size network takes 1."""


NAMED = {
    SMALL: NamedEncoder(
        "English, and quick",
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        {"tokenizer.json": 711_661, "onnx/model_quantized.onnx": 22_972_370},
        cost=0.2,
    ),
    LARGE: NamedEncoder(
        "English, and more accurate",
        "sentence-transformers/all-mpnet-base-v2",
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        {"tokenizer.json": 466_021, "model.safetensors": 437_971_872, "config.json": 571},
        cost=1,
    ),
    MULTILINGUAL: NamedEncoder(
        "About 50 languages, also mixed",
        "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
        "4328cf26390c98c5e3c738b4460a05b95f4911f5",
        {"tokenizer.json": 9_081_518, "model.safetensors": 1_112_201_288, "config.json": 723},
        cost=1,
    ),
}


def named(name: str) -> NamedEncoder | None:
    """None for a folder or another Hugging Face name. The empty name, and its repository's, mean `small`."""
    return NAMED.get(SMALL if name in ("", NAMED[SMALL].repository) else name)


def default_encoder(languages: Iterable[str]) -> str:
    """For a corpus in these languages, by their codes."""
    return SMALL if set(languages) <= {"en"} else MULTILINGUAL

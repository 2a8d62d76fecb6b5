"""A transformer's published weights, and the inputs that its graph needs for some tokens."""

import json
import re
from pathlib import Path

import numpy as np
from safetensors import safe_open

from lvm_core.arrays import Floats, Ints
from lvm_core.errors import InputError

DEBERTA = "deberta-v2"
ARCHITECTURES = ("bert", DEBERTA, "mpnet", "roberta", "xlm-roberta")
_DEBERTA_V3 = {
    "share_att_key": True,
    "position_biased_input": False,
    "position_buckets": 256,
    "conv_kernel_size": None,
}


class Checkpoint:
    """The table of tokens, which is most of a multilingual network, stays on disk."""

    def __init__(self, weights: Path, configuration: Path, longest: int) -> None:
        self.config = config = json.loads(configuration.read_bytes())
        self._path, self._kind = weights, config["model_type"]
        needed = {"hidden_act": "gelu"} | (_DEBERTA_V3 if self._kind == DEBERTA else {})
        if self._kind not in ARCHITECTURES or any(config.get(key) != value for key, value in needed.items()):
            raise InputError(
                f"This encoder, of the kind “{self._kind}”, needs a model.onnx. Bare weights can be run for "
                "BERT, RoBERTa, XLM-RoBERTa, MPNet and DeBERTa v3."
            )
        file = safe_open(weights, "np")
        # Weights that were saved with a head for some task have their architecture's name in front.
        self._keys = {re.sub(r"^\w+\.(?=embeddings\.|encoder\.)", "", key): key for key in file.offset_keys()}
        self._table = file.get_slice(self._keys["embeddings.word_embeddings.weight"])
        self._positions = self._by_position()[:longest]
        self._bias = np.zeros((1, 1, 1), np.float32)
        if self._kind == "mpnet":
            buckets = _mpnet_buckets(np.arange(longest) - np.arange(longest)[:, None])
            self._bias = self.weight("encoder.relative_attention_bias.weight")[buckets].transpose(2, 0, 1)

    def weight(self, name: str) -> Floats:
        with safe_open(self._path, "np") as file:  # Closing it lets go of the pages that were read.
            return file.get_tensor(self._keys[name]).astype(np.float32, copy=False)

    def inputs(self, tokens: Ints) -> dict[str, Floats | Ints]:
        """For tokens of shape (texts, count)."""
        count = tokens.shape[1]
        embedded = np.array([[self._table[n : n + 1][0] for n in text] for text in tokens.tolist()])
        inputs = {"embedded": embedded + self._positions[:count], "bias": self._bias[:, :count, :count]}
        return inputs | _deberta_distances(count) if self._kind == DEBERTA else inputs

    def _by_position(self) -> Floats:
        if self._kind == DEBERTA:
            return np.zeros(1, np.float32)
        first = 0 if self._kind == "bert" else self.config["pad_token_id"] + 1
        positions = self.weight("embeddings.position_embeddings.weight")[first:]
        if self._kind == "mpnet":
            return positions
        return positions + self.weight("embeddings.token_type_embeddings.weight")[0]


def _mpnet_buckets(ahead: Ints) -> Ints:
    """16 in each direction: one for each distance below 8, then two for each doubling."""
    distance = np.abs(ahead)
    far = np.log2(np.maximum(distance, 8) ** 2).astype(np.int64) + 2
    return np.where(distance < 8, distance, np.minimum(far, 15)) + 16 * (ahead > 0)


def _deberta_distances(count: int) -> dict[str, Ints]:
    """The bucket of each distance that occurs. And for each query and key, where their distance lies in a
    flattened table of tokens by distances: in the query's line, and in the key's.
    """
    behind = np.arange(1 - count, count)
    far = np.ceil(np.log(np.maximum(np.abs(behind), 128) / 128) / np.log(511 / 128) * 127).astype(np.int64)
    query, key = np.indices((count, count))
    place = query - key + count - 1
    return {
        "distances": 256 + behind.clip(-128, 128) + np.sign(behind) * far,
        "of_query": query * len(behind) + place,
        "of_key": key * len(behind) + place,
    }

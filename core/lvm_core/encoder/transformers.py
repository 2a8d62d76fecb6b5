"""Run a transformer on texts of one length: from an exported ONNX file, or from published weights.

Both give shape (2, texts, tokens, width): the inner layer's output, and the last's.
"""

import json
import re
from pathlib import Path

import numpy as np
import onnxruntime

from lvm_core.arrays import Floats, Ints
from lvm_core.encoder.layers import DEPTH, with_inner_output
from lvm_core.errors import InputError

ARCHITECTURES = ("bert", "mpnet", "roberta", "xlm-roberta")


class ExportedTransformer:
    def __init__(self, path: Path) -> None:
        graph, inner = with_inner_output(path.read_bytes())
        self._session = start_session(graph)
        last = self._session.get_outputs()[0].name
        self._layers = [inner or last, last]
        self._inputs = [node.name for node in self._session.get_inputs()]

    def __call__(self, tokens: Ints) -> Floats:
        # A quantised export scales its input as a whole, so a text would depend on the rest of its batch.
        return np.stack([self._run(text[None]) for text in tokens], axis=1)

    def _run(self, ids: Ints) -> Floats:
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.concatenate(self._session.run(self._layers, {name: given[name] for name in self._inputs}))


class BuiltTransformer:
    """The table of tokens, which is most of a multilingual encoder, stays on disk."""

    def __init__(self, weights: Path, configuration: Path, longest: int) -> None:
        from safetensors import safe_open

        from lvm_core.encoder.graph import build_graph

        config = json.loads(configuration.read_bytes())
        if config["model_type"] not in ARCHITECTURES or config["hidden_act"] != "gelu":
            raise InputError(
                f"This encoder is of the kind “{config['model_type']}”, which needs a model.onnx. "
                f"Bare weights can be run for: {', '.join(ARCHITECTURES)}."
            )
        table = safe_open(weights, "np")
        # Weights that were saved with a head for some task have their architecture's name in front.
        stored = {re.sub(r"^(?:bert|mpnet|roberta)\.", "", key): key for key in table.offset_keys()}

        def weight(name: str) -> Floats:
            with safe_open(weights, "np") as file:  # Closing it lets go of the pages that were read.
                return file.get_tensor(stored[name]).astype(np.float32, copy=False)

        self._table = table.get_slice(stored["embeddings.word_embeddings.weight"])
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._positions = weight("embeddings.position_embeddings.weight")[first:]
        if config["model_type"] == "mpnet":
            buckets = _distance_buckets(longest)
            self._bias = weight("encoder.relative_attention_bias.weight")[buckets].transpose(2, 0, 1)
        else:
            self._positions = self._positions + weight("embeddings.token_type_embeddings.weight")[0]
            self._bias = np.zeros((1, 1, 1), np.float32)
        self._session = start_session(build_graph(config, weight, round(DEPTH * config["num_hidden_layers"])))

    def __call__(self, tokens: Ints) -> Floats:
        count = tokens.shape[1]
        embedded = np.array([[self._table[n : n + 1][0] for n in text] for text in tokens.tolist()])
        inputs = {"embedded": embedded + self._positions[:count], "bias": self._bias[:, :count, :count]}
        return np.stack(self._session.run(None, inputs))


def start_session(graph: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # Windows' own tracing heeds no variable.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Whole texts are shared among threads instead.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _distance_buckets(count: int) -> Ints:
    """MPNet's 16 buckets in each direction: one for each distance below 8, then two for each doubling."""
    ahead = np.arange(count) - np.arange(count)[:, None]
    distance = np.abs(ahead)
    far = np.log2(np.maximum(distance, 8) ** 2).astype(np.int64) + 2
    return np.where(distance < 8, distance, np.minimum(far, 15)) + 16 * (ahead > 0)

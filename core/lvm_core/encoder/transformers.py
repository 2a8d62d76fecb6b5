"""Run a transformer on texts of one length: from an exported ONNX file, or from published weights.

Both give shape (2, texts, tokens, width): the inner layer's output, and the last's.
"""

from pathlib import Path

import numpy as np
import onnxruntime

from lvm_core.arrays import Floats, Ints
from lvm_core.encoder.layers import DEPTH, with_inner_output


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
    def __init__(self, weights: Path, configuration: Path, longest: int, words_only: bool) -> None:
        """For `words_only`, the inner layer is taken to be the last."""
        from lvm_core.encoder.checkpoint import Checkpoint
        from lvm_core.encoder.graph import build_graph

        self._checkpoint = checkpoint = Checkpoint(weights, configuration, longest)
        layers = checkpoint.config["num_hidden_layers"]
        inner = round(DEPTH * layers)
        outputs = [inner] if words_only else [inner, layers]
        self._session = start_session(build_graph(checkpoint.config, checkpoint.weight, outputs))

    def __call__(self, tokens: Ints) -> Floats:
        outputs = self._session.run(None, self._checkpoint.inputs(tokens))
        return np.stack([outputs[0], outputs[-1]])


def start_session(graph: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # Windows' own tracing heeds no variable.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Whole texts are shared among threads instead.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

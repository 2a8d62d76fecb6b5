"""Build a graph for onnxruntime from a transformer's published weights, with 8-bit matrix products."""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

from lvm_core.arrays import Floats

_BLOCK = 32
_ROTATION = (hadamard(_BLOCK) / np.sqrt(_BLOCK)).astype(np.float32)
_WEIGHT_RANGE = 100
"""Short of 127, since processors without VNNI add pairs of products in 16 bits."""

# What a layer's attention calls its query, key, value, output and normalisation.
_BERT = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_MPNET = ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm")


def build_graph(config: dict[str, Any], weight: Callable[[str], Floats], inner_layer: int) -> bytes:
    """From "embedded" (texts, tokens, width) and the attention's "bias" (heads, tokens, tokens), to the
    outputs of the inner layer and the last.
    """
    graph = _Graph(config, weight)
    states = [graph.normalised("embeddings.LayerNorm", "embedded")]
    for number in range(config["num_hidden_layers"]):
        states.append(graph.layer(f"encoder.layer.{number}", states[-1]))
    return graph.serialised(["embedded", "bias"], [states[inner_layer], states[-1]])


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], weight: Callable[[str], Floats]) -> None:
        self._config, self._weight = config, weight
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        self._model = helper.make_model(helper.make_graph([], "encoder", [], []), opset_imports=opsets)
        self._model.ir_version = 8
        self._names = map(str, count())

    def layer(self, name: str, states: str) -> str:
        parts = _MPNET if self._config["model_type"] == "mpnet" else _BERT
        *projections, output, normalisation = (f"{name}.attention.{part}" for part in parts)
        attended = self._linear([output], self._attention(self._linear(projections, states)))
        states = self.normalised(normalisation, self._node("Add", attended, states))
        wide = self._node(
            "Gelu", self._linear([f"{name}.intermediate.dense"], states), domain="com.microsoft"
        )
        narrow = self._linear([f"{name}.output.dense"], wide)
        return self.normalised(f"{name}.output.LayerNorm", self._node("Add", narrow, states))

    def normalised(self, name: str, states: str) -> str:
        gain, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._node("LayerNormalization", states, gain, bias, epsilon=self._config["layer_norm_eps"])

    def serialised(self, inputs: list[str], outputs: list[str]) -> bytes:
        for ends, names in (self._model.graph.input, inputs), (self._model.graph.output, outputs):
            ends.extend(helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names)
        return self._model.SerializeToString()

    def _attention(self, projected: str) -> str:
        width, heads = self._config["hidden_size"], self._config["num_attention_heads"]
        split = self._node("Reshape", projected, np.array([0, 0, 3, heads, width // heads]))
        by_head = self._node("Transpose", split, perm=[2, 0, 3, 1, 4])
        query, key, value = (self._node("Gather", by_head, np.array(part)) for part in range(3))
        scale = (width // heads) ** -0.5
        scores = self._node("FusedMatMul", query, key, domain="com.microsoft", transB=1, alpha=scale)
        mixed = self._node("MatMul", self._node("Softmax", self._node("Add", scores, "bias")), value)
        return self._node(
            "Reshape", self._node("Transpose", mixed, perm=[0, 2, 1, 3]), np.array([0, 0, width])
        )

    def _linear(self, names: list[str], states: str) -> str:
        """The named dense layers, side by side.

        A few of a token's numbers are far larger than the rest, which 8 bits would round away. So inputs and
        weights are both rotated, which spreads the large ones and leaves their product as it is (Ashkboos et
        al. 2024, QuaRot), and each token has a scale of its own. The product is then of whole numbers, and
        exactly the same in any batch.
        """
        weights, bias = (
            np.concatenate([self._weight(f"{name}.{part}") for name in names]) for part in ("weight", "bias")
        )
        weights = (weights.reshape(-1, _BLOCK) @ _ROTATION).reshape(weights.shape)
        steps = np.abs(weights).max(axis=1, initial=1e-12) / _WEIGHT_RANGE
        rounded = np.rint(weights / steps[:, None]).astype(np.int8).T

        blocks = self._node("Reshape", states, np.array([-1, _BLOCK]))
        rotated = self._node("Reshape", self._node("MatMul", blocks, _ROTATION), self._node("Shape", states))
        largest = self._node("ReduceMax", self._node("Abs", rotated), axes=[2])
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        small = self._node("QuantizeLinear", self._node("Div", rotated, largest), step, zero)
        product = self._node(
            "MatMulIntegerToFloat", small, rounded, step, steps, zero, domain="com.microsoft"
        )
        return self._node("Add", self._node("Mul", product, largest), bias)

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self._model.graph.node.append(
            helper.make_node(operator, names, [name := next(self._names)], **attributes)
        )
        return name

    def _constant(self, array: np.ndarray) -> str:
        self._model.graph.initializer.append(numpy_helper.from_array(array, name := next(self._names)))
        return name

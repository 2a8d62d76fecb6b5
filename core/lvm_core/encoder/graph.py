"""Build a graph for onnxruntime from a transformer's published weights, with 8-bit matrix products."""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

from lvm_core.arrays import Floats
from lvm_core.encoder.checkpoint import DEBERTA

_BLOCK = 32
_ROTATION = (hadamard(_BLOCK) / np.sqrt(_BLOCK)).astype(np.float32)
_WEIGHT_RANGE = 100
"""Short of 127, since processors without VNNI add pairs of products in 16 bits."""

_QUERY_KEY_VALUE = {
    "mpnet": ("attn.q", "attn.k", "attn.v"),
    DEBERTA: ("self.query_proj", "self.key_proj", "self.value_proj"),
}


def build_graph(config: dict[str, Any], weight: Callable[[str], Floats], layers: list[int]) -> bytes:
    """From what `Checkpoint.inputs` gives, to the outputs of these layers."""
    graph = _Graph(config, weight)
    states = [graph.normalised("embeddings.LayerNorm", "embedded")]
    for number in range(max(layers)):
        states.append(graph.layer(f"encoder.layer.{number}", states[-1]))
    return graph.serialised([states[layer] for layer in layers])


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], weight: Callable[[str], Floats]) -> None:
        self._config, self._weight = config, weight
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        self._model = helper.make_model(helper.make_graph([], "encoder", [], []), opset_imports=opsets)
        self._model.ir_version = 8
        self._kind, self._heads = config["model_type"], config["num_attention_heads"]
        self._names = map(str, count())

    def layer(self, name: str, states: str) -> str:
        output, normalisation = (
            ("attn.o", "LayerNorm") if self._kind == "mpnet" else ("output.dense", "output.LayerNorm")
        )
        attended = self._linear([f"{name}.attention.{output}"], self._attention(f"{name}.attention", states))
        states = self.normalised(f"{name}.attention.{normalisation}", self._node("Add", attended, states))
        wide = self._node(
            "Gelu", self._linear([f"{name}.intermediate.dense"], states), domain="com.microsoft"
        )
        narrow = self._linear([f"{name}.output.dense"], wide)
        return self.normalised(f"{name}.output.LayerNorm", self._node("Add", narrow, states))

    def normalised(self, name: str, states: str) -> str:
        gain, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._node("LayerNormalization", states, gain, bias, epsilon=self._config["layer_norm_eps"])

    def serialised(self, outputs: list[str]) -> bytes:
        inputs = {"embedded": TensorProto.FLOAT, "bias": TensorProto.FLOAT}
        if self._kind == DEBERTA:
            inputs |= dict.fromkeys(["distances", "of_query", "of_key"], TensorProto.INT64)
        graph = self._model.graph
        graph.input.extend(helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items())
        graph.output.extend(helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs)
        return self._model.SerializeToString()

    def _attention(self, name: str, states: str) -> str:
        parts = _QUERY_KEY_VALUE.get(self._kind, ("self.query", "self.key", "self.value"))
        names, width = [f"{name}.{part}" for part in parts], self._config["hidden_size"]
        split = self._node("Reshape", self._linear(names, states), np.array([0, 0, 3, self._heads, -1]))
        by_head = self._node("Transpose", split, perm=[2, 0, 3, 1, 4])
        query, key, value = (self._node("Gather", by_head, np.array(part)) for part in range(3))
        scale = (width // self._heads * (3 if self._kind == DEBERTA else 1)) ** -0.5
        scores = self._node("FusedMatMul", query, key, domain="com.microsoft", transB=1, alpha=scale)
        if self._kind == DEBERTA:
            scores = self._node("Add", scores, self._by_distance(query, names[1], "of_query", scale))
            scores = self._node("Add", scores, self._by_distance(key, names[0], "of_key", scale))
        mixed = self._node("MatMul", self._node("Softmax", self._node("Add", scores, "bias")), value)
        return self._node(
            "Reshape", self._node("Transpose", mixed, perm=[0, 2, 1, 3]), np.array([0, 0, width])
        )

    def _by_distance(self, tokens: str, projection: str, places: str, scale: float) -> str:
        """DeBERTa's scores of each token against its distance from each other."""
        table = self._weight("encoder.rel_embeddings.weight")
        table = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True)
        table = table * self._weight("encoder.LayerNorm.weight") + self._weight("encoder.LayerNorm.bias")
        table = table @ self._weight(f"{projection}.weight").T + self._weight(f"{projection}.bias")
        near = self._node("Gather", scale * table.reshape(len(table), self._heads, -1), "distances")
        scores = self._node("MatMul", tokens, self._node("Transpose", near, perm=[1, 2, 0]))
        return self._node("Gather", self._node("Reshape", scores, np.array([0, 0, -1])), places, axis=2)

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

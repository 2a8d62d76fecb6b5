"""How fast this computer encodes, measured without any download."""

import time
from functools import cache

import numpy as np

from lvm_core.arrays import Floats
from lvm_core.encoder.graph import build_graph
from lvm_core.encoder.transformers import start_session
from lvm_core.progress import SILENT, in_parallel

_WIDTH, _LAYERS, _BATCHES = 768, 12, 16
_ONE_LAYER = {
    "model_type": "bert",
    "hidden_size": _WIDTH,
    "num_attention_heads": 12,
    "layer_norm_eps": 1e-5,
}


@cache
def tokens_a_second() -> float:
    """For a base-size network, from one layer of that size with weights that mean nothing."""
    session = start_session(build_graph(_ONE_LAYER, _weight, [1]))
    inputs = {"embedded": np.ones((8, 25, _WIDTH), np.float32), "bias": np.zeros((1, 1, 1), np.float32)}
    session.run(None, inputs)
    start = time.perf_counter()
    in_parallel(lambda *_: session.run(None, inputs), range(_BATCHES), SILENT)
    return _BATCHES * 8 * 25 / (_LAYERS * (time.perf_counter() - start))


def _weight(name: str) -> Floats:
    outputs = _WIDTH * (4 if "intermediate" in name else 1)
    inputs = _WIDTH * (4 if name.endswith("0.output.dense.weight") else 1)
    return np.ones(outputs if "LayerNorm" in name or name.endswith("bias") else (outputs, inputs), np.float32)

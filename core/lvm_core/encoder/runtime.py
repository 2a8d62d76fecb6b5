"""The libraries that run an encoder, which some systems lack."""

import os
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from lvm_core.errors import InputError

_LIBRARIES = ("onnxruntime", "onnx", "tokenizers", "safetensors")
_STILL = "The model “lvm” works without one."


@cache
def runtime_problem() -> str:
    """Why no encoder can run on this computer, or "". It loads nothing."""
    missing = ", ".join(name for name in _LIBRARIES if find_spec(name) is None)
    return missing and f"No encoder can run here, since this installation lacks {missing}. {_STILL}"


def check_runtime() -> None:
    if problem := runtime_problem():
        raise InputError(problem)


@cache
def load_runtime() -> None:
    """Call it before importing a module that needs these libraries."""
    check_runtime()
    if sys.platform == "win32" and (qt := find_spec("shiboken6")):
        # onnxruntime needs MSVCP140.dll, and does not bring it. Qt's wheel does.
        for folder in qt.submodule_search_locations or ():
            os.add_dll_directory(folder)
    try:
        import_module("onnxruntime")
    except ImportError as error:
        raise InputError(
            f"No encoder can run here, since onnxruntime does not load ({error}). {_STILL}"
        ) from error

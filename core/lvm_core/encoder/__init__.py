"""Word vectors, and their cache."""

import os

# Only this, before onnxruntime loads, keeps its uploader and its device id from being made.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

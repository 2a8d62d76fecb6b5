"""Check the built encoders against `transformers`, and time `large` against `small`.

`python -m tests.benchmarks.encoders vectors --python PATH` needs a Python with torch and transformers, which
may be that of another environment. `python -m tests.benchmarks.encoders time` needs Linux or macOS.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from lvm_core.encoder.choices import LARGE, MULTILINGUAL, SMALL
from lvm_core.encoder.files import download, locate
from lvm_core.encoder.network import WINDOW, Network

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
CORPORA = {LARGE: ["uk-manifestos"], MULTILINGUAL: ["de-manifestos", "ja-economy-watchers"]}
REFERENCE = """
import json, sys, numpy, torch, transformers
model = transformers.AutoModel.from_pretrained(sys.argv[1], dtype=torch.float32)
tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=sys.argv[1] + "/tokenizer.json")
found = []
for text in json.load(sys.stdin):
    tokens = tokenizer(text, return_tensors="pt", truncation=True, max_length=256)["input_ids"]
    with torch.no_grad():
        layers = model(tokens, output_hidden_states=True).hidden_states
    found += [tokens[0].numpy(), torch.cat([layers[8], layers[-1]]).numpy()]
numpy.savez(sys.argv[2], *found)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["vectors", "time"])
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--data", type=Path, default=SHARED_DATA)
    arguments = parser.parse_args()
    if arguments.task == "time":
        small, large = (seconds_of(name, arguments.data) for name in (SMALL, LARGE))
        print(f"large takes {large / small:.1f} times as long as small")
        return
    for name, corpora in CORPORA.items():
        download(name)
        texts = [text for corpus in corpora for text in sample(arguments.data / corpus)]
        for files in locate(name):
            compare(files, texts, arguments.python)


def sample(folder):
    """Twenty sentences, and a text that fills the window."""
    with (folder / "coding.csv").open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)][::150][:20]
    return [*texts, " ".join(texts)]


def compare(files, texts, python):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reference.npz")
        command = [python, "-c", REFERENCE, files.network.parent, path]
        subprocess.run(command, input=json.dumps(texts), text=True, check=True, stderr=subprocess.DEVNULL)
        with np.load(path) as saved:
            found = list(saved.values())
    network, words, wholes, same = Network(files), [], [], 0
    for text, tokens, (inner, last) in zip(texts, found[::2], found[1::2], strict=True):
        own_inner, own_last = network._states(tokens[None, 1:-1])[:, 0]
        words += cosines(own_inner, inner).tolist()
        wholes.append(cosines(own_last.mean(axis=0), last.mean(axis=0)))
        same += network.in_one_piece(text)[0][:WINDOW] == tokens[1:-1].tolist()
    print(
        f"{files.network.parents[2].name}: the same tokens for {same} of {len(texts)} texts. "
        f"Cosines of tokens: mean {np.mean(words):.4f}, least {min(words):.4f}; texts: {min(wholes):.4f}"
    )


def cosines(ours, theirs):
    return np.vecdot(ours, theirs) / np.linalg.norm(ours, axis=-1) / np.linalg.norm(theirs, axis=-1)


def seconds_of(name, data):
    """Encode uk-manifestos with an empty cache, fit it and cross-validate it, in a process of its own."""
    download(name)
    with tempfile.TemporaryDirectory() as home:
        learning = [data / "uk-manifestos" / "coding.csv", "--coder", "A", "--model", "lvm-context"]
        started, processor, peak = time.perf_counter(), 0.0, 0.0
        for command in ["train", "--out", Path(home, "model.lvm")], ["evaluate"]:
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-c",
                    "from lvm_core.cli.app import main; main()",
                    *command,
                    *learning,
                    "--encoder",
                    name,
                ],
                env=os.environ | {"LVM_HOME": home},
                stdout=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"lvm {command[0]} failed")
            processor += usage.ru_utime + usage.ru_stime
            peak = max(peak, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
        seconds = time.perf_counter() - started
    print(f"{name}: {seconds:.0f} s, {processor:.0f} s of CPU, {peak:.0f} MB")
    return seconds


if __name__ == "__main__":
    main()

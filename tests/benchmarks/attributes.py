"""Attribute selection: python -m tests.benchmarks.attributes DATA_FOLDER [speed|phrases|selection]...

The folder holds speeches/, ud-ewt/ and heiplas/.
"""

import lzma
import sys
import time
from collections import Counter
from pathlib import Path

from lvm_core.attributes.labelling import label_phrases
from lvm_core.attributes.methods import METHODS, Setup
from lvm_core.attributes.phrases import find_phrases
from lvm_core.cli.download import ensure_encoder
from lvm_core.cli.tables import print_tables
from lvm_core.encoder.encoder import load_encoder
from lvm_core.evaluation.attributes import evaluate_methods
from lvm_core.formats.background import read_background
from lvm_core.formats.tabular.phrases import read_inventory, read_labels
from lvm_core.importing.corpus import read_corpus
from lvm_core.tables import attributes as report


def speed(data):
    """From the files to the labels, with nothing loaded beforehand."""
    wall, cpu = time.perf_counter(), time.process_time()
    texts = read_corpus(sorted((data / "speeches").glob("*.txt"))).corpus.units.texts
    found = label_phrases(texts)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    marked = sum(bool(each.attributes) for each in found)
    print(
        f"{len(texts):,} sentences, {len(found):,} phrases, {marked:,} marked:",
        f"{wall:.1f} s ({cpu:.1f} s of CPU)",
    )


def amod_scores(treebank, with_predicates=False):
    """Precision, recall and F1 of the pairs found in each sentence's raw text against its amod pairs."""
    with lzma.open(treebank, "rt", encoding="utf-8") as lines:
        texts = [line.removeprefix("# text = ").strip() for line in lines if line.startswith("# text = ")]
    right = Counter(
        (number, token.form, sentence[token.head].form)
        for number, sentence in enumerate(read_background([treebank]))
        for token in sentence
        if token.dependency == "amod"
    )
    found = Counter(
        (each.sentence, *each.phrase)
        for each in find_phrases(texts)
        if with_predicates or not each.predicative
    )
    hits = (right & found).total()
    return hits / found.total(), hits / right.total(), 2 * hits / (found.total() + right.total())


def phrases(data):
    for with_predicates, name in (False, "modifiers"), (True, "with predicates counted as errors"):
        precision, recall, f1 = amod_scores(data / "ud-ewt" / "test.conllu.xz", with_predicates)
        print(f"{name}: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


def selection(data):
    ensure_encoder()
    labels = read_labels(data / "heiplas" / "dev.csv").labels
    for name in "core", "property", "all":
        inventory = read_inventory(str(data / "heiplas" / f"inventory-{name}.txt"))
        evaluation = evaluate_methods(labels, Setup(inventory=inventory, encoder=load_encoder()), METHODS)
        tables = [report.methods_table(evaluation), report.methods_table(evaluation, sparse=True)]
        print_tables([*tables, report.learning_table(evaluation, evaluation.unseen)])
        for seed in 1, 2:
            again = evaluate_methods(labels, Setup(inventory=inventory, seed=seed), ["c-lda"])
            print(
                f"seed {seed}:", *(f"{each.name} {again.scores(each).micro.f1:.3f}" for each in again.trials)
            )


if __name__ == "__main__":
    for part in speed, phrases, selection:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))

"""Time searching and the map on 100,000 sentences of Wikipedia: `python -m tests.benchmarks.search`.

Encoding that many takes a long while, so only `--encoded` of them are encoded and their vectors repeated.
The search by meaning does the same arithmetic whatever the vectors are.
"""

import argparse
import statistics
import time
from itertools import islice
from unittest.mock import patch

import numpy as np

from lvm_core.analysis import corpus_map
from lvm_core.analysis.remainder import recurring_phrases, themes
from lvm_core.analysis.search.meaning import search_meaning
from lvm_core.analysis.search.words import search_words
from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.corpus import Corpus
from lvm_core.encoder.encoder import load_encoder
from tests.benchmarks.speed.corpora import SENTENCES_A_DOCUMENT, wikipedia_sentences

QUERIES = "country", "the", '"united states"', "govern*", "*tion", "(war OR peace) NOT world*", "*"
IDEAS = "people fleeing from war", "how a disease spreads", "an election was stolen"


def report(name, work, repeats=5, target=None):
    """Prints the medians, and returns whether the time on the clock meets the target."""
    times = []
    for _ in range(repeats):
        begun = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - begun[0], time.process_time() - begun[1]))
    clock, processor = (1000 * statistics.median(own) for own in zip(*times, strict=True))
    print(f"{name:46} {clock:8.1f} ms {processor:8.1f} ms of CPU", f"(target {target})" * bool(target))
    return target is None or clock <= target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--encoded", type=int, default=500)
    options = parser.parse_args()
    texts = list(islice(wikipedia_sentences(), options.size))
    documents = [f"article {row // SENTENCES_A_DOCUMENT}" for row in range(len(texts))]
    units = join_sentences(texts, documents, [*map(str, range(len(texts)))])
    print(f"{len(units):,} sentences")

    report("the first search, which reads the words", lambda: search_words(units, "first"), 1)
    met = [report(query, lambda query=query: search_words(units, query), target=50) for query in QUERIES]

    encoder = load_encoder("small")
    vectors = np.resize(encoder.sentences(texts[: options.encoded]), (len(texts), encoder.width))
    with patch.object(type(encoder), "sentences", return_value=vectors):
        search_meaning(units, "first", "small")
    met += [
        report(idea, lambda idea=idea: search_meaning(units, idea, "small"), target=200) for idea in IDEAS
    ]

    codes = (np.random.default_rng(0).random((len(texts), 187)) < 0.01).astype(np.int8)
    for reach in corpus_map.Reach:
        name = f"187 categories together: {reach.name.lower()}"
        report(name, lambda reach=reach: corpus_map.co_occurrence(units, codes, reach), 1)
    for find in recurring_phrases, themes:
        report(find.__name__, lambda find=find: find(Corpus(units), np.ones(len(texts), bool)), 1)
    raise SystemExit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()

"""Small corpora with known structure."""

import numpy as np

from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.codebook import codebook_of
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus

CUES = {
    "wealth": ["money", "profit", "market"],
    "justice": ["fair", "equal", "court"],
    "honour": ["proud", "award"],
}
FILLERS = [
    "table",
    "river",
    "window",
    "garden",
    "letter",
    "morning",
    "street",
    "paper",
    "winter",
    "bridge",
    "village",
    "music",
    "road",
    "lamp",
]


def corpus_of(codings, documents=None, texts=None, names=None, **more):
    """`codings` has each coder's codes as rows, or as one column. By default each sentence is a document."""
    codings = {coder: np.array(codes, np.int8).reshape(len(codes), -1) for coder, codes in codings.items()}
    count, width = next(iter(codings.values())).shape
    documents = [str(document) for document in (range(count) if documents is None else documents)]
    texts = texts or [f"sentence {row}" for row in range(count)]
    sentences = join_sentences(texts, documents, [f"s{row}" for row in range(count)])
    categories = codebook_of(names or [f"value {column}" for column in range(width)])
    return Corpus(
        sentences, categories, {coder: Coding.of(codes) for coder, codes in codings.items()}, **more
    )


def planted(documents=8, length=20, seed=0, noise=0.05, coders="A"):
    """Each code comes with one of its cue words. Each coder then gets a share of the codes wrong."""
    generator = np.random.default_rng(seed)
    codes = generator.random((documents * length, len(CUES))) < 0.3
    texts = []
    for row, given in enumerate(codes):
        cues = [generator.choice(words) for words, has in zip(CUES.values(), given, strict=True) if has]
        words = generator.permutation([*generator.choice(FILLERS, 4), *cues])
        texts.append(f"{' '.join(words).capitalize()} n{seed}x{row}.")
    codings = {coder: codes ^ (generator.random(codes.shape) < noise) for coder in coders}
    document_of = np.arange(documents).repeat(length)
    parties = [f"party {document % 3}" for document in document_of]
    names = [f"speech {seed}-{document}" for document in document_of]
    return corpus_of(codings, names, texts, list(CUES), variables={"party": parties})

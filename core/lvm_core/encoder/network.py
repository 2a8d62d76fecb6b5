"""From texts to tokens, and from tokens to vectors."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from lvm_core.arrays import Floats, Ints, bounds_of
from lvm_core.encoder.files import NetworkFiles
from lvm_core.encoder.transformers import BuiltTransformer, ExportedTransformer
from lvm_core.errors import InputError
from lvm_core.text.words import Words, mend, normalise

WINDOW = 254
"""Tokens that the network reads at once, besides its two markers."""
MARGIN = 32
"""In a longer text, each token is read with at least this many of its neighbours on either side."""

Pieces = list[list[int]]
"""A text's tokens: those before its first word, that word's, those before the next, and so on."""


class Network:
    def __init__(self, files: NetworkFiles, words_only: bool = False) -> None:
        self.tokens_of = lru_cache(100_000)(self._tokenise)
        # Saved models depend on exported networks reading each word in lower case, after a space.
        self._as_written = files.configuration is not None
        try:
            self._transformer = (
                BuiltTransformer(files.network, files.configuration, WINDOW + 2, words_only)
                if files.configuration
                else ExportedTransformer(files.network)
            )
            self._tokenizer = _load_tokenizer(files.tokenizer, self._as_written).compile()
            self._opening, self._closing = self._tokenizer.encode("", padding=None, truncation=None).ids
            self.width: int = self._run(np.zeros((1, 0), np.int64)).shape[-1]
        except InputError:
            raise
        except Exception as error:  # None of these libraries has a base class for its errors.
            raise InputError(
                f"{files.tokenizer.parent}: these files are damaged, or are not a text encoder's."
            ) from error

    def in_one_piece(self, text: str) -> Pieces:
        return [self.tokens_of(_spaced(f" {text}") if self._as_written else text)]

    def by_word(self, text: str, words: Words) -> Pieces:
        """Each word is tokenised by itself, which ties tokens to words and mends ligatures and hyphens."""
        edges = zip([0, *words.ends.tolist()], [*words.starts.tolist(), len(text)], strict=True)
        gaps = [text[start:end] for start, end in edges]
        pieces = [""] * (2 * len(words.forms) + 1)
        if self._as_written:
            gaps[0] = f" {gaps[0]}"
            pieces[::2] = map(_spaced, gaps)
            spaces = (" " * gap[-1:].isspace() for gap in gaps)
            pieces[1::2] = [space + mend(form) for space, form in zip(spaces, words.forms, strict=False)]
        else:
            pieces[::2] = [gap.strip() for gap in gaps]
            pieces[1::2] = [" " + normalise(form) for form in words.forms]
        return [self.tokens_of(piece) for piece in pieces]

    def read(self, texts: Sequence[Pieces]) -> Iterator[Floats]:
        """For each text of one of the `batches`: the mean of its tokens at unit length, then each word's."""
        inner, last = self._states(np.array([list(chain.from_iterable(text)) for text in texts], np.int64))
        for pieces, tokens, final in zip(texts, inner[:, 1:-1], last, strict=True):
            lengths: Ints = np.array([len(piece) for piece in pieces])
            means = np.zeros((len(pieces), self.width), np.float32)
            filled = lengths > 0
            means[filled] = np.add.reduceat(tokens, bounds_of(lengths)[:-1][filled]) / lengths[filled, None]
            whole = final.mean(axis=0, keepdims=True)
            yield np.vstack([whole / np.sqrt(np.square(whole).sum()), means[1::2]])

    def _tokenise(self, text: str) -> list[int]:
        text = text.encode("utf-8", "replace").decode("utf-8")  # The tokenizer refuses lone surrogates.
        return self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        ).ids

    def _states(self, tokens: Ints) -> Floats:
        """In the inner layer and the last, for each text, a vector for each token and for the two markers.

        Long texts are read in overlapping windows.
        """
        count, length = tokens.shape
        states = np.empty((2, count, length + 2, self.width), np.float32)
        last = max(length - WINDOW, 0)
        for start in [*range(0, last, WINDOW - 2 * MARGIN), last]:
            window = self._run(tokens[:, start : start + WINDOW])
            skipped = MARGIN + 1 if start else 0
            states[:, :, start + skipped : start + window.shape[2]] = window[:, :, skipped:]
        return states

    def _run(self, tokens: Ints) -> Floats:
        opening, closing = (np.full((len(tokens), 1), marker) for marker in (self._opening, self._closing))
        return self._transformer(np.hstack([opening, tokens, closing]))


def batches(texts: Sequence[Pieces]) -> list[list[int]]:
    """The texts' numbers, in groups of one length, so that no padding can touch a text's vectors."""
    by_length = defaultdict(list)
    for number, pieces in enumerate(texts):
        by_length[sum(map(len, pieces)) + 2].append(number)
    return [
        numbers[start : start + size]
        for length, numbers in by_length.items()
        for size in [max(WINDOW // length, 1)]
        for start in range(0, len(numbers), size)
    ]


def _spaced(text: str) -> str:
    """With one space for any run of white space, and none at the end."""
    return "".join(f" {part}" for part in text.split())[not text[:1].isspace() :]


def _load_tokenizer(path: Path, as_written: bool) -> Tokenizer:
    description = json.loads(path.read_bytes())
    if as_written and "Metaspace" in str(description["pre_tokenizer"]):
        # Left alone, it strips every piece and puts a space before it, even a comma or a word of Japanese.
        if steps := (description.get("normalizer") or {}).get("normalizers"):
            steps[:] = [step for step in steps if step["type"] != "Strip"]
        description["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    return Tokenizer.from_str(json.dumps(description))

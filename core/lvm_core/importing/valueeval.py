"""Fetch ValueEval, a public corpus of arguments coded for Schwartz's 20 values, from its makers."""

import json
import shutil
import ssl
import urllib.request
from dataclasses import replace
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from lvm_core.corpus.corpus import Corpus
from lvm_core.errors import InputError
from lvm_core.folders import cache_folder
from lvm_core.formats.files import read_text
from lvm_core.formats.limits import MEGABYTE
from lvm_core.importing.corpus import Imported, read_corpus
from lvm_core.importing.options import ImportOptions
from lvm_core.progress import SILENT, Progress

ADDRESS = "https://zenodo.org/record/7879430/files/"
CREDIT = "Touché23-ValueEval: Mirzakhmedova, Kiesel et al. 2023, doi:10.5281/zenodo.6814563, CC BY-SA 4.0."
PARTS = {"training": 5393, "validation": 1896}
"""How many arguments each has."""
CATEGORY_COUNT = 20

_TABLES = [f"{kind}-{part}.tsv" for part in PARTS for kind in ("arguments", "labels")]
_DESCRIPTIONS = "value-categories.json"
_LARGEST_FILE = 20 * MEGABYTE
_PATIENCE = 20


def fetch_valueeval(progress: Progress = SILENT, address: str = ADDRESS) -> Imported:
    """About 2 MB, downloaded once. The files are kept only after they have been read and checked."""
    kept = cache_folder() / "valueeval"
    try:
        return _read(kept, progress.between(0, 0.1))
    except InputError:
        shutil.rmtree(kept, ignore_errors=True)
    with TemporaryDirectory(dir=kept.parent) as temporary:
        folder, names = Path(temporary, kept.name), [*_TABLES, _DESCRIPTIONS]
        folder.mkdir()
        for number, name in enumerate(names):
            share = progress.between(0.1, 0.9).between(number / len(names), (number + 1) / len(names))
            _download(address + name, folder / name, share)
        try:
            imported = _read(folder, progress.between(0.9, 1))
        except InputError as error:
            raise InputError(f"What was downloaded is not ValueEval as we know it. {error}") from None
        shutil.copytree(folder, kept, dirs_exist_ok=True)
    return imported


def _download(url: str, path: Path, progress: Progress) -> None:
    import truststore

    progress(0, f"Downloading {path.name}")
    # Some Pythons have no root certificates of their own.
    trusting = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with (
            urllib.request.urlopen(url, timeout=_PATIENCE, context=trusting) as response,
            path.open("wb") as file,
        ):
            while file.tell() <= _LARGEST_FILE and (data := response.read1(1 << 16)):
                file.write(data)
                progress(min(1, file.tell() / MEGABYTE))
    except (OSError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise InputError(
            f"{url} could not be downloaded ({cause}). Check the connection, and try again."
        ) from None


def _read(folder: Path, progress: Progress) -> Imported:
    corpus, summary = read_corpus([folder / name for name in _TABLES], ImportOptions(language="en"), progress)
    expected = sum(PARTS.values()), CATEGORY_COUNT
    if (len(corpus), len(corpus.categories)) != expected or (corpus.training_codes() < 0).any():
        raise InputError("It should have {:,} arguments, each coded for {} values.".format(*expected))
    parts = [part for part, count in PARTS.items() for _ in range(count)]
    summary.remarks.append(CREDIT)
    return Imported(
        _described(replace(corpus, variables={**corpus.variables, "part": parts}), folder), summary
    )


def _described(corpus: Corpus, folder: Path) -> Corpus:
    """The makers describe each value by the finer values under it."""
    try:
        finer = json.loads(read_text(folder / _DESCRIPTIONS))
        categories = tuple(replace(c, definition="; ".join(finer[c.name]) + ".") for c in corpus.categories)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{_DESCRIPTIONS} does not describe the values.") from None
    return replace(corpus, categories=categories)

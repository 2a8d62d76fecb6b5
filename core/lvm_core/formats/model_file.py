"""The model file: a zip archive of one JSON document and the numeric arrays that it refers to."""

import json
import zipfile
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from lvm_core.corpus.codebook import category_from_json
from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError
from lvm_core.formats.files import replacing
from lvm_core.formats.limits import MAX_UNPACKED_BYTES, check_file
from lvm_core.models.catalogue import KINDS, restore_scorer
from lvm_core.models.decision import OneOf
from lvm_core.models.model import Model
from lvm_core.models.settings import IgnoredWord, ModelSettings

SUFFIX = ".lvm"
FORMAT, VERSION = "lvm-model", 2
HEADER = "model.json"
ARRAY = "$array"


def write_model(model: Model, path: Path) -> None:
    """An existing file is replaced only once the new one is complete."""
    with replacing(path) as temporary:
        temporary.write_bytes(model_to_bytes(model))


def read_model(path: Path) -> Model:
    check_file(path)
    with path.open("rb") as file:
        return _read(file, str(path))


def model_from_bytes(data: bytes, source: str) -> Model:
    """`source` says where the bytes come from, for the message if they are no model."""
    return _read(BytesIO(data), source)


def model_to_bytes(model: Model) -> bytes:
    """The same model always gives the same bytes."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": settings_to_json(model.settings),
        "categories": [asdict(category) for category in model.categories],
        "thresholds": model.thresholds.tolist(),
        "remarks": model.remarks,
        "description": model.description,
        "fingerprints": model.fingerprints,
        "documents": model.documents,
        "one_of": model.one_of,
        "unit": model.unit,
        "state": model.word_scorer.state(),
    }
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def store(array: np.ndarray | np.generic) -> Any:
            if isinstance(array, np.generic):
                return array.item()
            name = f"{len(archive.namelist())}.npy"
            with archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
            return {ARRAY: name}

        text = json.dumps(header, default=store)
        with archive.open(HEADER, "w") as member:
            member.write(text.encode("utf-8"))
    return buffer.getvalue()


def settings_to_json(settings: ModelSettings) -> dict[str, Any]:
    stop_words = None if settings.stop_words is None else sorted(settings.stop_words)
    return {**vars(settings), "stop_words": stop_words, "ignored": [list(rule) for rule in settings.ignored]}


def settings_from_json(values: dict[str, Any]) -> ModelSettings:
    stop_words = None if values["stop_words"] is None else frozenset(values["stop_words"])
    ignored = tuple(IgnoredWord(*rule) for rule in values["ignored"])
    return ModelSettings(**{**values, "stop_words": stop_words, "ignored": ignored})


def _read(file: BinaryIO, source: str) -> Model:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("larger than any model")
            text = archive.read(HEADER)
            _check_version(json.loads(text), source)

            def load(value: dict[str, Any]) -> Any:
                if value.keys() != {ARRAY}:
                    return value
                with archive.open(value[ARRAY]) as member:
                    return np.lib.format.read_array(member, allow_pickle=False)

            return _model_of(json.loads(text, object_hook=load))
    except InputError:
        raise
    except Exception as error:  # Damage can surface as nearly any error of zipfile, zlib, json or numpy.
        raise InputError(f"{source}: this is not a model file of LVM Explorer, or it is damaged.") from error


def _check_version(header: dict[str, Any], source: str) -> None:
    if header["format"] != FORMAT:
        raise ValueError("another format")
    if header["version"] > VERSION or header["settings"]["name"] not in KINDS:
        raise InputError(
            f"{source}: this model was saved by a later version of LVM Explorer. Update to use it."
        )


def _model_of(header: dict[str, Any]) -> Model:
    settings = settings_from_json({"edition": 1, **header["settings"]})  # Version 1 names none.
    categories = tuple(category_from_json(category) for category in header["categories"])
    thresholds = np.array(header["thresholds"], float)
    if thresholds.shape != (len(categories),) or not (thresholds > 0).all():
        raise ValueError("the thresholds do not match the categories")
    scorer = restore_scorer(header["state"], settings)
    return Model(
        settings,
        categories,
        scorer,
        thresholds,
        tuple(header["remarks"]),
        header["description"],
        header["fingerprints"],
        header.get("documents", np.zeros(0, np.uint64)),  # Version 1 has none of the last three.
        tuple(OneOf(tuple(ids), *flags) for ids, *flags in header.get("one_of", ())),
        Unit(header["unit"]) if header.get("unit") else None,
    )

"""The selector for a project's choices, which the reader and the Attributes panel share."""

import threading
from contextlib import suppress
from dataclasses import asdict, replace
from typing import NamedTuple

from lvm_core.attributes.choices import Choices
from lvm_core.attributes.counts import Counts
from lvm_core.attributes.labels import Label, all_attributes
from lvm_core.attributes.methods import CORPUS_METHODS, ENCODING_METHODS, Setup, make_selector, setup_remarks
from lvm_core.attributes.selector import Selector
from lvm_core.encoder.choices import SMALL
from lvm_core.encoder.encoder import Encoder, load_encoder
from lvm_core.encoder.files import is_present
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Progress

_NEEDS_LABELS = "Label some phrases, or import them, under Labels. WordNet stands in until then."
_WEAK = "Among so many attributes this method is mostly wrong. “In context” is the one for daily use."
_FEW_ATTRIBUTES = 20


class Prepared(NamedTuple):
    setup: Setup
    selector: Selector
    remarks: list[str]


_latest: dict[Setup, Prepared] = {}
_lock = threading.Lock()


def prepare(
    choices: Choices, labels: tuple[Label, ...], counts: Counts | None = None, progress: Progress = SILENT
) -> Prepared:
    """For a background thread. Asking for the same again costs nothing."""
    encoder = present_encoder() if choices.method in ENCODING_METHODS else None
    labels = labels if choices.method == "learned" else ()
    setup = Setup(**asdict(choices), counts=counts, labels=labels, encoder=encoder)
    prepared = _latest.get(setup) or _prepared(setup, progress)
    with _lock:
        _latest.clear()
        _latest[setup] = prepared
    return prepared


def present_encoder() -> Encoder | None:
    """It never downloads. None also where the encoder is damaged or cannot run: the methods do without."""
    with suppress(InputError):
        return load_encoder(SMALL) if is_present(SMALL) else None
    return None


def _prepared(setup: Setup, progress: Progress) -> Prepared:
    if setup.method == "learned":
        if not setup.labels:
            return _prepared(replace(setup, method="wordnet"), progress)._replace(remarks=[_NEEDS_LABELS])
        setup = replace(setup, inventory=setup.inventory or all_attributes(setup.labels))
    weak = setup.method in CORPUS_METHODS and len(setup.attributes) > _FEW_ATTRIBUTES
    return Prepared(setup, make_selector(setup, progress), [_WEAK] * weak + setup_remarks(setup))

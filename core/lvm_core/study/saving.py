"""A project as parts of its file. A file that holds a corpus alone is a project with the usual settings."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace

import numpy as np

from lvm_core.attributes.choices import Choices
from lvm_core.attributes.labels import Label
from lvm_core.attributes.phrases import Phrase
from lvm_core.formats.model_file import settings_from_json, settings_to_json
from lvm_core.models.settings import ModelSettings
from lvm_core.storage.corpus_parts import CHOICES, changed_corpus_parts, corpus_from
from lvm_core.storage.packing import Parts, from_json, packed, part_name, to_json, unpacked
from lvm_core.storage.project_file import ProjectFile
from lvm_core.study.audit import Audit
from lvm_core.study.blinding import Answer, Blinding, Sight
from lvm_core.study.project import Project, ShelvedAudit

PHRASES, _ATTRIBUTES = "phrases", "attributes"
_APART = ("corpus", "audit", "shelved_audit", "blinding", "phrase_labels", "attribute_choices")
"""The fields that have parts of their own, so that a keystroke does not rewrite them."""


def changed_parts(before: Project | None, after: Project) -> Parts:
    """What to write so that a file that holds `before` holds `after`, but for a change in blinding."""
    parts = changed_corpus_parts(before.corpus if before else None, after.corpus)
    parts[CHOICES] = _choices(after)
    if before is None or before.audit is not after.audit or before.shelved_audit is not after.shelved_audit:
        shelved = after.shelved_audit
        parts |= _audit_parts(shelved.audit if shelved else after.audit)
        parts["audit/places"] = shelved and packed(np.array([shelved.lows, shelved.highs]), "<i8")
    if before is None:
        parts |= blinding_parts(Blinding(), after.blinding)
    if before is None or before.phrase_labels is not after.phrase_labels:
        parts[PHRASES] = to_json(after.phrase_labels) if after.phrase_labels else None
    if before is None or before.attribute_choices is not after.attribute_choices:
        usual = after.attribute_choices == Choices()
        parts[_ATTRIBUTES] = None if usual else to_json(asdict(after.attribute_choices))
    return parts


def project_from(file: ProjectFile) -> Project:
    parts = file.read()
    with file.decoding():
        corpus = corpus_from(parts, file.version)
        if CHOICES not in parts:
            return Project(corpus, ModelSettings(language=corpus.language), blinding=_blinding_from(parts))
        choices = from_json(parts[CHOICES])
        choices |= {
            "settings": settings_from_json(choices["settings"]),
            "thresholds": dict(choices["thresholds"]),
            "unaveraged": frozenset(choices["unaveraged"]),
            "quoted": tuple(choices["quoted"]),
        }
        labels = tuple(
            Label(Phrase(*phrase), tuple(attributes), coder)
            for phrase, attributes, coder in from_json(parts.get(PHRASES, b"[]"))
        )
        attributes = Choices(**from_json(parts.get(_ATTRIBUTES, b"{}")))
        attributes = replace(attributes, inventory=attributes.inventory and tuple(attributes.inventory))
        choices |= {
            "phrase_labels": labels,
            "attribute_choices": attributes,
            "blinding": _blinding_from(parts),
        }
        audit = _audit_from(parts)
        if audit and (places := parts.get("audit/places")):
            lows, highs = unpacked(places, "<i8", (2, len(audit.frame)))
            return Project(corpus, shelved_audit=ShelvedAudit(audit, lows, highs), **choices)
        return Project(corpus, audit=audit, **choices)


def blinding_parts(before: Blinding, after: Blinding) -> Parts:
    parts: Parts = {part_name("seen", *sight): None for sight in before.seen.keys() - after.seen.keys()}
    for sight, spans in after.seen.items():
        if spans is not before.seen.get(sight):
            parts[part_name("seen", *sight)] = to_json(spans)
    return parts | {"coder": to_json([after.coder, after.blind])}


def _blinding_from(parts: Mapping[str, bytes]) -> Blinding:
    seen = {}
    for name, data in parts.items():
        if name.startswith("seen/"):
            viewer, answer, document = from_json(name.removeprefix("seen/").encode())
            seen[Sight(viewer, Answer(answer), document)] = tuple(map(tuple, from_json(data)))
    coder, blind = from_json(parts.get("coder", b"[null,false]"))
    return Blinding(coder, blind, seen)


def _choices(project: Project) -> bytes:
    choices = {f.name: getattr(project, f.name) for f in fields(project) if f.name not in _APART}
    return to_json(
        choices
        | {
            "settings": settings_to_json(project.settings),
            "thresholds": list(project.thresholds.items()),
            "unaveraged": sorted(project.unaveraged),
        }
    )


def _audit_parts(audit: Audit | None) -> Parts:
    if audit is None:
        return dict.fromkeys(("audit", "audit/predictions", "audit/frame"))
    outline = {"categories": audit.category_ids, "sentences": len(audit.frame), "seed": audit.seed}
    return {
        "audit": to_json(outline | {"rows": audit.rows.tolist()}),
        "audit/predictions": packed(audit.predictions, "<f2"),
        "audit/frame": packed(audit.frame, bool),
    }


def _audit_from(parts: Mapping[str, bytes]) -> Audit | None:
    if "audit" not in parts:
        return None
    outline = from_json(parts["audit"])
    shape = outline["sentences"], len(outline["categories"])
    return Audit(
        tuple(outline["categories"]),
        unpacked(parts["audit/predictions"], "<f2", shape),
        unpacked(parts["audit/frame"], bool, shape[:1]),
        np.array(outline["rows"], np.int64),
        outline["seed"],
    )

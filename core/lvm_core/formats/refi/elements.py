"""The names, identities and references of a project's XML elements, however a program spells them."""

from typing import Any


def tag_of(element: Any) -> str:
    return element.tag.rpartition("}")[2]


def guid_in(element: Any, attribute: str = "guid") -> str:
    return "" if element is None else element.get(attribute, "").strip("{} ").lower()


def name_of(element: Any, unnamed: str = "") -> str:
    return " ".join(element.get("name", "").split()) or unnamed


def referred_to(element: Any, reference: str) -> list[str]:
    return [guid_in(child, "targetGUID") for child in element.iterchildren(f"{{*}}{reference}")]


def description_of(element: Any) -> str:
    return next((child.text or "" for child in element.iterchildren("{*}Description")), "")

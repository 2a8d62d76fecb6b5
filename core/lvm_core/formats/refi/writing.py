"""The pieces from which REFI-QDA projects and codebooks are written."""

import uuid

from lvm_core.corpus.codebook import Category, Codebook, one_of_sets, outline
from lvm_core.corpus.colours import colour_of
from lvm_core.corpus.log import Acts, standing
from lvm_core.formats.documents.xml_text import element, escaped, start_tag
from lvm_core.formats.refi.project import EXAMPLES, ONE_OF, ORIGIN


def guid_of(kind: str, name: str) -> str:
    """The same from one export to the next, so that other programs can merge them."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{ORIGIN}/{kind}/{name}"))


def code_guid(category: Category) -> str:
    return guid_of("code", category.name)


def shown_passages(acts: Acts) -> tuple[Acts, Acts]:
    """What other programs see of a coder: the blind passages, and under a second name the informed ones."""
    latest = standing(acts)
    return standing(acts[~acts["informed"]]), latest[latest["informed"]]


def unless_empty(tag: str, content: str) -> str:
    """The schema allows no empty list."""
    return element(tag, content) if content else ""


def codes_xml(categories: Codebook) -> str:
    """The tree. The standard has no place for examples, so they end the description."""
    xml, open_codes = "", 0
    for column, depth in outline(categories):
        category = categories[column]
        examples = EXAMPLES + "; ".join(category.examples) if category.examples else ""
        description = "\n\n".join(filter(None, (category.definition, examples)))
        xml += "</Code>" * (open_codes - depth)
        xml += start_tag(
            "Code", guid=code_guid(category), name=category.name, isCodable="true", color=colour_of(category)
        )
        xml += unless_empty("Description", escaped(description))
        open_codes = depth + 1
    return unless_empty("Codes", xml + "</Code>" * open_codes)


def sets_xml(categories: Codebook, reference: str) -> str:
    """The "one of" sets. `reference` is the attribute for a member's GUID, which differs by schema."""
    sets = ""
    for name, columns in one_of_sets(categories).items():
        members = "".join(element("MemberCode", "", **{reference: code_guid(categories[c])}) for c in columns)
        sets += element("Set", members, guid=guid_of("set", name), name=ONE_OF + name)
    return unless_empty("Sets", sets)

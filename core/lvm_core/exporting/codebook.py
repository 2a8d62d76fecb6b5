"""Write a codebook as a table, or as a REFI-QDA codebook."""

from pathlib import Path

from lvm_core.corpus.codebook import Codebook, outline
from lvm_core.errors import InputError
from lvm_core.formats.documents.xml_text import DECLARATION, element
from lvm_core.formats.files import replacing
from lvm_core.formats.refi.project import ORIGIN
from lvm_core.formats.refi.writing import codes_xml, sets_xml
from lvm_core.formats.tabular.writing import TABLE_OUTPUTS, write_table

CODEBOOK_OUTPUTS = (*TABLE_OUTPUTS, ".qdc")


def write_codebook(path: Path, categories: Codebook) -> None:
    if not categories:
        raise InputError(f"{path.name}: there are no categories to write.")
    if path.suffix.lower() == ".qdc":
        content = codes_xml(categories) + sets_xml(categories, "guid")
        xml = element("CodeBook", content, xmlns="urn:QDA-XML:codebook:1.0", origin=ORIGIN)
        with replacing(path) as temporary:
            temporary.write_bytes(f"{DECLARATION}{xml}\n".encode())
    else:
        write_table(path, *codebook_table(categories))


def codebook_table(categories: Codebook) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """The header and the rows, with each parent straight before its descendants."""
    names: dict[int | None, str] = {category.id: category.name for category in categories}
    rows: list[tuple[str, ...]] = [
        (c.name, c.definition, "; ".join(c.examples), names.get(c.parent, ""), c.one_of, c.colour)
        for c in (categories[column] for column, _ in outline(categories))
    ]
    return ("category", "definition", "examples", "parent", "one of", "colour"), rows

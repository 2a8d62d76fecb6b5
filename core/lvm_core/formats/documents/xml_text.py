"""Write XML as text, which is many times quicker than building a tree."""

import re
from html import escape  # That of xml.sax imports an HTTP client.

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def escaped(text: str) -> str:
    plain = escape(fit_for_xml(text), quote=False)
    return plain.replace('"', "&quot;").replace("\n", "&#10;").replace("\r", "&#13;").replace("\t", "&#9;")


def start_tag(tag: str, **attributes: object) -> str:
    given = "".join(f' {name}="{escaped(str(value))}"' for name, value in attributes.items() if value != "")
    return f"<{tag}{given}>"


def element(tag: str, content: str = "", **attributes: object) -> str:
    return f"{start_tag(tag, **attributes)}{content}</{tag}>"

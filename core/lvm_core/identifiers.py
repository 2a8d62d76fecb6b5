"""Which variables point to a person or a place. Imports leave them out, and no report picks them."""

import re
import unicodedata
from collections.abc import Iterable

MIN_CODES = 5
"""Fewer values than this can all differ by chance."""
_SAMPLE = 2000

# Each pattern is searched in the heading's words.
_HEADINGS = {
    "e-mail addresses": r"\b(e ?mail\w*|courriel|correo)\b",
    "IP addresses": r"\bip( ?address)?$",
    "coordinates": r"latitud|longitud(?!inal)|\b(lat|lon|lng|gps|coord(inate)?s?|geo ?location)\b|^long$",
    "phone numbers": r"\b((tele|cell|mobile)?phone|tel|telefono?|fax)( (number|no|nr))?$|\bmobile n",
    "birth dates": r"birth ?da(te|y)|date of birth|\b(dob|geburtsdatum)\b|date de naissance|fecha de nac"
    r"|^(date )?(born|birth)( on)?$",
    "addresses": r"^((home|postal|street|mailing|your) )?(address|adresse|anschrift|direccion|street)\b"
    r"|\b(zip( ?code)?|post(al)? ?code|plz)\b",
    "names": r"\b(first|last|full|given|family|middle|sur|fore|nick|user|screen|vor|nach) ?name\b"
    r"|^((your|respondent|participant|interviewee|student|patient|contact|recipient)s? (s )?)?name$"
    r"|^(nom|prenom|nombre|apellidos?)$|\bis your name\b",
    "identity numbers": r"^(id|pid|uuid|guid|ssn)$|\b(uuid|ssn|passport|social security n\w+)$"
    r"|\b(respon\w+|participant|subject|case|user|worker|student|patient|person|panel|prolific|session)"
    r" ?(id|pid|number|no|nr)$|\bexternal (data )?reference",
}
_VALUES = {
    "e-mail addresses": r"[^@\s]+@[^@\s]+\.\w+",
    "IP addresses": r"(\d{1,3}\.){3}\d{1,3}|([0-9a-f]{0,4}:){3,7}[0-9a-f]{1,4}",
    "coordinates": r"\(?-?\d{1,2}\.\d{3,}[,; ]+-?\d{1,3}\.\d{3,}\)?|\d+°.*[nsew]",
    "phone numbers": r"\+\d[\d ()./-]{7,}|\(\d{2,5}\)[\d -]{6,}|\d{3}[ .-]\d{3}[ .-]\d{4}|0\d{2,4} ?\d{6,8}",
    "web addresses": r"https?://[^/\s]+/\S+",
}
_CODE = re.compile(r"\d{6,}|(?=.*\d)(?=.*[a-z])[\w-]+")


def identifier_kind(heading: str, values: Iterable[str]) -> str:
    """What an identifying variable holds, such as "e-mail addresses". Empty for any other variable.

    `values` has one entry for each respondent or document, so that codes show by never repeating.
    """
    words = _words(heading)
    for kind, pattern in _HEADINGS.items():
        if re.search(pattern, words):
            return kind
    given = [text for value in values if (text := value.strip().casefold())][:_SAMPLE]
    distinct = set(given)
    for kind, pattern in _VALUES.items():
        if 2 * sum(len(text) < 200 and bool(re.fullmatch(pattern, text)) for text in distinct) > len(
            distinct
        ):
            return kind
    if len(distinct) == len(given) >= MIN_CODES and all(map(_is_code, distinct)):
        return "identity numbers"
    return ""


def _words(heading: str) -> str:
    """In lower case and without accents, also where only capitals part them, as in RecipientFirstName."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(c))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", plain)
    return " ".join(re.findall(r"[^\W\d_]+", parted.casefold()))


def _is_code(text: str) -> bool:
    """Such as "r_3kq9" or "700123", but no period such as "2019q3" or "20190301"."""
    return len(text) < 80 and bool(_CODE.fullmatch(text)) and not re.match(r"(19|20)\d\d", text)

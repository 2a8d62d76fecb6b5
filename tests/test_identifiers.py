import pytest

from lvm_core.identifiers import identifier_kind


@pytest.mark.parametrize(
    ("heading", "values", "kind"),
    [
        ("RecipientFirstName", ["Ann"], "names"),
        ("Participant's name", ["Ann"], "names"),
        ("Prénom", ["Anne"], "names"),
        ("IPAddress", [], "IP addresses"),
        ("LocationLatitude", ["51.8444"], "coordinates"),
        ("Date of Birth", ["1970-01-02"], "birth dates"),
        ("ResponseId", ["R_0"], "identity numbers"),
        ("post_code", ["N1 9GU"], "addresses"),
        ("Q7", ["ann@example.org", "bob@example.org", "no", ""], "e-mail addresses"),
        ("Q8", ["+44 20 7946 0000", "555-010-0199"], "phone numbers"),
        ("where", ["51.8444, -0.2420"], "coordinates"),
        ("ref", [str(700100 + n) for n in range(9)], "identity numbers"),
        ("who", [f"P{n}" for n in range(9)], "identity numbers"),
        ("wave", ["w1", "w2", "w3", "w4", "w5"] * 2, ""),
        ("quarter", [f"{2010 + n}Q1" for n in range(9)], ""),
        ("date", [f"2020-01-0{n}" for n in range(1, 9)], ""),
        ("party name", ["Left", "Right"], ""),
        ("party id", ["Democrat", "Republican"], ""),
        ("type of address", ["inaugural", "farewell"], ""),
        ("age", [str(age) for age in range(20, 60)], ""),
        ("weight", ["0.8412", "1.2031", "1.0007"], ""),
        ("longitudinal", ["yes", "no"], ""),
    ],
)
def test_identifiers_are_known_by_their_heading_or_their_values(heading, values, kind):
    assert identifier_kind(heading, values) == kind

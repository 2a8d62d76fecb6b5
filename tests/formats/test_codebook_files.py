from dataclasses import replace

import pytest
from lxml import etree

from lvm_core.corpus.codebook import Category
from lvm_core.errors import InputError
from lvm_core.exporting.codebook import write_codebook
from lvm_core.importing.codebook import parse_codebook, read_codebook

TREE = (
    Category(0, "Values", "What <people> hold dear.\n\nIn two paragraphs.", "#112233"),
    Category(1, "Justice", "=what is due", "#445566", ("fair*", "equal pay"), 0, "Main value"),
    Category(2, "Rule of law", "", "#778899", ("court",), 1),
    Category(3, "Care", "Kindness 📌", "#aabbcc", (), 0, "Main value"),
    Category(4, "Other", "", "#ddeeff"),
)


def tree_of(categories):
    return {c.name: None if c.parent is None else categories[c.parent].name for c in categories}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".qdc"])
def test_a_codebook_comes_back_whole(suffix, tmp_path):
    write_codebook(tmp_path / f"book{suffix}", TREE[::-1])
    found = read_codebook(tmp_path / f"book{suffix}")
    assert tree_of(found) == tree_of(TREE)
    assert {replace(c, id=0, parent=None) for c in found} == {replace(c, id=0, parent=None) for c in TREE}


def test_a_written_codebook_passes_the_schema(tmp_path, shared_data):
    write_codebook(tmp_path / "book.qdc", TREE)
    etree.XMLSchema(file=shared_data / "refi-qda/Codebook.xsd").assertValid(
        etree.parse(tmp_path / "book.qdc")
    )


@pytest.mark.parametrize(
    ("name", "count", "children"), [("cap-sotu", 187, 166), ("annomi", 13, 8), ("valueeval", 20, 0)]
)
def test_published_codebooks(name, count, children, shared_data):
    found = read_codebook(shared_data / name / "codebook.csv")
    assert (len(found), sum(c.parent is not None for c in found)) == (count, children)


@pytest.mark.parametrize(
    "table",
    [
        "category,parent\nJustice,values \nValues,\nCare,Values.\n",
        "Our codebook\n\nCode;Description;Parent\nJustice;a;Values\nCare;b;Values\n",
        "Theme,Code,Definition\nValues,Justice,a\nValues,Care,b\n",
        "Category,Subcategory,Definition\nValues,,all\n,Justice,a\n,Care,b\n",
    ],
)
def test_trees_in_tables(table, save):
    found = read_codebook(save("book.csv", table))
    assert tree_of(found) == {"Values": None, "Justice": "Values", "Care": "Values"}


def test_namesakes_are_named_after_their_parents(save):
    found = read_codebook(save("book.csv", "category,parent\nOther,A\nOther,B\n"))
    assert [category.name for category in found] == ["A", "A > Other", "B", "B > Other"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.csv", "category,parent\nA,B\nB,A\n", "line 2: the parents of “A” go round"),
        ("b.csv", "category,definition\nA,one\na,two\n", "line 3: “a” is given twice"),
        ("b.csv", "category,definition\nA,one\n,two\n", "line 3: the category has no name"),
        ("b.csv", "x,y\n1,2\n", "needs a column “category”"),
        ("b.csv", "category\n" + "".join(f"c{n}\n" for n in range(501)), "501 categories"),
        ("b.dic", "%\n1\tcare\n%\nkind\t2\n", "line 4: “kind” needs the number"),
        ("b.dic", "kind\n", "between two lines"),
        ("b.png", "", "ends in one of"),
    ],
    ids=range(8),
)
def test_a_bad_codebook_is_explained(name, content, message, save):
    with pytest.raises(InputError, match=message):
        read_codebook(save(name, content))


def test_a_dictionary(save):
    text = "%\r\n01\tcare\r\n2   fair play\r\n%\r\n"
    text += "kind*\t01\r\n\r\nequal pay 1 2\r\ntitle 9\t2\r\nlike\t(2)2/1\r\n"
    assert [(c.name, c.examples) for c in read_codebook(save("words.dic", text))] == [
        ("care", ("kind*", "equal pay", "like")),
        ("fair play", ("equal pay", "title 9")),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Justice: What is due, to all.\nSelf-care: Rest.",
        "\n1. Justice – What is due, to all.\r\n\r\n2. Self-care – Rest.\r\n",
        "•\tJustice - What is due, to all.\n•\tSelf-care - Rest.",
        "- **Justice**: What is due, to all.\n- **Self-care:** Rest.",
        "Justice = What is due, to all.\nSelf-care = Rest.",
        "Justice: What is due,\n    to all.\nSelf-care: Rest.",
        "Justice\nWhat is due, to all.\n\nSelf-care\nRest.",
        "## Justice\n\nWhat is due, to all.\n\n## Self-care\n\nRest.",
        "Code: Justice\nDefinition: What is due, to all.\nCode: Self-care\nDefinition: Rest.",
        "Justice\tWhat is due, to all.\nSelf-care\tRest.\n",
        "1\tJustice\tWhat is due, to all.\n2\tSelf-care\tRest.\n",
        "Definition\tCode\nWhat is due, to all.\tJustice\nRest.\tSelf-care\n",
        'category,definition\nJustice,"What is due, to all."\nSelf-care,Rest.',
        "| Code | Meaning |\n|---|---|\n| Justice | What is due, to all. |\n| Self-care | Rest. |",
    ],
)
def test_pasted_definitions(text):
    assert [(c.name, c.definition, c.parent) for c in parse_codebook(text)] == [
        ("Justice", "What is due, to all.", None),
        ("Self-care", "Rest.", None),
    ]


@pytest.mark.parametrize("text", ["justice\ncare", "justice, care", "- justice\n- care"])
def test_pasted_names(text):
    assert [category.name for category in parse_codebook(text)] == ["justice", "care"]


@pytest.mark.parametrize(
    "text",
    [
        "Values\n\tJustice: due\n\tCare: kind\nOther: rest",
        "1. Values\n1.1 Justice: due\n1.2 Care: kind\n2. Other: rest",
        "- Values\n  - Justice\n  - Care\n- Other",
    ],
)
def test_a_pasted_tree(text):
    assert tree_of(parse_codebook(text)) == {
        "Values": None,
        "Justice": "Values",
        "Care": "Values",
        "Other": None,
    }


@pytest.mark.parametrize(
    "text",
    [
        "Justice: What is due.\nExamples: fair*, equal pay",
        "Justice: What is due. Examples: “fair*” and “equal pay”.",
        "Justice\tWhat is due.\tfair*; equal pay",
    ],
)
def test_pasted_examples(text):
    assert parse_codebook(text) == (Category(0, "Justice", "What is due.", examples=("fair*", "equal pay")),)


def test_pasted_names_may_hold_a_colon():
    found = parse_codebook("Power: dominance - Being in charge\nPower: resources - Having wealth")
    assert [category.name for category in found] == ["Power: dominance", "Power: resources"]

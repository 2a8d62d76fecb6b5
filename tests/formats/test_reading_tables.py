import csv
import io
import json

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lvm_core.errors import InputError
from lvm_core.formats import limits
from lvm_core.formats.tabular.tables import read_table

ROWS = [
    ["id", "party", "text", "justice", "None"],
    ["1", "Verts", "It’s <b>fair</b>, café; or not", "1", "0"],
    ["2", "NA", 'She said "no"\nand left.', "0", "1"],
    ["3", "NA", "None", "", "0"],
]


def spelled(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


CLEAN = spelled(ROWS)
SAVED = {
    "semicolons": spelled(ROWS, delimiter=";"),
    "tabs": spelled(ROWS, delimiter="\t"),
    "bars": spelled(ROWS, delimiter="|"),
    "all quoted": spelled(ROWS, quoting=csv.QUOTE_ALL),
    "byte-order mark": spelled(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "cp1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Our coding, 2024\n\n" + CLEAN,
    "title that is a heading": "Responses\n" + CLEAN,
    "padded title": spelled([["Text", "", "", "", ""], ["Coder:", "Ann", "", "", ""], *ROWS]),
    "two header rows": spelled([["About", "", "", "Values", ""], *ROWS]),
    "subheadings": spelled(
        [["id", "party", "text", "Values", ""], ["", "", "", "justice", "None"], *ROWS[1:]]
    ),
    "qualtrics": spelled([ROWS[0], ["No.", "Party?", "Why?", "", ""], ['{"ImportId":"a"}'] * 5, *ROWS[1:]]),
    "surveymonkey": spelled([ROWS[0], ["", "Response", "Open-Ended Response", "", ""], *ROWS[1:]]),
    "separator line": "sep=;\n" + spelled(ROWS, delimiter=";"),
    "empty rows": spelled([ROWS[0], [], ROWS[1], [""] * 5, *ROWS[2:], [" "]]),
    "empty column": spelled([[*row, ""] for row in ROWS]),
    "header case": CLEAN.replace("id,party,text", "ID,party,Text "),
    "header again": spelled([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "totals": CLEAN + ",,Total,1,1\n",
    "totals and shares": CLEAN + "Total,,,1,1\n%,,,50%,33%\n",
    "decimal ids": spelled([ROWS[0], *([f"{row[0]}.0", *row[1:]] for row in ROWS[1:])]),
    "decimals": CLEAN.replace(",1,0\n", ",1.0,0.0\n"),
    "words": CLEAN.replace(",1,0\n", ",Yes,FALSE\n").replace(",0,1\n", ",no,TRUE\n"),
    "R's missing": CLEAN.replace("None,,0", "None,NA,0"),
}


def check(corpus, codes):
    assert corpus.units.texts == [row[2] for row in ROWS[1:]]
    assert list(corpus.units.ids) == ["1", "2", "3"]
    assert corpus.variables == {"party": ["Verts", "NA", "NA"]}
    assert codes(corpus) == {"coder": {"justice": "10.", "None": "010"}}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way, read, codes):
    check(read(SAVED[way]).corpus, codes)


def test_a_workbook_with_numbers_a_title_and_a_sheet_of_notes(read, save, codes):
    rows = [[float(cell) if cell.isdigit() else cell for cell in row] for row in ROWS]
    sheets = {"Read me": [["These were coded in the spring."]], "Data": [["Title"], [], *rows]}
    corpus, summary = read(save("book.xlsx", sheets))
    check(corpus, codes)
    assert [(s.reason, list(s.places)) for s in summary.skipped] == [("above the header", [1])]


def test_a_title_above_sparse_crosses(read, save, codes):
    rows = [["Responses"], ["Answer", "a", "b"], ["One", "x"], ["Two"], ["Three"], ["Four", "", "x"]]
    assert codes(read(save("book.xlsx", {"Data": rows})).corpus) == {"coder": {"a": "1000", "b": "0001"}}


def test_json_lines(read, save, codes):
    records = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    records[0] |= {"id": 1, "justice": True}
    del records[2]["justice"]
    check(read(save("table.jsonl", "\n".join(map(json.dumps, records)))).corpus, codes)
    check(read(save("table.json", json.dumps(records, indent=2))).corpus, codes)


@pytest.mark.parametrize("way", ["tabs", "semicolons", "all quoted"])
def test_a_table_saved_as_txt(way, read, save, codes):
    check(read(save("table.txt", SAVED[way].encode("utf-16"))).corpus, codes)


def test_prose_about_text_is_no_table(read, save):
    assert len(read(save("a.txt", "Sound, text, and image\nAll count.")).corpus) == 2


def test_rs_row_numbers_shift_no_column(read, codes):
    corpus = read('"text","a"\n"1","One",0\n"2","Two",1\n').corpus
    assert (corpus.units.texts, codes(corpus)) == (["One", "Two"], {"coder": {"a": "01"}})


def test_an_answer_is_no_row_of_totals_and_a_total_no_category(read, codes):
    assert codes(read("text,a,Total\nGood,1,1\nAverage,0,0\n").corpus) == {"coder": {"a": "10"}}


@pytest.mark.parametrize(
    "sheet",
    [
        {"Codebook": [["ID", "Code", "Meaning"], [1, "justice", "What is due"]]},
        {"Sheet2": [["Code", "Definition", "Quote"], ["justice", "What is due", "It is fair."]]},
        {"READ ME": [["Column", "Meaning"], ["text", "What was said"], ["party", "Who said it"]]},
    ],
)
def test_a_sheet_that_explains_the_data_is_none(sheet, read, save, codes):
    corpus, summary = read(save("book.xlsx", {**sheet, "Data": ROWS}))
    check(corpus, codes)
    is_described = corpus.categories[0].definition == "What is due"
    assert is_described or summary.skipped[0].reason == "of a codebook or of notes"


def test_the_only_texts_are_read_whatever_their_sheet_is_called(read, save, codes):
    check(read(save("book.xlsx", {"Notes": ROWS, "Counts": [["a", "b"], [8, 9]]})).corpus, codes)


def test_merged_cells_and_hidden_sheets(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        sheet, hidden = workbook.add_worksheet(), workbook.add_worksheet("Old")
        sheet.write_row(2, 1, ["party", "text"])
        sheet.merge_range(3, 1, 4, 1, "Greens")
        sheet.write_column(3, 2, ["One.", "Two.", "Three."])
        hidden.write_column(0, 0, ["text", "Gone."])
        hidden.hide()
    corpus, summary = read(tmp_path / "book.xlsx")
    assert corpus.variables == {"party": ["Greens", "Greens", ""]}
    assert "skipped 1 sheet hidden (Old)" in summary.lines()[-1]


@pytest.mark.parametrize(
    "header", ["text\n", "Answer\n", "my_column\n", "# Made by us\n# in 2024\ntext\n", ""]
)
def test_one_column_keeps_its_commas_and_semicolons(header, read):
    lines = ["We want it all, now; or never.", "Fair, free; and open.", '"Yes," he said; no, she said.']
    corpus = read(header + "\n".join(lines) + '\n"Quoted, with ""marks"""\n').corpus
    assert corpus.units.texts == [*lines, 'Quoted, with "marks"']


@pytest.mark.parametrize("first", ['"Fair" is a word', '"An open quotation'])
def test_quotation_marks_in_tabs_without_quoting_are_text(first, read, save):
    path = save("table.tsv", f'id\ttext\ta\n1\t{first}\t1\n2\tMiddle\t0\n3\tIt ends"\t0\n')
    assert read(path).corpus.units.texts == [first, "Middle", 'It ends"']


def test_another_encoding_is_named(read):
    assert read("text\nСвобода важна\n".encode("cp1251"), encoding="cp1251").corpus.units.texts == [
        "Свобода важна"
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv: the file is empty"),
        ("a.csv", "text,a\n", "no rows with a text"),
        ("a.csv", "id,body,a\n1,We want it all now,1\n", "no column is called “text”.*\\s*--text body"),
        ("a.csv", "text,a\nOne,1\nTwo, and more,0\n", "a.csv, line 3: there are 3 cells"),
        ("a.csv", 'text,a\nOne,1\n"Two,0\nThree,1\n', "a.csv, line 3: a cell opens with a quotation mark"),
        ("a.csv", "text,a,a\nOne,1,0\n", "a.csv, line 2: the columns “a” and “a” have the same name"),
        ("a.csv", "text,a,a\nOne,x,x\nTwo,x,\n", "line 3: .* give each coder a sheet or a file"),
        ("a.csv", "text,Justice,category:justice\nOne,1,0\n", "name the same category"),
        ("a.csv", "text\n" + "word " * 10_001, "a.csv, line 2: a text has 50,004 characters"),
        ("a.csv", bytes(range(32)) * 9 + b"\xff", "a.csv: "),
        ("a.xlsx", "text\nOne\n", "a.xlsx: the file is damaged"),
        ("a.jsonl", '{"text": "One"}\n{"text": ', "a.jsonl, line 2: this is not valid JSON"),
        ("a.json", '[{"text": "One"},', "cut short"),
        ("a.jsonl", "[" * 5000 + "1", "must be an object"),
        ("a.doc", "anything", "Save it as .docx"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(name, content, message, read, save):
    with pytest.raises(InputError, match=message):
        read(save(name, content))


def test_a_stray_cell_in_the_far_corner_is_refused_plainly(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "One."])
        sheet.write("XFD1048576", "?")
    with pytest.raises(InputError, match="the cell XFD1048576 is filled"):
        read(tmp_path / "book.xlsx")


def test_a_wrong_encoding_is_named(read):
    with pytest.raises(InputError, match="not in utf-8"):
        read(CLEAN.encode("cp1252"), encoding="utf-8")
    with pytest.raises(InputError, match="no encoding called"):
        read(CLEAN, encoding="klingon")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="the limit is"):
        read(CLEAN)


CELLS = st.text(st.sampled_from('ab é📌,;|\t"\n'), min_size=1).map(lambda text: f"w{text}w")
IN_ONE_FOLDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@IN_ONE_FOLDER
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_whatever_the_csv_module_writes_is_read_back(save, rows, separator, encoding):
    path = save("any.csv", spelled([("text", "other"), *rows], delimiter=separator).encode(encoding))
    assert list(read_table(path, expected=["text"]).rows()) == rows


@settings(IN_ONE_FOLDER, max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            ["text", "id", "coder", "codes", "document", "p:a", "a", "x", "1", "0", *',,,;"\n\n[] ']
        )
    ),
    st.sampled_from(["", "text,a\n", "id,text,codes\n", "text,coder,a,p:a\n", "document,id,a\n"]),
)
def test_any_table_is_read_or_refused_plainly(read, pieces, header):
    try:
        corpus = read(header + "".join(pieces)).corpus
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert all(corpus.units.texts)

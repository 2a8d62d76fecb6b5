import zipfile

import numpy as np
import pytest
from lxml import etree
from python_calamine import CalamineWorkbook

from lvm_core.analysis.quotations import export_quotations
from lvm_core.corpus.building.builder import Anchor, CorpusBuilder
from lvm_core.errors import InputError
from lvm_core.formats.documents.word import WordFile
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import train_run

TABLE = """document,id,speaker,email,coder,text,fair,memo
talk,1,Kim,kim@example.org,Ann,📌 All get <b>equal</b> pay.,1,Irony?
talk,2,Lee,lee@example.org,Ann,=1+1,0,
talk,3,Lee,lee@example.org,Ann,<r>x</r>,0,
"""


@pytest.fixture
def corpus(read):
    builder = CorpusBuilder(read(TABLE, variables=("email",)).corpus)
    builder.add_passage("Ann", Anchor(0, 13, 18), 0, "")
    return builder.build("en")


def formatted(path, member, mark):
    with zipfile.ZipFile(path) as archive:
        runs = etree.fromstring(archive.read(member)).iter("{*}r")
    return [run.findtext("{*}t") for run in runs if run.find(f"{{*}}rPr/{{*}}{mark}") is not None]


def test_quotations_in_word(corpus, tmp_path):
    path = tmp_path / "out.docx"
    export_quotations(path, corpus, np.array([1, 0]), "Pay & work", hits=[(0, 23, 26)])
    assert WordFile(path).text().split("\n\n") == [
        "Pay & work",
        "2 sentences. Underlined: what a coder marked. Bold on yellow: what the search found.",
        "=1+1",
        "talk, Lee, sentence 2",
        "📌 All get <b>equal</b> pay.",
        "talk, Kim, sentence 1",
        "Codes by Ann: fair",
        "Memo: Irony?",
    ]
    assert [formatted(path, "word/document.xml", mark) for mark in "ub"] == [["equal"], ["pay"]]


def test_quotations_in_excel_leave_identifiers_behind(corpus, tmp_path):
    path = tmp_path / "out.xlsx"
    export_quotations(path, corpus, np.arange(3), "")
    assert CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        ["text", "document", "id", "speaker", "Codes by Ann", "Memo"],
        ["📌 All get <b>equal</b> pay.", "talk", "1", "Kim", "fair", "Irony?"],
        ["=1+1", "talk", "2", "Lee", "", ""],
        ["<r>x</r>", "talk", "3", "Lee", "", ""],
    ]
    assert formatted(path, "xl/worksheets/sheet1.xml", "u") == ["equal"]


def test_the_models_triggers_are_bold(read, tmp_path):
    rows = [f"d{n},Day {n} brought {'justice' if n % 2 else 'lunch'}.,{n % 2}" for n in range(80)]
    project = Project(read("\n".join(["document,text,fair", *rows])).corpus)
    results = Results(project, train_run(project))
    export_quotations(tmp_path / "out.docx", project.corpus, np.arange(4), "", results)
    assert formatted(tmp_path / "out.docx", "word/document.xml", "b") == ["justice", "justice"]


def test_no_quotations_and_a_wrong_suffix(corpus, tmp_path):
    for name in "out.docx", "out.xlsx":
        export_quotations(tmp_path / name, corpus, np.arange(0), "None")
    assert WordFile(tmp_path / "out.docx").text() == "None\n\n0 sentences."
    with pytest.raises(InputError, match="must end in"):
        export_quotations(tmp_path / "out.pdf", corpus, np.arange(1), "")

import csv
import zipfile

import pytest

from lvm_core.study.edits.memos import set_unit_memo


@pytest.fixture
def export(example, settle, answer, tmp_path):
    def write(action, name):
        answer(tmp_path / name)
        example.requested.emit(action)
        settle()
        return tmp_path / name

    return write


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_tables_of_documents_and_passages_and_a_task_for_a_language_model(example, export):
    corpus = example.corpus
    assert len(rows_of(export("export_documents", "documents.csv"))) == 20
    passages = sum(len(corpus.passages(coder)) for coder in corpus.codings)
    assert len(rows_of(export("export_passages", "passages.csv"))) == passages
    assert corpus.categories[0].definition in export("export_coding_task", "task.md").read_text("utf-8")


def test_quotations_of_a_blind_coder_hold_nobody_elses_answers(example, export):
    def written():
        with zipfile.ZipFile(export("export_list", "quotations.xlsx")) as workbook:
            return " ".join(workbook.read(name).decode() for name in workbook.namelist())

    example.apply(set_unit_memo(0, "A giveaway", "Lee"))
    assert all(word in written() for word in ("giveaway", "Coder A"))
    example.set_coding("Kim", blind=True)
    assert example.corpus.units.documents[0].name in (text := written())
    assert not any(word in text for word in ("giveaway", "Coder A", "model:"))

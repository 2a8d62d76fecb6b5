import pandas as pd
import pyreadstat
import pytest

from lvm_core.corpus.units import Unit
from lvm_core.errors import InputError


def test_qualtrics(read, case):
    corpus = read(case("qualtrics.csv")).corpus
    assert (len(corpus.units.documents), len(corpus), corpus.unit_name) == (120, 200, "answer")
    assert [category.name for category in corpus.categories] == ["fairness"]
    assert list(corpus.variables) == ["StartDate", "Status", "Finished", "age", "question"]
    assert corpus.variables["question"][:3] == ["Q1", "Q1", "Q2"]
    assert "RecipientEmail" in read(case("qualtrics.csv"), variables=("RecipientEmail",)).corpus.variables


def test_closed_questions_are_variables(read, case):
    corpus = read(case("yes-no-unsure.csv"), text=("Q3",)).corpus
    assert (len(corpus), corpus.unit_name, corpus.categories) == (60, "answer", ())
    assert {*corpus.variables["Q1"]} == {*corpus.variables["Q2"]} == {"Yes", "No", "Unsure"}


def test_codes_on_a_respondent_and_on_one_answer(read, codes, marked):
    table = "id,why,else,care,why_fair,fair (else)\n7,Pay. Rest.,Kids.,1,1,0\n8,,None.,0,,1\n"
    corpus = read(table, text=("why", "else")).corpus
    assert list(corpus.units.ids) == ["7:why", "7:else", "8:else"]
    assert codes(corpus) == {"coder": {"care": "110", "fair": "101"}}
    expected = [("care", "Pay. Rest. Kids."), ("fair", "None."), ("fair", "Pay. Rest.")]
    in_sentences = read(table, text=("why", "else"), unit=Unit.SENTENCE).corpus
    assert len(in_sentences) == 4
    for own in corpus, in_sentences:
        assert [(name, " ".join(text.split())) for _, name, text in marked(own)] == expected


def test_a_question_with_a_comma_names_its_column(read):
    assert read('n,"Why, then?"\n1,Because.\n', text=("Why", "then?")).corpus.units.texts == ["Because."]


def test_identifying_columns_are_left_out_of_any_table(read):
    corpus, summary = read("text,name,contact,lat\nOne,Lincoln,a@example.org,51.5\n")
    assert list(corpus.variables) == ["name"]
    assert [list(skipped.places) for skipped in summary.skipped] == [["contact"], ["lat"]]


def test_stata(read, case, codes):
    assert codes(read(case("answers.dta")).corpus) == {"coder": {"justice": "1010"}}


@pytest.mark.parametrize("suffix", [".sav", ".dta"])
def test_labels_and_missing_values(suffix, read, codes, tmp_path):
    refused = 99 if suffix == ".sav" else "a"
    data = {
        "open1": ["We want fair pay.", "Keep the school open.", "Nothing comes to mind."],
        "sex": [0, 1, refused],
        "care": [1, 2, refused],
        "fair": [0, 1, None],
    }
    labels = {"sex": {0: "male", 1: "female"}, "care": {1: "Mentioned", 2: "Not mentioned"}}
    missing = {
        "missing_ranges" if suffix == ".sav" else "missing_user_values": {"sex": [refused], "care": [refused]}
    }
    write = pyreadstat.write_sav if suffix == ".sav" else pyreadstat.write_dta
    write(
        pd.DataFrame(data),
        tmp_path / f"a{suffix}",
        column_labels={"open1": "What matters?"},
        variable_value_labels=labels,
        **missing,
    )
    corpus = read(tmp_path / f"a{suffix}").corpus
    assert corpus.variables == {"sex": ["male", "female", ""], "question": ["open1"] * 3}
    assert codes(corpus) == {"coder": {"care": "10.", "fair": "01."}}


def test_a_statistical_file_past_the_limit_or_damaged(read, case, save, monkeypatch):
    with pytest.raises(InputError, match=r"a\.sav: the SPSS or Stata file cannot be read"):
        read(save("a.sav", "text\nOne\n"))
    monkeypatch.setattr("lvm_core.formats.tabular.statistical.MAX_PACKED_CELLS", 9)
    with pytest.raises(InputError, match="more than 9 cells"):
        read(case("answers.dta"))


def test_an_export_keeps_whatever_variables_it_has(read):
    export = "\ufeffid,document,email,ResponseId,coder,text,Q1\n1,d,a@example.org,R_1,Ann,One,1\n"
    corpus = read(export).corpus
    assert (list(corpus.variables), corpus.categories[0].name) == (["email", "ResponseId"], "Q1")


def test_short_answers_count_where_the_program_calls_the_question_open(read):
    table = "Respondent ID,Do you own a car?,Anything else?\n,Response,Open-Ended Response\n"
    corpus = read(table + "11,Yes,no\n12,No,Better buses\n13,No,no\n").corpus
    assert (corpus.units.texts, corpus.categories) == (["no", "Better buses", "no"], ())


def test_beside_documents_an_answer_stays_whole(read, save):
    corpus = read(save("a.txt", "Go. Stay."), "answer,a\nPay. Rest.,1\n").corpus
    assert corpus.units.texts == ["Go.", "Stay.", "Pay. Rest."]


def test_spaces_after_the_commas_make_no_prose_of_a_survey(read):
    rows = "".join(f"R_{n}, {n}0, North, We would all like to see fair pay number {n}\n" for n in range(4))
    corpus = read("ResponseId, age, region, Q1\n" + rows, text=("Q1",)).corpus
    assert (len(corpus), corpus.variables["region"]) == (4, ["North"] * 4)

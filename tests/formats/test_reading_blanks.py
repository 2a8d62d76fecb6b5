"""A blank is "no" only where the coder has read the text and has no other way to say so."""

import numpy as np
import pytest

from lvm_core.importing.options import Blanks
from lvm_core.importing.unread import unread_stretches


def table(cells, size=40):
    return "document,text,a\n" + "".join(f"d{n // size},Text {n}.,{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize("read_documents", [range(7), range(21, 28), [1, 4, 9, 10, 17, 22, 27]])
def test_crosses_in_7_of_28_documents(read_documents, read):
    is_read = np.isin(np.arange(28 * 80) // 80, read_documents)
    has = (np.random.default_rng(0).random(len(is_read)) < 0.28) & is_read
    sheet = table(np.where(has, "x", ""), 80)
    corpus, summary = read(sheet)
    codes = corpus.training_codes()[:, 0]
    assert (codes[~is_read] == -1).all()
    assert codes[codes >= 0].mean() == pytest.approx(has[is_read].mean(), abs=0.01)
    assert "--blanks no" in summary.lines()[-1]
    assert (read(sheet, blanks=Blanks.NO).corpus.training_codes()[:, 0] == has).all()


@pytest.mark.parametrize("size", [1, 5, 40, 5000])
@pytest.mark.parametrize("rate", [0.005, 0.05, 0.3, 0.9])
def test_a_sheet_that_was_read_through_has_no_unread_stretch(rate, size):
    for seed in range(5):
        marks = np.random.default_rng(seed).random(5000) < rate
        assert not unread_stretches(marks, np.arange(5000) // size).any()


@pytest.mark.parametrize("size", [1, 5000])
def test_somebody_who_stopped(size):
    marks = (np.random.default_rng(0).random(5000) < 0.2) & (np.arange(5000) < 1000)
    assert (~unread_stretches(marks, np.arange(5000) // size)).sum() == pytest.approx(1000, abs=20)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1  1 01  1 1  ", "10010010010100"),
        ("0100010010" + "1  " * 12, "0100010010" + "100" * 12),
        ("111011    ", "111011...."),
        ("1 0  0 1 0", "1.0..0.1.0"),
    ],
    ids=["a stray 0", "zeros given up", "just begun", "a sample"],
)
def test_zeros_among_blanks(cells, expected, read, codes):
    assert codes(read(table(cells)).corpus)["coder"]["a"] == expected


def test_each_coder_has_a_way_of_their_own(read, codes):
    rows = "1,One,A,1\n2,Two,A,0\n3,Three,A,0\n4,Four,A,\n1,One,B,x\n2,Two,B,\n3,Three,B,x\n"
    assert codes(read("id,text,coder,a\n" + rows).corpus) == {"A": {"a": "100."}, "B": {"a": "101."}}


def test_missing_values_from_spss_in_a_workbook(read, case):
    corpus = read(case("spss-missing.xlsx")).corpus
    assert [category.name for category in corpus.categories] == ["justice", "freedom"]
    assert (corpus.training_codes() < 0).sum(axis=0).tolist() == [0, 10]

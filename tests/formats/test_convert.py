from contextlib import closing

import pytest

from lvm_core.exporting.corpus import write_corpus
from lvm_core.study.edits.codebook import rename_category
from lvm_core.study.project import Project
from lvm_core.study.study import Study

TABLE = "Title\nid;coder;body;female;a\n1;A;=One;1;x\n2;A;Two;0;\n"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".qdpx", ".lvmproj"])
def test_through_every_format_and_back(suffix, lvm, save, tmp_path):
    between, out, skipped = tmp_path / f"between{suffix}", tmp_path / "out.csv", tmp_path / "skipped.csv"
    options = "--text", "body", "--variables", "female", "--skipped", skipped
    status, output, remarks = lvm("convert", save("in.csv", TABLE), "--out", between, *options)
    assert (status, output) == (0, "")
    assert "categories: a; variables: female" in remarks
    assert skipped.read_text("utf-8-sig").splitlines()[1:] == ["in.csv,line 1,above the header"]
    assert lvm("convert", between, "--out", out)[0] == 0
    assert out.read_text("utf-8-sig").splitlines() == [
        "id,document,variable:female,coder,text,a",
        "1,1,1,A,'=One,1",
        "2,2,0,A,Two,0",
    ]


def test_bad_outputs_are_refused_and_inputs_kept(lvm, save, tmp_path):
    path = save("folder/in.csv", "text\nOne\n")
    for source, out, message in (
        (path, path, "one of the inputs"),
        (path.parent, path, "one of the inputs"),
        (path, tmp_path / "out.pdf", "must end in"),
        (path, tmp_path / "none" / "out.csv", "there is no folder"),
        (tmp_path / "none.csv", tmp_path / "out.csv", "no such file"),
    ):
        status, _, remarks = lvm("convert", source, "--out", out)
        assert (status, message in remarks) == (2, True)
    assert [file.read_bytes() for file in tmp_path.rglob("*.*")] == [b"text\nOne\n"]


def test_the_interviewer_is_offered_and_left_out(lvm, case, tmp_path):
    command = "convert", case("interview.txt"), "--unit", "turn", "--out", tmp_path / "out.csv"
    assert "--leave-out-speaker Interviewer" in lvm(*command)[2]
    assert "out.csv: 2 turns" in lvm(*command, "--leave-out-speaker", "interviewer")[2]
    assert "The speakers are: Interviewer, Respondent" in lvm(*command, "--leave-out-speaker", "Eve")[2]


def test_copies_of_a_project_merge_by_identity(read, codes, tmp_path):
    ours = read("id,text,coder,care\n1,One,Ann,1\n").corpus
    with closing(Study.new(Project(read("id,text,coder,care\n1,One,Bob,0\n").corpus))) as study:
        study.apply(rename_category(0, "kindness"))
        theirs = study.project.corpus
    for name, corpus in ("ours", ours), ("theirs", theirs):
        write_corpus(tmp_path / f"{name}.lvmproj", corpus)
    merged = read(tmp_path / "ours.lvmproj", tmp_path / "theirs.lvmproj").corpus
    assert [list(own.values()) for own in codes(merged).values()] == [["1"], ["0"]]


def test_a_doubt_names_its_option_and_still_ends_with_the_error(lvm, tmp_path):
    (tmp_path / "a.csv").write_text("text,fair\nOne.,e\nTwo.,0\nThree.,1\n", encoding="utf-8")
    status, _, err = lvm("convert", tmp_path / "a.csv", "--categories", "fair", "--out", tmp_path / "b.csv")
    assert (status, "--yes e" in err) == (2, True)
    assert err.splitlines()[-1].startswith("Error: a.csv, line 2")

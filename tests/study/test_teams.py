from contextlib import closing, suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lvm_core.corpus.passages import Memo
from lvm_core.errors import InputError
from lvm_core.study import teams
from lvm_core.study.blinding import Answer
from lvm_core.study.edits import codebook, coding, documents, variables
from lvm_core.study.edits.memos import set_memo, set_unit_memo
from lvm_core.study.study import Study
from tests.study.projects import project_of

CODES = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]] + [[-1] * 3] * 5


@pytest.fixture
def copies():
    with (
        closing(Study.new(start := project_of({"Ann": CODES}, 9))) as ours,
        closing(Study.new(start)) as theirs,
    ):
        yield ours, theirs


def apply(study, *edits):
    for edit in edits:
        study.apply(edit)


def merge(study, other, theirs_wins=False):
    preview = teams.preview_merge(study.project, other)
    study.apply(teams.merge_copy(other, {conflict.key: theirs_wins for conflict in preview.conflicts}))
    return preview


def view(corpus):
    """All that a corpus holds, whatever its order and its ids."""
    units, names = corpus.units, {category.id: category.identity for category in corpus.categories}
    identities = [document.identity for document in units.documents]
    places = [(identities[d], s) for d, s in zip(units.document_of, units.starts.tolist(), strict=True)]
    return {
        "categories": {
            c.identity: (c.name, c.definition, {*c.examples}, names.get(c.parent)) for c in corpus.categories
        },
        "documents": {d.identity: (d.name, d.left_out) for d in units.documents},
        "variables": {
            (name, *place, value)
            for name, own in corpus.variables.items()
            for place, value in zip(places, own, strict=True)
            if value
        },
        "memos": {
            (m.text, None if m.document is None else identities[m.document], m.start, names.get(m.category))
            for m in corpus.memos
        },
        "codes": {
            (coder, layer, *places[row], corpus.categories[column].identity): int(codes[row, column])
            for coder, own in corpus.codings.items()
            for layer, codes in (("blind", own.blind), ("latest", own.latest))
            for row, column in np.argwhere(codes >= 0)
        },
    }


def test_a_sent_copy_has_no_answers_and_comes_back_with_the_second_coders(copies, tmp_path):
    ours, _ = copies
    apply(ours, set_unit_memo(0, "Surely fair."), set_memo(Memo("Guidance", category=0)))
    chosen = teams.random_overlap(ours.project.corpus, 2, seed=0)
    teams.send_to_coder(ours.project, tmp_path / "bob.lvmproj", chosen, "Bob")
    assert chosen == [0, 1]
    assert b"Surely" not in (tmp_path / "bob.lvmproj").read_bytes()
    with closing(Study.open(tmp_path / "bob.lvmproj")) as bobs:
        sent = bobs.project
        assert (sent.blinding.coder, sent.blinding.blind, sent.corpus.codings, len(sent.corpus)) == (
            "Bob",
            True,
            {},
            6,
        )
        apply(bobs, coding.mark_passage(1, 0, 8, "Bob", 2, blind=True))
        bobs.note_seen(np.array([5]), Answer.MODEL)
    with pytest.raises(InputError, match="worked on"):
        teams.send_to_coder(ours.project, tmp_path / "bob.lvmproj", chosen)
    assert merge(ours, bobs.project) == (["Bob: new or revised codes on 1 sentence."], [])
    corpus = ours.project.corpus
    assert (len(corpus), len(corpus.memos), corpus.passages("Bob")[0][:4]) == (9, 2, (1, 0, 8, 2))
    assert ours.project.blinding.stays_blind(corpus, np.array([4, 5]), "Bob").tolist() == [True, False]


def test_a_renamed_category_stays_one_and_a_deleted_one_stays_away(copies):
    ours, theirs = copies
    apply(
        ours, codebook.rename_category(0, "just"), codebook.delete_category(2), codebook.add_category("fair")
    )
    apply(
        theirs,
        coding.set_code(5, "Bob", 0, True, blind=True),
        coding.set_code(0, "Ann", 0, False, blind=True),
    )
    apply(theirs, coding.set_code(2, "Ann", 1, True, blind=True))
    assert merge(ours, theirs.project).conflicts == []
    corpus = ours.project.corpus
    assert [category.name for category in corpus.categories] == ["just", "free", "fair"]
    assert corpus.training_codes()[[0, 2, 5]].tolist() == [[0, 0, -1], [0, 1, -1], [1, 0, -1]]


def test_new_codes_follow_a_category_that_the_other_copy_has_merged(copies):
    ours, theirs = copies
    apply(ours, codebook.merge_categories(0, 1), coding.set_code(0, "Ann", 1, False, blind=True))
    apply(theirs, coding.set_code(5, "Ann", 0, True, blind=True))
    assert merge(theirs, ours.project).conflicts == []
    assert theirs.project.corpus.training_codes()[:6, 0].tolist() == [0, 1, 0, 1, -1, 1]


@pytest.mark.parametrize("theirs_wins", [False, True])
def test_true_conflicts_wait_for_a_choice(copies, theirs_wins):
    ours, theirs = copies
    apply(
        ours,
        codebook.rename_category(0, "just"),
        coding.set_code(5, "Ann", 1, True, True),
        documents.delete_documents([2]),
    )
    apply(
        theirs,
        codebook.rename_category(0, "equal"),
        coding.set_no_value(5, "Ann", True),
        coding.set_no_value(8, "Bob", True),
    )
    before = ours.project
    with pytest.raises(InputError, match="choose one"):
        ours.apply(teams.merge_copy(theirs.project, {}))
    assert ours.project is before
    assert [conflict[2:] for conflict in merge(ours, theirs.project, theirs_wins).conflicts] == [
        ("just", "equal"),
        ("yes", "no"),
        ("deleted", "kept, with new codes"),
    ]
    corpus = ours.project.corpus
    found = corpus.categories[0].name, corpus.training_codes()[5, 1], len(corpus)
    assert found == (("equal", 0, 9) if theirs_wins else ("just", 1, 6))
    assert merge(ours, theirs.project) == ([], [])
    assert ours.project.corpus is corpus


def random_edit(project, random):
    corpus, pick = project.corpus, random.choice
    row, document = random.randrange(len(corpus)), random.randrange(len(corpus.units.documents))
    first, second, word = pick(corpus.categories).id, pick(corpus.categories).id, pick("abcd")
    coder, flag, blind = pick(["Ann", "Bob"]), pick([True, False]), pick([True, True, False])
    rare = [
        codebook.add_category(word),
        codebook.rename_category(first, word),
        codebook.define_category(first, word),
        codebook.set_examples(first, [word]),
        documents.rename_document(document, word),
        variables.set_values("party", {document: word}),
        set_unit_memo(row, word * flag),
        *[codebook.delete_category(first), codebook.merge_categories(first, second)]
        * (len(corpus.categories) > 2),
        *[documents.delete_documents([document])] * (len(corpus.units.documents) > 2),
    ]
    common = [
        coding.set_code(row, coder, first, flag, blind),
        coding.mark_passage(document, 0, 8, coder, first, blind),
    ]
    return pick(pick([rare, common]))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=True))
def test_two_copies_edited_at_random_agree_after_merging_in_either_order(random):
    start = project_of({"Ann": CODES}, 9)
    with closing(Study.new(start)) as ours, closing(Study.new(start)) as theirs:
        for study in [ours, theirs] * 6:
            with suppress(InputError):
                study.apply(random_edit(study.project, random))
        first, second, base = ours.project, theirs.project, view(start.corpus)["codes"]
        merge(ours, second, theirs_wins=False)
        merge(theirs, first, theirs_wins=True)
        merged = view(ours.project.corpus)
        assert merged == view(theirs.project.corpus)
        own, other = view(first.corpus)["codes"], view(second.corpus)["codes"]
        for codes, opposed in (own, {}), (other, own):
            for key, value in codes.items():
                stands = key[2] in merged["documents"] and key[4] in merged["categories"]
                if stands and base.get(key) != value and not (key not in base and key in opposed):
                    assert merged["codes"][key] >= value  # A merge of categories may add a yes.
        settled = ours.project
        assert merge(ours, second) == ([], [])
        assert ours.project is settled

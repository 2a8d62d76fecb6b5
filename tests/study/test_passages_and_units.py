import re
from contextlib import closing, suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lvm_core.corpus.building.builder import Anchor, CorpusBuilder
from lvm_core.corpus.building.parts import split_documents
from lvm_core.corpus.codebook import Category, lineage
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus
from lvm_core.corpus.log import MARK, READ
from lvm_core.corpus.units import Document, Unit
from lvm_core.errors import InputError
from lvm_core.study.edits import codebook, coding, documents, variables
from lvm_core.study.edits import settings as edits
from lvm_core.study.project import Project
from lvm_core.study.study import Study
from tests.study.projects import contents, edited, project_of

TURNS = ["Is it fair? Tell me.", "It is 📌 fair. We are free.\nAll of us.", "And then?", "Nothing more."]
TREE = (
    Category(0, "value"),
    Category(1, "fair", parent=0, one_of="kind"),
    Category(2, "free", parent=0, one_of="kind"),
    Category(3, "other"),
)


def interview(unit=Unit.TURN):
    builder = CorpusBuilder(Corpus(categories=TREE))
    for name in "ab":
        rows = builder.add_rows([name] * 4, [f"{name}{n}" for n in range(4)], TURNS, str, Unit.TURN)
        builder.set_variable("speaker", rows, ["Q", "R", "Q", "R"])
    return Project(builder.build("en", unit=unit))


def marked(project, coder="Ann", blind=False):
    texts = [document.text for document in project.corpus.units.documents]
    passages = project.corpus.passages(coder, blind=blind)
    return [(texts[p.document][p.start : p.end], p.category) for p in passages]


def mark(words, category, blind=True, document=0):
    start = "\n".join(TURNS).index(words)
    return coding.mark_passage(document, start, start + len(words), "Ann", category, blind)


@pytest.mark.parametrize(
    ("unit", "texts", "speakers"),
    [
        (Unit.SENTENCE, ["Is it fair?", "Tell me.", "It is 📌 fair.", "We are free.", "All of us."], "QQRRR"),
        (Unit.PARAGRAPH, [TURNS[0], "It is 📌 fair. We are free.", "All of us."], "QRR"),
        (Unit.TURN, TURNS, "QRQR"),
        (Unit.DOCUMENT, ["\n".join(TURNS)], [""]),
    ],
)
def test_each_unit_is_cut_from_the_same_parts(unit, texts, speakers):
    corpus = interview().corpus.in_unit(unit)
    assert corpus.units.texts[: len(texts)] == texts
    assert corpus.variables["speaker"][: len(texts)] == list(speakers)
    assert len({*corpus.units.ids}) == len(corpus)


def test_a_phrase_stays_a_phrase_and_finds_its_sentence():
    project = edited(interview(), mark(" are free", 2), documents.set_unit(Unit.SENTENCE))
    assert marked(project) == [("are free", 2)]
    assert project.corpus.scoring_codes()[:6].tolist() == [[-1] * 4] * 2 + [
        [0] * 4,
        [1, 0, 1, 0],
        [0] * 4,
        [-1] * 4,
    ]
    pieces = project.corpus.training_pieces()
    assert np.array(pieces[1:]).T.tolist() == [[3, 0, 3, 11], [3, 2, 3, 11]]


def test_a_code_on_a_turn_is_one_passage_over_its_sentences():
    project = edited(interview(), coding.set_code(1, "Ann", 3, True, True), documents.set_unit(Unit.SENTENCE))
    pieces = project.corpus.training_pieces()
    assert (pieces.row.tolist(), len({*pieces.passage.tolist()})) == ([2, 3, 4], 1)
    assert marked(edited(project, coding.set_code(3, "Ann", 3, False, True))) == [
        ("It is 📌 fair.", 3),
        ("All of us.", 3),
    ]


def test_a_larger_unit_is_no_only_once_all_of_it_is_read():
    project = edited(interview(Unit.SENTENCE), coding.mark_read([0, 1, 2], "Ann", True))
    assert project.corpus.in_unit(Unit.TURN).scoring_codes()[:2, 0].tolist() == [0, -1]


def test_a_set_holds_one_code_and_a_parent_follows_its_children():
    project = edited(interview(), mark("fair. We", 1), coding.set_code(1, "Ann", 2, True, True))
    assert (marked(project), project.corpus.scoring_codes()[1].tolist()) == ([(TURNS[1], 2)], [1, 0, 1, 0])
    assert marked(edited(project, mark("free", 2))) == [("free", 2)]
    assert marked(edited(project, coding.set_code(1, "Ann", 0, False, True))) == []


def test_withdrawing_a_passage_with_the_model_in_view_keeps_the_blind_one():
    project = edited(interview(), mark("free", 2), coding.unmark_passage(0, 43, 44, "Ann", 2, blind=False))
    assert (marked(project), marked(project, blind=True)) == ([], [("free", 2)])


def test_a_speaker_who_is_left_out_is_in_no_unit_and_comes_back_with_their_codes():
    coded = edited(interview(), mark("Tell", 3))
    project = edited(coded, documents.set_speaker_left_out("q", True), documents.set_unit(Unit.DOCUMENT))
    assert project.corpus.units.texts[0].split() == f"{TURNS[1]} {TURNS[3]}".split()
    assert (project.corpus.variables, project.corpus.scoring_codes().max()) == ({"speaker": ["R", "R"]}, -1)
    back = edited(project, documents.set_speaker_left_out("Q", False), documents.set_unit(Unit.TURN))
    assert contents(back) == contents(coded)


def test_splitting_and_joining_undo_each_other():
    start = interview(Unit.SENTENCE)
    project = edited(start, documents.split_sentence(0, 5), documents.join_with_next(3))
    assert project.corpus.units.texts[:4] == ["Is it", "fair?", "Tell me.", "It is 📌 fair. We are free."]
    with pytest.raises(InputError, match="another speaker"):
        edited(project, documents.join_with_next(2))
    back = edited(project, documents.join_with_next(0), documents.split_sentence(0, 35))
    assert contents(back) == contents(start)


def test_an_audit_waits_while_the_unit_is_another_and_loses_what_is_deleted():
    project = edited(
        project_of(), edits.start_audit(np.arange(18).reshape(6, 3) / 32, 6, 0), edits.set_quoted(4, True)
    )
    other = edited(project, documents.set_unit(Unit.DOCUMENT))
    assert (other.audit, other.quoted) == (None, (1,))
    back = edited(other, documents.delete_documents([0]), documents.set_unit(Unit.SENTENCE))
    assert (back.audit.predictions[:, 0] * 32).tolist() == [9, 12, 15]
    assert back.audit.rows.tolist() == [row - 3 for row in project.audit.rows if row >= 3]


def test_a_passage_from_a_file_takes_the_place_of_the_code_on_its_row():
    builder = CorpusBuilder(interview().corpus)
    builder.add_codes(
        "Ann", np.array([0, 1]), np.arange(4), Coding.of(np.int8([[0, 0, 0, 1], [1, 0, 1, 0]])), "a"
    )
    whole = builder.build("en")
    for own in builder, CorpusBuilder(whole):
        own.add_passage("ann", Anchor(1, 21, 25), 2, "spans.csv", memo="Sure.")
        project = Project(own.build("en"))
        assert [pair for pair in marked(project) if pair[1]] == [(TURNS[0], 3), ("free", 2)]
        assert project.corpus.passages("Ann")[-1].memo == "Sure."
        assert project.corpus.in_unit(Unit.SENTENCE).scoring_codes()[:5, 2].tolist() == [0, 0, 0, 1, 0]
    builder.add_passage("Ann", Anchor("a", 0, 2), 2, "spans.csv")
    with pytest.raises(InputError, match=r"spans\.csv: coder “Ann” marked “free” in “a0”"):
        builder.build("en")


def test_variables_come_from_names_and_numbers_go_into_bands():
    project = edited(
        project_of(sentences=3, per_document=1),
        *map(documents.rename_document, range(3), ["2010_barack_obama_d", "2001_george_w_bush_r", "notes"]),
        variables.from_names(["year", "president", "party"]),
        variables.band("year", "period", [2005, 2000]),
    )
    assert project.corpus.variables == {
        "year": ["2010", "2001", ""],
        "president": ["barack obama", "george w bush", ""],
        "party": ["d", "r", ""],
        "period": ["2005 and over", "2000 to 2004", ""],
    }


def test_a_renamed_document_keeps_its_identity_and_no_trace_of_its_name(tmp_path):
    project = Project(Corpus(split_documents([Document("Maria Lopez", "One. Two.")], "en")))
    with closing(Study.new(project)) as study:
        study.save_as(tmp_path / "a.lvmproj")
        units = study.apply(documents.rename_document(0, "P01")).corpus.units
    assert (units.ids, units.identity_of(0)) == (["P01:1", "P01:2"], project.corpus.units.identity_of(0))
    assert b"Lopez" not in (tmp_path / "a.lvmproj").read_bytes()


def recomputed(corpus, coder, blind):
    """The codes by the rule itself, one character at a time."""
    acts = [act for act in corpus.codings[coder].log.acts.tolist() if not (blind and act[5])]
    last = {act[:3]: act[4] for act in sorted(acts, key=lambda act: act[5]) if act[4] != READ}
    table = []
    for low, text in zip(corpus.units.lows.tolist(), corpus.units.texts, strict=True):
        letters = [low + found.start() for found in re.finditer(r"\w", text)]

        def code(category, letters=letters):
            family = [c.id for c in corpus.categories if category in lineage(corpus.categories, c.id)]
            passages = [key for key, kind in last.items() if kind == MARK and key[2] in family]
            if any(start <= letter < end for start, end, _ in passages for letter in letters):
                return 1
            readings = [act for act in acts if act[4] == READ and act[2] <= category <= act[3]]
            children = [code(c.id) for c in corpus.categories if c.parent == category]
            read = all(any(act[0] <= letter < act[1] for act in readings) for letter in letters)
            return 0 if read or (children and min(children) == 0) else -1

        table.append([code(category.id) for category in corpus.categories])
    return table


WORDS = [found.span() for found in re.finditer(r"\w+", "\n".join(TURNS))]


def random_edit(project, random):
    """With whether it may change any passage."""
    corpus, pick = project.corpus, random.choice
    row, document = random.randrange(len(corpus) or 1), random.randrange(len(corpus.units.documents))
    first, second = (pick(corpus.categories).id for _ in range(2))
    (start, _), (_, end) = sorted([pick(WORDS), pick(WORDS)])
    coder, flag, blind = pick(["Ann", "Bob"]), pick([True, True, False]), pick([True, True, False])
    recutting = [
        documents.set_unit(pick(list(Unit))),
        documents.set_unit(Unit.SENTENCE),
        documents.split_sentence(document, start),
        documents.leave_out(document, start, min(end, start + 12)),
        documents.bring_back(document, start, end),
        documents.set_speaker_left_out("Q", flag),
        documents.rename_document(document, f"name {start}"),
        codebook.add_category(f"new {start}", parent=pick([None, first])),
        codebook.move_category(first, pick([None, second]), second),
        *[documents.join_with_next(row), coding.mark_read([row], coder, blind)] * bool(len(corpus)),
    ]
    recoding = [
        coding.mark_passage(document, start, end, coder, first, blind),
        coding.mark_passage(document, *pick(WORDS), coder, first, blind),
        coding.unmark_passage(document, start, end, coder, first, blind),
        *[coding.set_code(row, coder, first, flag, blind), coding.answer([row], coder, first, flag, blind)]
        * bool(len(corpus)),
        *[codebook.merge_categories(first, second)] * (len(corpus.categories) > 3),
    ]
    return (pick(recoding), True) if random.random() < 0.55 else (pick(recutting), False)


def all_passages(project):
    corpus = project.corpus
    return {
        p[:5]
        for coder in corpus.codings
        for blind in (False, True)
        for p in corpus.passages(coder, blind=blind)
    }


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=True))
def test_no_edit_change_of_unit_or_undo_loses_a_passage_or_misderives_a_code(tmp_path_factory, random):
    path = tmp_path_factory.mktemp("study") / "a.lvmproj"
    with closing(Study.new(interview())) as study:
        study.save_as(path)
        states = [contents(study.project) | {"passages": all_passages(study.project)}]
        for _ in range(25):
            before = study.project
            if states[1:] and random.random() < 0.15:
                states.pop()
                assert contents(study.undo()) | {"passages": all_passages(study.project)} == states[-1]
                continue
            edit, recodes = random_edit(before, random)
            with suppress(InputError):
                study.apply(edit)
            corpus = study.project.corpus
            for coder, own in corpus.codings.items():
                assert own.latest_of(np.arange(len(corpus))).tolist() == recomputed(corpus, coder, False)
                assert own.blind.tolist() == recomputed(corpus, coder, True)
            assert recodes or all_passages(study.project) == all_passages(before)
            if study.project is not before:
                states.append(contents(study.project) | {"passages": all_passages(study.project)})
    with closing(Study.open(path)) as study:
        assert contents(study.project) | {"passages": all_passages(study.project)} == states[-1]

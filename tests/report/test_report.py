import re
from dataclasses import replace

import krippendorff
import numpy as np
import pytest
from lxml import html
from sklearn.metrics import f1_score

from lvm_core.analysis.groups import compare_groups
from lvm_core.analysis.model_coders import model_coder
from lvm_core.corpus.building.parts import join_sentences
from lvm_core.corpus.codebook import Category
from lvm_core.corpus.coding import Coding
from lvm_core.corpus.corpus import Corpus, Unit
from lvm_core.exporting.coded_table import write_coded_table
from lvm_core.report.document import ReportOptions, write_report
from lvm_core.report.excerpts import excerpts_of
from lvm_core.report.methods import data_hash
from lvm_core.study.edits import codebook as edits_codebook
from lvm_core.study.edits import coding as edits_coding
from lvm_core.study.edits import settings as edits
from lvm_core.study.edits.memos import set_unit_memo
from lvm_core.study.opening import open_example, store_run
from lvm_core.study.project import Project
from lvm_core.study.results import Results
from lvm_core.study.run import apply_model, train_run
from lvm_core.study.study import Study
from lvm_core.tables.table import number_cell
from tests.evaluation.corpora import planted
from tests.study.projects import edited

TEXTS = ["It’s <b>fair</b> to qqshare", "Let 📌 qqpeople be free", "The qqrain fell", "A qqfair day"]
TRUTH = np.array([[1, 0], [0, 1], [0, 0], [0, 0]] * 40, np.int8)


@pytest.fixture(scope="module")
def project():
    """Every word of the corpus that a report could give away starts with "qq". Half of it is coded."""
    rows = range(len(TRUTH))
    texts = [f"{TEXTS[row % 4]} qq{row}." for row in rows]
    sentences = join_sentences(
        texts, [f"qqdocument {row // 8}" for row in rows], [f"qq{row}" for row in rows]
    )
    first = np.where(np.arange(160)[:, None] < 80, TRUTH, -1).astype(np.int8)
    first[[3, 10], 0] = 1
    second = np.where(np.arange(160)[:, None] < 48, TRUTH, -1).astype(np.int8)
    variables = {
        "party": ["<i>left</i>" if row // 8 % 2 else "right" for row in rows],
        "year": [str(2000 + row // 40) for row in rows],
        "question": [f"what do you qqthink of {row // 80}" for row in rows],
    }
    categories = Category(0, "justice <script>", "Fair & <em>square</em>"), Category(1, "freedom")
    return Project(Corpus(sentences, categories, {"A": Coding.of(first), "B": Coding.of(second)}, variables))


@pytest.fixture(scope="module")
def run(project):
    return train_run(project)


@pytest.fixture
def page_of(tmp_path):
    def write(project, run, **options):
        write_report(tmp_path / "report.html", project, run, ReportOptions("A <study>", **options))
        return html.parse(tmp_path / "report.html").getroot()

    return write


def text_of(page, section):
    return " ".join(page.get_element_by_id(section).text_content().split())


def test_the_report_states_the_held_out_scores_and_needs_no_other_file(project, run, page_of):
    page = page_of(project, run)
    f1 = f1_score(project.corpus.scoring_codes()[:80], Results(project, run).predicted[:80], average="macro")
    assert 0.5 < f1 < 1
    for statement in (
        f"macro-averaged F1 of {f1:.2f}",
        "5 folds by document",
        "seed 0",
        "2 coders on 80 sentences",
    ):
        assert statement in text_of(page, "methods")
    assert "tuned" not in page.text_content().lower()
    assert "calibrated on the blind hand codes" in text_of(page, "groups")
    assert f"numpy {np.__version__}" in text_of(page, "methods")
    assert "Kappa" in text_of(page, "agreement")
    assert len(page.find_class("time")) == 2
    assert page.xpath("//@src | //@href | //script") == []


def test_users_text_stays_text_and_highlights_keep_their_place(project, run, page_of):
    page = page_of(edited(project, edits.set_quoted(0, True), edits.set_quoted(1, True)), run)
    first, second = page.iter("blockquote")
    assert [first.text_content(), second.text_content()] == project.corpus.units.texts[:2]
    assert "free" in [mark.text for mark in second.iter("mark")]
    assert page.xpath("//em | //section//i | //blockquote//b") == []
    assert page.findtext(".//h1") == "A <study>"


def test_no_text_leaves_out_every_word_of_the_corpus(project, page_of):
    changed = edited(
        project, edits.set_quoted(0, True), set_unit_memo(0, "qqmemo"), edits.ignore_word(0, "qqshare")
    )
    run = train_run(changed)
    leaks = [
        set(re.findall("qq[a-z]+", html.tostring(page_of(changed, run, with_text=own), encoding="unicode")))
        for own in (True, False)
    ]
    assert leaks == [{"qqshare", "qqmemo", "qqdocument", "qqthink"}, set()]


def test_a_run_that_is_out_of_date_is_not_what_gets_described(project, run, page_of):
    changed = edited(project, edits.set_folds(2), edits_coding.correct(3, "A", 0, False))
    methods = text_of(page_of(replace(changed, revision=1), run), "methods")
    assert "2 folds by document" in methods
    assert "in view on 1 sentence" in methods


def test_the_papers_protocol_is_described_with_the_priors_that_were_used(project, page_of):
    settings = replace(project.settings, paper=True, alpha=0.2, gamma=0.8, stop_words=frozenset({"the"}))
    methods = text_of(page_of(replace(project, settings=settings), None), "methods")
    for statement in "Porter", "1 stop word", "thresholds of 0.5", "alpha = 0.2, gamma = 0.8":
        assert statement in methods


def test_a_loaded_model_is_reported_with_its_own_categories_and_no_scores(project, run, page_of):
    uncoded = project.with_corpus(categories=(), codings={})
    page = page_of(uncoded, apply_model(run.model, uncoded.corpus.units))
    assert "trained on other data" in text_of(page, "methods")
    assert "unknown" in text_of(page, "scores")
    mean = run.model.scorer.predict_proba(uncoded.corpus.units.texts)[:, 1].mean()
    assert re.search(rf"unchecked suggestions.* freedom\* {mean:.1%}", text_of(page, "groups"))


def test_a_report_from_the_codebook_alone_calls_its_codes_suggestions(project, page_of):
    page = page_of(project.with_corpus(codings={}), None)
    for statement in "from the codebook alone", "codes are suggestions", "All shares are rough":
        assert statement in text_of(page, "methods")
    assert "F1 of" not in page.text_content()
    assert "No model was trained" in text_of(
        page_of(project.with_corpus(codings={}, categories=()), None), "scores"
    )


def test_a_report_picks_no_identifier_and_without_text_no_variable(project, run, page_of):
    people = np.arange(160) // 8
    variables = {
        "party": project.corpus.variables["party"],
        "contact": [f"qqp{person % 4}@example.org" for person in people],
        "Latitude": [f"51.84{person % 4}7" for person in people],
    }
    project = project.with_corpus(variables=variables)
    usual, bare, named = (
        page_of(project, run, **options).text_content()
        for options in ({}, {"with_text": False}, {"with_text": False, "comparisons": [["party"]]})
    )
    assert ["By party" in text for text in (usual, bare, named)] == [True, False, True]
    assert not re.search(r"example\.org|51\.84", usual + bare + named)
    assert "contact" not in bare + named


def test_the_methods_name_the_true_unit_and_no_documents_that_were_never_given(
    lvm, project, page_of, tmp_path
):
    page = page_of(Project(project.corpus.in_unit(Unit.DOCUMENT)), None, with_text=False)
    assert "The unit of analysis was the document" in text_of(page, "methods")
    assert "sentence " not in page.text_content().lower()
    rows = [f"It is {'fair' if row % 2 else 'late'} {row}.,{row % 2}" for row in range(30)]
    (tmp_path / "coded.csv").write_text("\n".join(["text,fair", *rows]), encoding="utf-8")
    lvm("report", tmp_path / "coded.csv", "--out", tmp_path / "out.html")
    methods = text_of(html.parse(tmp_path / "out.html").getroot(), "methods")
    assert "5 folds by sentence" in methods
    assert not re.search("by document|whole documents|30 documents", methods)


def test_an_imported_model_gets_scores_and_the_verdict_of_three_coders(page_of):
    corpus = planted(coders=["A", "B", "C", "model:chat"])
    page = page_of(Project(corpus), None, imported="model:chat")
    assert "Yes: it does about as well as 3 of the 3 coders." in text_of(page, "agreement")
    assert "passed the alternative-annotator test" in text_of(page, "methods")
    assert "Scores of model:chat" in text_of(page, "scores")


def test_the_hash_follows_the_codes_and_not_the_notes(project):
    noted, recoded = (
        edited(project, edit) for edit in (set_unit_memo(0, "x"), edits_coding.settle(0, 0, False))
    )
    assert data_hash(project.corpus) == data_hash(noted.corpus) != data_hash(recoded.corpus)


def test_the_command_uses_an_open_projects_settings_rules_and_audit(project, lvm, tmp_path):
    study, out = Study.new(project), tmp_path / "out.html"
    study.save_as(tmp_path / "mine.lvmproj")
    for edit in edits.set_folds(3), edits.ignore_word(0, "qqshare"), edits.set_threshold(1, 0.35):
        study.apply(edit)
    run = store_run(study, train_run(study.project))
    rows = study.apply(edits.start_audit(run.probabilities, 40, seed=7)).audit.rows
    study.apply(edits_coding.mark_read(rows, "A", blind=True))
    saved = study.path.read_bytes()
    assert lvm("report", study.path, "--out", out, "--by", "Party")[0] == 0
    assert study.path.read_bytes() == saved
    study.close()
    page = html.parse(out).getroot()
    for statement in (
        "3 folds",
        "freedom (0.35)",
        "ignore 1 word",
        "tuned",
        "(seed 7) of 40 from the 80",
        "these documents only",
    ):
        assert statement in text_of(page, "methods")
    assert "Hand-set" in text_of(page, "scores")
    assert "Corrected by an audit of 40" in text_of(page, "groups")
    assert [heading.text for heading in page.iter("h3")] == ["The whole corpus", "By party", "By document"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "age"], "no variable"),
        (["--model", "svm-words"], "comparison only"),
        (["--folds", "1"], "2 folds"),
        (["--group", "sentence"], "keeps documents whole"),
    ],
)
def test_the_command_refuses_plainly(lvm, tmp_path, options, message):
    (tmp_path / "coded.csv").write_text("text,fair\nIt is fair.,1\nIt rains.,0\n", encoding="utf-8")
    status, _, error = lvm("report", tmp_path / "coded.csv", "--out", tmp_path / "out.html", *options)
    assert (status, message in error, (tmp_path / "out.html").exists()) == (2, True, False)


def test_the_command_reports_the_smallest_table(lvm, tmp_path):
    (tmp_path / "coded.csv").write_text("text,fair,rare\nIt is fair.,1,0\nIt rains.,0,0\n", encoding="utf-8")
    assert lvm("report", tmp_path / "coded.csv", "--out", tmp_path / "out.html")[0] == 0
    page = html.parse(tmp_path / "out.html").getroot()
    assert "undefined" in text_of(page, "scores")
    assert not re.search(r"\bnan\b", html.tostring(page, encoding="unicode"))


def test_a_category_that_nobody_coded_has_no_share(project):
    project = edited(project, edits_codebook.add_category("honour"))
    results = Results(project, train_run(project))
    assert results.known.tolist() == [True, True, False]
    assert np.isnan(compare_groups(project, model_coder(project, results)).shares.value[0]).tolist() == [
        False,
        False,
        True,
    ]
    assert "Not learned, because no sentence is coded for them: honour." in results.description()


def test_the_headline_of_a_single_document_is_marked_as_optimistic(page_of):
    text = page_of(Project(planted(documents=1, length=200, coders="AB")), None).text_content()
    assert "Macro-F1, optimistic" in text
    assert text.count("The scores are optimistic") == 3  # In the methods, the agreement and the scores.


def test_the_methods_claim_no_tuning_of_a_loaded_model(project, page_of):
    model = train_run(edited(project, edits.ignore_word(0, "fair"))).model
    text = page_of(project, apply_model(model, project.corpus.units)).text_content()
    assert "threshold came with the model" in text
    assert "scores are tuned" not in text


def test_an_imported_models_probabilities_survive_an_export(project, run):
    imported = Coding.of(TRUTH, TRUTH * 0.75)
    project = project.with_corpus(codings={**project.corpus.codings, "model:other": imported})
    exported = Results(project, run).coded_corpus().codings["model:other"]
    assert np.array_equal(exported.probabilities, imported.probabilities)


def test_a_table_of_predictions_gets_its_shares_marked_as_rough(lvm, tmp_path):
    table, out = tmp_path / "codes.csv", tmp_path / "report.html"
    rows = zip("aaaabb", "100011", strict=True)
    lines = [f"Sentence {n}.,{party},model:lvm,{code},{code}" for n, (party, code) in enumerate(rows)]
    table.write_text("\n".join(["text,party,coder,fair,p:fair", *lines]))
    status, _, err = lvm("report", table, "--out", out)
    assert (status, "does not use" in err) == (0, False)
    page = html.parse(out).getroot()
    assert "fair* 25.0% 100.0%" in text_of(page, "groups")
    assert "no interval and no difference" in text_of(page, "groups")
    assert "imported from a file (“model:lvm”)" in text_of(page, "methods")


def test_the_methods_give_the_coders_reliability(project, run, page_of):
    first = [project.corpus.codings[coder].blind[:48, 0] for coder in "AB"]
    alpha = krippendorff.alpha(first, level_of_measurement="nominal")
    methods = text_of(page_of(project, run), "methods")
    assert "On the 48 sentences that several coders coded blind" in methods
    assert f"alpha was between {alpha:.2f} and 1.00" in methods


def test_the_command_takes_the_folds_and_the_preset_of_evaluate(project, lvm, tmp_path):
    table, out = tmp_path / "coded.csv", tmp_path / "report.html"
    write_coded_table(table, project.corpus)
    lvm("report", table, "--out", out, "--folds", "documents", "--group", "document", "--preset", "paper")
    methods = text_of(html.parse(out).getroot(), "methods")
    assert "10 folds by document" in methods
    assert "that paper's protocol" in methods


@pytest.mark.parametrize(
    ("figures", "text"),
    [
        ((-0.03, -0.06, -0.001), "−0.03 (−0.06 to −0.00)"),
        ((-0.03, -0.06, 0.001), "−0.03 (−0.06 to +0.00)"),
        ((-0.001, -0.06, 1e-17), "0.00 (−0.06 to 0.00)"),
    ],
)
def test_the_end_of_an_interval_shows_which_side_of_zero_it_is_on(figures, text):
    assert str(number_cell(*figures, form="+.2f")) == text


def test_an_example_passage_marks_one_category_and_a_chosen_one_marks_all():
    study, run = open_example()
    study.close(discard=True)
    results = Results(study.project, run)

    def marked(passage):
        return {category for fragment in passage.fragments for category, _ in fragment.triggers}

    examples = excerpts_of(study.project, results)
    assert [len(marked(passage)) for passage in examples] == [1] * 6
    assert set().union(*map(marked, examples)) == set(results.categories)
    row = int((results.predicted.sum(axis=1) == 2).argmax())
    [chosen] = excerpts_of(edited(study.project, edits.set_quoted(row, True)), results)
    assert marked(chosen) == {results.categories[column] for column in np.flatnonzero(results.predicted[row])}

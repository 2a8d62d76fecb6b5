import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from lvm_core.attributes import learned
from lvm_core.attributes.counting import count_relations
from lvm_core.attributes.evidence import sightings
from lvm_core.attributes.labelling import ascriptions, label_phrases
from lvm_core.attributes.labels import Label, relabelled, truth_of, wordnet_gold
from lvm_core.attributes.lexicon import named_inventory
from lvm_core.attributes.methods import CORPUS_METHODS, Setup, make_selector
from lvm_core.attributes.phrases import Phrase
from lvm_core.attributes.topics import topic_probabilities, usual_topics
from lvm_core.encoder.encoder import load_encoder
from lvm_core.errors import InputError
from lvm_core.evaluation.attributes import LOOK_UP, WITHOUT_WORDNET, evaluate_methods, kappas
from lvm_core.formats.tabular.phrases import read_inventory, read_labels
from lvm_core.progress import SILENT, Cancelled, Progress
from tests.encoder.real import require_encoder

TEXT = "A red color. A red color. The color of the car. A high speed. The speed of the car. The car's speed."


@cache
def wordnet_selector():
    return make_selector(Setup("wordnet"))


def phrase(text):
    return Phrase(*text.split())


def labelled(text, attributes, coder=""):
    return Label(phrase(text), tuple(attributes.split()), coder)


@pytest.fixture(scope="module")
def small():
    return {"counts": count_relations([TEXT]), "inventory": ("colour", "speed", "size")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hot tea", ("temperature",)),
        ("hot debate", ("emotionality",)),
        ("Hotter debates", ("emotionality",)),
        ("short hair", ("length",)),
        ("short holiday", ("duration",)),
        ("hot xyzzy", ("temperature",)),
        ("better jobs", ("quality",)),
        ("federal government", ()),
        ("xyzzy tea", ()),
    ],
)
def test_wordnet(text, expected):
    assert wordnet_selector().answers([phrase(text)])[0].selected == expected


def test_the_default_loads_no_heavy_library():
    code = (
        "import sys; from lvm_core.attributes.labelling import label_phrases; label_phrases(['hot tea']);"
        "sys.exit(bool({'nltk', 'textblob', 'onnxruntime', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_ascriptions_join_a_nouns_forms():
    groups = ascriptions(
        label_phrases(["Hot tea.", "No phrase.", "The teas were cold, said the federal judge."])
    )
    assert {key: [found.sentence for found in own] for key, own in groups.items()} == {
        ("temperature", "tea"): [0, 2]
    }


def test_count_vectors_and_their_evidence(small):
    setup = Setup("dependencies", **small)
    analysis = make_selector(setup).analyse(phrase("red cars"))
    assert (analysis.adjective.tolist(), analysis.noun.tolist()) == ([2, 0, 0], [1, 2, 0])
    assert analysis.answer == (("colour",), ("colour",))
    assert sightings(setup, analysis.phrase, ["colour"]) == [
        ("colour", "red colour", 2),
        ("colour", "colour of car", 1),
    ]


@pytest.mark.parametrize("method", CORPUS_METHODS)
@pytest.mark.parametrize("compose", ["add", "multiply"])
def test_what_the_corpus_lacks_is_never_selected(small, method, compose):
    answers = make_selector(Setup(method, compose, **small)).answers(
        [phrase("xyzzy plugh"), phrase("high car")]
    )
    assert answers[0] == ((), ())
    assert answers[1].ranked[0] == "speed"
    assert "size" not in answers[1].ranked
    nothing = make_selector(Setup(method, compose, counts=small["counts"], inventory=("xyzzy", "plugh")))
    assert nothing.answers([phrase("red car")]) == [((), ())]


def test_topics_smooth_over_a_gap_and_are_seeded():
    counts = np.kron(np.eye(2), np.full((4, 3), 20)).astype(np.float32)
    counts[0, 0] = 0
    probabilities = topic_probabilities(counts, 2, 0, SILENT)
    assert probabilities.sum(axis=0) == pytest.approx(1, abs=1e-4)
    assert probabilities[0, 0] == pytest.approx(40 / 220, abs=0.01)
    assert probabilities[4, 0] < 0.01
    assert np.array_equal(probabilities, topic_probabilities(counts, 2, 0, SILENT))
    assert (usual_topics(10), usual_topics(206)) == (42, 400)


def test_topics_can_be_cancelled(small):
    def cancel(done, _):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        make_selector(Setup("c-lda", **small), Progress(cancel))


def test_left_out_predictions_equal_refitting():
    points = np.random.default_rng(0).normal(size=(8, 3))
    kernel, targets = points @ points.T, np.eye(2)[[0, 1] * 4]
    refitted = KernelRidge(alpha=learned._RIDGE).fit(points[1:], targets[1:]).predict(points[:1])
    assert learned._fit_ridge(kernel, targets)[1][:1] == pytest.approx(refitted)


def test_learned_takes_the_users_own_scheme():
    scheme = {"fair": "Justice", "cheap": "Cost", "federal": "none"}
    labels = [
        labelled(f"{word} {noun}", name) for word, name in scheme.items() for noun in ("law", "tax", "plan")
    ]
    answers = make_selector(Setup("learned", labels=labels)).answers(
        [Phrase(word, "deal") for word in scheme]
    )
    assert [answer.selected for answer in answers] == [("Justice",), ("Cost",), ()]


def test_the_truth_among_coders():
    labels = [
        labelled("hot soup", "taste", "Bo"),
        labelled("Hot soups", "Temperature", "al"),
        labelled("hot soup", "Taste", "Al"),
        labelled("big car", "size", "Al"),
        labelled("big car", "none", "consensus"),
        labelled("red car", "color", "model:x"),
    ]
    assert truth_of(labels, ["temperature"]) == {
        phrase("hot soup"): ("taste", "temperature"),
        phrase("big car"): ("none",),
    }
    assert relabelled(labels, [labelled("hot soup", "", "AL")]) == (labels[0], *labels[3:])


def test_kappa_equals_scikit_learns():
    given = np.random.default_rng(0).choice(["size", "age", "none"], (2, 40))
    labels = [
        labelled(f"big n{n}", name, coder)
        for coder, own in zip("AB", given, strict=True)
        for n, name in enumerate(own)
    ]
    (kappa,) = kappas([*labels, labelled("only one", "size", "A")])
    assert (kappa.phrases, kappa.value) == (40, pytest.approx(cohen_kappa_score(*given)))


def test_scores_equal_scikit_learns():
    labels, core = [*wordnet_gold(), labelled("big deal", "none")], named_inventory("core")
    evaluation = evaluate_methods(labels, Setup(inventory=core), ["patterns"])
    assert len(evaluation.truth) + len(evaluation.outside) == len(truth_of(labels))
    for trial in evaluation.trials:
        truth = [[name in right for name in core] for right in evaluation.truth.values()]
        selected = [[name in answer.selected for name in core] for answer in trial.answers]
        expected = precision_recall_fscore_support(truth, selected, average="micro")[:3]
        assert tuple(evaluation.scores(trial).micro) == pytest.approx(expected)
        assert len(evaluation.wrong(trial)) == sum(a != b for a, b in zip(truth, selected, strict=True))
    assert 0 < evaluation.sparse.sum() < len(evaluation.truth)
    assert evaluation.scores(evaluation.trials[0], evaluation.sparse).micro.recall == 0


def test_no_tested_phrase_is_learned_from(small):
    labels = [labelled(f"a{number} thing", f"kind{number}") for number in range(12)]
    setup = Setup(counts=small["counts"])
    evaluation = evaluate_methods(labels, setup, ["learned"])
    assert evaluation.unseen.all()
    assert not any(evaluation.first_choices(trial).any() for trial in evaluation.trials)
    with pytest.raises(InputError, match="also under test"):
        evaluate_methods(labels, Setup(labels=labels), ["learned"])


def test_inventories_are_spelt_as_in_heiplas(shared_data):
    given = {
        name: set(read_inventory(str(shared_data / f"heiplas/inventory-{name}.txt")))
        for name in ("core", "property", "all")
    }
    assert set(named_inventory("core")) == given["core"]
    assert set(named_inventory("property")) == given["property"]
    assert set(named_inventory("all")) > given["all"]


@pytest.mark.parametrize(("name", "least"), [("core", 0.45), ("property", 0.12)])
def test_c_lda_on_heiplas(shared_data, name, least):
    labels = read_labels(shared_data / "heiplas/dev.csv").labels
    evaluation = evaluate_methods(labels, Setup(inventory=named_inventory(name)), ["c-lda"])
    assert evaluation.scores(evaluation.trials[0]).micro.f1 >= least


def test_learned_on_heiplas(shared_data):
    require_encoder()
    labels = read_labels(shared_data / "heiplas/dev.csv").labels
    setup = Setup(labels=[label for n, label in enumerate(labels) if n % 4], encoder=load_encoder())
    evaluation = evaluate_methods(labels[::4], setup, ["learned"])
    accuracy = {trial.method: evaluation.first_choices(trial).mean() for trial in evaluation.trials}
    assert accuracy["learned"] > accuracy[WITHOUT_WORDNET] > accuracy[LOOK_UP] + 0.12

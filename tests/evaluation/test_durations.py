import pytest

from lvm_core.evaluation.comparison import Design
from lvm_core.evaluation.durations import expected_seconds, roughly
from lvm_core.models.catalogue import KINDS
from lvm_core.models.settings import ModelSettings
from tests.evaluation.corpora import planted


def test_every_model_has_an_estimate_that_grows_with_the_folds():
    corpus, models = planted(40, 100), [ModelSettings(name) for name in KINDS if name != "dictionary"]
    few, many = (expected_seconds(corpus, models, Design(count)) for count in (2, None))
    assert all(0 < short < long for short, long in zip(few, many, strict=True))


def test_sweeping_by_the_sampler_is_announced_as_far_slower():
    models = [ModelSettings("lvm-gibbs", paper=True, sweep_by_sampler=sampled) for sampled in (False, True)]
    usual, sampled = expected_seconds(planted(), models, Design())
    assert sampled > 15 * usual


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(2, "a few seconds"), (44, "about 40 seconds"), (100, "about 2 minutes"), (260_000, "about 3 days")],
)
def test_waits_are_rounded(seconds, words):
    assert roughly(seconds) == words

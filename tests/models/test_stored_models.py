"""Model files as each format version wrote them, from the planted corpus. Never write them again."""

from pathlib import Path

import numpy as np
import pytest

from lvm_core.formats.model_file import model_from_bytes, model_to_bytes, read_model
from lvm_core.models.catalogue import kind_of
from tests.encoder.real import require_encoder
from tests.models.planted import CATEGORIES

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.lvm"))


TEXTS = ["The river money garden lemon.", "The cloud post office violin.", "The cloud office post violin."]
FIRST_RELEASE = {
    "version-1-lvm": [[0.81447, 0.02776, 0.01593], [0.06741, 0.01094, 0.83922], [0.05957, 0.01389, 0.13335]],
    "version-1-lvm-context": [
        [0.99171, 0.00212, 0.0011],
        [0.00333, 0.00163, 0.96352],
        [0.0036, 0.00162, 0.02079],
    ],
}
"""The probabilities that the release which wrote them gave."""


@pytest.fixture(params=SAMPLES, ids=lambda path: path.stem)
def path(request):
    if kind_of(read_model(request.param).settings.name).needs_encoder:
        require_encoder()
    return request.param


def test_a_stored_model_still_codes_the_planted_words(path):
    model = read_model(path)
    assert [category.name for category in model.categories] == [category.name for category in CATEGORIES]
    assert model.predict(TEXTS).astype(int).tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 0]]
    if expected := FIRST_RELEASE.get(path.stem):
        # The encoder's arithmetic differs a little between processors.
        tolerance = 0.01 if kind_of(model.settings.name).needs_encoder else 1e-5
        np.testing.assert_allclose(model.scorer.predict_proba(TEXTS), expected, atol=tolerance)
        assert model.settings.edition == 1


def test_saved_again_it_has_its_stems_in_alphabetical_order(path):
    model = read_model(path)
    again = model_from_bytes(model_to_bytes(model), "memory")
    state = again.word_scorer.state()
    stems = state.get("vocabulary", state)["stems"]
    assert stems == sorted(stems)
    assert (again.predict(TEXTS) == model.predict(TEXTS)).all()
    np.testing.assert_allclose(
        again.scorer.predict_proba(TEXTS), model.scorer.predict_proba(TEXTS), atol=1e-6
    )

import pytest

import run


@pytest.fixture
def index(monkeypatch):
    """A package index that lacks some libraries. It gives the installs that succeeded."""

    def without(*lacking):
        done = []

        def pip(*arguments, quietly=False):
            whole = "--editable" in arguments and "--no-deps" not in arguments
            if (whole and lacking) or any(run.name_of(argument) in lacking for argument in arguments):
                return False
            done.extend(() if quietly else arguments)
            return True

        monkeypatch.setattr(run, "pip", pip)
        return done

    return without


def test_without_the_encoders_runtime_the_rest_is_installed(index, capsys):
    installed = index("onnxruntime")
    run.install_libraries("test")
    assert {"numba", "pytest", "."} <= {*map(run.name_of, installed)}
    assert "There is no onnxruntime for Python 3." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("lacking", "cause"),
    [
        (("pip",), "needs a connection"),
        (("sentencex", "onnxruntime"), "no ready-built sentencex for Python 3"),
    ],
)
def test_a_failure_names_its_true_cause(index, lacking, cause):
    index(*lacking)
    with pytest.raises(SystemExit, match=cause):
        run.install_libraries("")

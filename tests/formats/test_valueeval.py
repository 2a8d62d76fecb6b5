import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from lvm_core.errors import InputError
from lvm_core.folders import cache_folder
from lvm_core.importing import valueeval


@pytest.fixture
def serve(monkeypatch):
    """Call it with a folder for its address on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    servers = []

    def start(folder):
        servers.append(HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def small(save, tmp_path, monkeypatch):
    monkeypatch.setattr(valueeval, "PARTS", {"training": 2, "validation": 2})
    monkeypatch.setattr(valueeval, "CATEGORY_COUNT", 1)
    for part in "training", "validation":
        arguments = "".join(f"{part}{n}\tBan it\tagainst\tIt is good {n}\n" for n in range(2))
        save(f"arguments-{part}.tsv", "Argument ID\tConclusion\tStance\tPremise\n" + arguments)
        save(f"labels-{part}.tsv", f"Argument ID\tFace\n{part}0\t0\n{part}1\t1\n")
    save("value-categories.json", json.dumps({"Face": {"Be known": [], "Be liked": []}}))
    return tmp_path


def test_it_is_downloaded_once(small, serve, codes):
    address = serve(small)
    corpus = valueeval.fetch_valueeval(address=address).corpus
    assert (codes(corpus), corpus.categories[0].definition) == (
        {"coder": {"Face": "0101"}},
        "Be known; Be liked.",
    )
    assert len(valueeval.fetch_valueeval(address=address + "gone/").corpus) == 4


@pytest.mark.parametrize(
    "content", [None, "<html>Come back later</html>", "Argument ID\tFace\ntraining0\t0\n"]
)
def test_a_missing_wrong_or_short_file_is_refused_and_not_kept(content, small, serve, save):
    (small / "labels-training.tsv").unlink()
    if content:
        save("labels-training.tsv", content)
    with pytest.raises(InputError, match="not ValueEval" if content else "could not be downloaded"):
        valueeval.fetch_valueeval(address=serve(small))
    assert not any(cache_folder().iterdir())


def test_the_real_files(shared_data, serve):
    corpus = valueeval.fetch_valueeval(address=serve(shared_data / "valueeval/original")).corpus
    assert (len(corpus), len(corpus.categories), corpus.variables["part"].count("validation")) == (
        7289,
        20,
        1896,
    )

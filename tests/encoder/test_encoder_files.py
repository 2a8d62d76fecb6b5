"""Downloads, from a stand-in for Hugging Face on this computer."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import typer
from huggingface_hub import constants

from lvm_core.cli.download import ensure_encoder
from lvm_core.encoder.choices import NAMED
from lvm_core.encoder.encoder import encoding_seconds, load_encoder
from lvm_core.encoder.files import EncoderMissing, download, download_size, is_present, locate
from lvm_core.errors import InputError
from lvm_core.progress import Cancelled, Progress

NAME = "someone/encoder"
FILES = {"tokenizer.json": b"{}", "onnx/model.onnx": bytes(2_000_000)}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        content = FILES.get(self.path.removeprefix(f"/{NAME}/resolve/").partition("/")[2])
        self.send_response(404 if content is None else 200)
        content = content or b""
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.handle_error = [], lambda *_: None
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    yield server
    server.shutdown()
    server.server_close()
    thread.join()


def test_nothing_is_fetched_unasked(hub):
    assert not is_present()
    assert download_size() == 23_684_031
    for name in NAMED:
        assert download_size(name) > 20_000_000
        with pytest.raises(EncoderMissing):
            load_encoder(name)
    assert encoding_seconds("large", ["A sentence."]) > 0
    assert hub.requests == []


def test_a_download_reports_progress_and_happens_once(hub):
    assert download_size(NAME) == 2_000_002
    shares = []
    download(NAME, Progress(lambda done, _: shares.append(done)))
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert [path.read_bytes() for path in locate(NAME)[0][:2]] == list(FILES.values())
    hub.requests.clear()
    download(NAME)
    ensure_encoder(NAME)
    assert hub.requests == []


def test_a_cancelled_download_leaves_no_encoder_and_can_be_repeated():
    def report(done, _message):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        download(NAME, Progress(report))
    assert not is_present(NAME)
    download(NAME)
    assert locate(NAME)[0].network.read_bytes() == FILES["onnx/model.onnx"]


@pytest.mark.parametrize("name", ["", NAME])
def test_offline_is_said_plainly(name, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"internet connection.*“lvm” needs no download"):
        download(name)


def test_names_and_folders_without_an_encoder(tmp_path):
    with pytest.raises(InputError, match="not an encoder"):
        download("someone/else")
    with pytest.raises(InputError, match="holds no encoder"):
        download(str(tmp_path))
    with pytest.raises(InputError, match="neither a folder nor a name"):
        download(str(tmp_path / "absent"))


def test_a_script_is_told_the_size(capsys):
    ensure_encoder(NAME)
    printed = capsys.readouterr()
    assert "(2 MB)" in printed.err
    assert printed.out == ""
    assert is_present(NAME)


def test_at_a_terminal_no_means_no(hub, monkeypatch):
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    questions = []
    monkeypatch.setattr(typer, "confirm", lambda question, **_: questions.append(question))
    with pytest.raises(InputError, match="not downloaded"):
        ensure_encoder()
    assert "(24 MB)" in questions[0]
    assert hub.requests == []


def test_without_onnxruntime_nothing_is_fetched_and_attributes_still_work():
    script = """
import sys
sys.modules["onnxruntime"] = None
from lvm_core.attributes.prepared import Choices, prepare
from lvm_core.encoder import encoder, files
assert not files.is_present() and prepare(Choices(), ()).setup.encoder is None
for use in files.download, files.download_size, encoder.load_encoder:
    try:
        use()
    except files.InputError as error:
        assert "lacks onnxruntime" in str(error)
    else:
        sys.exit(1)
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})

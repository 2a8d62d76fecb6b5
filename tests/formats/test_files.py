from pathlib import Path

import pytest

from lvm_core.errors import InputError
from lvm_core.formats.files import check_output, replacing


def deny(*_):
    raise PermissionError(13, "Permission denied")


def test_an_output_that_is_open_elsewhere_is_refused_before_the_work(save, monkeypatch):
    path = save("out.xlsx", "old")
    monkeypatch.setattr(Path, "open", deny)
    with pytest.raises(InputError, match="Close it in any other program"):
        check_output(path)


def test_an_output_that_was_opened_meanwhile_stays_whole(save, monkeypatch):
    path = save("out.xlsx", "old")
    monkeypatch.setattr(Path, "replace", deny)
    with pytest.raises(InputError, match="Close it in any other program"), replacing(path) as temporary:
        temporary.write_text("new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]

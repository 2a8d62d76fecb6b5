"""Fetch the encoder for a command that needs it."""

import sys

import typer

from lvm_core.cli.console import progress_bar, remark
from lvm_core.encoder.files import download, download_size, is_present, title_of
from lvm_core.errors import InputError


def ensure_encoder(name: str = "") -> None:
    """Ask at a terminal. In a script nobody can answer, and naming a model that needs it was the request."""
    if is_present(name):
        return
    need = f"This needs the encoder {title_of(name)} from Hugging Face ({download_size(name) / 1e6:,.0f} MB)."
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        remark(f"{need} Downloading it, once. None of your text is sent.")
    elif not typer.confirm(f"{need} None of your text is sent. Download it?", default=True, err=True):
        raise InputError("The encoder was not downloaded. The model “lvm” needs no download.")
    with progress_bar("Downloading the encoder") as progress:
        download(name, progress)

"""Find an encoder's files on this computer, or fetch them from Hugging Face when asked to.

An encoder's name is one of those in `choices`, a Hugging Face name or a folder.
"""

import errno
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from lvm_core.encoder.choices import NAMED, SMALL, named
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Cancelled, Progress

DEFAULT_ENCODER = NAMED[SMALL].repository
_EXPORTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_FILE_SETS = (
    *(("tokenizer.json", export) for export in _EXPORTS),
    ("tokenizer.json", "model.safetensors", "config.json"),
)
"""Each makes an encoder. In order of preference."""
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_DISK_ERRORS = (errno.ENOSPC, errno.EACCES, errno.EROFS)
_NEEDS = "An encoder needs tokenizer.json, and either model.onnx or model.safetensors with config.json"


class EncoderMissing(InputError):
    """The encoder is not on this computer. Ask the user, then `download` it and try again."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The encoder {title_of(name)} has not been downloaded to this computer.")
        self.name = name


class EncoderFiles(NamedTuple):
    tokenizer: Path
    network: Path
    configuration: Path | None = None
    """Only where the network is bare weights."""


def title_of(name: str) -> str:
    """The name to cite."""
    choice = named(name)
    return choice.repository if choice else name


def locate(name: str = "") -> EncoderFiles:
    """Never uses the network."""
    on_hub = named(name) or (_HUB_NAME.fullmatch(name) and not Path(name).is_dir())
    if not (on_hub or Path(name).is_dir()):
        raise InputError(
            f"The encoder “{name}” is neither a folder nor a name such as {', '.join(NAMED)} or "
            f"{DEFAULT_ENCODER}."
        )
    choice = named(name)
    for files in [tuple(choice.sizes)] if choice else _FILE_SETS:
        paths = (_downloaded(name, file) if on_hub else Path(name, file) for file in files)
        if len(found := [path for path in paths if path and path.is_file()]) == len(files):
            return EncoderFiles(*found)
    raise EncoderMissing(name) if on_hub else InputError(f"{name}: this folder holds no encoder. {_NEEDS}.")


def is_present(name: str = "") -> bool:
    """False where `download` is needed. A folder that holds no encoder is an InputError."""
    try:
        locate(name)
    except EncoderMissing:
        return False
    return True


def download_size(name: str = "") -> int:
    """In bytes. For any but the named encoders, this asks Hugging Face."""
    return sum(_sizes(name).values())


def download(name: str = "", progress: Progress = SILENT) -> None:
    """Fetch the encoder into Hugging Face's usual cache, unless it is on this computer already."""
    if is_present(name):
        return
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    # The usual transfer reports every 10 MB, or from threads of its own: too coarse for a bar and for Cancel.
    constants.DOWNLOAD_CHUNK_SIZE = 1 << 17
    constants.HF_HUB_DISABLE_XET = True
    sizes = _sizes(name)
    total, received = sum(sizes.values()), 0

    class Bar(tqdm):
        def __init__(self, **_options: object) -> None:
            super().__init__(file=io.StringIO(), disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += int(n or 0)
            progress(min(received / total, 1), "Downloading the encoder")

    for file in sizes:
        progress(min(received / total, 1), "Downloading the encoder")
        with _plain_failure(name):
            hf_hub_download(title_of(name), file, revision=_revision(name), tqdm_class=Bar)


def _revision(name: str) -> str | None:
    choice = named(name)
    return choice.revision if choice else None


def _downloaded(name: str, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with _plain_failure(name):
        path = try_to_load_from_cache(title_of(name), file, revision=_revision(name))
    return Path(path) if isinstance(path, str) else None


def _sizes(name: str) -> dict[str, int]:
    """The files to fetch, with their bytes."""
    if choice := named(name):
        return choice.sizes
    size_of = cache(partial(_remote_size, name))
    for files in _FILE_SETS:
        if all(map(size_of, files)):
            return {file: size_of(file) for file in files}
    raise InputError(f"{name} on Hugging Face is not an encoder that can be used. {_NEEDS}.")


def _remote_size(name: str, file: str) -> int:
    """0 where there is no such file."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    with _plain_failure(name):
        try:
            return get_hf_file_metadata(hf_hub_url(name, file)).size or 0
        except HfHubHTTPError as error:
            if error.response.status_code in (401, 403, 404):
                return 0
            raise


@contextmanager
def _plain_failure(name: str) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:  # The client's errors, and those of its transport, share no narrower base.
        cause = "Hugging Face could not be reached, or did not supply it. Check the internet connection"
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            cause = f"{error.strerror}. Check the disk"
        raise InputError(
            f"The encoder {title_of(name)} could not be downloaded. {cause}, or choose a folder that holds "
            "the encoder. The model “lvm” needs no download."
        ) from error

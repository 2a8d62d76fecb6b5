"""Find an encoder's files on this computer, or fetch them from Hugging Face when asked to.

An encoder's name is one of those in `choices`, a Hugging Face name or a folder.
"""

import errno
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from lvm_core.encoder.choices import NAMED, SMALL, Source, named
from lvm_core.encoder.runtime import check_runtime, runtime_problem
from lvm_core.errors import InputError
from lvm_core.progress import SILENT, Cancelled, Progress

DEFAULT_ENCODER = NAMED[SMALL].sources[0].repository
_EXPORTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_FILE_SETS = (
    *(("tokenizer.json", export) for export in _EXPORTS),
    ("tokenizer.json", "model.safetensors", "config.json"),
)
"""Each makes an encoder. In order of preference."""
_SECOND = "words"
"""Within an encoder's folder, the folder of its second network."""
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_DISK_ERRORS = (errno.ENOSPC, errno.EACCES, errno.EROFS)
_NEEDS = "An encoder needs tokenizer.json, and either model.onnx or model.safetensors with config.json"


class EncoderMissing(InputError):
    """The encoder is not on this computer. Ask the user, then `download` it and try again."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The encoder {title_of(name)} has not been downloaded to this computer.")
        self.name = name


class NetworkFiles(NamedTuple):
    tokenizer: Path
    network: Path
    configuration: Path | None = None
    """Only where the network is bare weights."""


def title_of(name: str) -> str:
    """The name to cite."""
    choice = named(name)
    return " with ".join(source.repository for source in choice.sources) if choice else name


def locate(name: str = "") -> tuple[NetworkFiles, ...]:
    """The files of each of its networks. Never uses the internet."""
    if choice := named(name):
        return tuple(
            _on_hub(name, each.repository, each.revision, [[*each.sizes]]) for each in choice.sources
        )
    if (folder := Path(name)).is_dir():
        return tuple(_in_folder(each) for each in (folder, folder / _SECOND) if each.is_dir())
    if _HUB_NAME.fullmatch(name):
        return (_on_hub(name, name, None, _FILE_SETS),)
    names = f"{', '.join(NAMED)} or {DEFAULT_ENCODER}"
    raise InputError(f"The encoder “{name}” is neither a folder nor a name such as {names}.")


def is_present(name: str = "") -> bool:
    """False where `download` is needed, or none can run. A folder without an encoder is an InputError."""
    if runtime_problem():
        return False
    try:
        locate(name)
    except EncoderMissing:
        return False
    return True


def download_size(name: str = "") -> int:
    """In bytes. For any but the named encoders, this asks Hugging Face."""
    check_runtime()
    return sum(size for source in _sources(name) for size in source.sizes.values())


def download(name: str = "", progress: Progress = SILENT) -> None:
    """Fetch the encoder into Hugging Face's usual cache, unless it is on this computer already."""
    if is_present(name):
        return
    check_runtime()
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    # The usual transfer reports every 10 MB, or from threads of its own: too coarse for a bar and for Cancel.
    constants.DOWNLOAD_CHUNK_SIZE = 1 << 17
    constants.HF_HUB_DISABLE_XET = True
    total, received = download_size(name), 0

    class Bar(tqdm):
        def __init__(self, **_options: object) -> None:
            super().__init__(file=io.StringIO(), disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += int(n or 0)
            progress(min(received / total, 1), "Downloading the encoder")

    for repository, revision, sizes in _sources(name):
        for file, size in sizes.items():
            progress(min(received / total, 1), "Downloading the encoder")
            expected = received + size
            with _plain_failure(name):
                hf_hub_download(repository, file, revision=revision, tqdm_class=Bar)
            received = expected  # A file that was there already reports nothing.


def _in_folder(folder: Path) -> NetworkFiles:
    for files in _FILE_SETS:
        if all((folder / file).is_file() for file in files):
            return NetworkFiles(*(folder / file for file in files))
    raise InputError(f"{folder}: this folder holds no encoder. {_NEEDS}.")


def _on_hub(name: str, repository: str, revision: str | None, sets: Iterable[Sequence[str]]) -> NetworkFiles:
    from huggingface_hub import try_to_load_from_cache

    for files in sets:
        with _plain_failure(name):
            paths = [try_to_load_from_cache(repository, file, revision=revision) for file in files]
        if len(found := [Path(path) for path in paths if isinstance(path, str)]) == len(files):
            return NetworkFiles(*found)
    raise EncoderMissing(name)


def _sources(name: str) -> tuple[Source, ...]:
    if choice := named(name):
        return choice.sources
    size_of = cache(partial(_remote_size, name))
    for files in _FILE_SETS:
        if all(map(size_of, files)):
            return (Source(name, None, {file: size_of(file) for file in files}),)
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

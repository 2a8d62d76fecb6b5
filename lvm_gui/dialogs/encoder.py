"""Ask before an encoder is downloaded, and remember the answer."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from lvm_core.encoder import files
from lvm_core.encoder.choices import LARGE, SMALL, named
from lvm_core.encoder.runtime import check_runtime
from lvm_gui.dialogs.messages import confirm
from lvm_gui.preferences import preferences
from lvm_gui.tasks import Tasks

_AGREED, _DECLINED = "downloads agreed", "downloads declined"


def has_agreed(name: str) -> bool:
    return name in _answers(_AGREED)


def settle_download(parent: QWidget, name: str, ask_again: bool = False) -> bool:
    """Whether the encoder may be downloaded. After a refusal, only `ask_again` repeats the question."""
    check_runtime()
    if has_agreed(name) or (name in _answers(_DECLINED) and not ask_again):
        return has_agreed(name)
    question = (
        "A model that knows what words mean finds far more, above all while you have few codes.\n\n"
        f"It needs an encoder: {_download(name)}"
    )
    return _remembered(name, confirm(parent, question, "Download", "Do without"))


def offer_large(parent: QWidget, present: bool, duration: str) -> bool:
    """`duration` is how long it takes to read the corpus, as in "about 3 minutes"."""
    paragraphs = [
        "A larger encoder is usually a little more accurate. "
        f"On this computer it needs {duration} to read your documents.",
        "You can go on working meanwhile, and it carries on after a restart. "
        "Then you see both scores side by side, and can go back.",
        "" if present else f"It is {_download(LARGE)}",
    ]
    return _remembered(LARGE, confirm(parent, "\n\n".join(filter(None, paragraphs)), "Use it"))


def with_encoder(parent: QWidget, tasks: Tasks, name: str, then: Callable[[], object]) -> None:
    """Call `then` once the encoder is on this computer; never, if the user declines or the download fails."""
    name = name or SMALL

    def ask(present: bool) -> None:
        if present:
            then()
            return
        check_runtime()
        if has_agreed(name) or _remembered(
            name, confirm(parent, f"This needs an encoder: {_download(name)}", "Download")
        ):
            start_download(tasks, name, then, key="encoder", owner=parent)

    tasks.start(lambda _: files.is_present(name), ask, key="encoder", owner=parent)


def start_download(
    tasks: Tasks,
    name: str,
    then: Callable[[], object],
    key: str,
    owner: QWidget | None = None,
    failed: Callable[[Exception], object] | None = None,
) -> None:
    tasks.start(
        lambda progress: files.download(name, progress),
        lambda _: then(),
        title="Downloading the encoder",
        key=key,
        owner=owner,
        failed=failed,
    )


def _download(name: str) -> str:
    size = f" of {files.download_size(name) / 1e6:,.0f} MB" if named(name) else ""
    return (
        f"“{files.title_of(name)}”, a download{size} from Hugging Face. "
        "It is downloaded once, and your texts stay on this computer."
    )


def _answers(kind: str) -> list[str]:
    names = preferences().value(kind, [], list)
    assert isinstance(names, list)
    return names


def _remembered(name: str, agreed: bool) -> bool:
    kind = _AGREED if agreed else _DECLINED
    preferences().setValue(kind, list(dict.fromkeys([*_answers(kind), name])))
    return agreed

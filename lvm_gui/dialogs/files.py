"""Ask for files, starting in the folder that was last used."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from lvm_core.progress import Progress
from lvm_gui.dialogs.messages import confirm
from lvm_gui.preferences import preferences
from lvm_gui.workspace import Workspace

TABLES = {".csv": "CSV table", ".xlsx": "Excel workbook"}


def ask_for_files(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    """`kinds` is a Qt name filter, such as "Tables (*.csv *.xlsx)"."""
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), kinds)
    return [_remembered(Path(name)) for name in names]


def ask_for_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_last_folder()), kinds)
    return _remembered(Path(name)) if name else None


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_last_folder()))
    return _remembered(Path(name)) if name else None


def ask_where_to_save(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`name` has no suffix, and `kinds` names each suffix. The answer always ends in one of them."""
    suffixes = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    suggestion = _last_folder() / re.sub(r'[\\/:*?"<>|\s]+', " ", name).strip()
    answer, kind = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(suffixes))
    if not answer:
        return None
    path = Path(answer)
    if path.suffix.lower() not in kinds:
        # The file dialog has asked about replacing another name than this one.
        path = path.with_name(path.name + suffixes.get(kind, next(iter(kinds))))
        if path.exists() and not confirm(parent, f"“{path.name}” exists already.", "Replace it"):
            return None
    return _remembered(path)


def write_in_background(
    workspace: Workspace, path: Path, write: Callable[[Progress], object], note: str = ""
) -> None:
    """Neither closing the window nor opening another project cuts it short."""
    workspace.tasks.start(
        write,
        lambda _: workspace.noticed.emit(f"Wrote {path.name}. {note}".strip()),
        title=f"Writing {path.name}",
        essential=True,
    )


def _last_folder() -> Path:
    return Path(str(preferences().value("folder", str(Path.home()))))


def _remembered(path: Path) -> Path:
    preferences().setValue("folder", str(path.parent))
    return path

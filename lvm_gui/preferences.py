"""What the window remembers between starts. A project's own settings are in its file."""

from pathlib import Path

from PySide6.QtCore import QSettings

from lvm_core.folders import data_folder

MAX_RECENT = 8


def preferences() -> QSettings:
    """Where they cannot be written, as on a full disk, Qt keeps them until the window closes."""
    try:
        folder = data_folder()
    except OSError as error:
        folder = Path(error.filename)
    return QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    names = preferences().value("recent", [], list)
    assert isinstance(names, list)
    return [path for path in map(Path, names) if path.is_file()]


def remember_project(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_projects()])
    preferences().setValue("recent", [str(path) for path in paths][:MAX_RECENT])

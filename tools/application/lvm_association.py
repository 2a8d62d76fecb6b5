"""Make projects open by double click, for this user alone. On macOS the bundle's Info.plist does it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

SUFFIX, KIND, MIME_TYPE = ".lvmproj", "LVM Explorer project", "application/x-lvm-project"


def register(program: Path, icon: Path) -> None:
    """At each start, since the application may have been moved."""
    if sys.platform == "win32":
        import winreg

        for key, value in {
            SUFFIX: "LVMExplorer.Project",
            "LVMExplorer.Project": KIND,
            r"LVMExplorer.Project\DefaultIcon": f"{program},0",
            r"LVMExplorer.Project\shell\open\command": f'"{program}" "%1"',
        }.items():
            winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}", winreg.REG_SZ, value)
    elif sys.platform == "linux":
        _register_with_the_desktop(program, icon, platformdirs.user_data_path())


def _register_with_the_desktop(program: Path, icon: Path, data: Path) -> None:
    # The desktop entry specification escapes twice: for the command line, and for the file.
    quoted = (
        str(program).translate({ord(c): f"\\{c}" for c in '"`$\\'}).replace("\\", "\\\\").replace("%", "%%")
    )
    entry = (
        f'[Desktop Entry]\nType=Application\nName=LVM Explorer\nExec="{quoted}" %F\nIcon={icon}\n'
        f"MimeType={MIME_TYPE};\nCategories=Science;\n"
    )
    launcher, kind = data / "applications" / "lvm-explorer.desktop", data / "mime/packages/lvm-explorer.xml"
    if launcher.exists() and launcher.read_text(encoding="utf-8") == entry:
        return
    for path in launcher, kind:
        path.parent.mkdir(parents=True, exist_ok=True)
    kind.write_text(
        '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">'
        f'<mime-type type="{MIME_TYPE}"><comment>{KIND}</comment>'
        f'<glob pattern="*{SUFFIX}"/></mime-type></mime-info>'
    )
    launcher.write_text(entry, encoding="utf-8")
    # The system's programs must not load the application's own libraries.
    environment = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    for tool, folder in ("update-mime-database", data / "mime"), ("update-desktop-database", launcher.parent):
        if shutil.which(tool):
            subprocess.Popen([tool, folder], env=environment, stderr=subprocess.DEVNULL)

"""Build the self-contained application for this system into dist/: python3 run.py build"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from lvm_core import __version__
from lvm_resources import RESOURCES

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
WORK, DIST = PROJECT / "build", PROJECT / "dist"
NAME = "LVM Explorer"


def draw_icon() -> None:
    from PySide6.QtGui import QColor, QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(QColor(0, 0, 0, 0))
    with QPainter(image) as painter:
        QSvgRenderer(str(RESOURCES / "icons" / "application.svg")).render(painter)
    image.save(str(WORK / "icon.png"))


def compile_kernels() -> None:
    """In a process of its own, since numba reads its settings once."""
    job = "import lvm_kernels, sys; lvm_kernels.compile_into(sys.argv[1])"
    subprocess.run([sys.executable, "-c", job, WORK / "kernels"], cwd=HERE, check=True)


def archive() -> Path:
    """In a format that keeps links and the right to run."""
    base = DIST / f"lvm-explorer-{__version__}-{sys.platform}-{platform.machine().lower()}"
    if sys.platform == "darwin":
        image = Path(f"{base}.dmg")
        command = ["hdiutil", "create", "-ov", "-volname", NAME, "-srcfolder", DIST / f"{NAME}.app", image]
        subprocess.run(command, check=True)
        return image
    return Path(shutil.make_archive(str(base), "zip" if os.name == "nt" else "gztar", DIST, NAME))


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()
    draw_icon()
    compile_kernels()
    places = ["--workpath", WORK / "pyinstaller", "--distpath", DIST]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "-y", *places, HERE / "application.spec"], check=True
    )
    print(f"Built {archive()}")


if __name__ == "__main__":
    main()

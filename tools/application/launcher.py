"""What the built application starts with: the command if it is called `lvm`, and otherwise the window."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import lvm_association
import lvm_kernels

BUNDLE, PROGRAM = Path(__file__).parent, Path(sys.executable)

lvm_kernels.use(BUNDLE / "kernels")
if PROGRAM.stem == "lvm":
    from lvm_core.cli.app import main as command

    command()
else:
    from lvm_gui.app import main as window

    if sys.stderr is None:  # Windows gives a window no console, and libraries still write to one.
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    with suppress(OSError):
        lvm_association.register(PROGRAM, BUNDLE / "icon.png")
    window()

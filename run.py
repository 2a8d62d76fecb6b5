"""Set up a private Python environment on first use, then open the window or run the tests.

python3 run.py [FILE...]         opens the application
python3 run.py lvm ...           runs the `lvm` command
python3 run.py test [OPTION...]  runs the tests
python3 run.py build             builds the self-contained application for this system
"""

import os
import platform
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ENCODER_LIBRARIES = {"onnx", "onnxruntime", "safetensors", "tokenizers"}
"""Some systems have no build of these. Everything but the encoders works without them."""


def pip(*arguments: str, quietly: bool = False) -> bool:
    """An older ready-built release is taken over a newer one that would need a compiler."""
    command = [PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary", *arguments]
    return subprocess.run(command, cwd=PROJECT, capture_output=quietly).returncode == 0


def has_wheel(requirement: str) -> bool:
    return pip(
        "--dry-run", "--ignore-installed", "--no-deps", "--only-binary=:all:", requirement, quietly=True
    )


def name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def requirements(extra: str) -> "list[str]":
    import tomllib

    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return project["dependencies"] + project["optional-dependencies"].get(extra, [])


def install_libraries(extra: str) -> None:
    if pip("--editable", f".[{extra}]" if extra else "."):
        return
    print("That failed. Looking for the cause.", file=sys.stderr)
    if not has_wheel("pip"):
        sys.exit("The installation needs a connection to the Python Package Index, and there is none.")
    wanted = requirements(extra)
    lacking = {name_of(requirement) for requirement in wanted if not has_wheel(requirement)}
    system = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    if dropped := lacking & ENCODER_LIBRARIES:
        rest = [requirement for requirement in wanted if name_of(requirement) not in dropped]
        if pip(*rest) and pip("--no-deps", "--editable", "."):
            names = ", ".join(sorted(dropped))
            print(f"There is no {names} for {system}. All but the encoders will work.", file=sys.stderr)
            return
    if needed := sorted(lacking - ENCODER_LIBRARIES):
        kind = "for x64, which also runs on ARM" if os.name == "nt" else "(64-bit)"
        sys.exit(
            f"There is no ready-built {', '.join(needed)} for {system}. "
            f"Install Python 3.13 {kind}, and run this again with it."
        )
    sys.exit(
        "The installation failed, for the reason above. The connection and this Python are not the cause."
    )


def install(extra: str = "") -> None:
    """Only once for each version of Python and of the project's requirements."""
    stamp, maker = ENVIRONMENT / f"installed-{extra}.txt", ENVIRONMENT / "python.txt"
    python = f"{sys.version_info[:2]} {sysconfig.get_platform()}"
    wanted = f"{PROJECT} {python}\n".encode() + (PROJECT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing LVM Explorer into .venv. This happens once, and takes a few minutes.", file=sys.stderr)
    another_made_it = maker.exists() and maker.read_text() != python
    try:
        venv.create(ENVIRONMENT, clear=another_made_it, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit(
            "This Python has no pip to install with. On Debian or Ubuntu: sudo apt-get install python3-venv"
        )
    maker.write_text(python)
    install_libraries(extra)
    stamp.write_bytes(wanted)


def test(options: "list[str]") -> int:
    from lvm_gui.libraries import missing_libraries

    install("test")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    problem = missing_libraries()
    without_window = ["-p", "no:pytest-qt", "--ignore", "tests/gui"] if problem else []
    status = subprocess.call([PYTHON, "-m", "pytest", *without_window, *options], cwd=PROJECT)
    if problem:
        print(f"The window's tests did not run. {problem}", file=sys.stderr)
    return status


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file has to run far enough to say so)
        sys.exit("LVM Explorer needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments == ["build"]:
        install("build")
        return subprocess.call([PYTHON, PROJECT / "tools" / "application" / "build.py"])
    install()
    if arguments[:1] == ["lvm"]:
        return subprocess.call([PYTHON.with_name("lvm"), *arguments[1:]])
    return subprocess.call([PYTHON, "-m", "lvm_gui.app", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

# PyInstaller's recipe, the same on every system. build.py prepares the icon and the kernels, then runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

from lvm_core import __version__

HERE = Path(SPECPATH)
PROJECT, NAME = HERE.parents[1], "LVM Explorer"
ICON = str(PROJECT / "build" / "icon.png")
PACKAGES = [PROJECT / "core" / "lvm_core", PROJECT / "lvm_gui", PROJECT / "resources" / "lvm_resources"]

# Commands, models, panels and dialogs are imported by name, which PyInstaller cannot see.
modules, data = [], [(ICON, "."), (PROJECT / "build" / "kernels", "kernels"), (PROJECT / "docs", "lvm_resources/docs")]
for package in PACKAGES:
    for file in package.rglob("*"):
        inner = file.relative_to(package.parent)
        if file.suffix == ".py":
            modules.append(".".join(inner.with_suffix("").parts).removesuffix(".__init__"))
        elif file.is_file() and "__pycache__" not in inner.parts:
            data.append((file, inner.parent))
data += copy_metadata("lvm-explorer", recursive=True)  # For their licences, and the versions in the methods.
for library in "chardet", "py3langid", "textblob":
    data += collect_data_files(library, include_py_files=library == "textblob")

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(HERE), *(str(package.parent) for package in PACKAGES)],
    binaries=collect_dynamic_libs("icu4py"),
    datas=[(str(source), str(target)) for source, target in data],
    hiddenimports=modules,
    # PyInstaller's own hook for nltk would add whatever corpora the builder has downloaded.
    hookspath=[str(HERE / "hooks")],
    excludes=["hypothesis", "matplotlib", "mypy", "PIL", "pytest", "statsmodels", "tkinter", "torch", "transformers"],
)
code = PYZ(analysis.pure)
programs = [
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=name == "lvm", icon=ICON)
    for name in (NAME, "lvm")
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name=NAME)
if sys.platform == "darwin":
    project = {"CFBundleTypeName": "LVM Explorer project", "CFBundleTypeExtensions": ["lvmproj"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=ICON,
        version=__version__,
        bundle_identifier="lvm-explorer",
        info_plist={"CFBundleDocumentTypes": [project], "CFBundleExecutable": NAME, "LSBackgroundOnly": False},
    )

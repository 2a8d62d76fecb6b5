#!/usr/bin/env bash
# Run the tests of the core and the commands on Windows Python, under Wine. Options go to pytest.
# Needs wine, wine64 and gcc-mingw-w64-x86-64 from Debian, and micromamba and uv. Its Python stays in .wine.
set -euo pipefail
cd "$(dirname "$0")/.."
home=${LVM_WINE:-$PWD/.wine}
python=$home/python
packages=$python/Lib/site-packages

if [ ! -f "$python/bcryptprimitives.dll" ]; then
    micromamba create -y -q -p "$python" --platform win-64 -c conda-forge python=3.12
    # Wine's WMI never answers, it has no CopyFile2, and it only pretends to make symbolic links.
    cat >"$packages/sitecustomize.py" <<'PYTHON'
import _winapi, os, sys
sys.modules["_wmi"] = None
del _winapi.CopyFile2
def refuse(*_, **__): raise OSError("no symbolic links")
os.symlink = refuse
PYTHON
    # Rust's standard library draws random bytes from a function that Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -x c -o "$python/bcryptprimitives.dll" - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
C
fi
uv pip install -q --python-platform x86_64-pc-windows-msvc --python-version 3.12 --target "$packages" \
    --reinstall-package lvm-explorer '.[test]' pytest-timeout

export WINEPREFIX=$home/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b;winedbg.exe=d'
export WINEPATH="Z:$python;Z:$python/Library/bin" PYTHONPATH="Z:$PWD/core;Z:$PWD/resources"
export HF_HUB_ETAG_TIMEOUT=60 # A very long one overflows Windows' sockets.
# Qt does not start under Wine 8. Python needs pipes for its standard streams there.
true | wine "$python/python.exe" -m pytest -p no:pytest-qt --ignore tests/gui --timeout 120 "$@" 2>&1 | cat

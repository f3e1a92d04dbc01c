#!/usr/bin/env bash
# Installs the wheel for Windows Python, and runs the tests under Wine. Arguments go to pytest.
# It needs Debian's wine, wine64 and binutils-mingw-w64-x86-64,
# and micromamba and uv. Wine is not Windows.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=${DICEGEN_WINE_DIR:-$root/build/wine}
site=$work/python/Lib/site-packages
export WINEPREFIX=$work/prefix WINEDEBUG=-all
# No prompts for Mono and Gecko; and Microsoft's C runtime, as Wine's lacks functions of numpy's.
export WINEDLLOVERRIDES="mscoree=;mshtml=;ucrtbase=n,b"
# Without byte code, each test that runs the command would compile it again.
unset CI PYTHONPATH PYTHONDONTWRITEBYTECODE

if [ ! -e "$work/python/python.exe" ]; then
  micromamba create --quiet --yes --prefix "$work/python" --channel conda-forge \
    --platform win-64 python=3.11
fi
# Libraries written in Rust take random bytes from a DLL that Windows has and Wine 8 lacks.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$work/random.def"
x86_64-w64-mingw32-ld --shared --entry 0 -o "$work/python/bcryptprimitives.dll" "$work/random.def"
rm -rf "$work/dist" "$work/run"
uv build --quiet --wheel --out-dir "$work/dist" "$root"
uv pip install --quiet --python-platform windows --python-version 3.11 --target "$site" \
  --reinstall-package dicegen "$(echo "$work"/dist/*.whl)[test]"

# Away from the checkout, so that the tests import the installed package.
mkdir "$work/run"
cp -r "$root"/{tests,docs,fonts,scripts,benchmarks,.github,*.md,LICENSE,pyproject.toml} "$work/run"
cd "$work/run"
[ $# -gt 0 ] || set -- tests
# Windows Python needs pipes for its standard streams under Wine.
: | wine "$work/python/python.exe" -m pytest -p no:cacheprovider "$@" 2>&1 | cat

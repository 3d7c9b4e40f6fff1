# Sourced by .ci/run once .venv exists. Provides a Windows Python with the project's dependencies, to run under Wine.
export SLR_XL_WINDOWS_PYTHON="${SLR_XL_WINDOWS_PYTHON:-$HOME/.cache/slr_xl/windows-python}"

(
    set -eu
    prefix="$SLR_XL_WINDOWS_PYTHON"
    python=.venv/bin/python

    # pip judges markers by the system that it runs on, so what only Windows needs is named here.
    wanted=$("$python" -c 'import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], "pywin32", "tzdata", sep="\n")')
    if [ "$wanted" != "$(cat "$prefix/requirements.txt" 2>/dev/null)" ]; then
        [ ! -e "$prefix/python.exe" ] || rm -rf "$prefix"
        micromamba create --quiet --yes --platform win-64 --prefix "$prefix" -c conda-forge python=3.11
        echo "$wanted" | "$python" -m pip install --quiet --disable-pip-version-check --requirement /dev/stdin \
            --target "$prefix/Lib/site-packages" --platform win_amd64 --python-version 3.11 --only-binary :all:
        # Where pip on Windows puts them.
        mv "$prefix"/Lib/site-packages/xlwings*.dll "$prefix"
        echo "$wanted" >"$prefix/requirements.txt"
    fi
)

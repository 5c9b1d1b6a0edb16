"""Check that each dependency, with the `mcp` extra, has a wheel for each Python and platform.

  python benchmarks/wheels.py

Needs the network, pip and uv. uv picks the versions, because pip evaluates markers for the Python
that runs it. pip then downloads them as wheels.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


def manylinux(machine):
    return [f"manylinux2014_{machine}", *(f"manylinux_2_{n}_{machine}" for n in range(5, 29))]


# uv's name for each platform, and pip's tags.
PLATFORMS = {
    "x86_64-manylinux_2_28": manylinux("x86_64"),
    "aarch64-manylinux_2_28": manylinux("aarch64"),
    "x86_64-unknown-linux-musl": ["musllinux_1_2_x86_64", "musllinux_1_1_x86_64"],
    "aarch64-apple-darwin": ["macosx_13_0_arm64"],
    "x86_64-apple-darwin": ["macosx_13_0_x86_64"],
    "x86_64-pc-windows-msvc": ["win_amd64"],
}


def problem(platform, python, folder):
    pins = Path(folder, f"{platform}-{python}.txt")
    common = ["--quiet", "--only-binary", ":all:", "--python-version", python]
    resolve = ["uv", "pip", "compile", PROJECT, "--extra", "mcp", "--python-platform", platform]
    download = ["pip", "download", "--no-deps", "--requirement", pins, "--dest", folder]
    tags = [f"--platform={tag}" for tag in PLATFORMS[platform]]
    for command in [*resolve, "--output-file", pins], [*download, *tags]:
        done = subprocess.run([sys.executable, "-m", *command, *common], capture_output=True)
        if done.returncode:
            return done.stderr.decode(errors="replace").strip() or f"{command[0]} failed"
    return None


def main():
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for platform in PLATFORMS:
            for python in PYTHONS:
                found = problem(platform, python, folder)
                print(f"{platform:26} {python}  {found or 'ok'}", flush=True)
                failed |= found is not None
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

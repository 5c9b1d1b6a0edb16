"""Fetch the corpora: `python benchmarks/fetch.py FOLDER [NAME...]`, or all of them without a name.

Each comes from the registry that pip, npm or apt is set up to use. Debian's need `deb-src` lines
for Debian 13, or 12 for xmonad. A corpus stays under its own licence.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

CORPORA = tomllib.loads(Path(__file__).with_name("corpora.toml").read_text(encoding="utf-8"))
PIP = [sys.executable, "-m", "pip", "download", "--no-deps"]


def download(source: str, package: str, version: str) -> list[str]:
    return {
        "pip": [*PIP, "--no-binary", package, f"{package}=={version}"],
        "npm": ["npm", "pack", "--ignore-scripts", f"{package}@{version}"],
        "deb-src": ["apt-get", "source", "--download-only", f"{package}={version}"],
        "deb": ["apt-get", "download", f"{package}={version}"],
    }[source]


def with_revision(package: str, version: str) -> str:
    """Debian's revisions come and go, and leave the upstream archive as it is."""
    listed = subprocess.run(["apt-cache", "showsrc", package], capture_output=True, text=True)
    found = re.search(rf"(?m)^Version: ((\d+:)?{re.escape(version)}-\S+)", listed.stdout)
    return found[1] if found else version


def fetch(name: str, target: Path) -> None:
    source, package, version, *inside = CORPORA[name].split()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        scratch, unpacked = Path(folder), Path(folder, "unpacked")
        if source == "deb-src":
            version = with_revision(package, version)
        command = download(source, package, version)
        subprocess.run(command, cwd=scratch, check=True, capture_output=True, text=True)
        if source == "deb":
            subprocess.run(["dpkg-deb", "-x", next(scratch.glob("*.deb")), unpacked], check=True)
        else:
            pattern = "*.orig.tar.*z*" if source == "deb-src" else "*.t*gz"
            with tarfile.open(min(scratch.glob(pattern))) as archive:
                archive.extractall(unpacked, filter="data")
        top = unpacked / inside[0] if inside else next(unpacked.iterdir())
        shutil.move(top, target)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(CORPORA))
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in CORPORA]:
        parser.error(f"no corpus is called {unknown[0]}")
    options.folder.mkdir(parents=True, exist_ok=True)
    failures = 0
    for name in options.names or CORPORA:
        try:
            if not (options.folder / name).exists():
                fetch(name, options.folder / name)
            print(options.folder / name)
        except (subprocess.CalledProcessError, OSError) as error:
            failures += 1
            cause = getattr(error, "stderr", None) or str(error)
            print(f"{name} was not fetched: {cause.strip().splitlines()[-1]}", file=sys.stderr)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())

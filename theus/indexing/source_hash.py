"""A hash of the part of Theus's own code that decides what indexing produces.

Invariant: it depends on names and content alone, so a checkout and its wheel agree. The build
runs this file by itself, so it imports nothing of Theus.
"""

import os
from collections.abc import Iterator

from xxhash import xxh3_64

# In the package's folder. Only a wheel has it.
HASH_FILE = "source.hash"
PACKAGES = (
    *("model", "text", "config", "workers", "source", "languages", "extract", "resolve"),
    *("entities", "frameworks", "memory", "store", "indexing"),
)
SUFFIXES = (".py", ".scm", ".txt", ".bloom")


def source_hash(home: str) -> str:
    try:
        with open(os.path.join(home, HASH_FILE), encoding="ascii") as file:
            return file.read()
    except FileNotFoundError:
        return compute_hash(home)


def compute_hash(home: str) -> str:
    digest = xxh3_64()
    for package in PACKAGES:
        for entry in _sources(os.path.join(home, package)):
            with open(entry, "rb", buffering=0) as file:
                digest.update(b"%b\0%b\0" % (os.fsencode(entry.name), file.read()))
    return digest.hexdigest()


def _sources(folder: str) -> Iterator[os.DirEntry[str]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith(SUFFIXES):
            yield entry
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry.path)

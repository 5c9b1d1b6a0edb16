"""`store.json`: the store's format, its root, and which cache file is the current one.

Invariant: a cache is published by replacing this file. A new cache has a new name, because a
database renamed over one that is in use would be paired with the old one's write-ahead log.
"""

import errno
import os
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field
from xxhash import xxh3_128

from theus.config.files import atomic_write
from theus.errors import TheusError
from theus.store.faults import DamagedStoreError

# Rises when the cache's tables or packing change, so that an older one is not taken for damaged.
FORMAT = 4
CACHE_PREFIX = "cache-"
MANIFEST = "store.json"

_CHUNK_BYTES = 1 << 18


class NewerStoreError(TheusError):
    pass


class Written(Struct):
    """A JSON file as it was written, and the revision of the cache that it shows."""

    revision: str
    stamp: int | None
    digest: str


class Manifest(Struct):
    format: int
    # For people and for listing projects: undecodable bytes are carried as in any other path.
    root: str
    cache: Annotated[str, Meta(pattern=rf"\A{CACHE_PREFIX}[0-9a-f]+\.db\Z")]
    # Of all that decides what indexing produces.
    indexer_version: str = field(name="fingerprint")
    # The cache file's stamp when Theus last knew it to be sound.
    stamp: int | None = field(default=None, name="seal")
    written: dict[str, Written] = {}
    # Of the cache file's bytes, where that is known.
    digest: str | None = None


class _AnyFormat(Struct):
    format: int


def read_manifest(folder: str) -> Manifest | None:
    """None if there is no index, or one in an older format."""
    path = os.path.join(folder, MANIFEST)
    if os.path.lexists(path) and not os.path.isfile(path):
        raise DamagedStoreError(folder, f"{MANIFEST} is not a file")
    try:
        with open(path, "rb") as file:
            data = file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        found = msgspec.json.decode(data, type=_AnyFormat).format
        if found > FORMAT:
            raise NewerStoreError(
                f"The index in {folder} was made by a newer Theus (format {found}; this one reads "
                f"{FORMAT}). Upgrade Theus, or set THEUS_CONFIG_DIR to another folder."
            )
        return msgspec.json.decode(data, type=Manifest) if found == FORMAT else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise DamagedStoreError(folder, f"{MANIFEST} is garbled") from None


def write_manifest(folder: str, manifest: Manifest) -> None:
    with atomic_write(os.path.join(folder, MANIFEST)) as file:
        file.write(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def manifest_stamp(folder: str) -> int | None:
    """Each writer changes it."""
    try:
        return stamp_of(os.path.join(folder, MANIFEST))
    except OSError:
        return None


def stamp_of(path: str) -> int | None:
    """A number that changes when the file does. None if it is missing."""
    try:
        found = os.stat(path)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ELOOP):
            return None
        raise
    return hash((found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino))


def digest_of_file(path: str) -> str:
    digest = xxh3_128()
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()

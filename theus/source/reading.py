"""Turn a file into the text that the rest of Theus sees.

Invariant: text is valid Unicode with `\\n` newlines, the file's own line numbers and no secrets.
Nothing above this module reads a repository's bytes, so nothing above it can leak one.
"""

import re

import xxhash
from msgspec import Struct

from theus.model.paths import to_disk
from theus.source.disk import read_bytes, unreadable
from theus.source.generated import bundle_reason, is_generated
from theus.text.decoding import decode, detect_encoding

_LINE_END = re.compile(r"\r\r?\n")
# Most of a notebook is its outputs, which are left out.
_ROOM_FOR_OUTPUTS = 16
_HEAD_BYTES = 8192
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class FileText(Struct, frozen=True):
    """A file's text, or None and the reason. `failed` means that it should have been readable."""

    text: str | None
    digest: bytes
    reason: str = ""
    failed: bool = False
    generated: bool = False
    encoding: str | None = None


def read_source(root: str, path: str, max_bytes: int, encoding: str | None = None) -> FileText:
    """`encoding` is that of an earlier reading, which holds if the digest is the same."""
    max_bytes = _limit(path, max_bytes)
    try:
        data = read_bytes(root, to_disk(path), max_bytes)
    except OSError as error:
        return FileText(None, b"", unreadable(error), failed=True)
    return _oversized(max_bytes) if data is None else _source(path, data, max_bytes, encoding)


def digest_of(root: str, path: str, max_bytes: int) -> bytes:
    """The digest that `read_source` would give."""
    max_bytes = _limit(path, max_bytes)
    try:
        data = read_bytes(root, to_disk(path), max_bytes)
    except OSError:
        return b""
    return _oversized(max_bytes).digest if data is None else xxhash.xxh3_128_digest(data)


def source_from_bytes(path: str, data: bytes, max_bytes: int) -> FileText:
    return _source(path, data, _limit(path, max_bytes))


def _limit(path: str, max_bytes: int) -> int:
    return max_bytes * _ROOM_FOR_OUTPUTS if _is_notebook(path) else max_bytes


def _is_notebook(path: str) -> bool:
    return path[-6:].lower() == ".ipynb"


def _source(path: str, data: bytes, max_bytes: int, encoding: str | None = None) -> FileText:
    if len(data) > max_bytes:
        return _oversized(max_bytes)
    digest = xxhash.xxh3_128_digest(data)
    encoding = encoding or detect_encoding(data)
    text = decode(data, encoding) if encoding else ""
    # A small binary file can pass for UTF-16, but text has no use for runs of zeros.
    if not encoding or ("\0" in text and b"\0\0" in data[:_HEAD_BYTES]):
        return FileText(None, digest, "binary")
    if data.startswith(_LFS_POINTER):
        return FileText(None, digest, "Git LFS pointer")
    text = _with_plain_newlines(text).replace("\0", " ")
    if _is_notebook(path):
        from theus.source.notebooks import as_script

        try:
            text = as_script(text)
        except ValueError as error:
            return FileText(None, digest, f"not a notebook: {error}")
        if len(text) * _ROOM_FOR_OUTPUTS > max_bytes:
            return FileText(None, digest, _oversized(max_bytes // _ROOM_FOR_OUTPUTS).reason)
    elif reason := bundle_reason(path, text):
        return FileText(None, digest, reason)
    # Slow to load, and a check for changes needs only digests.
    from theus.text.secrets import mask_secrets

    return FileText(
        mask_secrets(text, path), digest, generated=is_generated(text), encoding=encoding
    )


def _oversized(max_bytes: int) -> FileText:
    reason = f"too large: over {max_bytes:,} bytes"
    return FileText(None, xxhash.xxh3_128_digest(reason.encode(), seed=1), reason)


def _with_plain_newlines(text: str) -> str:
    if "\r" not in text:
        return text
    text = _LINE_END.sub("\n", text)
    # A stray CR ends no line for git or grep, unless it is how this file ends its lines.
    return text.replace("\r", "\n" if text.count("\r") >= text.count("\n") else " ")

"""What passes between an update and its workers."""

from msgspec import Struct

from theus.model.facts import Citations
from theus.model.graph import Node
from theus.store.pieces import EdgePiece, NodeBlock
from theus.text.documents import Documents


class ParseTask(Struct, array_like=True):
    # Folders go as the file system's bytes, which need not be UTF-8.
    root: bytes
    path: str
    max_bytes: int
    # The language that the settings assign to it.
    language: str = ""
    # The encoded `Extracted` of an earlier parsing, which holds if the file has this digest.
    extracted: bytes = b""
    digest: bytes = b""


class LinkInput(Struct, array_like=True, gc=False):
    """All that linking needs of a file: each symbol's key and parent, and what it refers to."""

    outline: list[tuple[str, int]]
    references: bytes


class Content(Struct, array_like=True, gc=False):
    """An indexed file, ready to store. It has either packed `LinkInput` to link, or its `edges`."""

    block: NodeBlock
    documents: Documents
    declarations: bytes
    declared: list[int]
    bodies: bytes | None
    edges: list[EdgePiece]
    citations: Citations


class ParseResult(Struct, array_like=True, gc=False):
    digest: bytes | None
    reason: str
    failed: bool
    content: Content | None = None
    encoding: str | None = None


class PackedDeclarations(Struct, array_like=True, gc=False):
    """A file's packed declarations, and the shared look-ups that they answer."""

    data: bytes
    declared: list[int]


class LinkContext(Struct, array_like=True):
    cache: bytes
    root: bytes
    max_bytes: int
    max_steps: int
    # What the update has not yet committed. None for a file that is gone.
    pending: dict[str, PackedDeclarations | None]


class LinkTask(Struct, array_like=True):
    path: str
    # Only if they are not yet committed.
    bodies: bytes | None


class Linked(Struct, array_like=True, gc=False):
    """All of a file's edges. After a `failure` they are only those of its outline."""

    edges: list[EdgePiece]
    entities: list[Node]
    unresolved: dict[str, list[int]]
    lookups: bytes
    resolved_facts: bytes = b""
    failure: str = ""
    # Why they are not all, though nothing failed.
    problem: str = ""
    # SQLite's code, if the cache is at fault and not the file.
    store_error: int = 0
    # The path and digest of each file that the resolver read from the disk.
    texts: list[tuple[str, bytes]] = []

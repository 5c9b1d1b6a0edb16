"""What the resolver may ask about the indexed files."""

from collections.abc import Collection, Sequence
from typing import Protocol


class Repository(Protocol):
    """The files as they stand after an update's extraction."""

    def paths(self) -> Collection[str]:
        """Every indexed file."""

    def declarations(self, path: str) -> bytes:
        """The file's `FileFacts.declarations`."""

    def declaring(self, key: int) -> Sequence[str]:
        """The files whose `FileFacts.declared` holds `key` (a signed 64-bit number), sorted."""

    def text(self, path: str) -> str | None:
        """The file's text, if it is indexed."""

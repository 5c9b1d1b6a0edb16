"""What setting up coding agents finds and does."""

from msgspec import Struct


class KnownClient(Struct, frozen=True):
    """`config` is the file that names its servers."""

    name: str
    found: bool
    registered: bool
    config: str


class FileChange(Struct, frozen=True):
    """`action` is create, edit or delete."""

    client: str
    path: str
    action: str
    removed: str
    added: str


class Setup(Struct, frozen=True):
    clients: list[KnownClient]
    changes: list[FileChange]
    notices: list[str]

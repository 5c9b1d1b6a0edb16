"""What `why` returns."""

from msgspec import Struct

from theus.model.graph import Node


class CommitInfo(Struct, frozen=True):
    """`files` counts all that it changed, and `weight` is how much it shaped the subject."""

    id: str
    date: str
    author: str
    subject: str
    body: str
    issues: list[str]
    files: int
    weight: float


class CoChange(Struct, frozen=True):
    """A file that changed in this many of the subject's commits, which is this share of them."""

    path: str
    commits: int
    share: float


class Origins(Struct, frozen=True):
    """How `results`, all that a name stands for, came to be. The newest commit is first."""

    results: list[Node]
    commits: list[CommitInfo]
    changes_with: list[CoChange]
    notes: list[Node]
    notices: list[str]

"""What a change is, and what it reaches."""

from msgspec import Struct

from theus.model.graph import Edge, Node

NAMED, EDITED, ADDED, DELETED, RENAMED = "named", "edited", "added", "deleted", "renamed"
# A file whose only change outside its symbols is in its imports.
IMPORTS = "imports edited"


class Change(Struct, frozen=True):
    """A file's node stands for its code outside any symbol. A deleted node is as it last was."""

    node: Node
    how: str
    # The node before it was renamed or moved.
    former: Node | None = None
    # The lines that are new or differ.
    lines: tuple[int, ...] = ()
    # The words that edited imports now have, and those that they had.
    names: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()
    # For an entity that is gone: the edges that led to it.
    former_uses: tuple[Edge, ...] = ()


class Diff(Struct, frozen=True):
    changes: list[Change]
    # Changed files whose effect no edge shows: settings, data and other languages.
    unfollowed: list[str]
    # Changed files in which only comments, blank lines or prose differ.
    cosmetic: list[str]
    # The text of each changed file, before and after.
    texts: dict[str, tuple[str, str]] = {}
    # Those of the unfollowed whose old content a partial clone lacks.
    unfetched: list[str] = []


class Impacted(Struct, frozen=True):
    """`node` depends on `through`, as `reason` says. `edge` is None if a rule links the two."""

    node: Node
    depth: int
    reason: str
    through: Node | None = None
    edge: Edge | None = None
    lines: tuple[int, ...] = ()
    notes: list[Node] = []
    # Of the whole chain: the less sure its steps, the more.
    cost: int = 0


class Impact(Struct, frozen=True):
    """`changed` is at depth 0, and `results` is nearest first. `docs` mention what changed."""

    changed: list[Impacted]
    results: list[Impacted]
    unfollowed: list[str]
    notices: list[str]
    docs: list[Impacted] = []


class SelectedTest(Struct, frozen=True):
    """`name` is what the runner takes, and `reached` is what selected it."""

    name: str
    reached: Impacted


class Selection(Struct, frozen=True):
    """`gaps` says which parts of the change were not followed to tests. With none, it is whole."""

    tests: list[SelectedTest]
    unfollowed: list[str]
    notices: list[str]
    gaps: list[str] = []

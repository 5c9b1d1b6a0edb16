"""What `show`, `callers`, `callees`, `path` and `usages` return."""

from msgspec import Struct

from theus.model.graph import Edge, Node
from theus.model.results import Line


class Site(Struct, frozen=True):
    """One edge, with its lines of source, which are in the file at `path`.

    `through` is the base method or the class that the edge leads to, if that is not what runs.
    """

    edge: Edge
    path: str | None
    lines: list[Line]
    through: Node | None = None


class Reached(Struct, frozen=True):
    """A node `depth` steps from the subject. `previous` is the node one step nearer."""

    node: Node
    sites: list[Site] = []
    depth: int = 1
    previous: Node | None = None


class Doubts(Struct, frozen=True):
    """What an answer lacks: guessed calls that it left out, and calls that have no target."""

    guesses: int
    unresolved: int
    # The files that hold the unresolved calls of a name, those with the most first.
    paths: tuple[str, ...] = ()


class Calls(Struct, frozen=True):
    """Callers or callees, nearest first. `subjects` are all that the name stands for."""

    direction: str
    subjects: list[Node]
    results: list[Reached]
    overrides: list[Node]
    doubts: Doubts
    # References that are not calls, such as annotations. Counted for callers alone.
    other_references: int
    notices: list[str] = []
    # With no callers: the files in which `usages` has lines that may mean the subject.
    possible_in: tuple[str, ...] = ()


class Chain(Struct, frozen=True):
    """`results` runs from the start to the goal. Only if there is none is `reverse` looked for."""

    start: Node
    goal: Node
    results: list[Reached]
    reverse: list[Reached]
    # Whether guesses, which were left out, would join the two.
    needs_guesses: bool = False
    notices: list[str] = []


class Profile(Struct, frozen=True):
    """All that `show` says. `sections` are by a name such as `callers`, and may be empty."""

    subjects: list[Node]
    source: list[Line]
    sections: dict[str, list[Reached]]
    notes: list[Node]
    doubts: Doubts
    notices: list[str] = []
    # For `path:A-B`: those lines, and the signatures above that they stand under.
    lines: list[Line] = []
    signatures: list[Line] = []


DEFINITION, REFERENCE, POSSIBLE = "definition", "reference", "possible"


class Usage(Struct, frozen=True):
    """`symbol` is the innermost one around the line, or else the file."""

    path: str
    line: int
    text: str
    certainty: str
    symbol: Node


class Usages(Struct, frozen=True):
    """`lines` go by path. `subjects` are all that the name stands for, which may be nothing."""

    word: str
    subjects: list[Node]
    lines: list[Usage]
    # How many lines were left out because they surely mean something else of that name.
    namesakes: int
    # Files and folders that may hold the word too, and whose lines are not listed.
    skipped: list[str]
    notices: list[str] = []

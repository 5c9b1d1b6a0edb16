"""The fact types that all passes share. A pass's own are subclasses of `EntityFact`."""

from msgspec import Struct

# A string as the source builds it: literal pieces, and refs for the pieces that are not known yet.
Text = tuple[str | int, ...]
# Stands in a finished text for a piece that stays unknown. No source text holds it.
HOLE = "\0"


class At(Struct, frozen=True, array_like=True):
    """`source` is the key of the innermost symbol, or "" for the file."""

    source: str
    line: int
    end_line: int


class EntityFact(Struct, array_like=True):
    at: At


class Flow(Struct, array_like=True):
    """Whatever the ref `source` holds, the ref `sink` may hold too."""

    source: int
    sink: int


class AllocationSite(EntityFact):
    """Where an object is created, into the ref `ref`. Flows say where else it is found."""

    ref: int

    def is_stand_in(self) -> bool:
        """Whether it only stands for an object whose real allocation site may be elsewhere."""
        return False

    def rivals(self) -> str:
        """Sites that differ in this are readings of one call by several frameworks."""
        return ""


class ProjectManifest(Struct, array_like=True):
    """The file marks its folder as a project, which asks for these `<ecosystem>/<name>`."""

    packages: list[str]


def type_key(fact_type: type) -> str:
    """The key that facts of this type are stored under."""
    return f"{fact_type.__module__}.{fact_type.__name__}"

"""What `defmodule`, `alias` and `import` put in force, and so what a name means at a place.

Invariant: a module is looked up by its full name, and a function as `name/arity`.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from tree_sitter import Node

from theus.languages.readers import part
from theus.languages.syntax import LoweringContext
from theus.model.expressions import ANY_ROLE, OUTSIDE, TYPE

T = TypeVar("T")


class Stretches(Generic[T]):
    """Values that each hold between two bytes. They are added and asked for in the file's order."""

    def __init__(self) -> None:
        self._open: list[tuple[int, int, T]] = []

    def add(self, start: int, end: int, value: T) -> None:
        self._open.append((start, end, value))

    def at(self, node: Node) -> list[T]:
        """The latest first."""
        position = node.start_byte
        self._open = [stretch for stretch in self._open if position < stretch[1]]
        return [value for start, _, value in reversed(self._open) if start <= position]


class ImportDirective(NamedTuple):
    module: str
    only: frozenset[str] | None
    excepted: frozenset[str]


class Lexicon:
    def __init__(self) -> None:
        self.modules = Stretches[tuple[str, Node]]()
        self.aliases: dict[str, Stretches[str]] = defaultdict(Stretches)
        self.imports = Stretches[ImportDirective]()
        self.typespecs = Stretches[bool]()
        # By node id: the full names of the modules defined here, and of those referred to.
        self.names: dict[int, str] = {}
        # The ids of nodes that look like references and are none.
        self.spoken_for: set[int] = set()
        # The arity that `&name/2` gives to a node.
        self.captured: dict[int, int] = {}


_FILES: WeakKeyDictionary[LoweringContext, Lexicon] = WeakKeyDictionary()


def lexicon(ctx: LoweringContext) -> Lexicon:
    return _FILES.get(ctx) or _FILES.setdefault(ctx, Lexicon())


def module_name(ctx: LoweringContext, node: Node | None) -> str:
    """The full name of the module that a node spells, or "" if it spells none."""
    if node is None:
        return ""
    known = lexicon(ctx)
    if node.type == "dot" and (right := part(node, "right")) and right.type == "alias":
        left = part(node, "left")
        outer = module_name(ctx, left) if left and left.type == "identifier" else ""
        return outer and f"{outer}.{ctx.text(right)}"
    written = ctx.text(node) if node.type in ("alias", "identifier", "atom") else ""
    if written == "__MODULE__":
        return next((name for name, _ in known.modules.at(node)), "")
    if node.type != "alias":
        return written if node.type == "atom" else ""
    first, dot, rest = "".join(written.split()).partition(".")
    if first == "Elixir" and rest:
        return rest
    return next(iter(known.aliases[first].at(node)), first) + dot + rest


def module(ctx: LoweringContext, name: str, at: Node) -> int:
    return ctx.name(name, at, TYPE)


def remote(ctx: LoweringContext, owner: str, name: str, at: Node) -> Callable[[], int]:
    return lambda: ctx.arena.member(module(ctx, owner, at), name, ANY_ROLE)


def local(ctx: LoweringContext, name: str, at: Node, *, imported: bool = True) -> Callable[[], int]:
    """A name without a module: the innermost module's own, or else an imported one."""
    known, arena = lexicon(ctx), ctx.arena
    homes = [node for _, node in known.modules.at(at)[:1]]
    # A later import of a module replaces an earlier one.
    latest = {one.module: one for one in reversed(known.imports.at(at))} if imported else {}
    sources = [
        one.module
        for one in latest.values()
        if name not in one.excepted and (one.only is None or name in one.only)
    ]

    def find() -> int:
        owners = [*map(ctx.value, homes), *[module(ctx, one, at) for one in sources]]
        return arena.either(*[arena.member(owner, name, ANY_ROLE) for owner in owners], OUTSIDE)

    return find

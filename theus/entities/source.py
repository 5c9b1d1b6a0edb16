"""One file as a framework's readers see it, and the entity facts that they record."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.msgpack import encode
from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.facts import At, Text, type_key
from theus.entities.locations import Locations
from theus.entities.shapes import Call, bare, call_of, line_of
from theus.entities.strings import pieces_of
from theus.extract.grammar import Captures
from theus.languages.readers import children
from theus.languages.registry import file_kind, language_named
from theus.model.entity_facts import EntityFacts, Ref
from theus.model.expressions import CALLED

if TYPE_CHECKING:
    from theus.extract.lowering import Lowering
    from theus.extract.scopes import DraftDeclaration, Regions

_T = TypeVar("_T")


class Match(NamedTuple):
    """`node` is what the pattern's `@read.NAME` captured."""

    node: Node
    captures: Captures

    def get(self, name: str) -> Node | None:
        nodes = self.captures.get(name)
        return nodes[0] if nodes else None


class Source:
    """Any file. An `int` is a ref, and 0 is none."""

    def __init__(self, path: str, text: str, language: str) -> None:
        self.path, self.text, self.language = path, text, language
        self.losses: dict[str, None] = {}
        self._facts: dict[str, list[Struct]] = defaultdict(list)
        self._added: set[tuple[type, bytes]] = set()
        self._refs = {Ref(): 0}

    @cached_property
    def is_test(self) -> bool:
        return file_kind(self.path, language_named(self.language)) == "test"

    def lose(self, what: str) -> None:
        """Tell the user why the file was read only in part: `status --skipped` lists it."""
        self.losses[what] = None

    def add(self, fact: Struct) -> None:
        self._facts[type_key(type(fact))].append(fact)

    def add_once(self, fact: Struct) -> None:
        """For a fact that many matches repeat."""
        if (key := (type(fact), encode(fact))) not in self._added:
            self._added.add(key)
            self.add(fact)

    def intern(self, ref: Ref) -> int:
        return self._refs.setdefault(ref, len(self._refs))

    def place(self, relative: str, exported: str = "") -> int:
        """A file or folder, by its path from this file's folder; 0 outside the repository."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), relative))
        is_outside = path.startswith(("/", "../")) or path == ".."
        ref = Ref(path="" if path == "." else path, exported=exported)
        return 0 if is_outside else self.intern(ref)

    def entity_facts(self) -> EntityFacts | None:
        by_type = {name: encode(facts) for name, facts in sorted(self._facts.items())}
        return EntityFacts(by_type, list(self._refs)) if by_type else None


class Code(Source):
    """A file that was parsed. `lowering` builds expressions for what no node spells."""

    def __init__(self, text: str, language: str, lowering: Lowering, keys: Regions[str]) -> None:
        super().__init__(lowering.path, text, language)
        self.lowering, self.root, self._keys = lowering, lowering.outline.file.node, keys
        self.locations = Locations(lowering)
        # The objects to follow through variables, results and arguments, and where each was seen.
        self.tracked: dict[Ref, list[Node]] = {}
        self._pieces: dict[int, list[str | Node | None]] = {}
        self._kept: dict[Callable[[Code], Any], Any] = {}

    def once(self, work_out: Callable[[Code], _T]) -> _T:
        """What a function makes of this file, kept from one match to the next."""
        if work_out not in self._kept:
            self._kept[work_out] = work_out(self)
        kept: _T = self._kept[work_out]
        return kept

    def at(self, node: Node) -> At:
        return At(self._keys.at(node.start_byte), node.start_point[0] + 1, node.end_point[0] + 1)

    def ref(self, node: Node | None) -> int:
        """What a name, a chain of members, a call or a function stands for."""
        return self.intern(self.locations.ref(node)) if node else 0

    def class_of(self, node: Node | None) -> int:
        """The class of a value, or the class that a name is."""
        return self.intern(Ref(self.lowering.value(node), is_class=True)) if node else 0

    def method_of(self, node: Node | None, name: str) -> int:
        """A method of a value, or of the instances of the class that a name is."""
        arena, value = self.lowering.arena, self.lowering.value(node)
        owner = value if call_of(self.value(node)) else arena.instance(value)
        return self.named(arena.member(owner, name, CALLED))

    def track(self, node: Node | None) -> int:
        """As `ref`, for an object that the file may hand on: a router, a client, a parser."""
        if node is None:
            return 0
        ref = self.locations.ref(node)
        self.tracked.setdefault(ref, []).append(bare(node))
        return self.intern(ref)

    def follow(self, ref: Ref, name: Node) -> int:
        """As `track`, for a location that `name` declares."""
        self.tracked.setdefault(ref, []).append(name)
        return self.intern(ref)

    def declared_as(self, written: Node) -> list[int]:
        """Track the fields and the file's variables that are declared with this very type."""
        return [
            self.follow(Ref(self.lowering.declared(draft)), draft.name_node or written)
            for draft in self._typed.get(written.id, ())
        ]

    def at_name(self, call: Call) -> At:
        """Where one link of a chain stands: from its name, and not from the chain's start."""
        at, name = self.at(call.node), children(call.callee)[-1:]
        return replace(at, line=line_of(name[0])) if name else at

    def named(self, expression: int) -> int:
        """A ref to an expression that was built with `lowering.arena`."""
        return self.intern(Ref(expression))

    def declared(self, draft: DraftDeclaration) -> int:
        return self.named(self.lowering.declared(draft))

    def symbol(self, node: Node) -> int:
        """The innermost symbol around a node; a decorator is inside what it decorates."""
        draft = self._symbols.get(self._keys.at(node.start_byte))
        return self.declared(draft) if draft else 0

    def bases(self, node: Node) -> list[int]:
        """What the class around a node extends or implements."""
        draft, lowering = self._symbols.get(self._keys.at(node.start_byte)), self.lowering
        written = draft.bases if draft else ()
        return [self.named(lowering.arena.name_of(lowering.type(base))) for base in written]

    def parameter(self, function: Node, position: int) -> int:
        """A parameter of a function that is written or named there."""
        return self.intern(replace(self.locations.ref(function), parameter=position))

    def handler(self, node: Node | None) -> int:
        """The code that is run: a symbol, or else whatever the node's lines refer to."""
        if node is None:
            return 0
        at, ref = self.at(node), self.locations.ref(node)
        named = 0 if ref.site or ref.parameter >= 0 else ref.expression
        return self.intern(Ref(named, inline=(at.source, at.line, at.end_line)))

    def callee(self, node: Node) -> Ref | None:
        """The function that a call calls."""
        call = call_of(node)
        if (
            call
            and call.receiver
            and (not call.callee or self.lowering.syntax.members.extension_methods)
        ):
            owner = self.lowering.value(call.receiver)
            return Ref(self.lowering.arena.member(owner, call.name, CALLED))
        return self.locations.ref(call.callee) if call and call.callee else None

    def qualified(self, node: Node | None) -> str:
        """A name, or what a call calls, as its import spells it: `web.Router`. Else ""."""
        return self.locations.qualified(node) if node else ""

    def value(self, node: Node | None) -> Node | None:
        """The node, or what it is set to if it is a variable of this file that is set once."""
        return node and bare(self.locations.value(bare(node)) or node)

    def string(self, node: Node | None) -> Text:
        """A string, with a ref in place of each piece that this file does not spell."""
        return tuple([p if isinstance(p, str) else self._constant(p) for p in self.pieces(node)])

    def literal(self, node: Node | None) -> str | None:
        """A string that this file spells whole."""
        pieces = self.pieces(node)
        return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], str) else None

    def pieces(self, node: Node | None) -> list[str | Node | None]:
        if node is None:
            return []
        if (pieces := self._pieces.get(node.id)) is None:
            pieces = self._pieces[node.id] = pieces_of(node, self.locations.value)
        return pieces

    def _constant(self, node: Node | None) -> int:
        ref = self.locations.ref(node) if node else None
        return self.intern(ref) if ref and not ref.site and ref.parameter < 0 else 0

    @cached_property
    def _typed(self) -> dict[int, list[DraftDeclaration]]:
        typed = defaultdict(list)
        for draft in self.lowering.binder.drafts:
            if draft.origins and (written := draft.origins[0].type):
                typed[written.id].append(draft)
        return typed

    @cached_property
    def _symbols(self) -> dict[str, DraftDeclaration]:
        return {draft.key: draft for draft in self.lowering.binder.drafts if draft.key}

"""Turn syntax into expressions, with every lexical name already resolved.

Invariant: only what a declaration or a reference needs is lowered, once, and to a bounded depth.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

from tree_sitter import Node

from theus.extract.binder import Binder
from theus.extract.context import TYPED_ARGUMENTS
from theus.extract.grammar import Captures, Parsed
from theus.extract.names import MAX_NESTING, LexicalNames
from theus.extract.outline import Outline
from theus.extract.scopes import (
    CLASS,
    FILE,
    FUNCTION,
    NAMESPACE,
    Binding,
    DraftDeclaration,
    Origin,
    Scope,
)
from theus.languages.arena import RECEIVER, ExprArena
from theus.languages.readers import children
from theus.languages.syntax import Syntax
from theus.model.declarations import ALIAS, HOLDER, STATIC, WILDCARD
from theus.model.expressions import ANY_ROLE, CALLED, SELF, TYPE, UNKNOWN, VALUE, Op

# Other files evaluate a declaration's expressions inside their own, so those stay shallow.
DECLARED_DEPTH, BODY_DEPTH = 40, 240
_LONGEST_NAME = 80
_CALL, _DECLARED = Op.CALL.value, Op.DECLARED.value


class Lowering:
    """The `LoweringContext` that a language's rules are given."""

    def __init__(
        self, path: str, text: str, source: bytes, parsed: Parsed, syntax: Syntax, has_flows: bool
    ) -> None:
        self.path, self.syntax, self.source, self.has_flows = path, syntax, source, has_flows
        self._ascii = text if len(text) == len(source) else None
        self.arena = ExprArena(DECLARED_DEPTH)
        self.outline = Outline(parsed, syntax, self)
        self.binder = Binder(self.outline, syntax, self)
        self.scope_at = self.outline.regions.at
        self.names = LexicalNames(self)
        self._plain_names, self._dotted = syntax.names, syntax.dotted
        self.calls = {
            captures["call"][0].id: captures
            for pattern in reversed(parsed.patterns.get("call", ()))
            for captures in pattern.matches
        }
        # Nodes whose meaning is settled ahead of lowering: definitions and imports.
        self.settled: dict[int, int | DraftDeclaration] = {}
        self.imports: list[tuple[int, int, int]] = []
        self.extra_references: list[tuple[str, Callable[[], int], Node]] = []
        self.extra_flows: list[tuple[Callable[[], int], int | str, Node]] = []
        # The values that the file itself stands for, to those who import it.
        self.wholes: list[Node] = []
        self._results: dict[int, int] = {}
        self._callees: dict[int, int] = {}
        self.nesting = 0

    def release(self) -> None:
        """Break the cycles among the parts, so that they go at once and not by the collector."""
        for scope in (self.outline.file, *self.outline.scopes):
            scope.names.clear()
            scope.draft = None
        vars(self).clear()

    def text(self, node: Node) -> str:
        if self._ascii is not None:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def value(self, node: Node | None, role: int = VALUE) -> int:
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind in self._plain_names:
            return self.names.meaning(self.text(node), node.start_byte, role)
        if kind == self._dotted:
            result = self.names.spelled(node.start_byte, node.end_byte, role)
            if result is not None:
                return result
        elif kind in self.syntax.opaque:
            return self.syntax.opaque[kind]
        if self.nesting > MAX_NESTING:
            return UNKNOWN
        self.nesting += 1
        identity = node.id
        if (settled := self.settled.get(identity)) is not None:
            result = settled if isinstance(settled, int) else self.declared(settled)
        elif identity in self._results:
            result = self._results[identity]
        elif call := self.calls.get(identity):
            read = self.syntax.values.get(kind)
            result = (read and read(self, node, role)) or self.call(call)
            self._results[identity] = result
        elif read := self.syntax.values.get(kind):
            result = read(self, node, role)
        elif function := self.outline.functions.get(identity):
            parameters = [self.type(parameter.type) for parameter in function.parameters]
            result = self._results[identity] = self.arena.function(
                self.result(function), parameters
            )
        else:
            result = UNKNOWN
        self.nesting -= 1
        return result

    def type(self, node: Node | None) -> int:
        read = node and self.syntax.types.get(node.type)
        if not node or not read or self.nesting > MAX_NESTING:
            return UNKNOWN
        self.nesting += 1
        result = read(self, node)
        self.nesting -= 1
        return result

    def name(self, name: str, at: Node, role: int = VALUE) -> int:
        return self.names.meaning(name, at.start_byte, role)

    def bound(self, name: str, at: Node, role: int = VALUE) -> int | None:
        return self.names.bound(name, at.start_byte, role)

    def is_callee(self, node: Node) -> bool:
        return node.id in self._callee_nodes

    @cached_property
    def _callee_nodes(self) -> set[int]:
        return {call["callee"][0].id for call in self.calls.values() if "callee" in call}

    def this(self, at: Node) -> int:
        scope: Scope | None = self.scope_at(at.start_byte)
        static = False
        while scope:
            draft = scope.draft
            if own := scope.names.get(SELF):
                return self.name(SELF, at) if own[0].visible <= at.start_byte else UNKNOWN
            if draft and (scope.kind == CLASS or draft.owner or draft.flags & HOLDER):
                static = static or (scope.kind != CLASS and bool(draft.flags & STATIC))
                receiver = self.receiver(draft)
                return self.arena.class_of(receiver) if static else receiver
            if scope.kind == FUNCTION:
                if draft and draft.home.kind == CLASS:
                    static = bool(draft.flags & STATIC)
                elif "own_this" in scope.settings:
                    if "literal_member" in scope.settings:
                        return self.value(scope.node.parent)
                    return self.arena.parameter(self.names.context.used_as(scope), RECEIVER)
            scope = scope.parent
        return UNKNOWN

    def namespace(self, at: Node) -> str | None:
        return self.scope_at(at.start_byte).namespace

    def depend(self, module: int, at: Node, member: int = 0) -> None:
        self.imports.append((module, member, at.start_point[0] + 1))

    def alias(
        self, name: str, target: int | Callable[[], int], at: Node, roles: int = ANY_ROLE
    ) -> None:
        self.binder.alias(name, target, at, roles)

    def wildcard(self, module: int | Callable[[], int], at: Node) -> None:
        draft = self.binder.draft(WILDCARD, ALIAS, at, self.outline.file)
        draft.target, draft.exported = module, self.syntax.scopes.exports_imports

    def export(self, name: str, target: int | Callable[[], int]) -> None:
        draft = self.binder.draft(name, ALIAS, self.outline.file.node, self.outline.file)
        draft.target, draft.exported, draft.roles = target, True, ANY_ROLE
        draft.settings = {"unbound": None}

    def stand_for(self, value: Node) -> None:
        self.wholes.append(value)

    def bind(self, name: str, value: Callable[[], int], at: Node) -> None:
        binding = Binding(at.start_byte, at.end_byte, self.binder.roles["local"], compute=value)
        self.scope_at(at.start_byte).bind(name, binding)

    def field(self, name: str, type: Node, at: Node) -> None:
        home = self.scope_at(at.start_byte).enclosing(CLASS, NAMESPACE)
        self.binder.field(home, name, at, Origin(type, None))

    def unbind(self, name: str, at: Node) -> None:
        scope = self.scope_at(at.start_byte)
        if scope.kind != FILE:
            scope.unbound += (name,)

    def expected(self, node: Node) -> int:
        return self.names.context.expected(node)

    def narrow(self, name: Node, refine: Callable[[int], int], start: int, end: int) -> None:
        self.names.narrowings.setdefault(self.text(name), []).append((start, end, refine, name))

    def refer(self, kind: str, target: Callable[[], int], at: Node) -> None:
        self.extra_references.append((kind, target, at))

    def flow(self, target: Callable[[], int], slot: int | str, value: Node) -> None:
        self.extra_flows.append((target, slot, value))

    def assigned(self, name: Node) -> Node | None:
        is_short = name.end_byte - name.start_byte < _LONGEST_NAME
        binding = (
            self.names.lookup(self.text(name), name.start_byte, VALUE)[0] if is_short else None
        )
        origin = (
            binding.origins[0] if binding and binding.origins and not binding.function else None
        )
        return origin.value if origin and not origin.via and not origin.steps else None

    def declared(self, draft: DraftDeclaration) -> int:
        return self.arena.add(_DECLARED, "", draft.index)

    def receiver(self, draft: DraftDeclaration) -> int:
        """An instance of a class, or of the owner that a member is written for."""
        if draft.receiver:
            return draft.receiver
        arena = self.arena
        if draft.holder:
            instance = arena.instance(self.declared(draft.holder))
        elif draft.owner and (draft.kind == "extension" or not draft.flags & HOLDER):
            instance = self.type(draft.owner)
        elif draft.scope and (names := draft.scope.type_parameters):
            own = [self.name(name, draft.body or draft.node, TYPE) for name in names]
            instance = arena.instance(self.declared(draft), own)
        else:
            draft.receiver = arena.type_variable(SELF, arena.instance(self.declared(draft)))
            return draft.receiver
        return arena.type_variable(SELF, instance)

    def callee(self, call: Captures) -> int:
        """Flows, references and the call around it each ask, so it is lowered once."""
        if (result := self._callees.get(id(call))) is None:
            result = self._callee(call)
            # Inside other lowering, a variable may be unfinished or a bound may be near.
            if not self.nesting and self.arena.max_depth == BODY_DEPTH:
                self._callees[id(call)] = result
        return result

    def _callee(self, call: Captures) -> int:
        if "type" in call:
            return self.arena.name_of(self.type(call["type"][0]))
        callee = call["callee"][0]
        if self._dotted and "receiver" not in call:
            result = self.names.spelled(callee.start_byte, callee.end_byte, CALLED)
            if result is not None:
                return result
        if "receiver" in call:
            return self.arena.member(self.value(call["receiver"][0]), self.text(callee), CALLED)
        return self.value(callee, CALLED)

    def call(self, call: Captures, *, without: Sequence[Node] = ()) -> int:
        """Arguments `without` a type as yet are left out, and with them all functions."""
        arena, callee = self.arena, self.callee(call)
        if not callee:
            return UNKNOWN
        given = call["call"][0].child_by_field_name("type_arguments")
        given = call["type_arguments"][0] if "type_arguments" in call else given
        types = [self.type(node) for node in children(given)] if given else ()
        if "type" in call:
            callee = arena.class_of(self.type(call["type"][0]))
        nodes: list[Node | None] = [*self.arguments(call)]
        labels = self._labels(call) if self.syntax.members.overloads else ""
        nodes[TYPED_ARGUMENTS:] = [None] * (len(nodes) - TYPED_ARGUMENTS)
        if without:
            functions = self.outline.functions
            nodes = [None if not n or n in without or n.id in functions else n for n in nodes]
        arguments = map(self.value, nodes)
        return arena.add(_CALL, labels, len(types), callee, *types, *arguments)

    def _labels(self, call: Captures) -> str:
        if not (kind := self.syntax.keyword_argument):
            return ""
        return " ".join(
            self.text(node.named_children[0]) if node.named_child_count > 1 else "_"
            for node in self.arguments(call)
            if node.type == kind
        )

    def result(self, function: Scope) -> int:
        if function.result:
            written = self.type(function.result)
            return self.arena.type_variable(SELF, written) if function.returns_self else written
        if not function.returns:
            return UNKNOWN
        return self.arena.union(
            [self.origin(Origin(None, node, via)) for node, via in function.returns.items()]
        )

    def one_of(self, origins: Sequence[Origin], values: list[int]) -> int:
        """What a variable holds. If it has a type, written or inferred, the first value says it."""
        is_typed = self.syntax.members.flows != "values" or any(each.type for each in origins)
        return self.arena.first(values) if is_typed else self.arena.union(values)

    def origin(self, origin: Origin, fallback: int = UNKNOWN) -> int:
        value = self.type(origin.type) if origin.type else UNKNOWN
        if value and origin.via and origin.value:
            # The written type is the variable's own, not that of what it is taken from.
            return value
        value = value or fallback or self.value(origin.value)
        if origin.via:
            value = value and self.syntax.protocols[origin.via](self.arena, value)
        for step in origin.steps:
            value = self.arena.step(value, step, ANY_ROLE)
        return value

    def arguments(self, call: Captures) -> list[Node]:
        given = children(call["arguments"][0]) if "arguments" in call else []
        return given + call["argument"] if "argument" in call else given

"""Turn syntax into expressions, with every lexical name already resolved.

Invariant: only what a declaration or a reference needs is lowered, once, and to a bounded depth.
"""

from bisect import bisect_right
from collections.abc import Callable

from tree_sitter import Node

from theus.extract.binder import Binder
from theus.extract.grammar import Captures, Parsed, captured
from theus.extract.outline import Outline
from theus.extract.scopes import (
    BLOCK,
    CLASS,
    FILE,
    FUNCTION,
    Binding,
    Draft,
    Origin,
    Scope,
    binding_at,
)
from theus.languages.readers import children
from theus.languages.syntax import Syntax
from theus.languages.table import Table
from theus.model.declarations import ALIAS, HOLDER, STATIC, WILDCARD
from theus.model.expressions import ANY_ROLE, CALLED, SELF, TYPE, UNKNOWN, VALUE, Op

# Other files evaluate a declaration's expressions inside their own, so those stay shallow.
DECLARED_DEPTH, BODY_DEPTH = 40, 240
_MAX_NESTING = 100
_MAX_ARGUMENTS = 12
_MAX_NARROWINGS = 500


class Lowering:
    """The `Reader` that a language's rules are given."""

    def __init__(self, path: str, text: str, source: bytes, parsed: Parsed, syntax: Syntax) -> None:
        self.path, self.syntax, self.source = path, syntax, source
        self._ascii = text if len(text) == len(source) else None
        self.table = Table(DECLARED_DEPTH)
        self.outline = Outline(parsed, syntax, self)
        self.binder = Binder(self.outline, syntax, self)
        self._starts, self._scopes = self.outline.regions.starts, self.outline.regions.values
        self.calls = {node.id: captures for node, captures, _ in reversed(parsed.each("call"))}
        # Nodes whose meaning is settled ahead of lowering: definitions and imports.
        self.settled: dict[int, int | Draft] = {}
        self.imports: list[tuple[int, int, int]] = []
        self.extra_references: list[tuple[str, Callable[[], int], Node]] = []
        self._results: dict[int, int] = {}
        self._calls_by_arguments: dict[int, Captures] | None = None
        self._narrowings: dict[str, list[tuple[int, int, Node, Node]]] = {}
        self._nesting = 0

    def text(self, node: Node) -> str:
        if self._ascii is not None:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def value(self, node: Node | None, role: int = VALUE) -> int:
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind in self.syntax.names:
            return self.name(self.text(node), node, role)
        if self._nesting > _MAX_NESTING:
            return UNKNOWN
        self._nesting += 1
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
            result = self._results[identity] = self.table.function(
                self.result(function), parameters
            )
        else:
            result = UNKNOWN
        self._nesting -= 1
        return result

    def type(self, node: Node | None) -> int:
        read = node and self.syntax.types.get(node.type)
        if not node or not read or self._nesting > _MAX_NESTING:
            return UNKNOWN
        self._nesting += 1
        result = read(self, node)
        self._nesting -= 1
        return result

    def name(self, name: str, at: Node, role: int = VALUE) -> int:
        position = at.start_byte
        binding, scope = self.lookup(name, position, role)
        if binding is None:
            namespace = self._scopes[bisect_right(self._starts, position) - 1].namespace
            inside = UNKNOWN if namespace is None else self.table.namespace(namespace)
            result = self.table.add(Op.GLOBAL, name, role, inside)
        elif binding.draft:
            result = self.declared(binding.draft)
        else:
            result = self._bound(name, binding, scope)
            if name in self._narrowings and not binding.transparent:
                result = self._narrowed(name, position, binding, result)
        if self.syntax.class_scope == "methods":
            return self._through_classes(name, role, position, scope, result)
        return result

    def lookup(self, name: str, position: int, role: int) -> tuple[Binding | None, Scope]:
        """The binding that a name has at a position, and the scope where the search ended."""
        scope = self._scopes[bisect_right(self._starts, position) - 1]
        deferred = False
        while True:
            if bindings := scope.names.get(name):
                found, kind, wide = None, scope.kind, self.syntax.wide_variables
                if kind != CLASS:
                    # A function sees the file as it stands once all of it has run.
                    at = scope.end if deferred and kind == FILE else position
                    found = binding_at(bindings, at, role, deferred, wide)
                elif not deferred or self.syntax.class_scope != "body" or role & TYPE:
                    found = binding_at(bindings, position, role, deferred, False)
                if found:
                    return found, scope
            if scope.parent is None:
                return None, scope
            if scope.kind == FUNCTION and not deferred:
                # Defaults and annotations belong to the code around the function.
                body = scope.draft and scope.draft.body
                deferred = not body or position >= body.start_byte
            elif scope.kind == CLASS and self.syntax.class_scope == "body":
                deferred = deferred or (scope.parent.kind == CLASS and not role & TYPE)
            scope = scope.parent

    def this(self, at: Node) -> int:
        scope: Scope | None = self.scope_at(at.start_byte)
        static = False
        while scope:
            draft = scope.draft
            if draft and (scope.kind == CLASS or draft.owner or draft.flags & HOLDER):
                static = static or (scope.kind != CLASS and bool(draft.flags & STATIC))
                receiver = self.receiver(draft)
                return self.table.class_of(receiver) if static else receiver
            if scope.kind == FUNCTION:
                if draft and draft.home.kind == CLASS:
                    static = bool(draft.flags & STATIC)
                elif "own_this" in scope.settings:
                    parent = scope.node.parent
                    return self.value(parent) if "literal_member" in scope.settings else UNKNOWN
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
        draft.target, draft.exported = module, self.syntax.exports_imports

    def export(self, name: str, target: int | Callable[[], int]) -> None:
        draft = self.binder.draft(name, ALIAS, self.outline.file.node, self.outline.file)
        draft.target, draft.exported, draft.roles = target, True, ANY_ROLE
        draft.settings = {"unbound": None}

    def bind(self, name: str, value: Callable[[], int], at: Node) -> None:
        binding = Binding(at.start_byte, at.end_byte, self.binder.roles["local"], compute=value)
        self.scope_at(at.start_byte).bind(name, binding)

    def unbind(self, name: str, at: Node) -> None:
        scope = self.scope_at(at.start_byte)
        if scope.kind != FILE:
            scope.unbound += (name,)

    def narrow(self, name: Node, to: Node, start: int, end: int) -> None:
        self._narrowings.setdefault(self.text(name), []).append((start, end, to, name))

    def refer(self, kind: str, target: Callable[[], int], at: Node) -> None:
        self.extra_references.append((kind, target, at))

    def scope_at(self, position: int) -> Scope:
        return self._scopes[bisect_right(self._starts, position) - 1]

    def declared(self, draft: Draft) -> int:
        return self.table.add(Op.DECLARED, "", draft.index)

    def receiver(self, draft: Draft) -> int:
        """An instance of a class, or of the owner that a member is written for."""
        table = self.table
        if draft.holder:
            instance = table.instance(self.declared(draft.holder))
        elif draft.owner:
            instance = self.type(draft.owner)
        else:
            names = draft.scope.type_parameters if draft.scope else ()
            own = [self.name(name, draft.body or draft.node, TYPE) for name in names]
            instance = table.instance(self.declared(draft), own)
        return table.type_variable(SELF, instance)

    def callee(self, call: Captures) -> int:
        if constructed := captured(call, "type"):
            return self.table.name_of(self.type(constructed))
        callee = call["callee"][0]
        if receiver := captured(call, "receiver"):
            return self.table.member(self.value(receiver), self.text(callee), CALLED)
        return self.value(callee, CALLED)

    def call(self, call: Captures, *, with_functions: bool = True) -> int:
        table, callee = self.table, self.callee(call)
        if not callee:
            return UNKNOWN
        given = call["call"][0].child_by_field_name("type_arguments")
        types = [self.type(node) for node in children(captured(call, "type_arguments") or given)]
        if constructed := captured(call, "type"):
            callee = table.class_of(self.type(constructed))
        functions = self.outline.functions
        arguments = [
            self.value(node) if with_functions or node.id not in functions else UNKNOWN
            for node in self._arguments(call)
        ]
        return table.call(callee, arguments, types)

    def result(self, function: Scope) -> int:
        if function.result:
            return self.type(function.result)
        return self.table.first(
            [self.origin(Origin(None, node, via)) for node, via in function.returns]
        )

    def origin(self, origin: Origin, fallback: int = UNKNOWN) -> int:
        value = self.type(origin.type)
        if value and origin.via and origin.value:
            # The written type is the variable's own, not that of what it is taken from.
            return value
        value = value or fallback or self.value(origin.value)
        if origin.via:
            value = value and self.syntax.protocols[origin.via](self.table, value)
        for step in origin.steps:
            if isinstance(step, int):
                value = self.table.item(value, step)
            else:
                value = self.table.member(value, step, ANY_ROLE)
        return value

    def _bound(self, name: str, binding: Binding, scope: Scope) -> int:
        if binding.expression is not None:
            return binding.expression
        if self._nesting > _MAX_NESTING:
            return UNKNOWN
        # A variable that is defined in terms of itself finds this.
        binding.expression = UNKNOWN
        self._nesting += 1
        if binding.compute:
            value = binding.compute()
        else:
            given = self._given(name, binding.function, binding.position) if binding.function else 0
            values = [self.origin(origin, given) for origin in binding.origins or ()]
            if self.syntax.assignment_declares and not binding.transparent:
                values.append(self._declared_type(name, binding, scope))
            value = values[0] if binding.transparent else self.table.first(values)
        self._nesting -= 1
        binding.expression = value if binding.transparent else self.table.held(value)
        return binding.expression

    def _narrowed(self, name: str, position: int, binding: Binding, value: int) -> int:
        """The latest test that holds here, unless the variable was set again since."""
        for start, end, to, tested in reversed(self._narrowings[name][-_MAX_NARROWINGS:]):
            if (
                start <= position < end
                and self.lookup(name, tested.start_byte, VALUE)[0] is binding
            ):
                return self.table.first([self.type(to), value])
        return value

    def _declared_type(self, name: str, binding: Binding, scope: Scope) -> int:
        """A variable keeps the type that it was first given, whatever it is assigned."""
        first = scope.names[name][0]
        if first is not binding and first.origins and first.origins[0].type:
            return self.origin(first.origins[0])
        return UNKNOWN

    def _given(self, name: str, function: Scope, position: int) -> int:
        """What the context says of a parameter that has no type."""
        if function.draft and "provided" in function.draft.settings:
            return self.table.call(self.provider(name, function))
        expected = self._expected(function)
        return expected and self.table.add(Op.PARAMETER, "", position, expected)

    def provider(self, name: str, function: Scope) -> int:
        draft = function.draft
        holder = function.enclosing(CLASS).draft
        # A provider that asks for its own name means the one that it replaces.
        replaces = int(draft is not None and draft.name == name)
        return self.table.add(Op.PROVIDED, name, replaces, self.receiver(holder) if holder else 0)

    def _expected(self, function: Scope) -> int:
        """The function type that an anonymous function is used as."""
        node = function.node
        if node.id not in self.outline.functions or function.parent is None:
            return UNKNOWN
        if function.draft:
            return self.type(function.draft.origins[0].type)
        around = function.parent.enclosing(FUNCTION)
        if any(returned == node for returned, _ in around.returns):
            return self.type(around.result)
        if self._calls_by_arguments is None:
            self._calls_by_arguments = {
                given.id: call
                for call in self.calls.values()
                for given in (*call.get("arguments", ()), *call.get("argument", ()))
            }
        outer: Node | None = node
        for _ in range(3):
            if outer and (call := self._calls_by_arguments.get(outer.id)):
                starts = [argument.start_byte for argument in self._arguments(call)]
                position = bisect_right(starts, node.start_byte) - 1
                made = self.call(call, with_functions=False)
                return made and self.table.add(Op.EXPECTED, "", max(position, 0), made)
            parent = outer.parent if outer else None
            # Only a node that does nothing but wrap the function stands between it and the call.
            wraps = parent and (parent.id in self._calls_by_arguments or parent.child_count == 1)
            outer = parent if wraps else None
        return UNKNOWN

    def _arguments(self, call: Captures) -> list[Node]:
        return [*children(captured(call, "arguments")), *call.get("argument", ())][:_MAX_ARGUMENTS]

    def _through_classes(self, name: str, role: int, position: int, end: Scope, outer: int) -> int:
        """A name may be a member of each class between its use and its binding."""
        holders, scope = [], self.scope_at(position)
        while scope is not end and scope.parent:
            draft = scope.draft
            if draft and scope.kind != BLOCK and (scope.kind == CLASS or draft.owner):
                # The bases of a class are named outside it.
                in_header = any(b.start_byte <= position < b.end_byte for b in draft.bases)
                owner = draft.owner
                in_owner = owner and owner.start_byte <= position < owner.end_byte
                if not in_header and not in_owner:
                    holders.append(draft)
            scope = scope.parent
        for draft in reversed(holders):
            outer = self.table.add(Op.IMPLICIT, name, role, self.receiver(draft), outer)
        return outer

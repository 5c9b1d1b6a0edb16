"""What a function's surroundings say of its parameters."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from theus.extract.grammar import Captures
from theus.extract.scopes import CLASS, Origin, Scope
from theus.languages.arena import RESULT
from theus.model.expressions import UNKNOWN, Op

if TYPE_CHECKING:
    from theus.extract.lowering import Lowering

_MAX_WRAPPERS = 12
# Later arguments of a call are counted, and their types are not weighed.
TYPED_ARGUMENTS = 32


class FileContext:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._depth = 0
        # The calls of which an argument's type is being asked.
        self._open: list[Node] = []

    def parameter(self, name: str, function: Scope, position: int, origin: Origin) -> int:
        lowering, arena, draft = self._lowering, self._lowering.arena, function.draft
        value = lowering.type(origin.type)
        if draft and "provided" in draft.settings and not origin.type:
            value = lowering.syntax.protocols["provided"](
                arena, arena.call(self.provider(name, function))
            )
        elif not origin.type:
            value = arena.parameter(self.used_as(function), position)
        is_open = not origin.type or arena.expressions[value][0] in (Op.UNKNOWN, Op.FUNCTION)
        if (
            draft
            and lowering.has_flows
            and (is_open or function.parameters[position].may_hold_function)
        ):
            otherwise = value or lowering.value(origin.value)
            value = arena.add(
                Op.ARGUMENT, name.lstrip("$"), position, lowering.declared(draft), otherwise
            )
        elif origin.type:
            return lowering.origin(origin)
        return lowering.origin(Origin(None, origin.value, origin.via, origin.steps), value)

    def provider(self, name: str, function: Scope) -> int:
        holder = function.enclosing(CLASS).draft
        receiver = self._lowering.receiver(holder) if holder else UNKNOWN
        # A provider that asks for its own name means the one that it replaces.
        replaces = function.draft is not None and function.draft.name == name
        return self._lowering.arena.add(Op.PROVIDED, name, int(replaces), receiver)

    def used_as(self, function: Scope) -> int:
        """The function type that a function without a name of its own is used as."""
        lowering, node = self._lowering, function.node
        if node.id not in lowering.outline.functions and "literal_member" not in function.settings:
            return UNKNOWN
        return lowering.type(function.declared_as) if function.declared_as else self.expected(node)

    def expected(self, node: Node) -> int:
        """The type that a value's place asks of it."""
        if self._depth >= _MAX_WRAPPERS:
            return UNKNOWN
        self._depth += 1
        result = self._expected(node)
        self._depth -= 1
        return result

    def _expected(self, node: Node) -> int:
        lowering = self._lowering
        scope = lowering.scope_at(node.start_byte).function_around(node)
        if scope.returns.get(node) == "":
            if scope.result:
                return lowering.type(scope.result)
            return lowering.arena.parameter(self.used_as(scope), RESULT)
        if call := self._calls.get(node.id):
            return self._argument(call, node)
        parent = node.parent
        if parent is None:
            return UNKNOWN
        if call := self._calls.get(parent.id):
            return self._argument(call, node)
        if expects := lowering.syntax.expects.get(parent.type):
            return expects(lowering, parent, node)
        # A node that only wraps another asks nothing of its own.
        return self.expected(parent) if parent.child_count == 1 else UNKNOWN

    def _argument(self, call: Captures, node: Node) -> int:
        lowering = self._lowering
        arguments = lowering.arguments(call)
        starts = [argument.start_byte for argument in arguments]
        position = max(bisect_right(starts, node.start_byte) - 1, 0)
        whole, made, wanted = call["call"][0], UNKNOWN, UNKNOWN
        if position >= TYPED_ARGUMENTS:
            return UNKNOWN
        if any(
            whole.start_byte <= n.start_byte and n.end_byte <= whole.end_byte for n in self._open
        ):
            # In `f(.a, .b, .c)` each argument would ask for all the others, and those in turn.
            made = lowering.call(call, without=arguments)
        elif arguments:
            self._open.append(whole)
            made = lowering.call(call, without=[arguments[position]])
            self._open.pop()
        if made and whole.parent and whole.parent.type in lowering.syntax.expects:
            wanted = self.expected(whole)
        return made and lowering.arena.add(Op.EXPECTED, "", position, made, wanted)

    @cached_property
    def _calls(self) -> dict[int, Captures]:
        return {
            given.id: call
            for call in self._lowering.calls.values()
            for given in (*call.get("arguments", ()), *call.get("argument", ()))
        }

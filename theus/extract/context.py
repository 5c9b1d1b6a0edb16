"""What a function's surroundings say of the parameters that have no type."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from theus.extract.grammar import Captures
from theus.extract.scopes import CLASS, FUNCTION, Scope
from theus.model.expressions import UNKNOWN, Op

if TYPE_CHECKING:
    from theus.extract.lowering import Lowering


class Context:
    def __init__(self, reader: Lowering) -> None:
        self._reader = reader

    def parameter(self, name: str, function: Scope, position: int) -> int:
        table = self._reader.table
        if function.draft and "provided" in function.draft.settings:
            given = table.call(self.provider(name, function))
            return self._reader.syntax.protocols["provided"](table, given)
        expected = self._expected(function)
        return expected and table.add(Op.PARAMETER, "", position, expected)

    def provider(self, name: str, function: Scope) -> int:
        holder = function.enclosing(CLASS).draft
        receiver = self._reader.receiver(holder) if holder else UNKNOWN
        # A provider that asks for its own name means the one that it replaces.
        replaces = function.draft is not None and function.draft.name == name
        return self._reader.table.add(Op.PROVIDED, name, int(replaces), receiver)

    def _expected(self, function: Scope) -> int:
        """The function type that an anonymous function is used as."""
        reader, node = self._reader, function.node
        if node.id not in reader.outline.functions or function.parent is None:
            return UNKNOWN
        if function.declared_as:
            return reader.type(function.declared_as)
        around = function.parent.enclosing(FUNCTION)
        if any(returned == node for returned, _ in around.returns):
            return reader.type(around.result)
        call = self._call_taking(node)
        made = reader.call(call, with_functions=False) if call else UNKNOWN
        if not call or not made:
            return UNKNOWN
        starts = [argument.start_byte for argument in reader.arguments(call)]
        position = max(bisect_right(starts, node.start_byte) - 1, 0)
        return reader.table.add(Op.EXPECTED, "", position, made)

    def _call_taking(self, argument: Node) -> Captures | None:
        """Only nodes that do nothing but wrap it may stand between an argument and its call."""
        node: Node | None = argument
        while node and node.id not in self._calls:
            node = node.parent
            if node and node.id not in self._calls and node.child_count > 1:
                return None
        return self._calls[node.id] if node else None

    @cached_property
    def _calls(self) -> dict[int, Captures]:
        return {
            given.id: call
            for call in self._reader.calls.values()
            for given in (*call.get("arguments", ()), *call.get("argument", ()))
        }

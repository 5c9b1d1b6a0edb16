"""Gather where a file hands values on: as arguments, as results, and into members and containers.

Invariant: flows are declarations. They hold no line number, and other files find them by name.
"""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from theus.extract.grammar import Captures, Parsed
from theus.extract.lowering import DECLARED_DEPTH, Lowering
from theus.model.declarations import ADDED, RETURNED, STORED, Flow, Flows
from theus.model.expressions import CALLED, OUTSIDE, SELF, Op

_SPELLED = frozenset({Op.MEMBER, Op.GLOBAL, Op.IMPLICIT})
_WRAPPING = frozenset({Op.HELD, Op.CLASS_OF, Op.INSTANCE})
_MAY_BE_FUNCTION = _SPELLED | {Op.DECLARED, Op.ARGUMENT, Op.MATCHING, Op.EITHER}


def names_in(lowering: Lowering, index: int) -> Iterator[str]:
    """The names under which what an expression means may be defined. "" stands for any."""
    op, text, number, *children = lowering.arena.expressions[index]
    if op in _SPELLED:
        yield text
    elif op == Op.DECLARED:
        yield lowering.binder.drafts[number].name
    elif op in _WRAPPING or op == Op.EITHER:
        for child in children if op == Op.EITHER else children[:1]:
            yield from names_in(lowering, child)
    else:
        yield ""
        if op == Op.CALL:
            # What a function returns is often defined inside it.
            yield from names_in(lowering, children[0])


def gather_flows(parsed: Parsed, lowering: Lowering) -> Flows:
    gatherer = _Gatherer(lowering)
    # Inner calls first, so that a long chain is never lowered all at once.
    for identity, call in reversed(lowering.calls.items()):
        if identity not in lowering.settled:
            gatherer.call(call)
    for _, captures, pattern in parsed.each("flow"):
        slot = pattern.settings.get("slot") or STORED
        gatherer.store(captures["target"][0], int(slot) if slot.isdecimal() else slot, captures)
    for target, place, node in lowering.extra_flows:
        if value := gatherer.value(node):
            gatherer.add(target(), place, value)
    for draft in lowering.binder.drafts:
        # A written result hides what is returned.
        for node, via in draft.scope.returns.items() if draft.scope and draft.scope.result else ():
            if not via and (value := gatherer.value(node)) and gatherer.may_be_function(value):
                gatherer.add(lowering.declared(draft), RETURNED, value)
    return {name: list(flows) for name, flows in gatherer.flows.items()}


class _Gatherer:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._arena, self._syntax = lowering, lowering.arena, lowering.syntax
        self._only_functions = lowering.syntax.members.flows == "functions"
        self.flows: dict[str, dict[Flow, None]] = defaultdict(dict)

    def call(self, call: Captures) -> None:
        lowering, arguments = self._lowering, self._lowering.arguments(call)
        callee = lowering.callee(call) if arguments else 0
        op, name, _, *parts = self._arena.expressions[callee]
        if callee <= OUTSIDE or (op == Op.GLOBAL and lowering.names.linkable is not None):
            return
        is_adder = op == Op.MEMBER and name in self._syntax.members.adders
        if is_adder and (value := self.value(arguments[-1])):
            self.add(parts[0], ADDED, value)
        written = (call.get("callee") or call["type"])[0]
        alias = "" if written.child_count else lowering.text(written)
        for position, node in enumerate(arguments):
            slot: int | str = position
            if node.type == self._syntax.keyword_argument and node.named_child_count > 1:
                slot, node = lowering.text(node.named_children[0]), node.named_children[-1]
            if value := self.value(node):
                self.add(callee, slot, value, alias)

    def store(self, target: Node, slot: int | str, captures: Captures) -> None:
        if not (value := self.value(captures["value"][0])):
            return
        is_call = isinstance(slot, int)
        index = self._lowering.value(target, CALLED) if is_call else self._lowering.value(target)
        op, _, _, *parts = self._arena.expressions[index]
        is_own = op == Op.MEMBER and self._arena.expressions[parts[0]][:2] == (
            Op.TYPE_VARIABLE,
            SELF,
        )
        # What a class assigns to its own field is that field's value already.
        if not (slot == STORED and is_own and not self._only_functions):
            self.add(index, slot, value)

    def value(self, node: Node) -> int:
        """0 if it can be nothing of the repository's."""
        if self._only_functions and node.named_child_count > 1 and node.type != self._syntax.dotted:
            return 0
        value = self._lowering.value(node)
        if value <= OUTSIDE or self._arena.expressions[value][0] == Op.FUNCTION:
            return 0
        return 0 if self._only_functions and not self.may_be_function(value) else value

    def may_be_function(self, value: int) -> bool:
        op, name, _, *parts = self._arena.expressions[value]
        if op in (Op.HELD, Op.FIRST):
            return any(map(self.may_be_function, parts))
        # Tables of constants would outweigh all else.
        return op in _MAY_BE_FUNCTION and not name.isupper()

    def add(self, target: int, slot: int | str, value: int, alias: str = "") -> None:
        if max(map(self._arena.depth, (target, value))) > DECLARED_DEPTH or target <= OUTSIDE:
            return
        if (held := self._arena.expressions[target])[0] == Op.HELD:
            target = held[3]
        names = list(names_in(self._lowering, target))
        for name in (*names, alias) if alias and "" not in names else names:
            if name or slot not in (STORED, ADDED):
                self.flows[name][target, slot, value] = None

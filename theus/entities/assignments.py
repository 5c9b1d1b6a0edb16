"""Where values come from and go to, beyond what scopes record: assignments, fields and branches."""

import re
from bisect import bisect_right
from operator import attrgetter

from tree_sitter import Node

from theus.entities.shapes import bare, call_of
from theus.extract.lowering import Lowering
from theus.extract.scopes import Binding, Scope
from theus.languages.readers import children, text_of
from theus.model.expressions import VALUE

ASSIGNMENTS = frozenset(("assignment_statement", "assignment_expression"))
_SIGN = re.compile(rb"(?:, \w+)? ?=")
_END = attrgetter("end_byte")
_MAX_EARLIER, _MAX_OUTCOMES = 16, 40


class Variables:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._root = lowering, lowering.outline.file.node
        self._assignments: dict[Binding, list[Node]] = {}

    def declared(self, name: Node, binding: Binding) -> Node | None:
        """The value in a declaration that a language's hook has read."""
        written = self._root.named_descendant_for_byte_range(binding.start, binding.visible)
        pattern = written and written.child_by_field_name("pattern")
        is_whole = written and pattern and pattern.text == name.text
        return written.child_by_field_name("value") if written and is_whole else None

    def assigned(self, name: Node, binding: Binding, home: Scope, *, is_unset: bool) -> Node | None:
        """The last assignment that surely runs before `name`; if it `is_unset`, any will do."""
        if binding not in self._assignments:
            self._assignments[binding] = self._find_assignments(text_of(name), binding, home)
        written = self._assignments[binding]
        count = bisect_right(written, name.start_byte, key=_END)
        earlier = written[max(count - _MAX_EARLIER, 0) : count]
        scope_at = self._lowering.scope_at
        sure = [each for each in earlier if scope_at(each.start_byte).end >= name.end_byte]
        found = sure or (earlier if is_unset else [])
        return found[-1].child_by_field_name("right") if found else None

    def _find_assignments(self, name: str, binding: Binding, home: Scope) -> list[Node]:
        source, word, found = self._lowering.source, name.encode(), []
        at = binding.visible - 1
        while word and (at := source.find(word, at + 1, home.end)) >= 0:
            sign = _SIGN.match(source, at + len(word))
            node = sign and self._root.named_descendant_for_byte_range(at, sign.end())
            is_assigned = node and node.type in ASSIGNMENTS and node.start_byte == at
            if node and is_assigned and self._lowering.names.lookup(name, at, VALUE)[0] is binding:
                found.append(node)
        return sorted(found, key=_END)


def holder_of(value: Node) -> Node | None:
    """What a node is assigned to, or the key that it has in a record."""
    node = value
    while (above := node.parent) and above.type not in ASSIGNMENTS and bare(above) == value:
        node = above
    if above is None:
        return None
    if above.type == "keyed_element" and above.child_by_field_name("value") == node:
        return above
    if above.type in ASSIGNMENTS and above.child_by_field_name("right") == node:
        left = above.child_by_field_name("left")
        return left.named_children[0] if left and left.type == "expression_list" else left
    return None


def outcomes(node: Node) -> list[Node]:
    """What a block, a choice or a successful result may come to. Anything else is its own."""
    found, pending = [], [bare(node)]
    for each in pending:
        if len(pending) < _MAX_OUTCOMES and (inner := _branches(each)):
            pending += map(bare, inner)
        else:
            found.append(each)
    return found


def _branches(node: Node) -> list[Node]:
    kind, parts = node.type, children(node)
    if kind in ("block", "else_clause", "match_arm", "match_expression", "expression_statement"):
        return list(parts[-1:])
    if kind in ("if_expression", "match_block"):
        return list(parts[kind == "if_expression" :])
    if kind == "expression_list":
        return list(parts[:1])
    call = call_of(node) if kind == "call_expression" else None
    if call and call.receiver and call.name in ("unwrap", "expect"):
        return [call.receiver]
    return call.arguments if call and not call.receiver and call.name in ("Ok", "Some") else []

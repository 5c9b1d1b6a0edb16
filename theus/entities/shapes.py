"""Calls, lists and records, as most grammars shape them."""

from typing import NamedTuple

from tree_sitter import Node

from theus.languages.readers import children, text_of, unquoted

_WRAPPERS = frozenset(
    ("parenthesized_expression", "await", "await_expression", "as_expression", "try_expression")
) | {"non_null_expression", "satisfies_expression", "reference_expression", "literal_element"}
_MAY_WRAP = _WRAPPERS | {"unary_expression", "expression_list", "assignment_expression"}
_HOLDERS = frozenset(("argument", "value_argument", "attribute_argument")) | {
    "array_element_initializer"
}
_PAIRS = frozenset(("keyword_argument", "pair", "element_value_pair", "keyed_element"))
_ENTRIES = _HOLDERS | _PAIRS
_LISTS = frozenset(("list", "tuple", "set", "array", "array_expression", "symbol_array")) | {
    *("string_array", "array_creation_expression", "element_value_array_initializer"),
    *("collection_literal", "literal_value", "initializer_expression"),
}
ARGUMENT_LISTS = frozenset(("argument_list", "arguments", "value_arguments")) | {
    "annotation_argument_list",
    "attribute_argument_list",
}
# The commonest nodes that need no closer look.
_NO_CALLS = frozenset(("string", "member_expression", "binary_operator"))
_OWNERS = ("object", "operand", "receiver", "scope", "value", "path", "expression")
_MAX_WRAPPERS = 8


class Call(NamedTuple):
    """`callee` is all that stands before the arguments, where the grammar has a node for that."""

    node: Node
    callee: Node | None
    receiver: Node | None
    name: str
    arguments: list[Node]
    keywords: dict[str, Node]

    def given(self, position: int | None, *keywords: str) -> Node | None:
        """The argument with one of these keywords, or else the one at `position`."""
        for keyword in keywords:
            if keyword in self.keywords:
                return self.keywords[keyword]
        count = len(self.arguments)
        is_there = position is not None and -count <= position < count
        return self.arguments[position or 0] if is_there else None


def short_text(node: Node | None, most: int = 60) -> str:
    """Empty if too long for a name: to spell each link of a chain would cost by the square."""
    return text_of(node) if node and node.end_byte - node.start_byte <= most else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def bare(node: Node) -> Node:
    """Without the parentheses, casts, awaits and address signs around it."""
    if node.type not in _MAY_WRAP:
        return node
    for _ in range(_MAX_WRAPPERS):
        kind = node.type
        if kind in _WRAPPERS or (kind == "unary_expression" and _starts(node, "&", "*")):
            inner = [part for part in children(node) if part.type != "mutable_specifier"]
            node = inner[0] if inner else node
        elif kind == "expression_list" and node.named_child_count == 1:
            node = node.named_children[0]
        elif kind == "assignment_expression":
            node = node.child_by_field_name("right") or node
        else:
            break
    return node


def call_of(node: Node | None) -> Call | None:
    """A call, a construction or an annotation. None if the node has no list of arguments."""
    if node is None:
        return None
    node = bare(node)
    if not node.child_count or node.type in _NO_CALLS:
        return None
    given = node.child_by_field_name("arguments")
    callee = callee_of(node)
    if given is None and (parts := children(node)):
        last = parts[-1]
        if last.type == "call_suffix":
            callee, parts = parts[0], children(last)
        given = next((part for part in parts if part.type in ARGUMENT_LISTS), None)
    if given is None and callee is None and not node.child_by_field_name("method"):
        return None
    if callee is None:
        name = next(filter(None, map(node.child_by_field_name, ("method", "name", "type"))), None)
        receiver = _owner(node)
        callee = None if receiver else name
    else:
        receiver, name = _split(callee := bare(callee))
    return Call(node, callee, receiver, text_of(name), *entries_of(given))


def entries_of(node: Node | None) -> tuple[list[Node], dict[str, Node]]:
    """The items without a key and those with one, of arguments, a list or a record."""
    plain: list[Node] = []
    keyed: dict[str, Node] = {}
    for item in children(node and bare(node)):
        kind = item.type
        parts = children(item) if kind in _ENTRIES else ()
        if len(parts) > 1:
            keyed[unquoted(text_of(parts[0]).strip(":="))] = bare(parts[-1])
        elif kind == "shorthand_property_identifier":
            keyed[text_of(item)] = item
        else:
            plain.append(bare(parts[0] if parts else item))
    return plain, keyed


def items_of(node: Node | None) -> list[Node]:
    """The items of a list. Anything else is a list of itself."""
    if node is None:
        return []
    return entries_of(node)[0] if bare(node).type in _LISTS else [bare(node)]


def call_around(argument: Node) -> Call | None:
    """The call that this very node is an argument of."""
    node = argument.parent
    for _ in range(_MAX_WRAPPERS):
        if node is None or node.parent is None:
            return None
        if node.type in ARGUMENT_LISTS:
            is_suffixed = node.parent.type == "call_suffix"
            return call_of(node.parent.parent if is_suffixed else node.parent)
        if node.type not in _HOLDERS and node.type not in _PAIRS and bare(node) != argument:
            return None
        node = node.parent
    return None


def _starts(node: Node, *operators: str) -> bool:
    first = node.child(0)
    return first is not None and first.type in operators


def callee_of(node: Node) -> Node | None:
    """What is called, where the grammar has a field for it."""
    field = node.child_by_field_name
    return field("function") or field("constructor") or field("macro")


def _owner(node: Node) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, _OWNERS)), None)


def _split(callee: Node) -> tuple[Node | None, Node]:
    """The receiver and the last name."""
    if callee.type == "generic_function":
        callee = callee.child_by_field_name("function") or callee
    parts = children(callee)
    if len(parts) < 2:
        return None, callee
    name = parts[-1]
    if name.type in ("navigation_suffix", "generic_name"):
        name = children(name)[0]
    return _owner(callee) or parts[0], name

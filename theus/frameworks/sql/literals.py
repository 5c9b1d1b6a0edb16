"""Find the strings of a parsed file that may hold SQL.

Invariant: this runs on all code, so the tree is touched only where a keyword stands.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.source import Code
from theus.entities.strings import is_string

# Apart, and for bytes in lower case, since a pattern that starts with plain text is far quicker.
_KEYWORDS = tuple(
    re.compile(pattern)
    for pattern in (
        rb"select[\s\\*]",
        rb"update\s++(?![=(])",
        rb"delete\s++(?:\w++\s++)?from\b",
        rb" into\s",
        rb"table\s++(?![=:])",
        rb"create\s(?:[\w ]{0,30} )?(?:view|index|trigger)\s",
        rb"drop\s(?:materialized )?view\s",
        rb"truncate\s++\w",
    )
)
_SUMS = ("binary", "additive", "concatenat", "parenthesized")
_JOINERS = frozenset(("+", ".", ".."))
_STATEMENTS = frozenset(("expression_statement", "block", "module"))
_EXPECTING = re.compile(
    rb"(?:sql\w*|execute\w*|exec|raw|prepare\w*|query\w*!?)(?:<[\w\[\], ]*>)?"
    rb"\s*(?:\(|:?=|(?=`))\s*(?:\(|ctx,|text\()?\s*`?$"
)
_DOCUMENTING = re.compile(rb"@\w*doc\s*$")
_MAX_CLIMB, _LOOK_BACK = 300, 80


def candidates(file: Code) -> Iterator[tuple[Node, bool]]:
    """Each whole string, and whether it stands where code would put SQL."""
    source, root, done = file.lowering.source.lower(), file.root, 0
    for start in sorted(found.start() for each in _KEYWORDS for found in each.finditer(source)):
        if start < done or (node := root.descendant_for_byte_range(start + 1, start + 2)) is None:
            continue
        if "comment" in node.type:
            done = node.end_byte
        elif string := _whole_string(node):
            done, first = string.end_byte, string.start_byte
            before = source[max(first - _LOOK_BACK, 0) : first + 1]
            before = before if before.endswith(b"`") else before[:-1]
            if not _is_documentation(file, string, before):
                yield string, bool(_EXPECTING.search(before))


def _whole_string(node: Node) -> Node | None:
    if not is_string(node):
        if not node.type.endswith(("content", "_text")) or not node.parent:
            return None
        node = node.parent
    for _ in range(_MAX_CLIMB):
        parent = node.parent
        if parent is None or not (is_string(parent) or _is_sum(parent)):
            break
        node = parent
    return node if is_string(node) or _is_sum(node) else None


def _is_sum(node: Node) -> bool:
    if not node.type.startswith(_SUMS):
        return False
    operator = node.child_by_field_name("operator") or node.child(1)
    return node.named_child_count == 1 or (operator is not None and operator.type in _JOINERS)


def _is_documentation(file: Code, string: Node, before: bytes) -> bool:
    if file.language in ("python", "notebook"):
        return string.parent is not None and string.parent.type in _STATEMENTS
    return bool(_DOCUMENTING.search(before))

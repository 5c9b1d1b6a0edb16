"""Read a reference such as `a.b.c(` from its text, given only the node that starts it.

A match of the query costs far more than a look at the text, and most of a file's matches would be
the links of such chains.
"""

import re
from collections import defaultdict
from collections.abc import Container

from tree_sitter import Node

from theus.extract.lowering import Lowering
from theus.extract.scopes import Regions
from theus.model.expressions import CALLED, TYPE, VALUE

# By kind and expression: the last byte of each reference.
Ends = defaultdict[str, defaultdict[int, list[int]]]

_NEVER_GO_ON = frozenset(b",)]:}")
_OPENING = ord("(")


def read_chains(
    starts: list[Node], reader: Lowering, ends: Ends, taken: Container[int], types: Regions[bool]
) -> None:
    """Each link is a use, unless its end is `taken`. The last is a call if `(` follows."""
    source, linkable, spelled = reader.source + b"\0", reader.names.linkable, reader.names.spelled
    names = None if linkable is None else {name.encode() for name in linkable}
    link = re.compile(reader.syntax.link.encode() + rb"|[ \t]*+\(").match
    calls, uses, has_types = ends["call"], ends["use"], len(types.starts) > 1
    for node in starts:
        start, end = node.start_byte, node.end_byte
        may_link = names is None or source[start:end] in names or node.child_count
        if not may_link and source[end] in _NEVER_GO_ON:
            continue
        role, found = VALUE, uses
        if has_types and types.at(start):
            role, found = TYPE | VALUE, ends["type"]
        while True:
            following = link(source, end)
            after = following.end() if following else 0
            is_call = source[after - 1] == _OPENING
            if may_link and end not in taken:
                wanted = CALLED if is_call else role
                expression = spelled(start, end, wanted)
                if expression is None:
                    while node.end_byte < end and (parent := node.parent):
                        node = parent
                    expression = reader.value(node, wanted)
                (calls if is_call else found)[expression].append(end - 1)
            if is_call or not following:
                break
            end, may_link = after, True

"""Read a reference such as `a.b.c(` from its text, given only the node that starts it.

A match of the query costs far more than a look at the text, and most of a file's matches would be
the links of such chains.
"""

import re
from collections import defaultdict
from collections.abc import Container
from functools import cache

from tree_sitter import Node

from theus.extract.lowering import Lowering
from theus.extract.scopes import Regions
from theus.languages.syntax import Syntax
from theus.model.expressions import CALLED, TYPE, VALUE

# By kind and expression: the last byte of each reference.
Ends = defaultdict[str, defaultdict[int, list[int]]]
# A member's name, how far past the chain's start node it ends, and its role.
_Link = tuple[str, int, int]

_NEVER_GO_ON = frozenset(b",)]:}")
_MAX_PLAIN_BYTES, _MAX_TAILS = 100, 1 << 15


class _Tails(dict[bytes, tuple[int, list[_Link], bool]]):
    """For each text such as `.b.c(`: the role of what it follows, its links, and if it is plain."""

    def __init__(self, syntax: Syntax) -> None:
        self._link, self._special = re.compile(syntax.link.encode()), syntax.special_names
        self.at = re.compile(rb"(?:%s)*+(?:[ \t]*+\()?" % self._link.pattern).match

    def __missing__(self, written: bytes) -> tuple[int, list[_Link], bool]:
        links, role = [], CALLED if written.endswith(b"(") else VALUE
        is_plain = len(written) <= _MAX_PLAIN_BYTES
        for found in reversed(list(self._link.finditer(written))):
            name = found[0][1:].decode(errors="replace")
            is_plain = is_plain and name.isidentifier() and name not in self._special
            links.append((name, found.end(), role))
            role = VALUE
        if len(self) > _MAX_TAILS:
            self.clear()
        tail = role, links[::-1], is_plain
        return self.setdefault(written, tail) if is_plain else tail


_tails = cache(_Tails)


def read_chains(
    starts: list[Node], lowering: Lowering, ends: Ends, taken: Container[int], types: Regions[bool]
) -> None:
    """Each link is a use, unless its end is `taken`. The last is a call if `(` follows."""
    source, names, tails = lowering.source + b"\0", lowering.names, _tails(lowering.syntax)
    linkable = None if names.linkable is None else {name.encode() for name in names.linkable}
    special = {
        *lowering.syntax.special_names,
        *(name.partition(".")[0] for name in names.narrowings),
    }
    tail_at, meaning, member = tails.at, names.meaning, lowering.arena.member
    by_role = {CALLED: ends["call"], VALUE: ends["use"], TYPE | VALUE: ends["type"]}
    has_types = len(types.starts) > 1
    for node in starts:
        start, end = node.byte_range
        written, is_compound = source[start:end], node.child_count
        may_link = linkable is None or written in linkable or is_compound
        if not may_link and source[end] in _NEVER_GO_ON:
            continue
        role, links, is_plain = tails[tail_at(source, end)[0]]  # type: ignore[index]
        may_link = may_link and end not in taken
        if not may_link and not links:
            continue
        name, is_type = written.decode(errors="replace"), has_types and types.at(start)
        if is_plain and not is_compound and not is_type and name not in special:
            expression = meaning(name, start, role)
            if may_link:
                by_role[role][expression].append(end - 1)
            for name, length, role in links:
                expression = member(expression, name, role)
                if end + length not in taken:
                    by_role[role][expression].append(end + length - 1)
            continue
        for _, length, wanted in [("", 0, role), *links] if may_link else links:
            if end + length not in taken:
                role = TYPE | VALUE if is_type and wanted == VALUE else wanted
                found = names.spelled(start, end + length, role)
                if found is None:
                    while node.end_byte < end + length and (parent := node.parent):
                        node = parent
                    found = lowering.value(node, role)
                by_role[role][found].append(end + length - 1)

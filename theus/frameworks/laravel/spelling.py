"""Chains of calls, names of classes and paths, as Laravel writes them."""

import re

from tree_sitter import Node

from theus.entities.clues import Text
from theus.entities.shapes import Call, call_of

CHAINED = ("member_call_expression", "scoped_call_expression")
_VARIABLE = re.compile(r"(/?)\{(\w+)(?::\w+)?(\??)\}")


def chain_of(node: Node | None) -> list[Call]:
    chain = []
    while node and node.type in CHAINED and (call := call_of(node)):
        chain.append(call)
        node = call.receiver
    return chain[::-1]


def inside(namespace: str, name: str) -> str:
    return name if name.startswith("/") else "/".join(filter(None, (namespace, name)))


def plain_path(path: Text) -> Text:
    def spell(found: re.Match[str]) -> str:
        plain = f"{found[1]}{{{found[2]}}}"
        return f"({plain})" if found[3] else plain

    return tuple(_VARIABLE.sub(spell, p) if isinstance(p, str) else p for p in path)

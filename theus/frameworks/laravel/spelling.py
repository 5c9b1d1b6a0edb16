"""Chains of calls, names of classes and paths, as Laravel writes them."""

import re

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.paths import placeholder, respelled
from theus.entities.shapes import Call, call_of, entries_of
from theus.entities.source import Code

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

    return respelled(path, _VARIABLE, spell)


def with_rests(file: Code, path: Text, where: Call) -> Text:
    """A variable that `where` lets match anything takes any number of segments."""
    rules = {file.literal(where.given(0)) or "": where.given(1), **entries_of(where.given(0))[1]}
    rests = {name for name, rule in rules.items() if file.literal(rule) in (".*", ".+", "(.*)")}

    def spell(found: re.Match[str]) -> str:
        return found[1] + placeholder(found[2], is_rest=True) if found[2] in rests else found[0]

    return respelled(path, _VARIABLE, spell)

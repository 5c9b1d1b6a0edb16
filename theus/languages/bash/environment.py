"""Which of a script's variables come from the environment: capitalised ones that it never sets."""

import re

from tree_sitter import Node

from theus.languages.readers import part
from theus.languages.syntax import LoweringContext

_CAPITALISED = re.compile(r"_*[A-Z][A-Z0-9_]*")
_SHELL_OWN = re.compile(
    r"BASH(_\w+|PID|OPTS)?|COMP(_\w+|REPLY)|FUNCNAME|LINENO|S?RANDOM|SECONDS|PIPESTATUS|REPLY"
    r"|OPT(ARG|IND)|IFS|E?UID|PPID|(OLD)?PWD|SHELLOPTS|(OS|HOST|MACH)TYPE|MAPFILE|EPOCH\w+"
)
_EXPANSIONS = ("simple_expansion", "expansion")


def read_from_outside(ctx: LoweringContext, nodes: list[Node]) -> list[Node]:
    """`PORT=${PORT:-80}` reads the environment too: a name is set from its statement's end."""
    reads: list[Node] = []
    set_from: dict[str, int] = {}
    for node in nodes:
        name, parent = ctx.text(node), node.parent
        if parent is None or not _CAPITALISED.fullmatch(name) or _SHELL_OWN.fullmatch(name):
            continue
        if parent.type == "subscript" and part(parent, "name") == node:
            parent = parent.parent or parent
        if parent.type in _EXPANSIONS:
            reads.append(node)
        elif _sets(ctx, parent, node):
            value = part(parent, "value") if parent.type == "variable_assignment" else None
            keeps = value and re.search(rf"\$\{{?{name}\b", ctx.text(value))
            end = parent.end_byte if keeps else 0
            set_from[name] = min(end, set_from.get(name, end))
    return [n for n in reads if n.start_byte < set_from.get(ctx.text(n), n.end_byte)]


def _sets(ctx: LoweringContext, statement: Node, name: Node) -> bool:
    if statement.type == "variable_assignment":
        # `NAME=value command` sets it for that command alone.
        around = statement.parent
        return around is None or around.type != "command"
    if statement.type == "declaration_command":
        return not ctx.text(statement).startswith(("export", "readonly"))
    if statement.type == "command" and ctx.text(statement).startswith("printf"):
        return name.prev_sibling is not None and ctx.text(name.prev_sibling) == "-v"
    return statement.type in ("command", "for_statement")

"""How Bash is read."""

import re
from functools import partial
from pathlib import Path

from tree_sitter import Node

from theus.languages.bash.environment import read_from_outside
from theus.languages.bash.modules import ANYWHERE
from theus.languages.readers import part, unquoted
from theus.languages.syntax import LoweringContext, ScopeRules, Syntax
from theus.model.expressions import CALLED, UNKNOWN, VALUE

_TEST = re.compile(r"^([ \t]*)@test[ \t]+(\S.{0,300}?)[ \t]\{(?=\s)", re.MULTILINE)
_ESCAPED_EXPANSION = re.compile(r"(?<!\\)\\\$\{#?")
_MAX_PATH = 400
# The plain end of a path, after the last part that is worked out when the script runs.
_TAIL = re.compile(r"(?:.*(?:[)}`]|\$\w+)/)?([^$)}`*]+)", re.DOTALL)
_OWN_FOLDER = re.compile(r"dirname|BASH_SOURCE|\$\{0%|BATS_TEST_DIRNAME")
_ELSEWHERE = re.compile(r"[~/]|\$\{?(HOME|XDG_\w+)\b")


def _prepare(text: str) -> str:
    """`@test "adds up" {` is not Bash. Bats too makes it a function, `test_adds_up`."""

    def function(test: re.Match[str]) -> str:
        name = "_".join(["test", *re.findall(r"\w+", test[2])])
        return f"{test[1]}function {name} {{"

    # The grammar takes an escaped `\${` for the start of an expansion.
    return _ESCAPED_EXPANSION.sub("_", _TEST.sub(function, text))


def _module(ctx: LoweringContext, node: Node, suffix: str = "") -> int:
    written = ctx.text(node).replace('"', "").replace("'", "")
    found = _TAIL.fullmatch(written) if len(written) <= _MAX_PATH else None
    if found is None or _ELSEWHERE.match(written):
        return UNKNOWN
    start, tail = written[: found.start(1)], found[1]
    # `$(cd "$(dirname "$0")/.." && pwd)` is near the script, and not its folder.
    is_own = _OWN_FOLDER.search(start) and ".." not in start and start.count("dirname") < 2
    prefix = "./" if is_own else ANYWHERE if start else ""
    return ctx.arena.module(prefix + tail + ("" if tail.endswith("sh") else suffix))


def _read_source(ctx: LoweringContext, node: Node) -> None:
    is_bats = ctx.text(part(node, "name") or node) == "load"
    if is_bats and not ctx.path.endswith((".bats", ".bash")):
        return
    if module := _module(ctx, part(node, "argument") or node, ".bash" if is_bats else ""):
        ctx.depend(module, node)
        ctx.wildcard(module, node)


def _read_script(ctx: LoweringContext, node: Node) -> None:
    """A script that is run lends no functions."""
    if ctx.text(node).rstrip("\"'").endswith("sh") and (module := _module(ctx, node)):
        ctx.depend(module, node)


def _read_runner(ctx: LoweringContext, node: Node) -> None:
    for argument in node.children_by_field_name("argument"):
        if not (word := ctx.text(argument)).startswith(("-", "!")):
            ctx.refer("call", partial(ctx.name, word, argument, CALLED), argument)
            return


def _read_handler(ctx: LoweringContext, node: Node) -> None:
    for command in unquoted(ctx.text(node)[:_MAX_PATH]).split(";"):
        for word in command.split()[:1]:
            ctx.refer("call", partial(ctx.name, word, node, CALLED), node)


def _read_local(ctx: LoweringContext, node: Node) -> None:
    statement = node.parent
    if statement and statement.parent and statement.parent.type != "program":
        ctx.bind(ctx.text(part(node, "name") or node), lambda: UNKNOWN, node)


SYNTAX = Syntax(
    grammar="bash",
    queries=(Path(__file__).parent / "query.scm",),
    family="bash",
    names=frozenset({"word", "variable_name"}),
    hooks={
        "source": _read_source,
        "script": _read_script,
        "runs": _read_runner,
        "handler": _read_handler,
        "local": _read_local,
    },
    environment=read_from_outside,
    prepare=_prepare,
    scopes=ScopeRules(
        exports_imports=True,
        assignment_declares=True,
        roles={"function": CALLED} | dict.fromkeys(("variable", "constant", "local"), VALUE),
    ),
)

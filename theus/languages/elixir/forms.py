"""Read each call as what it is: a definition, a directive, or a reference to a function.

A bare name is a variable unless it is piped into or captured, so variables need no scopes.
"""

from functools import partial

from tree_sitter import Node

from theus.languages.elixir.lexicon import (
    ImportDirective,
    lexicon,
    local,
    module,
    module_name,
    remote,
)
from theus.languages.elixir.shapes import (
    TYPESPECS,
    arguments,
    form,
    head,
    operator,
    option,
    pairs,
)
from theus.languages.readers import child_of, children, part
from theus.languages.syntax import LoweringContext

_DEFINERS = frozenset(
    {
        "def",
        "defp",
        "defmacro",
        "defmacrop",
        "defguard",
        "defguardp",
        "defdelegate",
        "defn",
        "defnp",
    }
)


def read_call(ctx: LoweringContext, node: Node) -> None:
    known, word = lexicon(ctx), form(ctx, node)
    if node.id in known.spoken_for:
        return
    given = arguments(node)
    if word in ("defmodule", "defprotocol", "defimpl") and given:
        _read_module(ctx, node, given[0], word)
    elif word in ("alias", "import", "require", "use") and given:
        _read_directive(ctx, node, given[0], word)
    elif word in _DEFINERS and given:
        _read_definition(ctx, node, word)
    elif target := part(node, "target"):
        parent = node.parent
        is_piped = bool(parent and operator(parent) == "|>" and part(parent, "right") == node)
        arity = len(given) + is_piped + bool(child_of(node, "do_block"))
        _refer(ctx, target, known.captured.get(node.id, arity))


def read_piped(ctx: LoweringContext, node: Node) -> None:
    _refer(ctx, node, 1)


def read_alias(ctx: LoweringContext, node: Node) -> None:
    known, parent = lexicon(ctx), node.parent
    if parent and parent.type == "dot":
        if part(parent, "right") != node:
            return
        node = parent
        parent = node.parent
    if node.id in known.spoken_for or (parent and parent.type == "dot"):
        return
    if name := module_name(ctx, node):
        kind = "type" if parent and parent.type == "struct" else "use"
        ctx.refer(kind, partial(module, ctx, name, node), node)


def read_prefixed(ctx: LoweringContext, node: Node) -> None:
    known, operand = lexicon(ctx), part(node, "operand")
    if operand is None:
        return
    if operator(node) == "&":
        _read_capture(ctx, operand)
    elif operand.type == "identifier":
        ctx.refer("use", local(ctx, ctx.text(node), node, imported=False), node)
    elif word := form(ctx, operand):
        known.spoken_for.add(operand.id)
        if word in TYPESPECS:
            known.spoken_for.add(head(ctx, operand).node.id)
            known.typespecs.add(node.start_byte, node.end_byte, True)
        elif word == "behaviour":
            for base in arguments(operand)[:1]:
                # It is no base, which would lend the module its functions.
                ctx.refer("inherit", partial(module, ctx, _note_base(ctx, base), base), base)


def _read_capture(ctx: LoweringContext, operand: Node) -> None:
    function, arity = part(operand, "left"), part(operand, "right")
    if operator(operand) != "/" or not function or not arity or not ctx.text(arity).isdecimal():
        return
    count = int(ctx.text(arity)[:4])
    if function.type == "identifier":
        _refer(ctx, function, count)
    elif not child_of(function, "arguments"):
        lexicon(ctx).captured[function.id] = count


def _refer(ctx: LoweringContext, target: Node, arity: int) -> None:
    is_type = bool(lexicon(ctx).typespecs.at(target))
    kind, prefix = ("type", "type ") if is_type else ("call", "")
    if target.type == "identifier":
        name = f"{prefix}{ctx.text(target)}/{arity}"
        ctx.refer(kind, local(ctx, name, target, imported=not is_type), target)
    elif target.type == "dot" and (right := part(target, "right")):
        owner, name = module_name(ctx, part(target, "left")), ctx.text(right)
        if owner:
            ctx.refer(kind, remote(ctx, owner, f"{prefix}{name}/{arity}", target), target)


def _note_base(ctx: LoweringContext, node: Node) -> str:
    known = lexicon(ctx)
    known.spoken_for.add(node.id)
    return known.names.setdefault(node.id, module_name(ctx, node))


def _read_module(ctx: LoweringContext, node: Node, written: Node, word: str) -> None:
    known, name = lexicon(ctx), ctx.text(written)
    known.spoken_for.add(written.id)
    outer = next((name for name, _ in known.modules.at(node)), "")
    if word == "defimpl":
        subject = module_name(ctx, option(ctx, node, "for")) or outer
        name = f"{_note_base(ctx, written)}.{subject}".strip(".")
    elif outer and written.type == "alias" and not name.startswith("Elixir."):
        first = name.partition(".")[0]
        known.aliases[first].add(written.end_byte, _block_end(node), f"{outer}.{first}")
        name = f"{outer}.{name}"
    else:
        name = module_name(ctx, written) or name
    known.names[node.id] = name
    body = child_of(node, "do_block") or option(ctx, node, "do") or node
    known.modules.add(body.start_byte, node.end_byte, (name, node))


def _read_directive(ctx: LoweringContext, node: Node, written: Node, word: str) -> None:
    known, names = lexicon(ctx), [module_name(ctx, written)]
    known.spoken_for.add(written.id)
    if written.type == "dot" and (group := child_of(written, "tuple")):
        outer = module_name(ctx, part(written, "left"))
        names = [outer and f"{outer}.{ctx.text(one)}" for one in children(group)]
        known.spoken_for.update(one.id for one in children(group))
    start, end, renamed = node.end_byte, _block_end(node), option(ctx, node, "as")
    for name in filter(None, names):
        ctx.depend(ctx.arena.module(name), node, module(ctx, name, node))
        if renamed and word != "use":
            known.spoken_for.add(renamed.id)
            known.aliases[ctx.text(renamed)].add(start, end, name)
        elif word == "alias":
            known.aliases[name.rpartition(".")[2]].add(start, end, name)
        elif word == "import":
            only, excepted = (_listed(ctx, node, key) for key in ("only", "except"))
            known.imports.add(start, end, ImportDirective(name, only, excepted or frozenset()))
        elif word == "use":
            ctx.refer("call", partial(_using, ctx, name, node), written)


def _using(ctx: LoweringContext, name: str, at: Node) -> int:
    """Another macro often writes `__using__`, and then the module stands for it."""
    return ctx.arena.either(remote(ctx, name, "__using__/1", at)(), module(ctx, name, at))


def _listed(ctx: LoweringContext, call: Node, key: str) -> frozenset[str] | None:
    given = option(ctx, call, key)
    if given is None or given.type != "list":
        return None
    return frozenset(f"{name}/{ctx.text(arity)}" for name, arity in pairs(ctx, [given]))


def _read_definition(ctx: LoweringContext, node: Node, word: str) -> None:
    known, found = lexicon(ctx), head(ctx, node)
    known.spoken_for.add(found.node.id)
    whole = f"{found.name}/{found.arity}"
    # Each default makes the function callable with one argument fewer.
    for _, home in known.modules.at(node)[:1] if found.defaults else ():
        for arity in range(found.arity - found.defaults, found.arity):
            target = local(ctx, whole, node, imported=False)
            ctx.alias(f"{found.name}/{arity}", target, home)
    if word == "defdelegate" and (owner := module_name(ctx, option(ctx, node, "to"))):
        renamed = option(ctx, node, "as")
        name = ctx.text(renamed).lstrip(":") if renamed else found.name
        ctx.refer("call", remote(ctx, owner, f"{name}/{found.arity}", node), node)


def _block_end(node: Node) -> int:
    return (node.parent or node).end_byte

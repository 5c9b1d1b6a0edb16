"""What a written type is. A reference is the type that it points to."""

from tree_sitter import Node

from theus.languages import readers
from theus.languages.readers import children, part
from theus.languages.rust import paths
from theus.languages.syntax import LoweringContext, TypeReader
from theus.model.expressions import TYPE, UNKNOWN, Op

# Bounds that bring no method to follow.
_MARKERS = frozenset({"Send", "Sync", "Sized", "Unpin", "Copy", "Debug", "fmt::Debug"})
# Libraries offer their own types of these names, which hold what the standard ones do.
_LOOKALIKES = frozenset({"Result", "HashMap", "HashSet", "Arc"})


def _named(ctx: LoweringContext, node: Node) -> int:
    arena = ctx.arena
    if ctx.text(node) == "Self":
        return paths.own_type(ctx, node)
    if ctx.text(node) == "_":
        return UNKNOWN
    named = paths.read_path(ctx, node, TYPE)
    found = arena.expressions[named]
    if found[0] == Op.TYPE_VARIABLE and arena.expressions[found[3]][0] == Op.FUNCTION:
        return int(found[3])
    return arena.instance(named)


def _generic(ctx: LoweringContext, node: Node) -> int:
    arena, name = ctx.arena, part(node, "type") or node
    written = [
        child for child in children(part(node, "type_arguments")) if child.type != "lifetime"
    ]
    given = [ctx.type(child) for child in written]
    named = arena.name_of(ctx.type(name)) if name != node else UNKNOWN
    last = ctx.text(name).rpartition("::")[2]
    if last in _LOOKALIKES:
        named = arena.either(named, arena.name_of(arena.builtin(last)))
    return arena.instance(named, given)


def _all_of(ctx: LoweringContext, bounds: list[Node]) -> int:
    found = [ctx.type(bound) for bound in bounds if ctx.text(bound) not in _MARKERS]
    callable_ = [one for one in found if ctx.arena.expressions[one][0] == Op.FUNCTION]
    return callable_[0] if callable_ else ctx.arena.union(found)


def _bounds(ctx: LoweringContext, node: Node) -> int:
    return _all_of(ctx, children(node))


def _bounds_of_parameter(ctx: LoweringContext, node: Node) -> int:
    bounds, name = children(part(node, "bounds")), ctx.text(part(node, "name") or node)
    for clause in children(node.parent.parent if node.parent else None):
        for predicate in children(clause) if clause.type == "where_clause" else ():
            if ctx.text(part(predicate, "left") or predicate) == name:
                bounds += children(part(predicate, "bounds"))
    return _all_of(ctx, bounds)


def _function(ctx: LoweringContext, node: Node) -> int:
    taken = [ctx.type(child) for child in children(part(node, "parameters"))]
    return ctx.arena.function(ctx.type(part(node, "return_type")), taken)


TYPES: dict[str, TypeReader] = {
    **dict.fromkeys(
        ("type_identifier", "identifier", "scoped_type_identifier", "scoped_identifier"), _named
    ),
    **dict.fromkeys(("generic_type", "generic_type_with_turbofish"), _generic),
    **dict.fromkeys(("trait_bounds", "bounded_type"), _bounds),
    **dict.fromkeys(("primitive_type", "unit_type"), readers.outside_type),
    **dict.fromkeys(("abstract_type", "dynamic_type"), readers.inner_type("trait")),
    **dict.fromkeys(
        (
            "reference_type",
            "pointer_type",
            "type_binding",
            "higher_ranked_trait_bound",
            "parameter",
        ),
        readers.inner_type("type"),
    ),
    "bracketed_type": readers.inner_type(),
    "type_parameter": _bounds_of_parameter,
    "function_type": _function,
    "array_type": readers.builtin_type("Slice", "element"),
    "tuple_type": readers.tuple_type,
}

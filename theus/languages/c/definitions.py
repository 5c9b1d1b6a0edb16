"""What a declaration defines. Declarators nest without limit, so no query can read them."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from theus.languages.c.declarators import (
    Declarator,
    Settings,
    bare,
    label,
    linkage_of,
    matched,
    place_of,
    split,
    storage_of,
    unwrap,
    with_templates,
)
from theus.languages.c.tags import TAGS, read_alias, read_tag, read_typedef
from theus.languages.readers import child_of, children, part, text_of
from theus.languages.syntax import SyntheticMatch
from theus.model.declarations import CONSTRUCTOR

OPENS_NAMESPACE = re.compile(r"[\s\\]*namespace\s+(\w+)[\s\\]*\{[^}]*$")


def expand(node: Node) -> Iterator[SyntheticMatch]:
    return _READERS[node.type](node)


def _declaration(node: Node) -> Iterator[SyntheticMatch]:
    declarators, place = node.children_by_field_name("declarator"), place_of(node)
    written = part(node, "type")
    for declarator in declarators:
        found = unwrap(declarator)
        if found.name is None:
            continue
        has_body = written and written.type in TAGS and part(written, "body")
        # Two functions cannot share a scope, and a type is no part of its variable.
        is_shared = has_body or (found.function and len(declarators) > 1)
        extent = declarator if is_shared else with_templates(node)
        is_object = not place and node.type == "declaration" and not _is_prototype(node, found)
        if found.function and not is_object:
            yield from _function(node, extent, found, place)
        else:
            yield from _variable(node, extent, declarator, found, place)


def _is_prototype(node: Node, found: Declarator) -> bool:
    """Among statements, `File file(path)` reads as a prototype and is a variable."""
    written = part(node, "type")
    taken = children(part(found.function, "parameters")) if found.function else []
    is_typed = any(
        (kind := part(one, "type"))
        and (kind.type == "primitive_type" or unwrap(part(one, "declarator")).name)
        for one in taken
    )
    return "extern" in storage_of(node) or is_typed or text_of(written) == "void" or not taken


def _function(
    node: Node, extent: Node, found: Declarator, place: Node | None
) -> Iterator[SyntheticMatch]:
    name, owner, function = found
    assert name and function
    text, result, body = label(name), part(node, "type"), part(node, "body")
    parameters = part(function, "parameters")
    settings = linkage_of(node, place) | {"name": text}
    in_class = place is not None and place.type == "field_declaration_list"
    holder = split(part(place.parent, "name"))[1] if in_class and place and place.parent else None
    if text == text_of(bare(owner) or holder):
        settings["member"] = CONSTRUCTOR
    elif body and not owner and text.isupper() and (named := _macro_arguments(parameters)):
        # `TEST(Suite, Name) { … }` is a member of the suite that nothing can call.
        settings |= {"name": text_of(named[-1]), "member": f"<{text}>", "unbound": None}
        suite = named[0] if len(named) > 1 else None
        yield matched(
            "definition.function", extent, settings, name=named[-1], owner=suite, body=body
        )
        return
    elif not result and name.type in ("identifier", "field_identifier") and not body:
        return
    if node.type != "function_definition" or (not body and not owner):
        body = body or child_of(node, "try_statement")
        settings |= {} if body else {"prototype": None}
    if any(inner and inner.type == "friend_declaration" for inner in (extent, node.parent)):
        if not body:
            yield matched("ignore", name, {})
            return
        settings["scope"] = "outer"
    elif not place and not body:
        settings |= {"hidden": None, "scope": "file"}
    trailing = child_of(function, "trailing_return_type")
    result = trailing or result
    if result and result.type == "placeholder_type_specifier":
        result = None
    yield matched(
        "definition.function",
        extent,
        settings,
        name=name,
        owner=owner,
        type=result,
        parameters=parameters,
        body=body,
    )


def _macro_arguments(parameters: Node | None) -> list[Node]:
    """The parameters, if all are bare words, as a macro's arguments are."""
    taken = children(parameters)
    words = [part(one, "type") or one for one in taken if not part(one, "declarator")]
    are_names = all(word.type.endswith("identifier") or text_of(word) != "void" for word in words)
    return words if are_names and len(words) == len(taken) else []


def _variable(
    node: Node, extent: Node, declarator: Node, found: Declarator, place: Node | None
) -> Iterator[SyntheticMatch]:
    name, written = found.name, part(node, "type")
    assert name
    value = part(declarator, "value") or part(node, "value") or part(node, "default_value")
    given = part(found.function, "parameters") if found.function else value
    is_built = found.function or (value and value.type == "argument_list")
    is_braced = value and value.type == "initializer_list" and not _is_assigned(value)
    if written and (is_built or is_braced) and part(declarator, "declarator") == name:
        yield matched("call", declarator, {}, type=written, arguments=given)
    settings = linkage_of(node, place)
    if "extern" in storage_of(node) and not value:
        settings["prototype"] = None
        if not place:
            settings |= {"hidden": None, "scope": "file"}
            place = node
    if not place or name.type == "structured_binding_declarator":
        yield matched("local", node, {}, name=name, type=written, value=value)
        yield matched("ignore", name, {})
    elif written:
        is_fixed = any(text_of(child) == "constexpr" for child in node.children[:3])
        capture = "definition.constant" if is_fixed else "definition.variable"
        yield matched(
            capture, extent, settings, name=name, owner=found.owner, type=written, value=value
        )


def _is_assigned(value: Node) -> bool:
    return value.prev_sibling is not None and value.prev_sibling.type == "="


def _macro(node: Node) -> Iterator[SyntheticMatch]:
    name, value, parameters = part(node, "name"), part(node, "value"), part(node, "parameters")
    settings: Settings = {"static": None, "scope": "file"}
    if parameters:
        yield matched(
            "definition.macro", node, settings, name=name, parameters=parameters, body=value
        )
        return
    yield matched("definition.constant", node, settings, name=name)
    if value and (opened := OPENS_NAMESPACE.match(text_of(value))):
        # Code after this macro is read as global, so the namespace's name has to lead there.
        hidden = settings | {"name": opened[1], "hidden": None}
        yield matched("definition.type", value, hidden, type=value)


def _namespace(node: Node) -> Iterator[SyntheticMatch]:
    """An inline or a nameless one adds nothing to the names in it."""
    if (name := part(node, "name")) and node.children[0].type != "inline":
        yield matched("namespace", node, {}, name=name, body=part(node, "body"))


def _loop(node: Node) -> Iterator[SyntheticMatch]:
    name = unwrap(part(node, "declarator")).name
    parts = {"type": part(node, "type"), "value": part(node, "right"), "within": part(node, "body")}
    if name:
        yield matched("local", node, {"via": "element"}, name=name, **parts)
        yield matched("ignore", name, {})


def _parameter(node: Node) -> Iterator[SyntheticMatch]:
    """A parameter's name is no use, and some parameters are no function's."""
    name = unwrap(part(node, "declarator")).name
    holder = node.parent.parent if node.parent else None
    if name:
        yield matched("ignore", name, {})
        if holder and holder.type == "catch_clause":
            yield matched("local", node, {}, name=name, type=part(node, "type"))
        elif holder and holder.type == "template_declaration":
            yield matched("local", node, {}, name=name)


_READERS: dict[str, Callable[[Node], Iterator[SyntheticMatch]]] = {
    **dict.fromkeys(("function_definition", "declaration", "field_declaration"), _declaration),
    **dict.fromkeys(TAGS, read_tag),
    **dict.fromkeys(("preproc_def", "preproc_function_def"), _macro),
    **dict.fromkeys(("alias_declaration", "concept_definition"), read_alias),
    **dict.fromkeys(("parameter_declaration", "optional_parameter_declaration"), _parameter),
    "type_definition": read_typedef,
    "namespace_definition": _namespace,
    "for_range_loop": _loop,
}

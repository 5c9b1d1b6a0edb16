"""What a declaration defines. Declarators nest without limit, so no query can read them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from theus.languages.c.declarators import Declarator, bare, label, spelling, split, unwrap
from theus.languages.readers import child_of, children, part
from theus.languages.syntax import Match
from theus.model.declarations import CONSTRUCTOR

if TYPE_CHECKING:
    from tree_sitter import Node

Settings = dict[str, str | None]

TAGS = {
    "class_specifier": "class",
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
}
OPENS_NAMESPACE = re.compile(r"[\s\\]*namespace\s+(\w+)[\s\\]*\{[^}]*$")
_OUTSIDE_BODIES = ("translation_unit", "declaration_list", "field_declaration_list")
_MAX_CLIMB = 12


def expand(node: Node) -> Iterator[Match]:
    return _READERS[node.type](node)


def _match(
    capture: str, node: Node, settings: Settings, **parts: Node | list[Node] | None
) -> Match:
    found = {key: got if isinstance(got, list) else [got] for key, got in parts.items() if got}
    return Match(capture, node, found, settings)


def _whole(node: Node) -> Node:
    """With its template headers."""
    while (parent := node.parent) and parent.type in ("template_declaration", "friend_declaration"):
        node = parent
    return node


def _place(node: Node) -> Node | None:
    """The list of declarations that it is in. None among statements."""
    around = node.parent
    for _ in range(_MAX_CLIMB):
        if around is None or around.type in _OUTSIDE_BODIES:
            return around
        if around.type.endswith(("_statement", "_clause", "_loop")):
            break
        around = around.parent
    return None


def _storage(node: Node) -> set[str]:
    return {spelling(child) for child in node.children if child.type == "storage_class_specifier"}


def _linkage(node: Node, place: Node | None) -> Settings:
    holder = place.parent if place else None
    is_unnamed = holder and holder.type == "namespace_definition" and not part(holder, "name")
    return {"static": None} if is_unnamed or "static" in _storage(node) else {}


def _declaration(node: Node) -> Iterator[Match]:
    declarators, place = node.children_by_field_name("declarator"), _place(node)
    written = part(node, "type")
    for declarator in declarators:
        found = unwrap(declarator)
        if found.name is None:
            continue
        has_body = written and written.type in TAGS and part(written, "body")
        # Two functions cannot share a scope, and a type is no part of its variable.
        is_shared = has_body or (found.function and len(declarators) > 1)
        extent = declarator if is_shared else _whole(node)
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
    return "extern" in _storage(node) or is_typed or spelling(written) == "void" or not taken


def _function(node: Node, extent: Node, found: Declarator, place: Node | None) -> Iterator[Match]:
    name, owner, function = found
    assert name and function
    text, result, body = label(name), part(node, "type"), part(node, "body")
    parameters = part(function, "parameters")
    settings = _linkage(node, place) | {"name": text}
    in_class = place is not None and place.type == "field_declaration_list"
    holder = split(part(place.parent, "name"))[1] if in_class and place and place.parent else None
    if text == spelling(bare(owner) or holder):
        settings["member"] = CONSTRUCTOR
    elif body and not owner and text.isupper() and (named := _macro_arguments(parameters)):
        # `TEST(Suite, Name) { … }` is a member of the suite that nothing can call.
        settings |= {"name": spelling(named[-1]), "member": f"<{text}>", "unbound": None}
        suite = named[0] if len(named) > 1 else None
        yield _match(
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
            yield _match("ignore", name, {})
            return
        settings["scope"] = "outer"
    elif not place and not body:
        settings |= {"hidden": None, "scope": "file"}
    trailing = child_of(function, "trailing_return_type")
    result = trailing or result
    if result and result.type == "placeholder_type_specifier":
        result = None
    yield _match(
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
    are_names = all(word.type.endswith("identifier") or spelling(word) != "void" for word in words)
    return words if are_names and len(words) == len(taken) else []


def _variable(
    node: Node, extent: Node, declarator: Node, found: Declarator, place: Node | None
) -> Iterator[Match]:
    name, written = found.name, part(node, "type")
    assert name
    value = part(declarator, "value") or part(node, "value") or part(node, "default_value")
    given = part(found.function, "parameters") if found.function else value
    is_built = found.function or (value and value.type == "argument_list")
    is_braced = value and value.type == "initializer_list" and not _is_assigned(value)
    if written and (is_built or is_braced) and part(declarator, "declarator") == name:
        yield _match("call", declarator, {}, type=written, arguments=given)
    settings = _linkage(node, place)
    if "extern" in _storage(node) and not value:
        settings["prototype"] = None
        if not place:
            settings |= {"hidden": None, "scope": "file"}
            place = node
    if not place or name.type == "structured_binding_declarator":
        yield _match("local", node, {}, name=name, type=written, value=value)
        yield _match("ignore", name, {})
    elif written:
        is_fixed = any(spelling(child) == "constexpr" for child in node.children[:3])
        capture = "definition.constant" if is_fixed else "definition.variable"
        yield _match(
            capture, extent, settings, name=name, owner=found.owner, type=written, value=value
        )


def _is_assigned(value: Node) -> bool:
    return value.prev_sibling is not None and value.prev_sibling.type == "="


def typedef_name(tag: Node) -> Node | None:
    """The name that a `typedef` gives to the very type, and not to a pointer to it."""
    parent = tag.parent
    if parent is None or parent.type != "type_definition":
        return None
    names = parent.children_by_field_name("declarator")
    return next((name for name in names if not name.named_child_count), None)


def _tag(node: Node) -> Iterator[Match]:
    body, written, parent = part(node, "body"), part(node, "name"), node.parent
    owner, name = split(written)
    settings, extent = _linkage(node, _place(node)), _whole(node)
    if (given := typedef_name(node)) and parent and spelling(name) in ("", spelling(given)):
        yield _match("ignore", name or given, {})
        name, extent = given, parent
    if written and spelling(written).endswith(">"):
        # A specialization has a node, but its name means the template.
        settings["unbound"] = None
    if node.type == "enum_specifier":
        is_scoped = any(child.type in ("class", "struct") for child in node.children)
        lifted: Settings = {"scope": "outer"} if name and not is_scoped else {}
        for one in children(body):
            if one.type == "enumerator":
                own = {"static": None, **lifted}
                yield _match("definition.constant", one, own, name=part(one, "name"), type=name)
    # The members of a nameless union are those of what it is in.
    if name or (node.type != "enum_specifier" and parent and part(parent, "declarator")):
        clause = child_of(node, "base_class_clause")
        bases = [base for base in children(clause) if base.type.endswith(("identifier", "_type"))]
        kind = f"definition.{TAGS[node.type]}"
        yield _match(kind, extent, settings, name=name, owner=owner, body=body, bases=bases)


def _typedef(node: Node) -> Iterator[Match]:
    written, declarators = part(node, "type"), node.children_by_field_name("declarator")
    tag = written if written and written.type in TAGS else None
    has_body = tag and part(tag, "body")
    for declarator in declarators:
        name, settings = unwrap(declarator).name, Settings(static=None)
        tag_name = spelling(part(tag, "name")) if tag else None
        if name is None or (
            tag and has_body and name == typedef_name(tag) and tag_name in ("", spelling(name))
        ):
            continue
        if tag_name == spelling(name):
            # `typedef struct list list` leaves the name to the struct.
            settings["unbound"] = None
        extent = declarator if has_body or len(declarators) > 1 else node
        yield _match("definition.type", extent, settings, name=name, type=written)


def _alias(node: Node) -> Iterator[Match]:
    name = part(node, "name")
    yield _match(
        "definition.type",
        _whole(node),
        {"static": None},
        name=name,
        type=part(node, "type") or name,
    )


def _macro(node: Node) -> Iterator[Match]:
    name, value, parameters = part(node, "name"), part(node, "value"), part(node, "parameters")
    settings: Settings = {"static": None, "scope": "file"}
    if parameters:
        yield _match(
            "definition.macro", node, settings, name=name, parameters=parameters, body=value
        )
        return
    yield _match("definition.constant", node, settings, name=name)
    if value and (opened := OPENS_NAMESPACE.match(spelling(value))):
        # Code after this macro is read as global, so the namespace's name has to lead there.
        hidden = settings | {"name": opened[1], "hidden": None}
        yield _match("definition.type", value, hidden, type=value)


def _namespace(node: Node) -> Iterator[Match]:
    """An inline or a nameless one adds nothing to the names in it."""
    if (name := part(node, "name")) and node.children[0].type != "inline":
        yield _match("namespace", node, {}, name=name, body=part(node, "body"))


def _loop(node: Node) -> Iterator[Match]:
    name = unwrap(part(node, "declarator")).name
    parts = {"type": part(node, "type"), "value": part(node, "right"), "within": part(node, "body")}
    if name:
        yield _match("local", node, {"via": "element"}, name=name, **parts)
        yield _match("ignore", name, {})


def _parameter(node: Node) -> Iterator[Match]:
    """A parameter's name is no use, and some parameters are no function's."""
    name = unwrap(part(node, "declarator")).name
    holder = node.parent.parent if node.parent else None
    if name:
        yield _match("ignore", name, {})
        if holder and holder.type == "catch_clause":
            yield _match("local", node, {}, name=name, type=part(node, "type"))
        elif holder and holder.type == "template_declaration":
            yield _match("local", node, {}, name=name)


_READERS: dict[str, Callable[[Node], Iterator[Match]]] = {
    **dict.fromkeys(("function_definition", "declaration", "field_declaration"), _declaration),
    **dict.fromkeys(TAGS, _tag),
    **dict.fromkeys(("preproc_def", "preproc_function_def"), _macro),
    **dict.fromkeys(("alias_declaration", "concept_definition"), _alias),
    **dict.fromkeys(("parameter_declaration", "optional_parameter_declaration"), _parameter),
    "type_definition": _typedef,
    "namespace_definition": _namespace,
    "for_range_loop": _loop,
}

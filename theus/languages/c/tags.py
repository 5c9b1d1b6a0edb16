"""What defines a type: a class, struct, union or enum, a `typedef` or an alias."""

from collections.abc import Iterator

from tree_sitter import Node

from theus.languages.c.declarators import (
    Settings,
    linkage_of,
    matched,
    place_of,
    split,
    unwrap,
    with_templates,
)
from theus.languages.readers import child_of, children, part, text_of
from theus.languages.syntax import SyntheticMatch

TAGS = {
    "class_specifier": "class",
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
}


def typedef_name(tag: Node) -> Node | None:
    """The name that a `typedef` gives to the very type, and not to a pointer to it."""
    parent = tag.parent
    if parent is None or parent.type != "type_definition":
        return None
    names = parent.children_by_field_name("declarator")
    return next((name for name in names if not name.named_child_count), None)


def read_tag(node: Node) -> Iterator[SyntheticMatch]:
    body, written, parent = part(node, "body"), part(node, "name"), node.parent
    owner, name = split(written)
    settings, extent = linkage_of(node, place_of(node)), with_templates(node)
    if (given := typedef_name(node)) and parent and text_of(name) in ("", text_of(given)):
        yield matched("ignore", name or given, {})
        name, extent = given, parent
    elif given:
        settings["also"] = text_of(given)
    if written and text_of(written).endswith(">"):
        # A specialization has a node, but its name means the template.
        settings["unbound"] = None
    if node.type == "enum_specifier":
        is_scoped = any(child.type in ("class", "struct") for child in node.children)
        lifted: Settings = {"scope": "outer"} if name and not is_scoped else {}
        for one in children(body):
            if one.type == "enumerator":
                own = {"static": None, **lifted}
                yield matched("definition.constant", one, own, name=part(one, "name"), type=name)
    # The members of a nameless union are those of what it is in.
    if name or (node.type != "enum_specifier" and parent and part(parent, "declarator")):
        clause = child_of(node, "base_class_clause")
        bases = [base for base in children(clause) if base.type.endswith(("identifier", "_type"))]
        kind = f"definition.{TAGS[node.type]}"
        yield matched(kind, extent, settings, name=name, owner=owner, body=body, bases=bases)


def read_typedef(node: Node) -> Iterator[SyntheticMatch]:
    written, declarators = part(node, "type"), node.children_by_field_name("declarator")
    tag = written if written and written.type in TAGS else None
    has_body = tag and part(tag, "body")
    for declarator in declarators:
        name, settings = unwrap(declarator).name, Settings(static=None)
        tag_name = text_of(part(tag, "name")) if tag else None
        if name is None or (
            tag and has_body and name == typedef_name(tag) and tag_name in ("", text_of(name))
        ):
            continue
        if tag_name == text_of(name):
            # `typedef struct list list` leaves the name to the struct.
            settings["unbound"] = None
        extent = declarator if has_body or len(declarators) > 1 else node
        yield matched("definition.type", extent, settings, name=name, type=written)


def read_alias(node: Node) -> Iterator[SyntheticMatch]:
    name = part(node, "name")
    yield matched(
        "definition.type",
        with_templates(node),
        {"static": None},
        name=name,
        type=part(node, "type") or name,
    )

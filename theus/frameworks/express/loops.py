"""Routes and mounts that a loop takes from a list of records in the same file."""

from tree_sitter import Node

from theus.entities.shapes import Call, call_around, entries_of, items_of
from theus.entities.source import Code
from theus.entities.strings import is_string
from theus.languages.readers import text_of

_MAX_LEVELS, _MAX_RECORDS = 5, 200


def unrolled(file: Code, call: Call) -> list[list[Node]]:
    """The call's arguments, once for each turn of the loop around it."""
    variable, records = (None, []) if is_string(call.arguments[0]) else _loop(file, call.node)
    if variable is None:
        return [call.arguments]
    keys = [_key(variable, argument) for argument in call.arguments]
    turns = [
        [fields.get(key, argument) for key, argument in zip(keys, call.arguments, strict=True)]
        for record in records[:_MAX_RECORDS]
        if (fields := entries_of(record)[1]) and keys[0] in fields
    ]
    if turns and len(records) > _MAX_RECORDS:
        file.lose(f"a loop over routes is followed for at most {_MAX_RECORDS} turns")
    return turns or [call.arguments]


def _loop(file: Code, inside: Node) -> tuple[Node | None, list[Node]]:
    node = inside.parent
    for _ in range(_MAX_LEVELS):
        if node is None:
            break
        field, variable, listed = node.child_by_field_name, None, None
        if node.type == "for_in_statement":
            variable, listed = field("left"), field("right")
        elif node.type in ("arrow_function", "function_expression"):
            each = call_around(node)
            if each is None or each.name not in ("forEach", "map"):
                break
            variable = field("parameter") or next(iter(entries_of(field("parameters"))[0]), None)
            listed = each.receiver
        if variable:
            records = [item for item in items_of(file.value(listed)) if item.type == "object"]
            return variable.child_by_field_name("pattern") or variable, records
        node = node.parent
    return None, []


def _key(variable: Node, argument: Node) -> str:
    if variable.type == "object_pattern":
        name = text_of(argument)
        return name if name in map(text_of, variable.named_children) else ""
    is_member = text_of(argument.child_by_field_name("object")) == text_of(variable)
    return text_of(argument.child_by_field_name("property")) if is_member else ""

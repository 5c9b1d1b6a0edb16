from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.environment import NAME, VariableRead
from theus.entities.shapes import call_of, entries_of, items_of
from theus.entities.source import Code, Match
from theus.languages.readers import text_of

_BASES = ("pydantic.BaseSettings", "pydantic.v1.BaseSettings", "pydantic_settings.BaseSettings")
_Options = dict[str, Node]


def _known(file: Code) -> dict[str, _Options]:
    """The file's settings classes so far, whose options their subclasses inherit."""
    return {}


def settings(file: Code, match: Match) -> None:
    bases, keywords = entries_of(match.node.child_by_field_name("superclasses"))
    known = file.once(_known)
    inherited = [known[name] for name in map(text_of, bases) if name in known]
    if not inherited and not any(file.qualified(base) in _BASES for base in bases):
        return
    options = (inherited[0] if inherited else {}) | _options(match.node) | keywords
    known[text_of(match.node.child_by_field_name("name"))] = options
    prefix = file.literal(options["env_prefix"]) if "env_prefix" in options else ""
    is_exact = text_of(options.get("case_sensitive")) == "True"
    for field, statement in _assignments(match.node):
        annotation = text_of(statement.child_by_field_name("type"))
        is_field = annotation and "ClassVar" not in annotation and field != "model_config"
        if is_field and not field.startswith("_"):
            usual = [] if prefix is None else [prefix + field]
            aliases = _aliases(file, statement)
            for name in filter(NAME.fullmatch, usual if aliases is None else aliases):
                file.add(VariableRead(file.at(statement), name if is_exact else name.upper()))


def _statements(definition: Node) -> list[Node]:
    body = definition.child_by_field_name("body")
    return [
        each.named_children[0] if each.type == "expression_statement" else each
        for each in (body.named_children if body else ())
    ]


def _assignments(definition: Node) -> Iterator[tuple[str, Node]]:
    for statement in _statements(definition):
        if statement.type == "assignment":
            yield text_of(statement.child_by_field_name("left")), statement


def _options(definition: Node) -> _Options:
    options: _Options = {}
    for statement in _statements(definition):
        value = statement.child_by_field_name("right")
        if text_of(statement.child_by_field_name("left")) == "model_config":
            options |= call.keywords if (call := call_of(value)) else entries_of(value)[1]
        elif text_of(statement.child_by_field_name("name")) == "Config":
            for name, option in _assignments(statement):
                options[name] = option.child_by_field_name("right") or option
    return options


def _aliases(file: Code, statement: Node) -> list[str] | None:
    """The names that `Field` gives, which take no prefix."""
    call = call_of(statement.child_by_field_name("right"))
    if call is None or not (alias := call.given(None, "validation_alias", "env", "alias")):
        return None
    choices = call_of(alias)
    is_choice = choices is not None and choices.name == "AliasChoices"
    nodes = choices.arguments if choices and is_choice else items_of(alias)
    return [name for name in map(file.literal, nodes) if name]

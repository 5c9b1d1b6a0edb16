"""What decorators say about a definition.

A query that pairs each decorator with what follows them all costs the cube of their number.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from theus.languages.readers import children, part, text_of, unquoted
from theus.languages.syntax import SyntheticMatch

_PROPERTY = re.compile(r"\w*property|setter|getter|deleter|reify|lazy_attribute")
_BUILT_IN = {"staticmethod": "no_receiver", "classmethod": "static"}
_FIXTURE = re.compile(r"(\w+\.)?fixture\b")


def expand(decorated: Node) -> Iterator[SyntheticMatch]:
    if (definition := part(decorated, "definition")) is None:
        return
    settings: dict[str, str | None] = {}
    for decorator in decorated.named_children:
        if decorator.type == "decorator" and (written := part(decorator, 0)):
            handed = {"target": [written], "value": [definition]}
            yield SyntheticMatch("flow", decorated, handed, {"slot": "0"})
            settings |= _settings(written)
    if settings and definition.type == "function_definition" and (name := part(definition, "name")):
        yield SyntheticMatch("definition.function", definition, {"name": [name]}, settings)


def _settings(written: Node) -> Iterator[tuple[str, str | None]]:
    called = part(written, "function") if written.type == "call" else None
    name = text_of(called or written)
    if _FIXTURE.match(name):
        # pytest gives each parameter of a test or a fixture the fixture of that name.
        yield from (("provider", None), ("provided", None))
    if called and name.endswith("fixture"):
        yield from _fixture_options(written)
    elif written.type in ("identifier", "attribute"):
        last = name.rpartition(".")[2]
        if name in _BUILT_IN:
            yield _BUILT_IN[name], None
        elif last == "overload":
            yield "prototype", None
        elif _PROPERTY.fullmatch(last):
            yield "property", None


def _fixture_options(call: Node) -> Iterator[tuple[str, str | None]]:
    for argument in children(part(call, "arguments")):
        if argument.type == "keyword_argument" and (value := part(argument, "value")):
            option = text_of(part(argument, "name"))
            if option == "autouse" and value.type == "true":
                yield "automatic", None
            elif option == "name" and value.type == "string":
                yield "member", unquoted(text_of(value))

"""The routes that `resource`, `singleton` and their kin stand for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inflection import singularize
from tree_sitter import Node

from theus.entities.shapes import Call, entries_of, items_of
from theus.entities.source import Code

RESOURCE = re.compile(r"(api)?(resource|singleton)s?", re.IGNORECASE)
_ACTIONS = (
    *(("index", "GET"), ("create", "GET"), ("store", "POST"), ("show", "GET"), ("edit", "GET")),
    *(("update", "PUT"), ("update", "PATCH"), ("destroy", "DELETE")),
)


class Standard(NamedTuple):
    action: str
    method: str
    path: str
    name: str


def resource_routes(
    file: Code, call: Call, later: dict[str, Call]
) -> Iterator[tuple[Node | None, Standard]]:
    """Each with its controller. `later` are the calls of the chain, by name."""
    is_several = call.name.endswith("s")
    single = {file.literal(call.given(0, "name")) or "": call.given(1, "controller")}
    options = entries_of(call.given(1 if is_several else 2, "options"))[1]
    for name, controller in (entries_of(call.given(0))[1] if is_several else single).items():
        for route in _routes(file, call, name, options, later) if name else ():
            yield controller, route


def _routes(
    file: Code, call: Call, name: str, options: dict[str, Node], later: dict[str, Call]
) -> Iterator[Standard]:
    def listed(key: str) -> list[str | None]:
        given = later[key].arguments if key in later else items_of(options.get(key))
        return [file.literal(item) for node in given for item in items_of(node)]

    renamed = later["parameters"].given(0) if "parameters" in later else options.get("parameters")
    names = {key: file.literal(node) for key, node in entries_of(renamed)[1].items()}
    if "parameter" in later and len(pair := listed("parameter")) == 2:
        names[pair[0] or ""] = pair[1]

    def member(word: str) -> str:
        return f"{word}/{{{(names.get(word) or singularize(word)).replace('-', '_')}}}"

    prefix, _, name = name.rpartition("/")
    *parents, last = name.split(".")
    many = "/".join((prefix, *map(member, parents), last))
    one = "/".join((prefix, *map(member, [last] if "shallow" in later else [*parents, last])))
    only, without = listed("only"), listed("except")
    without += ["create", "edit"] if call.name.startswith("api") else []
    if "singleton" in call.name.lower():
        one = many
        without += ["index"] if "creatable" in later else ["index", "create", "store"]
        without += [] if {"creatable", "destroyable"} & later.keys() else ["destroy"]
    for action, method in _ACTIONS:
        if action not in without and (not only or action in only):
            path = many if action in ("index", "create", "store") else one
            path += f"/{action}" if action in ("create", "edit") else ""
            yield Standard(action, method, path, f"{name}.{action}")

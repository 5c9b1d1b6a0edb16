import posixpath
import re

from inflection import underscore
from tree_sitter import Node

from theus.entities.routes.facts import Request
from theus.entities.routes.listings import Switch
from theus.entities.shapes import Call
from theus.entities.source import Code, Match
from theus.frameworks.rails.drawing import API_ONLY, Drawing
from theus.frameworks.rails.scopes import RouteScope
from theus.languages.readers import children, text_of

_DRAW = re.compile(rb"\.routes\.(draw|append|prepend)\b")


def routes(file: Code, match: Match) -> None:
    drawing, scope = Drawing(file), RouteScope(file.place(posixpath.basename(file.path)))
    is_drawn = "config/routes/" in file.path
    for statement in children(match.node):
        if _DRAW.search(statement.text or b""):
            drawing.walk(statement, _of_engine(file, statement) or scope)
        elif is_drawn or statement.type == "method":
            drawing.walk(statement, scope)


def _of_engine(file: Code, statement: Node) -> RouteScope | None:
    """An engine's controllers are taken to be in its module, as the generator has it."""
    table = statement.child_by_field_name("receiver")
    engine = table and table.child_by_field_name("receiver")
    module, _, name = text_of(engine).rpartition("::")
    if name != "Engine":
        return None
    return RouteScope(file.ref(engine), module=underscore(module.strip(":").replace("::", "/")))


def request(file: Code, call: Call) -> None:
    # With a block it declares a route, as in Sinatra.
    if not call.node.child_by_field_name("block"):
        url = file.string(call.given(0))
        if url and str(url[0]).startswith("/"):
            method = "GET" if call.name == "visit" else call.name.upper()
            file.add(Request(file.at(call.node), 0, method, url))


def api_only(file: Code, match: Match) -> None:
    file.add(Switch(file.at(match.node), API_ONLY))

import re

from tree_sitter import Node

from theus.entities.routes.facts import ANY, Client, DefaultBase, Supplied
from theus.entities.routes.sending import (
    first_of,
    has_path,
    method_in,
    method_named,
    options_of,
    send,
)
from theus.entities.routes.term_reader import term_of
from theus.entities.routes.terms import Term, member, spells_path
from theus.entities.shapes import Call, call_of, short_text
from theus.entities.source import Code, Match

_LIBRARY = re.compile(r"(?:window\.)?(axios|redaxios|ky|ofetch|\$fetch|superagent)(?:\.\w+)?")
# Applications hand axios on under these names, through plugins that no import shows.
_PLUGGED_IN = re.compile(r"(?:\w+\.)?(?:\$?axios|\$http)")
_CLIENT_NAME = re.compile(r"(?i)api|client|http|axios|request|instance|agent|service|\bky\b")
_CONFIG = re.compile(r"(?i)^(\{\s*\.\.\.|\w*(config|options|opts|params|request)$)")
_ANGULAR = "@angular/common/http.HttpClient"
_FUNCTIONS = ("arrow_function", "function_expression")


def instance(file: Code, call: Call) -> None:
    if call.name == "inject":
        if file.qualified(call.given(0)) == _ANGULAR:
            file.add(Client(file.at(call.node), file.track(call.node)))
    elif _library(file, call.receiver):
        base = first_of(options_of(file, call.given(0)), ("baseURL", "prefixUrl", "baseUrl"))
        is_hidden = call.arguments and not options_of(file, call.given(0))
        text = (0,) if is_hidden else file.string(base)
        file.add(Client(file.at(call.node), file.track(call.node), text))


def default_base(file: Code, match: Match) -> None:
    defaults = match.captures["_target"][0].child_by_field_name("object")
    owner = defaults and defaults.child_by_field_name("object")
    at, base = file.at(match.node), file.string(match.node.child_by_field_name("right"))
    if library := _library(file, owner):
        file.add(DefaultBase(at, library, base))
    else:
        file.add(Client(at, file.track(owner), base))


def verb(file: Code, call: Call) -> None:
    if call.receiver is None or not call.arguments:
        return
    if call.name != "request":
        name = call.name.strip("$").removesuffix("Form")
        _send(file, call, call.receiver, call.given(0), "DELETE" if name == "del" else name.upper())
    else:
        _send_configured(file, call, call.receiver)


def direct(file: Code, call: Call) -> None:
    if call.callee and call.name not in ("require", "fetch", "$fetch", "ofetch"):
        _send_configured(file, call, call.callee)


def _send_configured(file: Code, call: Call, client: Node) -> None:
    first = call.given(0)
    if len(call.arguments) > 1 and (method := method_named(file, first)) != ANY:
        _send(file, call, client, call.given(1), method)
    elif "url" in options_of(file, first) or _CONFIG.search(short_text(first, 200)):
        _send(file, call, client, member(term_of(file, first), "url"), method_in(file, first))
    elif first and (has_path(file.string(first)) or _CLIENT_NAME.search(short_text(client))):
        _send(file, call, client, first, method_in(file, call.given(1)))


def _send(
    file: Code, call: Call, client: Node, url: Node | Term | None, method: str | Term
) -> None:
    # With a function, it declares a route.
    if call.arguments[-1].type in _FUNCTIONS:
        return
    is_path = spells_path(url) if isinstance(url, Term) else has_path(file.string(url))
    if not is_path and not _CLIENT_NAME.search(short_text(client)):
        return
    at, ref = file.at(call.node), file.ref(client)
    if library := _library(file, client):
        file.add(Supplied(at, ref, library))
    elif _is_injected(file, client):
        file.add(Client(at, ref))
    if ref:
        send(file, call.node, ref, url, method)


def _library(file: Code, node: Node | None) -> str:
    """The library whose own client this is."""
    if node is None or call_of(file.value(node)):
        return ""
    found = _LIBRARY.fullmatch(file.qualified(node))
    return found[1] if found else "axios" if _PLUGGED_IN.fullmatch(short_text(node)) else ""


def _is_injected(file: Code, client: Node) -> bool:
    """A field that is declared with the type of Angular's client, or of NestJS's."""
    name = short_text(client)
    return name.startswith("this.") and name[5:] in file.once(_injected)


def _injected(file: Code) -> frozenset[str]:
    text = file.text
    if "@angular/common/http" not in text and "@nestjs/axios" not in text:
        return frozenset()
    return frozenset(re.findall(r"(?<![\w$])([\w$]+)!?\s*:\s*Http(?:Client|Service)\b", text))

import re

from tree_sitter import Node

from theus.entities.routes.facts import ANY, METHODS, Request
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.frameworks.aspnet.controllers import controller
from theus.frameworks.aspnet.endpoints import endpoint
from theus.languages.readers import text_of

__all__ = ["controller", "endpoint", "message", "request"]

_CLIENT = re.compile(r"(?i)(client|http)\w*(\(.*\))?!?$")
_STORE = re.compile(r"(?i)redis|cache")


def request(file: Code, call: Call) -> None:
    verb = re.match("Get|Post|Put|Patch|Delete", call.name)
    sender = text_of(call.receiver)[-80:]
    # A cache and a repository have a `GetAsync` too.
    is_client = _CLIENT.search(sender) and not _STORE.search(sender)
    if verb and ("Json" in call.name or is_client):
        _send(file, verb[0].upper(), call.given(0, "requestUri"))


def message(file: Code, call: Call) -> None:
    method = text_of(call.given(0, "method")).rpartition(".")[2].upper()
    _send(file, method if method in METHODS else ANY, call.given(1, "requestUri"))


def _send(file: Code, method: str, node: Node | None) -> None:
    allocation = call_of(file.value(node))
    url = file.string(allocation.given(0) if allocation and allocation.name == "Uri" else node)
    if node and url:
        # A client's address is its base, so a path is often written without its first slash.
        if isinstance(url[0], str) and re.match(r"[\w.-]+(/|\?|$)", url[0]):
            url = (f"/{url[0]}", *url[1:])
        file.add(Request(file.at(node), 0, method, url))

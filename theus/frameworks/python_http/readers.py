import re
from itertools import islice

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.builders import note_builders
from theus.entities.routes.facts import ANY, METHODS, Client, NamedUrl, Supplied
from theus.entities.routes.sending import has_path, method_named, note_path_call, send
from theus.entities.routes.term_reader import term_of
from theus.entities.shapes import Call, call_of, short_text
from theus.entities.source import Code, Match
from theus.languages.readers import text_of
from theus.model.expressions import Op
from theus.text.urls import split_origin

_LIBRARIES = ("requests.", "httpx.", "aiohttp.")
_CLIENTS = re.compile(
    r"requests\.(sessions\.)?[Ss]ession|httpx\.(Async)?Client|aiohttp\.(client\.)?ClientSession"
)
# These call an application directly, whatever host they are told to claim.
_TEST_CLIENTS = re.compile(
    r"((fastapi|starlette)\.testclient|django\.test(\.client)?|rest_framework\.test"
    r"|(flask|quart)\.testing|werkzeug\.test|async_asgi_testclient)\.\w*Client"
)
_REVERSERS = re.compile(
    r"(django\.(urls(\.base)?|shortcuts|core\.urlresolvers)|rest_framework\.reverse)"
    r"\.(reverse|reverse_lazy|redirect)|(flask|quart)(\.helpers)?\.url_for"
)
_REVERSER_NAMES = ("reverse", "reverse_lazy", "redirect", "url_for", "url_path_for")
# What the test cases of Django and Flask-Testing, and their pytest plugins, bring along.
_FIELDS = ("self.client", "self.async_client", "cls.client")
_FIXTURES = ("client", "admin_client", "async_client")
_TEST_PATH = re.compile(r"(^|[/_])(conf)?test")
_CLIENT_NAME = re.compile(r"(?i)client|session|requests|http")
_METHOD_FIRST = ("request", "stream", "generic")
_OTHER_SENDERS = (*_METHOD_FIRST, "open", "websocket_connect")
_PATH_HOLDER = re.compile(r"(?i)^(self|cls|\w*api)?$")
_MAX_USES = 5


def call(file: Code, found: Call) -> None:
    if found.name in _REVERSER_NAMES:
        if name := _route_name(file, found):
            file.add(NamedUrl(file.at(found.node), name))
    elif found.name.endswith(("lient", "ession", "client_class")):
        _allocation(file, found)
    elif found.name.upper() in METHODS or found.name in _OTHER_SENDERS:
        _request(file, found)
    else:
        _path_call(file, found)


def _path_call(file: Code, found: Call) -> None:
    note_path_call(file, found)
    file.once(note_builders)


def parameter(file: Code, match: Match) -> None:
    if (base := _base_of(file.qualified(match.get("type")))) is None:
        return
    # The name is not yet bound where it is written, so it is looked up where it is used.
    function = file.lowering.scope_at(match.node.start_byte).function_around(match.node).node
    name = re.escape(match.captures["name"][0].text or b"")
    used = re.compile(rb"(?<![\w.])%b\b" % name).finditer(
        file.lowering.source, match.node.end_byte, function.end_byte
    )
    for found in islice(used, _MAX_USES):
        node = function.named_descendant_for_byte_range(*found.span())
        if node and node.type == "identifier" and (ref := file.track(node)):
            file.add(Supplied(file.at(node), ref))
            file.add(Client(file.at(node), ref, base))
            break


def subclass(file: Code, match: Match) -> None:
    if (base := _base_of(file.qualified(match.get("base")))) is not None:
        file.add(Client(file.at(match.node), file.symbol(match.node), base))


def handed_on(file: Code, match: Match) -> None:
    """A fixture that prepares what another gives it."""
    if _is_fixture(file, match.node):
        file.track(match.node)
        if text_of(match.node) in _FIXTURES:
            file.add(Client(file.at(match.node), file.symbol(match.node)))


def _base_of(kind: str) -> Text | None:
    """The base of a client that is known by its class alone. None if that is no client's."""
    return () if _TEST_CLIENTS.fullmatch(kind) else (0,) if _CLIENTS.fullmatch(kind) else None


def _allocation(file: Code, call: Call) -> None:
    kind = file.qualified(call.node)
    is_test = call.name.endswith(("test_client", "client_class")) and call.receiver
    if not is_test and _base_of(kind) is None:
        return
    given = call.given(0 if kind.startswith("aiohttp.") else None, "base_url")
    base, transport = file.string(given), text_of(file.value(call.given(None, "transport")))
    if not _CLIENTS.fullmatch(kind) or "app" in call.keywords or "SGITransport" in transport:
        base = (split_origin(file.literal(given) or "")[1],)
    file.add(Client(file.at(call.node), file.track(call.node), base))


def _request(file: Code, call: Call) -> None:
    is_method_first, receiver = call.name in _METHOD_FIRST, call.receiver
    if (url := call.given(int(is_method_first), "url", "path")) is None:
        return
    holder = short_text(receiver)
    name = _route_name(file, _reversal(file, url))
    is_path = has_path(file.string(url))
    is_own = call.name != "open" and _PATH_HOLDER.match(holder) and (holder or not receiver)
    if not (name or is_path or is_own or _CLIENT_NAME.search(holder)):
        return
    named_by = call.given(0 if is_method_first else None, "method")
    method = call.name.upper() if call.name.upper() in METHODS else "GET"
    if named_by:
        method = method_named(file, named_by)
    elif call.name == "websocket_connect":
        method = ANY
    client = 0
    if holder in _FIELDS or file.qualified(call.node) not in (
        each + call.name for each in _LIBRARIES
    ):
        if (is_path or is_own) and holder not in _FIELDS:
            _path_call(file, call)
        if not receiver or not (client := _client(file, receiver, holder)):
            return
    if name:
        file.add(NamedUrl(file.at(call.node), name, client, method))
    else:
        verb = term_of(file, named_by) if named_by and method == ANY else method
        send(file, call.node, client, url, verb)
        if holder not in _FIELDS:
            file.once(note_builders)


def _client(file: Code, receiver: Node, holder: str) -> int:
    ref = file.ref(receiver)
    if holder in _FIELDS and _TEST_PATH.search(file.path):
        file.add(Supplied(file.at(receiver), ref))
    elif _is_fixture(file, receiver):
        # It may be handed to a helper.
        file.track(receiver)
        if holder in _FIXTURES:
            file.add(Supplied(file.at(receiver), ref))
    return ref


def _is_fixture(file: Code, node: Node) -> bool:
    expression = file.locations.ref(node).expression if node.type == "identifier" else 0
    return bool(file.lowering.arena.expressions[expression][0] == Op.PROVIDED)


def _reversal(file: Code, url: Node) -> Call | None:
    """The call that a URL comes from, before any query that is added to it."""
    value = file.value(url)
    if value and value.type == "binary_operator":
        added = file.string(value.child_by_field_name("right"))
        is_query = bool(added) and isinstance(added[0], str) and added[0].startswith("?")
        value = file.value(value.child_by_field_name("left")) if is_query else None
    return call_of(value) if value and value.type == "call" else None


def _route_name(file: Code, call: Call | None) -> str:
    if call is None or call.name not in _REVERSER_NAMES:
        return ""
    # Starlette's are methods of a request or an application.
    is_method = call.receiver and call.name in ("url_for", "url_path_for")
    if not is_method and not _REVERSERS.fullmatch(file.qualified(call.node)):
        return ""
    name = file.literal(call.given(0, "viewname", "endpoint")) or ""
    return "" if "/" in name else name

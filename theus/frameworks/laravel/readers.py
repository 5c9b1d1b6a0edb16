from theus.entities.routes.facts import METHODS, Request
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code, Match
from theus.frameworks.laravel.listing import RouteFile
from theus.languages.readers import text_of

# What a test calls on itself ahead of a request. Any other call gives something else, as `session`.
_PREPARING = ("with", "acting", "be", "from", "following", "as", "login", "signIn")


def routes(file: Code, match: Match) -> None:
    RouteFile(file).read(match.node)


def request(file: Code, call: Call) -> None:
    if before := call_of(call.receiver):
        if not before.name.startswith(_PREPARING):
            return
    elif text_of(call.receiver) not in ("$this", ""):
        return
    method, node = call.name.removesuffix("Json").upper(), call.given(0, "uri")
    if call.name in ("json", "call"):
        method, node = (file.literal(call.given(0)) or "").upper(), call.given(1, "uri")
    if node and method in METHODS and (url := file.string(node)):
        if isinstance(url[0], str) and url[0] and "://" not in url[0]:
            url = ("/" + url[0].lstrip("/"), *url[1:])
        file.add(Request(file.at(node), 0, method, url))

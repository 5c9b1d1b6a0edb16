import re

from theus.entities.routes.sending import method_in, send
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code

_SENDERS = re.compile(
    r"((window|globalThis|self|global)\.)?(fetch|EventSource|navigator\.sendBeacon)"
    r"|(#app\.|#imports\.)?(\$fetch|useFetch|useLazyFetch)"
    r"|(node-fetch|cross-fetch|isomorphic-(un)?fetch|unfetch|undici|ofetch|swr(/immutable)?)"
    r"(\.(default|\$?o?fetch))?"
)
# SvelteKit hands these files their `fetch` as a parameter.
_LOADERS = re.compile(r"(^|/)\+(page|layout|server)[^/]*$")


def fetch(file: Code, call: Call) -> None:
    name = file.qualified(call.node)
    if not _SENDERS.fullmatch(name) and not (call.name == "fetch" and _LOADERS.search(file.path)):
        return
    url, options = call.given(0), call.given(1)
    if (request := call_of(file.value(url))) and request.name == "Request":
        options = options or request.given(1)
    if name.startswith("swr") or call.name == "EventSource":
        options = None
    send(file, call.node, 0, url, "POST" if call.name == "sendBeacon" else method_in(file, options))

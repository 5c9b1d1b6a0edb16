import re

from tree_sitter import Node

from theus.entities.routes.sending import method_in, note_path_call, send
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.languages.readers import text_of

_SENDERS = re.compile(
    r"((window|globalThis|self|global)\.)?(fetch|EventSource|navigator\.sendBeacon)"
    r"|(#app\.|#imports\.)?(\$fetch|useFetch|useLazyFetch)"
    r"|(node-fetch|cross-fetch|isomorphic-(un)?fetch|unfetch|undici|ofetch|swr(/immutable)?)"
    r"(\.(default|\$?o?fetch))?"
)
# SvelteKit hands these files their `fetch` as a parameter.
_LOADERS = re.compile(r"(^|/)\+(page|layout|server)[^/]*$")
_MAX_HOPS = 4


def fetch(file: Code, call: Call) -> None:
    name = file.qualified(call.node)
    if not _SENDERS.fullmatch(name) and not (call.name == "fetch" and _LOADERS.search(file.path)):
        return
    url, options = _unwrapped(file, call.given(0), call.given(1))
    if name.startswith("swr") or call.name == "EventSource":
        options = None
    method = ("POST", None) if call.name == "sendBeacon" else method_in(file, options)
    send(file, call.node, 0, url, *method)


def path_call(file: Code, call: Call) -> None:
    if call.name not in ("require", "import", "fetch"):
        note_path_call(file, call)


def _unwrapped(
    file: Code, url: Node | None, options: Node | None
) -> tuple[Node | None, Node | None]:
    """The text inside `new Request(...)`, `new URL(...)` and `.toString()`."""
    for _ in range(_MAX_HOPS):
        value = file.value(url)
        if value and value.type == "ternary_expression":
            # A key that is null holds a request back.
            if text_of(value.child_by_field_name("alternative")) not in ("null", "undefined"):
                break
            url = value.child_by_field_name("consequence")
        elif (inner := call_of(value)) is None:
            break
        elif inner.name == "toString":
            url = inner.receiver
        elif inner.name == "Request":
            url, options = inner.given(0), options or inner.given(1)
        elif inner.name == "URL":
            base = inner.given(1)
            is_elsewhere = "." in (file.literal(base) or "").replace("127.0.0.1", "")
            url = base if is_elsewhere else inner.given(0)
        else:
            break
    return url, options

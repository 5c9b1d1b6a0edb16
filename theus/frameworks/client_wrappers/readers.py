import re

from tree_sitter import Node

from theus.entities.routes.builders import note_builders
from theus.entities.routes.facts import METHODS, Sending
from theus.entities.routes.sending import has_path, note_path_call
from theus.entities.routes.term_reader import term_of
from theus.entities.routes.terms import Term, literal
from theus.entities.shapes import Call, call_around, call_of, entries_of, short_text
from theus.entities.source import Code

# A call of such a name, or with such first arguments, may be handed a path.
_MAY_SEND = re.compile(
    rb"(?:\A|(?i:api|client|http|service|this)\w*\)?\.)(?:get|post|put|patch|del|delete)\Z"
    rb"|(?i:request|fetch|api|http)\w*\Z|\Ause\w*(?:Query|Mutation)\Z"
)
_ARGUMENTS = re.compile(
    rb"""\(\s*(?:[\w."']{1,30},\s*)?(?:["'`](?:[\w-]*|\$\{[\w.]+\}|https?:/)/"""
    rb"""|\{[^{}]{0,200}?\b(?:url|path|endpoint)\b|[\w.(]{0,60}(?i:url|uri|path|endpoint|route))"""
)
_NEVER = re.compile(
    rb"(?:path|fs|console|Object|JSON|res|router)\.|(?:require|import|fetch|expect|it|test|describe)\Z"
)
_URL_KEY = re.compile(rb"\b(url|path)\s*:")
# A record with one of these declares a route.
_SERVING = frozenset(("handler", "responses", "schema", "controller", "action", "component"))
_LONGEST_CALLEE = 80


def read_code(file: Code) -> None:
    source = file.lowering.source
    for captures in file.lowering.calls.values():
        node = captures["call"][0]
        callee, given = map(node.child_by_field_name, ("function", "arguments"))
        if callee is None or given is None or not given.named_child_count:
            continue
        name = source[max(callee.start_byte, callee.end_byte - _LONGEST_CALLEE) : callee.end_byte]
        name = name.removeprefix(b"await ")
        may_send = _ARGUMENTS.match(source, given.start_byte) or _MAY_SEND.search(name)
        if may_send and not _NEVER.match(name) and (call := call_of(node)):
            note_path_call(file, call)
            if call.name in METHODS and call.receiver and has_path(file.string(call.given(0))):
                _assume(file, call.node, literal(call.name), call.arguments[0])
    for found in _URL_KEY.finditer(source):
        key = file.root.named_descendant_for_byte_range(*found.span(1))
        if key and (pair := key.parent) and pair.type == "pair" and pair.parent:
            _record(file, pair.parent, found[1].decode())
    note_builders(file)


def _record(file: Code, record: Node, key: str) -> None:
    """Generated clients spell a URL and a method side by side, whatever it is that sends them."""
    entries, call = entries_of(record)[1], call_around(record)
    url = entries.get(key)
    if url is None or not _SERVING.isdisjoint(entries):
        return
    method = (file.literal(entries.get("method")) or _verb_of(call)).upper()
    if method in METHODS:
        _assume(file, call.node if call else record, literal(method), url)


def _verb_of(call: Call | None) -> str:
    if call is None or call.receiver is None:
        return ""
    is_client = re.search(r"(?i)client|api|http|request", short_text(call.receiver))
    return call.name if is_client else ""


def _assume(file: Code, node: Node, method: Term, url: Node) -> None:
    file.add(Sending(file.at(node), 0, method, term_of(file, url), is_assumed=True))

import re

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.controllers import Action, Controller
from theus.entities.routes.facts import ANY, METHODS, Request
from theus.entities.shapes import Call, call_of, items_of
from theus.entities.source import Code, Match
from theus.frameworks.jvm_annotations import annotations_of, is_abstract
from theus.languages.readers import child_of, children, text_of

_MAPPING = re.compile(r"(Get|Post|Put|Patch|Delete|Request|Http)(Mapping|Exchange)")
_FUNCTIONS = ("method_declaration", "function_declaration")
_TEMPLATE_CALL = re.compile(r"(get|post|patch)For\w+")
_SENDER = re.compile(r"(?i)(mvc|rest_?template|^template|^rest|RequestBuilders|RequestEntity)$")


def controller(file: Code, match: Match) -> None:
    node, ref = match.node, file.symbol(match.node)
    marks = annotations_of(node)
    client, mapping = marks.get("FeignClient"), marks.get("RequestMapping")
    mapping = mapping or marks.get("HttpExchange")
    prefixes = _paths(file, mapping) if mapping else []
    overrides = {}
    for member in children(children(node)[-1]):
        if member.type not in _FUNCTIONS:
            continue
        at, name, handler = file.at(member), _name_of(member), file.symbol(member)
        mapped = [mark for word, mark in annotations_of(member).items() if _MAPPING.fullmatch(word)]
        if not mapped:
            overrides[name] = at, handler
        for mark in mapped:
            methods = _methods(mark) or _methods(mapping) or (ANY,)
            for path in _paths(file, mark) or [()]:
                if client or (mark.name.endswith("Exchange") and is_abstract(node)):
                    base = file.string(client.given(None, "path")) if client else ()
                    parts = [part for part in (base, *prefixes[:1], path) if part]
                    url = tuple(piece for part in parts for piece in _rooted(part))
                    file.add(Request(at, 0, methods[0], url or ("/",)))
                else:
                    file.add(Action(at, ref, name, methods, path, handler))
    is_idle = bool(client) or is_abstract(node)
    is_idle = is_idle or not (mapping or any(word.endswith("Controller") for word in marks))
    bases = file.bases(node)
    file.add(Controller(file.at(node), "spring", ref, bases, prefixes, is_idle, {}, overrides))


def request(file: Code, call: Call) -> None:
    if not call.arguments:
        return
    method, url = "", call.arguments[0]
    if call.name == "uri":
        if before := call_of(call.receiver):
            method = _method(before.given(0)) if before.name == "method" else before.name.upper()
    elif found := _TEMPLATE_CALL.fullmatch(call.name):
        method = found[1].upper()
    elif call.name == "exchange":
        method = _method(call.given(1))
    elif _is_sender(file, call):
        method = "POST" if call.name == "multipart" else call.name.upper()
        if len(call.arguments) > 1 and _method(url):
            method, url = _method(url), call.arguments[1]
    if method in METHODS:
        file.add(Request(file.at(url), 0, method, file.string(url)))


def _is_sender(file: Code, call: Call) -> bool:
    if call.receiver:
        return bool(_SENDER.search(text_of(call.receiver)[-40:]))
    return "RequestBuilders." in file.text


def _rooted(path: Text) -> Text:
    first = path[0]
    return ("/" + first.lstrip("/"), *path[1:]) if isinstance(first, str) and first else path


def _name_of(function: Node) -> str:
    return text_of(function.child_by_field_name("name") or child_of(function, "simple_identifier"))


def _items(node: Node | None) -> list[Node]:
    call = call_of(node)
    return call.arguments if call and call.name == "arrayOf" else items_of(node)


def _paths(file: Code, mark: Call) -> list[Text]:
    named = mark.given(None, "value", "path", "url")
    return [
        file.string(i) for given in ([named] if named else mark.arguments) for i in _items(given)
    ]


def _methods(mark: Call | None) -> tuple[str, ...]:
    if mark is None:
        return ()
    if (own := re.sub("Mapping|Exchange", "", mark.name).upper()) in METHODS:
        return (own,)
    return tuple(filter(None, map(_method, _items(mark.given(None, "method")))))


def _method(node: Node | None) -> str:
    name = text_of(node).rpartition(".")[2].strip('"')
    return name if name in METHODS else ""

import re
from bisect import bisect_left

from tree_sitter import Node

from theus.entities.classes import calls_at, classes_of, methods_of, place_of
from theus.entities.facts import At
from theus.entities.routes.procedures import Procedure, ProcedureUse
from theus.entities.shapes import Call, call_of, entries_of, short_text
from theus.entities.source import Code, Source
from theus.extract.scopes import DraftDeclaration
from theus.languages.readers import text_of

_DEFINITION = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"|\bpackage\s+(?P<package>[\w.]+)'
    r"|\bservice\s+(?P<service>\w+)\s*\{"
    r"|\brpc\s+(?P<name>\w+)\s*\(\s*(?:stream\s+)?(?P<request>[\w.]+)",
    re.DOTALL,
)
_GENERATED = re.compile(r"(?:\.pb(?:\.gw)?|_pb2?(?:_grpc)?|_grpc_pb|Grpc|\.grpc\.pb)\.\w+$")
_FULL_NAME = re.compile(rb"""["']/[\w.]*?(\w+)/(\w+)["']""")
_SERVER = re.compile(r"(\w+?)(?:Servicer|(?:Coroutine)?ImplBase|(?<=\w)Base|::Service)$")
_REGISTERED = re.compile(r"\b(?:Register|Unimplemented)(\w+)Server\b|\bimpl (?:\w+::)*(\w+) for ")
_STUB = re.compile(
    r"\b(?:New)?([A-Z]\w*?)(?:(?:Blocking|Future|Coroutine)?Stub|Client|Grpc\.new|::Stub|::NewStub)"
    r"|\bnew (?:\w+\.)+(\w+)\(|getService<(\w+)>"
)
_HOLDER = re.compile(r"(?i)client|stub|service|svc")
_TYPE = re.compile(r"\b[A-Z]\w*")
_ADD_SERVICE = re.compile(rb"addService(?=\()")
_DECORATED = re.compile(rb"GrpcMethod(?=\()")


def read(file: Source) -> None:
    if not file.path.endswith(".proto"):
        return
    breaks = [found.start() for found in re.finditer("\n", file.text)]
    package = service = ""
    for found in _DEFINITION.finditer(file.text):
        package, service = found["package"] or package, found["service"] or service
        if found["name"] and service:
            line, whole = bisect_left(breaks, found.start()) + 1, f"{package}.{service}".lstrip(".")
            file.add(Procedure(At("", line, line), whole, found["name"], found["request"]))


def read_code(file: Code) -> None:
    if _GENERATED.search(file.path):
        _generated_stubs(file)
        return
    _servers(file)
    stubs = tuple(sorted({"".join(names) for names in _STUB.findall(file.text)}))
    for captures in file.lowering.calls.values():
        if (call := call_of(captures["call"][0])) and call.receiver:
            _call(file, call, stubs)


def _generated_stubs(file: Code) -> None:
    for found in _FULL_NAME.finditer(file.lowering.source):
        if node := file.root.descendant_for_byte_range(*found.span(2)):
            file.add(ProcedureUse(file.at(node), found[2].decode(), (found[1].decode(),)))


def _servers(file: Code) -> None:
    serving: dict[str, tuple[str, ...]] = {}
    for draft in classes_of(file):
        bases = [text_of(base).removesuffix("()") for base in draft.bases]
        services = tuple(found[1] for found in map(_SERVER.search, bases) if found)
        services += tuple(each for base in bases for each in serving.get(base, ()))
        if services:
            serving[draft.name] = services
            for method in methods_of(file, draft):
                file.add(
                    ProcedureUse(place_of(method), method.name, services, (), file.declared(method))
                )
    registered = tuple(sorted({"".join(names) for names in _REGISTERED.findall(file.text)}))
    for draft in file.lowering.binder.drafts:
        # A method that is written apart from its type names no base.
        if draft.key and draft.kind == "method" and (types := _request_types(file, draft)):
            file.add(
                ProcedureUse(place_of(draft), draft.name, registered, types, file.declared(draft))
            )
    for call in calls_at(file, _ADD_SERVICE):
        service = short_text(call.given(0), 200).removesuffix(".service")
        services = service, service.removesuffix("Service")
        for name, value in entries_of(file.value(call.given(1)))[1].items():
            file.add(
                ProcedureUse(file.at(value), name, services, (), file.handler(_unbound(value)))
            )
    for call in calls_at(file, _DECORATED):
        at = file.at(call.node)
        name = file.literal(call.given(1)) or at.source.rpartition(".")[2]
        service = file.literal(call.given(0)) or at.source.partition(".")[0]
        file.add(ProcedureUse(at, name, (service,), (), file.symbol(call.node)))


def _unbound(node: Node) -> Node:
    call = call_of(node)
    return call.receiver if call and call.name == "bind" and call.receiver else node


def _request_types(file: Code, method: DraftDeclaration) -> tuple[str, ...]:
    written = short_text(method.scope.parameter_list, 300) if method.scope else ""
    is_served = re.search(r"context\.Context,[^,]*$|_\w+Server\)|\bRequest<", written)
    return tuple(_TYPE.findall(written)) if is_served else ()


def _call(file: Code, call: Call, stubs: tuple[str, ...]) -> None:
    holder = short_text(call.receiver, 200)
    maker = call_of(file.value(call.receiver))
    made = "".join(next(iter(_STUB.findall(short_text(maker.node, 200))), ())) if maker else ""
    if maker and f"class {maker.name} " in file.text:
        return
    if made or _HOLDER.search(holder):
        given = (short_text(file.value(each), 400).partition("{")[0] for each in call.arguments[:2])
        types = tuple(name for each in given for name in _TYPE.findall(each))
        services = (made,) if made else stubs
        if services or types:
            file.add(ProcedureUse(file.at_name(call), call.name, services, types))

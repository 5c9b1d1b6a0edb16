from theus.entities.routes.facts import ANY, Mount, Operation, OperationUse, Route, Router
from theus.entities.routes.paths import without_last_slash
from theus.entities.routes.sending import method_named, options_of
from theus.entities.shapes import Call, items_of
from theus.entities.source import Code, Match
from theus.frameworks.express.paths import paths_of
from theus.frameworks.express.readers import MAKERS, NAME, router_of


def router(file: Code, match: Match) -> None:
    if MAKERS.fullmatch(file.qualified(match.node)):
        file.add(Router(file.at(match.node), file.track(match.node), NAME, is_part=True))


def mount(file: Code, call: Call) -> None:
    if len(call.arguments) == 2:
        parent, child = router_of(file, call), file.track(call.arguments[1])
        for prefix in paths_of(file, call.given(0)):
            file.add(Mount(file.at(call.node), NAME, parent, child, prefix))


def base_path(file: Code, call: Call) -> None:
    """The result shares its routes with the receiver, and takes its place where it is mounted."""
    at, child = file.at(call.node), file.track(call.node)
    for prefix in paths_of(file, call.given(0)):
        file.add(Router(at, child, NAME, prefix, is_part=True, package="npm/hono"))
    if call.receiver and call.receiver.type == "identifier":
        file.add(Mount(at, NAME, file.track(call.receiver), child))


def on(file: Code, call: Call) -> None:
    methods = tuple(method_named(file, each) for each in items_of(file.value(call.given(0))))
    if len(call.arguments) > 2 and ANY not in methods:
        owner, handler = router_of(file, call), file.handler(call.given(-1))
        for path in paths_of(file, call.given(1)):
            file.add(Route(file.at_name(call), NAME, owner, methods, path, handler))


def operation(file: Code, call: Call) -> None:
    options = options_of(file, call.given(0))
    if "method" in options and "path" in options:
        method, path = method_named(file, options["method"]), file.string(options["path"])
        file.add(
            Operation(file.at(call.node), file.track(call.node), method, without_last_slash(path))
        )


def openapi(file: Code, call: Call) -> None:
    if len(call.arguments) > 1:
        owner, handler = router_of(file, call), file.handler(call.given(1))
        file.add(OperationUse(file.at_name(call), NAME, owner, file.ref(call.given(0)), handler))

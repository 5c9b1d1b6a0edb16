from tree_sitter import Node

from theus.entities.commands.facts import Attach, Command, Detail
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.frameworks.python_commands import dashed, given_name, help_of
from theus.frameworks.python_routers import decorated, name_of
from theus.languages.readers import text_of

_NAME = "typer"
_HELP = ("short_help", "help")


def application(file: Code, call: Call) -> None:
    # A subclass, such as `AsyncTyper`, is known by its name and the file's import.
    if file.qualified(call.node).startswith("typer.") or "typer" in file.text:
        name, doc = given_name(file, call.given(None, "name")), help_of(file, call, *_HELP)
        at, handler = file.at(call.node), file.handler(call.given(None, "callback"))
        ref = file.track(call.node)
        file.add(Command(at, ref, _NAME, name, doc, handler, collapses=not handler))


def attach(file: Code, call: Call) -> None:
    at, name = file.at(call.node), given_name(file, call.given(None, "name"))
    parent, child = file.track(call.receiver), file.track(call.given(0, "typer_instance"))
    file.add(Attach(at, _NAME, parent, child, name, help_of(file, call, *_HELP)))
    if callback := call.given(None, "callback"):
        file.add(Detail(at, _NAME, child, file.handler(callback)))


def decorator(file: Code, call: Call) -> None:
    if function := decorated(call.node):
        name = name_of(function)
        _register(file, call, file.symbol(call.node), name, function)


def applied(file: Code, outer: Call) -> None:
    """`app.command("name")(function)`."""
    if outer.arguments and (call := call_of(outer.callee)):
        function = outer.arguments[0]
        _register(file, call, file.handler(function), text_of(function).rpartition(".")[2], None)


def run(file: Code, call: Call) -> None:
    if file.qualified(call.node) == "typer.run" and (function := call.given(0)):
        name = (dashed(text_of(function)),) if function.type == "identifier" else ()
        at, ref = file.at(call.node), file.ref(call.node)
        file.add(Command(at, ref, _NAME, name, handler=file.handler(function)))


def _register(file: Code, call: Call, handler: int, usual: str, function: Node | None) -> None:
    at, group = file.at(call.node), file.track(call.receiver)
    doc = help_of(file, call, *_HELP, function=function)
    if call.name == "callback":
        file.add(Detail(at, _NAME, group, handler, doc))
    else:
        name, ref = given_name(file, call.given(0, "name")) or (dashed(usual),), file.ref(call.node)
        file.add(Command(at, ref, _NAME, name, doc, handler, is_derived=True))
        file.add(Attach(at, _NAME, group, ref))

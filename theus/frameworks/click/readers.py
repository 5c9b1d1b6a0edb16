import re

from tree_sitter import Node

from theus.entities.commands.facts import Attach, Command
from theus.entities.shapes import Call, call_of, entries_of
from theus.entities.source import Code, Match
from theus.frameworks.python_commands import dashed, decorator_call, given_name, help_of
from theus.frameworks.python_routers import decorated, name_of
from theus.languages.readers import text_of
from theus.model.entity_facts import Ref

_NAME = "click"
_PACKAGES = ("click.", "rich_click.", "asyncclick.", "cloup.", "djclick.", "click_extra.")
_HOSTS = ("flask.", "quart.")
_SUFFIX = re.compile(r"-(?:command|cmd|group|grp)$")
_HELP = ("short_help", "help")


def decorator(file: Code, match: Match) -> None:
    if function := decorated(match.node):
        own, name = file.symbol(match.node), name_of(function)
        _command(file, decorator_call(match.node), own, own, name, function)


def applied(file: Code, outer: Call) -> None:
    """`group.command("name")(function)`."""
    if outer.arguments and (call := call_of(outer.callee)):
        function = outer.arguments[0]
        name = text_of(function).rpartition(".")[2]
        _command(file, call, file.track(outer.node), file.handler(function), name, None)


def _command(
    file: Code, call: Call, ref: int, handler: int, usual: str, function: Node | None
) -> None:
    at, is_free = file.at(call.node), file.qualified(call.callee).startswith(_PACKAGES)
    if not is_free and not call.receiver:
        return
    name = given_name(file, call.given(0, "name")) or (_SUFFIX.sub("", dashed(usual)),)
    doc = help_of(file, call, *_HELP, function=function)
    # An application may come from where no flow leads, as that of an extension does.
    is_part = not is_free and text_of(call.receiver).endswith("app.cli") and "flask" in file.text
    is_derived = not is_free and not is_part
    # A group that works in an application's context is added to that application's program.
    is_part |= is_free and call.name == "group" and file.once(_is_extension)
    file.add(Command(at, ref, _NAME, name, doc, handler, is_derived, is_part=is_part))
    for parent in () if is_free else _groups(file, call.receiver):
        file.add(Attach(at, _NAME, parent, ref))


def _is_extension(file: Code) -> bool:
    return "with_appcontext" in file.text and "FlaskGroup" not in file.text


def _groups(file: Code, receiver: Node | None) -> list[int]:
    """An application or a blueprint stands for the group in its `cli`."""
    owner = receiver.child_by_field_name("object") if receiver else None
    is_hosted = owner is not None and text_of(receiver).endswith(".cli")
    return [file.track(receiver), *([file.track(owner)] if is_hosted else [])]


def attach(file: Code, call: Call) -> None:
    if child := call.given(0, "cmd"):
        name = given_name(file, call.given(1, "name"))
        for parent in _groups(file, call.receiver):
            file.add(Attach(file.at(call.node), _NAME, parent, file.track(child), name))


def allocation(file: Code, call: Call) -> None:
    qualified = file.qualified(call.node)
    is_part = qualified in ("flask.cli.AppGroup", "quart.cli.AppGroup")
    is_group = qualified == "flask.cli.FlaskGroup"
    if is_part or is_group or re.fullmatch(r"[a-z_]*click\.(Group|Command)", qualified):
        at, ref = file.at(call.node), file.track(call.node)
        name, doc = given_name(file, call.given(0, "name")), help_of(file, call, *_HELP)
        handler = file.handler(call.given(None, "callback"))
        file.add(Command(at, ref, _NAME, name, doc, handler, is_part=is_part))
        listed, keyed = entries_of(file.value(call.given(None, "commands")))
        for word, child in [*(("", each) for each in listed), *keyed.items()]:
            file.add(Attach(at, _NAME, ref, file.track(child), (word,)))


def host(file: Code, call: Call) -> None:
    qualified = file.qualified(call.node)
    if not qualified.startswith(_HOSTS):
        return
    at, ref, program = file.at(call.node), file.track(call.node), qualified.partition(".")[0]
    if qualified.endswith("Blueprint"):
        name = given_name(file, call.given(0, "cli_group", "name"))
        # The program is in no code of this file, so an empty stretch stands for it.
        root = file.intern(Ref(site=(call.node.start_byte, call.node.start_byte)))
        file.add(Command(at, ref, _NAME, name, is_host=True))
        file.add(Attach(at, _NAME, root, ref))
        ref = root
    file.add(Command(at, ref, _NAME, (program,), is_host=True))

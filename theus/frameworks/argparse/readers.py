import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from theus.entities.commands.facts import Attach, Command, Detail
from theus.entities.shapes import Call, call_of
from theus.entities.source import Code
from theus.frameworks.python_commands import given_name, help_of
from theus.languages.readers import ancestors, text_of

_NAME = "argparse"
_CLASSES = ("argparse.ArgumentParser", "configargparse.ArgumentParser", "configargparse.ArgParser")
_SUBCLASS = re.compile(r"\bclass (\w+)\((?:argparse\.)?ArgumentParser\)")
_HANDLER = re.compile(
    r"(?:^|_)(?:func(?:tion)?|fn|handler?|command|cmd|run(?:ner)?|callback|action|main|call|cls"
    r"|exec(?:ute)?|method|entry|dispatch)_*$"
)
_CALL = re.compile(rb"(?<![\w.])\w++(?=\()")
_MAX_CALLS, _MAX_NESTING = 300, 20
_SUBPARSERS = re.compile(r"sub_?(?:parser|command)", re.I)


def _subclasses(file: Code) -> list[str]:
    return _SUBCLASS.findall(file.text) if "argparse" in file.text else []


def _receiver(file: Code, call: Call) -> int:
    """One variable often holds each subparser in turn."""
    return file.track(call.receiver and file.locations.latest(call.receiver))


def parser(file: Code, call: Call) -> None:
    if file.qualified(call.node) in _CLASSES or call.name in file.once(_subclasses):
        name, doc = given_name(file, call.given(0, "prog")), help_of(file, call, "description")
        # Such a parser only lends its options to others.
        lends = text_of(call.given(None, "add_help")) == "False" and not (
            name or call.given(None, "description", "usage")
        )
        at, ref = file.at(call.node), file.track(call.node)
        file.add(Command(at, ref, _NAME, name, doc, is_host=lends))


def subparsers(file: Code, call: Call) -> None:
    at, ref = file.at(call.node), file.track(call.node)
    file.add(Command(at, ref, _NAME, is_host=True, is_part=True))
    file.add(Attach(at, _NAME, _receiver(file, call), ref))


def subcommand(file: Code, call: Call) -> None:
    if (given := call.given(0, "name")) is None:
        return
    # A plug-in is handed the subparsers by a loop that no flow follows.
    is_sure = len(call.arguments) < 2 and bool(_SUBPARSERS.search(text_of(call.receiver)))
    for each, name in [(call, given), *_through_helper(file, given)]:
        at, ref = file.at(each.node), file.track(each.node)
        words, doc = given_name(file, name), help_of(file, each, "help", "description")
        file.add(Command(at, ref, _NAME, words, doc, is_derived=not is_sure, is_part=is_sure))
        file.add(Attach(at, _NAME, _receiver(file, call), ref))


def _through_helper(file: Code, name: Node) -> Iterator[tuple[Call, Node]]:
    """Where the name is a parameter: the file's calls of that function, and what each gives."""
    position = file.locations.ref(name).parameter
    function = _function_around(name) if position >= 0 else None
    helper = text_of(function.child_by_field_name("name")) if function else ""
    calls = file.once(_calls_by_name).get(helper, []) if helper else []
    if len(calls) > _MAX_CALLS:
        file.lose(f"a function that adds commands is followed to at most {_MAX_CALLS} calls")
    for call in calls[:_MAX_CALLS]:
        if given := call.given(position, text_of(name)):
            yield call, given


def _calls_by_name(file: Code) -> dict[str, list[Call]]:
    calls: dict[str, list[Call]] = {}
    for found in _CALL.finditer(file.lowering.source):
        name = file.root.named_descendant_for_byte_range(*found.span())
        if name and name.parent and name.parent.type == "call" and (call := call_of(name.parent)):
            calls.setdefault(call.name, []).append(call)
    return calls


def defaults(file: Code, call: Call) -> None:
    for keyword, value in call.keywords.items():
        if _HANDLER.search(keyword) and value.type in ("identifier", "attribute", "lambda"):
            at = file.at(call.node)
            file.add(Detail(at, _NAME, _receiver(file, call), file.handler(value)))


def parse(file: Code, call: Call) -> None:
    """The code that reads the command line is the program's."""
    if not any(argument.type == "list" for argument in call.arguments):
        code = file.symbol(call.node) if _function_around(call.node) else 0
        code = code or file.place(posixpath.basename(file.path))
        file.add(Detail(file.at(call.node), _NAME, _receiver(file, call), code))


def _function_around(node: Node) -> Node | None:
    above = ancestors(node, _MAX_NESTING)
    return next((each for each in above if each.type == "function_definition"), None)

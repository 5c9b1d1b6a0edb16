import posixpath
import re
from functools import lru_cache

from theus.entities.commands.clues import Attach, Command, Detail
from theus.entities.shapes import Call, call_of, text_of
from theus.entities.source import Code, Match
from theus.frameworks.click.functions import given_name, help_of

_NAME = "argparse"
_CLASSES = ("argparse.ArgumentParser", "configargparse.ArgumentParser", "configargparse.ArgParser")
_SUBCLASS = re.compile(r"\bclass (\w+)\((?:argparse\.)?ArgumentParser\)")
_HANDLER = re.compile(
    r"(?:^|_)(?:func(?:tion)?|fn|handler?|command|cmd|run(?:ner)?|callback|action|main|call|cls"
    r"|exec(?:ute)?|method|entry|dispatch)_*$"
)
_SUBPARSERS = re.compile(r"sub_?(?:parser|command)", re.I)


@lru_cache(maxsize=1)
def _subclasses(text: str) -> list[str]:
    return _SUBCLASS.findall(text) if "argparse" in text else []


def _receiver(file: Code, call: Call) -> int:
    """One variable often holds each subparser in turn."""
    return file.track(call.receiver and file.things.latest(call.receiver))


def parser(file: Code, match: Match) -> None:
    call = call_of(match.node)
    if call and (file.qualified(match.node) in _CLASSES or call.name in _subclasses(file.text)):
        name, doc = given_name(file, call.given(0, "prog")), help_of(file, call, "description")
        # Such a parser only lends its options to others.
        lends = text_of(call.given(None, "add_help")) == "False" and not (
            name or call.given(None, "description", "usage")
        )
        at, ref = file.at(match.node), file.track(match.node)
        file.add(Command(at, ref, _NAME, name, doc, is_host=lends))


def subparsers(file: Code, match: Match) -> None:
    if call := call_of(match.node):
        at, ref = file.at(match.node), file.track(match.node)
        file.add(Command(at, ref, _NAME, is_host=True, is_part=True))
        file.add(Attach(at, _NAME, _receiver(file, call), ref))


def subcommand(file: Code, match: Match) -> None:
    if (call := call_of(match.node)) and (name := given_name(file, call.given(0, "name"))):
        at, ref = file.at(match.node), file.track(match.node)
        # A plug-in is handed the subparsers by a loop that no flow follows.
        is_sure = len(call.arguments) < 2 and bool(_SUBPARSERS.search(text_of(call.receiver)))
        doc = help_of(file, call, "help", "description")
        file.add(Command(at, ref, _NAME, name, doc, is_derived=not is_sure, is_part=is_sure))
        file.add(Attach(at, _NAME, _receiver(file, call), ref))


def defaults(file: Code, match: Match) -> None:
    if call := call_of(match.node):
        for keyword, value in call.keywords.items():
            if _HANDLER.search(keyword) and value.type in ("identifier", "attribute", "lambda"):
                at = file.at(match.node)
                file.add(Detail(at, _NAME, _receiver(file, call), file.handler(value)))


def parse(file: Code, match: Match) -> None:
    """The code that reads the command line is the program's."""
    call = call_of(match.node)
    if call and not any(argument.type == "list" for argument in call.arguments):
        code = file.symbol(match.node) if _is_in_function(match) else 0
        code = code or file.place(posixpath.basename(file.path))
        file.add(Detail(file.at(match.node), _NAME, _receiver(file, call), code))


def _is_in_function(match: Match) -> bool:
    node = match.node.parent
    for _ in range(20):
        if node is None or node.type == "function_definition":
            break
        node = node.parent
    return node is not None

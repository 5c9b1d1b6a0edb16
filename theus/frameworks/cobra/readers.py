from tree_sitter import Node

from theus.entities.commands.facts import Attach, Command, Detail
from theus.entities.facts import At, Text
from theus.entities.shapes import Call, bare, call_of, entries_of
from theus.entities.source import Code, Match
from theus.frameworks import go_handlers
from theus.languages.readers import text_of

_NAME = "cobra"
_TYPE = "github.com/spf13/cobra.Command"


def _word(file: Code, usage: Node | None) -> Text:
    """A command's name is the first word of its `Use`."""
    pieces: list[str | int] = []
    for piece in file.string(usage):
        if isinstance(piece, str) and " " in piece:
            return (*pieces, piece.partition(" ")[0])
        pieces.append(piece)
    return tuple(pieces)


def _doc(file: Code, node: Node | None) -> str:
    """The text may stand in a call that translates it."""
    call = call_of(node)
    return file.literal(call.given(0) if call and len(call.arguments) == 1 else node) or ""


def command(file: Code, match: Match) -> None:
    literal = match.node.parent
    if literal is None or file.qualified(match.node) != _TYPE:
        return
    if literal.type != "composite_literal":
        # What is declared with the type is followed wherever the file hands it on.
        go_handlers.holders_of(file, match.node)
        return
    _, fields = entries_of(literal.child_by_field_name("body"))
    name, doc = _word(file, fields.get("Use")), _doc(file, fields.get("Short"))
    handler = file.handler(file.value(fields.get("RunE") or fields.get("Run")))
    at, ref = file.at(literal), file.track(literal)
    file.add(Command(at, ref, _NAME, name, doc, handler, is_part=_is_part(file, at)))


def _is_part(file: Code, at: At) -> bool:
    """Where no `AddCommand` is found, a subcommand must not pass for a program."""
    is_root = "root" in at.source.lower() or file.path.rpartition("/")[2] == "root.go"
    return not (is_root or ".Execute" in file.text or "package main" in file.text)


def attach(file: Code, call: Call) -> None:
    parent = go_handlers.receiver_of(file, call.receiver, "Command")
    for given in call.arguments:
        is_spread = given.type == "variadic_argument"
        for child in go_handlers.listed(file.value(given.child(0))) if is_spread else [given]:
            file.add(Attach(file.at(child), _NAME, parent, file.track(child)))


def detail(file: Code, match: Match) -> None:
    at, value, field = file.at(match.node), bare(match.node), text_of(match.get("field"))
    own = file.track(match.get("command"))
    if field == "Use":
        file.add(Detail(at, _NAME, own, name=_word(file, value)))
    elif field == "Short":
        file.add(Detail(at, _NAME, own, doc=_doc(file, value)))
    else:
        file.add(Detail(at, _NAME, own, file.handler(file.value(value))))

"""Record the facts of a call that sends a request, for the readers of any language."""

from collections.abc import Iterable

from tree_sitter import Node

from theus.entities.facts import Text
from theus.entities.routes.facts import ANY, METHODS, PathCall, Request, Sending
from theus.entities.routes.term_reader import RECORDS, call_term, term_of
from theus.entities.routes.terms import Kind, Term, defaulted, literal, member
from theus.entities.shapes import Call, entries_of
from theus.entities.source import Code


def has_path(url: Text) -> bool:
    return any(isinstance(piece, str) and "/" in piece for piece in url)


def method_named(file: Code, node: Node | None) -> str:
    method = (file.literal(node) or "").upper()
    return method if method in METHODS else ANY


def options_of(file: Code, node: Node | None) -> dict[str, Node]:
    record = file.value(node)
    return entries_of(record)[1] if record and record.type in RECORDS else {}


def method_in(file: Code, options: Node | None) -> Term:
    """The method that a record of options names."""
    return defaulted(member(term_of(file, options), "method"), literal("GET"))


def send(file: Code, node: Node, client: int, url: Node | Term | None, method: str | Term) -> None:
    if isinstance(url, Node) and isinstance(method, str) and (whole := file.literal(url)):
        file.add(Request(file.at(node), client, method, (whole,)))
    elif url is not None:
        verb = literal(method) if isinstance(method, str) else method
        built = term_of(file, url) if isinstance(url, Node) else url
        file.add(Sending(file.at(node), client, verb, built))


def note_path_call(file: Code, call: Call) -> None:
    if (term := call_term(file, call)).kind == Kind.CALL:
        file.add(PathCall(file.at(call.node), term))


def first_of(options: dict[str, Node], keys: Iterable[str]) -> Node | None:
    return next((options[key] for key in keys if key in options), None)

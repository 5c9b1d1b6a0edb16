"""Read code as a `Term`."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from theus.entities.locations import origins_of
from theus.entities.routes.terms import ABSENT, UNKNOWN, Kind, Term, defaulted, literal, member
from theus.entities.shapes import Call, bare, call_of, short_text
from theus.entities.source import Code
from theus.entities.strings import is_string, pieces_of
from theus.extract.scopes import Scope
from theus.languages.readers import children, text_of, unquoted
from theus.model.expressions import VALUE

RECORDS = ("object", "dictionary")
MEMBERS = ("member_expression", "attribute")
_NAMES = ("identifier", "shorthand_property_identifier")
_NOTHING = ("null", "undefined", "none")
_CHOICES = ("ternary_expression", "conditional_expression")
# All else that a record holds is no part of a request's address.
_KEYS = frozenset(("url", "uri", "path", "endpoint", "method", "resource_path"))
# These give what they are called on, as far as a route can tell.
_KEEPING = re.compile(r"toString|replace(All)?|trim|[lr]?strip|(to)?(Upper|Lower)Case|upper|lower")
_PASSING = frozenset(("encodeURI", "encodeURIComponent", "String", "str", "quote", "Request"))
_JOINING = frozenset(("urljoin", "urlJoin", "joinURL", "joinUrl", "join"))
_MAX_DEPTH, _MAX_NODES, _MAX_ARGUMENTS, _MAX_TEXT = 12, 120, 4, 300


def term_of(file: Code, node: Node | None) -> Term:
    return _Reader(file).read(node, 0) if node else ABSENT


def call_term(file: Code, call: Call) -> Term:
    return _Reader(file).call(call, 0)


class _Reader:
    def __init__(self, file: Code) -> None:
        self._file, self._left = file, _MAX_NODES

    def read(self, node: Node | None, depth: int) -> Term:
        self._left -= 1
        if node is None or depth > _MAX_DEPTH or self._left < 0:
            return UNKNOWN
        node = bare(node)
        kind, depth = node.type, depth + 1
        if kind in _NOTHING:
            return ABSENT
        if kind in _NAMES:
            return self._name(node, depth)
        if kind in RECORDS:
            return self._record(node, depth)
        if kind in _CHOICES:
            return self._choice(node, depth)
        if kind in MEMBERS:
            return self._member(node, depth)
        if text_of(node.child_by_field_name("operator")) in ("||", "??", "or"):
            first, *_, last = children(node)
            return defaulted(self.read(first, depth), self.read(last, depth))
        pieces = pieces_of(node, lambda _: None)
        if pieces != [node]:
            parts = [
                literal(piece[:_MAX_TEXT]) if isinstance(piece, str) else self.read(piece, depth)
                for piece in pieces
                if piece != "" or len(pieces) == 1
            ]
            return parts[0] if len(parts) == 1 else Term(Kind.JOINED, "", tuple(parts))
        return self._result(call, depth) if (call := call_of(node)) else UNKNOWN

    def call(self, call: Call, depth: int) -> Term:
        ref, name = self._callee(call)
        if not ref:
            return UNKNOWN
        given = [self.read(each, depth) for each in call.arguments[:_MAX_ARGUMENTS]]
        given += (
            Term(Kind.ENTRY, key, (self.read(value, depth),))
            for key, value in call.keywords.items()
            if key in _KEYS
        )
        return Term(Kind.CALL, name, tuple(given), ref)

    def _callee(self, call: Call) -> tuple[int, str]:
        """What a hook or a factory hands out has no symbol, and goes by its maker and its key."""
        file = self._file
        if call.callee and call.callee.type in _NAMES:
            source, key = self._taken_from(call.callee)
            if source and (maker := _maker(file, source)):
                return maker, key
        elif call.receiver and (maker := _maker(file, call.receiver)):
            return maker, call.name
        function = file.callee(call.node)
        return file.intern(function) if function else 0, ""

    def _result(self, call: Call, depth: int) -> Term:
        if call.receiver and _KEEPING.fullmatch(call.name):
            return self.read(call.receiver, depth)
        if call.name in _PASSING:
            return self.read(call.given(0), depth)
        if call.name == "URL" and len(call.arguments) > 1:
            return self._joined(call.arguments[1::-1], depth)
        if call.name == "URL":
            return self.read(call.given(0), depth)
        if call.name in _JOINING and len(call.arguments) > 1:
            return self._joined(call.arguments, depth)
        return self.call(call, depth)

    def _joined(self, nodes: list[Node], depth: int) -> Term:
        parts = [part for node in nodes for part in (literal("/"), self.read(node, depth))]
        return Term(Kind.JOINED, "", tuple(parts[1:]))

    def _name(self, node: Node, depth: int) -> Term:
        file = self._file
        if file.locations.is_parameter(node):
            return self._parameter(node, depth)
        source, key = self._taken_from(node)
        if source and key:
            return member(self.read(source, depth), key)
        if value := file.locations.value(node, first=file.locations.is_local(node)):
            term = self.read(value, depth)
            # `url = url.replace(...)` is what it was before.
            return term if term != UNKNOWN else self.read(self._first_value(node), depth)
        return self._constant(node)

    def _first_value(self, name: Node) -> Node | None:
        binding, _ = self._file.lowering.names.lookup(text_of(name), name.start_byte, VALUE)
        return next((each.value for each in origins_of(binding) if not each.steps), None)

    def _taken_from(self, name: Node) -> tuple[Node | None, str]:
        """The record that a variable is taken out of, and its key there."""
        binding, _ = self._file.lowering.names.lookup(text_of(name), name.start_byte, VALUE)
        for origin in origins_of(binding)[:1]:
            if origin.value and len(origin.steps) == 1 and isinstance(origin.steps[0], str):
                return origin.value, origin.steps[0]
        return None, ""

    def _parameter(self, node: Node, depth: int) -> Term:
        file, name = self._file, text_of(node)
        _, scope = file.lowering.names.lookup(name, node.start_byte, VALUE)
        for position, parameter in enumerate(scope.parameters):
            pattern = parameter.pattern
            if pattern is None or parameter.variadic or (key := _key_in(pattern, name)) is None:
                continue
            default = self.read(parameter.default, depth) if parameter.default else ABSENT
            own = Term(Kind.PARAMETER, name, (default,), function_ref(file, scope), position)
            if not key[0]:
                return own
            whole = member(replace(own, text=""), key[0])
            return defaulted(whole, self.read(key[1], depth) if key[1] else ABSENT)
        return UNKNOWN

    def _member(self, node: Node, depth: int) -> Term:
        owner, key = children(node)[0], text_of(children(node)[-1])
        is_local = owner.type in _NAMES and self._file.locations.is_local(owner)
        if not is_local or text_of(owner) in ("self", "cls"):
            return self._constant(node)
        if key in ("href", "pathname"):
            return self.read(owner, depth)
        return member(self.read(owner, depth), key) if key in _KEYS else self._constant(node)

    def _constant(self, node: Node) -> Term:
        ref = self._file.locations.ref(node)
        return UNKNOWN if ref.site else Term(Kind.CONSTANT, ref=self._file.intern(ref))

    def _record(self, node: Node, depth: int) -> Term:
        parts = []
        for item in children(node):
            inner = children(item)
            if item.type in ("spread_element", "dictionary_splat"):
                parts.append(self.read(inner[0], depth))
            elif (key := unquoted(short_text(inner[0] if inner else item))) in _KEYS:
                parts.append(
                    Term(Kind.ENTRY, key, (self.read(inner[-1] if inner else item, depth),))
                )
        return Term(Kind.RECORD, "", tuple(parts))

    def _choice(self, node: Node, depth: int) -> Term:
        parts = children(node)
        tested = node.child_by_field_name("condition") or parts[1]
        choices = [self.read(part, depth) for part in parts if part != tested]
        # In `isAbsolute(url) ? url : base + url`, only the second is one of the repository's.
        for whole, other in (choices[:2], choices[1::-1]):
            if other.kind == Kind.JOINED and other.parts[-1] == whole and whole.parts:
                return other
        return Term(Kind.EITHER, "", tuple(choices))


def function_ref(file: Code, function: Scope) -> int:
    return file.intern(file.locations.function(function))


def _maker(file: Code, holder: Node) -> int:
    """The function whose result this is, unless that is an instance, whose methods are symbols."""
    call = call_of(file.value(holder))
    if call is None or call.node.type == "new_expression" or call.name[:1].isupper():
        return 0
    function = None if is_string(holder) or call.name == "require" else file.callee(call.node)
    return file.intern(function) if function and call.name != "inject" else 0


def _key_in(pattern: Node, name: str) -> tuple[str, Node | None] | None:
    """The key that a pattern takes a name from, and its default. The key of the whole is ""."""
    if text_of(pattern) == name:
        return "", None
    for item in children(pattern) if pattern.type == "object_pattern" else ():
        value = item.child_by_field_name("value") or item
        if text_of(value.child_by_field_name("left") or value) == name:
            return text_of(item.child_by_field_name("key")) or name, value.child_by_field_name(
                "right"
            )
        if text_of(item) == f"...{name}":
            return "", None
    return None

"""Macro invocations. Their arguments are bare tokens, in which chains such as `a.b(c)?` are read.

Invariant: a name that the tokens themselves seem to bind never links to a namesake outside.
"""

from functools import partial

from tree_sitter import Node

from theus.languages.readers import part
from theus.languages.rust import paths
from theus.languages.rust.values import awaited, called, field, tried
from theus.languages.syntax import LoweringContext
from theus.model.expressions import CALLED, INDEXED, OUTSIDE, UNKNOWN, VALUE

# Their tokens are text, or code for somewhere else.
_QUOTING = frozenset(
    {"quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify", "cfg"}
)
_PASSING = frozenset({"dbg", "pin", "addr_of", "addr_of_mut"})
_UNWRAPPING = frozenset({"ready", "try", "r#try", "assert_ok", "assert_ready"})
# The grammar gives some ordinary names, such as `default`, a type of their own.
_NAMES = frozenset({"identifier", "primitive_type", "default", "union", "gen", *paths.KEYWORDS})
_KEYWORDS = frozenset({"in", "else", "move", "ref", "dyn"})
_BEFORE_NO_USE = frozenset({"#", "'", "$", "fn", "struct", "mod", "type"})
_OPENS_PATTERN = {"let": "=", "for": "in", "|": "|"}
_BEFORE_CLOSURE = frozenset({"(", ",", "=", "=>", "{", "move"})
_MAX_DEPTH, _MAX_PATTERN = 30, 30


def read_macro(ctx: LoweringContext, node: Node) -> None:
    name, tree = part(node, "macro"), part(node, -1)
    if name and tree:
        ctx.refer("call", partial(paths.read_path, ctx, name, paths.MACRO), name)
        # Hooks run too early to read names, and references are drawn after this one is.
        if _last_name(ctx, name) not in _QUOTING:
            ctx.refer("call", partial(_refer_within, ctx, tree), name)


def read_rule(ctx: LoweringContext, body: Node) -> None:
    """Names in a macro's rules are read where it is defined."""
    ctx.refer("call", partial(_refer_within, ctx, body), body)


def macro_value(ctx: LoweringContext, node: Node, role: int) -> int:
    name, tree = part(node, "macro"), part(node, -1)
    if name is None or tree is None:
        return UNKNOWN
    last = _last_name(ctx, name)
    is_followed = last == "vec" or last in _PASSING | _UNWRAPPING
    return _result(ctx, last, _Tokens(ctx, False).read(tree) if is_followed else [])


def _last_name(ctx: LoweringContext, name: Node) -> str:
    return ctx.text(name).rpartition("::")[2]


def _refer_within(ctx: LoweringContext, tree: Node) -> int:
    _Tokens(ctx, True).read(tree)
    return UNKNOWN


def _result(ctx: LoweringContext, macro: str, arguments: list[int]) -> int:
    arena, first = ctx.arena, arguments[0] if arguments else UNKNOWN
    if macro == "vec":
        return arena.builtin("Vec", arena.held(first))
    if macro in _UNWRAPPING:
        return arena.first([arena.member(first, "Ready_0"), tried(arena, first)])
    return arena.held(first) if macro in _PASSING else OUTSIDE if macro == "format" else UNKNOWN


class _Tokens:
    def __init__(self, ctx: LoweringContext, refers: bool) -> None:
        self._ctx, self._refers = ctx, refers
        self._hidden: set[str] = set()
        self._depth = 0

    def read(self, tree: Node) -> list[int]:
        """The value of the first chain of each argument."""
        if self._depth > _MAX_DEPTH:
            return []
        self._depth += 1
        tokens = [token for token in tree.children if not token.is_extra]
        # A nested tree is known by its bracket. The padding lets a reader look ahead.
        words = [self._word(token) for token in tokens] + [""] * 3
        arguments: list[int] = []
        at, is_first = 1, True
        while at < len(tokens) - 1:
            word = words[at]
            self._hide_pattern(tokens, words, at)
            is_first = is_first or word == ","
            if word == "::":
                # No chain took this, so the start of its path is not known.
                while words[at] == "::":
                    at += 2
            elif word in _BEFORE_NO_USE:
                at += 2
            elif tokens[at].is_named and word != "mut" and word not in _KEYWORDS:
                value, at = self._chain(tokens, words, at)
                arguments += [value] if is_first else []
                is_first = False
            else:
                at += 1
        self._depth -= 1
        return arguments

    def _word(self, token: Node) -> str:
        if token.type == "token_tree":
            return (token.child(0) or token).type + "…"
        return self._ctx.text(token)

    def _hide_pattern(self, tokens: list[Node], words: list[str], at: int) -> None:
        closer = _OPENS_PATTERN.get(words[at])
        if closer is None or (closer == "|" and words[at - 1] not in _BEFORE_CLOSURE):
            return
        if closer in (ahead := words[at + 1 : at + _MAX_PATTERN]):
            self._hide(tokens[at + 1 : at + 1 + ahead.index(closer)])

    def _hide(self, pattern: list[Node]) -> None:
        for token in pattern:
            pattern += token.named_children
            if token.type == "identifier" and not self._ctx.text(token)[:1].isupper():
                self._hidden.add(self._ctx.text(token))

    def _refer(self, kind: str, target: int, at: Node) -> None:
        # A variable that holds an instance is no reference to its type.
        if self._refers and self._ctx.arena.name_of(target) == target:
            self._ctx.refer(kind, lambda: target, at)

    def _chain(self, tokens: list[Node], words: list[str], at: int) -> tuple[int, int]:
        ctx, arena, token = self._ctx, self._ctx.arena, tokens[at]
        if token.type in _NAMES or words[at] == "$crate":
            value, at = self._path(tokens, words, at)
        elif token.type == "metavariable":
            value, at = UNKNOWN, at + 1
        elif token.type in ("token_tree", "token_repetition"):
            inside, at = self.read(token), at + 1
            value = inside[0] if len(inside) == 1 and words[at - 1] == "(…" else UNKNOWN
        else:
            value, at = OUTSIDE, at + 1
        while True:
            if words[at] == "?":
                value, at = tried(arena, value), at + 1
            elif words[at] == "[…":
                self.read(tokens[at])
                value, at = arena.held(arena.member(value, INDEXED)), at + 1
            elif words[at] != "." or at + 2 >= len(tokens):
                return value, at
            elif words[at + 1] == "await":
                value, at = awaited(arena, value), at + 2
            elif words[after := _past_turbofish(words, at + 2)] == "(…":
                callee = paths.method(ctx, value, words[at + 1], tokens[at + 1])
                value, at = (
                    self._call(callee, words[at + 1], tokens[at + 1], tokens[after]),
                    after + 1,
                )
            else:
                value = field(arena, value, words[at + 1])
                self._refer("use", value, tokens[at + 1])
                at += 2

    def _path(self, tokens: list[Node], words: list[str], at: int) -> tuple[int, int]:
        ctx, first, last, names = self._ctx, tokens[at], tokens[at], [words[at].lstrip("$")]
        at = _past_turbofish(words, at + 1)
        while words[at] == "::" and at + 1 < len(tokens) and tokens[at + 1].type in _NAMES:
            last = tokens[at + 1]
            names.append(words[at + 1])
            at = _past_turbofish(words, at + 2)
        if words[at] == "!" and words[at + 1].endswith("…"):
            self._refer("call", paths.meaning(ctx, names, first, paths.MACRO), last)
            given = [] if names[-1] in _QUOTING else self.read(tokens[at + 1])
            return _result(ctx, names[-1], given), at + 2
        if names == ["self"]:
            return ctx.value(first), at
        # An arm of `select!`, or a parameter of a function.
        if len(names) == 1 and (words[0], words[at]) in (("{", "="), ("(", ":")):
            self._hide([first])
        if len(names) == 1 and (names[0] in self._hidden or words[at] in (":", "=")):
            return UNKNOWN, at
        is_built = words[at] == "{…" and names[-1][:1].isupper() and not names[-1].isupper()
        if words[at] == "(…" or is_built:
            callee = paths.meaning(ctx, names, first, CALLED)
            if words[at + 1] in ("=>", "=") and names[-1][:1].isupper():
                self._hide([tokens[at]])
                self._refer("use", callee, last)
                return UNKNOWN, at + 1
            return self._call(callee, names[-1], last, tokens[at]), at + 1
        value = paths.meaning(ctx, names, first, VALUE | CALLED)
        self._refer("use", value, last)
        return value, at

    def _call(self, callee: int, name: str, at: Node, arguments: Node) -> int:
        self._refer("call", callee, at)
        return called(self._ctx.arena, callee, name, self.read(arguments))


def _past_turbofish(words: list[str], at: int) -> int:
    if words[at] != "::" or words[at + 1] != "<":
        return at
    depth = 0
    for after in range(at + 1, min(at + _MAX_PATTERN, len(words) - 3)):
        if set(words[after]) <= {"<", ">"}:
            depth += words[after].count("<") - words[after].count(">")
        if depth <= 0:
            return after + 1
    return at

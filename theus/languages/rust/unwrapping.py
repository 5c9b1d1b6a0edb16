"""Lift items out of the macros that only wrap them, such as `cfg_if!` and `pin_project!`.

Invariant: every line keeps its place, and a macro is opened only if it holds nothing but items.
"""

import re
from functools import cache
from itertools import pairwise

from tree_sitter import Node, Parser

from theus.languages.readers import children, part

_CANDIDATE = re.compile(rb"^[ \t]*[\w:]+!\s*\{|fn \$", re.MULTILINE)
_NOT_A_NEWLINE = re.compile(rb"[^\n]")
_ITEM = re.compile(r"\w+_item|use_declaration|extern_crate_declaration|macro_\w+|associated_type")
_HOLDERS = frozenset(
    {"mod_item", "impl_item", "trait_item", "declaration_list", "expression_statement"}
)
_MAX_DEPTH = 8
_MODIFIERS = rb"(?:(?:pub(?:\([\w: ]{1,40}\))?|const|async|unsafe) ){0,4}"
_COMMENT = re.compile(rb"//[^\n]*")
_PADDING = re.compile(rb"(?<=\() |,? (?=\))")


def unwrap_items(text: str) -> str:
    source = text.encode()
    if not _CANDIDATE.search(source):
        return text
    return _unwrapped(source, _parser().parse(source).root_node, 0).decode()


@cache
def _parser() -> Parser:
    from tree_sitter_language_pack import get_parser

    return get_parser("rust")


def _unwrapped(source: bytes, root: Node, depth: int) -> bytes:
    invocations, nodes, templates = [], list(root.named_children), _Templates()
    for node in nodes:
        if node.type in _HOLDERS:
            nodes += node.named_children
        elif node.type == "macro_definition":
            templates.learn(node)
        elif node.type == "macro_invocation" and node.children[-1].type == "token_tree":
            invocations.append(node)
    pieces, done = [], 0
    for node in sorted(invocations, key=lambda node: node.start_byte):
        tree = node.children[-1]
        if declared := templates.declared_by(node):
            pieces += [source[done : node.start_byte], declared]
            done = node.start_byte
        elif depth < _MAX_DEPTH and (opened := _opened(source, tree, depth)):
            # The invocation stays, with nothing in it.
            pieces += [source[done : tree.start_byte], b"{}", opened]
            done = tree.end_byte
    return b"".join([*pieces, source[done:]])


def _opened(source: bytes, tree: Node, depth: int) -> bytes | None:
    tokens = [token for token in tree.children if not token.is_extra]
    if len(tokens) < 3 or tokens[0].type != "{" or tree.has_error:
        return None
    blocks = [tree]
    if tokens[1].type == "if":
        blocks = [t for t in tokens[2:-1] if source.startswith(b"{", t.start_byte)]
    pieces, done = [], tree.start_byte + 1
    for block in blocks:
        inside = source[block.start_byte + 1 : block.end_byte - 1]
        root = _parser().parse(inside).root_node
        if root.has_error or not all(map(_is_item, root.named_children)):
            return None
        pieces += [_blank(source[done : block.start_byte + 1]), _unwrapped(inside, root, depth + 1)]
        done = block.end_byte - 1
    return b"".join([*pieces, _blank(source[done : tree.end_byte])])


def _is_item(node: Node) -> bool:
    if node.type == "expression_statement":
        node = node.children[0]
    return node.is_extra or node.type == "empty_statement" or bool(_ITEM.fullmatch(node.type))


def _blank(source: bytes) -> bytes:
    return _NOT_A_NEWLINE.sub(b" ", source)


class _Templates:
    """The functions that a file's own macros declare, under a name that they are given.

    Only `fn $name` at the top of a rule is read, with no other variable in its header.
    """

    def __init__(self) -> None:
        # By macro: the argument that is the name, and the header before and after that name.
        self._known: dict[bytes, tuple[int, bytes, bytes]] = {}

    def learn(self, definition: Node) -> None:
        name, *rules = children(definition) or [definition]
        for rule in rules:
            left, right = part(rule, "left"), part(rule, "right")
            if left is None or right is None:
                continue
            for keyword, variable in pairwise(right.children):
                if keyword.type == "fn" and variable.type == "metavariable":
                    self._learn(_text(name), left, _text(right), _text(variable))

    def declared_by(self, invocation: Node) -> bytes | None:
        """The function's header on one line, with an empty body."""
        template = self._known.get(_text(invocation.children[0]))
        if template is None:
            return None
        position, before, after = template
        names = _arguments(invocation.children[-1])[position : position + 1]
        if not names or names[0].type != "identifier":
            return None
        return before + _text(names[0]) + after + b"{} "

    def _learn(self, macro: bytes, matcher: Node, body: bytes, variable: bytes) -> None:
        names = [_text(part(last, "name") or last) for last in _arguments(matcher)]
        pattern = b"(%sfn )%s([(<][^{};$]*)\\{" % (_MODIFIERS, re.escape(variable))
        header = re.search(pattern, b" ".join(_COMMENT.sub(b"", body).split()))
        if header and variable in names:
            after = _PADDING.sub(b"", header[2])
            self._known.setdefault(macro, (names.index(variable), header[1], after))


def _arguments(tree: Node) -> list[Node]:
    """The last token of each argument: attributes and comments may come before it."""
    tokens = [token for token in tree.children if not token.is_extra]
    return [t for t, after in pairwise(tokens) if after.type == "," or after == tokens[-1]]


def _text(node: Node) -> bytes:
    return node.text or b""

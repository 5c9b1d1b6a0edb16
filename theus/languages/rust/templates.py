"""The functions that a file's own macros declare, under a name that they are given.

Only a plain case is read: `fn $name` at the top of a rule, with no other variable in its header.
"""

import re
from itertools import pairwise

from tree_sitter import Node

from theus.languages.readers import children, part

_MODIFIERS = rb"(?:(?:pub(?:\([\w: ]{1,40}\))?|const|async|unsafe) ){0,4}"
_COMMENT = re.compile(rb"//[^\n]*")
_PADDING = re.compile(rb"(?<=\() |,? (?=\))")


class Templates:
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

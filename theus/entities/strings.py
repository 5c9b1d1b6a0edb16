"""Read a string as the source builds it: literals, templates, sums, formats and local constants."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from theus.entities.shapes import bare, call_of
from theus.languages.readers import children, text_of

_MARKS = frozenset(("string_start", "string_end", "interpolation_start", "heredoc_end")) | {
    *("interpolation_quote", "raw_string_start", "raw_string_end", "heredoc_start"),
}
_SPLICES = frozenset(("interpolation", "template_substitution", "interpolated_expression"))
_SYMBOLS = frozenset(("simple_symbol", "hash_key_symbol", "bare_symbol", "delimited_symbol"))
_BLOCKS = frozenset(("heredoc", "heredoc_body", "nowdoc", "nowdoc_body", "text_block"))
_CONTENTS = ("content", "fragment", "str_text")
_QUOTES = (("string_start", "string_end"), ('"', '"'), ("'", "'"))
_FORMATTERS = frozenset(("format", "formatted", "sprintf", "Sprintf", "Format"))
_PLACEHOLDER = re.compile(r"\{[\w:!.]*\}|%(?:\(\w+\))?[-+\d.]*[sdvqrif]")
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": " ", "\\\n": "", "{{": "{", "}}": "}"}
_DOUBLED = re.compile(r"([{}])\1")
_MAX_DEPTH, _MAX_PIECES = 12, 200

# Gives the value that a name stands for in this file, if it has just one.
Lookup = Callable[[Node], Node | None]


def is_string(node: Node) -> bool:
    kind = node.type
    return kind in _SYMBOLS or kind in _BLOCKS or ("string" in kind and "array" not in kind)


def pieces_of(node: Node, lookup: Lookup) -> list[str | Node | None]:
    """Literal pieces, the nodes of those that are not literal, and None for a placeholder."""
    if (text := _plain(node)) is not None:
        return [text]
    pieces: list[str | Node | None] = []
    for piece in _pieces(node, lookup, 0):
        if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
            pieces[-1] += piece
        elif len(pieces) >= _MAX_PIECES:
            return [*pieces, None]
        else:
            pieces.append(piece)
    return pieces


def _plain(node: Node) -> str | None:
    """Most strings are one run of text between quotes."""
    if node.type != "string" or node.child_count != 3:
        return None
    start, text, end = node.children
    is_quoted = (start.type, end.type) in _QUOTES and text.type.endswith(_CONTENTS)
    return text_of(text) if is_quoted and not text.child_count else None


def _pieces(node: Node, lookup: Lookup, depth: int) -> Iterator[str | Node | None]:
    node = bare(node)
    if depth > _MAX_DEPTH:
        yield None
    elif is_string(node):
        yield from _literal(node, lookup, depth + 1)
    elif (operator := _operator(node)) in ("+", ".", ".."):
        for operand in _operands(node, operator):
            yield from _pieces(operand, lookup, depth + 2)
    elif template := children(node)[0] if operator == "%" else _template(node):
        for piece in _pieces(template, lookup, depth + 1):
            yield from _with_placeholders(piece) if isinstance(piece, str) else (piece,)
    elif value := lookup(node):
        found = list(_pieces(value, lookup, depth + 3))
        yield from found if any(isinstance(piece, str) for piece in found) else (node,)
    else:
        yield node


def _literal(node: Node, lookup: Lookup, depth: int) -> Iterator[str | Node | None]:
    if node.type in _SYMBOLS and not node.named_child_count:
        yield text_of(node).removeprefix(":")
        return
    yield ""
    for part in _parts(node):
        if isinstance(part, str):
            yield part
            continue
        kind = part.type
        if kind in _SPLICES:
            inner = [each for each in children(part) if each.type != "interpolation_brace"]
            yield from _pieces(inner[0], lookup, depth + 1) if inner else ()
        elif "escape" in kind:
            yield _ESCAPES.get(written := text_of(part), written[1:])
        elif kind.endswith(_CONTENTS) or kind == "nowdoc_string":
            for text in _content(part):
                yield _DOUBLED.sub(r"\1", text) if node.type.startswith("interpolated") else text
        elif kind not in _MARKS:
            yield from _pieces(part, lookup, depth)


def _parts(node: Node) -> Iterator[str | Node]:
    """Some grammars give no node to a string's text, or to the ends of a block's lines."""
    parts = [part for part in children(node) if part != node.child_by_field_name("interpolator")]
    is_block = node.type.endswith("doc_body")
    if not is_block and any(is_string(part) or part.type.endswith(_CONTENTS) for part in parts):
        yield from parts
        return
    data, done = node.text or b"", 0
    for part in node.children:
        gap = data[done : part.start_byte - node.start_byte]
        yield (gap if done else gap.lstrip(b"\"'")).decode(errors="replace")
        if part.is_named and not part.is_extra:
            yield part
        done = part.end_byte - node.start_byte
    yield (data[done:].rstrip(b"\"'") if done else data.strip(b"\"'")).decode(errors="replace")


def _content(node: Node) -> Iterator[str]:
    """Some grammars keep escapes inside the content."""
    data, done = node.text or b"", 0
    for escape in node.named_children:
        yield data[done : escape.start_byte - node.start_byte].decode(errors="replace")
        yield _ESCAPES.get(written := text_of(escape), written[1:])
        done = escape.end_byte - node.start_byte
    yield data[done:].decode(errors="replace")


def _operator(node: Node) -> str:
    is_binary = node.type.startswith(("binary", "additive")) and node.named_child_count >= 2
    operator = (node.child_by_field_name("operator") or node.child(1)) if is_binary else None
    return operator.type if operator else ""


def _operands(node: Node, operator: str) -> list[Node]:
    """A long sum leans to the left, and is walked without recursion."""
    operands = []
    while _operator(node) == operator:
        parts = children(node)
        operands.append(parts[-1])
        node = parts[0]
    return [node, *reversed(operands)]


def _template(node: Node) -> Node | None:
    call = call_of(node)
    if call is None or call.name not in _FORMATTERS:
        return None
    if call.receiver and is_string(call.receiver):
        return call.receiver
    # A macro's arguments are bare tokens.
    given = call.arguments or children(children(node)[-1])
    return given[0] if given and is_string(given[0]) else call.receiver


def _with_placeholders(text: str) -> Iterator[str | None]:
    first, *rest = _PLACEHOLDER.split(text)
    yield first
    for piece in rest:
        yield None
        yield piece

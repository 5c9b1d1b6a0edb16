"""Read YAML and JSON into plain data with line numbers.

Invariant: an alias shares its anchor's data and never copies it, so reading is linear in the file.
A walk over *all* of a document must therefore skip data that it has seen, as `Item.walk` does.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from tree_sitter import Node, Parser

from theus.entities.facts import At
from theus.entities.indentation import entry_spans, opened_key, shallow_lines
from theus.entities.source import Source
from theus.extract.grammar import first_error_line
from theus.languages.readers import text_of

_MAX_DEPTH = 64
_TOO_DEEP = f"nested more than {_MAX_DEPTH} deep"
# The YAML grammar counts rows in 16 bits.
_MAX_LINES = 32_000
_MAX_SPLITS = 6
_MAX_MERGED = 200_000
_MAPS = frozenset(("object", "block_mapping", "flow_mapping"))
_PAIRS = frozenset(("pair", "block_mapping_pair", "flow_pair"))
_LISTS = frozenset(("array", "block_sequence", "flow_sequence"))
_HOLDERS = frozenset(("document", "block_node", "flow_node", "block_sequence_item"))
_NOISE = frozenset(("comment", "tag", "yaml_directive", "tag_directive", "reserved_directive"))
_NULLS = ("", "~", "null", "Null", "NULL")
_FOLD = re.compile(r"\n\s*")


class Item(NamedTuple):
    """A scalar is its text, whatever its type. An entry of a map starts at its key's line."""

    data: "str | list[Item] | dict[str, Item] | None" = None
    line: int = 0
    end_line: int = 0

    def __bool__(self) -> bool:
        """Whether it is in the file at all, if only as a null."""
        return self.line > 0

    @property
    def at(self) -> At:
        return At("", self.line, self.end_line)

    @property
    def text(self) -> str:
        return self.data if isinstance(self.data, str) else ""

    @property
    def entries(self) -> "dict[str, Item]":
        return self.data if isinstance(self.data, dict) else {}

    @property
    def items(self) -> "list[Item]":
        """The items of a list. A scalar or a map is a list of itself."""
        if isinstance(self.data, list):
            return self.data
        return [] if self.data is None else [self]

    def get(self, *keys: str) -> "Item":
        """What is under these keys in turn, or else an item that is false."""
        item = self
        for key in keys:
            item = item.entries.get(key, _MISSING)
        return item

    def select(self, path: str) -> "list[Item]":
        """What is under `a.*.b`, where `*` is any entry or item. Shared data comes once."""
        found = [self]
        for key in path.split("."):
            below = [
                each
                for item in found
                for each in (item.parts if key == "*" else [item.get(key)])
                if each
            ]
            unique = {id(e.data if isinstance(e.data, list | dict) else e): e for e in below}
            found = list(unique.values())
        return found

    @property
    def parts(self) -> "list[Item]":
        """The items of a list, or the values of a map."""
        return self.data if isinstance(self.data, list) else list(self.entries.values())

    def walk(self) -> "Iterator[Item]":
        """This item and all below it, with each map and list once."""
        seen, stack = set[int](), [self]
        while stack:
            item = stack.pop()
            if isinstance(item.data, list | dict):
                if id(item.data) in seen:
                    continue
                seen.add(id(item.data))
                stack += reversed(item.parts)
            yield item


_MISSING = Item()


def read_document(file: Source) -> Item:
    """The file's first document that holds anything."""
    return next((each for each in read_documents(file) if each.data is not None), _MISSING)


def read_documents(file: Source) -> list[Item]:
    """JSON if the file's name says so, and else YAML. A broken file gives what it can."""
    reader = _Reader()
    if file.path.lower().endswith((".json", ".jsonc")):
        documents = reader.documents("json", file.text)
    else:
        lines = file.text.split("\n")
        if (shallow := shallow_lines(lines)) != lines:
            reader.problem = _TOO_DEEP
        documents = reader.yaml(shallow, 0, 0)
    if reader.problem:
        file.lose(reader.problem)
    return documents


@cache
def _parser(grammar: Literal["json", "yaml"]) -> Parser:
    from tree_sitter_language_pack import get_parser

    return get_parser(grammar)


class _Reader:
    def __init__(self) -> None:
        self.problem = ""
        self._anchors: dict[str, Item] = {}
        self._merged = 0
        # The lines above the piece that is being read.
        self._offset = 0
        self._is_broken = False

    def documents(self, grammar: Literal["json", "yaml"], text: str) -> list[Item]:
        root = _parser(grammar).parse(text.encode(errors="replace")).root_node
        self._is_broken = root.has_error
        if root.has_error and not self.problem:
            line = first_error_line(root) + self._offset
            self.problem = f"{grammar.upper()} syntax error near line {line}"
        tops = [each for each in root.named_children if each.type == "document"] or [root]
        return [self.read(top, 0) for top in tops]

    def yaml(self, lines: list[str], offset: int, splits: int) -> list[Item]:
        """What is broken, or too long for the grammar, is read one entry at a time."""
        whole, problem = [], self.problem
        if len(lines) < _MAX_LINES:
            self._offset = offset
            whole = self.documents("yaml", "\n".join(lines) + "\n")
            if not self._is_broken:
                return whole
        found = problem or self.problem
        self.problem = problem
        entries: dict[str, Item] = {}
        spans = entry_spans(lines) if splits < _MAX_SPLITS else []
        if len(spans) > 1:
            for start, end in spans:
                for piece in self.yaml(lines[start:end], offset + start, splits + 1):
                    entries |= piece.entries
        elif spans and (key := opened_key(lines[first := spans[0][0]])):
            inner = self.yaml(lines[first + 1 :], offset + first + 1, splits + 1)[0]
            entries[key] = Item(inner.data, offset + first + 1, offset + len(lines))
        elif not whole:
            found = found or f"the value at line {offset + 1} has too many lines"
        self.problem = self.problem or found
        read = Item(entries, offset + 1, offset + len(lines))
        return [read] if entries or not whole else whole

    def read(self, node: Node, depth: int) -> Item:
        anchor = ""
        while node.type in _HOLDERS:
            parts = [part for part in node.named_children if part.type not in _NOISE]
            if parts and parts[0].type == "anchor":
                anchor = text_of(parts.pop(0))[1:]
            if not parts:
                return Item(None, *_lines(node, self._offset))
            node = parts[0]
        item = Item(self._data(node, depth + 1), *_lines(node, self._offset))
        if anchor:
            self._anchors[anchor] = item
        return item

    def _data(self, node: Node, depth: int) -> str | list[Item] | dict[str, Item] | None:
        if depth > _MAX_DEPTH:
            self.problem = self.problem or _TOO_DEEP
            return None
        if node.type == "alias":
            return self._anchors.get(text_of(node)[1:], _MISSING).data
        if node.type in _LISTS:
            return [self.read(each, depth) for each in node.named_children if not each.is_extra]
        if node.type in _PAIRS:
            return self._map([node], depth)
        if node.type in _MAPS or node.is_error or node.type == "stream":
            return self._map(node.named_children, depth)
        return _scalar(node)

    def _map(self, pairs: list[Node], depth: int) -> dict[str, Item]:
        entries: dict[str, Item] = {}
        for pair in pairs:
            key = pair.child_by_field_name("key") or (pair if pair.type == "flow_node" else None)
            if key is None:
                continue
            name, value = self.read(key, depth).text, pair.child_by_field_name("value")
            item = self.read(value, depth) if value else _MISSING
            if name == "<<":
                self._merge(entries, item)
            else:
                line = pair.start_point[0] + 1 + self._offset
                entries[name] = Item(item.data, line, max(line, item.end_line))
        return entries

    def _merge(self, entries: dict[str, Item], merged: Item) -> None:
        for each in merged.items:
            self._merged += len(each.entries) + 1
            if self._merged > _MAX_MERGED:
                self.problem = self.problem or f"merges more than {_MAX_MERGED} keys"
                return
            for name, item in each.entries.items():
                entries.setdefault(name, item)


def _lines(node: Node, offset: int) -> tuple[int, int]:
    """A block takes in the blank lines and comments after it, which are no part of it."""
    last = node
    for _ in range(_MAX_DEPTH):
        inner = last.child(last.child_count - 1) if last.child_count else None
        while inner and inner.type == "comment":
            inner = inner.prev_sibling
        if inner is None or last.type == "block_scalar":
            break
        last = inner
    end = last.start_point[0] + (last.text or b"").rstrip().count(b"\n")
    return node.start_point[0] + 1 + offset, end + 1 + offset


def _scalar(node: Node) -> str | None:
    text = text_of(node)
    if node.type == "block_scalar":
        head, *lines = (line.strip() for line in text.split("\n"))
        return (" " if head.startswith(">") else "\n").join(lines).strip()
    text = _FOLD.sub(" ", text)
    if text.startswith('"'):
        try:
            # A lone surrogate could not be stored.
            return str(json.loads(text, strict=False)).encode(errors="replace").decode()
        except ValueError:
            return text[1:-1]
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    return None if text in _NULLS else text

"""Find the bullets and paragraphs of a Markdown file.

Invariant: each of Theus's comments belongs to a block of its own. No fence, HTML comment or
front matter reaches past one, so what a person leaves unclosed hides no note that Theus wrote.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from theus.memory.comments import Comment, find_comment, unescape_text

BULLET = re.compile(r"([ \t]*)(?:[-*+•◦▪‣·–—]|[0-9]{1,9}[.)])(?:[ \t\xa0]+|$)")
RULE = re.compile(r"[ \t]*([-*_])(?:[ \t]*\1){2,}[ \t]*$")
FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")

_TAB = 4
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADING = re.compile(r" {0,3}#{1,6}(?:[ \t]|$)")
_UNDERLINE = re.compile(r" {0,3}(?:={2,}|-{2,})[ \t]*$")
_CONFLICT = re.compile(r"<{7}(?: |$)")
_INSIDE_CONFLICT = re.compile(r"={7}$|[|>]{7}(?: |$)")
_YAML_KEY = re.compile(r"""[\w"'][^:]*:(?:\s|$)""")


class MarkdownBlock(NamedTuple):
    # Lines count from 0, and `end` is the first line after the block.
    start: int
    end: int
    text: str
    # The column where its text starts.
    margin: int
    comment: Comment | None
    comment_line: int

    @property
    def values(self) -> dict[str, Any]:
        return (self.comment and self.comment.values) or {}


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Unlike `str.splitlines`, it splits only where editors do."""
    return _LINE.findall(text)


def find_blocks(lines: list[str]) -> list[MarkdownBlock]:
    return [block for block in _Scanner(lines).blocks() if block.text]


def conflict_markers(lines: list[str]) -> list[int]:
    """The lines that git wrote around the sides of a merge conflict."""
    found: list[int] = []
    opened: list[int] = []
    for at, line in enumerate(each.rstrip("\r\n") for each in lines):
        if _CONFLICT.match(line):
            opened = [at]
        elif opened and _INSIDE_CONFLICT.match(line):
            opened.append(at)
            if line[0] == ">":
                found += opened
                opened = []
    return found


class _Scanner:
    def __init__(self, lines: list[str]) -> None:
        self._lines = [line.rstrip("\r\n") for line in lines]
        self._comments = [find_comment(line) for line in self._lines]
        self._markers = set(conflict_markers(self._lines))
        # Where the last failed search for each closer stopped, which keeps the scan linear.
        self._searched: dict[str, int] = {}

    def blocks(self) -> Iterator[MarkdownBlock]:
        at = self._after_front_matter()
        while at < len(self._lines):
            if (after := self._after_layout(at)) > at:
                at = after
            else:
                yield (block := self._block(at))
                at = block.end

    def _after_front_matter(self) -> int:
        first = self._next_filled(0)
        fence = self._lines[first].strip() if first < len(self._lines) else ""
        if fence not in ("---", "+++"):
            return 0
        last = self._closer(first + 1, fence, lambda line: line.rstrip() in (fence, "..."))
        if last is None:
            return 0
        # Notes between two rules are not front matter.
        is_data = fence == "+++" or any(map(_YAML_KEY.match, self._lines[first + 1 : last]))
        return last + 1 if is_data else 0

    def _after_layout(self, at: int) -> int:
        """The line after the blank, rule, heading or HTML comment at `at`; else `at` itself."""
        line = self._lines[at]
        if self._comments[at]:
            return at
        if not line.strip() or at in self._markers or RULE.match(line) or _HEADING.match(line):
            return at + 1
        if line.lstrip().startswith("<!--"):
            last = self._closer(at, "-->", lambda line: "-->" in line)
            if last is not None and self._lines[last].rstrip().endswith("-->"):
                return last + 1
        underlined = at + 1 < len(self._lines) and _UNDERLINE.match(self._lines[at + 1])
        if at + 1 in self._markers:
            return at
        return at + 2 if underlined and not (BULLET.match(line) or FENCE.match(line)) else at

    def _block(self, start: int) -> MarkdownBlock:
        bullet = BULLET.match(self._lines[start])
        inner = _width(bullet[1]) + 2 if bullet else None
        marked = start if self._comments[start] else None
        end = self._after_fence(start, bullet.end() if bullet else 0)
        while (at := self._next_filled(end)) < len(self._lines):
            if not self._continues(at, inner, adjacent=at == end, marked=marked is not None):
                break
            if self._comments[at]:
                if marked is not None:
                    end = marked + 1
                    break
                # A note that was moved under a bullet typed by hand stays itself.
                if BULLET.match(self._lines[at]):
                    break
                marked = at
            end = self._after_fence(at, 0)
        margin = _width(bullet[0].ljust(len(bullet[0].rstrip()) + 1)) if bullet else 0
        parts = self._lines[start:end]
        comment = None if marked is None else self._comments[marked]
        if comment and marked is not None:
            line = parts[marked - start]
            before, after = line[: comment.start].rstrip(), line[comment.end :].strip()
            parts[marked - start] = f"{before} {after}" if after else before
        first = parts[0][bullet.end() :] if bullet else parts[0]
        text = "\n".join([first, *(_dedent(part, margin) for part in parts[1:])]).strip()
        return MarkdownBlock(start, end, unescape_text(text), margin, comment, marked or start)

    def _continues(self, at: int, inner: int | None, *, adjacent: bool, marked: bool) -> bool:
        """`inner` is the least indent that puts a line under the block's bullet."""
        line, comment = self._lines[at], self._comments[at]
        if inner and _indent(line) >= inner:
            return True
        if marked:
            return False
        if comment and not (line[: comment.start] + line[comment.end :]).strip():
            return True
        return adjacent and not BULLET.match(line) and self._after_layout(at) == at

    def _after_fence(self, at: int, column: int) -> int:
        """The line after `at`, or after the fenced code that opens there."""
        if self._comments[at] or not (opening := FENCE.match(self._lines[at], column)):
            return at + 1
        fence = opening[1]

        def closes(line: str) -> bool:
            return fence in line and not line.strip().strip(fence[0])

        return (self._closer(at + 1, fence, closes) or at) + 1

    def _closer(self, start: int, name: str, closes: Callable[[str], bool]) -> int | None:
        if start < self._searched.get(name, 0):
            return None
        at = start
        while at < len(self._lines) and not self._comments[at]:
            if closes(self._lines[at]):
                return at
            at += 1
        self._searched[name] = at
        return None

    def _next_filled(self, at: int) -> int:
        while at < len(self._lines) and not self._lines[at].strip():
            at += 1
        return at


def _width(text: str) -> int:
    return len(text.expandtabs(_TAB))


def _indent(line: str) -> int:
    return _width(line[: len(line) - len(line.lstrip(" \t"))])


def _dedent(line: str, margin: int) -> str:
    cut = column = 0
    while cut < len(line) and line[cut] in " \t" and column < margin:
        column += 1 if line[cut] == " " else _TAB - column % _TAB
        cut += 1
    return line[cut:]

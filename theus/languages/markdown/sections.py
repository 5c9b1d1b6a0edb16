"""The headings of a Markdown file.

Invariant: one pass over the lines, and no pattern that backtracks, so time is linear. Lines end
at `\\n` alone, as they do for the rest of Theus.
"""

import re

from theus.languages.spec import Section

_ATX = re.compile(r"(#{1,6})(?:[ \t]|$)")
_FENCE = re.compile(r"`{3,}+(?=[^`]*+$)|~{3,}+")
_LIST_MARKS = re.compile(r"(?:(?:[-+*]|\d{1,9}[.)])[ \t]++)++")
_RAW_HTML = re.compile(r"<(pre|script|style|textarea)(?:[\s>]|$)", re.IGNORECASE)
_HTML_HEADING = re.compile(r"<h([1-6])(?:\s[^<>]*+)?>(.*)", re.IGNORECASE)
_SETTING = re.compile(r"[\w\"'.-]++[ \t]*+[:=]")
_CODE_SPAN = re.compile(r"(?<!`)(`++[^`]++`++)")
_LINK = re.compile(r"!?\[([^\[\]]*+)\](?:\([^()]*+\)|\[[^\[\]]*+\])")
_MARKUP = re.compile(
    r"</?(?:a|b|i|em|strong|code|img|br|span|sup|sub|small|kbd|h[1-6])\b[^<>]*+>"
    r"|<!--[^<>]*+>|\{/\*[^{}]*+\}|\{:? ?#[^{}]*+\}"
)
_EMPHASIS = re.compile(r"(?<![\\*])\*\*++|(?<![\\\w*])\*(?=\w[^*]*+\*)|(?<=\w)\*(?![\w*])")
# What stands for a title that is only a logo.
_ALT_TEXT = re.compile(r"""(?:\balt=["']|!\[)([^"'\[\]]*+)""")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_CODE_INDENT = 4


def sections(text: str) -> list[Section]:
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").split("\n")]
    found = []
    # Where the open paragraph began; a list item, quote or table is open but is no title.
    paragraph: int | None = None
    in_container = False
    at = _after_front_matter(lines)
    while at < len(lines):
        line = lines[at].lstrip(" \t")
        indent = _indent(lines[at])
        marks = _LIST_MARKS.match(line)
        offset = marks.end() if marks else 0
        block_ended = True
        if not line:
            pass
        elif indent >= _CODE_INDENT:
            block_ended = False
        elif fence := _FENCE.match(line, offset):
            at = _fence_end(lines, at, fence[0], indent + offset, in_list=bool(marks))
        elif line.startswith("<!--"):
            at = _line_with(lines, at, "-->")
        elif raw := _RAW_HTML.match(line):
            at = _line_with(lines, at, f"</{raw[1].lower()}>")
        elif atx := _ATX.match(line):
            title = _without_closing_marks(line[atx.end() :])
            found.append(Section(_plain(title), len(atx[1]), at + 1))
        elif html := _HTML_HEADING.match(line):
            found.append(Section(_plain(html[2]), int(html[1]), at + 1))
        elif paragraph is not None and not line.strip(line[0]) and line[0] in "=-":
            title = " ".join(lines[paragraph:at])
            found.append(Section(_plain(title), 1 if line[0] == "=" else 2, paragraph + 1))
        elif not _is_rule(line):
            block_ended = False
            if marks or line[0] in ">|" or (line[0] == "<" and paragraph is None):
                paragraph, in_container = None, True
            elif paragraph is None and not in_container:
                paragraph = at
        if block_ended:
            paragraph, in_container = None, False
        at += 1
    return [section for section in found if section.title]


def _after_front_matter(lines: list[str]) -> int:
    if lines[0] not in ("---", "+++"):
        return 0
    closers = ("---", "...") if lines[0] == "---" else ("+++",)
    for at in range(1, len(lines)):
        if lines[at] in closers:
            # Without a setting between them, the two lines are rules.
            return at + 1 if any(map(_SETTING.match, lines[1:at])) else 0
    return 0


def _fence_end(lines: list[str], start: int, fence: str, indent: int, in_list: bool) -> int:
    for at in range(start + 1, len(lines)):
        line = lines[at].lstrip(" \t")
        closes = line.startswith(fence) and not line.strip(fence[0])
        if closes and _indent(lines[at]) < indent + _CODE_INDENT:
            return at
        if in_list and line and _indent(lines[at]) == 0:
            return at - 1
    return len(lines)


def _line_with(lines: list[str], start: int, closer: str) -> int:
    return next((at for at in range(start, len(lines)) if closer in lines[at].lower()), len(lines))


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(_CODE_INDENT))


def _is_rule(line: str) -> bool:
    return line[0] in "-*_" and not line.strip(line[0] + " \t") and line.count(line[0]) >= 3


def _without_closing_marks(title: str) -> str:
    bare = title.rstrip("#")
    return bare if not bare or bare[-1] in " \t" else title


def _plain(written: str) -> str:
    """The title as a reader sees it. Underscores stay: in a title they are mostly a name's."""
    title = written
    for _ in range(2):  # A badge is an image inside a link.
        title = _LINK.sub(lambda link: "" if link[0][0] == "!" else link[1], title)
    pieces = _CODE_SPAN.split(title)
    pieces[::2] = [
        _ESCAPE.sub(r"\1", _EMPHASIS.sub("", _MARKUP.sub("", piece))) for piece in pieces[::2]
    ]
    pieces[1::2] = [piece.strip("`") for piece in pieces[1::2]]
    return " ".join(("".join(pieces).strip() or " ".join(_ALT_TEXT.findall(written))).split())

"""Write the sections of a package as text, markdown or xml, and cut text to fit them.

Invariant: only Theus's own words start a line. What a file or a turn says stays quoted inside
its section, so a repository's text cannot pass for the user's.
"""

import re
from bisect import bisect_left
from collections.abc import Callable

from theus.render.formats import backticks, safe_lines, xml_attributes, xml_escape
from theus.text.tokens import estimate_tokens

CUT_MARK = "…"
# No token is longer, so longer text need not be measured.
_LONGEST_TOKEN = 20
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。\uff01\uff1f])|\n")
_LINE_END = re.compile(r"\r\n|\r|\n")


def section(format_name: str, tag: str, title: str, body: str, **attributes: str | None) -> str:
    """`body` is whole lines, already safe. Without one there is no section."""
    if not body:
        return ""
    if format_name == "xml":
        return safe_lines([f"<{tag}{xml_attributes(**attributes)}>"]) + f"{body}</{tag}>\n"
    return safe_lines([f"# {title}"]) + body + ("" if body.endswith("\n\n") else "\n")


def quoted(format_name: str, text: str) -> str:
    if not text:
        return ""
    lines = _LINE_END.split(text)
    if format_name == "text":
        return safe_lines(f"| {line}".rstrip() for line in lines)
    if format_name == "markdown":
        fence = backticks(text, at_least=3)
        return safe_lines(f"  {line}".rstrip() for line in (fence, *lines, fence))
    return safe_lines(f"  {xml_escape(line)}".rstrip() for line in lines)


def labelled(format_name: str, tag: str, label: str, text: str, **attributes: str) -> str:
    """A quotation inside a section. `label` is Theus's own words."""
    if not (body := quoted(format_name, text)):
        return ""
    if format_name == "xml":
        return section(format_name, tag, label, body, **attributes)
    return safe_lines([f"{label}:"]) + body


def fits(text: str, room: int) -> bool:
    return len(text) <= room * _LONGEST_TOKEN and estimate_tokens(text) <= room


def most_that_fit(total: int, render: Callable[[int], str], room: int) -> int:
    """The largest count, up to `total`, whose rendering fits. 0 if none does."""
    counts = range(1, min(total, max(room, 0) * _LONGEST_TOKEN) + 1)
    return bisect_left(counts, True, key=lambda count: not fits(render(count), room))


def opening(text: str, render: Callable[[str], str], room: int) -> str:
    """The first whole sentences or lines of `text` that fit, with a mark of the cut; or ""."""
    start = text[: max(room, 0) * _LONGEST_TOKEN]
    ends = [found.start() for found in _SENTENCE_END.finditer(start)]

    def cut(count: int) -> str:
        return f"{text[: ends[count - 1]].rstrip()}\n{CUT_MARK}"

    count = most_that_fit(len(ends), lambda count: render(cut(count)), room)
    return cut(count) if count else ""

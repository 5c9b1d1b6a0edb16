"""Find the paths, and the names in code style, that a document holds."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from theus.model.facts import Citations, Symbol

# Alone, it is found far quicker than with `_TAG` as an alternative.
_SPAN = r"`(?P<span>[^`\n]{2,200}+)`"
_TAG = r"<code>(?P<tag>[^<\n]{2,200}+)</code>"
_FENCE = r"^[ \t]*+(?P<fence>```|~~~)(?![^\n]*```)"
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,9}+(?![\w/-]|\.\w)")
# Matched on the text before a suffix, reversed.
_PATH_BACKWARDS = re.compile(r"[\w./@+-]{1,250}+:?")
_NAME = re.compile(r"[~!.@$]*+([\w$./:#\\@+-]*[\w$?!])(\(.*\))?")
_PLACE = re.compile(r"(:\d+|#L\d+)[\d:L-]*$")
_WORDS = re.compile(r"[A-Z]+ /\S*|[\w:-]+( [\w:-]+){1,2}")


def citations_in(text: str, sections: list[Symbol], directive: str) -> Citations:
    """`directive` is a pattern for the format's own way to name code, in the group `named`."""
    starts, found = [section.start_line for section in sections], Citations()
    line, counted = 1, 0
    for position, cited in sorted([*_names(text, directive), *_paths(text)]):
        line, counted = line + text.count("\n", counted, position), position
        at = bisect_right(starts, line) - 1
        lines = found.setdefault(cited, {}).setdefault(sections[at].key if at >= 0 else "", [])
        if line not in lines[-1:]:
            lines.append(line)
    return found


def _names(text: str, directive: str) -> Iterator[tuple[int, str]]:
    fences = [found.start() for found in re.finditer(_FENCE, text, re.M)] if "```" in text else []
    for pattern in filter(None, (f"{_SPAN}|{_TAG}" if "<code>" in text else _SPAN, directive)):
        for found in re.finditer(pattern, text):
            is_fenced = bisect_right(fences, found.start()) % 2
            if not is_fenced and (name := _name(found[found.lastgroup or 0])):
                yield found.end() - 1, name


@lru_cache(maxsize=1 << 14)
def _name(written: str) -> str:
    """A name that is written as a call keeps an empty pair of parentheses."""
    written = written.strip()
    if written.endswith(">") and " <" in written:
        written = written[written.rindex("<") + 1 : -1]
    if written.startswith(("./", "../", ".env")):
        return _PLACE.sub("", written)
    if found := _NAME.fullmatch(_PLACE.sub("", written)):
        return found[1] + "()" * bool(found[2])
    return written if _WORDS.fullmatch(written) else ""


def _paths(text: str) -> Iterator[tuple[int, str]]:
    """Those with a folder in them, and the targets of links."""
    for suffix in _SUFFIX.finditer(text):
        end = suffix.start()
        before = text[max(end - 252, 0) : end]
        if "/" not in before[-60:] and "](" not in before[-60:]:
            continue
        if found := _PATH_BACKWARDS.match(before[::-1]):
            path = found[0][::-1] + suffix[0]
            is_link = text.endswith("](", 0, end - len(found[0]))
            if not path.startswith(":") and ("/" in path or is_link):
                yield end, path if "/" in path else f"./{path}"

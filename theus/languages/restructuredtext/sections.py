"""The headings of a reStructuredText file.

Invariant: one pass over the lines, so time is linear. A title's level is the order in which
its style of adornment first appears in the file.
"""

import re
from string import punctuation

from theus.languages.spec import Section

# An adornment shorter than its title still counts from this length, as it does for docutils.
_LONG_ADORNMENT = 4
_NOT_A_TITLE = re.compile(r"(?:\.\.|[-*+•|]|>>>)(?:\s|$)|=++ ++=")
_INLINE = re.compile(r"``([^`]++)``|(?::[\w.:+-]{1,40}:)?`([^`]++)`_{0,2}|\\(.)")
_DIRECTIVE = re.compile(r"^\.\. (?:[\w:-]+?::(?:\s|$)|_[^:\n]++:)", re.MULTILINE)
_ROLE_OR_LITERAL = re.compile(r":[a-z]{2,20}:`[^`\n]++`|(?<!`)``[^`\n]++``(?!`)")


def sections(text: str) -> list[Section]:
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").split("\n")] + ["", ""]
    levels: dict[tuple[str, bool], int] = {}
    found = []
    starts_block = True
    at = 0
    while at < len(lines) - 2:
        line = lines[at]
        if starts_block and line and not line[0].isspace():
            overlined = _adorns(line, lines[at + 1]) and lines[at + 2][:1] == line[0]
            title, underline = lines[at + overlined], lines[at + overlined + 1]
            if _adorns(underline, title) and (overlined or not _NOT_A_TITLE.match(title)):
                level = levels.setdefault((underline[0], overlined), len(levels) + 1)
                found.append(Section(_plain(title), level, at + 1))
                at += 2 + overlined
                continue
        starts_block = not line or line[0].isspace() or line.startswith(".. ")
        at += 1
    return [section for section in found if section.title]


def is_restructuredtext(text: str) -> bool:
    """Whether a text has a title and markup, or an overlined title, or several directives.

    An underlined title is not enough, since licences and other plain text have those too.
    """
    directives = len(_DIRECTIVE.findall(text))
    if directives >= 2:
        return True
    titles = sections(text)
    if not titles:
        return False
    if directives or _ROLE_OR_LITERAL.search(text):
        return True
    lines = text.removeprefix("\ufeff").split("\n", titles[0].line + 1)
    overline, title = lines[titles[0].line - 1].rstrip(), lines[titles[0].line].rstrip()
    return _is_adornment(overline) and overline[0] != "#" and len(overline) == len(title)


def _is_adornment(line: str) -> bool:
    return bool(line) and line[0] in punctuation and not line.strip(line[0])


def _adorns(line: str, title: str) -> bool:
    title = title.strip()
    if not title or not _is_adornment(line) or _is_adornment(title):
        return False
    return len(line) >= min(len(title), _LONG_ADORNMENT)


def _plain(title: str) -> str:
    return " ".join(_INLINE.sub(_shown, title).split())


def _shown(markup: re.Match[str]) -> str:
    literal, interpreted, escaped = markup.groups()
    return str(literal or escaped or interpreted.partition(" <")[0].lstrip("~!"))

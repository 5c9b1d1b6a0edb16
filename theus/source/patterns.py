"""Match paths against one ignore file, as git does.

Invariant: a pattern matches the path itself and never a folder above it, since the walk does not
enter an excluded folder. pathspec's own translation matches those too, and lacks POSIX classes,
so we give it ours. Like git it works on bytes, here held as Latin-1 text. Each wildcard but the
last is atomic, so no pattern makes matching exponential.
"""

import codecs
import re

from pathspec import PathSpec, RegexPattern

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
# A bracket that is never closed gives an empty token.
_TOKEN = re.compile(r"(\\.|\[[!^]?+\]?+(?:\[:\w*:\]|\\.|[^\]\\])*+\]|[^\[])|.+", re.DOTALL)
_MEMBER = re.compile(r"\[:(\w*):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_ANY_FOLDERS = "(?:[^/]++/)*"


class IgnoreFile:
    def __init__(self, data: bytes) -> None:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            # PowerShell's `>` writes this. Git reads no rule from it, but its author meant them.
            data = data.decode("utf-16", "replace").encode()
        lines = data.removeprefix(codecs.BOM_UTF8).decode("latin-1").split("\n")
        rules = [rule for line in lines if (rule := _rule(line.removesuffix("\r")))]
        self._spec = PathSpec(
            [RegexPattern(re.compile(rf"\A/{regex}\Z"), include) for regex, include in rules],
            backend="simple",
        )
        # Most paths match no rule, which one expression tells far sooner than a loop.
        self._any = re.compile("|".join(regex for regex, _ in rules) or "(?!)")

    def excludes(self, path: str) -> bool | None:
        """The last matching rule's verdict, or None. A folder's path ends in `/`."""
        if not path.isascii():
            path = path.encode("utf-8", "surrogateescape").decode("latin-1")
        if not self._any.fullmatch(path):
            return None
        # pathspec drops one leading slash, and the other keeps it from changing the name.
        return self._spec.check_file(f"//{path}", separators=()).include


def _rule(line: str) -> tuple[str, bool] | None:
    if line.startswith("#"):
        return None
    tokens = _TOKEN.findall(line.removeprefix("!"))
    while tokens and tokens[-1] == " ":
        tokens.pop()
    folders_only = tokens[-1:] == ["/"]
    if folders_only:
        tokens.pop()
    anchored = any("/" in token for token in tokens)
    if tokens[:1] == ["/"]:
        del tokens[0]
    if not tokens or "" in tokens or "\\" in tokens:
        return None
    segments: list[list[str]] = [[]] if anchored else [["*", "*"], []]
    for token in tokens:
        if token in ("/", "\\/"):
            segments.append([])
        else:
            segments[-1].append(token)
    return _path_regex(segments) + ("/" if folders_only else "/?"), not line.startswith("!")


def _path_regex(segments: list[list[str]]) -> str:
    runs = [""]
    for number, segment in enumerate(segments, 1):
        last = number == len(segments)
        if len(segment) > 1 and set(segment) == {"*"}:
            runs.append("[^/]++" if last else "")
        else:
            runs[-1] += _segment_regex(segment) + ("" if last else "/")
    return _joined(runs, _ANY_FOLDERS)


def _segment_regex(tokens: list[str]) -> str:
    runs = [""]
    for token in tokens:
        if token == "*":
            runs.append("")
        elif token == "?":
            runs[-1] += "[^/]"
        elif token[0] == "[":
            runs[-1] += _bracket_regex(token[1:-1])
        else:
            runs[-1] += re.escape(token[-1])
    return "(?=[^/])" + _joined(runs, "[^/]*")


def _joined(runs: list[str], wildcard: str) -> str:
    if len(runs) == 1:
        return runs[0]
    middle = "".join(f"(?>{wildcard}?{run})" for run in runs[1:-1])
    return f"{runs[0]}{middle}{wildcard}{runs[-1]}"


def _bracket_regex(body: str) -> str:
    negated = body[0] in "!^"
    members = ""
    for name, low, high in _MEMBER.findall(body[negated:]):
        if low:
            members += re.escape(low) + (f"-{re.escape(high)}" if high > low else "")
        elif name in _CLASSES:
            members += _CLASSES[name]
        else:
            return "(?!)"
    return f"(?!/)[{'^' * negated}{members}]"

"""The outline of a YAML text, as its indentation alone gives it."""

import re

# The grammar overruns a buffer, and so ends the process, at about 250 open blocks.
_MAX_LEVELS = 100
_MARKS = re.compile(r"(?:[-?:]\s++)++")
_KEY = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'#\[{-][^#]*?)):(?:\s++(?:#.*)?)?""")


def shallow_lines(lines: list[str]) -> list[str]:
    """With a blank in place of each line that may be nested too deep to parse."""
    kept: list[str] = []
    # The indentation of each open line, and how many blocks are open after it.
    levels = [(-1, 0)]
    for line in lines:
        if _is_content(line):
            indent = _indent(line)
            while levels[-1][0] >= indent:
                levels.pop()
            marks = _MARKS.match(line, indent)
            depth = levels[-1][1] + 1 + len(marks[0].split() if marks else ())
            levels.append((indent, depth))
            line = line if depth <= _MAX_LEVELS else ""
        kept.append(line)
    return kept


def entry_spans(lines: list[str]) -> list[tuple[int, int]]:
    """The lines of each entry of the outermost map."""
    content = [at for at, line in enumerate(lines) if _is_content(line)]
    keys = [at for at in content if lines[at].lstrip()[0] not in "-]}%"]
    starts = [at for at in keys if _indent(lines[at]) <= _indent(lines[content[0]])]
    return list(zip(starts, [*starts[1:], len(lines)], strict=False))


def opened_key(line: str) -> str:
    """The key, if its value is all on the lines below."""
    found = _KEY.fullmatch(line)
    return found[found.lastindex or 0] if found else ""


def _is_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

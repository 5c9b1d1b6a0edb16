"""Make C# text plain for the grammar: no directives, and no XML in its documentation.

Invariant: every line stays in its place. All the branches of an `#if` are kept, unless they are
fragments that make sense only one at a time: then the first is.
"""

import re
from itertools import pairwise

_DIRECTIVE = re.compile(
    r"\s*#\s*(if|elif|else|endif|(?:end)?region|pragma|nullable|define|undef|warning|error|line)\b"
)
_NOT_CODE = re.compile(r"""//.*|"(?:\\.|[^"\\]){0,2000}"|'(?:\\.|[^'\\])'""")
_NAMED_IN_TAG = re.compile(r'<(?:see|seealso|paramref|typeparamref) \w+="(?:\w:)?([^"<>]*)" ?/>')
_LOOK_BACK = 5
_TAG = re.compile(r"</?[a-z]+(?: [^<>]*)?/?>")


def prepare(text: str) -> str:
    lines = text.split("\n")
    # For each open `#if`, the lines at which its branches start.
    conditions: list[list[int]] = []
    for number, line in enumerate(lines):
        if line.lstrip().startswith("///"):
            lines[number] = _TAG.sub("", _NAMED_IN_TAG.sub(r"\1", line))
        elif "#" in line and (directive := _DIRECTIVE.match(line)):
            lines[number] = ""
            if directive[1] == "if":
                conditions.append([number])
            elif conditions and directive[1] in ("elif", "else"):
                conditions[-1].append(number)
            elif conditions and directive[1] == "endif":
                _settle(lines, [*conditions.pop(), number])
            # An empty comment keeps documentation next to what it describes.
            if number and lines[number - 1].lstrip().startswith("///"):
                lines[number] = "///"
    return "\n".join(lines)


def _settle(lines: list[str], bounds: list[int]) -> None:
    if len(bounds) == 2:
        return
    before = _code(lines[max(bounds[0] - _LOOK_BACK, 0) : bounds[0]])
    branches = [_code(lines[start:end]) for start, end in pairwise(bounds)]
    continues = before[-1:] not in ";{}]:/" or any(code.startswith("=") for code in branches)
    if continues or not all(map(_is_whole, branches)):
        lines[bounds[1] : bounds[-1]] = [""] * (bounds[-1] - bounds[1])


def _code(lines: list[str]) -> str:
    return _NOT_CODE.sub("", "\n".join(lines)).strip()


def _is_whole(code: str) -> bool:
    is_balanced = all(code.count(left) == code.count(right) for left, right in ("{}", "()"))
    return is_balanced and (not code or code[-1] in ";}" or code[0] + code[-1] == "[]")

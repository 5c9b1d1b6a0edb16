"""`build.zig.zon`."""

import re

from theus.languages.spec import Dependency

_TOKEN = r'//.*|\\\\.*|\.(?:@"([^"\n]*)"|(\w+))\s*=\s*\.\{|"(?:[^"\\\n]|\\.)*+"?|[{}\n]'


def read_zon(text: str) -> list[Dependency]:
    found = []
    inside: list[str] = []
    line = 1
    for token in re.finditer(_TOKEN, text):
        name = token[1] or token[2] or ""
        if name and inside == ["", "dependencies"]:
            found.append(Dependency(f"zig/{name}", line))
        if name or token[0] == "{":
            inside.append(name)
        elif token[0] == "}" and inside:
            inside.pop()
        line += token[0].count("\n")
    return found

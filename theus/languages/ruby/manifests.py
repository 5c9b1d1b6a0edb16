"""The gems that a Gemfile or a gemspec asks for. Both are programs, and neither is run."""

import re

from theus.languages.spec import Dependency

_ASKED = re.compile(
    r"""(?:^|[;{]|\bthen\s|\bdo\s)\s*(?:gem|\w+\.add_(?:runtime_|development_)?dependency)"""
    r"""[\s(]+(?:["']|%q[<({\[])([\w.-]+)["'>)}\]]"""
)
_MAX_LINE = 1000


def read_gems(text: str) -> list[Dependency]:
    found, in_comment = [], False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(("=begin", "=end")):
            in_comment = line.startswith("=begin")
        elif not in_comment:
            code = line[:_MAX_LINE].partition("#")[0]
            found += [Dependency(f"gem/{name}", number) for name in _ASKED.findall(code)]
    return found

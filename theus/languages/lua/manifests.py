"""A rockspec's dependencies. A package is `luarocks/<name>`.

A rockspec is a program, so only what is written out is found.
"""

import re

from theus.languages.spec import Dependency
from theus.text.lines import line_finder

_COMMENT = re.compile(r"--\[(=*)\[.*?(?:\]\1\]|\Z)|--[^\n]*", re.DOTALL)
_LIST = re.compile(r"\b(?:build_|test_)?dependencies\s*=\s*\{((?:[^{}]|\{[^{}]*\})*)")
_ROCK = re.compile(r"""["']\s*(?:[\w.-]+/)?([A-Za-z][\w.-]*)[^"'\n]*["']""")


def read_rockspec(text: str) -> list[Dependency]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    line_at = line_finder(text)
    return [
        Dependency(f"luarocks/{rock[1].lower()}", line_at(rock.start()))
        for listed in _LIST.finditer(text)
        for rock in _ROCK.finditer(text, *listed.span(1))
        if rock[1].lower() != "lua"
    ]

"""A rockspec's dependencies. A package is `luarocks/<name>`.

A rockspec is a program, so only what is written out is found.
"""

import re

from theus.languages.spec import Dependency

_COMMENT = re.compile(r"--\[(=*)\[.*?(?:\]\1\]|\Z)|--[^\n]*", re.DOTALL)
_LIST = re.compile(r"\b(?:build_|test_)?dependencies\s*=\s*\{((?:[^{}]|\{[^{}]*\})*)")
_ROCK = re.compile(r"""["']\s*(?:[\w.-]+/)?([A-Za-z][\w.-]*)[^"'\n]*["']""")


def read_rockspec(text: str) -> list[Dependency]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    return [
        Dependency(f"luarocks/{rock[1].lower()}", text.count("\n", 0, rock.start()) + 1)
        for listed in _LIST.finditer(text)
        for rock in _ROCK.finditer(text, *listed.span(1))
        if rock[1].lower() != "lua"
    ]

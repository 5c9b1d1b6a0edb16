"""The dependencies in `mix.exs`, read without running it."""

import re

from theus.languages.spec import Dependency
from theus.text.lines import line_finder

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|#.*')
# A tuple of a name and then a version, or an option that says where the package is.
_DEPENDENCY = re.compile(
    r"""\{\s*:(\w+)\s*,\s*(?:"[~><=!\s]*\d|@\w*(?:vsn|version|requirement)\b"""
    r"|(?:git|github|path|in_umbrella|hex|only|override|optional|runtime):)"
)


def read_mix(text: str) -> list[Dependency]:
    code = _COMMENT.sub(lambda found: found[1] or "", text)
    line_at = line_finder(code)
    return [
        Dependency(f"hex/{found[1]}", line_at(found.start(1)))
        for found in _DEPENDENCY.finditer(code)
    ]

"""pubspec.yaml. A package is `pub/<name>`."""

import re

from theus.languages.spec import Dependency

_KEY = re.compile(r"""( *)["']?(\w+)["']? *:""")
_NAME = re.compile(r"""^["']?name["']? *: *["']?(\w+)""", re.MULTILINE)


def read_pubspec(text: str) -> list[Dependency]:
    found: list[Dependency] = []
    section, depth = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        if key := _KEY.match(line):
            if not key[1]:
                section, depth = key[2], 0
            elif section in ("dependencies", "dev_dependencies"):
                depth = depth or len(key[1])
                if len(key[1]) == depth:
                    found.append(Dependency(f"pub/{key[2]}", number))
    return found


def package_name(text: str) -> str | None:
    found = _NAME.search(text)
    return found[1] if found else None

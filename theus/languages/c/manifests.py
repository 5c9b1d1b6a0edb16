"""The packages that vcpkg and Conan are asked for: `vcpkg/<port>` and `conan/<name>`."""

import re

from theus.languages.manifests import parse_json, section
from theus.languages.spec import Dependency, ManifestReader
from theus.text.lines import line_finder, string_lines

_REFERENCE = r"([a-z0-9_][\w+.-]{0,100})/[\w\[<>~^]"
_SECTIONS = ("[requires]", "[tool_requires]", "[build_requires]", "[test_requires]")
_REQUIREMENT = re.compile(
    r"^[ \t]*(?:self\.)?(?:tool_|build_|test_)?requires[ \t]*(?:=[ \t]*)?"
    r"(\([^)]{0,5000}|\[[^=]{0,5000}?\][ \t]*$|.*)",
    re.MULTILINE,
)


def read_vcpkg(text: str) -> list[Dependency]:
    manifest = parse_json(text)
    found, own = [], ("", manifest.get("name"))
    lines = string_lines(text, max(text.find('"dependencies"'), 0))
    for holder in (manifest, *section(manifest, "features").values()):
        listed = section(holder).get("dependencies")
        for entry in listed if isinstance(listed, list) else ():
            name = entry.get("name") if isinstance(entry, dict) else entry
            if isinstance(name, str) and name.isprintable() and name not in own:
                found.append(Dependency(f"vcpkg/{name}", lines.get(name, 1)))
    return found


def read_conan_list(text: str) -> list[Dependency]:
    found, heading = [], ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("["):
            heading = line.partition("#")[0].strip()
        elif heading in _SECTIONS and (reference := re.match(_REFERENCE, line)):
            found.append(Dependency(f"conan/{reference[1]}", number))
    return found


def read_conan_recipe(text: str) -> list[Dependency]:
    """A recipe is a program, so only references that are written out are found."""
    line_at = line_finder(text)
    quoted = re.compile(rf"""#.*|["']{_REFERENCE}""")
    return [
        Dependency(f"conan/{reference[1]}", line_at(reference.start()))
        for statement in _REQUIREMENT.finditer(text)
        for reference in quoted.finditer(text, *statement.span(1))
        if reference[1]
    ]


READERS: dict[str, ManifestReader] = {
    "vcpkg.json": read_vcpkg,
    "conanfile.txt": read_conan_list,
    "conanfile.py": read_conan_recipe,
}

"""Maven's and Gradle's lists of dependencies. A package is `maven/<group>:<artifact>`."""

import re

from theus.languages.manifests import parse_xml
from theus.languages.spec import Dependency, ManifestReader

_COORDINATES = re.compile(
    r"""["']([\w.-]{1,200}):([\w.-]{1,200})(?::[^"'\n]{0,100})?["']"""
    r"""|group\s?[:=]\s?["']([\w.-]{1,200})["'],\s?name\s?[:=]\s?["']([\w.-]{1,200})["']"""
)


def read_pom(text: str) -> list[Dependency]:
    found: list[Dependency] = []
    path: list[str] = []
    fields: dict[str, str] = {}

    def start(name: str, attributes: object, line: int) -> None:
        path.append(name)
        if name == "dependency":
            fields.clear()
            fields["line"] = str(line)

    def characters(data: str) -> None:
        if path[-2:-1] == ["dependency"]:
            fields[path[-1]] = fields.get(path[-1], "") + data.strip()

    def end(name: str) -> None:
        if path.pop() == "dependency" and "plugin" not in path and "artifactId" in fields:
            package = f"maven/{fields.get('groupId', '')}:{fields['artifactId']}"
            found.append(Dependency(package, int(fields["line"])))

    parse_xml(text, start, end, characters)
    return [dependency for dependency in found if "${" not in dependency.package]


def read_gradle(text: str) -> list[Dependency]:
    """Build scripts are programs, so only coordinates that are written out are found."""
    return [
        Dependency("maven/" + ":".join(filter(None, found.groups())), number)
        for number, line in enumerate(text.split("\n"), 1)
        if not line.lstrip().startswith(("//", "#", "*", "include")) and "project(" not in line
        for found in _COORDINATES.finditer(line)
    ]


READERS: dict[str, ManifestReader] = {
    "pom.xml": read_pom,
    "build.gradle": read_gradle,
    "build.gradle.kts": read_gradle,
    "libs.versions.toml": read_gradle,
}

"""Maven's and Gradle's lists of dependencies. A package is `maven/<group>:<artifact>`."""

import re

from theus.languages.manifests import Settings, parse_toml, parse_xml, section
from theus.languages.spec import Dependency, ManifestReader

_COORDINATES = re.compile(
    r"""["']([\w.-]{1,200}):([\w.-]{1,200})(?::[^"'\n]{0,100})?["']"""
    r"""|group\s?[:=]\s?["']([\w.-]{1,200})["'],\s?name\s?[:=]\s?["']([\w.-]{1,200})["']"""
    r"""|(?<![\w.])(libs\.(?!versions\.|plugins\.)[\w.]{1,200})"""
)
CATALOG, ALIAS = "libs.versions.toml", "maven/libs."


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
    """Build scripts are programs, so only coordinates and a catalog's aliases are found."""
    return [
        Dependency("maven/" + ":".join(filter(None, found.groups())), number)
        for number, line in enumerate(text.split("\n"), 1)
        if not line.lstrip().startswith(("//", "#", "*", "include")) and "project(" not in line
        for found in _COORDINATES.finditer(line)
    ]


def read_catalog(text: str) -> list[Dependency]:
    lines = {
        line.partition("=")[0].strip(" \t\"'"): at for at, line in enumerate(text.split("\n"), 1)
    }
    return [
        Dependency(package, lines.get(alias, 1))
        for alias, package in _libraries(parse_toml(text)).items()
    ]


def catalog_aliases(catalog: Settings) -> dict[str, list[str]]:
    """The packages that each accessor stands for. Gradle turns `-` and `_` into dots."""
    libraries = {_accessor(alias): [package] for alias, package in _libraries(catalog).items()}
    return libraries | {
        f"bundles.{_accessor(alias)}": [
            package for each in members for package in libraries.get(_accessor(str(each)), ())
        ]
        for alias, members in section(catalog, "bundles").items()
        if isinstance(members, list)
    }


def _accessor(alias: str) -> str:
    return re.sub(r"[-_]", ".", alias)


def _libraries(catalog: Settings) -> dict[str, str]:
    found = {}
    for alias, entry in section(catalog, "libraries").items():
        said = section(entry)
        apart = f"{said['group']}:{said['name']}" if said.keys() >= {"group", "name"} else ""
        coordinates = str(entry if isinstance(entry, str) else said.get("module", apart))
        if ":" in coordinates:
            found[alias] = "maven/" + ":".join(coordinates.split(":")[:2])
    return found


READERS: dict[str, ManifestReader] = {
    "pom.xml": read_pom,
    "build.gradle": read_gradle,
    "build.gradle.kts": read_gradle,
    CATALOG: read_catalog,
}

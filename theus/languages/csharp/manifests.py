"""MSBuild's and NuGet's files. A package is `nuget/<id>`, in lower case, as ids ignore case."""

from typing import NamedTuple

from theus.languages.manifests import parse_xml
from theus.languages.spec import Dependency, ManifestReader

_REFERENCES = {"PackageReference": "Include", "GlobalPackageReference": "Include"} | {
    "PackageVersion": "Include",
    "package": "id",
}


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    line: int


def elements(text: str) -> list[Element]:
    found: list[Element] = []
    parse_xml(text, lambda tag, attributes, line: found.append(Element(tag, attributes, line)))
    return found


def read_project(text: str) -> list[Dependency]:
    return [
        Dependency(f"nuget/{name.strip().lower()}", line)
        for tag, attributes, line in elements(text)
        if tag in _REFERENCES
        for name in attributes.get(_REFERENCES[tag], "").split(";")
        if name.strip() and "(" not in name
    ]


SHARED_SETTINGS = ("Directory.Build.props", "Directory.Packages.props", "packages.config")
READERS: dict[str, ManifestReader] = dict.fromkeys(("*.csproj", *SHARED_SETTINGS), read_project)

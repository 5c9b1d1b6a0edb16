"""MSBuild's and NuGet's files. A package is `nuget/<id>`, in lower case, as ids ignore case."""

from theus.languages.manifests import parse_xml
from theus.languages.spec import Dependency, ManifestReader

_REFERENCES = {"package": "id"} | dict.fromkeys(
    ("PackageReference", "GlobalPackageReference", "PackageVersion"), "Include"
)


def elements(text: str) -> list[tuple[str, dict[str, str], int]]:
    """Each with its tag, its attributes and its line."""
    found: list[tuple[str, dict[str, str], int]] = []
    parse_xml(text, lambda *element: found.append(element))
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
